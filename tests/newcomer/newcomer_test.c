/* What a new clustering method gets without a change to any other file. */
#include "support/tty.h"

#include "bands.h"
#include "base/random.h"
#include "commands/list.h"
#include "commands/models.h"
#include "support/labelling.h"

#include <stdlib.h>
#include <string.h>

#define START "open two.csv; bands"

/* Groups of 200 and 100 rows, 12 standard deviations apart. */
static int write_groups(void **state) {
    (void)state;
    const Matrix matrix = matrix_create(lab_arena(), 300, 2);
    Random random = random_stream(1, 0);
    for (size_t cell = 0; cell < 600; cell++) {
        matrix.values[cell] = random_normal(&random) + (cell < 200 ? 12 : 0);
    }
    lab_write_matrix("two.csv", &matrix);
    return 0;
}

TEST(it_has_help_and_a_full_line_in_the_script) {
    assert_contains(lab_text("help"), "Bands of equal width");
    assert_contains(lab_text("help bands"), "How many bands to cut");
    assert_string_equal(lab_dump(lab_json(START), "sizes"), "[200,100]");
    lab_text(START "; save bands.aster");
    assert_contains(lab_read("bands.aster"), "bands k=2");
}

TEST(the_judges_serve_it) {
    assert_string_equal(lab_dump(lab_json(START "; sweep bands k=2..4"), "k"), "[2,3,4]");
    assert_true(lab_number(lab_json(START "; stability by=bootstrap"), "mean_ari") > 0.9);
    assert_true(lab_number(lab_json(START "; stability by=method"), "mean_ari") > 0.8);
    assert_string_equal(lab_string(lab_json(START "; verdict"), "verdict"), "separated");
    assert_contains(lab_text(START "; plot silhouette"), "ilhouette");
}

TEST(apply_serves_it) {
    assert_string_equal(lab_dump(lab_json(START "; open two.csv; apply bands"), "sizes"),
                        "[200,100]");
    assert_contains(lab_error(START "; tsne; apply tsne"), "bands");
}

TEST(its_model_is_saved_and_found_again_by_name) {
    Arena *arena = lab_arena();
    Task task = task_start(1, NULL);
    const Sample sample = {.matrix = {6, 1, (double[]){0, 1, 4, 7, 8, 9}}};
    const size_t count = 3;
    const Clusterer clusterer = bands_clusterer(&count);
    Clustering clustering;
    Model model;
    json_t *json;
    assert_ok(clusterer.fit(&count, &sample, 0, arena, &clustering, &task), &task.error);
    assert_ok(bands_model(&sample.matrix, &clustering, arena, &model, &task.error), &task.error);
    assert_ok(model_write(&model, &json, &task), &task.error);

    Model loaded;
    int32_t labels[4];
    assert_ok(models_read(commands_language(), json, arena, &loaded, &task), &task.error);
    assert_ok(label_rows(&loaded, &(Matrix){4, 1, (double[]){-5, 3, 5, 20}}, labels, &task),
              &task.error);
    assert_memory_equal(labels, ((int32_t[]){2, 2, 3, 1}), sizeof labels);

    json_array_remove(lab_at(json, "parameters.floors"), 0);
    assert_fails(models_read(commands_language(), json, arena, &loaded, &task), &task.error,
                 "\"floors\" has a list of 2 where one of 3");
    json_decref(json);
}

TEST(it_is_written_up_in_its_own_words) {
    lab_text(START "; sweep bands k=2..3; report bands.md");
    const char *page = lab_read("bands.md");
    assert_contains(page, "### Equal-width banding\n");
    assert_contains(page, "*Rows in each band, for the banded solution*");
    assert_contains(page, "*Note.* The bands are equally wide.");
    assert_contains(page, "*How well the rows fit their bands, for the banded solution*");
    assert_contains(page, "*Note.* Rows at a cut fit worst.");

    const char *methods = lab_string(lab_json(START "; methods"), "text");
    assert_contains(methods, "The first feature was cut into two bands of equal width.");
    assert_contains(methods, "Equal-width banding. The banded solution had two clusters");
}

/* Of the 344 penguins, 2 were not measured, and 9 more have no sex. */
#define MIXED "open sample:penguins; use bill_length_mm body_mass_g sex"

TEST(a_method_gets_the_text_and_missing_cells_that_it_declares) {
    json_t *kept = lab_json(MIXED " missing=keep; blanks");
    assert_string_equal(lab_dump(kept, "sizes"), "[333,9]");
    assert_string_equal(lab_dump(lab_json(MIXED "; blanks"), "sizes"), "[333]");
    assert_string_equal(lab_dump(kept, "nominal"), "true");
    assert_string_equal(lab_dump(lab_json(MIXED " missing=mean; blanks"), "sizes"), "[344]");
    assert_contains(lab_error(MIXED "; bands"), "bands needs numbers");
    assert_near(lab_number(lab_json("open sample:penguins; blanks; bands"), "rows_used"), 342, 0);
}

TEST(its_resamples_keep_their_missing_cells_and_a_method_that_needs_them_all_refuses) {
    assert_near(
        lab_number(lab_json(MIXED " missing=keep; blanks; stability by=bootstrap"), "mean_ari"), 1,
        0);
    assert_contains(
        lab_error("open sample:bfi; use A1:A5 missing=keep; blanks; stability method=bands"),
        "bands needs complete rows");
}

TEST(the_screen_lists_completes_and_steps_it) {
    Tty *tty = TTY("two.csv");
    assert_contains(tty_press(tty, "m" RIGHT RIGHT), "bands");
    assert_contains(tty_press(tty, DOWN DOWN DOWN DOWN DOWN "\r"), "Bands of equal width");
    tty_press(tty, ESCAPE);
    assert_contains(tty_press(tty, ":ban\t"), "bands");
    assert_contains(tty_press(tty, "\r2"), "How many bands to cut");
    assert_contains(tty_press(tty, RIGHT), "› bands k=3");
    tty_quit(tty);
}

int main(int count, char **words) {
    (void)count;
    const char *own = words[0];
    setenv("ASTERISM",
           arena_format(lab_arena(), "%.*s/asterism", (int)(strrchr(own, '/') - own), own), 1);

    return registry_run(write_groups);
}
