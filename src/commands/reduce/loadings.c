#include "loadings.h"

#include "base/elementary.h"
#include "base/macros.h"
#include "base/sort.h"
#include "base/text.h"
#include "learn/reduce/simple_structure.h"
#include "session/space.h"
#include "writeup/prose.h"

#include <math.h>

enum {
    STRONGEST_NAMED = 3,
    COLUMNS_SHOWN = 6,
    FEATURES_SHOWN = 50,
    LEADING_FEATURES = 24, /* of more than those */
    SQUARE_SHOWN = 10,
    MOST_SORTED = 20,
};

/* A feature is named only if it has this share of the strongest one's loading. */
static const double notable_share = 0.4;

typedef struct Source {
    const char *words;
    const char *reference;
} Source;

static const Source rotation_sources[] = {
    [ROTATION_VARIMAX] = {"varimax (Kaiser, 1958)",
                          "Kaiser, H. F. (1958). The varimax criterion for analytic rotation in "
                          "factor analysis. *Psychometrika, 23*(3), 187-200."},
    [ROTATION_OBLIMIN] = {"direct oblimin (Jennrich, 2002)",
                          "Jennrich, R. I. (2002). A simple general method for oblique rotation. "
                          "*Psychometrika, 67*(1), 7-19."},
    [ROTATION_PROMAX] = {"promax with power 4 (Hendrickson & White, 1964)",
                         "Hendrickson, A. E., & White, P. O. (1964). Promax: A quick method for "
                         "rotation to oblique simple structure. *British Journal of Statistical "
                         "Psychology, 17*(1), 65-70."},
    [ROTATION_GEOMIN] = {"oblique geomin with epsilon .01 (Browne, 2001)",
                         "Browne, M. W. (2001). An overview of analytic rotation in exploratory "
                         "factor analysis. *Multivariate Behavioral Research, 36*(1), 111-150."},
    [ROTATION_BIFACTOR] = {"an orthogonal bifactor target (Reise et al., 2011), whose groups came "
                           "from an oblimin rotation of one factor fewer",
                           "Reise, S., Moore, T., & Maydeu-Olivares, A. (2011). Target rotations "
                           "and assessing the impact of model violations on the parameters of "
                           "unidimensional item response theory models. *Educational and "
                           "Psychological Measurement, 71*(4), 684-711."},
};

RotationOptions loadings_take_rotation(Call *call) {
    const RotationKind kind = (RotationKind)call_choice(call, "rotate");
    if (kind != ROTATION_NONE && !call_has(call, "kaiser")) {
        call_settle_text(call, "kaiser",
                         kind == ROTATION_VARIMAX || kind == ROTATION_PROMAX ? "yes" : "no");
    }
    return (RotationOptions){kind, call_has(call, "kaiser") && call_choice(call, "kaiser") == 1};
}

const char *loadings_axis_title(const Loadings *loadings, size_t column, const char *name,
                                Arena *arena) {
    return arena_format(arena, "%s (%.1f%%)", name, 100 * loadings->shares[column]);
}

const char *const *loadings_mentions(const Result *result, Arena *arena) {
    const size_t count = result_reduction(result)->coordinates.columns;
    const char **mentions = ARENA_ARRAY(arena, const char *, count);
    for (size_t axis = 0; mentions != NULL && axis < count; axis++) {
        const char *name = result_reduction(result)->coordinate_names[axis];
        mentions[axis] = text_equal(name, result->columns[axis]->name)
                             ? result_mention_axis(result, axis, arena)
                             : mention_text(arena, name);
    }
    return mentions ?: result_reduction(result)->coordinate_names;
}

