/* The clusterings that are tried on one set of rows. */
#include "base/macros.h"
#include "base/parallel.h"
#include "learn/cluster/gmm.h"
#include "learn/cluster/hclust.h"
#include "learn/cluster/hdbscan.h"
#include "learn/cluster/kmeans.h"
#include "learn/reduce/pca.h"
#include "parts.h"

#include <string.h>

enum {
    /* A candidate needs only to come near the gaps, so its fit is a short one. */
    KMEANS_STARTS = 4,
    MIXTURE_STARTS = 3,
    ITERATIONS = 50,
    MIXTURE_ROWS_PER_COMPONENT = 20,
    MIXTURE_MOST_COMPONENTS = 6,
    DENSITY_SMALLEST_PART = 25,
    DENSITY_SAMPLES = 5,
};

static const double tolerance = 1e-3;
static const double ridge = 1e-4;

enum {
    MOST_CUTS = 6,
};

/* A fit, and its numbers of clusters up to a 0: one tree gives several. */
typedef struct Recipe {
    DiscoverSource source;
    size_t sizes[MOST_CUTS];
} Recipe;

/* The slowest come first, so that the threads finish together. HDBSCAN settles its own number. */
static const Recipe recipes[] = {
    {DISCOVER_WARD, {2, 3, 4, 6, 10, 16}},
    {DISCOVER_VALLEYS, {2}},
    {DISCOVER_SINGLE, {2, 4}},
    {DISCOVER_DENSITY, {2}},
    {DISCOVER_MIXTURE, {4}},
    {DISCOVER_MIXTURE, {3}},
    {DISCOVER_MIXTURE, {2}},
    {DISCOVER_KMEANS, {10}},
    {DISCOVER_KMEANS, {7}},
    {DISCOVER_KMEANS, {5}},
    {DISCOVER_KMEANS, {4}},
    {DISCOVER_KMEANS, {3}},
    {DISCOVER_KMEANS, {2}},
};

enum {
    PLACES = COUNT_OF(recipes) * MOST_CUTS,
};

typedef struct Trial {
    const Matrix *plain;
    const GapSpace *space;
    size_t searches;
    Candidate *candidates;
} Trial;

const char *discover_source_name(DiscoverSource source) {
    static const char *const names[] = {
        [DISCOVER_KMEANS] = "k-means",
        [DISCOVER_WARD] = "Ward's method",
        [DISCOVER_MIXTURE] = "a Gaussian mixture",
        [DISCOVER_SINGLE] = "single linkage",
        [DISCOVER_DENSITY] = "HDBSCAN",
        [DISCOVER_VALLEYS] = "a search for valleys",
    };
    return names[source];
}

void candidates_relabel(const Gaps *gaps, int32_t *labels, size_t rows) {
    for (size_t row = 0; row < rows; row++) {
        const bool judged = labels[row] > 0 && gaps->sets[labels[row]] != GAP_SET_ASIDE;
        labels[row] = judged ? (int32_t)gaps->sets[labels[row]] + 1 : 0;
    }
}

static Status judge(const Trial *trial, const Clustering *clustering, DiscoverSource source,
                    Candidate *candidate, Task *task) {
    const size_t rows = trial->plain->rows;
    candidate->source = source;
    candidate->groups = 1;
    if (clustering->clusters < 2 || clustering->clusters > GAP_MOST_CLUSTERS) {
        return STATUS_OK;
    }
    SCRATCH(scratch);
    const GapOptions options = {.by_density =
                                    source == DISCOVER_DENSITY || source == DISCOVER_SINGLE,
                                .searches = trial->searches};
    Gaps gaps;
    memcpy(candidate->labels, clustering->labels, rows * sizeof *candidate->labels);
    TRY(gap_test_pairs(trial->space, candidate->labels, clustering->clusters, &options, scratch,
                       &gaps, task));
    gap_join(&gaps, clustering->clusters);

    candidates_relabel(&gaps, candidate->labels, rows);
    candidate->groups = gap_cuts_a_cluster(&gaps) ? 1 : size_max(gaps.set_count, 1);
    candidate->p = gaps.weakest;
    return STATUS_OK;
}

static bool has_room(const Matrix *rows, size_t clusters) {
    return clusters > 0 && rows->rows >= clusters * gap_limits.fewest_rows;
}

static Status try_tree(const Trial *trial, const Recipe *recipe, Candidate *candidates,
                       Task *task) {
    SCRATCH(scratch);
    HclustOptions options = {recipe->source == DISCOVER_WARD ? LINKAGE_WARD : LINKAGE_SINGLE,
                             .k = 2};
    Dendrogram tree;
    TRY(hclust_build(trial->plain, &options, scratch, &tree, task));

    for (size_t cut = 0; cut < MOST_CUTS && has_room(trial->plain, recipe->sizes[cut]); cut++) {
        Clustering clustering;
        options.k = recipe->sizes[cut];
        TRY(hclust_cut(&tree, &options, scratch, &clustering, &task->error));
        TRY(judge(trial, &clustering, recipe->source, &candidates[cut], task));
    }
    return STATUS_OK;
}

