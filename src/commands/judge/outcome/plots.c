#include "parts.h"

enum {
    PANELS_AT_ONCE = 6,
};

static const char *drawn_name(const PlotRequest *request, const Outcome *outcome, size_t side,
                              Figure *figure) {
    return judged_present_name(request->state, &outcome->crossed.sides[side].judged, figure->arena);
}

static Status draw_one_mean(const PlotRequest *request, const Outcome *outcome, Figure *figure) {
    const size_t groups = outcome->members->membership.groups;
    const char **names = ARENA_ARRAY(figure->arena, const char *, groups);
    TRY(arena_check(figure->arena, &request->task->error));

    for (size_t group = 0; group < groups; group++) {
        const GroupMean *mean = &outcome->welch.groups[group];
        const double at = (double)group;
        names[group] = members_name(request->state, outcome->members, group + 1, figure->arena);
        figure_add_interval(figure, &(PlotInterval){.at = at,
                                                    .low = mean->low,
                                                    .high = mean->high,
                                                    .middle = (double)NAN,
                                                    .horizontal = true,
                                                    .ink = palette_group(group + 1)});
        figure_add_marker(figure, &(PlotMarker){.x = mean->mean, .y = at, .group = group + 1});
    }
    figure_name_axis(figure, &figure->y, names, groups);
    figure->x.label = drawn_name(request, outcome, 1, figure);
    return STATUS_OK;
}

static Status draw_one(const PlotRequest *request, const Outcome *outcome, Figure *figure) {
    if (outcome->circular != NULL) {
        figure_add_note(figure, "circular: this column built the groups");
    }
    return outcome->is_categories
               ? crossed_draw(request, &outcome->crossed, &outcome->chi_square.shares, figure)
               : draw_one_mean(request, outcome, figure);
}

static Status draw_kind(const PlotRequest *request, bool categories, Figure *figure) {
    const Outcomes *outcomes = RESULT_DETAIL(request->result, Outcomes);
    const Outcome *first = NULL;
    size_t count = 0;
    for (size_t index = outcomes->count; index-- > 0;) {
        if (outcomes->items[index].is_categories == categories) {
            first = &outcomes->items[index];
            count++;
        }
    }
    if (first == NULL) {
        return STATUS_OK;
    }
    figure->title = arena_format(figure->arena,
                                 categories ? "%s within each group of %s"
                                            : "%s by %s: means and 95%% intervals",
                                 count > 1 ? "Outcomes" : drawn_name(request, first, 1, figure),
                                 drawn_name(request, first, 0, figure));
    if (count == 1) {
        return draw_one(request, first, figure);
    }

    figure->most_panels = PANELS_AT_ONCE;
    for (const Outcome *outcome = first; outcome < outcomes->items + outcomes->count; outcome++) {
        if (outcome->is_categories == categories) {
            Figure panel = {.arena = figure->arena};
            TRY(draw_one(request, outcome, &panel));
            figure_add_panel(figure, &panel);
        }
    }
    return STATUS_OK;
}

static Status draw_means(const PlotRequest *request, Figure *figure) {
    return draw_kind(request, false, figure);
}

static Status draw_shares(const PlotRequest *request, Figure *figure) {
    return draw_kind(request, true, figure);
}

const PlotKind *outcome_plots(const Outcomes *outcomes) {
    static const Legend means = {.caption = "Group means and 95% confidence intervals of",
                                 .names_x = true};
    static const Legend shares = {.caption = "Percentages of each group by", .names_x = true};
    static const Legend all_means = {.caption = "Group means and 95% confidence intervals"};
    static const Legend all_shares = {.caption = "Percentages of each group in each category"};
    static const PlotKind number[] = {{"means", draw_means, &means}, {0}};
    static const PlotKind category[] = {{"shares", draw_shares, &shares}, {0}};
    static const PlotKind numbers[] = {{"means", draw_means, &all_means}, {0}};
    static const PlotKind both[] = {
        {"means", draw_means, &all_means}, {"shares", draw_shares, &all_shares}, {0}};

    size_t categories = 0;
    for (size_t index = 0; index < outcomes->count; index++) {
        categories += outcomes->items[index].is_categories;
    }
    if (outcomes->count == 1) {
        return categories > 0 ? category : number;
    }
    return categories == 0 ? numbers : categories == outcomes->count ? both + 1 : both;
}
