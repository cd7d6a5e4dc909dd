#include "pca_steps.h"

#include "base/macros.h"
#include "base/text.h"
#include "commands/scatter.h"
#include "learn/reduce/pca.h"
#include "num/algebra.h"
#include "session/space.h"

#include <math.h>

/* How many SDs the lines reach on each side of the mean. */
static const double line_reach = 2.5;

static const char *const component_names[] = {"component 1", "component 2"};

typedef struct Pair {
    const char *names[2];
    Matrix raw;
    Matrix scaled; /* as PCA reads them */
    Pca pca;
    Matrix covariance; /* of the scaled values */
} Pair;

static Status find_feature(const PlotRequest *request, const Column *column, size_t *feature) {
    const Space *space = &request->result->space;
    for (size_t index = 0; column != NULL && index < space->sample.matrix.columns; index++) {
        if (text_equal(space->names[index], column->name)) {
            *feature = index;
            return STATUS_OK;
        }
    }
    if (column == NULL) {
        return STATUS_OK;
    }
    return FAIL(&request->task->error, "%s is not a feature of %s. Choose one such as %s.",
                column->name, request->result->name, space->names[0]);
}

static Status take_pair(const PlotRequest *request, Arena *arena, Arena *figure_arena, Pair *pair) {
    const Space *space = &request->result->space;
    Task *task = request->task;
    size_t features[2] = {0, 1};
    TRY(find_feature(request, request->x, &features[0]));
    TRY(find_feature(request, request->y, &features[1]));
    if (features[0] == features[1]) {
        features[request->y == NULL] = features[0] == 0;
    }

    pair->raw = matrix_create(arena, space->sample.matrix.rows, 2);
    pair->scaled = matrix_create(arena, space->sample.matrix.rows, 2);
    TRY(arena_check(arena, &task->error));
    for (size_t axis = 0; axis < 2; axis++) {
        const Scaling *scaling = space->on == NULL ? &space->features->scaling : NULL;
        const double offset = scaling != NULL ? scaling->offsets[features[axis]] : 0;
        const double divisor = scaling != NULL ? scaling->divisors[features[axis]] : 1;
        pair->names[axis] = space_column_title(space, features[axis], figure_arena);
        for (size_t row = 0; row < space->sample.matrix.rows; row++) {
            const double value = matrix_row(&space->sample.matrix, row)[features[axis]];
            matrix_row(&pair->scaled, row)[axis] = value;
            matrix_row(&pair->raw, row)[axis] = value * divisor + offset;
        }
    }
    TRY(pca_fit(&pair->scaled, 2, arena, &pair->pca, task));
    if (pair->pca.components == 0) {
        return FAIL(&task->error, "%s and %s do not vary. Choose others with x= and y=.",
                    pair->names[0], pair->names[1]);
    }
    return algebra_covariance(&pair->scaled, NULL, arena, &pair->covariance, task);
}

/* The rows' places at a step, in the figure's arena. */
static Status place_rows(const Pair *pair, PcaStep step, Arena *arena, Matrix *places, Task *task) {
    const Matrix *source = step <= PCA_STEP_CENTRED ? &pair->raw : &pair->scaled;
    double means[2] = {0};
    if (step != PCA_STEP_RAW) {
        TRY(algebra_means(source, means, task));
    }

    /* The second axis takes whichever sign makes this a turn, and not a mirror image. */
    const double cosine = step >= PCA_STEP_ROTATED ? matrix_row(&pair->pca.weights, 0)[0] : 1;
    const double sine = step >= PCA_STEP_ROTATED ? matrix_row(&pair->pca.weights, 1)[0] : 0;
    double turn[] = {cosine, -sine, sine, cosine};
    return algebra_project(source, means, &(Matrix){2, 2, turn}, arena, places, task);
}

static void add_line(Figure *figure, double x, double y, Ink ink, bool dashed, const char *name) {
    figure_add_segment(figure, &(PlotSegment){-x, -y, x, y, ink, .dashed = dashed, .name = name});
}

