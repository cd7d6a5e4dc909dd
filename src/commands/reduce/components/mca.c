#include "../loadings.h"
#include "base/limits.h"
#include "base/macros.h"
#include "base/text.h"
#include "commands/congruences.h"
#include "mca_plots.h"
#include "session/space.h"
#include "table/features/bookkeeping.h"
#include "writeup/prose.h"

#include <math.h>

enum {
    DIMENSIONS_SHOWN = 10,
    DIMENSIONS_SAID = 3,
    DIMENSIONS_ACROSS = 2,
    COLUMNS_SHOWN = 15,
    NAMED_ON_A_SIDE = 2,
    RARE_NAMED = 4,
};

/* Le Roux and Rouanet's (2010) limit for a rare category, and a contribution that one dimension
 * should not owe to it. */
static const double rare_share = 0.05;
static const double ruling_contribution = 0.25;

static const char *inertia_word(const Mca *mca) {
    return mca->is_mixed ? "variance" : "inertia";
}

/* "a and b against c": the columns that contribute more than the average, on either side. */
static const char *name_sides(Call *call, const Mca *mca, size_t dimension) {
    SCRATCH(scratch);
    const size_t columns = mca->places.rows;
    uint32_t *order = ARENA_ARRAY(scratch, uint32_t, columns);
    if (order == NULL || mca_rank_columns(mca, &dimension, 1, order, call->error) != STATUS_OK) {
        return "";
    }

    const char *names[2][NAMED_ON_A_SIDE];
    size_t counts[2] = {0};
    for (size_t rank = 0; rank < columns; rank++) {
        const size_t side = matrix_row(&mca->places, order[rank])[dimension] < 0;
        const double contribution = matrix_row(&mca->contributions, order[rank])[dimension];
        if (counts[side] < NAMED_ON_A_SIDE && (rank == 0 || contribution * (double)columns > 1)) {
            names[side][counts[side]++] =
                space_mention(&call->result->space, order[rank], call->arena);
        }
    }
    return arena_format(
        call->arena, "%s against %s",
        counts[0] > 0 ? text_list(call->arena, names[0], counts[0], "and", counts[0]) : "the rest",
        counts[1] > 0 ? text_list(call->arena, names[1], counts[1], "and", counts[1]) : "the rest");
}

static void say_finding(Call *call, const Mca *mca) {
    const size_t said = size_min(DIMENSIONS_SAID, mca->places.columns);
    const char *shares[DIMENSIONS_SAID];
    for (size_t axis = 0; axis < said; axis++) {
        shares[axis] = arena_format(call->arena, "%.1f%%", 100 * mca->shares[axis]);
    }
    const char *first = said > 1 ? prose_count(call->arena, said, "dimension") : "dimension";
    report_say(call->report, "The first %s explain%s %s of the %s.", first, said > 1 ? "" : "s",
               text_list(call->arena, shares, said, "and", said), inertia_word(mca));
    report_prose(call->report, PROSE_RESULTS, "The first %s explained %s of the %s.", first,
                 prose_list(call->arena, shares, said), inertia_word(mca));

    for (size_t axis = 0; axis < said; axis++) {
        const char *mention = result_mention_axis(call->result, axis, call->arena);
        const char *sides = name_sides(call, mca, axis);
        report_say(call->report, "%s sets %s.", mention, sides);
        report_prose(call->report, PROSE_RESULTS, "%s set %s.", mention, sides);
    }
}

static void write_up(Call *call, const Space *space, const Mca *mca) {
    if (mca->is_mixed) {
        report_prose(call->report, PROSE_ANALYSIS,
                     "A factor analysis of mixed data (Pagès, 2004) was run, in which numbers were "
                     "standardised and each category was weighted by its rarity.");
        report_cite(call->report, "Pagès, J. (2004). Analyse factorielle de données mixtes. *Revue "
                                  "de Statistique Appliquée, 52*(4), 93-111.");
    } else {
        report_prose(
            call->report, PROSE_ANALYSIS,
            "A multiple correspondence analysis (Greenacre, 2017) was run on the indicator "
            "matrix of %zu categories. Shares of inertia are uncorrected unless they are "
            "marked as adjusted.",
            mca->places.rows);
        report_cite(call->report, "Greenacre, M. (2017). *Correspondence analysis in practice* "
                                  "(3rd ed.). Chapman & Hall/CRC.");
    }
    if (space->sample.has_missing) {
        report_prose(call->report, PROSE_ANALYSIS,
                     "A missing answer was shared among its feature's categories in proportion to "
                     "their frequencies%s.",
                     mca->is_mixed ? ", and a missing number stood at the mean" : "");
    }
}

