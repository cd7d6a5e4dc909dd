#include "convolution.h"

#include "base/macros.h"
#include "base/memory.h"

#include <fftw3.h>
#include <math.h>
#include <string.h>

enum {
    SMALLEST_SIZE = 64,
    MARGIN = 8,  /* nodes over which the kernel's kink at the seam dies away */
    COLUMNS = 8, /* complex numbers in a cache line */
    NODES_PER_BLOCK = 8192,
    PLANNER_BYTES = 8 << 20, /* several times what the largest plans take */
};

/* One thread's room for COLUMNS columns, each `column_stride` long. */
typedef struct Columns {
    fftwf_complex *gathered;
    fftwf_complex *waves;
} Columns;

/* A transform in two dimensions is done as lines and then columns. That shares it among threads,
 * and skips the lines that are only padding. */
typedef struct Transforms {
    fftwf_plan line_forward;
    fftwf_plan line_back;
    fftwf_plan column_forward;
    fftwf_plan column_back;
    size_t line_stride;
    size_t column_stride;
    fftwf_complex *spectra; /* of the lines */
    float *response;        /* the kernel's transform, column by column */
    float *blurs;           /* the spline's, along a column */
    Columns *rooms;
} Transforms;

typedef struct Run {
    const Convolution *convolution;
    size_t lines;
} Run;

/* 4, 5, 6 or 7 times a power of two. */
static size_t good_size(size_t nodes) {
    size_t unit = SMALLEST_SIZE / 4;
    while (8 * unit < 2 * nodes + MARGIN) {
        unit *= 2;
    }
    return size_max(SMALLEST_SIZE, size_blocks(2 * nodes + MARGIN, unit) * unit);
}

static Status transform_lines(void *context, size_t begin, size_t end, Task *task) {
    (void)task;
    const Convolution *convolution = ((const Run *)context)->convolution;
    const Transforms *transforms = convolution->transforms;
    for (size_t line = begin; line < end; line++) {
        float *charges = convolution->charges + line * convolution->sizes[0];
        fftwf_execute_dft_r2c(transforms->line_forward, charges,
                              transforms->spectra + line * transforms->line_stride);
        memset(charges, 0, convolution->sizes[0] * sizeof *charges);
    }
    return STATUS_OK;
}

static Status restore_lines(void *context, size_t begin, size_t end, Task *task) {
    (void)task;
    const Convolution *convolution = ((const Run *)context)->convolution;
    const Transforms *transforms = convolution->transforms;
    for (size_t line = begin; line < end; line++) {
        fftwf_execute_dft_c2r(transforms->line_back,
                              transforms->spectra + line * transforms->line_stride,
                              convolution->potentials + line * convolution->sizes[0]);
    }
    return STATUS_OK;
}

/* Copies between COLUMNS columns of the lines' spectra and a thread's room, either way. */
static inline void exchange(const Transforms *transforms, size_t first, size_t lines,
                            fftwf_complex *room, bool gathering) {
    const size_t line_stride = transforms->line_stride;
    const size_t column_stride = transforms->column_stride;
    fftwf_complex *spectra = transforms->spectra + first;

    for (size_t line = 0; line < lines; line++) {
#pragma GCC unroll 8
        for (size_t column = 0; column < COLUMNS; column++) {
            fftwf_complex *shared = spectra + line * line_stride + column;
            fftwf_complex *own = room + column * column_stride + line;
            memcpy(gathering ? own : shared, gathering ? shared : own, sizeof *own);
        }
    }
}

static Status filter_columns(void *context, size_t begin, size_t end, Task *task) {
    const Run *run = context;
    const Transforms *transforms = run->convolution->transforms;
    const Columns *room = &transforms->rooms[task->worker];
    const size_t size = run->convolution->sizes[1];
    float *waves = *room->waves;

    for (size_t first = begin; first < end; first += COLUMNS) {
        exchange(transforms, first, run->lines, room->gathered, true);
        for (size_t column = first; column < size_min(first + COLUMNS, end); column++) {
            fftwf_complex *values = room->gathered + (column - first) * transforms->column_stride;
            const float *response = transforms->response + column * size;
            memset(values + run->lines, 0, (size - run->lines) * sizeof *values);

            fftwf_execute_dft(transforms->column_forward, values, room->waves);
#pragma omp simd
            for (size_t wave = 0; wave < size; wave++) {
                waves[2 * wave] *= response[wave];
                waves[2 * wave + 1] *= response[wave];
            }
            fftwf_execute_dft(transforms->column_back, room->waves, values);
        }
        exchange(transforms, first, run->lines, room->gathered, false);
    }
    return STATUS_OK;
}

