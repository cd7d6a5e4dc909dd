#include "kmeans_kernel.h"

#include "base/macros.h"
#include "num/tile.h"
#include "num/vector/magnitudes.h"

_Static_assert((int)KMEANS_TRIALS == (int)TILE_ROWS, "a survey weighs one tile of candidates");

enum {
    CLOSE_CALL = -1,
    SECTION_BATCHES = 64,
    SECTION_ROWS = SECTION_BATCHES * KMEANS_BATCH,
    CACHED_VALUES = 1 << 21,
    FETCHED_COLUMNS = 16, /* by then the processor has seen the stride */
    FETCHED_ROWS_AHEAD = 128,
    PICKING_COST = 10, /* picking a row out takes as long as screening it for this many centroids */
};

/* Asks for a row's block of columns from memory, if the points are too many for the cache. */
VECTOR_INLINE void fetch_ahead(const Points *points, size_t row) {
    if (points->rows * points->columns < CACHED_VALUES || row >= points->rows) {
        return;
    }
    const float *values = points_at(points, row);
    for (size_t column = 0; column < size_min(points->columns, FETCHED_COLUMNS); column++) {
        __builtin_prefetch(values + column * POINTS_BLOCK);
    }
}

/* ---- Placing centroids */

/* Adds a tile's rows to the potentials, from part `first_part` of their spans on. */
VECTOR_INLINE void survey_tile(const Survey *survey, const TileQueries *newest,
                               const TileQueries *candidates, size_t first, size_t first_part,
                               Floats potentials[TILE_ROWS][VECTOR_PARTS]) {
    fetch_ahead(survey->points, first + FETCHED_ROWS_AHEAD);

    /* Only the first row of this tile is read, so the compiler drops the rest. */
    const Tile from_newest = tile_squared(newest, survey->points, first);
    const Tile tile = tile_squared(candidates, survey->points, first);

    VECTOR_UNROLL
    for (size_t vector = 0; vector < TILE_VECTORS; vector++) {
        float *place = survey->closest + first + vector * FLOAT_LANES;
        Floats closest = magnitudes_min(floats_load(place), from_newest.surrogates[0][vector]);
        closest = magnitudes_max(closest, (Floats){0});
        floats_store(place, closest);

        VECTOR_UNROLL
        for (size_t trial = 0; trial < TILE_ROWS; trial++) {
            Floats left = magnitudes_min(closest, tile.surrogates[trial][vector]);
            if (survey->row_weights != NULL) {
                left *= floats_load(survey->row_weights + first + vector * FLOAT_LANES);
            }
            potentials[trial][(first_part + vector) % VECTOR_PARTS] += left;
        }
    }
}

static void survey_rows(const Survey *survey, size_t begin, size_t end) {
    const Points *points = survey->points;
    TileQueries newest;
    TileQueries candidates;
    for (size_t trial = 0; trial < TILE_ROWS; trial++) {
        newest.values[trial] = points_at(points, survey->newest);
        newest.norms[trial] = points->norms[survey->newest];
        candidates.values[trial] = points_at(points, survey->candidates[trial]);
        candidates.norms[trial] = points->norms[survey->candidates[trial]];
    }

    for (size_t block = begin; block < end; block += KMEANS_SEED_BLOCK) {
        const size_t block_end = size_min(block + KMEANS_SEED_BLOCK, end);
        Floats potentials[TILE_ROWS][VECTOR_PARTS] = {0};

        for (size_t first = block; first < block_end; first += size_max(TILE_WIDTH, FLOAT_SPAN)) {
            VECTOR_UNROLL
            for (size_t part = 0; part < VECTOR_PARTS; part += TILE_VECTORS) {
                survey_tile(survey, &newest, &candidates, first + part * FLOAT_LANES, part,
                            potentials);
            }
        }

        float *sums = survey->potentials + block / KMEANS_SEED_BLOCK * KMEANS_TRIALS;
        VECTOR_UNROLL
        for (size_t trial = 0; trial < TILE_ROWS; trial++) {
            const float sum = floats_total(potentials[trial]);
            sums[trial] = sum > 0 ? sum : 0;
        }
    }
}

