#include "traits_kernel.h"

#include "num/vector/power.h"

/* A posterior this far below a row's highest is dropped, which spares most nodes their sums. */
static const float LOWEST_EXPONENT = -20;

/* With a constant number of `nodes`, the row's values stay in registers. */
VECTOR_INLINE TraitLikelihood weigh(const TraitTable *table, size_t nodes, const TraitTerm *terms,
                                    size_t count, float weight) {
    const size_t vectors = nodes / FLOAT_LANES;
    Floats shares[TRAITS_DISC_NODES / FLOAT_LANES];
    memcpy(shares, table->priors, nodes * sizeof(float));
    for (const TraitTerm *term = terms; term < terms + count; term++) {
        const float *line = table->lines + term->line * nodes;
        VECTOR_UNROLL
        for (size_t vector = 0; vector < vectors; vector++) {
            shares[vector] += term->value * floats_load(line + vector * FLOAT_LANES);
        }
    }

    Floats highests = shares[0];
    VECTOR_UNROLL
    for (size_t vector = 1; vector < vectors; vector++) {
        highests = floats_max(highests, shares[vector]);
    }
    const float highest = -floats_least(-highests);
    Floats parts[VECTOR_PARTS] = {0};
    Floats kept[TRAITS_DISC_NODES / FLOAT_LANES];
    size_t places[TRAITS_DISC_NODES / FLOAT_LANES];
    size_t found = 0;
    VECTOR_UNROLL
    for (size_t vector = 0; vector < vectors; vector++) {
        const Floats exponent = shares[vector] - highest;
        const Ints matters = exponent > LOWEST_EXPONENT;
        kept[found] = (Floats)((Ints)floats_exp2(exponent) & matters);
        parts[vector % VECTOR_PARTS] += kept[found];
        places[found] = vector * FLOAT_LANES;
        found += ints_bits(matters) != 0;
    }
    const float total = floats_total(parts);

    for (size_t index = 0; table->sums != NULL && index < found; index++) {
        const Floats posterior = kept[index] * (weight / total);
        float *first = table->sums + places[index];
        for (const TraitTerm *term = terms; term < terms + count; term++) {
            float *sums = first + term->line * nodes;
            floats_store(sums, floats_load(sums) + term->value * posterior);
        }
    }
    return (TraitLikelihood){highest, total};
}

static TraitLikelihood weigh_row(const TraitTable *table, const TraitTerm *terms, size_t count,
                                 float weight) {
    return table->nodes == TRAITS_LINE_NODES
               ? weigh(table, TRAITS_LINE_NODES, terms, count, weight)
               : weigh(table, TRAITS_DISC_NODES, terms, count, weight);
}

const TraitKernels KERNEL_NAME(trait_kernels) = {.weigh_row = weigh_row};
