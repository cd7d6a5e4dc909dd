#include "base/number.h"
#include "support/check.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    DRAWS = 60000,
};

static double draw(Random *random) {
    const int exponent = (int)random_below(random, 130) - 60;
    const double fraction = random_below(random, 20) == 0 ? 1 : 1 + random_uniform(random);
    return ldexp(random_below(random, 2) ? fraction : -fraction, exponent);
}

static int significant_digits(const char *text) {
    text += strspn(text, "-0.");
    size_t length = strcspn(text, "e");
    while (length > 0 && strchr("0.", text[length - 1]) != NULL) {
        length--;
    }
    return (int)length - (memchr(text, '.', length) != NULL);
}

TEST(parsing_agrees_with_the_c_library) {
    Random random = random_stream(1, 0);
    for (int index = 0; index < DRAWS; index++) {
        char text[64];
        const int precision = 1 + (int)random_below(&random, 21);
        snprintf(text, sizeof text, index % 2 ? "%.*g" : "%.*e", precision, draw(&random));
        double value;
        assert_true(number_parse(text, strlen(text), &value));
        assert_true(value == strtod(text, NULL));
    }
}

TEST(halfway_cases_round_to_even) {
    const char *const texts[] = {"9007199254740993",     "9007199254740995",
                                 "4503599627370496.5",   "4503599627370497.5",
                                 "4503599627370496.51",  "0e-25",
                                 "999999999999999999.9", "1e23"};
    for (size_t index = 0; index < sizeof texts / sizeof *texts; index++) {
        double value;
        assert_true(number_parse(texts[index], strlen(texts[index]), &value));
        assert_true(value == strtod(texts[index], NULL));
    }
}

TEST(only_finite_decimals_are_numbers) {
    const char *const texts[] = {"",     "-",  ".",   "e5",   "1e",   "1e+",
                                 "1e5x", "3x", "inf", "0x10", "1e999"};
    for (size_t index = 0; index < sizeof texts / sizeof *texts; index++) {
        double value;
        assert_false(number_parse(texts[index], strlen(texts[index]), &value));
    }
}

TEST(written_numbers_read_back_and_are_no_longer_than_needed) {
    Random random = random_stream(2, 0);
    for (int index = 0; index < DRAWS; index++) {
        char text[64];
        const int precision = 1 + (int)random_below(&random, 17);
        snprintf(text, sizeof text, "%.*g", precision, draw(&random));
        const double value = strtod(text, NULL);

        const NumberText written = number_exact(value);
        assert_true(strtod(written.text, NULL) == value);
        assert_true(significant_digits(written.text) <= precision);
    }
    assert_string_equal(number_exact(0.1 + 0.2).text, "0.30000000000000004");
    assert_string_equal(number_exact(-0.00125).text, "-0.00125");
    assert_string_equal(number_exact(1200).text, "1200");
    assert_string_equal(number_exact(-0.0).text, "0");
}