/* A cubic B-spline blurs once in spreading a charge and once in reading the potential. */
static float blur(size_t wave, size_t size) {
    const double once = (2 + cos(2 * M_PI * (double)wave / (double)size)) / 3;
    return (float)(once * once);
}

/* The kernel is even, so its first lines stand for the rest. */
static Status transform_kernel_lines(void *context, size_t begin, size_t end, Task *task) {
    const Convolution *convolution = ((const Run *)context)->convolution;
    const size_t size = convolution->sizes[0];
    const double area = (double)convolution->spacing * (double)convolution->spacing;

    for (size_t line = begin; line < end; line++) {
        for (size_t node = 0; node <= size / 2; node++) {
            const double squared = area * (double)(line * line + node * node);
            const float value = (float)(1 / (1 + squared) - convolution->floor);
            convolution->charges[line * size + node] = value;
            convolution->charges[line * size + (node == 0 ? 0 : size - node)] = value;
        }
    }
    return transform_lines(context, begin, end, task);
}

static Status transform_kernel_columns(void *context, size_t begin, size_t end, Task *task) {
    const Run *run = context;
    const size_t *sizes = run->convolution->sizes;
    const Transforms *transforms = run->convolution->transforms;
    const Columns *room = &transforms->rooms[task->worker];

    for (size_t first = begin; first < end; first += COLUMNS) {
        exchange(transforms, first, run->lines, room->gathered, true);
        for (size_t column = first; column < size_min(first + COLUMNS, end); column++) {
            fftwf_complex *values = room->gathered + (column - first) * transforms->column_stride;
            for (size_t line = run->lines; line < sizes[1]; line++) {
                memcpy(values + line, values + sizes[1] - line, sizeof *values);
            }
            fftwf_execute_dft(transforms->column_forward, values, room->waves);

            const float divisor = (float)(sizes[0] * sizes[1]) * blur(column, sizes[0]);
            for (size_t wave = 0; wave < sizes[1]; wave++) {
                transforms->response[column * sizes[1] + wave] =
                    room->waves[wave][0] / (divisor * transforms->blurs[wave]);
            }
        }
    }
    return STATUS_OK;
}

static Status each_line(Run *run, ParallelRange body, Task *task) {
    const size_t block = size_blocks(NODES_PER_BLOCK, run->convolution->sizes[0]);
    return parallel_blocks(task, run->lines, block, body, run);
}

static Status each_column(Run *run, ParallelRange body, Task *task) {
    const size_t *sizes = run->convolution->sizes;
    const size_t block = size_blocks(NODES_PER_BLOCK, sizes[1] * COLUMNS) * COLUMNS;
    return parallel_blocks(task, sizes[0] / 2 + 1, block, body, run);
}

/* FFTW aborts when it is refused memory, which small requests are only under an rlimit. Its planner
 * is not thread-safe, and only estimated plans give the same bits every time. */
static Status make_plans(const Convolution *convolution, Error *error) {
    if (memory_address_limit() != SIZE_MAX && memory_available() < PLANNER_BYTES) {
        return memory_fail(PLANNER_BYTES, error);
    }
    Transforms *transforms = convolution->transforms;
    const Columns *room = transforms->rooms;
    const int width = (int)convolution->sizes[0];
    const int height = (int)convolution->sizes[1];

#pragma omp critical(fftw_planner)
    {
        transforms->line_forward =
            fftwf_plan_dft_r2c_1d(width, convolution->charges, transforms->spectra, FFTW_ESTIMATE);
        transforms->line_back = fftwf_plan_dft_c2r_1d(width, transforms->spectra,
                                                      convolution->potentials, FFTW_ESTIMATE);
        transforms->column_forward =
            fftwf_plan_dft_1d(height, room->gathered, room->waves, FFTW_FORWARD, FFTW_ESTIMATE);
        transforms->column_back =
            fftwf_plan_dft_1d(height, room->waves, room->gathered, FFTW_BACKWARD, FFTW_ESTIMATE);
    }
    return STATUS_OK;
}

