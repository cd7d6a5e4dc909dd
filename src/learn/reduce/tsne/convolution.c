#include "convolution.h"

#include "base/elementary.h"
#include "base/macros.h"
#include "fourier_kernel.h"

#include <math.h>

enum {
    SMALLEST_SIZE = 32,
    MARGIN = 6, /* nodes over which the spline's ringing at the kernel's end dies away */
    NODES_PER_BLOCK = 4096,
};

/* The columns are transformed along y, and each becomes a line of `spectra`. The kernel is even, so
 * its response is real, and the real and imaginary parts are then filtered along x each alone. */
typedef struct Transforms {
    const FourierKernels *kernels;
    Fourier along[2];
    float *spectra;
    size_t spectra_stride;
    float *response; /* for each strip of waves along y, a line for each wave along x */
    float *sharpening[2];
    float *rooms;
    size_t room_size;
} Transforms;

typedef struct Run {
    const Convolution *convolution;
    const size_t *nodes;
    void (*step)(const struct Run *run, size_t first, float *room);
} Run;

static Strip grid_strip(const Run *run, float *grid, size_t first) {
    return (Strip){grid + first, run->convolution->line, run->nodes[1]};
}

static Strip spectra_strip(const Run *run, size_t first) {
    const Transforms *transforms = run->convolution->transforms;
    return (Strip){transforms->spectra + first, transforms->spectra_stride, run->nodes[0]};
}

static void analyse_charges(const Run *run, size_t first, float *room) {
    const Transforms *transforms = run->convolution->transforms;
    const Strip strip = grid_strip(run, run->convolution->charges, first);
    transforms->kernels->analyse(&transforms->along[1], &strip,
                                 transforms->spectra + first * transforms->spectra_stride,
                                 transforms->spectra_stride, room);
}

static void filter_spectra(const Run *run, size_t first, float *room) {
    const size_t *sizes = run->convolution->sizes;
    const Transforms *transforms = run->convolution->transforms;
    for (size_t part = 0; part < 2; part++) {
        const Strip strip = spectra_strip(run, part * sizes[1] + first);
        transforms->kernels->filter(&transforms->along[0], &strip,
                                    transforms->response + first * sizes[0], room);
    }
}

static void synthesise_potentials(const Run *run, size_t first, float *room) {
    const Transforms *transforms = run->convolution->transforms;
    const Strip strip = grid_strip(run, run->convolution->potentials, first);
    transforms->kernels->synthesise(&transforms->along[1],
                                    transforms->spectra + first * transforms->spectra_stride,
                                    transforms->spectra_stride, &strip, room);
}

/* One quadrant of the kernel stands for all four, so a node counts for each of its mirror images.
 */
static void analyse_kernel(const Run *run, size_t first, float *room) {
    const Convolution *convolution = run->convolution;
    const double area = (double)convolution->spacing * (double)convolution->spacing;

    for (size_t y = 0; y < convolution->sizes[1]; y++) {
        for (size_t x = first; x < first + FOURIER_STRIP; x++) {
            const double value = 1 / (1 + area * (double)(x * x + y * y)) - convolution->floor;
            const int images = (x > 0 ? 2 : 1) * (y > 0 ? 2 : 1);
            convolution->charges[y * convolution->line + x] = (float)(images * value);
        }
    }
    analyse_charges(run, first, room);
}

static void measure_response(const Run *run, size_t first, float *room) {
    const size_t size = run->convolution->sizes[0];
    const Transforms *transforms = run->convolution->transforms;
    const Strip strip = spectra_strip(run, first);
    float *response = transforms->response + first * size;
    transforms->kernels->measure(&transforms->along[0], &strip, response, room);

    for (size_t wave = 0; wave < size; wave++) {
        for (size_t column = 0; column < FOURIER_STRIP; column++) {
            response[wave * FOURIER_STRIP + column] *=
                transforms->sharpening[0][wave] * transforms->sharpening[1][first + column];
        }
    }
}

