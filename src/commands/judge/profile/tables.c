/* A profile's tables, with a line for each column, since there are mostly more of those. */
#include "base/macros.h"
#include "base/sort.h"
#include "base/text.h"
#include "detail.h"

enum {
    LEADING_SHOWN = 15,
    MARKERS_LISTED = 10,
};

static Grid *begin_grid(Report *report, const char *name, const char *title, const Judged *judged,
                        GridFormat format, int decimals) {
    Grid *grid = report_grid(report, name, title);
    grid_column(grid, "column", GRID_TEXT, 0);
    for (size_t label = 1; label <= judged->clustering.clusters; label++) {
        grid_column(grid,
                    judged_mention_group(report->arena, judged, label, judged->group_names[label]),
                    format, decimals);
    }
    if (judged->clustering.clusters > PROFILE_CLUSTERS_ACROSS) {
        grid_hide(grid);
    }
    return grid;
}

static void add_line(Grid *grid, const ProfileDetail *model, const Matrix *values, size_t column) {
    grid_text(grid, model->mentions[column]);
    for (size_t cluster = 0; cluster < values->rows; cluster++) {
        grid_number(grid, matrix_row(values, cluster)[column]);
    }
}

static bool is_all_nominal(const ProfileDetail *model) {
    for (size_t column = 0; column < model->profile.z.columns; column++) {
        if (model->nominals[column] == 0) {
            return false;
        }
    }
    return true;
}

/* Every column, in its own order. */
static void report_whole(Report *report, const ProfileDetail *model) {
    const Profile *profile = &model->profile;
    Grid *means = begin_grid(report, "profile", "Means", &model->judged, GRID_BRIEF, 2);
    grid_caption(means, "Means of each cluster",
                 "Observed means of the rows assigned to each, in the variables' own units.");
    grid_column(means, "overall", GRID_BRIEF, 0);
    grid_column(means, "SD", GRID_BRIEF, 0);
    Grid *z =
        begin_grid(report, "z", "In SDs from the overall mean", &model->judged, GRID_FIXED, 2);
    grid_caption(z, "Standardised means of each cluster",
                 "In standard deviations from the overall mean. Variance explained is the share "
                 "that lies between the clusters.");
    grid_column(z, "variance explained", GRID_PERCENT, 0);

    for (size_t column = 0; column < profile->means.columns; column++) {
        add_line(means, model, &profile->means, column);
        grid_number(means, profile->overall[column]);
        grid_number(means, profile->sds[column]);
        add_line(z, model, &profile->z, column);
        grid_number(z, profile->explained[column]);
    }
    if (profile_is_wide(profile) || is_all_nominal(model)) {
        grid_hide(means);
        grid_hide(z);
    }
}

static Status report_leading(Call *call, const ProfileDetail *model) {
    SCRATCH(scratch);
    const Profile *profile = &model->profile;
    const size_t columns = profile->z.columns;
    const bool shares = is_all_nominal(model);
    const bool is_cut = profile_is_wide(profile);
    uint32_t *order = ARENA_ARRAY(scratch, uint32_t, columns);
    TRY(arena_check(scratch, call->error));
    TRY(sort_order_falling(profile->explained, columns, order, call->error));

    const char *title =
        !is_cut ? "Shares of the categories"
                : arena_format(call->arena, "%s of the %d of %s %s that differ most",
                               shares ? "Shares" : "Means", LEADING_SHOWN,
                               number_grouped(columns).text, shares ? "categories" : "columns");
    const GridFormat format = shares ? GRID_PERCENT : GRID_BRIEF;
    Grid *grid = begin_grid(call->report, "leading", title, &model->judged, format, 0);
    grid_caption(grid, NULL,
                 "Explained is the share of the variance that lies between the clusters.");
    grid_column(grid, "overall", format, 0);
    grid_column(grid, "explained", GRID_PERCENT, 0);
    for (size_t rank = 0; rank < (is_cut ? LEADING_SHOWN : columns); rank++) {
        const size_t column = is_cut ? order[rank] : rank;
        add_line(grid, model, &profile->means, column);
        grid_number(grid, profile->overall[column]);
        grid_number(grid, profile->explained[column]);
    }
    return STATUS_OK;
}

static Status report_markers(Call *call, const ProfileDetail *model) {
    SCRATCH(scratch);
    const Profile *profile = &model->profile;
    const Judged *judged = &model->judged;
    Markers markers;
    Value *lists = ARENA_ARRAY(scratch, Value, profile->z.rows);
    TRY(profile_markers(profile, MARKERS_LISTED, scratch, &markers, call->error));

    Grid *grid = report_grid(call->report, "markers", NULL);
    grid_column(grid, "cluster", GRID_TEXT, 0);
    grid_column(grid, "column", GRID_TEXT, 0);
    grid_column(grid, "z", GRID_FIXED, 2);
    grid_column(grid, "mean", GRID_BRIEF, 0);
    grid_column(grid, "overall", GRID_BRIEF, 0);
    grid_hide(grid);
    for (size_t cluster = 0; cluster < profile->z.rows; cluster++) {
        const char *names[MARKERS_LISTED];
        const size_t count = markers.starts[cluster + 1] - markers.starts[cluster];
        for (size_t rank = 0; rank < count; rank++) {
            const size_t column = markers.columns[markers.starts[cluster] + rank];
            names[rank] = profile->names[column];
            grid_text(grid, judged_mention_group(scratch, judged, cluster + 1,
                                                 judged->group_names[cluster + 1]));
            grid_text(grid, model->mentions[column]);
            grid_number(grid, matrix_row(&profile->z, cluster)[column]);
            grid_number(grid, matrix_row(&profile->means, cluster)[column]);
            grid_number(grid, profile->overall[column]);
        }
        lists[cluster] = value_texts(call->arena, NULL, names, count);
    }
    report_value(call->report, value_list(call->arena, "markers", lists, profile->z.rows));
    return arena_check(scratch, call->error);
}

Status tables_report(Call *call, const ProfileDetail *model) {
    report_whole(call->report, model);
    if (profile_is_wide(&model->profile) || is_all_nominal(model)) {
        TRY(report_leading(call, model));
    }
    return report_markers(call, model);
}
