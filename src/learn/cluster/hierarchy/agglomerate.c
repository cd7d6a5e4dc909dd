/* Agglomeration by reciprocal nearest neighbours.
 *
 * Under these linkages a merge never brings a cluster nearer to a third. So any two clusters that
 * are each other's nearest may merge at once, and only those that had one of them as their nearest
 * must search again. A round costs what its searches cost, so a chain that allows one merge a round
 * is no slower than other data.
 *
 * Rounds are grouped into epochs, in which only the clusters with the smaller dissimilarities
 * search. That keeps outlying rows from searching anew each time the crowd that they look to has
 * changed. */
#include "agglomerate.h"

#include "../sets.h"
#include "base/limits.h"
#include "base/macros.h"
#include "base/number.h"
#include "base/sort.h"
#include "num/quantile.h"

enum {
    FEWEST_FOR_MATRIX = 1024,
    MOST_FOR_MATRIX = 12000,
    FIRST_POINT_LIMIT = 32,
};

typedef struct Rounds {
    Agglomeration all;
    size_t remaining;
    size_t target;

    double dissimilarity_limit;
    size_t point_limit; /* pairs of large clusters are dear, and better left for the matrix */

    uint32_t *searched;
    uint64_t *keys;
    double *dissimilarities;
    double *heights;
    Link *links;
} Rounds;

static void enqueue_if_due(Rounds *rounds, uint32_t index) {
    Cluster *cluster = &rounds->all.clusters[index];
    if (!cluster->queued && cluster->nearest == NO_CLUSTER &&
        cluster->dissimilarity <= rounds->dissimilarity_limit &&
        (rounds->all.linkage == LINKAGE_WARD || cluster->point_count <= rounds->point_limit)) {
        cluster->queued = true;
        rounds->all.queue[rounds->all.queue_length++] = index;
    }
}

static void follow_nearest(Cluster *clusters, uint32_t index) {
    Cluster *cluster = &clusters[index];
    if (cluster->nearest == NO_CLUSTER) {
        return;
    }
    Cluster *leader = &clusters[cluster->nearest];
    cluster->previous_follower = NO_CLUSTER;
    cluster->next_follower = leader->first_follower;
    if (leader->first_follower != NO_CLUSTER) {
        clusters[leader->first_follower].previous_follower = index;
    }
    leader->first_follower = index;
}

static void forget_nearest(Cluster *clusters, uint32_t index) {
    Cluster *cluster = &clusters[index];
    if (cluster->nearest == NO_CLUSTER) {
        return;
    }
    if (cluster->previous_follower == NO_CLUSTER) {
        clusters[cluster->nearest].first_follower = cluster->next_follower;
    } else {
        clusters[cluster->previous_follower].next_follower = cluster->next_follower;
    }
    if (cluster->next_follower != NO_CLUSTER) {
        clusters[cluster->next_follower].previous_follower = cluster->previous_follower;
    }
    cluster->nearest = NO_CLUSTER;
}

static void release_followers(Rounds *rounds, uint32_t index) {
    Cluster *clusters = rounds->all.clusters;
    while (clusters[index].first_follower != NO_CLUSTER) {
        const uint32_t follower = clusters[index].first_follower;
        forget_nearest(clusters, follower);
        enqueue_if_due(rounds, follower);
    }
}

static void absorb(Agglomeration *all, uint32_t kept, uint32_t gone) {
    Cluster *whole = &all->clusters[kept];
    Cluster *part = &all->clusters[gone];
    const size_t columns = all->centroids.columns;
    double *centroid = matrix_row(&all->centroids, kept);
    const double *other = matrix_row(&all->centroids, gone);
    const double share = part->size / (whole->size + part->size);

    candidate_lists_unite(all, kept, gone);
    for (size_t column = 0; column < columns; column++) {
        centroid[column] += share * (other[column] - centroid[column]);
    }
    for (uint32_t point = gone; point != NO_CLUSTER; point = all->next_point[point]) {
        all->owners[point] = kept;
    }
    all->next_point[whole->last_point] = gone;
    whole->last_point = part->last_point;
    whole->size += part->size;
    whole->point_count += part->point_count;
    part->point_count = 0;

    if (all->linkage == LINKAGE_WARD) {
        all->placed[part->position] = KD_HIDDEN;
        all->tree.weights[whole->position] = (float)(1 / whole->size);
        memcpy(kdtree_row(&all->tree, whole->position), centroid, columns * sizeof *centroid);
        kdtree_moved(&all->tree, whole->position);
    }
}