/* ---- Assigning rows */

/* The two least squared distances of each row. Their lowest bits hold their centroid's number, so
 * that it travels through the minima at no further cost. */
typedef struct Leaders {
    Floats best[TILE_VECTORS];
    Floats second[TILE_VECTORS];
} Leaders;

VECTOR_INLINE void challenge(Leaders *leaders, const Points *centroids, const Points *points,
                             size_t first_row, size_t first_centroid, size_t count,
                             int32_t number_mask) {
    const TileQueries queries = tile_queries(centroids, first_centroid);
    const Tile tile = tile_screen_squared(&queries, points, first_row);

    VECTOR_UNROLL
    for (size_t query = 0; query < count; query++) {
        const int32_t number = (int32_t)(first_centroid + query);
        VECTOR_UNROLL
        for (size_t vector = 0; vector < TILE_VECTORS; vector++) {
            const Floats squared =
                (Floats)(((Ints)tile.surrogates[query][vector] & ~number_mask) | number);
            const Floats loser = magnitudes_max(leaders->best[vector], squared);
            leaders->second[vector] = magnitudes_min(leaders->second[vector], loser);
            leaders->best[vector] = magnitudes_min(leaders->best[vector], squared);
        }
    }
}

VECTOR_INLINE Leaders find_leaders(const Points *centroids, const Points *points, size_t first_row,
                                   int32_t number_mask) {
    Leaders leaders;
    VECTOR_UNROLL
    for (size_t vector = 0; vector < TILE_VECTORS; vector++) {
        leaders.best[vector] = floats_splat(FLT_MAX);
        leaders.second[vector] = floats_splat(FLT_MAX);
    }

    const size_t clusters = centroids->rows;
    size_t centroid = 0;
    for (; centroid + TILE_ROWS <= clusters; centroid += TILE_ROWS) {
        challenge(&leaders, centroids, points, first_row, centroid, TILE_ROWS, number_mask);
    }

    /* With a constant count, the compiler drops the rows of the tile that are not read. */
    if (clusters - centroid == 1) {
        challenge(&leaders, centroids, points, first_row, centroid, 1, number_mask);
    } else if (clusters - centroid == 2) {
        challenge(&leaders, centroids, points, first_row, centroid, 2, number_mask);
    } else if (clusters - centroid == 3) {
        challenge(&leaders, centroids, points, first_row, centroid, 3, number_mask);
    }
    return leaders;
}

/* Up to KMEANS_BATCH rows, either where they lie or picked out. The arrays start at `begin`. */
typedef struct Batch {
    const Points *points;
    size_t begin;
    size_t count;
    const int32_t *labels;
    float *expiries;
    int32_t *proposals; /* a label, or CLOSE_CALL */
} Batch;

/* Rows whose screening is over before any of them moves. The screen decides which rows are picked
 * out and when, so only moves made afterwards, in order, add up to the same bits at every level. */
typedef struct Section {
    size_t begin;
    size_t end;
    uint64_t notable[SECTION_BATCHES]; /* as from screen_batch */
    int32_t proposals[SECTION_ROWS];   /* of the notable rows */
} Section;

static uint64_t lowest_bits(size_t count) {
    return count < KMEANS_BATCH ? ((uint64_t)1 << count) - 1 : UINT64_MAX;
}

/* Fills the proposals and the expiries. Returns a bit for each row whose proposal is not simply the
 * label that it has. */
