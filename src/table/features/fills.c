#include "fills.h"

#include "base/parallel.h"
#include "num/quantile.h"

#include <float.h>
#include <math.h>

/* Sums in fixed point, 62 bits below the largest value, where the order of addition is immaterial.
 */
static double orderless_mean(const double *values, const Summary *extent) {
    const int exponent = ilogb(fmax(fmax(-extent->min, extent->max), DBL_MIN));
    const double factor = ldexp(1, -exponent);
    __int128 sum = 0;
    for (size_t index = 0; index < extent->count; index++) {
        sum += (int64_t)(values[index] * factor * 0x1p61);
    }
    return ldexp((double)sum / (double)extent->count, exponent - 61);
}

/* An indicator's mean is its category's share, which fill_with_modes needs. */
static bool wants_mean(const Draft *draft, size_t column) {
    return draft->missing == MISSING_MEAN || draft->columns[column]->level != NULL;
}

static Status find_weighted_fill(const Draft *draft, size_t column, Error *error) {
    SCRATCH(scratch);
    Observed observed;
    TRY(weights_observe(&draft->weighting, draft->columns[column], draft->rows, scratch, &observed,
                        error));
    draft->fills[column] =
        wants_mean(draft, column) ? observed_mean(&observed) : observed_quantile(&observed, 0.5);
    return STATUS_OK;
}

static Status find_fill(void *context, size_t column, Task *task) {
    const Draft *draft = context;
    if (draft->weighting.column != NULL) {
        return find_weighted_fill(draft, column, &task->error);
    }
    SCRATCH(scratch);
    double *values = ARENA_ARRAY(scratch, double, draft->rows.count);
    TRY(arena_check(scratch, &task->error));

    size_t count = 0;
    for (size_t index = 0; index < draft->rows.count; index++) {
        values[count] = draft->columns[column]->numbers[draft->rows.rows[index]];
        count += isnan(values[count]) ? 0 : 1;
    }
    draft->fills[column] = wants_mean(draft, column)
                               ? orderless_mean(values, &draft->extents[column])
                               : quantile_select(values, count, 0.5);
    return STATUS_OK;
}

/* Categories have no median, so the commonest stands in; of equals, the first. */
static void fill_with_modes(const Draft *draft) {
    double highest = 0;
    for (size_t index = 0, mode = 0; index < draft->count; index++) {
        if (draft->columns[index]->level == NULL) {
            continue;
        }
        const double share = draft->fills[index];
        draft->fills[index] = 0;
        mode = draft_continues_feature(draft, index) ? mode : index;
        if (mode == index || share > highest) {
            draft->fills[mode] = 0;
            draft->fills[index] = 1;
            mode = index;
            highest = share;
        }
    }
}

Status fills_find(Draft *draft, Task *task) {
    if (draft->fills == NULL) {
        return STATUS_OK;
    }
    TRY(parallel_each(task, draft->count, find_fill, draft));
    if (draft->missing == MISSING_MEDIAN) {
        fill_with_modes(draft);
    }
    return STATUS_OK;
}