/* The first component is nearest the points at right angles, and the regression line upwards. */
static void add_lines(const Pair *pair, PcaStep step, Figure *figure) {
    const Pca *pca = &pair->pca;
    for (size_t axis = 0; axis < size_min(pca->components, COUNT_OF(component_names)); axis++) {
        const double reach = line_reach * sqrt(pca->variances[axis]);
        const bool turned = step == PCA_STEP_ROTATED;
        const double x = turned ? axis == 0 : matrix_row(&pca->weights, 0)[axis];
        const double y = turned ? axis == 1 : matrix_row(&pca->weights, 1)[axis];
        add_line(figure, reach * x, reach * y, axis == 0 ? INK_ACCENT : INK_MUTED, false,
                 component_names[axis]);
    }

    if (step == PCA_STEP_SCALED) {
        const double *covariances = pair->covariance.values;
        const double reach = line_reach * sqrt(covariances[0]);
        add_line(figure, reach, reach * covariances[1] / covariances[0], INK_TEXT, true,
                 "regression");
    }
}

static const char *step_words(const Space *space, const Pair *pair, PcaStep step, Arena *arena) {
    const ScaleKind scale = space->on == NULL ? space->features->scaling.kind : SCALE_NONE;
    switch (step) {
    case PCA_STEP_CENTRED:
        return "centred on their means";
    case PCA_STEP_SCALED:
        return arena_format(arena, "%s, with the components",
                            space_preparation_words(TRANSFORM_NONE, scale, arena));
    case PCA_STEP_ROTATED:
        return "rotated onto the components";
    case PCA_STEP_PROJECTED:
        return arena_format(arena, "projected; %.1f%% of variance kept",
                            100 * pair->pca.variances[0] / pair->pca.total_variance);
    default:
        return "the raw values";
    }
}

Status pca_steps_draw(const PlotRequest *request, PcaStep step, Figure *figure) {
    const Space *space = &request->result->space;
    SCRATCH(scratch);
    Pair pair = {0};
    Matrix places;
    TRY(take_pair(request, scratch, figure->arena, &pair));
    TRY(place_rows(&pair, step, figure->arena, &places, request->task));

    const char *const *titles = step >= PCA_STEP_ROTATED ? component_names : pair.names;
    PlotRequest plain = *request;
    plain.x = plain.y = plain.z = NULL;
    Scatter scatter = {
        .count = places.rows,
        .rows = space->rows,
        .axes = {{places.values, 2}, {places.values + 1, 2}},
        .titles = {titles[0], titles[1]},
        .equal_aspect = step >= PCA_STEP_SCALED,
        .plain = true,
        .unnamed = step >= PCA_STEP_SCALED,
    };
    if (step == PCA_STEP_PROJECTED) {
        /* The rows as they were stay faintly behind, to show what the projection loses. */
        figure_add_points(
            figure, &(PlotPoints){places.rows, scatter.axes[0], scatter.axes[1], .ink = INK_FAINT});
        scatter.axes[1] = (PlotSeries){ARENA_ARRAY(figure->arena, double, places.rows), 1};
    }
    TRY(scatter_draw(&plain, &scatter, figure));

    figure->stepped = true;
    figure->title = arena_format(figure->arena, "Step %d of 5: %s", (int)step,
                                 step_words(space, &pair, step, figure->arena));
    if (step == PCA_STEP_CENTRED) {
        figure_add_rule(figure, &(PlotRule){.vertical = true, .ink = INK_MUTED});
        figure_add_rule(figure, &(PlotRule){.ink = INK_MUTED});
    } else if (step == PCA_STEP_SCALED || step == PCA_STEP_ROTATED) {
        add_lines(&pair, step, figure);
    }
    if (space->sample.matrix.columns > 2) {
        figure_add_note(figure, arena_format(figure->arena, "PCA of %s and %s alone", pair.names[0],
                                             pair.names[1]));
    }
    return STATUS_OK;
}
