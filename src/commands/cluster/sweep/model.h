/* What a sweep keeps of its fits, for its report and its plots. */
#pragma once

#include "base/text.h"
#include "shell/command.h"

/* A list for each measure, with an item for each value. */
typedef struct SweepDetail {
    const Command *method;
    const Option *option;
    const char *criterion_name; /* NULL if the method has none but the inertia */
    size_t count;
    const double *values;
    uint32_t *order; /* from the least value up, since they may have been typed in any order */
    double *clusters;
    double *noise;
    double *criteria;
    double *inertias;
    double *silhouettes;
    size_t suggested; /* `count` if there is none */
} SweepDetail;

static inline bool sweep_has_bic(const SweepDetail *model) {
    return model->criterion_name != NULL && text_equal(model->criterion_name, "bic");
}

static inline bool sweep_is_over_k(const SweepDetail *model) {
    return text_equal(model->option->name, "k");
}

static inline double sweep_suggested_value(const SweepDetail *model) {
    return model->suggested < model->count ? model->values[model->suggested] : (double)NAN;
}

const PlotKind *sweep_plots(const SweepDetail *model);