static Status run_strips(void *context, size_t begin, size_t end, Task *task) {
    const Run *run = context;
    const Transforms *transforms = run->convolution->transforms;
    for (size_t first = begin; first < end; first += FOURIER_STRIP) {
        run->step(run, first, transforms->rooms + task->worker * transforms->room_size);
    }
    return STATUS_OK;
}

/* Takes a step for each strip of the transforms along `axis`. */
static Status each_strip(Run run, size_t axis, Task *task) {
    const size_t *sizes = run.convolution->sizes;
    const size_t block = size_blocks(NODES_PER_BLOCK, sizes[axis] * FOURIER_STRIP) * FOURIER_STRIP;
    return parallel_blocks(task, axis == 0 ? sizes[1] : run.nodes[0], block, run_strips, &run);
}

/* A cubic B-spline blurs once in spreading a charge and once in reading the potential. This undoes
 * both, and the transform's factor. */
static void find_sharpening(const Fourier *fourier, float *sharpening) {
    for (size_t wave = 0; wave < fourier->size; wave++) {
        const double blur = (2 + real_cos(fourier->angles[wave])) / 3;
        sharpening[wave] = (float)(1 / (blur * blur * (double)fourier->size));
    }
}

/* Lines are an odd number of cache lines long, so that a strip is spread over the whole cache. */
static size_t odd_stride(size_t floats) {
    return (floats / FOURIER_STRIP | 1) * FOURIER_STRIP;
}

static Status create_transforms(Convolution *convolution, Task *task) {
    Arena *arena = &convolution->arena;
    const size_t *sizes = convolution->sizes;
    Transforms *transforms = ARENA_NEW(arena, Transforms);
    TRY(arena_check(arena, &task->error));

    convolution->transforms = transforms;
    convolution->line = odd_stride(sizes[0]);
    convolution->charges = arena_allocate(arena, sizes[1], convolution->line * sizeof(float));
    convolution->potentials = arena_allocate(arena, sizes[1], convolution->line * sizeof(float));
    transforms->kernels = KERNEL_CHOOSE(fourier_kernels);
    transforms->spectra_stride = odd_stride(2 * sizes[1]);
    transforms->spectra =
        arena_allocate(arena, sizes[0], transforms->spectra_stride * sizeof(float));
    transforms->response = arena_allocate(arena, sizes[0], sizes[1] * sizeof(float));
    transforms->room_size = 2 * size_max(sizes[0], sizes[1]) * FOURIER_STRIP;
    transforms->rooms = arena_allocate(arena, task->threads, transforms->room_size * sizeof(float));

    for (size_t axis = 0; axis < 2; axis++) {
        transforms->sharpening[axis] = ARENA_ARRAY(arena, float, sizes[axis]);
        TRY(arena_check(arena, &task->error));
        TRY(fourier_plan(sizes[axis], arena, &transforms->along[axis], &task->error));
        find_sharpening(&transforms->along[axis], transforms->sharpening[axis]);
    }
    return STATUS_OK;
}

static size_t good_size(size_t nodes) {
    return fourier_size(size_max(SMALLEST_SIZE, nodes + MARGIN), FOURIER_STRIP);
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
    convolution->nodes[0] = nodes[0];
    convolution->nodes[1] = nodes[1];
    if (spacing == convolution->spacing) {
        return STATUS_OK;
    }

    const double reach = (double)spacing * (double)size_max(sizes[0], sizes[1]);
    convolution->spacing = spacing;
    convolution->floor = 1 / (1 + reach * reach);
    TRY(each_strip((Run){convolution, sizes, analyse_kernel}, 1, task));
    return each_strip((Run){convolution, sizes, measure_response}, 0, task);
}

Status convolution_run(const Convolution *convolution, Task *task) {
    TRY(each_strip((Run){convolution, convolution->nodes, analyse_charges}, 1, task));
    TRY(each_strip((Run){convolution, convolution->nodes, filter_spectra}, 0, task));
    return each_strip((Run){convolution, convolution->nodes, synthesise_potentials}, 1, task);
}

void convolution_clear(Convolution *convolution) {
    arena_clear(&convolution->arena);
    *convolution = (Convolution){0};
}