/* Merges a cluster with its nearest, if that has nothing nearer. */
static void merge_if_mutual(Rounds *rounds, uint32_t index) {
    Cluster *clusters = rounds->all.clusters;
    const uint32_t other = clusters[index].nearest;
    const double dissimilarity = clusters[index].dissimilarity;
    if (other == NO_CLUSTER ||
        (clusters[other].dissimilarity < dissimilarity && clusters[other].nearest != index)) {
        return;
    }
    const uint32_t kept = clusters[other].point_count > clusters[index].point_count ? other : index;
    const uint32_t gone = kept == index ? other : index;

    /* Rounding must not put a merge below those that made its parts. */
    const double height =
        fmax(rounds->all.linkage == LINKAGE_WARD ? sqrt(2 * dissimilarity) : dissimilarity,
             fmax(rounds->heights[kept], rounds->heights[gone]));
    rounds->heights[kept] = height;
    rounds->links[rounds->all.unique->count - rounds->remaining--] = (Link){kept, gone, height};

    forget_nearest(clusters, kept);
    forget_nearest(clusters, gone);
    release_followers(rounds, kept);
    release_followers(rounds, gone);
    absorb(&rounds->all, kept, gone);
    clusters[kept].dissimilarity = dissimilarity;
    enqueue_if_due(rounds, kept);
}

static Status run_round(Rounds *rounds, bool in_full, Task *task) {
    Agglomeration *all = &rounds->all;
    size_t count = 0;
    for (size_t place = 0; place < all->queue_length; place++) {
        Cluster *cluster = &all->clusters[all->queue[place]];
        cluster->queued = false;
        if (cluster->point_count > 0) {
            rounds->keys[count] = cluster->position;
            all->queue[count++] = all->queue[place];
        }
    }
    all->queue_length = count;
    sort_pairs(rounds->keys, all->queue, count, rounds->keys + count, rounds->searched);
    TRY(candidate_lists_search(all, task));
    if (in_full) {
        TRY(full_search_run(all, task));
    }

    memcpy(rounds->searched, all->queue, count * sizeof *all->queue);
    all->queue_length = 0;
    for (size_t place = 0; place < count; place++) {
        follow_nearest(all->clusters, rounds->searched[place]);
    }
    for (size_t place = 0; place < count; place++) {
        merge_if_mutual(rounds, rounds->searched[place]);
    }
    return task_progress(task, all->unique->count - rounds->remaining, all->unique->count);
}

static Status plant_centroid_tree(Agglomeration *all, Arena *arena, Task *task) {
    const Matrix centroids = matrix_take_rows(arena, &all->centroids, all->live, all->live_count);
    float *weights = ARENA_ARRAY(arena, float, all->live_count + POINTS_PADDING);
    TRY(arena_check(arena, &task->error));
    TRY(kdtree_build(&centroids, METRIC_EUCLIDEAN, arena, &all->tree, task));

    for (size_t position = 0; position < all->live_count; position++) {
        const uint32_t index = all->live[all->tree.rows[position]];
        all->clusters[index].position = (uint32_t)position;
        all->placed[position] = (int32_t)index;
        weights[position] = (float)(1 / all->clusters[index].size);
    }
    kdtree_set_weights(&all->tree, weights);
    kdtree_set_groups(&all->tree, all->placed);
    return STATUS_OK;
}

static void drop_merged(Agglomeration *all) {
    size_t count = 0;
    for (size_t place = 0; place < all->live_count; place++) {
        all->live[count] = all->live[place];
        count += all->clusters[all->live[place]].point_count > 0;
    }
    all->live_count = count;
}

static Status run_epoch(Rounds *rounds, Task *task) {
    SCRATCH(scratch);
    Agglomeration *all = &rounds->all;
    const bool ward = all->linkage == LINKAGE_WARD;
    const size_t count = all->live_count;
    for (size_t place = 0; place < count; place++) {
        rounds->dissimilarities[place] = all->clusters[all->live[place]].dissimilarity;
    }
    rounds->dissimilarity_limit = quantile_select(rounds->dissimilarities, count, 0.75);
    if (ward) {
        TRY(plant_centroid_tree(all, scratch, task));
    }

    /* Looking at every cluster again breaks any ring of near ties that rounding has made. */
    for (size_t place = 0; place < count; place++) {
        merge_if_mutual(rounds, all->live[place]);
        enqueue_if_due(rounds, all->live[place]);
    }
    const size_t enough = size_max(count - size_blocks(count, 3), rounds->target);

    /* Without a tree, a full search is cheap only for many clusters at once. */
    for (size_t round = 0; all->queue_length > 0 && rounds->remaining > enough; round++) {
        TRY(run_round(rounds, ward || round == 0, task));
    }
    drop_merged(all);

    if (count - rounds->remaining <= count / 16) {
        rounds->point_limit = size_min(2 * rounds->point_limit, all->unique->count);
    }
    return STATUS_OK;
}

