/* `compare` of two sets of loadings. */
#include "commands/congruences.h"

#include "../loadings.h"
#include "base/text.h"
#include "congruence_words.h"
#include "plot/charts.h"
#include "session/resolve.h"
#include "writeup/prose.h"

enum {
    FEWEST_SHARED = 3,
    FACTORS_SHOWN = 15,
};

typedef struct Likeness {
    Congruence congruence;
    const char *const *names[2]; /* of each solution's factors, as mentions */
    size_t shared;               /* features */
} Likeness;

static Status draw_heat_map(const PlotRequest *request, Figure *figure) {
    const Likeness *likeness = RESULT_DETAIL(request->result, Likeness);
    const Matrix *table = &likeness->congruence.table;
    const PlotHeat heat = {
        .rows = table->rows,
        .columns = table->columns,
        .values = table->values,
        .low = -1,
        .high = 1,
        .diverging = true,
        .title = "congruence",
        .rows_ranked = true,
        .columns_ranked = true,
    };
    figure->title =
        arena_format(figure->arena, "Congruence of %s with %s", request->result->subjects[0]->name,
                     request->result->subjects[1]->name);
    chart_heat_map(
        figure, &heat,
        resolve_texts(request->state, likeness->names[0], table->rows, figure->arena),
        resolve_texts(request->state, likeness->names[1], table->columns, figure->arena));
    return STATUS_OK;
}

static const Legend heat_legend = {.caption = "Congruence between two sets of loadings",
                                   .height = 3};

static const PlotKind plots[] = {{"heatmap", draw_heat_map, &heat_legend}, {0}};

bool congruences_are_asked(const Call *call) {
    return loadings_are_in(results_find(call->state, call_text(call, "first")));
}

static Status find_second(Call *call, const Result *first, const Result **second) {
    *second =
        call_has(call, "second") ? results_find(call->state, call_text(call, "second")) : NULL;
    for (size_t index = 0; !call_has(call, "second") && index < call->state->result_count;
         index++) {
        const Result *result = call->state->results[index].result;
        *second = result != first && loadings_are_in(result) ? result : *second;
    }
    if (*second == NULL || !loadings_are_in(*second)) {
        return FAIL(
            call->error,
            "%s has loadings, which can be compared only with those of another result. Keep "
            "one under a name of its own, as in factor as=other.",
            first->name);
    }
    call_settle_text(call, "second", (*second)->name);
    return STATUS_OK;
}

/* The loadings of the features that both have, by name. */
static Status take_shared(Call *call, const Result *const solutions[2], Arena *arena,
                          Matrix shared[2]) {
    const Matrix *first = &RESULT_DETAIL(solutions[0], Loadings)->values;
    const Matrix *second = &RESULT_DETAIL(solutions[1], Loadings)->values;
    const char *const *names = solutions[1]->space.names;
    uint32_t *rows = ARENA_ARRAY(arena, uint32_t, 2 * first->rows);
    TRY(arena_check(arena, call->error));

    size_t count = 0;
    for (size_t feature = 0; feature < first->rows; feature++) {
        const char *name = solutions[0]->space.names[feature];
        const size_t other = feature < second->rows && text_equal(name, names[feature])
                                 ? feature
                                 : text_position(name, names, second->rows);
        rows[count] = (uint32_t)feature;
        rows[first->rows + count] = (uint32_t)other;
        count += other < second->rows;
        TRY(task_check(call->task));
    }
    if (count < FEWEST_SHARED) {
        return FAIL(
            call->error,
            "%s and %s have %s in common, and congruence needs at least %d. Fit both to the "
            "same columns.",
            solutions[0]->name, solutions[1]->name, text_count(arena, count, "feature"),
            FEWEST_SHARED);
    }
    shared[0] = matrix_take_rows(arena, first, rows, count);
    shared[1] = matrix_take_rows(arena, second, rows + first->rows, count);
    return arena_check(arena, call->error);
}

