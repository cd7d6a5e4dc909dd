#include "base/macros.h"
#include "base/text.h"
#include "commands/circular.h"
#include "commands/clustering.h"
#include "commands/judged.h"
#include "commands/profiles.h"
#include "session/retell.h"
#include "table/features/indicators.h"
#include "table/personal.h"
#include "table/selection.h"

enum {
    TRAITS = 3, /* the most columns named as high, and as low */
    CLUSTERS_IN_WORDS = 20,
    CLUSTERS_ACROSS = 12,
    COLUMNS_SHOWN = 50,
    CIRCULAR_NAMED = 6,
};

/* In SDs, as in Cohen's small and medium effects. */
static const double SLIGHT = 0.2;
static const double CLEAR = 0.5;

typedef struct ProfileDetail {
    Judged judged;
    Profile profile;
    const char **mentions; /* of its columns */
} ProfileDetail;

/* ---- Plots */

static Status draw_as(const PlotRequest *request, ProfileChart chart, Figure *figure) {
    const ProfileDetail *model = RESULT_DETAIL(request->result, ProfileDetail);
    const PlotGroups groups =
        clustering_judged_groups(request->state, &model->judged, figure->arena);
    Profile profile = model->profile;
    profile.names =
        retell_texts(request->state, model->mentions, profile.means.columns, figure->arena);
    TRY(arena_check(figure->arena, &request->task->error));
    return profile_chart(&profile, chart, groups.names, figure, &request->task->error);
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

static const PlotKind plots[] = {
    {"profile", draw_bars, &clustering_profile_legend},
    {"raw", draw_raw},
    {"heatmap", draw_heat_map},
    {"radar", draw_radar},
    {0},
};

/* ---- In words */

/* Such as "high on a (+1.2) and b (+0.6)", for the z-scores of this sign; NULL if none stands out.
 */
static const char *name_traits(const ProfileDetail *model, size_t cluster, double sign,
                               Arena *arena) {
    const Profile *profile = &model->profile;
    const double *z = matrix_row(&profile->z, cluster);
    size_t top[TRAITS + 1];
    size_t count = 0;
    size_t notable = 0;
    for (size_t column = 0; column < profile->z.columns; column++) {
        if (sign * z[column] >= SLIGHT) {
            size_t place = count;
            for (; place > 0 && sign * z[top[place - 1]] < sign * z[column]; place--) {
                top[place] = top[place - 1];
            }
            top[place] = column;
            count = size_min(count + 1, TRAITS);
            notable += sign * z[column] >= CLEAR;
        }
    }
    if (count == 0) {
        return NULL;
    }

    /* Slight differences are worth naming only where there are no clear ones. */
    const char *items[TRAITS + 1];
    count = notable > 0 ? size_min(notable, count) : count;
    for (size_t index = 0; index < count; index++) {
        items[index] =
            arena_format(arena, "%s (%+.2f)", model->mentions[top[index]], z[top[index]]);
    }
    if (notable > count) {
        items[count] = arena_format(arena, "%zu more", notable - count);
        count++;
    }
    return arena_format(arena, "%s%s on %s", notable > 0 ? "" : "slightly ",
                        sign > 0 ? "high" : "low", text_list(arena, items, count, "and", count));
}

static void report_words(Call *call, const ProfileDetail *model) {
    const Judged *judged = &model->judged;
    const size_t clusters = judged->clustering.clusters;
    for (size_t cluster = 0; cluster < size_min(clusters, CLUSTERS_IN_WORDS); cluster++) {
        const char *high = name_traits(model, cluster, 1, call->arena);
        const char *low = name_traits(model, cluster, -1, call->arena);
        const char *traits = high != NULL ? high : low;
        if (high != NULL && low != NULL) {
            traits = arena_format(call->arena, "%s, and %s", high, low);
        }
        const char *group = judged_mention_group(call->arena, judged, cluster + 1,
                                                 judged->group_names[cluster + 1]);
        const char *subject =
            arena_format(call->arena, "%s (%s)", group,
                         text_count(call->arena, judged->clustering.sizes[cluster + 1], "row"));
        traits = traits != NULL ? traits : "near the overall mean throughout";
        report_say(call->report, "%s %s is %s.", judged->result != NULL ? "Cluster" : "Group",
                   subject, traits);
        if (clusters <= CLUSTERS_ACROSS) {
            report_prose(
                call->report, PROSE_ANALYSIS,
                "Groups were described by their mean z scores, which are given in brackets.");
            report_prose(call->report, PROSE_RESULTS, "%s (n = %s) was %s.",
                         judged->result != NULL
                             ? arena_format(call->arena, "Cluster %zu", cluster + 1)
                             : arena_format(call->arena, "Group %s", group),
                         number_grouped(judged->clustering.sizes[cluster + 1]).text, traits);
        }
    }
    if (clusters > CLUSTERS_IN_WORDS) {
        report_aside(call->report, "Export the table profile for all %zu clusters.", clusters);
    }
}

/* ---- In tables, with a line for each column, since there are mostly more of those */

static Grid *begin_grid(Report *report, const char *name, const char *title, const Judged *judged,
                        GridFormat format) {
    Grid *grid = report_grid(report, name, title);
    grid_column(grid, "column", GRID_TEXT, 0);
    for (size_t label = 1; label <= judged->clustering.clusters; label++) {
        grid_column(grid,
                    judged_mention_group(report->arena, judged, label, judged->group_names[label]),
                    format, 2);
    }
    grid_show_at_most(grid, COLUMNS_SHOWN);
    if (judged->clustering.clusters > CLUSTERS_ACROSS) {
        grid_hide(grid);
    }
    return grid;
}

static void report_grids(Report *report, const ProfileDetail *model) {
    const Profile *profile = &model->profile;
    Grid *means = begin_grid(report, "profile", "Means", &model->judged, GRID_BRIEF);
    grid_caption(means, "Means of each cluster",
                 "Observed means of the rows assigned to each, in the variables' own units.");
    grid_column(means, "overall", GRID_BRIEF, 0);
    grid_column(means, "SD", GRID_BRIEF, 0);
    Grid *z = begin_grid(report, "z", "In SDs from the overall mean", &model->judged, GRID_FIXED);
    grid_caption(z, "Standardised means of each cluster",
                 "In standard deviations from the overall mean. Variance explained is the share "
                 "that lies between the clusters.");
    grid_column(z, "variance explained", GRID_PERCENT, 0);

    for (size_t column = 0; column < profile->means.columns; column++) {
        grid_text(means, model->mentions[column]);
        grid_text(z, model->mentions[column]);
        for (size_t cluster = 0; cluster < profile->means.rows; cluster++) {
            grid_number(means, matrix_row(&profile->means, cluster)[column]);
            grid_number(z, matrix_row(&profile->z, cluster)[column]);
        }
        grid_number(means, profile->overall[column]);
        grid_number(means, profile->sds[column]);
        grid_number(z, profile->explained[column]);
    }
}

static void report_values(Report *report, const ProfileDetail *model) {
    const Profile *profile = &model->profile;
    const Clustering *clustering = &model->judged.clustering;
    report_texts(report, "names", profile->names, profile->means.columns);
    report_matrix(report, "means", &profile->means);
    report_matrix(report, "z", &profile->z);
    report_numbers(report, "overall", profile->overall, profile->means.columns);
    report_texts(report, "groups", model->judged.group_names + 1, clustering->clusters);
    report_sizes(report, "sizes", clustering->sizes + 1, clustering->clusters);
}

/* ---- The command */

/* Named columns need no features, so a plain column's groups then keep all their rows. */
static Status find_rows(Call *call, bool names_columns, Judged *judged, RowSet *rows) {
    TRY(judged_find(call, "of", judged));
    if (names_columns && judged->result == NULL) {
        *rows = call_rows(call);
        TRY(judged_labels(call, judged, *rows, &judged->clustering, &judged->group_names));
    } else {
        TRY(judged_place(call, judged));
        *rows = (RowSet){judged->space.sample.matrix.rows, judged->space.rows};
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

static Status run(Call *call) {
    ProfileDetail *model = ARENA_NEW(call->arena, ProfileDetail);
    TRY(arena_check(call->arena, call->error));
    const Judged *judged = &model->judged;
    ColumnList named;
    RowSet rows;
    TRY(take_named(call, &named));
    TRY(find_rows(call, named.count > 0, &model->judged, &rows));

    SCRATCH(scratch);
    ColumnList numeric;
    const ColumnList *columns = named.count > 0 ? &named : &judged->space.features->columns;
    TRY(indicators_expand(columns, rows, scratch, &numeric, call->error));
    note_listed(call, columns);
    model->mentions = mention_columns(call->arena, &numeric);
    TRY(profile_measure(&numeric, rows, &judged->clustering, call->arena, &model->profile,
                        call->task));

    Result *result;
    TRY(call_begin_result(call, judged->space.features != NULL ? &judged->space : NULL, &result));
    judged_attach(judged, result);
    for (size_t column = 0; column < named.count; column++) {
        result_add_read(result, named.columns[column]);
    }
    RESULT_KEEP(result, ProfileDetail, model);
    result->plots = plots;

    report_values(call->report, model);
    report_words(call, model);
    report_circular(call, judged, columns);
    report_grids(call->report, model);
    if (named.count == 0 && judged->result != NULL) {
        report_aside(call->report, "Clusters always differ on the features that made them. To "
                                   "test them on another column, use outcome.");
    }
    return STATUS_OK;
}

const Command command_profile = {
    .name = "profile",
    .menu = MENU_JUDGE,
    .topic = {.heading = "Profiles"},
    .summary = "What sets each cluster apart",
    .help = "Gives each cluster's size and its means beside the overall mean, in the data's own "
            "units and as z-scores, and names the columns that set it apart. It describes the "
            "features unless you name other columns; for text it gives each value's share. "
            "A pattern passes over names and IDs.",
    .example = "kmeans k=3; profile",
    .keys = "names, means, z, overall, groups, sizes, circular",
    .options =
        (const Option[]){
            {"columns", OPTION_COLUMNS, "The columns to describe, if not the features",
             .positional = true},
            OPTION_OF,
            OPTION_NOISE,
            OPTION_AS,
            {0},
        },
    .role = ROLE_DETAIL,
    .run = run,
};
