#include "base/macros.h"
#include "base/text.h"
#include "commands/circular.h"
#include "commands/clustering.h"
#include "detail.h"
#include "learn/cluster/labels.h"
#include "session/resolve.h"
#include "table/features/indicators.h"
#include "table/personal.h"
#include "table/selection.h"
#include "table/vocabulary.h"

enum {
    CIRCULAR_NAMED = 6,
};

/* ---- Plots */

static Status draw_as(const PlotRequest *request, ProfileChart chart, Figure *figure) {
    const ProfileDetail *model = RESULT_DETAIL(request->result, ProfileDetail);
    const PlotGroups groups =
        clustering_judged_groups(request->state, &model->judged, figure->arena);
    Profile profile = model->profile;
    profile.names =
        resolve_texts(request->state, model->mentions, profile.means.columns, figure->arena);
    TRY(arena_check(figure->arena, &request->task->error));
    return profile_chart(request, &profile, chart, model->judged.column, groups.names, figure);
}

static Status draw_bars(const PlotRequest *request, Figure *figure) {
    return draw_as(request, PROFILE_BARS, figure);
}

static Status draw_raw(const PlotRequest *request, Figure *figure) {
    return draw_as(request, PROFILE_RAW_BARS, figure);
}

static Status draw_heat_map(const PlotRequest *request, Figure *figure) {
    return draw_as(request, PROFILE_HEAT_MAP, figure);
}

static Status draw_radar(const PlotRequest *request, Figure *figure) {
    return draw_as(request, PROFILE_RADAR, figure);
}

static Status draw_markers(const PlotRequest *request, Figure *figure) {
    return draw_as(request, PROFILE_MARKERS, figure);
}

static Status draw_clustered(const PlotRequest *request, Figure *figure) {
    return draw_as(request, PROFILE_CLUSTERED, figure);
}

static const Legend markers_legend = {
    .caption = "Markers of the clusters",
    .note = "Means are in standard deviations from the overall mean. Each variable is listed with "
            "the cluster in which it is highest.",
};

/* The first is the main one. */
static Status choose_plots(const ProfileDetail *model, Result *result, Error *error) {
    const PlotKind bars = {"profile", draw_bars, &clustering_profile_legend};
    const PlotKind markers = {"markers", draw_markers, &markers_legend};
    const bool is_wide = profile_is_wide(&model->profile);
    const PlotKind all[] = {
        {"words", texts_draw},
        is_wide ? markers : bars,
        {"raw", draw_raw},
        {"heatmap", draw_heat_map},
        {"radar", draw_radar},
        is_wide ? bars : markers,
        {"clustermap", draw_clustered},
        {0},
    };
    PlotKind *plots = ARENA_COPY(result->arena, PlotKind, all, COUNT_OF(all));
    TRY(arena_check(result->arena, error));
    if (model->profile.z.columns == 0) {
        plots[1] = (PlotKind){0};
    }
    result->plots = plots + (model->text_count == 0);
    return STATUS_OK;
}

/* ---- The report */

static void report_values(Report *report, const ProfileDetail *model) {
    const Profile *profile = &model->profile;
    const Clustering *clustering = &model->judged.clustering;
    report_texts(report, "names", profile->names, profile->means.columns);
    report_matrix(report, "means", &profile->means);
    report_matrix(report, "z", &profile->z);
    report_numbers(report, "overall", profile->overall, profile->means.columns);
    report_numbers(report, "explained", profile->explained, profile->means.columns);
    report_texts(report, "groups", model->judged.group_names + 1, clustering->clusters);
    report_sizes(report, "sizes", model->judged.observations + 1, clustering->clusters);
}

/* ---- The command */

/* Named columns need no features, so a plain column's groups then keep all their rows. */
static Status find_rows(Call *call, bool names_columns, Judged *judged, RowSet *rows,
                        const double **weights) {
    TRY(judged_find(call, "of", judged));
    if (names_columns && judged->result == NULL) {
        const Weighting *weighting = &call->state->choice.preparation.weighting;
        TRY(weights_select_rows(weighting, call_rows(call), call->arena, rows, call->error));
        Sample weighed = {.matrix.rows = rows->count};
        weights_give(weighting, rows->rows, &weighed, call->arena);
        *weights = weighed.weights;
        if (weighting->column != NULL) {
            call->defaults_note = arena_format(call->arena, "Weighted by %s. %s",
                                               mention_column(call->arena, weighting->column),
                                               call->defaults_note ?: "");
        }
        TRY(judged_labels(call, judged, *rows, &judged->clustering, &judged->group_names));
        judged->observations =
            labels_count_observations(&judged->clustering, &weighed, call->arena);
    } else {
        TRY(judged_place(call, judged));
        *rows = (RowSet){judged->space.sample.matrix.rows, judged->space.rows};
        *weights = judged->space.sample.weights;
    }
    if (!names_columns && judged->space.features->sample.holds == HOLDS_DISTANCES) {
        return FAIL(call->error, "A table of distances has no features for profile to describe. "
                                 "Name other columns, such as those of mds, or see examples.");
    }

    if (judged->clustering.clusters == 0) {
        return FAIL(call->error,
                    "No row of %s is in a cluster, so there is nothing to profile. Name other "
                    "groups with of=.",
                    judged->name);
    }
    return STATUS_OK;
}

