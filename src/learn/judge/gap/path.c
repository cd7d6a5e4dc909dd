/* Two clusters of any shape have a gap if even the densest path between them passes through a
 * place with far fewer rows than either's peak. The path, the peaks and the size of the ball in
 * which rows are counted are all chosen on the training half. */
#include "base/macros.h"
#include "num/quantile.h"
#include "skeleton.h"

enum {
    FEWEST_PEAK_ROWS = 6,
    MOST_PEAKS = 8,
};

static const double dip_score = 2;
static const double deep_share = 0.25;
static const double plateau_share = 0.55;

/* Where no ball shows a dip, the one counted is about this share of the way between the means. */
static const float usual_radius_share = 0.25F;

/* A cluster's densest landmark, and others nearly as dense whose balls do not overlap. A band such
 * as a ring has few rows in any one ball, and is measured better by several. */
typedef struct Peaks {
    size_t count;
    size_t landmarks[MOST_PEAKS];
    double height; /* their mean count */
} Peaks;

/* The search, at one radius, for the densest paths out of one cluster. */
typedef struct Search {
    const Skeleton *skeleton;
    size_t radius;
    uint32_t *links; /* landmarks squared: 1 + the lowest count along a link, or 0 for none */
    Peaks *peaks;    /* by label */
    bool *cores; /* the denser half of each cluster's landmarks, and any others on its plateau */
    double *spare;

    uint32_t *widths; /* 1 + the lowest count on the best path to each landmark */
    size_t *previous;
    bool *settled;
    Spot *spots;
} Search;

/* The best place yet found to count one pair. */
typedef struct Choice {
    bool made;
    bool deep;
    double score;
    size_t radius;
    Peaks peaks[2];
    Spot spots[GAP_STEPS + 1]; /* between the peaks, with the narrowest place halfway */
} Choice;

static uint32_t landmark_count(const Search *search, size_t landmark) {
    return search->skeleton->counts[landmark][search->radius];
}

static bool is_clear_of(const Search *search, const Peaks *peaks, size_t landmark) {
    const Skeleton *skeleton = search->skeleton;
    for (size_t peak = 0; peak < peaks->count; peak++) {
        if (skeleton_distance(skeleton, landmark, peaks->landmarks[peak]) <=
            4 * fmaxf(skeleton->radii[search->radius], 0)) {
            return false;
        }
    }
    return true;
}

static Peaks find_peaks(const Search *search, int32_t label) {
    Peaks peaks = {0};
    double least = 0;

    while (peaks.count < MOST_PEAKS) {
        size_t best = SIZE_MAX;
        for (size_t landmark = 0; landmark < search->skeleton->landmarks.rows; landmark++) {
            const uint32_t count = landmark_count(search, landmark);
            if (search->skeleton->owners[landmark] == label && count >= least &&
                (best == SIZE_MAX || count > landmark_count(search, best)) &&
                is_clear_of(search, &peaks, landmark)) {
                best = landmark;
            }
        }
        if (best == SIZE_MAX) {
            break;
        }
        peaks.landmarks[peaks.count++] = best;
        peaks.height += (landmark_count(search, best) - peaks.height) / (double)peaks.count;
        least = plateau_share * landmark_count(search, peaks.landmarks[0]);
    }
    return peaks;
}

static void find_cores(const Search *search, int32_t label) {
    const Skeleton *skeleton = search->skeleton;
    size_t owned = 0;

    for (size_t landmark = 0; landmark < skeleton->landmarks.rows; landmark++) {
        if (skeleton->owners[landmark] == label) {
            search->spare[owned++] = landmark_count(search, landmark);
        }
    }

    const double median = owned > 0 ? quantile_select(search->spare, owned, 0.5) : 0;
    const double least = fmin(median, plateau_share * search->peaks[label].height);
    for (size_t landmark = 0; landmark < skeleton->landmarks.rows; landmark++) {
        if (skeleton->owners[landmark] == label) {
            search->cores[landmark] = landmark_count(search, landmark) >= least;
        }
    }
}