/* On the leading components, since full covariances need many rows for each column. */
static Status fit_mixture(const Matrix *rows, size_t clusters, Arena *arena, Clustering *clustering,
                          Task *task) {
    const size_t wanted = size_max(rows->rows / MIXTURE_ROWS_PER_COMPONENT, 2);
    const GmmForm form = {.shape = GMM_FULL, .ridge = ridge};
    const LatentOptions options = {&gmm_family,    &form,      clusters,
                                   MIXTURE_STARTS, ITERATIONS, tolerance};
    Pca pca;
    Matrix scores;
    LatentFit mixture;
    TRY(pca_fit(rows, size_min(wanted, MIXTURE_MOST_COMPONENTS), arena, &pca, task));
    if (pca.components > 0) {
        TRY(pca_project(&pca, rows, arena, &scores, task));
        TRY(latent_fit(&options, SAMPLE_OF(scores), 0, arena, &mixture, task));
        *clustering = mixture.clustering;
    }
    return STATUS_OK;
}

static Status follow(const Trial *trial, const Recipe *recipe, Arena *arena, Clustering *clustering,
                     Task *task) {
    const Matrix *rows = trial->plain;
    if (recipe->source == DISCOVER_MIXTURE) {
        return fit_mixture(rows, recipe->sizes[0], arena, clustering, task);
    }
    if (recipe->source == DISCOVER_VALLEYS) {
        *clustering = (Clustering){ARENA_ARRAY(arena, int32_t, rows->rows), 2};
        TRY(arena_check(arena, &task->error));
        return pursuit_split(rows, trial->searches, clustering->labels, task);
    }
    const KmeansOptions centres = {recipe->sizes[0], KMEANS_STARTS, ITERATIONS, tolerance};
    const HdbscanOptions density = {
        size_max(rows->rows / DENSITY_SMALLEST_PART, gap_limits.fewest_rows), DENSITY_SAMPLES};
    const Clusterer method = recipe->source == DISCOVER_KMEANS ? kmeans_clusterer(&centres)
                                                               : hdbscan_clusterer(&density);
    return method.fit(method.options, SAMPLE_OF(*rows), 0, arena, clustering, task);
}

static Status try_recipe(void *context, size_t index, Task *task) {
    const Trial *trial = context;
    const Recipe *recipe = &recipes[index];
    Candidate *candidates = &trial->candidates[index * MOST_CUTS];
    if (recipe->source == DISCOVER_WARD || recipe->source == DISCOVER_SINGLE) {
        return try_tree(trial, recipe, candidates, task);
    }
    /* Among the values of a coarse scale some direction always shows stripes. */
    if (!has_room(trial->plain, recipe->sizes[0]) ||
        (recipe->source == DISCOVER_VALLEYS && trial->space->coarse)) {
        return STATUS_OK;
    }
    SCRATCH(scratch);
    Clustering clustering = {0};
    TRY(follow(trial, recipe, scratch, &clustering, task));
    return judge(trial, &clustering, recipe->source, candidates, task);
}

static bool is_better(const Candidate *first, const Candidate *second) {
    return first->groups != second->groups ? first->groups > second->groups : first->p < second->p;
}

Status candidates_find(const Matrix *plain, const GapSpace *space, size_t searches, Arena *arena,
                       Candidates *candidates, Task *task) {
    Candidate *found = ARENA_ARRAY(arena, Candidate, PLACES);
    for (size_t place = 0; found != NULL && place < PLACES; place++) {
        if (recipes[place / MOST_CUTS].sizes[place % MOST_CUTS] > 0) {
            found[place].labels = ARENA_ARRAY(arena, int32_t, plain->rows);
        }
    }
    TRY(arena_check(arena, &task->error));
    Trial trial = {plain, space, searches, found};
    TRY(parallel_each_staged(task, "trying clusterings", COUNT_OF(recipes), try_recipe, &trial));

    /* An insertion sort, which drops those that were not tried. */
    *candidates = (Candidates){.items = found};
    for (size_t place = 0; place < PLACES; place++) {
        const Candidate next = found[place];
        size_t rank = candidates->count;
        if (next.groups == 0) {
            continue;
        }
        for (; rank > 0 && is_better(&next, &found[rank - 1]); rank--) {
            found[rank] = found[rank - 1];
        }
        found[rank] = next;
        candidates->count++;
    }
    return STATUS_OK;
}
