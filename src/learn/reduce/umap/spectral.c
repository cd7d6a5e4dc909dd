/* The start of a map. Each piece of the graph starts from its own eigenvectors, placed at its
 * centre on the first principal components. Axes past the third start from principal components. */
#include "spectral.h"

#include "base/elementary.h"
#include "base/macros.h"
#include "base/parallel.h"
#include "base/random.h"
#include "num/algebra.h"

#include <string.h>

enum {
    BLOCK = 4, /* vectors iterated together */
    FEWEST_POINTS = 12,
    FIRST_DEGREE = 8,
    HIGHEST_DEGREE = 48,
    MOST_PASSES = 320,
    POINTS_PER_BLOCK = 2048,
};

typedef float Four __attribute__((vector_size(BLOCK * sizeof(float))));

/* One piece's eigenproblem. Its arrays go by the point's number in the whole graph. */
typedef struct Problem {
    const Graph *graph; /* with each weight over the roots of its ends' degrees */
    const float *roots; /* of the degrees: the first eigenvector, which says nothing */
    size_t begin;
    size_t end;
    Four *current;
    Four *previous;
    double values[BLOCK];
    double residuals[BLOCK];
} Problem;

/* previous = gain * A current + shift * current + keep * previous. */
typedef struct Pass {
    const Problem *problem;
    float gain;
    float shift;
    float keep;
} Pass;

static Status pass_range(void *context, size_t begin, size_t end, UNUSED Task *task) {
    const Pass *pass = context;
    const Problem *problem = pass->problem;
    const Graph graph = *problem->graph;
    const Four *current = problem->current;

    for (size_t point = problem->begin + begin; point < problem->begin + end; point++) {
        Four sum = {0};
        for (size_t edge = graph.starts[point]; edge < graph.starts[point + 1]; edge++) {
            sum += graph.weights[edge] * current[graph.targets[edge]];
        }
        problem->previous[point] =
            pass->gain * sum + pass->shift * current[point] + pass->keep * problem->previous[point];
    }
    return STATUS_OK;
}

static Status run_pass(const Problem *problem, float gain, float shift, float keep, Task *task) {
    Pass pass = {problem, gain, shift, keep};
    return parallel_blocks(task, problem->end - problem->begin, POINTS_PER_BLOCK, pass_range,
                           &pass);
}

/* Applies the Chebyshev polynomial that stays within 1 on the unwanted eigenvalues, from -1 up to
 * `cut`, and grows fastest above them. */
static Status filter(Problem *problem, double cut, size_t degree, Task *task) {
    const float gain = (float)(2 / (cut + 1));
    const float shift = (float)((1 - cut) / (cut + 1));

    for (size_t step = 0; step < degree; step++) {
        TRY(step == 0 ? run_pass(problem, gain, shift, 0, task)
                      : run_pass(problem, 2 * gain, 2 * shift, -1, task));
        Four *newest = problem->previous;
        problem->previous = problem->current;
        problem->current = newest;
    }
    return STATUS_OK;
}

/* The products of one vector of `first` with each of `second`. */
static void products(const Problem *problem, const Four *first, size_t vector, const Four *second,
                     double *sums) {
    double totals[BLOCK] = {0};
    for (size_t point = problem->begin; point < problem->end; point++) {
        for (size_t other = 0; other < BLOCK; other++) {
            totals[other] += (double)first[point][vector] * (double)second[point][other];
        }
    }
    memcpy(sums, totals, sizeof totals);
}

static void remove_first_eigenvector(const Problem *problem) {
    double sums[BLOCK] = {0};
    double squares = 0;
    for (size_t point = problem->begin; point < problem->end; point++) {
        const double root = (double)problem->roots[point];
        squares += root * root;
        for (size_t vector = 0; vector < BLOCK; vector++) {
            sums[vector] += root * (double)problem->current[point][vector];
        }
    }

    Four shares;
    for (size_t vector = 0; vector < BLOCK; vector++) {
        shares[vector] = (float)(sums[vector] / squares);
    }
    for (size_t point = problem->begin; point < problem->end; point++) {
        problem->current[point] -= problem->roots[point] * shares;
    }
}

