#include "base/random.h"

#include "base/elementary.h"

#include <math.h>

static const uint64_t golden_ratio = 0x9e3779b97f4a7c15;

static uint64_t mix(uint64_t bits) {
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
}

uint64_t random_derive(uint64_t seed, uint64_t index) {
    return mix(mix(seed + golden_ratio) + golden_ratio * (index + 1));
}

Random random_stream(uint64_t seed, uint64_t index) {
    const uint64_t start = random_derive(seed, index);
    Random random;
    for (uint64_t word = 0; word < 4; word++) {
        random.state[word] = mix(start + golden_ratio * (word + 1));
    }
    return random;
}

/* Leva's ratio of uniforms: two quadratic bounds settle 99% of draws without a logarithm. */
double random_normal(Random *random) {
    for (;;) {
        const double u = 1 - random_uniform(random);
        const double v = 1.7156 * (random_uniform(random) - 0.5);
        const double x = u - 0.449871;
        const double y = fabs(v) + 0.386595;
        const double bound = x * x + y * (0.196 * y - 0.25472 * x);

        if (bound < 0.27597 || (bound <= 0.27846 && v * v <= -4 * u * u * real_log(u))) {
            return v / u;
        }
    }
}

void random_shuffle(Random *random, uint32_t *items, size_t count) {
    for (size_t remaining = count; remaining > 1; remaining--) {
        const size_t chosen = random_below(random, remaining);
        const uint32_t item = items[chosen];
        items[chosen] = items[remaining - 1];
        items[remaining - 1] = item;
    }
}

void random_permutation(Random *random, uint32_t *items, size_t count) {
    for (size_t index = 0; index < count; index++) {
        items[index] = (uint32_t)index;
    }
    random_shuffle(random, items, count);
}
