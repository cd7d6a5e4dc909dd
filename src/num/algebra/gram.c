/* Sums of products of a table's columns. The rows are cut into groups with a sum each, by the shape
 * alone. The sums are cut into squares to suit the threads, which changes no order of addition. */
#include "num/algebra.h"

#include "base/macros.h"
#include "base/parallel.h"
#include "lattice_kernel.h"
#include "rows_kernel.h"

enum {
    GUIDING_ROWS = 128,
    BLOCK_ROWS = 128,
    LATTICE_BLOCK_ROWS = 480,
    GROUP_ROWS = 2048,
    MOST_GROUPS = 64,
    SUM_BYTES = 20 << 20,
    BAND_MULTIPLE = 96,
    WIDEST_BAND = 10 * BAND_MULTIPLE,
    SQUARES_PER_THREAD = 2,
    MIRRORED_ROWS = 32,
    CORRECTED_ROWS = 256,

    /* With fewer, looking for a lattice costs as much as it saves. */
    LEAST_LATTICE_COLUMNS = 96,
    LEAST_LATTICE_ROWS = 512,
};

_Static_assert(BAND_MULTIPLE % ALGEBRA_PANEL_MULTIPLE == 0 &&
                   BAND_MULTIPLE % LATTICE_PANEL_MULTIPLE == 0,
               "A band holds whole panels");
_Static_assert((int)LATTICE_BLOCK_ROWS <= (int)LATTICE_MOST_ROWS &&
                   LATTICE_BLOCK_ROWS * sizeof(int16_t) <= BLOCK_ROWS * sizeof(double),
               "A block's sums fit their integers, and its steps fit the buffers");

typedef struct Gram {
    const Matrix *matrix;
    const double *centre;
    const Lattice *lattice; /* NULL unless the sums are to be taken in its steps */
    atomic_bool off_lattice;

    const RowKernels *kernels;
    const LatticeKernels *lattice_kernels;
    size_t band;
    size_t groups;
    Matrix sums[MOST_GROUPS]; /* a padded lower triangle, and under it the columns' totals */
    Matrix buffers;           /* two rows for each thread */

    double *totals; /* of each centred column */
    Matrix products;
} Gram;

/* One block of rows, in the columns of one square of the sums. */
typedef struct Block {
    Window down;
    Window across;
    void *down_panels;
    void *across_panels; /* the same as down_panels on the diagonal */
    double *sums;
    double *totals;
    size_t stride;
} Block;

static void add_block(const Gram *gram, const Block *block) {
    const RowKernels *kernels = gram->kernels;
    const Window *down = &block->down;
    kernels->pack(down, block->down_panels);
    if (block->across_panels == block->down_panels) {
        kernels->add_columns(block->down_panels, down->columns, down->rows, block->totals);
    } else {
        kernels->pack(&block->across, block->across_panels);
    }
    kernels->add_products(block->down_panels, down->columns, block->across_panels,
                          block->across.columns, down->rows, block->sums, block->stride);
}

static void add_lattice_block(Gram *gram, const Block *block) {
    const LatticeKernels *kernels = gram->lattice_kernels;
    const Window *down = &block->down;
    const bool diagonal = block->across_panels == block->down_panels;
    if (!kernels->pack(down, gram->lattice, block->down_panels) ||
        (!diagonal && !kernels->pack(&block->across, gram->lattice, block->across_panels))) {
        gram->off_lattice = true;
        return;
    }
    if (diagonal) {
        kernels->add_columns(block->down_panels, down->columns, down->rows, block->totals);
    }
    kernels->add_products(block->down_panels, down->columns, block->across_panels,
                          block->across.columns, down->rows, block->sums, block->stride);
}

