#include "lloyd.h"

#include "base/macros.h"
#include "base/parallel.h"

#include <float.h>
#include <string.h>

enum {
    FEWEST_CHUNK_ROWS = 8192,
    MOST_CHUNKS = 64,
    ROWS_PER_SUM = 64, /* so that the chunks' sums stay small beside the rows */
    WORK_BETWEEN_CHECKS = 1 << 24,
    FEWEST_ELKAN_CLUSTERS = 16,
    FEWEST_ELKAN_VALUES = 12000, /* in all centroids; fewer are screened quicker than singled out */
};

typedef struct LloydChunk {
    Tally tally;
    double *within;
    float *spare;
    uint32_t *rivals;
    size_t changed;
} LloydChunk;

static size_t masses_of_a_cluster(const Sample *sample) {
    return sample->has_missing ? sample->matrix.columns : 1;
}

LloydBounds lloyd_choose_bounds(size_t columns, size_t clusters) {
    const bool pays =
        clusters >= FEWEST_ELKAN_CLUSTERS && clusters * columns >= FEWEST_ELKAN_VALUES;
    const bool fits = clusters * sizeof(float) <= columns * sizeof(double);
    return pays && fits ? LLOYD_ELKAN : LLOYD_HAMERLY;
}

Points lloyd_mark_missing(const Sample *sample, const Points *filled, Arena *arena) {
    Points marked = *filled;
    if (!sample->has_missing) {
        return marked;
    }
    marked.values = ARENA_COPY(arena, float, filled->values, filled->padded_rows * filled->columns);
    for (size_t row = 0; marked.values != NULL && row < marked.rows; row++) {
        const double *values = matrix_row(&sample->matrix, row);
        float *packed = points_at(&marked, row);
        for (size_t column = 0; column < marked.columns; column++) {
            if (isnan(values[column])) {
                packed[column * POINTS_BLOCK] = NAN;
            }
        }
    }
    return marked;
}

static void create_bounds(Lloyd *lloyd, size_t clusters, LloydBounds bounds, Arena *arena) {
    const size_t rows = lloyd->points->padded_rows;
    if (bounds == LLOYD_HAMERLY) {
        lloyd->kernels = KERNEL_CHOOSE(hamerly_kernels);
        lloyd->hamerly.expiries =
            ARENA_ARRAY(arena, float, size_blocks(rows, ASSIGNMENT_BATCH) * ASSIGNMENT_BATCH);
        return;
    }
    lloyd->kernels = KERNEL_CHOOSE(elkan_kernels);
    lloyd->elkan = (ElkanBounds){
        .drifts = ARENA_ARRAY(arena, float, elkan_padded(clusters)),
        .uppers = ARENA_ARRAY(arena, float, rows),
        .lowers = arena_allocate(arena, rows, elkan_padded(clusters) * sizeof(float)),
        .centroids =
            arena_allocate(arena, clusters, elkan_padded(lloyd->points->columns) * sizeof(float)),
    };
}

Lloyd lloyd_create(const Sample *sample, const Points *points, size_t clusters, LloydBounds bounds,
                   Arena *arena) {
    const size_t columns = points->columns;
    const size_t wanted_rows = size_max(size_max(FEWEST_CHUNK_ROWS, ROWS_PER_SUM * clusters),
                                        size_blocks(points->rows, MOST_CHUNKS));
    Lloyd lloyd = {
        .sample = sample,
        .least_mass = 64 * DBL_EPSILON * sample_total(sample),
        .points = points,
        .centroids = *points,
        .labels = ARENA_ARRAY(arena, int32_t, points->padded_rows),
        .anchors = matrix_create(arena, clusters, columns),
        .chunk_rows = size_blocks(wanted_rows, ASSIGNMENT_BATCH) * ASSIGNMENT_BATCH,
    };

    const size_t padded = size_blocks(clusters, POINTS_PADDING) * POINTS_PADDING;
    lloyd.centroids.padded_rows = padded;
    lloyd.centroids.exact = matrix_create(arena, clusters, columns);
    lloyd.centroids.values = ARENA_ARRAY(arena, float, padded *columns);
    lloyd.centroids.norms = ARENA_ARRAY(arena, float, padded);
    create_bounds(&lloyd, clusters, bounds, arena);

    lloyd.chunk_count = size_blocks(points->rows, lloyd.chunk_rows);
    lloyd.chunks = ARENA_ARRAY(arena, LloydChunk, lloyd.chunk_count);
    for (size_t chunk = 0; lloyd.chunks != NULL && chunk < lloyd.chunk_count; chunk++) {
        lloyd.chunks[chunk] = (LloydChunk){
            .tally.counts = ARENA_ARRAY(arena, size_t, clusters),
            .tally.sums = matrix_create(arena, clusters, columns).values,
            .tally.masses = matrix_create(arena, clusters, masses_of_a_cluster(sample)).values,
            .spare = arena_allocate(arena, ASSIGNMENT_BATCH, columns * sizeof(float)),
            .rivals = ARENA_ARRAY(arena, uint32_t, clusters),
            .within = ARENA_ARRAY(arena, double, clusters),
        };
    }
    return lloyd;
}

