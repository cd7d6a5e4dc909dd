#include "contrasts.h"

#include "num/significance.h"

#include <math.h>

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

    TRY(significance_holm(p, contrasts->count, error));
    for (size_t index = 0; index < contrasts->count; index++) {
        contrasts->pairs[index].adjusted_p = p[index];
    }
    return STATUS_OK;
}
