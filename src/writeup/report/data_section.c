#include "data_section.h"

#include "../passages/caveats.h"
#include "base/macros.h"
#include "base/text.h"
#include "session/privacy.h"
#include "session/resolve.h"
#include "session/space.h"
#include "table/features/shape.h"
#include "table/personal.h"
#include "table/summary.h"
#include "writeup/prose.h"

#include <math.h>

enum {
    FEWEST_ITEMS_TABLED = 3, /* two items have only one correlation, which alpha already gives */
};

static void add_stage(Grid *grid, const char *words, size_t before, size_t after) {
    grid_text(grid, words);
    grid_number(grid, (double)(before - after));
    grid_number(grid, (double)after);
}

static void add_row_table(const Outline *outline, const Writeup *writeup) {
    Arena *arena = outline->arena;
    const State *state = outline->account.state;
    Grid *grid = report_grid(&(Report){.arena = arena}, "rows", "The rows at each stage");
    grid_column(grid, "stage", GRID_TEXT, 0);
    grid_column(grid, "left out", GRID_COUNT, 0);
    grid_column(grid, "remaining", GRID_COUNT, 0);
    grid_text(grid, arena_format(arena, "All of %s", state->dataset->name));
    grid_numbers(grid, (double[]){(double)NAN, (double)state->dataset->table.rows}, 2);

    const Kept **filters = NULL;
    size_t count = 0;
    for (const Kept *kept = state->kept; kept->previous != NULL; kept = kept->previous) {
        ARENA_APPEND(arena, filters, count, kept);
    }
    while (count-- > 0) {
        const Kept *kept = filters[count];
        const char *words = resolve_text(state, AUDIENCE_PUBLIC, kept->words, arena);
        const size_t before = kept->previous->rows.count;
        const size_t apart = caveats_rows_apart(&outline->account, kept);
        const char *others =
            apart > 0 ? arena_format(arena, " (%s analysed apart)", number_grouped(apart).text)
                      : "";
        add_stage(grid, arena_format(arena, "Kept if %s%s", words, others), before,
                  kept->rows.count);
    }
    for (size_t set = 0; set < writeup->feature_set_count; set++) {
        const Features *features = writeup->feature_sets[set];
        const char *words = features->fills != NULL        ? "With missing values filled in"
                            : features->sample.has_missing ? "With any value on the features"
                                                           : "Complete on the features";
        if (features->weightless_rows > 0) {
            words = arena_format(arena, "%s, and with a weight", words);
        }
        add_stage(grid,
                  writeup->feature_set_count > 1
                      ? arena_format(arena, "%s (Analysis %zu)", words, set + 1)
                      : words,
                  state->kept->rows.count, features->sample.matrix.rows);
    }
    exhibits_add_table(outline, grid, NULL);
}

static bool is_among(const ColumnList *list, const Column *column) {
    for (size_t index = 0; index < list->count; index++) {
        if (list->columns[index]->id == column->id &&
            text_equal(list->columns[index]->name, column->name)) {
            return true;
        }
    }
    return false;
}

/* Those of every analysis, or before any analysis the chosen ones. */
static ColumnList features_used(const Outline *outline, const Writeup *writeup) {
    ColumnList used = {0};
    if (writeup->feature_set_count == 0) {
        Error none;
        return space_feature_columns(outline->account.state, outline->arena, &used, &none) ==
                       STATUS_OK
                   ? used
                   : (ColumnList){0};
    }
    const Column **columns = NULL;
    for (size_t set = 0; set < writeup->feature_set_count; set++) {
        const ColumnList earlier = {used.count, columns};
        const ColumnList *own = &writeup->feature_sets[set]->columns;
        for (size_t index = 0; index < own->count; index++) {
            if (!is_among(&earlier, own->columns[index])) {
                ARENA_APPEND(outline->arena, columns, used.count, own->columns[index]);
            }
        }
    }
    return (ColumnList){used.count, columns};
}

static Status summarise(const ColumnList *columns, RowSet rows, const Weighting *weighting,
                        Arena *arena, const Summary **summaries, Task *task) {
    if (weighting->column == NULL) {
        return summary_each(columns, rows, arena, summaries, task);
    }
    Summary *weighted = ARENA_ARRAY(arena, Summary, columns->count);
    TRY(weights_select_rows(weighting, rows, arena, &rows, &task->error));
    for (size_t index = 0; index < columns->count; index++) {
        Shape shape;
        TRY(shape_weighted(columns->columns[index], rows, weighting, &weighted[index], &shape,
                           &task->error));
        TRY(task_check(task));
    }
    *summaries = weighted;
    return STATUS_OK;
}

