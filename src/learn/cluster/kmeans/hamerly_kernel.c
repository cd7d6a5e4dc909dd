/* Assignment with one bound for each row. A row that is due is screened against every centroid.
 *
 * Hamerly, G. (2010). Making k-means even faster. Proceedings of the 2010 SIAM International
 * Conference on Data Mining, 130-140. */
#include "num/vector/magnitudes.h"
#include "passes.h"

enum {
    CLOSE_CALL = -1,
    SECTION_BATCHES = 64,
    SECTION_ROWS = SECTION_BATCHES * ASSIGNMENT_BATCH,
    EXPIRIES_AHEAD = 1024,
    PICKING_COST = 10, /* picking a row out takes as long as screening it for this many centroids */
};

/* The two least squared distances of each row. Their lowest bits hold their centroid's number, so
 * that it travels through the minima at no further cost. */
typedef struct Leaders {
    Floats best[TILE_VECTORS];
    Floats second[TILE_VECTORS];
} Leaders;

VECTOR_INLINE void challenge(Leaders *leaders, const Points *centroids, const Points *points,
                             size_t first_row, size_t first_centroid, size_t count,
                             int32_t number_mask, bool has_missing) {
    const Tile tile = screen_tile(centroids, first_centroid, points, first_row, has_missing);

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
                                   int32_t number_mask, bool has_missing) {
    Leaders leaders;
    VECTOR_UNROLL
    for (size_t vector = 0; vector < TILE_VECTORS; vector++) {
        leaders.best[vector] = floats_splat(FLT_MAX);
        leaders.second[vector] = floats_splat(FLT_MAX);
    }

    const size_t clusters = centroids->rows;
    size_t centroid = 0;
    for (; centroid + TILE_ROWS <= clusters; centroid += TILE_ROWS) {
        challenge(&leaders, centroids, points, first_row, centroid, TILE_ROWS, number_mask,
                  has_missing);
    }

    /* With a constant count, the compiler drops the rows of the tile that are not read. */
    if (clusters - centroid == 1) {
        challenge(&leaders, centroids, points, first_row, centroid, 1, number_mask, has_missing);
    } else if (clusters - centroid == 2) {
        challenge(&leaders, centroids, points, first_row, centroid, 2, number_mask, has_missing);
    } else if (clusters - centroid == 3) {
        challenge(&leaders, centroids, points, first_row, centroid, 3, number_mask, has_missing);
    }
    return leaders;
}

/* Up to ASSIGNMENT_BATCH rows, either where they lie or picked out. The arrays start at `begin`. */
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
    return count < ASSIGNMENT_BATCH ? ((uint64_t)1 << count) - 1 : UINT64_MAX;
}

/* Fills the proposals and the expiries. Returns a bit for each row whose proposal is not simply the
 * label that it has. */
