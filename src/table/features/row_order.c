#include "table/features/row_order.h"

#include "base/macros.h"
#include "base/parallel.h"
#include "base/sort.h"
#include "table/summary.h"

enum {
    BUCKETS = 256,
    TILE_ROWS = 64,
    ABREAST = 8, /* values in a cache line */
    GATHERED_CELLS = 1 << 17,
};

typedef struct Sorting {
    const FilledColumns *columns;
    size_t count;
    uint32_t *order;
    uint64_t *keys; /* twice the count: the second half is spare */
    uint32_t *spare_order;
    uint32_t starts[BUCKETS + 2];
} Sorting;

/* Places in the order whose rows agree in every column before `column`. */
typedef struct Tie {
    uint32_t begin;
    uint32_t end;
    uint32_t column;
} Tie;

typedef struct Gathering {
    const FilledColumns *columns;
    const uint32_t *places; /* by table row: its row of the matrix + 1, or 0 */
    const Matrix *matrix;
} Gathering;

/* Rows of the table that are copied together, and where they go. */
typedef struct Tile {
    size_t count;
    size_t sources[TILE_ROWS];
    double *targets[TILE_ROWS];
} Tile;

static double fill_of(const FilledColumns *columns, size_t column) {
    return columns->fills != NULL ? columns->fills[column] : (double)NAN;
}

/* Adding zero turns -0 into 0, so that equal rows are equal bit for bit. */
static inline double filled(double value, double fill) {
    return (isnan(value) ? fill : value) + 0.0;
}

static inline size_t bucket_of(double value, double low, double density) {
    const double place = (value / 2 - low / 2) * density;
    return place <= 0 ? 0 : place < BUCKETS ? (size_t)place : BUCKETS - 1;
}

/* Cuts the first column's range into equal parts, which threads can then sort on their own. */
static void spread_over_buckets(Sorting *sorting, RowSet rows) {
    const Column *first = sorting->columns->list.columns[0];
    const double fill = fill_of(sorting->columns, 0);
    const Summary extent = summary_extent(first, rows);
    const double density = BUCKETS / (extent.max / 2 - extent.min / 2);
    uint32_t *buckets = sorting->spare_order;

    for (size_t index = 0; index < rows.count; index++) {
        const double value = filled(first->numbers[rows.rows[index]], fill);
        buckets[index] = (uint32_t)bucket_of(value, extent.min, density);
    }
    sort_into_buckets(buckets, rows.rows, rows.count, BUCKETS, sorting->starts, sorting->order);
}

static void sort_tie(const Sorting *sorting, Tie tie) {
    const double *numbers = sorting->columns->list.columns[tie.column]->numbers;
    const double fill = fill_of(sorting->columns, tie.column);
    uint64_t *keys = sorting->keys + tie.begin;
    uint32_t *order = sorting->order + tie.begin;

    for (size_t index = 0; index < tie.end - tie.begin; index++) {
        keys[index] = sort_key(filled(numbers[order[index]], fill));
    }
    sort_pairs(keys, order, tie.end - tie.begin, keys + sorting->count,
               sorting->spare_order + tie.begin);
}

static Status sort_bucket(void *context, size_t bucket, Task *task) {
    const Sorting *sorting = context;
    const Tie whole = {sorting->starts[bucket], sorting->starts[bucket + 1], 0};
    SCRATCH(scratch);

    /* Waiting ties never overlap, and each has two rows or more. */
    Tie *waiting = ARENA_ARRAY(scratch, Tie, (whole.end - whole.begin) / 2 + 1);
    TRY(arena_check(scratch, &task->error));
    size_t waiting_count = 0;
    waiting[waiting_count++] = whole;

    while (waiting_count > 0) {
        const Tie tie = waiting[--waiting_count];
        sort_tie(sorting, tie);
        if (tie.end - tie.begin > TILE_ROWS) {
            TRY(task_check(task));
        }
        if (tie.column + 1 == sorting->columns->list.count) {
            continue;
        }
        for (uint32_t begin = tie.begin, end = begin; begin < tie.end; begin = end) {
            while (end < tie.end && sorting->keys[end] == sorting->keys[begin]) {
                end++;
            }
            if (end - begin > 1) {
                waiting[waiting_count++] = (Tie){begin, end, tie.column + 1};
            }
        }
    }
    return STATUS_OK;
}

Status row_order_sort(const FilledColumns *columns, RowSet rows, uint32_t *order, Task *task) {
    SCRATCH(scratch);
    Sorting sorting = {
        .columns = columns,
        .count = rows.count,
        .keys = ARENA_ARRAY(scratch, uint64_t, 2 * rows.count),
        .spare_order = ARENA_ARRAY(scratch, uint32_t, rows.count),
    };
    TRY(arena_check(scratch, &task->error));

    sorting.order = order;
    spread_over_buckets(&sorting, rows);
    return parallel_each(task, BUCKETS, sort_bucket, &sorting);
}

/* Copies a few columns abreast, and meanwhile fetches the next few. */
static inline void gather_columns(const FilledColumns *columns, size_t first, size_t width,
                                  const Tile *tile) {
    const double *numbers[ABREAST];
    const double *ahead[ABREAST];
    double fills[ABREAST];
    for (size_t lane = 0; lane < width; lane++) {
        const size_t later = size_min(first + ABREAST + lane, columns->list.count - 1);
        numbers[lane] = columns->list.columns[first + lane]->numbers;
        ahead[lane] = columns->list.columns[later]->numbers;
        fills[lane] = fill_of(columns, first + lane);
    }

    for (size_t index = 0; index < tile->count; index++) {
        const size_t source = tile->sources[index];
        double *target = tile->targets[index] + first;
        __builtin_prefetch(ahead[index % width] + source);
        __builtin_prefetch(target + width, 1);
#pragma GCC unroll 8
        for (size_t lane = 0; lane < width; lane++) {
            target[lane] = filled(numbers[lane][source], fills[lane]);
        }
    }
}

/* Reads the columns in the table's order and scatters whole rows, which misses the cache once a
 * row where following the matrix's order would miss it once a cell. */
static Status gather_block(void *context, size_t begin, size_t end, Task *task) {
    const Gathering *gathering = context;
    const FilledColumns *columns = gathering->columns;

    while (begin < end) {
        Tile tile;
        for (tile.count = 0; begin < end && tile.count < TILE_ROWS; begin++) {
            if (gathering->places[begin] != 0) {
                double *target = matrix_row(gathering->matrix, gathering->places[begin] - 1);
                __builtin_prefetch(target, 1);
                tile.sources[tile.count] = begin;
                tile.targets[tile.count++] = target;
            }
        }
        size_t column = 0;
        for (; column + ABREAST <= columns->list.count; column += ABREAST) {
            gather_columns(columns, column, ABREAST, &tile);
        }
        for (; column < columns->list.count; column++) {
            gather_columns(columns, column, 1, &tile);
        }
    }
    return task_check(task);
}

Status row_order_gather(const FilledColumns *columns, const uint32_t *order, const Matrix *matrix,
                        Task *task) {
    const size_t table_rows = columns->list.columns[0]->rows;
    SCRATCH(scratch);
    uint32_t *places = ARENA_ARRAY(scratch, uint32_t, table_rows);
    TRY(arena_check(scratch, &task->error));
    for (size_t row = 0; row < matrix->rows; row++) {
        places[order[row]] = (uint32_t)row + 1;
    }

    Gathering gathering = {columns, places, matrix};
    const size_t block_size = size_max(GATHERED_CELLS / matrix->columns, TILE_ROWS);
    return parallel_blocks(task, table_rows, block_size, gather_block, &gathering);
}