static uint64_t screen_batch(const Assignment *assignment, const Batch *batch) {
    const Points points = *batch->points;
    const Points centroids = *assignment->centroids;
    const int32_t number_mask = (int32_t)(UINT32_MAX >> __builtin_clz((unsigned)centroids.rows));
    const float drift = (float)assignment->drift;

    /* A centroid at squared distance c from a row of norm n has a norm of at most 2 n + 2 c. A
     * leader may be off by the error that follows from this, and by the bits that its number took.
     */
    const float least_error = points_error(&points, 0, 0);
    const float per_norm = points_error(&points, 1, 2);
    const float per_square = points_error(&points, 0, 2) + (float)(number_mask + 9) * 0x1p-23F;

    uint64_t notable = 0;
    for (size_t first = 0; first < batch->count; first += TILE_WIDTH) {
        const Leaders leaders =
            find_leaders(&centroids, &points, batch->begin + first, number_mask);

        VECTOR_UNROLL
        for (size_t vector = 0; vector < TILE_VECTORS; vector++) {
            const size_t lane = first + vector * FLOAT_LANES;
            const Floats error =
                floats_load(points.norms + batch->begin + lane) * per_norm + least_error;
            const Floats own = floats_abs(leaders.best[vector]) * (1 + per_square) + error;
            const Floats rival = leaders.second[vector] * (1 - per_square) - error;
            floats_store(batch->expiries + lane, floats_sqrt(rival) - floats_sqrt(own) + drift);

            const Ints close = own >= rival;
            const Ints proposal = ((Ints)leaders.best[vector] & number_mask) | close;
            const Ints differs = (proposal != ints_load(batch->labels + lane)) | close;
            ints_store(batch->proposals + lane, proposal);
            notable |= (uint64_t)ints_bits(differs) << lane;
        }
    }
    return notable & lowest_bits(batch->count);
}

static int32_t settle(const Matrix *centroids, const double *row) {
    size_t nearest = 0;
    double least = (double)INFINITY;
    for (size_t cluster = 0; cluster < centroids->rows; cluster++) {
        const double squared =
            metric_squared_distance(row, matrix_row(centroids, cluster), centroids->columns);
        if (squared < least) {
            least = squared;
            nearest = cluster;
        }
    }
    return (int32_t)nearest;
}

VECTOR_INLINE void add_to_sum(const Tally *tally, const Matrix *anchors, int32_t label,
                              const double *row, double weight) {
    const size_t columns = anchors->columns;
    const double *anchor = matrix_row(anchors, (size_t)label);
    double *sum = tally->sums + (size_t)label * columns;
    tally->masses[label] += weight;
#pragma omp simd
    for (size_t column = 0; column < columns; column++) {
        sum[column] += weight * (row[column] - anchor[column]);
    }
}

/* Returns whether the row changed its cluster. */
VECTOR_INLINE bool move_row(const Assignment *assignment, size_t row, int32_t label,
                            const Tally *tally) {
    const double *values = matrix_row(&assignment->points->exact, row);
    const int32_t old_label = assignment->labels[row];
    if (label == CLOSE_CALL) {
        label = settle(&assignment->centroids->exact, values);
    }
    if (label == old_label) {
        return false;
    }

    const double weight = sample_weight(assignment->sample, row);
    if (old_label >= 0) {
        tally->counts[old_label]--;
        add_to_sum(tally, assignment->anchors, old_label, values, -weight);
    }
    tally->counts[label]++;
    add_to_sum(tally, assignment->anchors, label, values, weight);
    assignment->labels[row] = label;
    return true;
}

static size_t move_rows(const Assignment *assignment, const Section *section, const Tally *tally) {
    size_t changed = 0;
    for (size_t first = 0; first < section->end - section->begin; first += KMEANS_BATCH) {
        for (uint64_t bits = section->notable[first / KMEANS_BATCH]; bits != 0; bits &= bits - 1) {
            const size_t place = first + (size_t)__builtin_ctzll(bits);
            changed +=
                move_row(assignment, section->begin + place, section->proposals[place], tally);
        }
    }
    return changed;
}

static uint64_t screen_in_place(const Assignment *assignment, size_t begin, size_t count,
                                Section *section) {
    const Batch batch = {
        .points = assignment->points,
        .begin = begin,
        .count = count,
        .labels = assignment->labels + begin,
        .expiries = assignment->expiries + begin,
        .proposals = section->proposals + (begin - section->begin),
    };
    return screen_batch(assignment, &batch);
}

/* Four rows at a time, which quarters the stores. The last row fills any spare place. */
VECTOR_INLINE void pack_picked(const Points *points, const uint32_t *rows, size_t count,
                               const Points *picked) {
    const size_t end = points->columns * POINTS_BLOCK;
    for (size_t first = 0; first < count; first += 4) {
        const float *from[4];
        VECTOR_UNROLL
        for (size_t index = 0; index < 4; index++) {
            from[index] = points_at(points, rows[size_min(first + index, count - 1)]);
        }

        float *to = points_at(picked, first);
        for (size_t offset = 0; offset < end; offset += POINTS_BLOCK) {
            const FourFloats values = {from[0][offset], from[1][offset], from[2][offset],
                                       from[3][offset]};
            memcpy(to + offset, &values, sizeof values);
        }
    }
}

