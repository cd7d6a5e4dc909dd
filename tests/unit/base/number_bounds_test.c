#include "base/number_bounds.h"
#include "support/check.h"

TEST(a_bound_is_rounded_to_the_side_asked_for) {
    assert_true(number_round_up(2.3901, 4) == 2.391);
    assert_true(number_round_down(2.5579, 4) == 2.557);
    assert_true(number_round_up(-2.5579, 4) == -2.557);
    assert_true(number_round_down(999.96, 4) == 999.9);
    assert_true(number_round_up(999.91, 4) == 1000);
    assert_true(number_round_up(123456.1, 4) == 123457);
}

TEST(a_number_that_is_short_already_stays) {
    assert_true(number_round_up(0.3, 4) == 0.3);
    assert_true(number_round_down(0.3, 4) == 0.3);
    assert_true(number_round_down(0, 4) == 0);
}

TEST(a_span_takes_in_both_of_its_ends) {
    assert_string_equal(number_span(0.12349, 56.781).text, "from 0.1234 to 56.79");
}
