/* A method that takes missing cells and text: it parts the incomplete rows from the others. */
#include "base/macros.h"
#include "commands/clustering.h"
#include "learn/cluster/labels.h"

static Status fit(UNUSED const void *options, const Sample *sample, UNUSED uint64_t seed,
                  Arena *arena, Clustering *clustering, Task *task) {
    const Matrix *matrix = &sample->matrix;
    int32_t *labels = ARENA_ARRAY(arena, int32_t, matrix->rows);
    TRY(arena_check(arena, &task->error));

    for (size_t row = 0; row < matrix->rows; row++) {
        labels[row] = 1;
        for (size_t column = 0; sample->has_missing && column < matrix->columns; column++) {
            labels[row] = isnan(matrix_row(matrix, row)[column]) ? 2 : labels[row];
        }
    }
    return labels_normalise(labels, matrix->rows, 2, NULL, arena, clustering, &task->error);
}

static Status run(Call *call) {
    Space space;
    Clustering clustering;
    TRY(call_space(call, &space));
    TRY(fit(NULL, &space.sample, 0, call->arena, &clustering, call->task));

    Result *result;
    TRY(clustering_keep(call, &space, clustering, (Clusterer){.fit = fit}, &result));
    result->plots = NULL;
    report_value(call->report, value_truth("nominal", sample_has_nominal(&space.sample)));
    return STATUS_OK;
}

const Command command_blanks = {
    .name = "blanks",
    .menu = MENU_CLUSTER,
    .summary = "Complete rows and the others",
    .help = "Parts the rows that have a missing value from those that have none.",
    .example = "blanks",
    .keys = "clusters, sizes, nominal",
    .options = (const Option[]){OPTION_AS, {0}},
    .takes = TAKES_MISSING | TAKES_NOMINAL,
    .run = run,
};
