#include "support/trial.h"

#include "base/macros.h"
#include "learn/cluster/dbscan.h"
#include "learn/cluster/gmm.h"
#include "learn/cluster/hclust.h"
#include "learn/cluster/hdbscan.h"
#include "learn/cluster/kmeans.h"
#include "learn/cluster/kmedoids.h"
#include "support/defaults.h"

enum {
    DENSITY_SAMPLES = 10,
    /* HDBSCAN's clusters hold at least this part of the rows, and this many. */
    SMALLEST_CLUSTER = 20,
    SMALLEST_PART = 40,
};

static const double usual_eps = 0.5;

const char *const trial_method_names[TRIAL_METHODS] = {
    "k-means", "k-medoids", "Ward", "average", "mixture", "single", "DBSCAN", "HDBSCAN",
};

typedef struct Method {
    Clusterer clusterer;
    KmeansOptions kmeans;
    KmedoidsOptions kmedoids;
    HclustOptions hclust;
    LatentOptions gmm;
    GmmForm gmm_form;
    DbscanOptions dbscan;
    HdbscanOptions hdbscan;
} Method;

static Clusterer choose_clusterer(const Trial *trial, const Matrix *features, Method *method) {
    *method = (Method){
        .kmeans = default_kmeans(trial->k, features),
        .kmedoids = default_kmedoids(trial->k, features),
        .hclust = {.k = trial->k},
        .dbscan = {.min_samples = DENSITY_SAMPLES},
        .hdbscan = {size_max(SMALLEST_CLUSTER, trial->design.rows / SMALLEST_PART),
                    DENSITY_SAMPLES},
    };
    switch (trial->method) {
    case TRIAL_KMEANS:
        return kmeans_clusterer(&method->kmeans);
    case TRIAL_KMEDOIDS:
        return kmedoids_clusterer(&method->kmedoids);
    case TRIAL_MIXTURE:
        method->gmm = default_gmm(trial->k, features, &method->gmm_form);
        return latent_clusterer(&method->gmm);
    case TRIAL_DBSCAN:
        return dbscan_clusterer(&method->dbscan);
    case TRIAL_HDBSCAN:
        return hdbscan_clusterer(&method->hdbscan);
    case TRIAL_AVERAGE:
        method->hclust.linkage = LINKAGE_AVERAGE;
        return hclust_clusterer(&method->hclust);
    case TRIAL_SINGLE:
        method->hclust.linkage = LINKAGE_SINGLE;
        return hclust_clusterer(&method->hclust);
    default:
        return hclust_clusterer(&method->hclust);
    }
}

Status trial_solve(const Trial *trial, Arena *arena, Solution *solution, Task *task) {
    const Matrix features =
        population_sample(trial->population, &trial->design, trial->seed, arena);
    Method *method = ARENA_NEW(arena, Method);
    TRY(arena_check(arena, &task->error));

    Scaling scaling;
    TRY(scaling_fit(SAMPLE_OF(features), SCALE_Z, arena, &scaling, task));
    TRY(scaling_apply(&scaling, &features, &features, task));

    method->clusterer = choose_clusterer(trial, &features, method);
    if (trial->method == TRIAL_DBSCAN) {
        /* As the command does, eps is settled once. Tied rows leave no knee, so a user must pick.
         */
        Dbscan first;
        const bool has_knee =
            dbscan_fit(&features, &method->dbscan, arena, &first, task) == STATUS_OK;
        method->dbscan.eps = has_knee ? first.eps : usual_eps;
    }
    const Procedure procedure = {.scale = SCALE_Z, .clusterer = &method->clusterer};
    Clustering clustering;
    TRY(method->clusterer.fit(method->clusterer.options, SAMPLE_OF(features), trial->seed, arena,
                              &clustering, task));
    *solution = (Solution){procedure, {.matrix = features}, clustering.labels, clustering.clusters};
    return STATUS_OK;
}
