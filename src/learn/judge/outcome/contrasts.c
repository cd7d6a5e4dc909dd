#include "contrasts.h"

#include "base/sort.h"

#include <math.h>

Status outcome_holm(double *p, size_t count, Error *error) {
    SCRATCH(scratch);
    uint32_t *order = ARENA_ARRAY(scratch, uint32_t, count);
    TRY(arena_check(scratch, error));
    TRY(sort_order(p, count, order, error));

    size_t tests = 0;
    while (tests < count && !isnan(p[order[tests]])) {
        tests++;
    }
    double highest = 0;
    for (size_t rank = 0; rank < tests; rank++) {
        highest = fmax(highest, (double)(tests - rank) * p[order[rank]]);
        p[order[rank]] = fmin(highest, 1);
    }
    return STATUS_OK;
}

Status contrasts_list(size_t groups, ContrastMeasure measure, const void *context, Arena *arena,
                      Contrasts *contrasts, Error *error) {
    *contrasts = (Contrasts){0};
    if (groups > OUTCOME_MOST_CONTRASTED) {
        return STATUS_OK;
    }
    const double none = (double)NAN;
    double p[OUTCOME_MOST_CONTRASTED * OUTCOME_MOST_CONTRASTED / 2] = {0};
    contrasts->pairs = ARENA_ARRAY(arena, Contrast, groups * groups / 2);
    TRY(arena_check(arena, error));

    for (size_t first = 1; first <= groups; first++) {
        for (size_t second = first + 1; second <= groups; second++) {
            Contrast pair = {first, second, none, none, none, none, none, none, none, none};
            if (measure(context, &pair)) {
                p[contrasts->count] = pair.p;
                contrasts->pairs[contrasts->count++] = pair;
            }
        }
    }

    TRY(outcome_holm(p, contrasts->count, error));
    for (size_t index = 0; index < contrasts->count; index++) {
        contrasts->pairs[index].adjusted_p = p[index];
    }
    return STATUS_OK;
}