static void pack_centroid(Lloyd *lloyd, size_t cluster) {
    const Points *centroids = &lloyd->centroids;
    centroids->norms[cluster] = points_pack_row(
        lloyd->points, matrix_row(&centroids->exact, cluster), points_at(centroids, cluster));

    float *together = lloyd->elkan.centroids;
    for (size_t column = 0; together != NULL && column < centroids->columns; column++) {
        together[cluster * elkan_padded(centroids->columns) + column] =
            points_at(centroids, cluster)[column * POINTS_BLOCK];
    }
}

static void note_shift(const Lloyd *lloyd, size_t cluster, double squared) {
    float *drifts = lloyd->elkan.drifts;
    if (drifts != NULL && squared > 0) {
        const double drift = (double)drifts[cluster] + sqrt(squared) * lloyd->points->scale;
        drifts[cluster] = nextafterf((float)drift, INFINITY);
    }
}

/* Puts a centroid that has no rows at `position`. */
static void place(Lloyd *lloyd, size_t cluster, const double *position) {
    const size_t columns = lloyd->points->columns;
    memcpy(matrix_row(&lloyd->anchors, cluster), position, columns * sizeof *position);
    memcpy(matrix_row(&lloyd->centroids.exact, cluster), position, columns * sizeof *position);
    pack_centroid(lloyd, cluster);

    const size_t masses = masses_of_a_cluster(lloyd->sample);
    for (size_t chunk = 0; chunk < lloyd->chunk_count; chunk++) {
        const Tally *tally = &lloyd->chunks[chunk].tally;
        tally->counts[cluster] = 0;
        memset(tally->sums + cluster * columns, 0, columns * sizeof *tally->sums);
        memset(tally->masses + cluster * masses, 0, masses * sizeof *tally->masses);
    }
}

static void expire_all_rows(Lloyd *lloyd) {
    HamerlyBounds *hamerly = &lloyd->hamerly;
    hamerly->drift = 0;
    if (hamerly->expiries != NULL) {
        memset(hamerly->expiries, 0, lloyd->points->rows * sizeof *hamerly->expiries);
    }
}

static void reset(Lloyd *lloyd, size_t clusters) {
    lloyd->clusters = clusters;
    lloyd->centroids.rows = clusters;
    lloyd->centroids.exact.rows = clusters;
    lloyd->changed = 0;
    memset(lloyd->labels, -1, lloyd->points->rows * sizeof *lloyd->labels);
    expire_all_rows(lloyd);

    for (size_t cluster = 0; cluster < elkan_padded(clusters); cluster++) {
        lloyd->centroids.norms[cluster] = INFINITY;
        if (lloyd->elkan.drifts != NULL) {
            lloyd->elkan.drifts[cluster] = cluster < clusters ? 0 : NAN;
        }
    }
}

void lloyd_start_at_rows(Lloyd *lloyd, const size_t *rows, size_t count) {
    reset(lloyd, count);
    for (size_t cluster = 0; cluster < count; cluster++) {
        place(lloyd, cluster, matrix_row(&lloyd->points->exact, rows[cluster]));
    }
}

void lloyd_start(Lloyd *lloyd, const Matrix *centroids) {
    reset(lloyd, centroids->rows);
    for (size_t cluster = 0; cluster < centroids->rows; cluster++) {
        place(lloyd, cluster, matrix_row(centroids, cluster));
    }
}

static Status assign_chunk(void *context, size_t begin, size_t end, Task *task) {
    const Lloyd *lloyd = context;
    LloydChunk *chunk = &lloyd->chunks[begin / lloyd->chunk_rows];
    const Assignment assignment = {
        .sample = lloyd->sample,
        .points = lloyd->points,
        .centroids = &lloyd->centroids,
        .anchors = &lloyd->anchors,
        .labels = lloyd->labels,
        .hamerly = lloyd->hamerly,
        .elkan = lloyd->elkan,
        .tally = chunk->tally,
        .spare = chunk->spare,
        .rivals = chunk->rivals,
    };
    const size_t block_work = ASSIGNMENT_BATCH * lloyd->clusters * lloyd->points->columns;
    const size_t stride = size_blocks(WORK_BETWEEN_CHECKS, block_work) * ASSIGNMENT_BATCH;

    chunk->changed = 0;
    for (size_t first = begin; first < end; first += stride) {
        TRY(task_check(task));
        chunk->changed += lloyd->kernels->assign(&assignment, first, size_min(first + stride, end));
    }
    return STATUS_OK;
}

Status lloyd_assign(Lloyd *lloyd, Task *task) {
    TRY(parallel_blocks(task, lloyd->points->rows, lloyd->chunk_rows, assign_chunk, lloyd));
    lloyd->changed = 0;
    for (size_t chunk = 0; chunk < lloyd->chunk_count; chunk++) {
        lloyd->changed += lloyd->chunks[chunk].changed;
    }
    return STATUS_OK;
}

