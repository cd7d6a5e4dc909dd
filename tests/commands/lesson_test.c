/* Lessons that ask for predictions and set tasks. */
#include "support/lab.h"

#include <string.h>

static void write_quiz(void) {
    lab_write("quiz.aster", "# Quiz\n\n# Flowers.\nopen sample:iris\n\n"
                            "# How many are kept?\n# a) Ten\n# b) None\nfilter row <= 10\n"
                            "# Answer: a. Rows count from one.\n\n"
                            "# Now you try: keep three.\nfilter row <= 3\nexpect rows 3\n"
                            "# That is few.\n");
}

TEST(a_prediction_comes_before_the_commands_run) {
    write_quiz();
    const char *asked = lab_text("lesson quiz.aster; lesson next");
    assert_contains(asked, "How many are kept?\na) Ten\nb) None\n");
    assert_lacks(asked, "> filter");
    assert_lacks(asked, "count from one");

    const char *right = lab_text("lesson quiz.aster; lesson next; lesson A");
    assert_contains(right, "> filter row <= 10");
    assert_contains(right, "Right: a.\nRows count from one.");
    assert_contains(lab_text("lesson quiz.aster; lesson next; lesson b"), "Not b, but a.");
    assert_contains(lab_text("lesson quiz.aster; lesson next; lesson next"), "The answer is a).");
    assert_contains(lab_error("lesson quiz.aster; lesson next; lesson c"), "from a to b");
    assert_contains(lab_error("lesson quiz.aster; lesson a"), "no prediction");
}

TEST(a_task_is_checked_on_the_students_own_result) {
    write_quiz();
    const char *task = "lesson quiz.aster; lesson next; lesson a; lesson next";
    assert_lacks(lab_text("%s", task), "row <= 3");

    json_t *right = lab_json("%s; filter row > 7; describe; lesson next", task);
    assert_true(json_is_true(lab_at(right, "right")));
    assert_contains(lab_dump(right, "notes"), "That is few.");

    json_t *wrong = lab_json("%s; filter row > 2; lesson next", task);
    assert_true(json_is_false(lab_at(wrong, "right")));
    assert_lacks(lab_dump(wrong, "notes"), "3");

    /* The filter of the step before is no attempt. */
    assert_contains(lab_text("%s; describe; lesson next", task), "needs a run of filter");
    assert_contains(lab_text("%s; filter row > 2; lesson next; lesson next", task),
                    "> filter row <= 3");
}

TEST(every_lesson_asks_sets_a_task_and_offers_the_next) {
    const size_t count = json_array_size(lab_at(lab_json("lesson"), "lessons"));
    for (size_t number = 1; number <= count; number++) {
        const char *text = lab_text("lesson %zu pace=all", number);
        assert_contains(text, "\nb) ");
        assert_contains(text, "\nThe answer is ");
        assert_contains(text, "Now you try");
        if (number < count) {
            assert_contains(text, arena_format(lab_arena(), "lesson %zu goes on", number + 1));
        }
    }
}