/* Modified Gram-Schmidt. */
static void orthonormalise(const Problem *problem) {
    remove_first_eigenvector(problem);
    for (size_t vector = 0; vector < BLOCK; vector++) {
        double sums[BLOCK];
        products(problem, problem->current, vector, problem->current, sums);
        const double squares = fmax(sums[vector], 1e-30);

        Four scales = {1, 1, 1, 1};
        Four shares = {0};
        scales[vector] = (float)(1 / sqrt(squares));
        for (size_t later = vector + 1; later < BLOCK; later++) {
            shares[later] = (float)(sums[later] / squares);
        }
        for (size_t point = problem->begin; point < problem->end; point++) {
            const Four own = problem->current[point];
            problem->current[point] = own * scales - own[vector] * shares;
        }
    }
}

static Four rotate(Four own, const Four *rotation) {
    return own[0] * rotation[0] + own[1] * rotation[1] + own[2] * rotation[2] +
           own[3] * rotation[3];
}

/* Rayleigh-Ritz: turns the block into the best eigenvectors that it holds. */
static Status extract(Problem *problem, Task *task) {
    orthonormalise(problem);
    TRY(run_pass(problem, 1, 0, 0, task));

    double entries[BLOCK * BLOCK];
    for (size_t vector = 0; vector < BLOCK; vector++) {
        products(problem, problem->current, vector, problem->previous, entries + vector * BLOCK);
    }
    SCRATCH(scratch);
    Eigen eigen;
    TRY(algebra_eigen(&(Matrix){BLOCK, BLOCK, entries}, BLOCK, scratch, &eigen, task));

    Four rotation[BLOCK];
    Four values;
    for (size_t vector = 0; vector < BLOCK; vector++) {
        /* The sign that keeps each vector as it was, so that the map lies like the rough one. */
        const double *weights = matrix_row(&eigen.vectors, vector);
        for (size_t old = 0; old < BLOCK; old++) {
            rotation[old][vector] = (float)(weights[vector] < 0 ? -weights[old] : weights[old]);
        }
        values[vector] = (float)eigen.values[vector];
    }

    Four squares = {0};
    for (size_t point = problem->begin; point < problem->end; point++) {
        problem->current[point] = rotate(problem->current[point], rotation);
        const Four miss =
            rotate(problem->previous[point], rotation) - values * problem->current[point];
        squares += miss * miss;
    }
    for (size_t vector = 0; vector < BLOCK; vector++) {
        problem->values[vector] = eigen.values[vector];
        problem->residuals[vector] = sqrt((double)squares[vector]);
    }
    return STATUS_OK;
}

/* Eigenvalues crowd towards 1, so a residual is judged against the distance from there. */
static bool has_converged(const Problem *problem, size_t dimensions) {
    const double tolerance = fmax(1e-5, 0.05 * (1 - problem->values[dimensions - 1]));
    for (size_t vector = 0; vector < dimensions; vector++) {
        if (problem->residuals[vector] > tolerance) {
            return false;
        }
    }
    return true;
}

static Status solve(Problem *problem, size_t dimensions, Task *task) {
    double cut = 0.7;
    for (size_t passes = 0, degree = FIRST_DEGREE; passes < MOST_PASSES; passes += degree) {
        TRY(filter(problem, cut, degree, task));
        TRY(extract(problem, task));
        if (has_converged(problem, dimensions)) {
            break;
        }

        /* A filter may magnify by e^7 or so before the weakest vector drowns in rounding. */
        cut = fmax(-0.5, fmin(problem->values[BLOCK - 1], 0.999));
        degree = (size_t)fmin(HIGHEST_DEGREE, 7 / real_acosh((3 - cut) / (1 + cut)));
    }
    return STATUS_OK;
}

/* Finds the piece's centre on the rough map, and starts from its points' offsets, with some noise
 * for the directions that those lack. Returns their greatest. */
