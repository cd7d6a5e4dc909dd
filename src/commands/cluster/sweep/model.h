/* What a sweep keeps of its fits, for its report and its plots. */
#pragma once

#include "base/text.h"
#include "shell/command.h"

/* One way to settle the options that were given several choices. */
typedef struct SweepVariant {
    const char *words;  /* "variances=equal covariances=zero" */
    const char *values; /* "equal, zero" */
} SweepVariant;

/* A list for each measure, with an item for each value. */
typedef struct SweepDetail {
    const Command *method;
    const Option *option;
    const char *criterion_name; /* NULL if the method has none but the inertia */
    size_t count;
    const double *values;
    const SweepVariant *const *variants; /* NULL if every option has one choice */
    const char *varied;                  /* the names of those that have more */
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

static inline bool sweep_same_variant(const SweepDetail *model, size_t first, size_t second) {
    return model->variants == NULL || model->variants[first] == model->variants[second];
}

/* " with variances=equal", or "". */
static inline const char *sweep_variant_words(const SweepDetail *model, size_t index,
                                              Arena *arena) {
    return model->variants != NULL ? arena_format(arena, " with %s", model->variants[index]->words)
                                   : "";
}

MUST_CHECK Status sweep_draw_elbow(const PlotRequest *request, Figure *figure);
MUST_CHECK Status sweep_draw_silhouettes(const PlotRequest *request, Figure *figure);
void sweep_note_collapses(const SweepDetail *model, Figure *figure);

const PlotKind *sweep_plots(const SweepDetail *model);