static void prepare_radius(Search *search, size_t radius, size_t clusters) {
    const Skeleton *skeleton = search->skeleton;
    const size_t count = skeleton->landmarks.rows;

    search->radius = radius;
    for (size_t index = 0; index < skeleton->link_count; index++) {
        const SkeletonLink *link = &skeleton->links[index];
        search->links[link->ends[0] * count + link->ends[1]] = link->thinnest[radius] + 1;
        search->links[link->ends[1] * count + link->ends[0]] = link->thinnest[radius] + 1;
    }
    for (size_t label = 1; label <= clusters; label++) {
        search->peaks[label] = find_peaks(search, (int32_t)label);
        find_cores(search, (int32_t)label);
    }
}

static bool is_core_of(const Search *search, size_t landmark, size_t label) {
    return search->cores[landmark] && (size_t)search->skeleton->owners[landmark] == label;
}

/* Dijkstra's algorithm for widest paths. It sets out from the whole core and not the peak alone,
 * so that clusters which touch anywhere dense have no gap, wherever their peaks are. */
static void spread_from(const Search *search, size_t label) {
    const size_t count = search->skeleton->landmarks.rows;
    for (size_t landmark = 0; landmark < count; landmark++) {
        const bool source = is_core_of(search, landmark, label);
        search->widths[landmark] = source ? landmark_count(search, landmark) + 1 : 0;
        search->previous[landmark] = landmark;
        search->settled[landmark] = false;
    }

    for (size_t widest = search->peaks[label].landmarks[0]; widest != SIZE_MAX;) {
        const size_t from = widest;
        search->settled[from] = true;
        widest = SIZE_MAX;
        for (size_t to = 0; to < count; to++) {
            if (search->settled[to]) {
                continue;
            }
            const size_t width =
                size_min(size_min(search->widths[from], search->links[from * count + to]),
                         landmark_count(search, to) + 1);
            if (width > search->widths[to]) {
                search->widths[to] = (uint32_t)width;
                search->previous[to] = from;
            }
            if (widest == SIZE_MAX || search->widths[to] > search->widths[widest]) {
                widest = to;
            }
        }
    }
}

/* The core landmark of `label` that the widest path reaches. */
static size_t best_arrival(const Search *search, size_t label) {
    size_t best = search->peaks[label].landmarks[0];
    for (size_t landmark = 0; landmark < search->skeleton->landmarks.rows; landmark++) {
        if (is_core_of(search, landmark, label) &&
            search->widths[landmark] > search->widths[best]) {
            best = landmark;
        }
    }
    return best;
}

static Spot spot_on(size_t landmark) {
    return (Spot){landmark, landmark, 0};
}

/* Walks the path back from `arrival`, and keeps its narrowest spot and others at even steps. */
static void trace_path(const Search *search, size_t arrival, Choice *choice) {
    const Skeleton *skeleton = search->skeleton;
    size_t count = 0;
    size_t landmark = arrival;
    for (; search->previous[landmark] != landmark; landmark = search->previous[landmark]) {
        for (size_t step = 0; step <= SKELETON_LINK_PROBES; step++) {
            search->spots[count++] = (Spot){landmark, search->previous[landmark], step};
        }
    }
    search->spots[count++] = spot_on(landmark);

    size_t narrowest = 0;
    uint32_t lowest = UINT32_MAX;
    for (size_t index = 0; index < count; index++) {
        const uint32_t rows =
            skeleton_count(skeleton, &skeleton->training, search->spots[index], search->radius);
        if (rows < lowest) {
            lowest = rows;
            narrowest = index;
        }
    }

    const size_t half = GAP_STEPS / 2;
    for (size_t step = 0; step < half; step++) {
        choice->spots[half - step] =
            search->spots[narrowest + (count - 1 - narrowest) * step / (half - 1)];
        choice->spots[half + step] = search->spots[narrowest - narrowest * step / (half - 1)];
    }
}

static bool is_usual_radius(const Search *search, const GapPair *pair) {
    const float *radii = search->skeleton->radii;
    const float wanted = usual_radius_share * usual_radius_share *
                         skeleton_distance(search->skeleton, pair->first - 1, pair->second - 1);
    size_t usual = 0;
    while (usual + 1 < SKELETON_RADII && radii[usual + 1] <= wanted) {
        usual++;
    }
    return search->radius == usual;
}

