#include "export_table.h"

#include "base/macros.h"
#include "base/text.h"
#include "session/resolve.h"
#include "table/dictionary.h"

#include <string.h>

/* The first, for a NULL name. */
static const Grid *find_grid(const Report *report, const char *name) {
    for (size_t index = 0; report != NULL && index < report->block_count; index++) {
        const Block *block = &report->blocks[index];
        if (block->kind == BLOCK_GRID &&
            (name == NULL || text_equal_ignoring_case(block->grid->name, name))) {
            return block->grid;
        }
    }
    return NULL;
}

/* The latest result that has the grid: any, or else `of` or one that judged it. */
static const Result *find_holder(const State *state, const Result *of, const char *name) {
    if (of != NULL && find_grid(of->report, name) != NULL) {
        return of;
    }
    for (size_t index = state->result_count; index-- > 0;) {
        const Result *result = state->results[index].result;
        if ((of == NULL ||
             (result->subjects[0] != NULL && result->subjects[0]->serial == of->serial)) &&
            find_grid(result->report, name) != NULL) {
            return result;
        }
    }
    return NULL;
}

static void explain_no_grid(Call *call, const Result *result, const char *name) {
    const char **names = NULL;
    size_t count = 0;
    for (size_t index = 0; result != NULL && index < result->report->block_count; index++) {
        if (result->report->blocks[index].kind == BLOCK_GRID) {
            ARENA_APPEND(call->arena, names, count, result->report->blocks[index].grid->name);
        }
    }
    if (result == NULL) {
        error_set(call->error, "No result has a table called %s. Run an analysis first.", name);
    } else if (count == 0) {
        error_set(call->error,
                  "%s has no tables. Without of= and table=, export writes its columns.",
                  result->name);
    } else {
        error_set(call->error, "%s has no table called %s. It has %s.", result->name, name,
                  text_list(call->arena, names, count, "and", count));
    }
}

static const char *main_grid_name(const Result *result) {
    static const char *const likely[] = {"loadings", "centroids"};
    for (size_t index = 0; index < COUNT_OF(likely); index++) {
        if (find_grid(result->report, likely[index]) != NULL) {
            return likely[index];
        }
    }
    const Grid *first = find_grid(result->report, NULL);
    return first != NULL ? first->name : "";
}

/* A clustering's profile is worth exporting without being run first. It is not kept. */
static Status make_profile(Call *call, const Result *of, const Grid **grid) {
    Call profile;
    TRY(call_nest(call, arena_format(call->arena, "profile of=%s", of->name), &profile));
    TRY(profile.arguments.command->run(&profile));
    TRY(arena_check(profile.arena, call->error));
    *grid = find_grid(profile.report, "profile");
    return STATUS_OK;
}

static Status choose_grid(Call *call, const Grid **grid, const char **title) {
    const Result *of = NULL;
    if (call_has(call, "of")) {
        TRY(results_require(call->state, call_text(call, "of"), &of, call->error));
    }
    const char *name =
        call_has(call, "table") || of == NULL ? call_text(call, "table") : main_grid_name(of);
    const Result *result = find_holder(call->state, of, name);
    if (result == NULL && of != NULL && result_is_clustering(of) && text_equal(name, "profile")) {
        *title = arena_format(call->arena, "the profile of %s", of->name);
        return make_profile(call, of, grid);
    }
    if (result == NULL) {
        /* What describe or count has just shown. */
        *grid = of == NULL ? find_grid(call->session->last_report, name) : NULL;
        *title = arena_format(call->arena, "the table %s", name);
        if (*grid == NULL) {
            explain_no_grid(call, of != NULL ? of : results_latest(call->state, NULL), name);
            return STATUS_FAILED;
        }
        return STATUS_OK;
    }
    *grid = find_grid(result->report, name);
    if (result->twin) {
        return FAIL(call->error,
                    "%s was made on twin data, which are never exported. Run it again.",
                    result->name);
    }
    const char *staleness = results_staleness(call->state, result);
    if (staleness != NULL) {
        report_warn(call->report, "%s is stale, because %s. Its table was written as it stood.",
                    result->name, staleness);
    }
    *title = arena_format(call->arena, "the table %s of %s", name, result->name);
    call_settle_text(call, "of", result->name);
    call_settle_text(call, "table", name);
    return STATUS_OK;
}

/* Numbers in full, whatever the grid shows of them. NULL if memory ran out. */
static const Column *column_of_grid(Arena *arena, const Grid *grid, size_t index) {
    const size_t rows = grid_rows(grid);
    const char *heading = grid->columns[index].heading;
    double *numbers = ARENA_ARRAY(arena, double, rows);
    uint32_t *codes = ARENA_ARRAY(arena, uint32_t, rows);
    Column *column = column_of_numbers(arena, *heading != '\0' ? heading : "name", numbers, rows);
    if (numbers == NULL || codes == NULL || column == NULL) {
        return NULL;
    }

    bool has_text = false;
    for (size_t row = 0; row < rows; row++) {
        const GridCell *cell = grid_cell(grid, row, index);
        numbers[row] = cell->text == NULL && isfinite(cell->number) ? cell->number : (double)NAN;
        has_text |= cell->text != NULL && *cell->text != '\0';
    }
    if (has_text) {
        DICTIONARY(levels, arena);
        for (size_t row = 0; row < rows; row++) {
            NumberText storage;
            const char *text = grid_cell(grid, row, index)->text;
            text = text != NULL ? text : column_text(column, row, &storage);
            codes[row] = dictionary_add(levels, text, strlen(text));
        }
        dictionary_fill_column(levels, codes, column);
    }
    return column;
}

Status export_table_take(Call *call, Arena *arena, Table *table, const char **title) {
    const Grid *grid;
    TRY(choose_grid(call, &grid, title));
    grid = resolve_grid(call->state, AUDIENCE_OWNER, grid, arena);
    const Column **columns = ARENA_ARRAY(arena, const Column *, grid->column_count);
    TRY(arena_check(arena, call->error));

    for (size_t index = 0; index < grid->column_count; index++) {
        columns[index] = column_of_grid(arena, grid, index);
    }
    *table =
        (Table){.rows = grid_rows(grid), .column_count = grid->column_count, .columns = columns};
    return arena_check(arena, call->error);
}