static Status sum_square(void *context, size_t index, Task *task) {
    Gram *gram = context;
    const Matrix *matrix = gram->matrix;
    const size_t bands = size_blocks(matrix->columns, gram->band);
    const size_t group = index % gram->groups;
    const size_t top = index / gram->groups % bands * gram->band;
    const size_t left = index / gram->groups / bands * gram->band;
    if (left > top) {
        return STATUS_OK;
    }

    const Matrix *sums = &gram->sums[group];
    Block block = {
        .down = {matrix, gram->centre, 0, 0, top, size_min(gram->band, matrix->columns - top)},
        .across = {matrix, gram->centre, 0, 0, left, size_min(gram->band, matrix->columns - left)},
        .down_panels = matrix_row(&gram->buffers, 2 * task->worker),
        .across_panels = matrix_row(&gram->buffers, 2 * task->worker + (left != top)),
        .sums = matrix_row(sums, top) + left,
        .totals = matrix_row(sums, sums->columns) + top,
        .stride = sums->columns,
    };
    const size_t block_rows = gram->lattice != NULL ? LATTICE_BLOCK_ROWS : BLOCK_ROWS;
    const size_t end = matrix->rows * (group + 1) / gram->groups;

    for (size_t row = matrix->rows * group / gram->groups; row < end && !gram->off_lattice;
         row += block_rows) {
        block.down.first_row = block.across.first_row = row;
        block.down.rows = block.across.rows = size_min(block_rows, end - row);
        if (gram->lattice != NULL) {
            add_lattice_block(gram, &block);
        } else {
            add_block(gram, &block);
        }
        TRY(task_check(task));
    }
    return STATUS_OK;
}

/* Adds up the groups for some rows of the lower triangle, and mirrors them. */
static Status join_groups(void *context, size_t begin, size_t end, UNUSED Task *task) {
    const Gram *gram = context;
    for (size_t row = begin; row < end; row++) {
        double *products = matrix_row(&gram->products, row);
        for (size_t group = 0; group < gram->groups; group++) {
            const Matrix *sums = &gram->sums[group];
            algebra_add_multiple(products, 1, matrix_row(sums, row), row + 1);
            gram->totals[row] += matrix_row(sums, sums->columns)[row];
        }
        if (gram->lattice != NULL) {
            const double *steps = gram->lattice->steps;
            gram->totals[row] *= steps[row];
            for (size_t column = 0; column <= row; column++) {
                products[column] *= steps[row] * steps[column];
            }
        }
    }

    for (size_t column = 0; column < end; column++) {
        for (size_t row = size_max(begin, column + 1); row < end; row++) {
            matrix_row(&gram->products, column)[row] = matrix_row(&gram->products, row)[column];
        }
    }
    return STATUS_OK;
}

/* A power of two, which shares out evenly among the usual numbers of threads. */
static size_t count_groups(const Matrix *matrix) {
    const size_t sum_bytes = size_max(matrix->columns * matrix->columns, 1) * sizeof(double);
    const size_t most = size_min(SUM_BYTES / sum_bytes, matrix->rows / GROUP_ROWS);
    size_t groups = 1;
    while (2 * groups <= size_min(most, MOST_GROUPS)) {
        groups *= 2;
    }
    return groups;
}

/* Each square packs its own columns, so bands are as wide as keeps the threads busy. */
static size_t choose_band(size_t columns, size_t groups, size_t threads) {
    const size_t wanted = threads > 1 ? SQUARES_PER_THREAD * threads : 1;
    size_t bands = size_max(size_blocks(columns, WIDEST_BAND), 1);
    while (groups * bands * bands < wanted) {
        bands++;
    }
    return size_max(size_blocks(columns, bands * BAND_MULTIPLE), 1) * BAND_MULTIPLE;
}

/* Fills the totals and the products, unless a value turns out to be off the lattice. */
static Status sum_products(Gram *gram, Task *task) {
    const size_t columns = gram->matrix->columns;
    const size_t panel = gram->lattice != NULL ? LATTICE_PANEL_MULTIPLE : ALGEBRA_PANEL_MULTIPLE;
    const size_t padded = size_blocks(columns, panel) * panel;
    gram->kernels = KERNEL_CHOOSE(row_kernels);
    gram->lattice_kernels = KERNEL_CHOOSE(lattice_kernels);
    gram->groups = count_groups(gram->matrix);
    gram->band = choose_band(columns, gram->groups, task->threads);
    gram->off_lattice = false;

    SCRATCH(scratch);
    const size_t bands = size_blocks(columns, gram->band);
    const size_t squares = bands * bands * gram->groups;
    const size_t buffered = size_min(BLOCK_ROWS, gram->matrix->rows) * size_min(gram->band, padded);
    gram->buffers = matrix_create(scratch, 2 * size_min(task->threads, squares), buffered);
    for (size_t group = 0; group < gram->groups; group++) {
        gram->sums[group] = matrix_create(scratch, padded + 1, padded);
    }
    TRY(arena_check(scratch, &task->error));

    TRY(parallel_each_staged(task, "multiplying the features", squares, sum_square, gram));
    return gram->off_lattice ? STATUS_OK
                             : parallel_blocks(task, columns, MIRRORED_ROWS, join_groups, gram);
}

