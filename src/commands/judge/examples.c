#include "base/limits.h"
#include "base/macros.h"
#include "base/sort.h"
#include "base/text.h"
#include "commands/judged.h"
#include "commands/rows.h"
#include "learn/judge/typical.h"
#include "session/space.h"
#include "table/selection.h"
#include "table/vocabulary.h"

enum {
    MOST_FEATURES_SHOWN = 8,
    MOST_OTHERS_SHOWN = 4,
    CLUSTERS_SHOWN = 100,
};

/* Each cluster's rows of the table, from the most typical down. */
typedef struct Ranking {
    uint32_t *starts; /* by label */
    uint32_t *positions;
} Ranking;

static Metric own_metric(const Judged *judged) {
    const Space *space = &judged->space;
    return space_metric(
        space, judged->result != NULL
                   ? space_chosen_metric(space, result_partition(judged->result)->clusterer.metric)
                   : space_usual_metric(space));
}

/* Of equally typical rows, the first in the file comes first. */
static Status rank_rows(const Judged *judged, Arena *arena, Ranking *ranking, Task *task) {
    SCRATCH(scratch);
    const Space *space = &judged->space;
    const size_t rows = space->sample.matrix.rows;
    double *distances = ARENA_ARRAY(scratch, double, rows);
    uint64_t *keys = ARENA_ARRAY(scratch, uint64_t, 2 * rows);
    uint32_t *order = ARENA_ARRAY(scratch, uint32_t, 2 * rows);
    *ranking = (Ranking){ARENA_ARRAY(arena, uint32_t, judged->clustering.clusters + 3),
                         ARENA_ARRAY(arena, uint32_t, rows)};
    TRY(arena_check(scratch, &task->error));
    TRY(arena_check(arena, &task->error));
    TRY(typical_distances(&space->sample, own_metric(judged), &judged->clustering, distances,
                          task));

    for (uint32_t row = 0; row < rows; row++) {
        keys[row] = space->rows[row];
        order[row] = row;
    }
    sort_pairs(keys, order, rows, keys + rows, order + rows);
    for (size_t place = 0; place < rows; place++) {
        keys[place] = sort_key(distances[order[place]]);
    }
    sort_pairs(keys, order, rows, keys + rows, order + rows);

    uint32_t *labels = order + rows;
    for (size_t place = 0; place < rows; place++) {
        labels[place] = (uint32_t)judged->clustering.labels[order[place]];
        order[place] = space->rows[order[place]];
    }
    sort_into_buckets(labels, order, rows, judged->clustering.clusters + 1, ranking->starts,
                      ranking->positions);
    return STATUS_OK;
}

/* The rows' names and texts; without texts, their features if those are few, or else their first
 * categories. */
static ColumnList usual_columns(Call *call, const Judged *judged) {
    const Table *table = &call->state->dataset->table;
    const Features *features = judged->space.features;
    const Column *label = state_label(call->state);
    const Column **columns = NULL;
    size_t count = 0;
    if (label != NULL) {
        ARENA_APPEND(call->arena, columns, count, label);
    }

    bool has_texts = false;
    for (size_t position = 0; position < table->column_count; position++) {
        const Column *column = table->columns[position];
        const bool is_text = vocabulary_suits(column);
        if (is_text && column != label) {
            ARENA_APPEND(call->arena, columns, count, column);
        }
        has_texts |= is_text;
    }
    if (has_texts || features->sample.holds != HOLDS_ROWS) {
        return (ColumnList){count, columns};
    }

    const ColumnList sources = space_source_columns(call->state, features, call->arena);
    const bool are_few = sources.count <= MOST_FEATURES_SHOWN;
    const ColumnList offered =
        are_few ? sources : (ColumnList){table->column_count, table->columns};
    for (size_t index = 0; index < offered.count && (are_few || count < MOST_OTHERS_SHOWN);
         index++) {
        const Column *column = offered.columns[index];
        if (column != NULL && column != label &&
            (are_few || column->numbers == NULL || !column_list_holds(&sources, column))) {
            ARENA_APPEND(call->arena, columns, count, column);
        }
    }
    return (ColumnList){count, columns};
}

static Status run(Call *call) {
    SCRATCH(scratch);
    Judged judged;
    ColumnList columns;
    Ranking ranking;
    TRY(judged_take(call, &judged));
    TRY(call_columns(call, "columns", &columns));
    const size_t clusters = judged.clustering.clusters;
    if (clusters == 0) {
        return FAIL(call->error, "No row of %s is in a cluster. Name other groups with of=.",
                    judged.name);
    }
    columns = columns.count > 0 ? columns : usual_columns(call, &judged);
    TRY(rank_rows(&judged, scratch, &ranking, call->task));
    Value *lists = ARENA_ARRAY(scratch, Value, clusters);
    size_t *numbers = ARENA_ARRAY(scratch, size_t, judged.space.sample.matrix.rows);
    TRY(arena_check(scratch, call->error));

    report_say(call->report, "The most central rows of each group of %s.", judged.mention);
    for (size_t label = 1; label <= clusters; label++) {
        TRY(task_check(call->task));
        const size_t size = judged.clustering.sizes[label];
        const RowSet rows = {size_min(call_size(call, "n"), size),
                             ranking.positions + ranking.starts[label]};
        for (size_t index = 0; index < rows.count; index++) {
            numbers[index] = table_row_number(&call->state->dataset->table, rows.rows[index]);
        }
        lists[label - 1] = value_sizes(call->arena, NULL, numbers, rows.count);
        if (label <= CLUSTERS_SHOWN) {
            rows_show(call,
                      arena_format(scratch, "%s %s (%s)",
                                   judged.result != NULL ? "Cluster" : "Group",
                                   judged.group_names[label],
                                   text_count(scratch, judged.observations[label], "row")),
                      &columns, rows);
        }
    }
    if (clusters > CLUSTERS_SHOWN) {
        report_aside(call->report, "--json has the rows of all %zu.", clusters);
    }
    report_value(call->report, value_list(call->arena, "rows", lists, clusters));
    report_texts(call->report, "groups", judged.group_names + 1, clusters);
    return arena_check(scratch, call->error);
}

const Command command_examples = {
    .name = "examples",
    .menu = MENU_JUDGE,
    .question = QUESTION_MEMBERS,
    .summary = "The most typical rows of each cluster",
    .help = "Prints the rows that lie nearest to the centre of each cluster, by the clustering's "
            "own distance, with their text in full. Unless you name columns it shows the table's "
            "texts, or else a few features. Written reports leave these rows out.",
    .example = "kmeans k=3; examples species body_mass_g n=2",
    .keys = "rows, groups",
    .options =
        (const Option[]){
            {"columns", OPTION_COLUMNS, "The columns to show", .positional = true},
            {"n", OPTION_INTEGER, "How many rows of each cluster", "3", .least = 1,
             .most = LIMIT_LIST_ITEMS},
            OPTION_OF,
            OPTION_NOISE,
            {0},
        },
    .takes = TAKES_METRIC | TAKES_WEIGHTS | TAKES_NOMINAL,
    .effect = EFFECT_READS,
    .run = run,
};
