#include "commands/profiles.h"

#include "base/macros.h"
#include "base/sort.h"
#include "members_radar.h"
#include "plot/charts.h"

enum {
    MOST_PANELS = 100,
    PANELS_AT_ONCE = 16,
};

typedef struct Room {
    size_t clusters;
    size_t columns;
    bool ranked; /* the columns that differ most come first, since later ones may not fit */
} Room;

static const Room rooms[] = {
    [PROFILE_BARS] = {MOST_PANELS, SIZE_MAX},
    [PROFILE_RAW_BARS] = {SIZE_MAX, MOST_PANELS, true},
    [PROFILE_HEAT_MAP] = {SIZE_MAX, SIZE_MAX},
    [PROFILE_RADAR] = {PALETTE_GROUPS, 16},
    [PROFILE_MARKERS] = {SIZE_MAX, SIZE_MAX},
    [PROFILE_CLUSTERED] = {SIZE_MAX, PROFILE_MOST_NARROW},
};

/* The columns that differ most between clusters, in their own order unless `ranked`. */
static Status choose_columns(const Profile *profile, size_t count, bool ranked, uint32_t *chosen,
                             Error *error) {
    const size_t columns = profile->z.columns;
    SCRATCH(scratch);
    double *unexplained = ARENA_ARRAY(scratch, double, columns);
    uint32_t *order = ARENA_ARRAY(scratch, uint32_t, columns);
    bool *wanted = ARENA_ARRAY(scratch, bool, columns);
    TRY(arena_check(scratch, error));

    for (size_t column = 0; column < columns; column++) {
        unexplained[column] = 1 - profile->explained[column];
    }
    TRY(sort_order(unexplained, columns, order, error));
    for (size_t rank = 0; rank < count; rank++) {
        wanted[order[rank]] = true;
        chosen[rank] = order[rank];
    }
    for (size_t column = 0; !ranked && column < columns; column++) {
        if (wanted[column]) {
            *chosen++ = (uint32_t)column;
        }
    }
    return STATUS_OK;
}

/* The part of a profile that fits the room, with only its names, means, z and overall. */
static Status cut_down(const Profile *profile, Room room, Figure *figure, Profile *part,
                       Error *error) {
    Arena *arena = figure->arena;
    const size_t clusters = size_min(profile->z.rows, room.clusters);
    const size_t count = size_min(profile->z.columns, room.columns);
    uint32_t *chosen = ARENA_ARRAY(arena, uint32_t, count);
    const char **names = ARENA_ARRAY(arena, const char *, count);
    *part = (Profile){
        .names = names,
        .means = matrix_create(arena, clusters, count),
        .z = matrix_create(arena, clusters, count),
        .overall = ARENA_ARRAY(arena, double, count),
    };
    TRY(arena_check(arena, error));
    TRY(choose_columns(profile, count, room.ranked, chosen, error));

    for (size_t place = 0; place < count; place++) {
        const size_t column = chosen[place];
        names[place] = profile->names[column];
        part->overall[place] = profile->overall[column];
        for (size_t cluster = 0; cluster < clusters; cluster++) {
            matrix_row(&part->means, cluster)[place] = matrix_row(&profile->means, cluster)[column];
            matrix_row(&part->z, cluster)[place] = matrix_row(&profile->z, cluster)[column];
        }
    }

    if (count < profile->z.columns) {
        figure_add_note(figure, arena_format(arena, "the %zu of %zu columns that differ most",
                                             count, profile->z.columns));
    }
    return STATUS_OK;
}

/* Columns have units of their own, so each gets a panel. */
static void add_raw_panels(const Profile *profile, const char *const *names, Figure *figure) {
    for (size_t column = 0; column < profile->means.columns; column++) {
        const double *means = matrix_take_column(figure->arena, &profile->means, column);
        if (means == NULL) {
            return;
        }
        Figure panel = {.arena = figure->arena, .title = profile->names[column]};
        chart_bars(&panel, &(BarChart){.count = profile->means.rows,
                                       .names = names,
                                       .values = means,
                                       .colouring = BARS_BY_NAME});
        figure_add_rule(&panel, &(PlotRule){.at = profile->overall[column], .vertical = true});
        figure_add_panel(figure, &panel);
    }
}

static void add_heat_map(const Profile *profile, const char *const *names, Figure *figure) {
    const Matrix by_column = matrix_transpose(figure->arena, &profile->z);
    if (by_column.values == NULL) {
        return;
    }
    const PlotHeat heat = {.rows = by_column.rows,
                           .columns = by_column.columns,
                           .values = by_column.values,
                           .diverging = true,
                           .title = "z",
                           .columns_ranked = true};
    figure->x.label = "cluster";
    chart_heat_map(figure, &heat, profile->names, names);
}

static Status draw_members(const PlotRequest *request, const Profile *profile, const Column *labels,
                           const char *const *names, Figure *figure) {
    Error *error = &request->task->error;
    if (request->cluster > profile->z.rows) {
        return FAIL(error, "There is no cluster %zu. Give cluster= a number up to %zu.",
                    request->cluster, profile->z.rows);
    }
    Profile part;
    TRY(cut_down(profile, (Room){SIZE_MAX, rooms[PROFILE_RADAR].columns}, figure, &part, error));
    return members_radar_draw(request, &part, labels, names[request->cluster], figure);
}

Status profile_chart(const PlotRequest *request, const Profile *profile, ProfileChart chart,
                     const Column *labels, const char *const *names, Figure *figure) {
    Task *task = request->task;
    Error *error = &task->error;
    if (profile->z.columns == 0) {
        return FAIL(error, "This profile has only text. Try plot words.");
    }
    if (profile->z.rows == 0) {
        return FAIL(error, "Every row is noise, so there is no cluster to profile.");
    }
    figure->series_count = profile->z.rows;
    if (chart == PROFILE_RADAR && request->cluster > 0) {
        return draw_members(request, profile, labels, names, figure);
    }
    if (chart == PROFILE_RADAR && profile->z.columns < 3) {
        figure_add_note(figure, "a radar needs three columns, so these are bars");
        chart = PROFILE_BARS;
    }
    Profile part;
    TRY(cut_down(profile, rooms[chart], figure, &part, error));

    figure->title = "Cluster means, in SDs from the overall mean";
    if (part.z.rows < profile->z.rows) {
        figure->title = arena_format(
            figure->arena, "Means of the first %zu of %zu clusters, in SDs from the overall mean",
            part.z.rows, profile->z.rows);
    }
    figure->most_panels = chart == PROFILE_BARS ? PALETTE_GROUPS : PANELS_AT_ONCE;
    switch (chart) {
    case PROFILE_BARS:
        chart_bars(figure, &(BarChart){.count = part.z.columns,
                                       .names = part.names,
                                       .series_count = part.z.rows,
                                       .series_names = names + 1,
                                       .values = part.z.values,
                                       .optional = true,
                                       .value_label = "z"});
        break;
    case PROFILE_RAW_BARS:
        figure->title = "Cluster means, with the overall mean dashed";
        add_raw_panels(&part, names + 1, figure);
        break;
    case PROFILE_HEAT_MAP:
        add_heat_map(&part, names + 1, figure);
        break;
    case PROFILE_RADAR:
        chart_radar(figure, part.names, part.z.columns, part.z.values, names + 1, part.z.rows);
        break;
    case PROFILE_MARKERS:
        return profile_chart_markers(&part, names + 1, figure, task);
    case PROFILE_CLUSTERED:
        figure->x.label = "cluster";
        return profile_chart_clustered(&part.z, names + 1, part.names, figure, task);
    }
    return arena_check(figure->arena, error);
}