static Status create_transforms(Convolution *convolution, Task *task) {
    Arena *arena = &convolution->arena;
    const size_t *sizes = convolution->sizes;
    const size_t lines = sizes[1] / 2 + 1;
    Transforms *transforms = ARENA_NEW(arena, Transforms);
    Columns *rooms = ARENA_ARRAY(arena, Columns, task->threads);
    TRY(arena_check(arena, &task->error));

    convolution->transforms = transforms;
    convolution->charges = arena_allocate(arena, lines, sizes[0] * sizeof(float));
    convolution->potentials = arena_allocate(arena, lines, sizes[0] * sizeof(float));
    transforms->line_stride = sizes[0] / 2 + COLUMNS;
    transforms->column_stride = sizes[1] + COLUMNS;
    transforms->spectra =
        arena_allocate(arena, lines, transforms->line_stride * sizeof(fftwf_complex));
    transforms->response = arena_allocate(arena, sizes[0] / 2 + 1, sizes[1] * sizeof(float));
    transforms->blurs = ARENA_ARRAY(arena, float, sizes[1]);
    transforms->rooms = rooms;
    for (size_t worker = 0; worker < task->threads; worker++) {
        rooms[worker].gathered =
            arena_allocate(arena, transforms->column_stride, COLUMNS * sizeof(fftwf_complex));
        rooms[worker].waves = ARENA_ARRAY(arena, fftwf_complex, sizes[1]);
    }
    TRY(arena_check(arena, &task->error));

    for (size_t wave = 0; wave < sizes[1]; wave++) {
        transforms->blurs[wave] = blur(wave, sizes[1]);
    }
    return make_plans(convolution, &task->error);
}

/* A size may be somewhat too large, so that a map at the brink does not change it to and fro. */
static bool suits(size_t size, size_t nodes) {
    return size >= good_size(nodes) && size <= 2 * good_size(nodes);
}

Status convolution_prepare(Convolution *convolution, const size_t nodes[2], float spacing,
                           Task *task) {
    const size_t *sizes = convolution->sizes;
    if (!suits(sizes[0], nodes[0]) || !suits(sizes[1], nodes[1])) {
        convolution_clear(convolution);
        convolution->sizes[0] = good_size(nodes[0]);
        convolution->sizes[1] = good_size(nodes[1]);
        TRY(create_transforms(convolution, task));
    }
    if (spacing == convolution->spacing) {
        return STATUS_OK;
    }

    const double reach = (double)spacing * (double)size_max(sizes[0], sizes[1]) / 2;
    convolution->spacing = spacing;
    convolution->floor = 1 / (1 + reach * reach);

    Run run = {convolution, sizes[1] / 2 + 1};
    TRY(each_line(&run, transform_kernel_lines, task));
    return each_column(&run, transform_kernel_columns, task);
}

Status convolution_run(const Convolution *convolution, size_t lines, Task *task) {
    Run run = {convolution, lines};
    TRY(each_line(&run, transform_lines, task));
    TRY(each_column(&run, filter_columns, task));
    return each_line(&run, restore_lines, task);
}

void convolution_clear(Convolution *convolution) {
    const Transforms *transforms = convolution->transforms;
    if (transforms != NULL) {
#pragma omp critical(fftw_planner)
        {
            fftwf_destroy_plan(transforms->line_forward);
            fftwf_destroy_plan(transforms->line_back);
            fftwf_destroy_plan(transforms->column_forward);
            fftwf_destroy_plan(transforms->column_back);
        }
    }
    arena_clear(&convolution->arena);
    *convolution = (Convolution){0};
}