static void report_dimensions(Call *call, const Mca *mca) {
    const size_t count = mca->places.columns;
    const bool adjusts = !isnan(mca_adjusted_share(mca, 0)) && !call->space.sample.has_missing;
    double *adjusted = ARENA_ARRAY(call->arena, double, count);
    Grid *grid = report_grid(call->report, "variance", NULL);
    grid_caption(grid, "The share of each dimension",
                 adjusts ? "Adjusted shares are Greenacre's." : NULL);
    grid_column(grid, "dimension", GRID_TEXT, 0);
    grid_column(grid, "eigenvalue", GRID_BRIEF, 0);
    grid_column(grid, inertia_word(mca), GRID_PERCENT, 1);
    grid_column(grid, "cumulative", GRID_PERCENT, 1);
    if (adjusts) {
        grid_column(grid, "adjusted", GRID_PERCENT, 1);
    }
    grid_show_at_most(grid, DIMENSIONS_SHOWN);

    double cumulative = 0;
    for (size_t axis = 0; adjusted != NULL && axis < count; axis++) {
        cumulative += mca->shares[axis];
        adjusted[axis] = mca_adjusted_share(mca, axis);
        grid_text(grid, result_mention_axis(call->result, axis, call->arena));
        grid_numbers(
            grid,
            (const double[]){mca->eigenvalues[axis], mca->shares[axis], cumulative, adjusted[axis]},
            3 + (size_t)adjusts);
    }
    report_numbers(call->report, "explained_variance_ratio", mca->shares, count);
    report_numbers(call->report, "eigenvalues", mca->eigenvalues, count);
    report_numbers(call->report, "adjusted", adjusted, adjusts && adjusted != NULL ? count : 0);
    if (adjusts) {
        report_aside(call->report, "Raw shares are always low, as each feature adds inertia of its "
                                   "own. Adjusted ones count only what features share.");
    }
}

static Status report_categories(Call *call, const Space *space, const Mca *mca) {
    SCRATCH(scratch);
    const size_t across = size_min(DIMENSIONS_ACROSS, mca->places.columns);
    uint32_t *order = ARENA_ARRAY(scratch, uint32_t, mca->places.rows);
    TRY(arena_check(scratch, call->error));
    TRY(mca_rank_columns(mca, (const size_t[]){0, 1}, across, order, call->error));

    Grid *grid = report_grid(call->report, "categories", "Coordinates, by contribution");
    grid_caption(grid, "Coordinates and contributions of the categories",
                 mca->is_mixed ? "A number's coordinate is its correlation." : NULL);
    grid_column(grid, "category", GRID_TEXT, 0);
    grid_column(grid, "rows", GRID_PERCENT, 0);
    for (size_t axis = 0; axis < across; axis++) {
        grid_column(grid, result_mention_axis(call->result, axis, call->arena), GRID_FIXED, 2);
        grid_column(grid, arena_format(scratch, "contrib. %zu", axis + 1), GRID_PERCENT, 1);
    }
    grid_show_at_most(grid, COLUMNS_SHOWN);

    for (size_t rank = 0; rank < mca->places.rows; rank++) {
        const size_t column = order[rank];
        const bool is_nominal = sample_kind(&space->sample, column) == FEATURE_NOMINAL;
        grid_text(grid, space_mention(space, column, scratch));
        grid_number(grid, is_nominal ? mca->projection.means[column] : (double)NAN);
        for (size_t axis = 0; axis < across; axis++) {
            grid_number(grid, matrix_row(&mca->places, column)[axis]);
            grid_number(grid, matrix_row(&mca->contributions, column)[axis]);
        }
    }
    return arena_check(scratch, call->error);
}

static void report_values(Call *call, const Space *space, const Mca *mca) {
    const char *const *features = space_feature_names(space, call->arena);
    report_texts(call->report, "names", space->names, mca->places.rows);
    report_texts(call->report, "features", features, features != NULL ? mca->features : 0);
    report_matrix(call->report, "coordinates", &mca->places);
    report_matrix(call->report, "contributions", &mca->contributions);
    report_matrix(call->report, "eta_squared", &mca->eta_squared);
    report_text(call->report, "method", mca->is_mixed ? "famd" : "mca");
    loadings_export(call, "coordinates", &mca->places);
    loadings_export(call, "contributions", &mca->contributions);
    loadings_export(call, "loadings", &mca->correlations);
}

static void warn_of_rare(Call *call, const Space *space, const Mca *mca) {
    const char **names = NULL;
    size_t count = 0;
    for (size_t column = 0; column < mca->places.rows; column++) {
        const double *contributions = matrix_row(&mca->contributions, column);
        const double most = fmax(contributions[0], contributions[mca->places.columns > 1]);
        if (sample_kind(&space->sample, column) == FEATURE_NOMINAL &&
            mca->projection.means[column] < rare_share && most > ruling_contribution) {
            ARENA_APPEND(call->arena, names, count, space_mention(space, column, call->arena));
        }
    }
    if (count > 0) {
        report_warn(call->report,
                    "%s %s in under 5%% of the rows, but make%s over a quarter of a leading "
                    "dimension. Merge rare categories with recode, or filter them out.",
                    text_list(call->arena, names, count, "and", RARE_NAMED),
                    count > 1 ? "are each" : "is", count > 1 ? "" : "s");
    }
}

