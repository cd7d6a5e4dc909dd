#include "support/populations.h"

#include "base/macros.h"
#include "num/algebra.h"

#include <math.h>
#include <string.h>

enum {
    DIRECTIONS = 5,
    RARE_PART = 25,
};

#define DRAW(name)                                                                                 \
    static void name(const Design *design, const Matrix *frame __attribute__((unused)),            \
                     size_t row __attribute__((unused)), Random *random, double *values)
#define MEASURE(name) static double name(double value, Random *random __attribute__((unused)))

static void add_noise(const Design *design, double spread, Random *random, double *values) {
    for (size_t column = 0; column < design->columns; column++) {
        values[column] += spread * random_normal(random);
    }
}

/* Standard variables that correlate at `share` when `level` is standard too. */
static void load_on(const Design *design, double level, double share, Random *random,
                    double *values) {
    for (size_t column = 0; column < design->columns; column++) {
        values[column] = sqrt(share) * level;
    }
    add_noise(design, sqrt(1 - share), random, values);
}

/* Columns take x and y in turn. */
static void lay_in_plane(const Design *design, double x, double y, double spread, Random *random,
                         double *values) {
    for (size_t column = 0; column < design->columns; column++) {
        values[column] = column % 2 == 0 ? x : y;
    }
    add_noise(design, spread, random, values);
}

DRAW(noise) {
    add_noise(design, 1, random, values);
}

DRAW(factor) {
    load_on(design, random_normal(random), 0.5, random, values);
}

DRAW(strong_factor) {
    load_on(design, random_normal(random), 0.8, random, values);
}

DRAW(two_factors) {
    const double first = random_normal(random);
    lay_in_plane(design, first, 0.3 * first + random_normal(random), 0.8, random, values);
}

DRAW(skewed_factor) {
    load_on(design, -log(1 - random_uniform(random)) - 1, 0.6, random, values);
}

DRAW(flat_factor) {
    load_on(design, sqrt(12) * (random_uniform(random) - 0.5), 0.8, random, values);
}

DRAW(heavy_tails) {
    double squares = 0;
    for (size_t degree = 0; degree < 3; degree++) {
        squares += pow(random_normal(random), 2);
    }
    load_on(design, random_normal(random), 0.4, random, values);
    for (size_t column = 0; column < design->columns; column++) {
        values[column] /= sqrt(squares / 3);
    }
}

DRAW(box) {
    for (size_t column = 0; column < design->columns; column++) {
        values[column] = random_uniform(random);
    }
}

DRAW(line) {
    load_on(design, sqrt(12) * random_uniform(random), 0.999, random, values);
}

DRAW(parabola) {
    const double x = 2 * random_uniform(random) - 1;
    lay_in_plane(design, x, x * x, 0.1, random, values);
}

DRAW(banana) {
    const double x = random_normal(random);
    lay_in_plane(design, x, x * x / 2, 0.3, random, values);
}

DRAW(arc) {
    const double angle = M_PI * random_uniform(random);
    lay_in_plane(design, cos(angle), sin(angle), 0.08, random, values);
}

DRAW(ring) {
    const double angle = 2 * M_PI * random_uniform(random);
    lay_in_plane(design, cos(angle), sin(angle), 0.12, random, values);
}

/* Rows are spread evenly along the z-scored curve. */
DRAW(wave) {
    const double steepest = 2.5;
    double x;
    do {
        x = 2 * random_uniform(random) - 1;
    } while (random_uniform(random) * hypot(1, steepest) > hypot(1, steepest * cos(M_PI * x)));
    lay_in_plane(design, x, sin(M_PI * x) / 2, 0.08, random, values);
}

/* Spread evenly along x, the rows crowd at the bends, which are true peaks of density. */
DRAW(crowded_wave) {
    const double x = 2 * random_uniform(random) - 1;
    lay_in_plane(design, x, sin(M_PI * x) / 2, 0.08, random, values);
}

DRAW(roll) {
    const double angle = 1.5 * M_PI * (1 + 2 * random_uniform(random));
    lay_in_plane(design, angle * cos(angle), angle * sin(angle), 0.7, random, values);
}

DRAW(cubic) {
    const double x = 2.4 * random_uniform(random) - 1.2;
    lay_in_plane(design, x, 1.5 * (x * x * x - x), 0.1, random, values);
}

