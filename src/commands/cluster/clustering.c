#include "commands/clustering.h"

#include "base/macros.h"
#include "base/sort.h"
#include "base/text.h"
#include "learn/cluster/labels.h"
#include "num/distinct.h"
#include "session/space.h"
#include "writeup/prose.h"

enum {
    SIZES_IN_WORDS = 8,
    CLUSTERS_SHOWN = 20,
};

Status clustering_count_distinct(const Space *space, size_t *count, Task *task) {
    if (space->on == NULL && space->sample.matrix.rows == space->features->sample.matrix.rows) {
        *count = space->features->distinct_rows;
        return STATUS_OK;
    }
    SCRATCH(scratch);
    Distinct distinct;
    TRY(distinct_find(&space->sample.matrix, scratch, &distinct, task));
    *count = distinct.matrix.rows;
    return STATUS_OK;
}

Status clustering_require_distinct(Call *call, const Space *space, size_t clusters) {
    size_t distinct;
    TRY(clustering_count_distinct(space, &distinct, call->task));
    if (clusters <= distinct) {
        return STATUS_OK;
    }
    return FAIL(call->error, "k=%zu asks for more clusters than the data's %s. Try k=%zu or fewer.",
                clusters, text_count(call->arena, distinct, "distinct row"), distinct);
}

/* What follows "3 clusters": " of 132, 123 and 87 rows", with any noise. */
static const char *size_words(const Clustering *clustering, Arena *arena) {
    const size_t count = clustering->clusters;
    const size_t *sizes = clustering->sizes;
    const char *listed[SIZES_IN_WORDS];
    size_t rows = sizes[0];
    size_t largest = 0;
    size_t smallest = SIZE_MAX;
    for (size_t label = 1; label <= count; label++) {
        rows += sizes[label];
        largest = size_max(largest, sizes[label]);
        smallest = size_min(smallest, sizes[label]);
        if (label <= SIZES_IN_WORDS) {
            listed[label - 1] = arena_text(arena, number_grouped(sizes[label]).text);
        }
    }
    if (count == 0) {
        return arena_format(arena, ", with all %s as noise", text_count(arena, rows, "row"));
    }

    const char *of = text_list(arena, listed, size_min(count, SIZES_IN_WORDS), "and", count);
    if (count > SIZES_IN_WORDS) {
        of = smallest == largest ? listed[0]
                                 : arena_format(arena, "%s to %s", number_grouped(smallest).text,
                                                number_grouped(largest).text);
    }
    const size_t last = count > SIZES_IN_WORDS ? largest : sizes[count];
    const char *words = arena_format(arena, " of %s row%s", of, last == 1 ? "" : "s");
    if (sizes[0] == 0) {
        return words;
    }
    return arena_format(arena, "%s, with %s (%.1f%%) as noise", words,
                        text_count(arena, sizes[0], "row"), 100 * (double)sizes[0] / (double)rows);
}

/* What follows the sizes under sampling weights: " (weighted, 61.0% and 39.0%)". */
static const char *share_words(const double *totals, size_t clusters, double total, Arena *arena) {
    const char *shares[SIZES_IN_WORDS];
    if (totals == NULL || clusters < 2 || clusters > SIZES_IN_WORDS) {
        return "";
    }
    for (size_t label = 1; label <= clusters; label++) {
        shares[label - 1] = arena_format(arena, "%.1f%%", 100 * totals[label] / total);
    }
    return arena_format(arena, " (weighted, %s)",
                        text_list(arena, shares, clusters, "and", clusters));
}

const char *clustering_size_words(Clustering clustering, const Sample *sample, Arena *arena) {
    const bool is_weighted = sample->weights != NULL && !sample_is_counted(sample);
    const double *totals = is_weighted ? labels_totals(&clustering, sample, arena) : NULL;
    clustering.sizes = labels_count_observations(&clustering, sample, arena);
    return arena_format(arena, "%s%s", size_words(&clustering, arena),
                        share_words(totals, clustering.clusters, sample_total(sample), arena));
}