static double begin_piece(const Problem *problem, const Matrix *positions, const uint32_t *order,
                          Random *random, double *centre) {
    const size_t dimensions = positions->columns;
    for (size_t point = problem->begin; point < problem->end; point++) {
        algebra_add_multiple(centre, 1 / (double)(problem->end - problem->begin),
                             matrix_row(positions, order[point]), dimensions);
    }
    double extent = 0;
    for (size_t point = problem->begin; point < problem->end; point++) {
        for (size_t axis = 0; axis < dimensions; axis++) {
            extent = fmax(extent, fabs(matrix_row(positions, order[point])[axis] - centre[axis]));
        }
    }

    for (size_t point = problem->begin; point < problem->end; point++) {
        for (size_t axis = 0; axis < BLOCK; axis++) {
            double value = 0.2 * (random_uniform(random) - 0.5);
            if (axis < dimensions && extent > 0) {
                value += (matrix_row(positions, order[point])[axis] - centre[axis]) / extent;
            }
            problem->current[point][axis] = (float)value * problem->roots[point];
        }
    }
    return extent;
}

/* Writes the piece's vectors as offsets from its centre, the greatest of them 1. */
static void end_piece(const Problem *problem, const Matrix *positions, const uint32_t *order) {
    float extent = 1e-30F;
    for (size_t point = problem->begin; point < problem->end; point++) {
        for (size_t axis = 0; axis < positions->columns; axis++) {
            extent = fmaxf(extent, fabsf(problem->current[point][axis]));
        }
    }
    for (size_t point = problem->begin; point < problem->end; point++) {
        for (size_t axis = 0; axis < positions->columns; axis++) {
            matrix_row(positions, order[point])[axis] =
                (double)(problem->current[point][axis] / extent);
        }
    }
}

static Status place_pieces(const Pieces *pieces, const Matrix *centres, const double *extents,
                           const Matrix *positions, Task *task) {
    SCRATCH(scratch);
    Neighbours nearest;
    TRY(neighbours_find(centres, &(NeighbourOptions){.k = 1}, scratch, &nearest, task));

    for (size_t piece = 0; piece < pieces->count; piece++) {
        /* Rings share a centre, and still need room to have a shape. */
        const double radius = fmax(nearest.distances[piece] / 2, extents[piece] / 10);
        for (size_t point = pieces->starts[piece]; point < pieces->starts[piece + 1]; point++) {
            double *position = matrix_row(positions, pieces->order[point]);
            for (size_t axis = 0; axis < positions->columns; axis++) {
                position[axis] = matrix_row(centres, piece)[axis] + radius * position[axis];
            }
        }
    }
    return STATUS_OK;
}

static void normalise(const Graph *graph, float *roots) {
    for (size_t point = 0; point < graph->points; point++) {
        float degree = 0;
        for (size_t edge = graph->starts[point]; edge < graph->starts[point + 1]; edge++) {
            degree += graph->weights[edge];
        }
        roots[point] = sqrtf(degree);
    }
    for (size_t point = 0; point < graph->points; point++) {
        for (size_t edge = graph->starts[point]; edge < graph->starts[point + 1]; edge++) {
            graph->weights[edge] /= roots[point] * roots[graph->targets[edge]];
        }
    }
}

Status spectral_layout(const Graph *graph, const Pieces *pieces, uint64_t seed,
                       const Matrix *positions, Task *task) {
    SCRATCH(scratch);
    Graph adjacency;
    TRY(graph_renumber(graph, pieces->order, scratch, &adjacency, task));
    float *roots = ARENA_ARRAY(scratch, float, graph->points);
    Four *blocks = ARENA_ARRAY(scratch, Four, 2 * graph->points);
    double *extents = ARENA_ARRAY(scratch, double, pieces->count);
    const Matrix centres = matrix_create(scratch, pieces->count, positions->columns);
    TRY(arena_check(scratch, &task->error));
    normalise(&adjacency, roots);

    for (size_t piece = 0; piece < pieces->count; piece++) {
        Problem problem = {
            .graph = &adjacency,
            .roots = roots,
            .begin = pieces->starts[piece],
            .end = pieces->starts[piece + 1],
            .current = blocks,
            .previous = blocks + graph->points,
        };
        Random random = random_stream(seed, piece);
        TRY(task_progress(task, problem.begin, graph->points));

        extents[piece] =
            begin_piece(&problem, positions, pieces->order, &random, matrix_row(&centres, piece));
        if (problem.end - problem.begin >= FEWEST_POINTS) {
            TRY(solve(&problem, positions->columns, task));
        }
        end_piece(&problem, positions, pieces->order);
    }
    return pieces->count > 1 ? place_pieces(pieces, &centres, extents, positions, task) : STATUS_OK;
}