size_t lloyd_size(const Lloyd *lloyd, size_t cluster) {
    size_t size = 0;
    for (size_t chunk = 0; chunk < lloyd->chunk_count; chunk++) {
        size += lloyd->chunks[chunk].tally.counts[cluster];
    }
    return size;
}

double lloyd_mass(const Lloyd *lloyd, size_t cluster, size_t column) {
    const size_t place =
        lloyd->sample->has_missing ? cluster * lloyd->points->columns + column : cluster;
    double mass = 0;
    for (size_t chunk = 0; chunk < lloyd->chunk_count; chunk++) {
        mass += lloyd->chunks[chunk].tally.masses[place];
    }
    return mass > lloyd->least_mass ? mass : 0;
}

static inline double row_squared_distance(const Lloyd *lloyd, size_t row) {
    const double *centroid = matrix_row(&lloyd->centroids.exact, (size_t)lloyd->labels[row]);
    return assignment_distance(lloyd->sample, row, centroid);
}

static size_t first_empty_cluster(const Lloyd *lloyd) {
    size_t cluster = 0;
    while (cluster < lloyd->clusters && lloyd_size(lloyd, cluster) > 0) {
        cluster++;
    }
    return cluster;
}

static size_t worst_served_row(const Lloyd *lloyd) {
    size_t worst = 0;
    double highest = 0;
    for (size_t row = 0; row < lloyd->points->rows; row++) {
        const double squared = row_squared_distance(lloyd, row);
        if (squared > highest) {
            highest = squared;
            worst = row;
        }
    }
    return worst;
}

Status lloyd_assign_to_all(Lloyd *lloyd, Task *task) {
    TRY(lloyd_assign(lloyd, task));
    size_t changed = lloyd->changed;

    /* A centroid keeps the row that it was moved onto, so none needs moving twice. */
    for (size_t attempt = 0; attempt < lloyd->clusters; attempt++) {
        const size_t empty = first_empty_cluster(lloyd);
        if (empty == lloyd->clusters) {
            break;
        }
        const double *position = matrix_row(&lloyd->points->exact, worst_served_row(lloyd));
        note_shift(lloyd, empty,
                   metric_squared_distance(position, matrix_row(&lloyd->centroids.exact, empty),
                                           lloyd->points->columns));
        place(lloyd, empty, position);
        expire_all_rows(lloyd);
        TRY(lloyd_assign(lloyd, task));
        changed += lloyd->changed;
    }
    lloyd->changed = size_min(changed, lloyd->points->rows);
    return STATUS_OK;
}

double lloyd_move(Lloyd *lloyd) {
    const size_t columns = lloyd->points->columns;
    double total = 0;
    double longest = 0;
    double second_longest = 0;

    for (size_t cluster = 0; cluster < lloyd->clusters; cluster++) {
        const double *anchor = matrix_row(&lloyd->anchors, cluster);
        double *centroid = matrix_row(&lloyd->centroids.exact, cluster);

        double shift = 0;
        double mass = 0;
        for (size_t column = 0; column < columns; column++) {
            mass = column == 0 || lloyd->sample->has_missing ? lloyd_mass(lloyd, cluster, column)
                                                             : mass;
            double sum = 0;
            for (size_t chunk = 0; chunk < lloyd->chunk_count; chunk++) {
                sum += lloyd->chunks[chunk].tally.sums[cluster * columns + column];
            }
            const double mean = anchor[column] + (mass > 0 ? sum / mass : 0);
            shift += (mean - centroid[column]) * (mean - centroid[column]);
            centroid[column] = mean;
        }
        pack_centroid(lloyd, cluster);
        note_shift(lloyd, cluster, shift);

        total += shift;
        second_longest = fmax(second_longest, fmin(longest, shift));
        longest = fmax(longest, shift);
    }
    lloyd->hamerly.drift += (sqrt(longest) + sqrt(second_longest)) * lloyd->points->scale;
    return total;
}

static Status measure_chunk(void *context, size_t begin, size_t end, UNUSED Task *task) {
    const Lloyd *lloyd = context;
    double *within = lloyd->chunks[begin / lloyd->chunk_rows].within;

    memset(within, 0, lloyd->clusters * sizeof *within);
    for (size_t row = begin; row < end; row++) {
        within[lloyd->labels[row]] +=
            sample_weight(lloyd->sample, row) * row_squared_distance(lloyd, row);
    }
    return STATUS_OK;
}

Status lloyd_measure(Lloyd *lloyd, double *inertia, double *within, Task *task) {
    TRY(parallel_blocks(task, lloyd->points->rows, lloyd->chunk_rows, measure_chunk, lloyd));

    *inertia = 0;
    for (size_t cluster = 0; cluster < lloyd->clusters; cluster++) {
        double sum = 0;
        for (size_t chunk = 0; chunk < lloyd->chunk_count; chunk++) {
            sum += lloyd->chunks[chunk].within[cluster];
        }
        *inertia += sum;
        if (within != NULL) {
            within[cluster] = sum;
        }
    }
    return STATUS_OK;
}
