#include "base/elementary.h"
#include "learn/reduce/umap.h"

enum {
    SAMPLES = 300,
    MOST_STEPS = 100,
};

/* Gauss-Newton in log a and b, with distances in spreads. */
UmapCurve umap_curve(double min_dist, double spread) {
    const double plateau = min_dist / spread;
    double log_a = 0;
    double b = 1;

    for (size_t step = 0; step < MOST_STEPS; step++) {
        double normal[3] = {0};
        double side[2] = {0};

        /* At distance 0 every curve is right. */
        for (size_t sample = 1; sample < SAMPLES; sample++) {
            const double distance = 3.0 * (double)sample / (SAMPLES - 1);
            const double wanted = distance < plateau ? 1 : real_exp(plateau - distance);
            const double fitted = 1 / (1 + real_exp(log_a + 2 * b * real_log(distance)));
            const double by_log_a = -fitted * (1 - fitted);
            const double by_b = by_log_a * 2 * real_log(distance);

            normal[0] += by_log_a * by_log_a;
            normal[1] += by_log_a * by_b;
            normal[2] += by_b * by_b;
            side[0] += by_log_a * (wanted - fitted);
            side[1] += by_b * (wanted - fitted);
        }

        const double determinant = normal[0] * normal[2] - normal[1] * normal[1];
        const double change_log_a = (normal[2] * side[0] - normal[1] * side[1]) / determinant;
        const double change_b = (normal[0] * side[1] - normal[1] * side[0]) / determinant;
        log_a += change_log_a;
        b += change_b;
        if (fabs(change_log_a) + fabs(change_b) < 1e-10) {
            break;
        }
    }
    return (UmapCurve){.a = real_exp(log_a - 2 * b * real_log(spread)), .b = b};
}