static Status add_feature_table(const Outline *outline, const Writeup *writeup) {
    SCRATCH(scratch);
    Call *call = outline->call;
    const ColumnList columns = features_used(outline, writeup);
    const Summary *summaries;
    if (columns.count == 0 || outline->account.state->dataset->holds != HOLDS_ROWS) {
        return STATUS_OK;
    }
    const State *state = outline->account.state;
    const Weighting *weighting = writeup->feature_set_count > 0
                                     ? &writeup->feature_sets[0]->weighting
                                     : &state->choice.preparation.weighting;
    TRY(summarise(&columns, state->kept->rows, weighting, scratch, &summaries, call->task));

    Grid *grid = report_grid(&(Report){.arena = scratch}, "features",
                             weighting->column != NULL
                                 ? "Weighted descriptive statistics of the features, before scaling"
                                 : "Descriptive statistics of the features, before scaling");
    grid_column(grid, "feature", GRID_TEXT, 0);
    grid_column(grid, "n", GRID_COUNT, 0);
    grid_column(grid, "missing", GRID_COUNT, 0);
    static const char *const moments[] = {"mean", "SD", "min", "max"};
    for (size_t index = 0; index < COUNT_OF(moments); index++) {
        grid_column(grid, moments[index], GRID_BRIEF, 0);
    }
    for (size_t index = 0; index < columns.count; index++) {
        const Summary *summary = &summaries[index];
        const double numbers[] = {(double)summary->count, (double)summary->missing,
                                  summary->mean,          summary->sd,
                                  summary->min,           summary->max};
        if (privacy_withholds(outline->account.state, columns.columns[index])) {
            continue;
        }
        grid_text(grid, columns.columns[index]->name);
        grid_numbers(grid, numbers, COUNT_OF(numbers));
    }
    exhibits_add_table(outline, grid, NULL);
    return arena_check(scratch, call->error);
}

/* The column that a count's option named, if it has the same values now and they name nobody. */
static const Column *counted_column(const Account *account, const Step *step, const char *option,
                                    size_t values) {
    const State *state = account->state;
    const char *name = facts_argument(&step->facts, option) ?: "";
    const Column *then;
    const Column *now;
    Error gone;
    if (state_find_column(step->before, name, &then, &gone) != STATUS_OK ||
        state_find_column(state, resolve_name(state, then, account->arena), &now, &gone) !=
            STATUS_OK ||
        now->id != then->id) {
        return NULL;
    }
    const bool withheld = personal_list(now, values, state->kept->rows.count) &&
                          !privacy_allows(state, now->variable);
    return withheld || 2 * values > state->kept->rows.count ? NULL : now;
}

/* A count goes in if it would come out the same now, and is not in effect a list of rows. */
static void add_count(const Outline *outline, const Step *step, const Grid *grid) {
    const Account *account = &outline->account;
    const bool crossed = facts_argument(&step->facts, "across") != NULL;
    const Column *down = counted_column(account, step, "column", grid_rows(grid));
    const Column *across =
        crossed ? counted_column(account, step, "across", grid->column_count) : down;

    if (step->before->kept->fingerprint == account->state->kept->fingerprint && down != NULL &&
        across != NULL) {
        exhibits_add_table(outline, grid,
                           arena_format(outline->arena, "each value of %s%s%s", down->name,
                                        crossed ? " and " : "", crossed ? across->name : ""));
    }
}

/* describe is left out, as it quotes the cells of text columns. */
static void add_tables_of(const Outline *outline, const Entry *entry) {
    const Step *step = entry->step;
    for (size_t index = 0; step->report != NULL && index < step->report->block_count; index++) {
        const Block *block = &step->report->blocks[index];
        if (block->kind != BLOCK_GRID) {
            continue;
        }
        if (entry->command->role == ROLE_COUNTING) {
            add_count(outline, step, block->grid);
        } else if (entry->command->role == ROLE_SCORING &&
                   grid_rows(block->grid) >= FEWEST_ITEMS_TABLED) {
            exhibits_add_table(outline, block->grid, NULL);
        }
    }
}

void data_section_add_tables(const Outline *outline, const Account *account) {
    for (size_t index = 0; index < account->count; index++) {
        if (!account->entries[index].is_told_above) {
            add_tables_of(outline, &account->entries[index]);
        }
    }
}

Status data_section_write(Outline *outline, const Writeup *writeup) {
    add_row_table(outline, writeup);
    TRY(add_feature_table(outline, writeup));
    data_section_add_tables(outline, &outline->account);
    return exhibits_add_figures(outline, NULL, NULL);
}