/* A share for each name or ID describes no cluster, so a pattern passes over such columns. */
static Status take_named(Call *call, ColumnList *named) {
    TRY(call_columns(call, "columns", named));
    if (named->count == 0) {
        return STATUS_OK;
    }
    SCRATCH(scratch);
    Names names;
    Selection selection;
    const Column **kept = ARENA_ARRAY(call->arena, const Column *, named->count);
    const Column **passed = ARENA_ARRAY(call->arena, const Column *, named->count);
    TRY(names_index(call_table(call), scratch, &names, call->error));
    TRY(selection_resolve(&names, call_text(call, "columns"), scratch, &selection, call->error));
    TRY(arena_check(call->arena, call->error));

    size_t count = 0;
    size_t passed_count = 0;
    for (size_t index = 0; index < named->count; index++) {
        const Column *column = named->columns[index];
        if (!selection.named[index] && personal_column(column)) {
            passed[passed_count++] = column;
        } else {
            kept[count++] = column;
        }
    }
    if (count > 0 && passed_count > 0) {
        call->defaults_note =
            arena_format(call->arena, "Passed over, as names or IDs: %s.",
                         column_list_text(call->arena, &(ColumnList){passed_count, passed}));
        *named = (ColumnList){count, kept};
    }
    return STATUS_OK;
}

static void note_listed(Call *call, const ColumnList *columns) {
    for (size_t index = 0; index < columns->count; index++) {
        if (personal_column(columns->columns[index])) {
            call_note_listed(call, columns->columns[index]);
        }
    }
}

static void report_circular(Call *call, const Judged *judged, const ColumnList *columns) {
    const Column **circular = NULL;
    size_t count = 0;
    for (size_t index = 0; index < columns->count; index++) {
        const Column *column = columns->columns[index];
        if (lineage_holds(judged->column->lineage, column->id) ||
            (column->lineage != NULL && circular_with_groups(call, judged, column) != NULL)) {
            ARENA_APPEND(call->arena, circular, count, column);
        }
    }
    const char **mentions = mention_columns(call->arena, &(ColumnList){count, circular});
    if (mentions == NULL) {
        return;
    }
    report_texts(call->report, "circular", mentions, count);
    if (count > 0 && call_has(call, "columns")) {
        const char *list = text_list(call->arena, mentions, count, "and", CIRCULAR_NAMED);
        report_say(call->report,
                   "Differences in %s are circular: the same values went into the groups.", list);
        report_prose(call->report, PROSE_RESULTS,
                     "The groups differ on %s by construction, so this is a description and no "
                     "test.",
                     list);
    }
}

/* Free text has no shares, unless its texts repeat as a form's answers do. */
static bool has_shares(const Column *column) {
    const size_t values = column->level_count - 1;
    return values <= INDICATORS_MOST_VALUES && 2 * values <= column->rows;
}

/* The columns that use lists as categories, and those that the groups' own fit read so. */
static Preparation find_categories(const Call *call, const Judged *judged,
                                   const ColumnList *columns, Arena *arena) {
    const Features *fitted = judged->result != NULL ? judged->space.features : NULL;
    const char **names = NULL;
    size_t count = 0;
    for (size_t index = 0; index < columns->count; index++) {
        const Column *column = columns->columns[index];
        bool is_nominal = features_is_nominal(&call->state->choice.preparation, column);
        for (size_t own = 0; fitted != NULL && own < fitted->columns.count; own++) {
            const Column *feature = fitted->columns.columns[own];
            is_nominal |=
                column->level == NULL && feature->level != NULL && feature->id == column->id;
        }
        if (is_nominal) {
            ARENA_APPEND(arena, names, count, column->name);
        }
    }
    return (Preparation){.categories = names, .category_count = count};
}

/* A fit to other rows has no indicator for a category that only these rows have. */
static Status list_features(Call *call, const Features *features, RowSet rows, ColumnList *listed) {
    const Column **columns = NULL;
    size_t count = 0;
    for (size_t first = 0, end; first < features->columns.count; first = end) {
        end = sample_feature_end(&features->sample, first);
        ColumnList own = {end - first, features->columns.columns + first};
        const Column *feature = own.columns[0];
        const Column *source = state_find_variable(call->state, feature->variable);
        if (feature->level != NULL && source != NULL && source->id == feature->id) {
            const char *name = source->name;
            TRY(indicators_expand(&(ColumnList){1, &source},
                                  &(Preparation){.categories = &name, .category_count = 1}, rows,
                                  call->arena, &own, call->error));
        }
        for (size_t index = 0; index < own.count; index++) {
            ARENA_APPEND(call->arena, columns, count, own.columns[index]);
        }
    }
    *listed = (ColumnList){count, columns};
    return arena_check(call->arena, call->error);
}