static void screen_picked(const Assignment *assignment, const uint32_t *rows, size_t count,
                          Section *section) {
    const Points *points = assignment->points;
    float norms[KMEANS_BATCH] = {0};
    float expiries[KMEANS_BATCH];
    int32_t proposals[KMEANS_BATCH];
    int32_t labels[KMEANS_BATCH] = {0};
    const Points picked = {.columns = points->columns, .values = assignment->spare, .norms = norms};

    pack_picked(points, rows, count, &picked);
    for (size_t index = 0; index < count; index++) {
        norms[index] = points->norms[rows[index]];
        labels[index] = assignment->labels[rows[index]];
    }

    const Batch batch = {&picked, 0, count, labels, expiries, proposals};
    for (uint64_t bits = screen_batch(assignment, &batch); bits != 0; bits &= bits - 1) {
        const size_t index = (size_t)__builtin_ctzll(bits);
        const size_t place = rows[index] - section->begin;
        __builtin_prefetch(matrix_row(&points->exact, rows[index]));
        section->notable[place / KMEANS_BATCH] |= (uint64_t)1 << place % KMEANS_BATCH;
        section->proposals[place] = proposals[index];
    }
    for (size_t index = 0; index < count; index++) {
        assignment->expiries[rows[index]] = expiries[index];
    }
}

/* A bit for each row that the drift may have brought nearer to another centroid. */
VECTOR_INLINE uint64_t find_due(const float *expiries, size_t count, float drift) {
    uint64_t safe = 0;
    for (size_t lane = 0; lane < count; lane += FLOAT_LANES) {
        safe |= (uint64_t)floats_bits_above(floats_load(expiries + lane), floats_splat(drift))
                << lane;
    }
    return ~safe & lowest_bits(count);
}

static void screen_section(const Assignment *assignment, Section *section) {
    const float drift = (float)assignment->drift * (1 + 0x1p-21F); /* more than rounding took */
    const size_t clusters = assignment->centroids->rows;
    const size_t most_picked = KMEANS_BATCH * clusters / (clusters + PICKING_COST);
    uint32_t waiting[2 * KMEANS_BATCH];
    size_t waiting_count = 0;
    memset(section->notable, 0, sizeof section->notable);

    for (size_t first = section->begin; first < section->end; first += KMEANS_BATCH) {
        const size_t count = size_min(KMEANS_BATCH, section->end - first);
        uint64_t due = find_due(assignment->expiries + first, count, drift);
        if ((size_t)__builtin_popcountll(due) > most_picked) {
            section->notable[(first - section->begin) / KMEANS_BATCH] =
                screen_in_place(assignment, first, count, section);
            continue;
        }

        for (; due != 0; due &= due - 1) {
            waiting[waiting_count] = (uint32_t)first + (uint32_t)__builtin_ctzll(due);
            fetch_ahead(assignment->points, waiting[waiting_count++]);
        }
        if (waiting_count >= KMEANS_BATCH) {
            waiting_count -= KMEANS_BATCH;
            screen_picked(assignment, waiting + waiting_count, KMEANS_BATCH, section);
        }
    }
    if (waiting_count > 0) {
        screen_picked(assignment, waiting, waiting_count, section);
    }
}

static size_t assign_rows(const Assignment *assignment, size_t begin, size_t end,
                          const Tally *tally) {
    size_t changed = 0;
    Section section;
    for (section.begin = begin; section.begin < end; section.begin = section.end) {
        section.end = size_min(section.begin + SECTION_ROWS, end);
        screen_section(assignment, &section);
        changed += move_rows(assignment, &section, tally);
    }
    return changed;
}

const KmeansKernels KERNEL_NAME(kmeans_kernels) = {.survey = survey_rows, .assign = assign_rows};