static void say_finding(Call *call, const Result *const solutions[2], const Likeness *likeness) {
    Arena *arena = call->arena;
    const Congruence *congruence = &likeness->congruence;
    const char *noun = RESULT_DETAIL(solutions[0], Loadings)->noun;
    size_t equal = 0;
    double least = 1;
    double most = 0;
    for (size_t factor = 0; factor < congruence->table.rows; factor++) {
        equal += congruence_words_is_equal(congruence->sizes[factor]);
        least = fmin(least, congruence->sizes[factor]);
        most = fmax(most, congruence->sizes[factor]);
    }

    const char *range = congruence_words_range(least, most, arena);
    report_say(call->report, "Of the %s of %s, %zu come%s out the same in %s.",
               text_count(arena, congruence->table.rows, noun), solutions[0]->name, equal,
               equal == 1 ? "s" : "", solutions[1]->name);
    report_say(call->report, "Their congruence is %s.", range);
    report_prose(call->report, PROSE_ANALYSIS,
                 "The %ss of %s were matched with those of %s, without further rotation, and their "
                 "loadings on %s were compared by %s.",
                 noun, prose_solution(arena, solutions[0]), prose_solution(arena, solutions[1]),
                 prose_count(arena, likeness->shared, "feature"),
                 congruence_words_cite(call->report));
    report_prose(call->report, PROSE_RESULTS,
                 "The congruence of the matched %ss was %s, and reached .95 for %s.", noun, range,
                 equal == 0 ? "none"
                            : arena_format(arena, "%s of %s", prose_number(arena, equal),
                                           prose_number(arena, congruence->table.rows)));
}

static void report_pairs(Call *call, const Likeness *likeness) {
    const Congruence *congruence = &likeness->congruence;
    double *partners = NULL;
    size_t count = 0;
    Grid *grid = report_grid(call->report, "congruence", NULL);
    grid_caption(grid, "Congruence between matched loadings", congruence_words_marks);
    grid_show_at_most(grid, FACTORS_SHOWN);
    grid_column(grid, "first", GRID_TEXT, 0);
    grid_column(grid, "second", GRID_TEXT, 0);
    grid_column(grid, "congruence", GRID_BOUNDED, 3);
    grid_column(grid, "loadings", GRID_TEXT, 0);

    for (size_t factor = 0; factor < congruence->table.rows; factor++) {
        const int32_t partner = congruence->partners[factor];
        const double size = congruence->sizes[factor];
        const bool is_reversed =
            partner >= 0 && matrix_row(&congruence->table, factor)[partner] < 0;
        grid_text(grid, likeness->names[0][factor]);
        grid_text(grid, partner >= 0 ? likeness->names[1][partner] : "");
        grid_number(grid, size);
        grid_text(grid, partner < 0
                            ? "no match"
                            : arena_format(call->arena, "%s%s", congruence_words_reading(size),
                                           is_reversed ? ", reversed" : ""));
        ARENA_APPEND(call->arena, partners, count, partner >= 0 ? partner + 1 : (double)NAN);
    }
    report_numbers(call->report, "congruence", congruence->sizes, congruence->table.rows);
    report_numbers(call->report, "partners", partners, count);
    report_matrix(call->report, "table", &congruence->table);
    report_aside(call->report, "From the %s that both have. %s",
                 text_count(call->arena, likeness->shared, "feature"), congruence_words_marks);
}

Status congruences_compare(Call *call) {
    SCRATCH(scratch);
    Likeness *likeness = ARENA_NEW(call->arena, Likeness);
    const Result *solutions[2];
    Matrix shared[2];
    TRY(arena_check(call->arena, call->error));
    TRY(results_require(call->state, call_text(call, "first"), &solutions[0], call->error));
    TRY(find_second(call, solutions[0], &solutions[1]));
    TRY(take_shared(call, solutions, scratch, shared));
    TRY(congruence_measure(&shared[0], &shared[1], call->arena, &likeness->congruence, call->task));

    Result *result;
    TRY(call_begin_result(call, NULL, &result));
    for (size_t side = 0; side < 2; side++) {
        likeness->names[side] = loadings_mentions(solutions[side], call->arena);
        result_add_subject(result, solutions[side]);
    }
    likeness->shared = shared[0].rows;
    RESULT_KEEP(result, Likeness, likeness);
    result->plots = plots;
    say_finding(call, solutions, likeness);
    report_pairs(call, likeness);
    return STATUS_OK;
}
