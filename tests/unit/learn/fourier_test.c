/* The transforms behind t-SNE's mesh, against the sums that define them. */
#include "learn/reduce/tsne/fourier_kernel.h"
#include "support/check.h"

#include <complex.h>
#include <math.h>

enum {
    STRIDE = FOURIER_STRIP + 3,
};

typedef struct Trial {
    Fourier fourier;
    Strip strip;
    const float *values; /* as the strip began */
    void *room;
} Trial;

/* Every radix, alone and together. */
static const size_t sizes[] = {16, 32, 48, 64, 80, 112, 144, 240, 336, 400};

static Trial trial_of(Arena *arena, size_t size, size_t count) {
    float *values = arena_allocate(arena, size, STRIDE * sizeof *values);
    Random random = random_stream(size, 0);
    for (size_t place = 0; place < size * STRIDE; place++) {
        values[place] = (float)random_normal(&random);
    }
    Trial trial = {
        .strip = {arena_copy(arena, values, size, STRIDE * sizeof *values), STRIDE, count},
        .values = values,
        .room = arena_allocate(arena, 2 * size, FOURIER_STRIP * sizeof(float)),
    };
    Error error;
    assert_ok(fourier_plan(size, arena, &trial.fourier, &error), &error);
    return trial;
}

static double complex direct_wave(const Trial *trial, size_t column, size_t wave) {
    double complex sum = 0;
    for (size_t line = 0; line < trial->strip.count; line++) {
        sum += trial->values[line * STRIDE + column] *
               cexp(I * (double)line * trial->fourier.angles[wave]);
    }
    return sum;
}

TEST(sizes_have_only_small_factors) {
    assert_int_equal(fourier_size(1, 16), 16);
    assert_int_equal(fourier_size(160, 16), 160);
    assert_int_equal(fourier_size(161, 16), 192);
    assert_int_equal(fourier_size(2010, 16), 2016);
}

static void check_round_trip(size_t size) {
    SCRATCH(scratch);
    const FourierKernels *kernels = KERNEL_CHOOSE(fourier_kernels);
    const Trial trial = trial_of(scratch, size, size - 5);
    float *waves = arena_allocate(scratch, FOURIER_STRIP, 2 * size * sizeof *waves);

    kernels->analyse(&trial.fourier, &trial.strip, waves, 2 * size, trial.room);
    for (size_t column = 0; column < FOURIER_STRIP; column += 3) {
        const float *own = waves + column * 2 * size;
        assert_true(trial.strip.values[column] == 0);
        for (size_t wave = 0; wave < size; wave++) {
            const double complex expected = direct_wave(&trial, column, wave);
            assert_near(cabs(own[wave] + I * own[size + wave] - expected), 0, 2e-6 * sqrt(size));
        }
    }

    kernels->synthesise(&trial.fourier, waves, 2 * size, &trial.strip, trial.room);
    for (size_t place = 0; place < size * STRIDE; place++) {
        const bool inside = place / STRIDE < trial.strip.count && place % STRIDE < FOURIER_STRIP;
        assert_near(trial.strip.values[place] / (inside ? size : 1), trial.values[place], 2e-6);
    }
}

static void check_round_trips(void) {
    for (size_t index = 0; index < sizeof sizes / sizeof *sizes; index++) {
        check_round_trip(sizes[index]);
    }
}

TEST(waves_match_the_direct_transform_and_lead_back) {
    each_kernel_level(check_round_trips);
}

/* Each column is convolved with its own even kernel, which reaches from end to end. */
static void check_filter(void) {
    SCRATCH(scratch);
    const size_t size = 240;
    const FourierKernels *kernels = KERNEL_CHOOSE(fourier_kernels);
    const Trial trial = trial_of(scratch, size, size);
    float *response = arena_allocate(scratch, size, FOURIER_STRIP * sizeof *response);
    kernels->measure(&trial.fourier, &trial.strip, response, trial.room);
    kernels->filter(&trial.fourier, &trial.strip, response, trial.room);

    for (size_t column = 0; column < FOURIER_STRIP; column++) {
        const float *values = trial.values + column;
        for (size_t line = 0; line < size; line++) {
            double sum = 0;
            for (size_t other = 0; other < size; other++) {
                const size_t apart = line > other ? line - other : other - line;
                sum += values[other * STRIDE] * values[apart * STRIDE] * (apart > 0 ? 0.5 : 1);
            }
            assert_near(trial.strip.values[line * STRIDE + column] / size, sum, 1e-4);
        }
    }
}

TEST(filtering_is_a_convolution_that_does_not_wrap) {
    each_kernel_level(check_filter);
}
