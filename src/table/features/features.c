#include "table/features.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "base/sort.h"
#include "base/text.h"
#include "fills.h"
#include "num/distinct.h"
#include "table/features/indicators.h"
#include "table/features/row_order.h"
#include "table/selection.h"
#include "table/summary.h"

#include <string.h>

enum {
    BLOCK_ROWS = 4096,
    BLAMED_COLUMNS = 3,
};

/* Beyond these, squared distances overflow or vanish in the single precision that methods use. */
static const double largest_scaled = 1e15;
static const double smallest_spread = 1e-15;

static Status measure_column(void *context, size_t index, Task *task) {
    const Draft *draft = context;
    draft->extents[index] = summary_extent(draft->columns[index], draft->rows);
    return task_check(task);
}

static Status draft_start(const ColumnList *columns, RowSet rows, MissingRule missing, Arena *arena,
                          Arena *scratch, Draft *draft, Task *task) {
    if (columns->count == 0 || rows.count == 0) {
        return FAIL(&task->error, "There are no %s to analyse.",
                    rows.count == 0 ? "rows" : "columns");
    }
    for (size_t index = 0; index < columns->count; index++) {
        TRY(column_require_numbers(columns->columns[index], &task->error));
        arena_hold(arena, columns->columns[index]->arena);
    }
    const bool fills = missing == MISSING_MEAN || missing == MISSING_MEDIAN;
    *draft = (Draft){
        .columns = ARENA_COPY(arena, const Column *, columns->columns, columns->count),
        .extents = ARENA_ARRAY(arena, Summary, columns->count),
        .count = columns->count,
        .rows = rows,
        .missing_counts = ARENA_ARRAY(scratch, uint32_t, rows.count),
        .missing = missing,
        .fills = fills ? ARENA_ARRAY(arena, double, columns->count) : NULL,
    };
    TRY(arena_check(arena, &task->error));
    TRY(arena_check(scratch, &task->error));
    return parallel_each(task, draft->count, measure_column, draft);
}

/* Moves the columns without spread to `constants`, which has room for them. */
static Status leave_out_constants(Draft *draft, const Column **constants, size_t *constant_count,
                                  Error *error) {
    size_t kept = 0;
    for (size_t index = 0; index < draft->count; index++) {
        if (scaling_has_spread(draft->extents[index].min, draft->extents[index].max)) {
            draft->columns[kept] = draft->columns[index];
            draft->extents[kept++] = draft->extents[index];
        } else {
            constants[(*constant_count)++] = draft->columns[index];
        }
    }
    draft->count = kept;
    if (kept > 0) {
        return STATUS_OK;
    }
    if (draft->rows.count == 1) {
        return FAIL(error, "An analysis needs at least 2 complete rows, and there is only 1.");
    }
    SCRATCH(scratch);
    return FAIL(error, "%s %s constant or empty in these %s. Choose columns whose values vary.",
                column_list_text(scratch, &(ColumnList){*constant_count, constants}),
                *constant_count == 1 ? "is" : "are", text_count(scratch, draft->rows.count, "row"));
}

static Status count_missing(void *context, size_t begin, size_t end, Task *task) {
    const Draft *draft = context;
    for (size_t column = 0; column < draft->count; column++) {
        const double *numbers = draft->columns[column]->numbers;
        for (size_t index = begin; draft->extents[column].missing > 0 && index < end; index++) {
            draft->missing_counts[index] += isnan(numbers[draft->rows.rows[index]]) != 0;
        }
    }
    return task_check(task);
}

static Status fail_without_rows(Draft *draft, Error *error) {
    SCRATCH(scratch);
    const char *blamed[BLAMED_COLUMNS];
    size_t count = 0;

    while (count < BLAMED_COLUMNS) {
        size_t worst = 0;
        for (size_t index = 1; index < draft->count; index++) {
            worst = draft->extents[index].missing > draft->extents[worst].missing ? index : worst;
        }
        if (draft->extents[worst].missing == 0) {
            break;
        }
        blamed[count++] =
            arena_format(scratch, "%s (%s)", names_quote(scratch, draft->columns[worst]->name),
                         number_grouped(draft->extents[worst].missing).text);
        draft->extents[worst].missing = 0;
    }
    return FAIL(error,
                "None of the %s is complete; most values are missing in %s. Choose other columns "
                "with use, keep the gaps with its missing=keep, or fill them with missing=mean.",
                text_count(scratch, draft->rows.count, "row"),
                text_list(scratch, blamed, count, "and", count));
}

