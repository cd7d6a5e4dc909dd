#include "traits_kernel.h"

#include "num/vector/power.h"

/* Below this a posterior is dropped, since sums of such numbers would be slow and subnormal. */
static const float LOWEST_EXPONENT = -40;

static TraitLikelihood weigh_row(const TraitTable *table, const TraitTerm *terms, size_t count,
                                 float weight) {
    const size_t nodes = table->nodes;
    const size_t vectors = nodes / FLOAT_LANES;
    Floats shares[TRAITS_MOST_NODES / FLOAT_LANES];
    memcpy(shares, table->priors, nodes * sizeof(float));
    for (const TraitTerm *term = terms; term < terms + count; term++) {
        const float *line = table->lines + term->line * nodes;
        for (size_t vector = 0; vector < vectors; vector++) {
            shares[vector] += term->value * floats_load(line + vector * FLOAT_LANES);
        }
    }

    Floats highests = shares[0];
    for (size_t vector = 1; vector < vectors; vector++) {
        highests = floats_max(highests, shares[vector]);
    }
    const float highest = -floats_least(-highests);
    Floats parts[VECTOR_PARTS] = {0};
    for (size_t vector = 0; vector < vectors; vector++) {
        const Floats exponent = shares[vector] - highest;
        shares[vector] = (Floats)((Ints)floats_exp2(exponent) & (exponent > LOWEST_EXPONENT));
        parts[vector % VECTOR_PARTS] += shares[vector];
    }
    const float total = floats_total(parts);

    for (const TraitTerm *term = terms; table->sums != NULL && term < terms + count; term++) {
        float *sums = table->sums + term->line * nodes;
        const float factor = term->value * (weight / total);
        for (size_t vector = 0; vector < vectors; vector++, sums += FLOAT_LANES) {
            floats_store(sums, floats_load(sums) + factor * shares[vector]);
        }
    }
    return (TraitLikelihood){highest, total};
}

const TraitKernels KERNEL_NAME(trait_kernels) = {.weigh_row = weigh_row};
