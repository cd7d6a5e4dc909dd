/* Networks, laid out by stress majorisation (Gansner, Koren and North, 2004). */
#include "plot/charts.h"

#include "../layer.h"
#include "base/macros.h"
#include "base/sort.h"

enum {
    MOST_ARRANGED = 400, /* nodes; more stay on a circle, since shortest paths take cubic time */
    MOST_EDGES = 3000,
    SWEEPS = 200,
    POWER_STEPS = 100,
};

typedef struct Network {
    size_t count;
    const double *weights;
    double strongest;
    double *distances; /* count x count */
    double *x;
    double *y;
} Network;

static double strength(const Network *network, size_t first, size_t second) {
    const double weight = fabs(network->weights[first * network->count + second]);
    return first != second && plot_is_drawable(weight) ? weight : 0;
}

/* Shortest paths, where the strongest edge has length 1 and the weakest up to 8. Nodes that no
 * path joins are a little farther apart than any that one does. */
static void find_distances(const Network *network) {
    const size_t count = network->count;
    double *distances = network->distances;

    for (size_t from = 0; from < count; from++) {
        for (size_t to = 0; to < count; to++) {
            const double weight = strength(network, from, to);
            const double length =
                weight > 0 ? fmin(pow(network->strongest / weight, 0.75), 8) : HUGE_VAL;
            distances[from * count + to] = from == to ? 0 : length;
        }
    }
    for (size_t via = 0; via < count; via++) {
        for (size_t from = 0; from < count; from++) {
            const double first_leg = distances[from * count + via];
            for (size_t to = 0; to < count; to++) {
                const double detour = first_leg + distances[via * count + to];
                double *known = &distances[from * count + to];
                *known = detour < *known ? detour : *known;
            }
        }
    }

    const double apart = range_of_series((PlotSeries){distances, 1}, count * count).high + 1;
    for (size_t index = 0; index < count * count; index++) {
        distances[index] = fmin(distances[index], apart);
    }
}

static void centre(double *values, size_t count) {
    double sum = 0;
    for (size_t index = 0; index < count; index++) {
        sum += values[index];
    }
    for (size_t index = 0; index < count; index++) {
        values[index] -= sum / (double)count;
    }
}

static double dot(const double *first, const double *second, size_t count) {
    double sum = 0;
    for (size_t index = 0; index < count; index++) {
        sum += first[index] * second[index];
    }
    return sum;
}

/* Turns `axis` into a principal coordinate of the distances by power iteration, at right angles to
 * `other` unless that is NULL. Starting there keeps the layout out of tangled local minima. */
static void start_axis(const Network *network, double *axis, const double *other, double *next) {
    const size_t count = network->count;
    for (size_t step = 0; step < POWER_STEPS; step++) {
        for (size_t node = 0; node < count; node++) {
            const double *distances = network->distances + node * count;
            next[node] = 0;
            for (size_t to = 0; to < count; to++) {
                next[node] -= distances[to] * distances[to] * axis[to];
            }
        }
        centre(next, count);

        const double along = other != NULL ? dot(next, other, count) / (double)count : 0;
        for (size_t node = 0; other != NULL && node < count; node++) {
            next[node] -= along * other[node];
        }
        const double size = sqrt(dot(next, next, count) / (double)count);
        for (size_t node = 0; size > 1e-9 && node < count; node++) {
            axis[node] = next[node] / size;
        }
    }
}

/* Moves a node to the weighted mean of where each other node would have it. */
static void settle_node(const Network *network, size_t node) {
    double x = 0;
    double y = 0;
    double total = 0;

    for (size_t other = 0; other < network->count; other++) {
        if (other == node) {
            continue;
        }
        const double wanted = network->distances[node * network->count + other];
        const double across = network->x[node] - network->x[other];
        const double up = network->y[node] - network->y[other];
        const double stretch = wanted / (sqrt(across * across + up * up) + 1e-12);
        const double weight = 1 / (wanted * wanted);

        x += weight * (network->x[other] + stretch * across);
        y += weight * (network->y[other] + stretch * up);
        total += weight;
    }
    network->x[node] = x / total;
    network->y[node] = y / total;
}