static Status measure(Call *call, const ColumnList *columns, RowSet rows, const double *weights,
                      ProfileDetail *model) {
    SCRATCH(scratch);
    const Column **shared = NULL;
    size_t count = 0;
    for (size_t index = 0; index < columns->count; index++) {
        const Column *column = columns->columns[index];
        const bool is_text = vocabulary_suits(column);
        TRY(is_text ? texts_measure(call, column, rows, weights, model) : STATUS_OK);
        if (!is_text || has_shares(column)) {
            ARENA_APPEND(scratch, shared, count, column);
        }
    }

    ColumnList numeric;
    const Preparation preparation = call_has(call, "columns")
                                        ? find_categories(call, &model->judged, columns, scratch)
                                        : (Preparation){0};
    TRY(indicators_expand(&(ColumnList){count, shared}, &preparation, rows, scratch, &numeric,
                          call->error));
    ColumnId *nominals = ARENA_ARRAY(call->arena, ColumnId, numeric.count);
    TRY(arena_check(scratch, call->error));
    TRY(arena_check(call->arena, call->error));
    for (size_t index = 0; index < numeric.count; index++) {
        nominals[index] = numeric.columns[index]->level != NULL ? numeric.columns[index]->id : 0;
    }
    model->nominals = nominals;
    model->mentions = mention_columns(call->arena, &numeric);
    return profile_measure(&numeric, rows, weights, &model->judged.clustering, call->arena,
                           &model->profile, call->task);
}

static void offer_texts(Call *call) {
    const Table *table = &call->state->dataset->table;
    for (size_t position = 0; position < table->column_count; position++) {
        if (vocabulary_suits(table->columns[position])) {
            report_aside(
                call->report,
                "For each cluster's own words, run profile %s; examples shows typical rows.",
                names_quote(call->arena, table->columns[position]->name));
            return;
        }
    }
}

static Status run(Call *call) {
    ProfileDetail *model = ARENA_NEW(call->arena, ProfileDetail);
    TRY(arena_check(call->arena, call->error));
    const Judged *judged = &model->judged;
    ColumnList named;
    RowSet rows;
    const double *weights;
    TRY(take_named(call, &named));
    TRY(find_rows(call, named.count > 0, &model->judged, &rows, &weights));

    ColumnList columns = named;
    if (named.count == 0) {
        TRY(list_features(call, judged->space.features, rows, &columns));
    }
    note_listed(call, &columns);
    TRY(measure(call, &columns, rows, weights, model));

    Result *result;
    TRY(call_begin_result(call, judged->space.features != NULL ? &judged->space : NULL, &result));
    judged_attach(judged, result);
    for (size_t column = 0; column < named.count; column++) {
        result_add_read(result, named.columns[column]);
    }
    if (weights != NULL && judged->space.features == NULL) {
        result_add_read(result, call->state->choice.preparation.weighting.column);
    }
    RESULT_KEEP(result, ProfileDetail, model);
    TRY(choose_plots(model, result, call->error));

    report_values(call->report, model);
    traits_say_answer(call, model);
    texts_report(call, model);
    if (model->profile.z.columns > 0) {
        traits_report(call, model);
    }
    report_circular(call, judged, &columns);
    TRY(model->profile.z.columns > 0 ? tables_report(call, model) : STATUS_OK);
    if (named.count == 0) {
        offer_texts(call);
    }
    if (named.count == 0 && judged->result != NULL) {
        report_aside(call->report, "Clusters always differ on the features that made them. To "
                                   "test them on another column, use outcome.");
    }
    return STATUS_OK;
}

const Command command_profile = {
    .name = "profile",
    .menu = MENU_JUDGE,
    .question = QUESTION_MEMBERS,
    .topic = {.heading = "Profiles"},
    .summary = "What sets each cluster apart",
    .help = "Gives each cluster's size and its means beside the overall mean, in the data's own "
            "units and as z-scores, and names the columns that set it apart. It describes the "
            "features unless you name other columns; for categories it gives shares, and for free "
            "text the most distinctive words. Of many columns it shows those that differ most. A "
            "pattern passes over names, IDs and free text.",
    .example = "kmeans k=3; profile",
    .keys = "names, means, z, overall, explained, markers, words, groups, sizes, circular",
    .options =
        (const Option[]){
            {"columns", OPTION_COLUMNS, "The columns to describe, if not the features",
             .positional = true},
            OPTION_OF,
            OPTION_NOISE,
            OPTION_AS,
            {0},
        },
    .takes = TAKES_METRIC | TAKES_WEIGHTS | TAKES_NOMINAL,
    .role = ROLE_PROFILE,
    .follows_subject = true,
    .run = run,
};
