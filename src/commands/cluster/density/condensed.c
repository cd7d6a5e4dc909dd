#include "condensed.h"

#include "base/macros.h"
#include "base/number.h"

enum {
    STEPS = 24,
    MOST_BRANCHES = 400,
};

/* Of the height of the plot, the share left empty between branches. */
static const double spacing_share = 0.25;

typedef struct Band {
    bool shown;
    double room; /* the height that it and its descendants take */
    double middle;
    size_t leaving[STEPS]; /* the rows that it loses in each equal step from birth to death */
} Band;

/* With a great many branches, the smallest are left out, in pairs. Returns how many are shown. */
static size_t choose_shown(const Hdbscan *fit, Band *bands) {
    for (size_t least = 0;; least += least / 4 + 1) {
        size_t count = 1;
        bands[0].shown = true;
        for (size_t index = 1; index < fit->branch_count; index++) {
            const size_t parent = fit->branches[index].parent;
            bands[index].shown = fit->branches[parent].size >= least;
            count += bands[index].shown;
        }
        if (count <= MOST_BRANCHES) {
            return count;
        }
    }
}

static bool shows_children(const Hdbscan *fit, const Band *bands, size_t index) {
    const size_t child = fit->branches[index].first_child;
    return child != 0 && bands[child].shown;
}

static void lay_out(const Hdbscan *fit, Band *bands, double spacing) {
    for (size_t index = fit->branch_count; index-- > 0;) {
        const size_t child = fit->branches[index].first_child;
        const double below =
            shows_children(fit, bands, index) ? bands[child].room + bands[child + 1].room : 0;
        bands[index].room = fmax((double)fit->branches[index].size + spacing, below);
    }
    for (size_t index = 0; index < fit->branch_count; index++) {
        const size_t child = fit->branches[index].first_child;
        if (child != 0) {
            bands[child].middle = bands[index].middle + bands[child + 1].room / 2;
            bands[child + 1].middle = bands[index].middle - bands[child].room / 2;
        }
    }
}

static void count_leaving(const Hdbscan *fit, Band *bands) {
    for (size_t row = 0; row < fit->branches[0].size; row++) {
        const Branch *branch = &fit->branches[fit->branch_of[row]];
        if (fit->lambdas[row] < branch->death) {
            const double along =
                (fit->lambdas[row] - branch->birth) / (branch->death - branch->birth);
            bands[fit->branch_of[row]].leaving[size_min((size_t)(along * STEPS), STEPS - 1)]++;
        }
    }
}

static void draw_branch(const Branch *branch, const Band *band, Figure *figure) {
    const double stride = (branch->death - branch->birth) / STEPS;
    size_t size = branch->size;

    for (size_t step = 0; step < STEPS; step++) {
        const double half = ((double)size - (double)band->leaving[step] / 2) / 2;
        figure_add_bar(figure, &(PlotBar){.x0 = branch->birth + stride * (double)step,
                                          .x1 = branch->birth + stride * (double)(step + 1),
                                          .y0 = band->middle - half,
                                          .y1 = band->middle + half,
                                          .group = (size_t)branch->label,
                                          .ink = INK_MUTED,
                                          .horizontal = true,
                                          .slice = true});
        size -= band->leaving[step];
    }
}

Status condensed_draw(const Hdbscan *fit, const PlotGroups *groups, Figure *figure, Error *error) {
    SCRATCH(scratch);
    Band *bands = ARENA_ARRAY(scratch, Band, fit->branch_count);
    TRY(arena_check(scratch, error));

    const size_t rows = fit->branches[0].size;
    const size_t shown = choose_shown(fit, bands);
    lay_out(fit, bands, spacing_share * (double)rows / (double)size_blocks(shown, 2));
    count_leaving(fit, bands);

    for (size_t index = 0; index < fit->branch_count; index++) {
        const Branch *branch = &fit->branches[index];
        if (shows_children(fit, bands, index)) {
            figure_add_segment(figure, &(PlotSegment){.x0 = branch->death,
                                                      .y0 = bands[branch->first_child].middle,
                                                      .x1 = branch->death,
                                                      .y1 = bands[branch->first_child + 1].middle,
                                                      .ink = INK_MUTED});
        }
    }
    for (size_t index = 0; index < fit->branch_count; index++) {
        if (bands[index].shown) {
            draw_branch(&fit->branches[index], &bands[index], figure);
        }
    }

    figure->title = "Condensed tree: branches narrow as rows leave";
    figure->x = (PlotAxis){.label = "density (1 / distance)", .from_zero = true};
    figure->y = (PlotAxis){.hidden = true};
    figure_add_groups(figure, groups, rows);
    if (shown < fit->branch_count) {
        figure_add_note(figure, arena_format(figure->arena, "%s small branches left out",
                                             number_grouped(fit->branch_count - shown).text));
    }
    return STATUS_OK;
}