static void arrange(Network *network, Arena *scratch) {
    const size_t count = network->count;
    for (size_t node = 0; node < count; node++) {
        network->x[node] = sin(2 * M_PI * (double)node / (double)count);
        network->y[node] = cos(2 * M_PI * (double)node / (double)count);
    }
    if (count < 3 || count > MOST_ARRANGED || network->strongest == 0) {
        return;
    }
    network->distances = ARENA_ARRAY(scratch, double, count *count);
    double *spare = ARENA_ARRAY(scratch, double, count);
    if (network->distances == NULL || spare == NULL) {
        return;
    }

    find_distances(network);
    start_axis(network, network->x, NULL, spare);
    start_axis(network, network->y, network->x, spare);
    for (size_t node = 0; node < count; node++) {
        network->y[node] += 0.01 * sin((double)node); /* parts nodes with the same neighbours */
    }
    for (size_t sweep = 0; sweep < SWEEPS; sweep++) {
        for (size_t node = 0; node < count; node++) {
            settle_node(network, node);
        }
    }
}

/* From the weakest up, so that strong edges lie on top. Where nodes are `grouped`, blue is taken.
 */
static void add_edges(Figure *figure, const Network *network, bool grouped, Arena *scratch) {
    const size_t count = network->count;
    const size_t pairs = count * (count - 1) / 2;
    uint64_t *keys = ARENA_ARRAY(scratch, uint64_t, 2 * pairs);
    uint32_t *entries = ARENA_ARRAY(scratch, uint32_t, 2 * pairs);
    if (keys == NULL || entries == NULL) {
        return;
    }

    size_t edges = 0;
    for (size_t from = 0; from < count; from++) {
        for (size_t to = from + 1; to < count; to++) {
            if (strength(network, from, to) > 0) {
                keys[edges] = sort_key(strength(network, from, to));
                entries[edges++] = (uint32_t)(from * count + to);
            }
        }
    }
    sort_pairs(keys, entries, edges, keys + pairs, entries + pairs);

    for (size_t edge = edges - size_min(edges, MOST_EDGES); edge < edges; edge++) {
        const size_t from = entries[edge] / count;
        const size_t to = entries[edge] % count;
        const double weight = network->weights[entries[edge]] / network->strongest;
        figure_add_segment(figure,
                           &(PlotSegment){.x0 = network->x[from],
                                          .y0 = network->y[from],
                                          .x1 = network->x[to],
                                          .y1 = network->y[to],
                                          .ink = grouped && weight > 0 ? INK_MUTED : INK_DEFAULT,
                                          .weight = weight,
                                          .name = weight < 0 ? "negative" : "positive"});
    }
    if (edges > MOST_EDGES) {
        figure_add_note(figure, "Only the 3,000 strongest edges are drawn.");
    }
}

void chart_network(Figure *figure, const char *const *names, size_t count, const double *weights,
                   const PlotGroups *groups) {
    SCRATCH(scratch);
    Network network = {.count = count,
                       .weights = weights,
                       .x = ARENA_ARRAY(figure->arena, double, count),
                       .y = ARENA_ARRAY(figure->arena, double, count)};
    if (network.x == NULL || network.y == NULL || count == 0) {
        return;
    }
    for (size_t from = 0; from < count; from++) {
        for (size_t to = 0; to < count; to++) {
            network.strongest = fmax(network.strongest, strength(&network, from, to));
        }
    }
    arrange(&network, scratch);
    const bool was_empty = figure->layer_count == 0;
    add_edges(figure, &network, groups != NULL, scratch);
    figure->edge_count = was_empty ? figure->layer_count : 0;

    const PlotPoints nodes = {.count = count,
                              .x = {network.x, 1},
                              .y = {network.y, 1},
                              .groups = groups != NULL ? *groups : (PlotGroups){0},
                              .ink = INK_TEXT};
    figure_add_points(figure, &nodes);
    for (size_t node = 0; node < count; node++) {
        const size_t group = groups_at(&nodes.groups, node);
        figure_add_text(figure, &(PlotText){network.x[node], network.y[node], names[node],
                                            group > 0 ? palette_group(group) : INK_TEXT});
    }

    figure->x.hidden = true;
    figure->y.hidden = true;
    figure_check_scratch(figure, scratch);
}
