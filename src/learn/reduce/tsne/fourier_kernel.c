#include "fourier_kernel.h"

#include "num/vector/transpose.h"

typedef struct Complex {
    Floats real;
    Floats imaginary;
} Complex;

typedef enum Direction {
    FORWARD,
    BACK,
} Direction;

VECTOR_INLINE Complex add(Complex first, Complex second) {
    return (Complex){first.real + second.real, first.imaginary + second.imaginary};
}

VECTOR_INLINE Complex subtract(Complex first, Complex second) {
    return (Complex){first.real - second.real, first.imaginary - second.imaginary};
}

VECTOR_INLINE Complex scale(Complex value, float factor) {
    return (Complex){value.real * factor, value.imaginary * factor};
}

/* first + i second going forward, and first - i second going back. */
VECTOR_INLINE Complex add_turned(Complex first, Complex second, Direction direction) {
    return direction == FORWARD
               ? (Complex){first.real - second.imaginary, first.imaginary + second.real}
               : (Complex){first.real + second.imaginary, first.imaginary - second.real};
}

VECTOR_INLINE Complex rotate(Complex value, Turn turn, Direction direction) {
    return add_turned(scale(value, turn.cosine), scale(value, turn.sine), direction);
}

VECTOR_INLINE Direction opposite(Direction direction) {
    return direction == FORWARD ? BACK : FORWARD;
}

/* Parts that mirror each other share their cosines, and their sines but for the sign. */
VECTOR_INLINE void odd_butterfly(Complex *parts, size_t radix, const Turn *roots,
                                 Direction direction) {
    const Complex first = parts[0];
    Complex sums[FOURIER_LARGEST_RADIX / 2 + 1];
    Complex differences[FOURIER_LARGEST_RADIX / 2 + 1];
    VECTOR_UNROLL
    for (size_t part = 1; part <= radix / 2; part++) {
        sums[part] = add(parts[part], parts[radix - part]);
        differences[part] = subtract(parts[part], parts[radix - part]);
        parts[0] = add(parts[0], sums[part]);
    }
    VECTOR_UNROLL
    for (size_t wave = 1; wave <= radix / 2; wave++) {
        Complex even = add(first, scale(sums[1], roots[wave].cosine));
        Complex odd = scale(differences[1], roots[wave].sine);
        VECTOR_UNROLL
        for (size_t part = 2; part <= radix / 2; part++) {
            even = add(even, scale(sums[part], roots[wave * part % radix].cosine));
            odd = add(odd, scale(differences[part], roots[wave * part % radix].sine));
        }
        parts[wave] = add_turned(even, odd, direction);
        parts[radix - wave] = add_turned(even, odd, opposite(direction));
    }
}

/* The discrete Fourier transform of `radix` parts. */
VECTOR_INLINE void butterfly(Complex *parts, size_t radix, const Turn *roots, Direction direction) {
    if (radix == 2) {
        const Complex difference = subtract(parts[0], parts[1]);
        parts[0] = add(parts[0], parts[1]);
        parts[1] = difference;
    } else if (radix == 4) {
        const Complex sums[] = {add(parts[0], parts[2]), add(parts[1], parts[3])};
        const Complex differences[] = {subtract(parts[0], parts[2]), subtract(parts[1], parts[3])};
        parts[0] = add(sums[0], sums[1]);
        parts[1] = add_turned(differences[0], differences[1], direction);
        parts[2] = subtract(sums[0], sums[1]);
        parts[3] = add_turned(differences[0], differences[1], opposite(direction));
    } else {
        odd_butterfly(parts, radix, roots, direction);
    }
}

VECTOR_INLINE void run_pass(const FourierPass *shared, size_t radix, Direction direction,
                            Complex *restrict values) {
    const FourierPass pass = *shared;
    for (size_t block = 0; block < pass.blocks; block++) {
        const Turn *twiddles = pass.twiddles + block * (radix - 1);
        Complex *first = values + block * radix * pass.stride;

        for (Complex *own = first; own < first + pass.stride; own++) {
            Complex parts[FOURIER_LARGEST_RADIX];
            VECTOR_UNROLL
            for (size_t part = 0; part < radix; part++) {
                const Complex value = {own[part * pass.stride].real,
                                       own[part * pass.stride].imaginary};
                parts[part] = direction == FORWARD && part > 0
                                  ? rotate(value, twiddles[part - 1], FORWARD)
                                  : value;
            }
            butterfly(parts, radix, pass.roots, direction);
            VECTOR_UNROLL
            for (size_t part = 0; part < radix; part++) {
                const Complex value = direction == BACK && part > 0
                                          ? rotate(parts[part], twiddles[part - 1], BACK)
                                          : parts[part];
                own[part * pass.stride].real = value.real;
                own[part * pass.stride].imaginary = value.imaginary;
            }
        }
    }
}