Status clustering_keep(Call *call, const Space *space, Clustering clustering, Clusterer clusterer,
                       Result **result) {
    TRY(call_begin_result(call, space, result));
    result_set_clustering(*result, clustering);
    (*result)->as.partition.clusterer = clusterer;
    (*result)->plots = clustering_plots;

    const Sample *sample = &space->sample;
    const double *totals =
        sample->weights != NULL ? labels_totals(&clustering, sample, call->arena) : NULL;
    const char *sizes = clustering_size_words(clustering, sample, call->arena);
    clustering.sizes = labels_count_observations(&clustering, sample, call->arena);
    if (totals != NULL) {
        report_numbers(call->report, "weighted_sizes", totals + 1, clustering.clusters);
    }
    report_count(call->report, "clusters", clustering.clusters);
    report_sizes(call->report, "sizes", clustering.sizes + 1, clustering.clusters);
    report_count(call->report, "noise", clustering.sizes[0]);
    report_say(call->report, "%s%s.", text_count(call->arena, clustering.clusters, "cluster"),
               sizes);
    report_prose(call->report, PROSE_RESULTS, "%s had %s%s.",
                 prose_capitalised(call->arena, prose_solution(call->arena, *result)),
                 prose_count(call->arena, clustering.clusters, "cluster"), sizes);
    if (space->on != NULL && result_reduction(space->on)->reducer.distorts) {
        report_warn(call->report,
                    "%s stretches gaps and evens out sizes, so it can show clusters that the "
                    "features do not have. Compare with a clustering of the features.",
                    space->on->topic.method);
    }
    return arena_check(call->arena, call->error);
}

static const char *mention_label(const Call *call, size_t label) {
    const char *text = arena_format(call->arena, "%zu", label);
    return call->result != NULL && result_is_clustering(call->result)
               ? mention_cluster(call->arena, call->result->serial, label, text)
               : text;
}

void clustering_report_sizes(Call *call, const Clustering *clustering, const SizeColumn *columns,
                             size_t count) {
    const Sample *sample = &call->result->space.sample;
    const size_t *sizes = labels_count_observations(clustering, sample, call->arena);
    const double *totals = labels_totals(clustering, sample, call->arena);
    const double total = sample_total(sample);
    const bool is_sampled = sample->weights != NULL && !sample_is_counted(sample);
    if (totals == NULL) {
        return;
    }

    Grid *grid = report_grid(call->report, "sizes", NULL);
    grid_caption(grid, "Sizes of the clusters", NULL);
    grid_column(grid, "cluster", GRID_TEXT, 0);
    grid_column(grid, "rows", GRID_COUNT, 0);
    grid_column(grid, is_sampled ? "weighted share" : "share", GRID_PERCENT, 1);
    for (size_t column = 0; column < count; column++) {
        grid_column(grid, columns[column].heading, columns[column].format,
                    columns[column].decimals);
    }
    grid_show_at_most(grid, CLUSTERS_SHOWN);

    /* The noise comes last, if there is any. */
    const size_t lines = clustering->clusters + (clustering->sizes[0] > 0);
    for (size_t line = 1; line <= lines; line++) {
        const size_t label = line % (clustering->clusters + 1);
        grid_text(grid, label > 0 ? mention_label(call, label) : "noise");
        grid_number(grid, (double)sizes[label]);
        grid_number(grid, totals[label] / total);
        for (size_t column = 0; column < count; column++) {
            grid_number(grid, label > 0 ? columns[column].values[label - 1] : (double)NAN);
        }
    }
    if (clustering->clusters > 1 && !(call->arguments.command->checks & CHECK_GAPS)) {
        report_aside(call->report, "Not judged yet: verdict asks whether these groups are real, "
                                   "and profile describes them.");
    }
}

/* A direction has no units to go back to, so each cluster gets the mean of its rows as they were.
 */
static void average_members(const Features *features, const Clustering *clustering,
                            const Matrix *means, Arena *arena) {
    double *totals = ARENA_ARRAY(arena, double, means->rows);
    for (size_t column = 0; totals != NULL && column < means->columns; column++) {
        const double *numbers = features->columns.columns[column]->numbers;
        const double fill = features->fills != NULL ? features->fills[column] : (double)NAN;
        for (size_t cluster = 0; cluster < means->rows; cluster++) {
            matrix_row(means, cluster)[column] = totals[cluster] = 0;
        }
        for (size_t row = 0; row < features->sample.matrix.rows; row++) {
            const size_t cluster = (size_t)clustering->labels[row] - 1;
            const double value =
                isnan(numbers[features->rows[row]]) ? fill : numbers[features->rows[row]];
            if (!isnan(value)) {
                matrix_row(means, cluster)[column] += sample_weight(&features->sample, row) * value;
                totals[cluster] += sample_weight(&features->sample, row);
            }
        }
        for (size_t cluster = 0; cluster < means->rows; cluster++) {
            matrix_row(means, cluster)[column] /= totals[cluster];
        }
    }
}

