/* Made-up data whose truth is known, for calibrating the verdict. */
#pragma once

#include "base/random.h"
#include "num/matrix.h"

typedef struct Design {
    size_t rows;
    size_t columns;
    size_t groups;     /* for the kinds that have them */
    double separation; /* between neighbouring groups, in standard deviations */
} Design;

typedef struct Population {
    const char *name;
    /* Fills one row. `frame` has a row for each of a few random directions, at right angles. */
    void (*draw)(const Design *design, const Matrix *frame, size_t row, Random *random,
                 double *values);
    double (*measure)(double value, Random *random); /* then applied to each value, unless NULL */
} Population;

/* Kinds without groups, up to one without a name. */
extern const Population group_free_populations[];

/* One of those. */
const Population *population_named(const char *name);

/* In these, row i is in group i % groups. Rings and moons are two, in the first two columns. */
extern const Population normal_groups, likert_classes, two_rings, two_moons;

/* Every 25th row lies apart. */
extern const Population rare_group;

Matrix population_sample(const Population *population, const Design *design, uint64_t seed,
                         Arena *arena);