/* A constant radix keeps the parts in registers. */
VECTOR_INLINE void choose_pass(const FourierPass *pass, Direction direction, Complex *values) {
    switch (pass->radix) {
    case 2:
        run_pass(pass, 2, direction, values);
        break;
    case 3:
        run_pass(pass, 3, direction, values);
        break;
    case 4:
        run_pass(pass, 4, direction, values);
        break;
    case 5:
        run_pass(pass, 5, direction, values);
        break;
    default:
        run_pass(pass, FOURIER_LARGEST_RADIX, direction, values);
    }
}

/* From the vector of columns that begins at `column` to their waves. */
static void go_forward(const Fourier *fourier, Strip strip, size_t column, Complex *waves) {
    for (size_t line = 0; line < fourier->size; line++) {
        waves[line].real = line < strip.count
                               ? floats_load(strip.values + line * strip.stride + column)
                               : (Floats){0};
        waves[line].imaginary = (Floats){0};
    }
    for (size_t pass = 0; pass < fourier->pass_count; pass++) {
        choose_pass(&fourier->passes[pass], FORWARD, waves);
    }
}

static void go_back(const Fourier *fourier, Complex *waves, Strip strip, size_t column) {
    for (size_t pass = fourier->pass_count; pass > 0; pass--) {
        choose_pass(&fourier->passes[pass - 1], BACK, waves);
    }
    for (size_t line = 0; line < strip.count; line++) {
        floats_store(strip.values + line * strip.stride + column, waves[line].real);
    }
}

static void analyse(const Fourier *fourier, const Strip *shared, float *waves, size_t waves_stride,
                    void *room) {
    const Strip strip = *shared;
    const size_t size = fourier->size;
    for (size_t column = 0; column < FOURIER_STRIP; column += FLOAT_LANES) {
        go_forward(fourier, strip, column, room);
        for (size_t wave = 0; wave < size; wave += 4) {
            const Complex *four = (const Complex *)room + wave;
            float *first = waves + column * waves_stride + wave;
            floats_store_transposed(
                first, waves_stride,
                (Floats[]){four[0].real, four[1].real, four[2].real, four[3].real});
            floats_store_transposed(first + size, waves_stride,
                                    (Floats[]){four[0].imaginary, four[1].imaginary,
                                               four[2].imaginary, four[3].imaginary});
        }
    }
    for (size_t line = 0; line < strip.count; line++) {
        memset(strip.values + line * strip.stride, 0, FOURIER_STRIP * sizeof(float));
    }
}

/* Turns a square of floats, whose lines are `stride` apart, into one part of as many waves. */
VECTOR_INLINE void turn_square(const float *square, size_t stride, Floats *part) {
    VECTOR_UNROLL
    for (size_t lane = 0; lane < FLOAT_LANES; lane += 4) {
        const float *line = square + lane * stride;
        floats_store_transposed((float *)part + lane, 2 * FLOAT_LANES,
                                (Floats[]){floats_load(line), floats_load(line + stride),
                                           floats_load(line + 2 * stride),
                                           floats_load(line + 3 * stride)});
    }
}

static void synthesise(const Fourier *fourier, const float *waves, size_t waves_stride,
                       const Strip *strip, void *room) {
    const size_t size = fourier->size;
    for (size_t column = 0; column < FOURIER_STRIP; column += FLOAT_LANES) {
        for (size_t wave = 0; wave < size; wave += FLOAT_LANES) {
            const float *first = waves + column * waves_stride + wave;
            turn_square(first, waves_stride, (Floats *)room + 2 * wave);
            turn_square(first + size, waves_stride, (Floats *)room + 2 * wave + 1);
        }
        go_back(fourier, room, *strip, column);
    }
}

static void measure(const Fourier *fourier, const Strip *strip, float *response, void *room) {
    Complex *waves = room;
    for (size_t column = 0; column < FOURIER_STRIP; column += FLOAT_LANES) {
        go_forward(fourier, *strip, column, waves);
        for (size_t wave = 0; wave < fourier->size; wave++) {
            floats_store(response + wave * FOURIER_STRIP + column, waves[wave].real);
        }
    }
}

static void filter(const Fourier *fourier, const Strip *strip, const float *response, void *room) {
    Complex *waves = room;
    for (size_t column = 0; column < FOURIER_STRIP; column += FLOAT_LANES) {
        go_forward(fourier, *strip, column, waves);
        for (size_t wave = 0; wave < fourier->size; wave++) {
            const Floats gain = floats_load(response + wave * FOURIER_STRIP + column);
            waves[wave].real *= gain;
            waves[wave].imaginary *= gain;
        }
        go_back(fourier, waves, *strip, column);
    }
}

const FourierKernels KERNEL_NAME(fourier_kernels) = {
    .analyse = analyse,
    .synthesise = synthesise,
    .measure = measure,
    .filter = filter,
};
