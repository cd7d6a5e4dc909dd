/* What pca, factor and ica have in common: loadings, in words, tables and plots. */
#pragma once

#include "learn/reduce/projection.h"
#include "learn/reduce/rotation.h"
#include "shell/call.h"

/* A detail of each such result, so that its plots can find it. */
typedef struct Loadings {
    const char *noun;     /* "component" */
    const char *measure;  /* what a value is, such as "correlation" */
    Matrix values;        /* features by components */
    const double *shares; /* of the variance */
    bool bounded;         /* values seldom pass 1, so colours can have a fixed scale */
    RotationKind rotation;
} Loadings;

/* False for NULL. */
static inline bool loadings_are_in(const Result *result) {
    return RESULT_DETAIL(result, Loadings) != NULL;
}

static inline bool loadings_have_general(const Loadings *loadings) {
    return loadings->rotation == ROTATION_BIFACTOR;
}

/* A further column for the table of loadings, with a value for each feature. */
typedef struct FeatureColumn {
    const char *heading;
    const double *values;
} FeatureColumn;

/* In the order of RotationKind. */
#define LOADINGS_ROTATIONS "none", "varimax", "oblimin", "promax", "geomin"
#define OPTION_ROTATE(default_kind, ...)                                                           \
    {                                                                                              \
        "rotate", OPTION_CHOICE,                                                                   \
            "Turn them to be easier to read; some rotations let them correlate", default_kind,     \
            .choices = CHOICES(__VA_ARGS__)                                                        \
    }
#define OPTION_KAISER                                                                              \
    {                                                                                              \
        "kaiser", OPTION_CHOICE,                                                                   \
            "Weigh features alike when rotating; by default in varimax and promax",                \
            .choices = CHOICES("no", "yes"), .folded = true                                        \
    }

/* Reads `rotate=` and `kaiser=`. */
RotationOptions loadings_take_rotation(Call *call);

/* Begins the call's result, with the projection's scores as its coordinates. The loadings, and
 * the projection that becomes its model, must live in the call's arena. */
MUST_CHECK Status loadings_begin_result(Call *call, const Space *space, const Loadings *loadings,
                                        const Projection *projection, Result **result);

/* Says how the loadings were rotated, and gives the `correlations` of an oblique rotation. */
void loadings_report_rotation(Call *call, RotationOptions options, const Matrix *correlations,
                              bool converged);

/* The names that its columns were given, or else mentions, which follow those given later. */
const char *const *loadings_mentions(const Result *result, Arena *arena);

/* "A4 .81, A2 .77, A1 -.60": the features that load most on a column. */
const char *loadings_strongest(const Result *result, size_t column, Arena *arena);

/* Gives the loadings as a value and as a table, with `extra` columns up to one without a heading.
 */
void loadings_report(Call *call, const FeatureColumn *extra);

/* A table of features by components, only for export. */
void loadings_export(Call *call, const char *name, const Matrix *values);

/* Fills `order` with the features from the largest value in size down. */
MUST_CHECK Status loadings_rank(const Matrix *values, const size_t *columns, size_t count,
                                uint32_t *order, Error *error);

/* "pca.1 (68.8%)". */
const char *loadings_axis_title(const Loadings *loadings, size_t column, const char *name,
                                Arena *arena);

/* ---- Plots. In the first three, x= and y= may name the components to show. */

/* Which component a column is. Leaves `component` as it is for NULL. */
MUST_CHECK Status loadings_find_component(const PlotRequest *request, const Column *column,
                                          size_t *component);

MUST_CHECK Status loadings_draw_bars(const PlotRequest *request, Figure *figure);
MUST_CHECK Status loadings_draw_biplot(const PlotRequest *request, Figure *figure);
MUST_CHECK Status loadings_draw_scores(const PlotRequest *request, Figure *figure);
MUST_CHECK Status loadings_draw_heat_map(const PlotRequest *request, Figure *figure);