/* Counts the incomplete rows, and drops those that the rule does not keep. */
static Status settle_incomplete(Draft *draft, Arena *scratch, Features *features, Task *task) {
    TRY(parallel_blocks(task, draft->rows.count, BLOCK_ROWS, count_missing, draft));
    uint32_t *kept = ARENA_ARRAY(scratch, uint32_t, draft->rows.count);
    TRY(arena_check(scratch, &task->error));

    const size_t most_missing = draft->missing == MISSING_DROP   ? 0
                                : draft->missing == MISSING_KEEP ? draft->count - 1
                                                                 : draft->count;
    size_t count = 0;
    for (size_t index = 0; index < draft->rows.count; index++) {
        kept[count] = draft->rows.rows[index];
        count += draft->missing_counts[index] <= most_missing;
        features->incomplete_rows += draft->missing_counts[index] > 0;
    }
    if (count == draft->rows.count) {
        return STATUS_OK;
    }
    if (count == 0) {
        return fail_without_rows(draft, &task->error);
    }
    features->empty_rows = draft->missing == MISSING_KEEP ? draft->rows.count - count : 0;
    draft->rows = (RowSet){count, kept};
    return parallel_each(task, draft->count, measure_column, draft);
}

static const SampleColumn *describe_columns(const Draft *draft, Arena *arena) {
    SampleColumn *described = ARENA_ARRAY(arena, SampleColumn, draft->count);
    size_t feature = 0;
    for (size_t index = 0; described != NULL && index < draft->count; index++) {
        const Column *column = draft->columns[index];
        feature += index > 0 && !draft_continues_feature(draft, index);
        described[index].feature = feature;
        described[index].kind = column->level != NULL ? FEATURE_NOMINAL
                                : column->is_ordered  ? FEATURE_ORDERED
                                                      : FEATURE_NUMBER;
    }
    return described;
}

/* The weight counts as one more column. */
static Status sort_rows(const Draft *draft, uint32_t *order, Task *task) {
    SCRATCH(scratch);
    const Column **keys = ARENA_ARRAY(scratch, const Column *, draft->count + 1);
    double *fills = ARENA_ARRAY(scratch, double, draft->count + 1);
    TRY(arena_check(scratch, &task->error));

    for (size_t index = 0; index < draft->count; index++) {
        keys[index] = draft->columns[index];
        fills[index] = draft->fills != NULL ? draft->fills[index] : (double)NAN;
    }
    keys[draft->count] = draft->weighting.column;
    const FilledColumns columns = {{draft->count + (draft->weighting.column != NULL), keys}, fills};
    return row_order_sort(&columns, draft->rows, order, task);
}

/* Fills in everything but the transform and the scaling, and leaves the matrix raw. */
static Status assemble(const Draft *draft, Arena *arena, Features *features, Task *task) {
    TRY(memory_require((double)draft->rows.count * ((double)draft->count * sizeof(double) + 32),
                       "The matrix of features",
                       "Keep fewer rows with filter, or fewer columns with use.", &task->error));
    uint32_t *order = ARENA_ARRAY(arena, uint32_t, draft->rows.count);
    features->arena = arena;
    features->columns = (ColumnList){draft->count, draft->columns};
    features->names = column_list_names(arena, &features->columns);
    features->sample.matrix = matrix_create(arena, draft->rows.count, draft->count);
    features->sample.columns = describe_columns(draft, arena);
    for (size_t index = 0; draft->missing == MISSING_KEEP && index < draft->count; index++) {
        features->sample.has_missing |= draft->extents[index].missing > 0;
    }
    features->rows = order;
    features->extents = draft->extents;
    /* A fit that saw no missing cells has no rule for those of later rows. */
    const bool kept_none = draft->missing == MISSING_KEEP && !features->sample.has_missing;
    features->missing = kept_none ? MISSING_DROP : draft->missing;
    features->fills = draft->fills;
    TRY(arena_check(arena, &task->error));

    const FilledColumns columns = {features->columns, features->fills};
    TRY(sort_rows(draft, order, task));
    features->weighting = draft->weighting;
    weights_give(&draft->weighting, order, &features->sample, arena);
    TRY(arena_check(arena, &task->error));
    return row_order_gather(&columns, order, &features->sample.matrix, task);
}

/* Logarithms, ranks and rows of unit length are all of moderate size. */
static bool keeps_magnitudes(const Features *features) {
    return features->transform.kind == TRANSFORM_NONE && features->scaling.kind != SCALE_UNIT;
}