/* The rows of a table of correlations are its variables, whose coordinates are their loadings. */
Status loadings_begin_result(Call *call, const Space *space, const Loadings *loadings,
                             const Projection *projection, Result **result) {
    const size_t count = loadings->values.columns;
    Matrix scores;
    const bool has_rows = space->sample.holds == HOLDS_ROWS;
    if (has_rows) {
        TRY(projection_apply(projection, &space->sample.matrix, call->arena, &scores, call->task));
    } else {
        scores = loadings->values;
    }
    TRY(call_begin_result(call, space, result));
    TRY(result_set_coordinates(*result, scores, call->task));
    const char **titles = ARENA_ARRAY(call->arena, const char *, count);
    TRY(arena_check(call->arena, call->error));

    for (size_t column = 0; column < count; column++) {
        titles[column] = loadings_axis_title(
            loadings, column, result_reduction(*result)->coordinate_names[column], call->arena);
    }
    (*result)->as.reduction.axis_titles = titles;
    RESULT_KEEP(*result, Loadings, loadings);
    if (has_rows) {
        (*result)->model = projection_model(projection);
    }
    if (projection->covariance.rows > 0 && space->sample.has_missing) {
        report_prose(call->report, PROSE_ANALYSIS,
                     "For the scores alone, each missing value was replaced by its regression on "
                     "the other values in its row.");
    }
    call_settle_number(call, "n", (double)count);
    report_count(call->report, "n", count);
    return STATUS_OK;
}

static void fill_grid(Grid *grid, const char *const *row_names, const char *const *column_names,
                      const Matrix *values, size_t columns, const FeatureColumn *extra) {
    grid_column(grid, "name", GRID_TEXT, 0);
    for (size_t column = 0; column < columns; column++) {
        grid_column(grid, column_names[column], GRID_BOUNDED, 2);
    }
    for (const FeatureColumn *more = extra; more != NULL && more->heading != NULL; more++) {
        grid_column(grid, more->heading, GRID_BOUNDED, 2);
    }

    for (size_t row = 0; row < values->rows; row++) {
        grid_text(grid, row_names[row]);
        grid_numbers(grid, matrix_row(values, row), columns);
        for (const FeatureColumn *more = extra; more != NULL && more->heading != NULL; more++) {
            grid_number(grid, more->values[row]);
        }
    }
    grid_show_at_most(grid, FEATURES_SHOWN);
}

static void report_oblique(Call *call, const char *noun, const Matrix *values) {
    const char *const *names = loadings_mentions(call->result, call->arena);
    Grid *grid = report_grid(call->report, "correlations",
                             arena_format(call->arena, "Correlations among the %ss", noun));
    fill_grid(grid, names, names, values, values->columns, NULL);
    if (values->columns > SQUARE_SHOWN) {
        grid_hide(grid);
    }
}

void loadings_report_rotation(Call *call, RotationOptions options, const Matrix *correlations,
                              bool converged) {
    const Loadings *loadings = RESULT_DETAIL(call->result, Loadings);
    Report *report = call->report;
    if (options.kind == ROTATION_NONE) {
        return;
    }
    if (loadings->values.columns < 2) {
        report_aside(report, "A single %s cannot be rotated.", loadings->noun);
        return;
    }

    const bool oblique = rotation_is_oblique(options.kind);
    const char *with = options.kaiser ? "with" : "without";
    report_text(
        report, "rotation",
        arena_format(call->arena, "%s, %s Kaiser normalisation", call_text(call, "rotate"), with));
    report_say(report, "Rotated by %s, %s Kaiser normalisation.", call_text(call, "rotate"), with);
    report_prose(report, PROSE_ANALYSIS, "The %ss were rotated by %s, %s Kaiser normalisation.",
                 loadings->noun, rotation_sources[options.kind].words, with);
    report_cite(report, rotation_sources[options.kind].reference);
    if (!converged) {
        report_warn(report, "The rotation did not converge. Try fewer %ss.", loadings->noun);
    }

    report_matrix(report, "correlations", correlations);
    if (oblique) {
        report_oblique(call, loadings->noun, correlations);
    }
}