Status algebra_gram(const Matrix *matrix, const double *centre, Arena *arena, Matrix *gram,
                    Task *task) {
    SCRATCH(scratch);
    *gram = matrix_create(arena, matrix->columns, matrix->columns);
    Gram job = {
        .matrix = matrix,
        .centre = centre != NULL ? centre : ARENA_ARRAY(scratch, double, matrix->columns),
        .totals = ARENA_ARRAY(scratch, double, matrix->columns),
        .products = *gram,
    };
    TRY(arena_check(scratch, &task->error));
    TRY(arena_check(arena, &task->error));
    return sum_products(&job, task);
}

/* The means of some rows are near enough to centre on, and the rest is corrected afterwards. */
static Status guess_means(const Matrix *matrix, double *means, Task *task) {
    uint32_t rows[GUIDING_ROWS];
    const size_t count = size_min(GUIDING_ROWS, matrix->rows);
    for (size_t index = 0; index < count; index++) {
        rows[index] = (uint32_t)((2 * index + 1) * matrix->rows / (2 * count));
    }
    SCRATCH(scratch);
    const Matrix guide = matrix_take_rows(scratch, matrix, rows, count);
    TRY(arena_check(scratch, &task->error));
    return algebra_means(&guide, means, task);
}

static Status correct_centre(void *context, size_t begin, size_t end, UNUSED Task *task) {
    const Gram *gram = context;
    const double per_row = 1 / (double)size_max(gram->matrix->rows, 1);
    for (size_t row = begin; row < end; row++) {
        double *products = matrix_row(&gram->products, row);
#pragma omp simd
        for (size_t column = 0; column < gram->products.columns; column++) {
            products[column] -= gram->totals[row] * gram->totals[column] * per_row;
        }
    }
    return STATUS_OK;
}

Status algebra_centred_gram(const Matrix *matrix, double *means, Arena *arena, Matrix *gram,
                            Task *task) {
    SCRATCH(scratch);
    *gram = matrix_create(arena, matrix->columns, matrix->columns);
    Gram job = {
        .matrix = matrix,
        .totals = ARENA_ARRAY(scratch, double, matrix->columns),
        .products = *gram,
    };
    TRY(arena_check(scratch, &task->error));
    TRY(arena_check(arena, &task->error));
    TRY(guess_means(matrix, means, task));

    Lattice lattice = {0};
    if (matrix->columns >= LEAST_LATTICE_COLUMNS && matrix->rows >= LEAST_LATTICE_ROWS) {
        TRY(lattice_find(matrix, means, scratch, &lattice, task));
    }
    if (lattice.exists) {
        job.lattice = &lattice;
        job.centre = lattice.centres;
        TRY(sum_products(&job, task));
    }
    if (!lattice.exists || job.off_lattice) {
        job.lattice = NULL;
        job.centre = means;
        TRY(sum_products(&job, task));
    }

    for (size_t column = 0; column < matrix->columns; column++) {
        means[column] = job.centre[column] + job.totals[column] / (double)size_max(matrix->rows, 1);
    }
    return parallel_blocks(task, matrix->columns, CORRECTED_ROWS, correct_centre, &job);
}

Status algebra_covariance(const Matrix *matrix, double *means, Arena *arena, Matrix *covariance,
                          Task *task) {
    SCRATCH(scratch);
    double *centre = means != NULL ? means : ARENA_ARRAY(scratch, double, matrix->columns);
    TRY(arena_check(scratch, &task->error));
    TRY(algebra_centred_gram(matrix, centre, arena, covariance, task));

    const double divisor = (double)(size_max(matrix->rows, 2) - 1);
    for (size_t index = 0; index < matrix->columns * matrix->columns; index++) {
        covariance->values[index] /= divisor;
    }
    return STATUS_OK;
}