static Status check_not_too_large(const Draft *draft, const Scaling *scaling, Error *error) {
    for (size_t column = 0; column < draft->count; column++) {
        const Summary *extent = &draft->extents[column];
        const double offset = scaling->offsets[column];
        const double reach = fmax(fabs(extent->min - offset), fabs(extent->max - offset));
        const bool scalable = isfinite(offset) && isfinite(scaling->divisors[column]);

        if (!scalable ||
            (extent->count > 0 && reach / scaling->divisors[column] > largest_scaled)) {
            SCRATCH(scratch);
            return FAIL(error,
                        "%s holds values as large as %s, too large to compute with. If they stand "
                        "for missing answers, say so with missing; otherwise %sdivide the column "
                        "with recode.",
                        names_quote(scratch, draft->columns[column]->name),
                        number_brief(fmax(-extent->min, extent->max)).text,
                        scaling->kind == SCALE_Z ? "" : "use scale=z, or ");
        }
    }
    return STATUS_OK;
}

static Status check_not_too_small(const Draft *draft, const Scaling *scaling, Error *error) {
    for (size_t column = 0; column < draft->count; column++) {
        const double range = draft->extents[column].max - draft->extents[column].min;
        if (range / scaling->divisors[column] >= smallest_spread) {
            return STATUS_OK;
        }
    }
    return FAIL(error,
                "The values differ by less than %g, too little to compute with. Use scale=z.",
                smallest_spread);
}

/* Equal rows are neighbours, but rows in proportion, which unit length makes equal, are not. */
static Status count_directions(Features *features, Task *task) {
    SCRATCH(scratch);
    Distinct distinct;
    TRY(distinct_find(&features->sample.matrix, scratch, &distinct, task));
    features->distinct_rows = distinct.matrix.rows;
    return STATUS_OK;
}

static Status scale_and_count(const Draft *draft, Features *features, Task *task) {
    const Matrix *matrix = &features->sample.matrix;
    if (keeps_magnitudes(features)) {
        TRY(check_not_too_large(draft, &features->scaling, &task->error));
    }
    if (features->scaling.kind != SCALE_NONE) {
        TRY(scaling_apply(&features->scaling, matrix, matrix, task));
    }

    if (features->scaling.kind == SCALE_UNIT) {
        return count_directions(features, task);
    }

    features->distinct_rows = 1;
    for (size_t row = 1; row < matrix->rows; row++) {
        const double *values = matrix_row(matrix, row);
        const double *previous = matrix_row(matrix, row - 1);
        size_t column = 0;
        while (column < matrix->columns && sort_key(values[column]) == sort_key(previous[column])) {
            column++;
        }
        features->distinct_rows += column < matrix->columns;
    }
    return STATUS_OK;
}

Status features_build(const ColumnList *columns, RowSet rows, Preparation preparation, Arena *arena,
                      Features *features, Task *task) {
    SCRATCH(scratch);
    Draft draft;
    RowSet counted;
    ColumnList numeric = *columns;
    task_stage(task, "preparing the features");
    TRY(weights_select_rows(&preparation.weighting, rows, scratch, &counted, &task->error));
    if (preparation.takes & TAKES_NOMINAL) {
        TRY(indicators_expand(columns, &preparation, counted, arena, &numeric, &task->error));
    }
    const Column **constants = ARENA_ARRAY(arena, const Column *, numeric.count);
    *features =
        (Features){.constants.columns = constants, .weightless_rows = rows.count - counted.count};
    TRY(draft_start(&numeric, counted, preparation.missing, arena, scratch, &draft, task));
    draft.weighting = preparation.weighting;
    arena_hold(arena, draft.weighting.column != NULL ? draft.weighting.column->arena : NULL);

    /* Before dropping rows, so that a useless column's missing cells cost none, and again after. */
    TRY(leave_out_constants(&draft, constants, &features->constants.count, &task->error));
    TRY(settle_incomplete(&draft, scratch, features, task));
    TRY(leave_out_constants(&draft, constants, &features->constants.count, &task->error));

    TRY(fills_find(&draft, task));
    TRY(assemble(&draft, arena, features, task));
    if (preparation.scale == SCALE_UNIT && draft.count < 2) {
        return FAIL(&task->error, "scale=unit compares the shapes of rows, which takes at least 2 "
                                  "features that vary. Use more, or scale=z.");
    }
    TRY(transform_fit_sample(&features->sample, preparation.transform, arena, &features->transform,
                             task));
    TRY(scaling_fit(&features->sample, preparation.scale, arena, &features->scaling, task));
    TRY(scale_and_count(&draft, features, task));
    return keeps_magnitudes(features)
               ? check_not_too_small(&draft, &features->scaling, &task->error)
               : STATUS_OK;
}

