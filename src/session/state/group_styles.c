#include "session/group_styles.h"

#include "session/results.h"

typedef struct Overlaps {
    size_t shared[PALETTE_GROUPS + 1]
                 [PALETTE_GROUPS + 1]; /* by the later label, then the earlier */
    const Clustering *earlier;
    const Clustering *later;
} Overlaps;

static double jaccard(const Overlaps *overlaps, size_t later, size_t earlier) {
    const size_t shared = overlaps->shared[later][earlier];
    const size_t either =
        overlaps->later->sizes[later] + overlaps->earlier->sizes[earlier] - shared;
    return shared > 0 ? (double)shared / (double)either : 0;
}

/* Pairs the two clusters that overlap most among those that are free. False if there are none. */
static bool match_closest(const Overlaps *overlaps, const GroupStyles *before, GroupStyles *styles,
                          bool *taken) {
    double best = 0;
    size_t label = 0;
    size_t style = 0;
    for (size_t later = 1; later <= overlaps->later->clusters; later++) {
        for (size_t earlier = 1; earlier <= overlaps->earlier->clusters; earlier++) {
            const double overlap = jaccard(overlaps, later, earlier);
            if (overlap > best && styles->of[later - 1] == 0 &&
                !taken[group_style(before, earlier)]) {
                best = overlap;
                label = later;
                style = group_style(before, earlier);
            }
        }
    }
    if (label > 0) {
        styles->of[label - 1] = (uint8_t)style;
        taken[style] = true;
    }
    return label > 0;
}

GroupStyles group_styles_carried_over(const Result *earlier, const Result *later) {
    Overlaps overlaps = {.earlier = result_clustering(earlier), .later = result_clustering(later)};
    const Column *labels = result_labels(earlier);
    GroupStyles styles = {0};
    if (labels == NULL || overlaps.earlier->clusters > PALETTE_GROUPS ||
        overlaps.later->clusters > PALETTE_GROUPS) {
        return styles;
    }
    for (size_t row = 0; row < later->space.sample.matrix.rows; row++) {
        const double label = labels->numbers[later->space.rows[row]];
        if (label >= 1 && overlaps.later->labels[row] >= 1) {
            overlaps.shared[overlaps.later->labels[row]][(size_t)label]++;
        }
    }

    bool taken[PALETTE_GROUPS + 1] = {false};
    while (match_closest(&overlaps, &result_partition(earlier)->styles, &styles, taken)) {
    }
    return group_styles_completed(styles);
}

GroupStyles group_styles_of_view(const State *state, const View *view, const char *legend_title) {
    const Result *shown = legend_title != NULL ? results_find(state, legend_title) : NULL;
    if (shown == NULL && view->color == NULL && view->of != NULL) {
        shown = results_find(state, view->of);
    }
    if (shown != NULL && !result_is_clustering(shown)) {
        shown = shown->subjects[0];
    }
    return shown != NULL ? result_partition(shown)->styles : (GroupStyles){0};
}
