/* Which columns name people, and which only seem to. */
#include "support/check.h"

#include "base/macros.h"
#include "table/personal.h"

enum {
    ROWS = 120,
};

static bool numbers_name_people(const char *heading, double first, double step) {
    double numbers[ROWS];
    for (size_t row = 0; row < ROWS; row++) {
        numbers[row] = first + step * (double)(row * 7 % 40);
    }
    numbers[5] = (double)NAN;
    numbers[6] = -99;
    return personal_column(&(Column){.name = heading, .rows = ROWS, .numbers = numbers});
}

static bool texts_name_people(const char *heading, const char *first, const char *second,
                              const char *third) {
    uint32_t codes[ROWS];
    for (uint32_t row = 0; row < ROWS; row++) {
        codes[row] = 1 + row % 3;
    }
    return personal_column(&(Column){.name = heading,
                                     .type = COLUMN_TEXT,
                                     .rows = ROWS,
                                     .codes = codes,
                                     .levels = (const char *[]){"", first, second, third},
                                     .level_count = 4});
}

TEST(issued_numbers_name_people) {
    static const char *const headings[] = {
        "phone",  "Mobile", "phone_number", "homePhone2", "SSN",     "account_no",
        "acctno", "MRN",    "patient code", "zip",        "ZipCode", "postal_code"};
    for (size_t index = 0; index < COUNT_OF(headings); index++) {
        assert_true(numbers_name_people(headings[index], 2539008, 1013));
    }
    assert_true(numbers_name_people("zip", 15213, 7));
    assert_true(numbers_name_people("mrn", 1, 1));
    assert_true(numbers_name_people("Q17", 4122539008, 1013));
}

TEST(measurements_under_like_headings_do_not) {
    assert_false(numbers_name_people("phone", 0, 12));    /* minutes */
    assert_false(numbers_name_people("address", 0, 1));   /* years there */
    assert_false(numbers_name_people("child", 61.7, .3)); /* inches */
    assert_false(numbers_name_people("cost_per_patient", 4000, 113));
    assert_false(numbers_name_people("account_balance", 2539008, 1013));
    assert_false(numbers_name_people("atomic_number", 1, 1));
    assert_false(numbers_name_people("population", 2539008, 51234567));
    assert_false(numbers_name_people("revenue", 2e9, 1e6));
}

TEST(a_heading_tells_repeated_names) {
    static const char *const headings[] = {"doctor_name", "DOCTORNAME",    "Nurse's name",
                                           "therapist",   "name_of_coach", "mother_name",
                                           "surname",     "userName"};
    for (size_t index = 0; index < COUNT_OF(headings); index++) {
        assert_true(texts_name_people(headings[index], "Okafor", "Lindqvist", "Tanaka"));
    }
}

TEST(values_tell_them_under_any_heading) {
    assert_true(texts_name_people("seen_by", "Dr Okafor", "Dr. Lindqvist", "locum"));
    assert_true(texts_name_people("seen_by", "Anna Okafor", "Tunde Bello", "JOHN TANAKA"));
    assert_true(texts_name_people("seen_by", "Okafor, Anna", "Bello, Tunde", "Tanaka, John"));
    assert_true(texts_name_people("seen_by", "A. Okafor", "T. Bello", "J. R. Tanaka"));
    assert_true(texts_name_people("mobile", "412-253-9008", "412-253-1177", "412-253-4410"));
}

TEST(categories_are_no_names) {
    assert_false(texts_name_people("species_name", "E. coli", "S. aureus", "Homo sapiens"));
    assert_false(texts_name_people("country_name", "Sri Lanka", "Georgia", "San Marino"));
    assert_false(texts_name_people("school", "St John", "North Side", "King Edward"));
    assert_false(texts_name_people("diagnosis", "MS relapsing", "MS progressive", "none"));
    assert_false(texts_name_people("trust_doctor", "Agree", "Neutral", "Strongly Disagree"));
    assert_false(texts_name_people("mobile", "Android", "iOS", "none"));
}