Status loadings_rank(const Matrix *values, const size_t *columns, size_t count, uint32_t *order,
                     Error *error) {
    SCRATCH(scratch);
    double *keys = ARENA_ARRAY(scratch, double, values->rows);
    TRY(arena_check(scratch, error));

    /* Rounded to single precision, so that loadings which tie stay in the features' order. */
    for (size_t row = 0; row < values->rows; row++) {
        double squares = 0;
        for (size_t index = 0; index < count; index++) {
            squares += real_square(matrix_row(values, row)[columns[index]]);
        }
        keys[row] = -(double)(float)squares;
    }
    return sort_order(keys, values->rows, order, error);
}

const char *loadings_strongest(const Result *result, size_t column, Arena *arena) {
    const Matrix *values = &RESULT_DETAIL(result, Loadings)->values;
    SCRATCH(scratch);
    uint32_t *order = ARENA_ARRAY(scratch, uint32_t, values->rows);
    Error ignored;
    if (order == NULL || loadings_rank(values, &column, 1, order, &ignored) != STATUS_OK) {
        return "";
    }

    const double least = notable_share * fabs(matrix_row(values, order[0])[column]);
    const char *text = "";
    for (size_t place = 0; place < size_min(STRONGEST_NAMED, values->rows); place++) {
        const double value = matrix_row(values, order[place])[column];
        if (fabs(value) >= least) {
            text = arena_format(arena, "%s%s%s %s", text, place > 0 ? ", " : "",
                                space_mention(&result->space, order[place], arena),
                                number_bounded(value, 2).text);
        }
    }
    return text;
}

static void describe_columns(Call *call) {
    const Result *result = call->result;
    const Loadings *loadings = RESULT_DETAIL(result, Loadings);
    for (size_t column = 0; column < size_min(loadings->values.columns, SQUARE_SHOWN); column++) {
        report_prose(call->report, PROSE_RESULTS,
                     "%s accounted for %.1f%% of the variance (strongest loadings: %s).",
                     result_mention_axis(result, column, call->arena),
                     100 * loadings->shares[column],
                     loadings_strongest(result, column, call->arena));
    }
}

/* The other columns on which a feature has a salient loading. */
static const char *list_crossings(const Loadings *loadings, size_t feature,
                                  const char *const *names, Arena *arena) {
    const char **crossed = NULL;
    size_t count = 0;
    for (size_t column = 0; column < loadings->values.columns; column++) {
        if (simple_structure_crosses(&loadings->values, feature, column,
                                     loadings_have_general(loadings))) {
            ARENA_APPEND(arena, crossed, count, names[column]);
        }
    }
    return count > 0 ? text_list(arena, crossed, count, "and", STRONGEST_NAMED) : "";
}

static void report_sorted(Call *call, const char *title, const FeatureColumn *extra) {
    const Loadings *loadings = RESULT_DETAIL(call->result, Loadings);
    const Matrix *values = &loadings->values;
    const char *const *names = loadings_mentions(call->result, call->arena);
    uint32_t *order = ARENA_ARRAY(call->arena, uint32_t, values->rows);
    Error no_memory;
    if (order == NULL || simple_structure_order(values, loadings_have_general(loadings), order,
                                                &no_memory) != STATUS_OK) {
        return;
    }

    Grid *grid = report_grid(call->report, "sorted", title);
    grid_caption(grid, NULL, "Loadings of .30 or more in size are in bold.");
    if (values->rows > FEATURES_SHOWN) {
        grid_hide(grid);
    }
    grid_column(grid, "name", GRID_TEXT, 0);
    for (size_t column = 0; column < values->columns; column++) {
        grid_column(grid, names[column], GRID_BOUNDED, 2);
        grid_dim_below(grid, SIMPLE_STRUCTURE_SALIENT);
    }
    if (extra != NULL) {
        grid_column(grid, extra->heading, GRID_BOUNDED, 2);
    }
    grid_column(grid, "also on", GRID_TEXT, 0);

    const char **crossing = NULL;
    size_t crossing_count = 0;
    for (size_t place = 0; place < values->rows; place++) {
        const char *feature = space_mention(&call->result->space, order[place], call->arena);
        const char *crossed = list_crossings(loadings, order[place], names, call->arena);
        grid_text(grid, feature);
        grid_numbers(grid, matrix_row(values, order[place]), values->columns);
        if (extra != NULL) {
            grid_number(grid, extra->values[order[place]]);
        }
        grid_text(grid, crossed);
        if (crossed[0] != '\0') {
            ARENA_APPEND(call->arena, crossing, crossing_count, feature);
        }
    }
    report_texts(call->report, "cross_loadings", crossing, crossing_count);
}