VECTOR_INLINE uint64_t screen_rows(const Assignment *assignment, const Batch *batch,
                                   bool has_missing) {
    const Points points = *batch->points;
    const Points centroids = *assignment->centroids;
    const int32_t number_mask = (int32_t)(UINT32_MAX >> __builtin_clz((unsigned)centroids.rows));
    const float drift = (float)assignment->hamerly.drift;

    /* A centroid at squared distance c from a row of norm n has a norm of at most 2 n + 2 c. A
     * leader may be off by the error that follows from this, and by the bits that its number took.
     */
    const float least_error = points_error(&points, 0, 0);
    const float per_norm = points_error(&points, 1, 2);
    const float per_square = points_error(&points, 0, 2) + (float)(number_mask + 9) * 0x1p-23F;

    uint64_t notable = 0;
    for (size_t first = 0; first < batch->count; first += TILE_WIDTH) {
        const Leaders leaders =
            find_leaders(&centroids, &points, batch->begin + first, number_mask, has_missing);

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

static uint64_t screen_batch(const Assignment *assignment, const Batch *batch) {
    return assignment->sample->has_missing ? screen_rows(assignment, batch, true)
                                           : screen_rows(assignment, batch, false);
}

static int32_t settle(const Assignment *assignment, size_t row) {
    Contest contest = {0, (double)INFINITY};
    for (size_t cluster = 0; cluster < assignment->centroids->rows; cluster++) {
        contend(&contest, assignment, row, cluster);
    }
    return contest.label;
}

static size_t move_rows(const Assignment *assignment, const Section *section) {
    size_t changed = 0;
    for (size_t first = 0; first < section->end - section->begin; first += ASSIGNMENT_BATCH) {
        for (uint64_t bits = section->notable[first / ASSIGNMENT_BATCH]; bits != 0;
             bits &= bits - 1) {
            const size_t place = first + (size_t)__builtin_ctzll(bits);
            const size_t row = section->begin + place;
            const int32_t proposal = section->proposals[place];
            changed += move_row(assignment, row,
                                proposal == CLOSE_CALL ? settle(assignment, row) : proposal);
        }
    }
    return changed;
}

/* Asks for a row that is about to move. If it is long, the processor sees to the middle. */
VECTOR_INLINE void fetch_notable(const Assignment *assignment, size_t row) {
    const Matrix *matrix = &assignment->sample->matrix;
    __builtin_prefetch(matrix_row(matrix, row));
    __builtin_prefetch(matrix_row(matrix, row) + matrix->columns - 1);
}

static uint64_t screen_in_place(const Assignment *assignment, size_t begin, size_t count,
                                Section *section) {
    for (size_t row = begin; row < begin + count; row += POINTS_BLOCK) {
        fetch_ahead(assignment->points, row + FETCHED_ROWS_AHEAD);
    }
    const Batch batch = {
        .points = assignment->points,
        .begin = begin,
        .count = count,
        .labels = assignment->labels + begin,
        .expiries = assignment->hamerly.expiries + begin,
        .proposals = section->proposals + (begin - section->begin),
    };
    const uint64_t notable = screen_batch(assignment, &batch);
    for (uint64_t bits = fits_in_cache(batch.points) ? 0 : notable; bits != 0; bits &= bits - 1) {
        fetch_notable(assignment, begin + (size_t)__builtin_ctzll(bits));
    }
    return notable;
}

static void screen_picked(const Assignment *assignment, const uint32_t *rows, size_t count,
                          Section *section) {
    const Points *points = assignment->points;
    float norms[ASSIGNMENT_BATCH] = {0};
    float expiries[ASSIGNMENT_BATCH];
    int32_t proposals[ASSIGNMENT_BATCH];
    int32_t labels[ASSIGNMENT_BATCH] = {0};
    const Points picked = {.columns = points->columns, .values = assignment->spare, .norms = norms};

    tile_gather(points, rows, count, &picked);
    for (size_t index = 0; index < count; index++) {
        norms[index] = points->norms[rows[index]];
        labels[index] = assignment->labels[rows[index]];
    }

    const Batch batch = {&picked, 0, count, labels, expiries, proposals};
    for (uint64_t bits = screen_batch(assignment, &batch); bits != 0; bits &= bits - 1) {
        const size_t index = (size_t)__builtin_ctzll(bits);
        const size_t place = rows[index] - section->begin;
        fetch_notable(assignment, rows[index]);
        section->notable[place / ASSIGNMENT_BATCH] |= (uint64_t)1 << place % ASSIGNMENT_BATCH;
        section->proposals[place] = proposals[index];
    }
    for (size_t index = 0; index < count; index++) {
        assignment->hamerly.expiries[rows[index]] = expiries[index];
    }
}

/* A bit for each row that the drift may have brought nearer to another centroid. */
VECTOR_INLINE uint64_t find_due(const float *expiries, size_t count, float drift) {
    uint64_t safe = 0;
    VECTOR_UNROLL
    for (size_t lane = 0; lane < ASSIGNMENT_BATCH; lane += FLOAT_LANES) {
        safe |= (uint64_t)floats_bits_above(floats_load(expiries + lane), floats_splat(drift))
                << lane;
    }
    return ~safe & lowest_bits(count);
}

VECTOR_INLINE void fetch_expiries(const Assignment *assignment, size_t first) {
    const size_t end = size_min(first + ASSIGNMENT_BATCH, assignment->points->rows);
    for (size_t row = first; row < end; row += FLOAT_SPAN) {
        __builtin_prefetch(assignment->hamerly.expiries + row);
    }
}

VECTOR_INLINE void fetch_picked(const Assignment *assignment, size_t row) {
    __builtin_prefetch(assignment->labels + row);
    __builtin_prefetch(assignment->points->norms + row);
    fetch_ahead(assignment->points, row);
}

static void screen_section(const Assignment *assignment, Section *section) {
    const float drift =
        (float)assignment->hamerly.drift * (1 + 0x1p-21F); /* more than rounding took */
    const size_t clusters = assignment->centroids->rows;
    const size_t most_picked = ASSIGNMENT_BATCH * clusters / (clusters + PICKING_COST);
    const bool is_cached = fits_in_cache(assignment->points);
    uint32_t waiting[2 * ASSIGNMENT_BATCH];
    size_t waiting_count = 0;
    memset(section->notable, 0, sizeof section->notable);

    for (size_t first = section->begin; first < section->end; first += ASSIGNMENT_BATCH) {
        const size_t count = size_min(ASSIGNMENT_BATCH, section->end - first);
        if (!is_cached) {
            fetch_expiries(assignment, first + EXPIRIES_AHEAD);
        }
        uint64_t due = find_due(assignment->hamerly.expiries + first, count, drift);
        if ((size_t)__builtin_popcountll(due) > most_picked) {
            section->notable[(first - section->begin) / ASSIGNMENT_BATCH] =
                screen_in_place(assignment, first, count, section);
            continue;
        }

        for (; due != 0; due &= due - 1) {
            waiting[waiting_count] = (uint32_t)first + (uint32_t)__builtin_ctzll(due);
            if (!is_cached) {
                fetch_picked(assignment, waiting[waiting_count]);
            }
            waiting_count++;
        }
        if (waiting_count >= ASSIGNMENT_BATCH) {
            waiting_count -= ASSIGNMENT_BATCH;
            screen_picked(assignment, waiting + waiting_count, ASSIGNMENT_BATCH, section);
        }
    }
    if (waiting_count > 0) {
        screen_picked(assignment, waiting, waiting_count, section);
    }
}

static size_t assign_rows(const Assignment *assignment, size_t begin, size_t end) {
    size_t changed = 0;
    Section section;
    for (section.begin = begin; section.begin < end; section.begin = section.end) {
        section.end = size_min(section.begin + SECTION_ROWS, end);
        screen_section(assignment, &section);
        changed += move_rows(assignment, &section);
    }
    return changed;
}

const AssignmentKernels KERNEL_NAME(hamerly_kernels) = {assign_rows};
