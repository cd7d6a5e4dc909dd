#include "describe_missing.h"

#include "base/text.h"
#include "table/features/missing_patterns.h"

enum {
    PATTERNS_LISTED = 100,
    PATTERNS_SHOWN = 8,
    NAMES_SHOWN = 4,
};

/* An empty column would be in every pattern, and tell nothing. */
static ColumnList partly_missing(const ColumnList *columns, const Summary *summaries,
                                 Arena *arena) {
    const Column **found = NULL;
    size_t count = 0;
    for (size_t index = 0; index < columns->count; index++) {
        if (summaries[index].missing > 0 && summaries[index].count > 0) {
            ARENA_APPEND(arena, found, count, columns->columns[index]);
        }
    }
    return (ColumnList){count, found};
}

static void report_values(Call *call, const MissingPatterns *patterns) {
    Arena *arena = call->arena;
    Value *records = ARENA_ARRAY(arena, Value, patterns->listed);
    for (size_t rank = 0; records != NULL && rank < patterns->listed; rank++) {
        const MissingPattern *pattern = &patterns->commonest[rank];
        const Value fields[] = {
            value_number("rows", (double)pattern->rows),
            value_texts(arena, "missing", column_list_names(arena, &pattern->missing),
                        pattern->missing.count),
        };
        records[rank] = value_record(arena, NULL, fields, 2);
    }
    report_count(call->report, "complete", patterns->complete);
    report_value(call->report,
                 value_list(arena, "patterns", records, records != NULL ? patterns->listed : 0));
}

static void show_patterns(Call *call, const MissingPatterns *patterns) {
    Arena *arena = call->arena;
    report_say(call->report, "%s of %s (%.1f%%) are complete, and the others have gaps in %s.",
               number_grouped(patterns->complete).text, text_count(arena, patterns->rows, "row"),
               100 * (double)patterns->complete / (double)patterns->rows,
               text_count(arena, patterns->count - (patterns->complete > 0), "pattern"));

    Grid *grid = report_grid(call->report, "patterns", NULL);
    grid_column(grid, "rows", GRID_COUNT, 0);
    grid_column(grid, "share", GRID_PERCENT, 1);
    grid_column(grid, "missing in", GRID_TEXT, 0);
    for (size_t rank = 0, shown = 0; rank < patterns->listed && shown < PATTERNS_SHOWN; rank++) {
        const MissingPattern *pattern = &patterns->commonest[rank];
        const char **names = mention_columns(arena, &pattern->missing);
        if (pattern->missing.count > 0 && names != NULL) {
            grid_number(grid, (double)pattern->rows);
            grid_number(grid, (double)pattern->rows / (double)patterns->rows);
            grid_text(grid, text_list(arena, names, pattern->missing.count, "and", NAMES_SHOWN));
            shown++;
        }
    }
}

Status describe_missing(Call *call, const ColumnList *columns, const Summary *summaries,
                        RowSet rows) {
    const Weighting *weighting = &call->state->choice.preparation.weighting;
    const ColumnList incomplete = partly_missing(columns, summaries, call->arena);
    TRY(arena_check(call->arena, call->error));

    MissingPattern whole = {weights_count(weighting, rows), {0}};
    MissingPatterns patterns = {1, whole.rows, whole.rows, 1, &whole};
    if (incomplete.count > 0) {
        TRY(missing_patterns_find(&incomplete, rows, weighting, PATTERNS_LISTED, call->arena,
                                  &patterns, call->task));
    }
    report_values(call, &patterns);
    if (incomplete.count > 1) {
        show_patterns(call, &patterns);
    }
    return STATUS_OK;
}