/* Without any category the analysis would be pca's, so the numbers can only be meant as codes. */
static Status find_space(Call *call, Space *space) {
    ColumnList columns;
    TRY(call_feature_columns(call, &columns));
    for (size_t index = 0; index < columns.count; index++) {
        if (features_is_nominal(&call->state->choice.preparation, columns.columns[index])) {
            return call_space_of(call, &columns, space);
        }
    }
    for (size_t index = 0; index < columns.count; index++) {
        TRY(task_check(call->task));
        if (!bookkeeping_holds_codes(columns.columns[index], call_rows(call))) {
            return FAIL(call->error,
                        "mca needs categories, and %s has too many values to be taken for codes. "
                        "Name text columns with use, or coded ones with its categories=. For "
                        "measurements alone, run pca.",
                        columns.columns[index]->name);
        }
    }
    call->defaults_note = arena_format(
        call->arena, "The numbers were read as codes of categories. %s", call->defaults_note ?: "");
    return call_space_of_categories(call, &columns, space);
}

static Status refit_loadings(const void *dimensions, const Sample *sample, Arena *arena,
                             Matrix *loadings, Task *task) {
    Mca mca;
    TRY(mca_fit(sample, *(const size_t *)dimensions, arena, &mca, task));
    *loadings = mca.correlations;
    return STATUS_OK;
}

static Status study_stability(Call *call, const Result *subject) {
    const Mca *mca = RESULT_DETAIL(subject, Mca);
    return congruences_study(call, subject, (LoadingsMethod){refit_loadings, &mca->places.columns});
}

static Status run(Call *call) {
    Space space;
    TRY(find_space(call, &space));
    if (!sample_has_nominal(&space.sample)) {
        return FAIL(call->error,
                    "No category varies among these rows. Choose others with use, or run pca.");
    }

    Mca *mca = ARENA_NEW(call->arena, Mca);
    Loadings *loadings = ARENA_NEW(call->arena, Loadings);
    TRY(arena_check(call->arena, call->error));
    const size_t wanted = call_size(call, "n");
    TRY(mca_fit(&space.sample, wanted, call->arena, mca, call->task));
    if (mca->rank < wanted && call_given(call, "n")) {
        report_warn(call->report, "These features vary in only %s, so there are not %zu.",
                    text_count(call->arena, mca->rank, "dimension"), wanted);
    }

    Result *result;
    *loadings = (Loadings){"dimension", "correlation", mca->correlations, mca->shares, true};
    TRY(loadings_begin_result(call, &space, loadings, &mca->projection, &result));
    RESULT_KEEP(result, Mca, mca);
    result->plots = mca_plots;
    result->as.reduction.reducer = mca_reducer(&mca->places.columns);
    if (mca->is_mixed) {
        result->topic.heading = "Factor analysis of mixed data";
    }

    say_finding(call, mca);
    write_up(call, &space, mca);
    report_dimensions(call, mca);
    report_values(call, &space, mca);
    warn_of_rare(call, &space, mca);
    return report_categories(call, &space, mca);
}

const Command command_mca = {
    .name = "mca",
    .menu = MENU_REDUCE,
    .question = QUESTION_COMPONENTS,
    .topic = {.heading = "Multiple correspondence analysis",
              .method = "correspondence analysis",
              .axis = "dimension"},
    .summary = "Components of categories (MCA, FAMD)",
    .help = "Multiple correspondence analysis does for categories what pca does for numbers, and "
            "maps the categories that go together. With numbers among the features it is factor "
            "analysis of mixed data. Each row's scores become the columns mca.1, mca.2 and so on, "
            "which any clustering can read with on=mca. Without use, the features are the "
            "columns of categories and short ratings.",
    .example = "use species island sex; mca n=2",
    .keys = "explained_variance_ratio, eigenvalues, adjusted, names, coordinates, contributions, "
            "features, eta_squared, method, n",
    .options =
        (const Option[]){
            {"n", OPTION_INTEGER, "How many dimensions", "5", .least = 1, .most = LIMIT_LIST_ITEMS},
            OPTION_AS,
            {0},
        },
    .takes = TAKES_NOMINAL | TAKES_MISSING | TAKES_WEIGHTS,
    .defaults = DEFAULTS_CATEGORIES,
    .run = run,
    .stability = study_stability,
    .model = &projection_model_type,
};