DRAW(growth) {
    const double x = 2 * random_uniform(random) - 1;
    lay_in_plane(design, x, tanh(2.5 * x), 0.1, random, values);
}

DRAW(hump) {
    const double x = 4 * random_uniform(random) - 2;
    lay_in_plane(design, x / 2, 1.5 * exp(-x * x), 0.1, random, values);
}

DRAW(vee) {
    const double x = 2 * random_uniform(random) - 1;
    lay_in_plane(design, x, 2 * fabs(x), 0.1, random, values);
}

DRAW(zigzag) {
    const double x = 3 * random_uniform(random);
    lay_in_plane(design, x, 2.5 * fabs(remainder(x, 2)), 0.12, random, values);
}

DRAW(horseshoe) {
    const double angle = 5 * random_uniform(random);
    lay_in_plane(design, cos(angle), sin(angle), 0.1, random, values);
}

/* The square root spreads the rows evenly along a turn and a half. */
DRAW(spiral) {
    const double angle = M_PI * sqrt(1 + 15 * random_uniform(random));
    lay_in_plane(design, angle * cos(angle), angle * sin(angle), 0.6, random, values);
}

DRAW(helix) {
    const double angle = 3 * M_PI * random_uniform(random);
    const double place[] = {cos(angle), angle / 4, sin(angle)};
    for (size_t column = 0; column < design->columns; column++) {
        values[column] = place[column % 3];
    }
    add_noise(design, 0.1, random, values);
}

DRAW(branches) {
    const double angle = 2 * M_PI * (double)random_below(random, 3) / 3;
    const double reach = random_uniform(random);
    lay_in_plane(design, reach * cos(angle), reach * sin(angle), 0.07, random, values);
}

DRAW(shell) {
    const double place[] = {random_normal(random), random_normal(random), random_normal(random)};
    const double length = sqrt(algebra_dot(place, place, 3));
    for (size_t column = 0; column < design->columns; column++) {
        values[column] = place[column % 3] / length;
    }
    add_noise(design, 0.05, random, values);
}

DRAW(fan) {
    const double level = random_uniform(random);
    lay_in_plane(design, 4 * level, 4 * level, 0.2 + level, random, values);
}

static double cut(double value, double first, double step, double steps) {
    return 1 + fmax(0, fmin(floor((value - first) / step) + 1, steps - 1));
}

MEASURE(lognormal) {
    return exp(0.8 * value);
}

MEASURE(poisson) {
    const double limit = exp(-exp(0.5 + 0.7 * value));
    double count = 0;
    double product = random_uniform(random);
    while (product > limit) {
        product *= random_uniform(random);
        count++;
    }
    return count;
}

MEASURE(log_count) {
    return log1p(poisson(value, random));
}

MEASURE(yes_no) {
    return value > 0;
}

MEASURE(rare_yes) {
    return value > 1;
}

MEASURE(likert) {
    return cut(value, -1.5, 1, 5);
}

MEASURE(likert_floor) {
    return cut(value, 0, 0.7, 4);
}

MEASURE(likert_ends) {
    return cut(value, -0.45, 0.3, 5);
}

MEASURE(sum_score) {
    double sum = 0;
    for (size_t item = 0; item < 14; item++) {
        sum += cut(0.8 * value + 0.6 * random_normal(random), -0.5, 0.7, 4);
    }
    return sum;
}

MEASURE(censored) {
    return fmax(value, -0.4);
}

MEASURE(slider) {
    return round(fmax(0, fmin(50 + 35 * value, 100)));
}

const Population group_free_populations[] = {
    {"noise", noise, NULL},
    {"one factor", factor, NULL},
    {"lognormal", factor, lognormal},
    {"counts", factor, poisson},
    {"yes/no items", factor, yes_no},
    {"Likert", factor, likert},
    {"Likert with a floor", factor, likert_floor},
    {"sum scores", strong_factor, sum_score},
    {"parabola", parabola, NULL},
    {"arc", arc, NULL},
    {"flat factor", flat_factor, NULL},
    {"line", line, NULL},
    {"heavy tails", heavy_tails, NULL},
    {"two factors", two_factors, NULL},
    {"skewed factor", skewed_factor, NULL},
    {"logged counts", factor, log_count},
    {"rare symptoms", factor, rare_yes},
    {"U-shaped Likert", strong_factor, likert_ends},
    {"censored", strong_factor, censored},
    {"sliders", strong_factor, slider},
    {"banana", banana, NULL},
    {"one ring", ring, NULL},
    {"wave", wave, NULL},
    {"fan", fan, NULL},
    {"box", box, NULL},
    {"V", vee, NULL},
    {"zigzag", zigzag, NULL},
    {"horseshoe", horseshoe, NULL},
    {"spiral", spiral, NULL},
    {"helix", helix, NULL},
    {"three branches", branches, NULL},
    {"crowded wave", crowded_wave, NULL},
    {"Swiss roll", roll, NULL},
    {"cubic", cubic, NULL},
    {"growth curve", growth, NULL},
    {"hump", hump, NULL},
    {"shell", shell, NULL},
    {0},
};