/* A category that the fit never saw has no indicator, which would leave it half as far from the
 * others as they are from each other. With -1 for the first, it is just as far from every one. */
static void set_new_categories_apart(const Sample *sample) {
    for (size_t first = 0, end; first < sample->matrix.columns; first = end) {
        end = sample_feature_end(sample, first);
        if (sample_kind(sample, first) != FEATURE_NOMINAL) {
            continue;
        }
        for (size_t row = 0; row < sample->matrix.rows; row++) {
            double *values = matrix_row(&sample->matrix, row);
            double total = 0;
            for (size_t column = first; column < end; column++) {
                total += values[column];
            }
            values[first] -= total == 0;
        }
    }
}

Status features_build_like(const Features *fitted, const ColumnList *columns, RowSet rows,
                           Weighting weighting, Arena *arena, Features *features, Task *task) {
    SCRATCH(scratch);
    Draft draft;
    RowSet counted;
    TRY(weights_select_rows(&weighting, rows, scratch, &counted, &task->error));
    *features = (Features){.transform = fitted->transform,
                           .scaling = fitted->scaling,
                           .weightless_rows = rows.count - counted.count};
    arena_hold(arena, fitted->arena);
    TRY(draft_start(columns, counted, fitted->missing, arena, scratch, &draft, task));
    draft.weighting = weighting;
    arena_hold(arena, weighting.column != NULL ? weighting.column->arena : NULL);
    TRY(settle_incomplete(&draft, scratch, features, task));

    if (draft.fills != NULL) {
        memcpy(draft.fills, fitted->fills, draft.count * sizeof *draft.fills);
    }
    TRY(assemble(&draft, arena, features, task));
    features->transform.kinds =
        sample_has_nominal(&features->sample) ? features->sample.columns : NULL;
    TRY(transform_apply(&features->transform, &features->sample.matrix, task));
    if (features->scaling.kind == SCALE_GOWER) {
        set_new_categories_apart(&features->sample);
    }
    return scale_and_count(&draft, features, task);
}

Status features_as_categories(const Features *fitted, Arena *arena, Features *features,
                              Task *task) {
    SCRATCH(scratch);
    const char **codes = NULL;
    size_t count = 0;
    for (size_t index = 0; index < fitted->columns.count; index++) {
        if (sample_kind(&fitted->sample, index) != FEATURE_NOMINAL) {
            ARENA_APPEND(scratch, codes, count, fitted->names[index]);
        }
    }
    TRY(arena_check(scratch, &task->error));

    const Preparation preparation = {.missing = fitted->missing,
                                     .scale = SCALE_NONE,
                                     .takes = TAKES_NOMINAL,
                                     .weighting = fitted->weighting,
                                     .categories = codes,
                                     .category_count = count};
    const RowSet rows = {fitted->sample.matrix.rows, fitted->rows};
    arena_hold(arena, fitted->arena);
    TRY(features_build(&fitted->columns, rows, preparation, arena, features, task));
    features->incomplete_rows = fitted->incomplete_rows;
    features->empty_rows = fitted->empty_rows;
    features->weightless_rows = fitted->weightless_rows;
    features->constants = fitted->constants;
    features->codes = fitted;
    return STATUS_OK;
}

RowSet features_spread_rows(const Features *features, size_t most, Arena *arena) {
    const Sample *sample = &features->sample;
    if (sample->weights == NULL) {
        return (RowSet){sample->matrix.rows, features->rows};
    }
    const size_t count = (size_t)fmin(round(sample_effective_size(sample)), (double)most);
    uint32_t *rows = sample_spread_rows(arena, sample, count);
    for (size_t index = 0; rows != NULL && index < count; index++) {
        rows[index] = features->rows[rows[index]];
    }
    return (RowSet){count, rows};
}

Status features_raw(const Features *features, Arena *arena, Matrix *raw, Task *task) {
    *raw = matrix_create(arena, features->sample.matrix.rows, features->sample.matrix.columns);
    TRY(arena_check(arena, &task->error));
    const FilledColumns columns = {features->columns, features->fills};
    return row_order_gather(&columns, features->rows, raw, task);
}

double features_original(const Features *features, size_t column, double value) {
    const Scaling *scaling = &features->scaling;
    const double unscaled = value * scaling->divisors[column] + scaling->offsets[column];

    /* Where the two terms cancel, as for a cluster of zeros, only their rounding is left. */
    const bool cancels = fabs(unscaled) < 0x1p-40 * fabs(scaling->offsets[column]);
    return transform_invert(&features->transform, column, cancels ? 0 : unscaled);
}