/* Returns what the title should add about them. */
static const char *restore_units(const Call *call, const Features *features,
                                 const Matrix *centres) {
    if (features->scaling.kind == SCALE_UNIT) {
        if (call->result == NULL || !result_is_clustering(call->result)) {
            return ", among rows of length 1";
        }
        average_members(features, result_clustering(call->result), centres, call->arena);
        return ", as the means of their rows before scaling";
    }
    for (size_t cell = 0; cell < centres->rows * centres->columns; cell++) {
        centres->values[cell] =
            features_original(features, cell % centres->columns, centres->values[cell]);
    }
    return features->transform.kind == TRANSFORM_NONE ? ""
                                                      : ", transformed back to the data's units";
}

static void caption_centres(const Call *call, const Space *space, const char *caption, Grid *grid) {
    const char *note = "In the variables' own units.";
    if (space->on != NULL) {
        note = arena_format(call->arena, "In the units of %s.", prose_space(call->arena, space));
    } else if (space->features->scaling.kind == SCALE_UNIT) {
        caption = "Means of the rows assigned to each cluster";
    }
    grid_caption(grid, caption, note);
    grid_allow_turning(grid, space->on != NULL ? space->on->topic.axis ?: "dimension" : "feature");
}

Status clustering_rank_columns(const Call *call, const Matrix *centres, uint32_t *order) {
    SCRATCH(scratch);
    const Clustering *clustering = call->result != NULL ? result_clustering(call->result) : NULL;
    const bool has_sizes = clustering != NULL && clustering->clusters == centres->rows;
    double *spreads = ARENA_ARRAY(scratch, double, centres->columns);
    TRY(arena_check(scratch, call->error));

    for (size_t column = 0; column < centres->columns; column++) {
        double mean = 0;
        double total = 0;
        for (size_t cluster = 0; cluster < centres->rows; cluster++) {
            const double size = has_sizes ? (double)clustering->sizes[cluster + 1] : 1;
            const double deviation = matrix_row(centres, cluster)[column] - mean;
            const double share = size > 0 ? size / (total + size) : 0;
            spreads[column] += total * share * deviation * deviation;
            mean += share * deviation;
            total += size;
        }
    }
    return sort_order_falling(spreads, centres->columns, order, call->error);
}

static Grid *report_leading(Call *call, const Space *space, const Matrix *centres,
                            const Matrix *raw, const char *title) {
    uint32_t *order = ARENA_ARRAY(call->arena, uint32_t, centres->columns);
    if (order == NULL || centres->rows < 2 ||
        clustering_rank_columns(call, centres, order) != STATUS_OK) {
        return NULL;
    }
    Grid *grid = report_grid(
        call->report, "leading",
        arena_format(call->arena, "%s, on the %d of %s that differ most", title, LEADING_COLUMNS,
                     text_count(call->arena, centres->columns,
                                space->on != NULL ? "coordinate" : "feature")));
    grid_column(grid, "cluster", GRID_COUNT, 0);
    for (size_t rank = 0; rank < LEADING_COLUMNS; rank++) {
        grid_column(grid, space_mention(space, order[rank], call->arena), GRID_BRIEF, 0);
    }
    for (size_t cluster = 0; cluster < raw->rows; cluster++) {
        grid_text(grid, mention_label(call, cluster + 1));
        for (size_t rank = 0; rank < LEADING_COLUMNS; rank++) {
            grid_number(grid, matrix_row(raw, cluster)[order[rank]]);
        }
    }
    grid_show_at_most(grid, CLUSTERS_SHOWN);
    return grid;
}

Grid *clustering_report_centres(Call *call, const Space *space, const Matrix *centres,
                                const char *name, const char *title, const char *caption) {
    const Matrix raw = matrix_copy(call->arena, centres);
    if (raw.values == NULL) {
        return NULL;
    }
    if (space->on == NULL) {
        title =
            arena_format(call->arena, "%s%s", title, restore_units(call, space->features, &raw));
    }
    report_texts(call->report, "names", space->names, raw.columns);
    report_matrix(call->report, name, &raw);

    Grid *grid = report_grid(call->report, name, title);
    caption_centres(call, space, caption, grid);
    grid_column(grid, "cluster", GRID_COUNT, 0);
    for (size_t column = 0; column < raw.columns; column++) {
        grid_column(grid, space_mention(space, column, call->arena), GRID_BRIEF, 0);
    }
    for (size_t cluster = 0; cluster < raw.rows; cluster++) {
        grid_text(grid, mention_label(call, cluster + 1));
        grid_numbers(grid, matrix_row(&raw, cluster), raw.columns);
    }
    grid_show_at_most(grid, CLUSTERS_SHOWN);
    if (raw.columns > CENTRE_COLUMNS_SHOWN) {
        grid_hide(grid);
        return report_leading(call, space, centres, &raw, title);
    }
    return grid;
}
