#include "base/limits.h"
#include "base/macros.h"
#include "base/text.h"
#include "commands/anchors.h"
#include "commands/graphs.h"
#include "commands/matches.h"
#include "distances.h"
#include "session/space.h"
#include "writeup/prose.h"

#include <string.h>

enum {
    MOST_FEATURES_SHOWN = 6,
};

typedef enum Lookup {
    LOOKUP_EITHER,
    LOOKUP_NUMBER,
    LOOKUP_LABEL,
} Lookup;

/* The position of the row with this number, or the number of rows. */
static size_t find_by_number(const Table *table, const char *typed) {
    double number;
    uint32_t position;
    return number_parse(typed, strlen(typed), &number) && table_find_row(table, number, &position)
               ? position
               : table->rows;
}

/* Counts the rows with this label, and finds the last. */
static size_t count_labelled(const Column *label, RowSet rows, const char *typed, bool exactly,
                             size_t *position) {
    size_t count = 0;
    for (size_t index = 0; index < rows.count; index++) {
        NumberText storage;
        const char *text = column_text(label, rows.rows[index], &storage);
        if (exactly ? text_equal(text, typed) : text_equal_ignoring_case(text, typed)) {
            *position = rows.rows[index];
            count++;
        }
    }
    return count;
}

static Status find_by_label(Call *call, const char *typed, size_t *position) {
    const Column *label = state_label(call->state);
    const RowSet rows = call_rows(call);
    if (label == NULL) {
        return FAIL(call->error,
                    "There is no row '%s'. Give a row's number, or first say which column names "
                    "the rows with 'label COL'.",
                    typed);
    }
    const size_t count = count_labelled(label, rows, typed, true, position)
                             ?: count_labelled(label, rows, typed, false, position);
    if (count > 1) {
        return FAIL(call->error,
                    "%zu rows have the %s '%s'. Give a row's number instead, such as %zu.", count,
                    label->name, typed, table_row_number(&call->state->dataset->table, *position));
    }
    if (count == 1) {
        return STATUS_OK;
    }

    Nearest nearest = {.word = typed};
    for (size_t level = 1; level < label->level_count; level++) {
        text_offer(&nearest, label->levels[level]);
    }
    const bool suggests = nearest.best != NULL && !text_equal(nearest.best, typed);
    return FAIL(call->error, "No kept row has the number or the %s '%s'.%s", label->name, typed,
                suggests ? arena_format(call->arena, " Did you mean '%s'?", nearest.best) : "");
}

static Status find_row(Call *call, const Space *space, uint32_t *row, bool *by_name) {
    const Table *table = &call->state->dataset->table;
    const Column *label = state_label(call->state);
    const Lookup lookup = (Lookup)call_choice(call, "by");
    const char *typed = call_text(call, "row");

    size_t labelled = 0;
    size_t position = lookup == LOOKUP_LABEL ? table->rows : find_by_number(table, typed);
    if (position == table->rows && lookup == LOOKUP_NUMBER) {
        return FAIL(call->error, "No row has the number '%s'. Give one of the table's.", typed);
    }
    *by_name = position == table->rows;
    TRY(*by_name ? STATUS_OK : anchor_rows(call, typed));
    if (*by_name) {
        TRY(find_by_label(call, typed, &position));
    } else if (lookup == LOOKUP_EITHER && label != NULL &&
               count_labelled(label, call_rows(call), typed, true, &labelled) == 1 &&
               labelled != position) {
        report_warn(call->report,
                    "%s was taken as a row number. For the row whose %s is %s, add "
                    "by=label.",
                    typed, label->name, typed);
    }

    *row = (uint32_t)matches_place(space, position);
    if (*row < space->sample.matrix.rows) {
        return STATUS_OK;
    }
    return FAIL(call->error,
                "Row %zu is not among the rows in use: it is filtered out, or has a missing "
                "value. Choose another row, or fill that in with 'use missing=mean'.",
                table_row_number(table, position));
}

/* The column on which two rows differ most in the space, or "" if on none. */
static const char *widest_difference(const Space *space, size_t first, size_t second,
                                     Arena *arena) {
    const char *name = "";
    double widest = 0;
    for (size_t column = 0; column < space->sample.matrix.columns; column++) {
        const double difference = fabs(matrix_row(&space->sample.matrix, first)[column] -
                                       matrix_row(&space->sample.matrix, second)[column]);
        if (difference > widest) {
            widest = difference;
            name = space_mention(space, column, arena);
        }
    }
    return name;
}

/* Whoever asks by name has asked for names. */
static const char *name_row(Call *call, bool by_name, size_t position) {
    return by_name ? state_row_name(call->state, position, call->arena)
                   : state_row_mention(call->state, position, call->arena);
}