/* Prefers the largest ball that still fits well inside the gap, since it has the most rows to
 * count; failing that, the one whose dip is clearest in standard errors. The radii come in rising
 * order. */
static void consider(const Search *search, const GapPair *pair, Choice *choice) {
    const size_t arrival = best_arrival(search, pair->second);
    const double middle = (double)search->widths[arrival] - 1;
    const Peaks *first = &search->peaks[pair->first];
    const Peaks *second = &search->peaks[pair->second];
    const double end = fmin(first->height, second->height);

    double score = end >= FEWEST_PEAK_ROWS
                       ? (GAP_VALLEY * end - middle) /
                             sqrt(end / (double)size_min(first->count, second->count) + middle + 1)
                       : 0;
    if (is_usual_radius(search, pair)) {
        score = fmax(score, dip_score);
    }
    const bool deep = end >= FEWEST_PEAK_ROWS && middle <= deep_share * end;
    if (deep || (!choice->deep && score >= dip_score && score > choice->score)) {
        *choice = (Choice){true, deep, score, search->radius, .peaks = {*first, *second}};
        trace_path(search, arrival, choice);
    }
}

static Status choose_places(Search *search, const GapHalves *halves, Choice *choices, Task *task) {
    for (size_t radius = 0; radius < SKELETON_RADII; radius++) {
        prepare_radius(search, radius, halves->clusters);
        size_t spread_label = 0;

        for (size_t index = 0; index < halves->pair_count; index++) {
            const GapPair *pair = &halves->pairs[index];
            if (search->peaks[pair->first].count == 0 || search->peaks[pair->second].count == 0) {
                continue;
            }
            if (pair->first != spread_label) {
                spread_label = pair->first;
                spread_from(search, spread_label);
            }
            consider(search, pair, &choices[index]);
            TRY(task_check(task));
        }
    }
    return STATUS_OK;
}

static void count_held_out(const Skeleton *skeleton, const Choice *choice, GapCount *count) {
    double *profile = count->profile + GAP_MARGIN;
    for (size_t step = 1; step < GAP_STEPS; step++) {
        profile[step] =
            skeleton_count(skeleton, &skeleton->held_out, choice->spots[step], choice->radius);
    }
    for (size_t side = 0; side < 2; side++) {
        const Peaks *peaks = &choice->peaks[side];
        for (size_t peak = 0; peak < peaks->count; peak++) {
            count->ends[side] += skeleton_count(skeleton, &skeleton->held_out,
                                                spot_on(peaks->landmarks[peak]), choice->radius);
        }
        count->ends[side] /= (double)peaks->count;
        count->windows[side] = peaks->count;
        profile[side * GAP_STEPS] = count->ends[side];
    }
    count->middle = profile[GAP_STEPS / 2];
    count->place = 0.5;
}

Status gap_count_paths(const GapHalves *halves, GapCount *counts, Task *task) {
    SCRATCH(scratch);
    Skeleton skeleton;
    TRY(skeleton_build(halves, scratch, &skeleton, task));

    const size_t landmarks = skeleton.landmarks.rows;
    Search search = {
        .skeleton = &skeleton,
        .links = ARENA_ARRAY(scratch, uint32_t, landmarks * landmarks),
        .peaks = ARENA_ARRAY(scratch, Peaks, halves->clusters + 1),
        .cores = ARENA_ARRAY(scratch, bool, landmarks),
        .spare = ARENA_ARRAY(scratch, double, landmarks),
        .widths = ARENA_ARRAY(scratch, uint32_t, landmarks),
        .previous = ARENA_ARRAY(scratch, size_t, landmarks),
        .settled = ARENA_ARRAY(scratch, bool, landmarks),
        .spots = ARENA_ARRAY(scratch, Spot, landmarks * (SKELETON_LINK_PROBES + 1)),
    };
    Choice *choices = ARENA_ARRAY(scratch, Choice, halves->pair_count);
    TRY(arena_check(scratch, &task->error));

    TRY(choose_places(&search, halves, choices, task));
    for (size_t pair = 0; pair < halves->pair_count; pair++) {
        TRY(task_check(task));
        if (choices[pair].made) {
            count_held_out(&skeleton, &choices[pair], &counts[pair]);
        }
    }
    return STATUS_OK;
}
