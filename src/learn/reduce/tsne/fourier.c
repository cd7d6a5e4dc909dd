#include "fourier.h"

#include "base/elementary.h"
#include "base/macros.h"

#include <math.h>

/* 1 if no radix divides the size. */
static size_t next_radix(size_t size) {
    static const size_t radices[] = {7, 5, 3, 4, 2};
    for (size_t index = 0; index < COUNT_OF(radices); index++) {
        if (size % radices[index] == 0) {
            return radices[index];
        }
    }
    return 1;
}

static bool splits_fully(size_t size) {
    while (next_radix(size) > 1) {
        size /= next_radix(size);
    }
    return size == 1;
}

size_t fourier_size(size_t least, size_t unit) {
    size_t size = size_blocks(least, unit) * unit;
    while (!splits_fully(size)) {
        size += unit;
    }
    return size;
}

static Turn turn_by(double angle) {
    return (Turn){(float)real_cos(angle), (float)real_sin(angle)};
}

/* A block is a remainder modulo z^n - exp(i angle), and its angle is kept at its first place. */
static void plan_pass(FourierPass *pass, double *angles) {
    const size_t radix = pass->radix;
    const double step = 2 * M_PI / (double)radix;
    for (size_t part = 0; part < radix; part++) {
        pass->roots[part] = turn_by(step * (double)part);
    }
    for (size_t block = 0; block < pass->blocks; block++) {
        double *own = angles + block * radix * pass->stride;
        own[0] /= (double)radix;
        for (size_t part = 1; part < radix; part++) {
            pass->twiddles[block * (radix - 1) + part - 1] = turn_by(own[0] * (double)part);
            own[part * pass->stride] = own[0] + step * (double)part;
        }
    }
}

Status fourier_plan(size_t size, Arena *arena, Fourier *fourier, Error *error) {
    *fourier = (Fourier){.size = size, .angles = ARENA_ARRAY(arena, double, size)};
    Turn *twiddles = ARENA_ARRAY(arena, Turn, size);
    TRY(arena_check(arena, error));

    fourier->angles[0] = M_PI / 2;
    for (size_t blocks = 1; blocks < size;) {
        const size_t radix = next_radix(size / blocks);
        FourierPass *pass = &fourier->passes[fourier->pass_count++];
        *pass = (FourierPass){.radix = radix,
                              .blocks = blocks,
                              .stride = size / blocks / radix,
                              .twiddles = twiddles + blocks - 1};
        plan_pass(pass, fourier->angles);
        blocks *= radix;
    }
    return STATUS_OK;
}