static void list_matches(Call *call, const Space *space, const Matches *matches, bool by_name) {
    const Column *label = state_label(call->state);
    const ColumnList sources = space_source_columns(call->state, space->features, call->arena);
    const ColumnList *features = &sources;
    const bool has_features = space->features->sample.holds == HOLDS_ROWS;
    const size_t shown =
        has_features && features->count <= MOST_FEATURES_SHOWN ? features->count : 0;

    Grid *grid = report_grid(call->report, "nearest", NULL);
    grid_caption(grid, "A row and those nearest to it", NULL);
    grid_column(grid, "row", GRID_EXACT, 0);
    if (label != NULL) {
        grid_column(grid, mention_column(call->arena, label), GRID_TEXT, 0);
    }
    grid_column(grid, "distance", GRID_BRIEF, 0);
    for (size_t column = 0; column < shown; column++) {
        grid_column(grid, mention_column(call->arena, features->columns[column]),
                    features->columns[column]->numbers != NULL ? GRID_BRIEF : GRID_TEXT, 0);
    }
    if (has_features && shown == 0) {
        grid_column(grid, "differs most on", GRID_TEXT, 0);
    }

    for (size_t rank = 0; rank < matches->count; rank++) {
        const size_t position = space->rows[matches->rows[rank]];
        grid_number(grid, (double)table_row_number(&call->state->dataset->table, position));
        if (label != NULL) {
            grid_text(grid, name_row(call, by_name, position));
        }
        grid_number(grid, rank > 0 ? matches->distances[rank] : (double)NAN);
        for (size_t column = 0; column < shown; column++) {
            const Column *feature = features->columns[column];
            if (feature->numbers != NULL) {
                grid_number(grid, feature->numbers[position]);
            } else {
                grid_text(grid, feature->levels[feature->codes[position]]);
            }
        }
        if (has_features && shown == 0) {
            grid_text(grid,
                      widest_difference(space, matches->rows[0], matches->rows[rank], call->arena));
        }
    }
}

static Status draw_scatter(const PlotRequest *request, Figure *figure) {
    static const char *const names[] = {"others", "the row", "its nearest"};
    const Matches *matches = RESULT_DETAIL(request->result, Matches);
    int32_t *labels =
        ARENA_ARRAY(figure->arena, int32_t, request->result->space.sample.matrix.rows);
    TRY(arena_check(figure->arena, &request->task->error));
    for (size_t rank = 0; rank < matches->count; rank++) {
        labels[matches->rows[rank]] = rank == 0 ? 1 : 2;
    }

    ClusterMap map;
    TRY(clustering_draw_rows(request, &(PlotGroups){labels, 2, names, request->result->name},
                             figure, &map));
    figure->title = "A row and those most like it";
    return STATUS_OK;
}

static const PlotKind plots[] = {{"scatter", draw_scatter}, {0}};

static void write_up(Call *call, const Space *space, Metric metric, const Matches *matches,
                     bool by_name) {
    const char *row = name_row(call, by_name, space->rows[matches->rows[0]]);
    report_prose(call->report, PROSE_ANALYSIS, "The rows nearest to %s were found by %s.", row,
                 prose_distances(call->arena, space, metric));
    report_prose(call->report, PROSE_RESULTS, "The nearest to %s was %s, at a distance of %s.", row,
                 name_row(call, by_name, space->rows[matches->rows[1]]),
                 number_brief(matches->distances[1]).text);
}

static Status run(Call *call) {
    Space space;
    Metric metric;
    uint32_t row;
    bool by_name;
    TRY(call_space(call, &space));
    TRY(call_metric(call, &space, &metric));
    TRY(find_row(call, &space, &row, &by_name));
    if (space.sample.matrix.rows < 2) {
        return FAIL(call->error, "There is no other row to compare with. Keep more rows.");
    }

    Matches *matches = ARENA_NEW(call->arena, Matches);
    TRY(arena_check(call->arena, call->error));
    TRY(matches_find(&space, metric, row, call_size(call, "n"), call->arena, matches, call->task));
    size_t *numbers = ARENA_ARRAY(call->arena, size_t, matches->count);
    TRY(arena_check(call->arena, call->error));
    for (size_t rank = 0; rank < matches->count; rank++) {
        numbers[rank] =
            table_row_number(&call->state->dataset->table, space.rows[matches->rows[rank]]);
    }

    Result *result;
    TRY(call_begin_result(call, &space, &result));
    RESULT_KEEP(result, Matches, matches);
    result->plots = plots;

    report_sizes(call->report, "rows", numbers + 1, matches->count - 1);
    report_numbers(call->report, "distances", matches->distances + 1, matches->count - 1);
    report_say(call->report, "Nearest to %s is %s, at a distance of %s.",
               name_row(call, by_name, space.rows[row]),
               name_row(call, by_name, space.rows[matches->rows[1]]),
               number_brief(matches->distances[1]).text);
    list_matches(call, &space, matches, by_name);
    write_up(call, &space, metric, matches, by_name);
    return STATUS_OK;
}

const Command command_nearest = {
    .name = "nearest",
    .menu = MENU_CLUSTER,
    .question = QUESTION_ODD_ROWS,
    .topic = {.heading = "Nearest rows"},
    .summary = "The rows most like a given one",
    .help =
        "Lists a row's closest matches on the features, nearest first. Give the row's number, or "
        "its name once 'label' has chosen a column of names.",
    .example = "nearest 1 n=5",
    .keys = "rows, distances",
    .options =
        (const Option[]){
            {"row", OPTION_TEXT, "The row's number or label", .positional = true, .required = true,
             .is_phrase = true},
            {"n", OPTION_INTEGER, "How many rows to list", "5", .least = 1,
             .most = LIMIT_LIST_ITEMS},
            OPTION_METRIC,
            OPTION_ALWAYS_EXACT,
            {"by", OPTION_CHOICE, "How to read the row; either tries its number first", "either",
             .choices = CHOICES("either", "number", "label")},
            OPTION_ON,
            OPTION_AS,
            {0},
        },
    .role = ROLE_LOOKUP,
    .takes = TAKES_METRIC,
    .run = run,
};