static Status run_epochs(Rounds *rounds, Task *task) {
    SCRATCH(scratch);
    TRY(candidate_lists_start(&rounds->all, scratch, task));
    task_stage(task, "merging clusters");
    while (rounds->remaining > rounds->target) {
        TRY(run_epoch(rounds, task));
    }
    return STATUS_OK;
}

static void start_clusters(const Agglomeration *all) {
    for (uint32_t point = 0; point < all->unique->count; point++) {
        all->clusters[point] = (Cluster){
            .size = unique_points_copies(all->unique, point),
            .nearest = NO_CLUSTER,
            .position = point,
            .point_count = 1,
            .last_point = point,
            .first_follower = NO_CLUSTER,
        };
        all->next_point[point] = NO_CLUSTER;
        all->owners[point] = point;
    }
}

/* With this many clusters left, a matrix of their distances is quicker than searching, which slows
 * as clusters grow, and the sooner the more columns there are. */
static size_t matrix_clusters(const Points *points) {
    return size_min(size_max(points->rows * points->columns / 40, FEWEST_FOR_MATRIX),
                    MOST_FOR_MATRIX);
}

/* A pair costs its square root and its sums, about as much as eight more columns would. */
static Status check_pair_work(const Points *points, Error *error) {
    const size_t most = (size_t)sqrt(LIMIT_PAIR_WORK / (double)(points->columns + 8));
    if (points->rows > most) {
        return FAIL(error,
                    "Average and complete linkage measure every pair of rows, so with this many "
                    "features they take at most %s distinct rows, and there are %s. Use "
                    "linkage=ward or kmeans, or keep fewer rows with 'filter'.",
                    number_grouped(most).text, number_grouped(points->rows).text);
    }
    return STATUS_OK;
}

Status links_agglomerated(UniquePoints *unique, Linkage linkage, Link *links, Task *task) {
    if (linkage != LINKAGE_WARD) {
        TRY(check_pair_work(&unique->tree.points, &task->error));
    }
    SCRATCH(scratch);
    const size_t count = unique->count;
    const Points *points = &unique->tree.points;
    /* Only geometric distances have centroids, without which Ward's linkage needs the matrix. */
    const size_t ward_clusters = metric_is_general(points->metric) ? count : 1;
    const Agglomeration all = {
        .unique = unique,
        .linkage = linkage,
        .clusters = ARENA_ARRAY(scratch, Cluster, count),
        .centroids = matrix_copy(scratch, &points->exact),
        .live = sets_create(scratch, count),
        .live_count = count,
        .owners = ARENA_ARRAY(scratch, uint32_t, count),
        .next_point = ARENA_ARRAY(scratch, uint32_t, count),
        .placed = ARENA_ARRAY(scratch, int32_t, points->padded_rows),
        .queue = ARENA_ARRAY(scratch, uint32_t, count),
    };
    Rounds rounds = {
        .all = all,
        .remaining = count,
        .target = linkage == LINKAGE_WARD ? ward_clusters : matrix_clusters(points),
        .point_limit = FIRST_POINT_LIMIT,
        .searched = ARENA_ARRAY(scratch, uint32_t, count),
        .keys = ARENA_ARRAY(scratch, uint64_t, 2 * count),
        .dissimilarities = ARENA_ARRAY(scratch, double, count),
        .heights = ARENA_ARRAY(scratch, double, count),
        .links = links,
    };
    TRY(arena_check(scratch, &task->error));

    start_clusters(&all);
    if (count > rounds.target) {
        TRY(run_epochs(&rounds, task));
    }
    if (rounds.remaining == 1) {
        return STATUS_OK;
    }
    return dissimilarity_matrix_finish(&rounds.all, rounds.heights,
                                       links + count - rounds.remaining, task);
}