/* Each of the first components brings its strongest features that none before it has. */
static void report_leading(Call *call, const char *title) {
    SCRATCH(scratch);
    const Loadings *loadings = RESULT_DETAIL(call->result, Loadings);
    const Matrix *values = &loadings->values;
    const size_t columns = size_min(values->columns, COLUMNS_SHOWN);
    const size_t each = LEADING_FEATURES / columns;
    uint32_t *order = ARENA_ARRAY(scratch, uint32_t, values->rows);
    bool *taken = ARENA_ARRAY(scratch, bool, values->rows);
    uint32_t rows[LEADING_FEATURES];
    const char *features[LEADING_FEATURES];
    size_t count = 0;

    for (size_t column = 0; column < columns; column++) {
        if (order == NULL || taken == NULL ||
            loadings_rank(values, &column, 1, order, call->error) != STATUS_OK) {
            return;
        }
        for (size_t rank = 0; count < (column + 1) * each; rank++) {
            if (!taken[order[rank]]) {
                taken[order[rank]] = true;
                features[count] = space_mention(&call->result->space, order[rank], scratch);
                rows[count++] = order[rank];
            }
        }
    }
    const Matrix leading = matrix_take_rows(scratch, values, rows, count);
    title = arena_format(call->arena, "%s: the strongest %zu of %s on each %s", title, each,
                         text_count(scratch, values->rows, "feature"), loadings->noun);
    if (leading.values != NULL) {
        fill_grid(report_grid(call->report, "leading", title), features,
                  loadings_mentions(call->result, call->arena), &leading, columns, NULL);
    }
}

void loadings_report(Call *call, const FeatureColumn *extra) {
    const Result *result = call->result;
    const Loadings *loadings = RESULT_DETAIL(result, Loadings);
    const Matrix *values = &loadings->values;
    report_texts(call->report, "names", result->space.names, values->rows);
    report_matrix(call->report, "loadings", values);
    describe_columns(call);

    const char *title = arena_format(call->arena, "Loadings (%ss)", loadings->measure);
    Grid *grid = report_grid(call->report, "loadings", title);
    const char *const *features = space_mentions(&result->space, call->arena);
    const char *const *names = loadings_mentions(result, call->arena);
    fill_grid(grid, features, names, values, values->columns, extra);
    const bool is_sorted = loadings->rotation != ROTATION_NONE && loadings->bounded &&
                           values->columns > 1 && values->columns <= MOST_SORTED;
    if (is_sorted) {
        grid_hide(grid);
        report_sorted(call, title, extra);
    }
    if (values->rows > FEATURES_SHOWN) {
        grid_hide(grid);
        report_leading(call, title);
    } else if (!is_sorted && values->columns > COLUMNS_SHOWN) {
        grid_hide(grid);
        title = arena_format(call->arena, "%s on the first %d %ss", title, COLUMNS_SHOWN,
                             loadings->noun);
        fill_grid(report_grid(call->report, "leading", title), features, names, values,
                  COLUMNS_SHOWN, extra);
    }
}

void loadings_export(Call *call, const char *name, const Matrix *values) {
    Grid *grid = report_grid(call->report, name, NULL);
    fill_grid(grid, space_mentions(&call->result->space, call->arena),
              loadings_mentions(call->result, call->arena), values, values->columns, NULL);
    grid_hide(grid);
}