const Population *population_named(const char *name) {
    const Population *population = group_free_populations;
    while (strcmp(population->name, name) != 0) {
        population++;
    }
    return population;
}

/* The corners of a simplex where there are columns enough, and otherwise of a polygon. */
DRAW(corners) {
    const size_t group = row % design->groups;
    const double groups = (double)design->groups;

    add_noise(design, 1, random, values);
    if (design->groups <= frame->rows) {
        algebra_add_multiple(values, design->separation / sqrt(2), matrix_row(frame, group),
                             design->columns);
        return;
    }
    const double radius = design->separation / (2 * sin(M_PI / groups));
    const double angle = 2 * M_PI * (double)group / groups;
    algebra_add_multiple(values, radius * cos(angle), matrix_row(frame, 0), design->columns);
    algebra_add_multiple(values, radius * sin(angle), matrix_row(frame, 1), design->columns);
}

DRAW(rare) {
    add_noise(design, 1, random, values);
    if (row % RARE_PART == 0) {
        algebra_add_multiple(values, design->separation, matrix_row(frame, 0), design->columns);
    }
}

DRAW(high_and_low) {
    const double shift = design->separation / sqrt((double)design->columns);
    const double level = shift * ((double)(row % 2) - 0.5);
    lay_in_plane(design, level, level, 1, random, values);
}

DRAW(rings) {
    const double angle = 2 * M_PI * random_uniform(random);
    const double radius = row % 2 == 0 ? 1 : 0.5;
    lay_in_plane(design, radius * cos(angle), radius * sin(angle), 0.05, random, values);
}

DRAW(moons) {
    const double angle = M_PI * random_uniform(random);
    const double x = row % 2 == 0 ? cos(angle) : 1 - cos(angle);
    const double y = row % 2 == 0 ? sin(angle) : 0.5 - sin(angle);
    lay_in_plane(design, x, y, 0.06, random, values);
}

const Population normal_groups = {"normal groups", corners, NULL};
const Population rare_group = {"a group of 4%", rare, NULL};
const Population likert_classes = {"two Likert classes", high_and_low, likert};
const Population two_rings = {"two rings", rings, NULL};
const Population two_moons = {"two moons", moons, NULL};

/* Gram and Schmidt's method. */
static Matrix random_frame(const Design *design, Random *random, Arena *arena) {
    const size_t columns = design->columns;
    const Matrix frame = matrix_create(arena, size_min(DIRECTIONS, columns), columns);

    for (size_t index = 0; frame.values != NULL && index < frame.rows; index++) {
        double *direction = matrix_row(&frame, index);
        add_noise(design, 1, random, direction);
        for (size_t earlier = 0; earlier < index; earlier++) {
            const double *other = matrix_row(&frame, earlier);
            algebra_add_multiple(direction, -algebra_dot(direction, other, columns), other,
                                 columns);
        }
        const double length = sqrt(algebra_dot(direction, direction, columns));
        for (size_t column = 0; column < columns; column++) {
            direction[column] /= length;
        }
    }
    return frame;
}

Matrix population_sample(const Population *population, const Design *design, uint64_t seed,
                         Arena *arena) {
    Random random = random_stream(seed, 0);
    const Matrix frame = random_frame(design, &random, arena);
    const Matrix sample = matrix_create(arena, design->rows, design->columns);

    for (size_t row = 0; frame.values != NULL && sample.values != NULL && row < sample.rows;
         row++) {
        double *values = matrix_row(&sample, row);
        population->draw(design, &frame, row, &random, values);
        for (size_t column = 0; population->measure != NULL && column < sample.columns; column++) {
            values[column] = population->measure(values[column], &random);
        }
    }
    return sample;
}
