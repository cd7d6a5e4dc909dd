/* The steps of UMAP and t-SNE, each against its definition or another program. */
#include "learn/reduce/affinity.h"
#include "learn/reduce/trust.h"
#include "learn/reduce/tsne/mesh.h"
#include "learn/reduce/umap.h"
#include "learn/reduce/umap/spectral.h"
#include "learn/reduce/umap/umap_kernel.h"
#include "num/algebra.h"
#include "support/check.h"

static Neighbours neighbours_of(Arena *arena, const Matrix *matrix, size_t k, Task *task) {
    Neighbours neighbours;
    assert_ok(neighbours_find(matrix, &(NeighbourOptions){.k = k}, arena, &neighbours, task),
              &task->error);
    return neighbours;
}

static double weight_between(const Graph *graph, size_t from, size_t to) {
    double weight = 0;
    for (size_t edge = graph->starts[from]; edge < graph->starts[from + 1]; edge++) {
        weight += graph->targets[edge] == to ? graph->weights[edge] : 0;
    }
    return weight;
}

static void check_edges(const Graph *graph, const char *fixture) {
    SCRATCH(scratch);
    const Matrix edges = fixture_matrix(scratch, fixture);
    assert_in_range(graph->starts[graph->points], edges.rows, 2 * edges.rows);
    for (size_t row = 0; row < edges.rows; row++) {
        const double *edge = matrix_row(&edges, row);
        assert_near(weight_between(graph, (size_t)edge[0], (size_t)edge[1]), edge[2], 5e-5);
        assert_near(weight_between(graph, (size_t)edge[1], (size_t)edge[0]), edge[2], 5e-5);
    }
}

static void check_affinities(void) {
    SCRATCH(scratch);
    Task task = task_start(1, NULL);
    const Matrix points = fixture_matrix(scratch, "embeddings/points.csv");
    Graph graph;

    const Neighbours five = neighbours_of(scratch, &points, 5, &task);
    assert_ok(affinity_fuzzy(&five, scratch, &graph, &task), &task.error);
    check_edges(&graph, "embeddings/fuzzy.csv");

    const Neighbours thirteen = neighbours_of(scratch, &points, 13, &task);
    assert_ok(affinity_gaussian(&thirteen, 4, scratch, &graph, &task), &task.error);
    check_edges(&graph, "embeddings/gaussian.csv");
}

TEST(affinities_match_umap_learn_and_scikit_learn) {
    each_kernel_level(check_affinities);
}

TEST(the_curve_matches_umap_learn) {
    SCRATCH(scratch);
    const Matrix curves = fixture_matrix(scratch, "embeddings/curves.csv");
    for (size_t row = 0; row < curves.rows; row++) {
        const double *expected = matrix_row(&curves, row);
        const UmapCurve curve = umap_curve(expected[0], expected[1]);
        assert_near(curve.a / expected[2], 1, 1e-4);
        assert_near(curve.b, expected[3], 1e-4);
    }
}

/* On a ring the two leading eigenvectors are a sine and a cosine, whatever the rough map was. */
TEST(the_spectral_start_turns_a_bent_ring_into_a_circle) {
    SCRATCH(scratch);
    Task task = task_start(1, NULL);
    const size_t count = 200;
    const Matrix ring = matrix_create(scratch, count, 2);
    for (size_t row = 0; row < count; row++) {
        matrix_row(&ring, row)[0] = cos(2 * M_PI * (double)row / (double)count);
        matrix_row(&ring, row)[1] = sin(2 * M_PI * (double)row / (double)count);
    }
    const Neighbours neighbours = neighbours_of(scratch, &ring, 6, &task);
    const Matrix positions = made_blobs(scratch, count, 2, 1, 0, 1);
    Graph graph;
    Pieces pieces;
    assert_ok(affinity_fuzzy(&neighbours, scratch, &graph, &task), &task.error);
    assert_ok(graph_pieces(&graph, scratch, &pieces, &task), &task.error);
    assert_ok(spectral_layout(&graph, &pieces, 1, &positions, &task), &task.error);

    assert_int_equal(pieces.count, 1);
    for (size_t row = 0; row < count; row++) {
        const double *position = matrix_row(&positions, row);
        assert_near(algebra_dot(position, position, 2), 1, 0.05);
        assert_near(algebra_dot(position, positions.values, 2), matrix_row(&ring, row)[0], 0.05);
    }
}

static void check_pulls(void) {
    const double a = 1.577;
    const double b = 0.895;
    const double rate = 1e-3;
    float before[4 * UMAP_TEAM] = {0};
    float after[4 * UMAP_TEAM];
    int32_t plan[UMAP_TEAM] = {0};
    for (size_t point = 1; point < UMAP_TEAM; point++) {
        before[point] = 0.002F * (float)(point * point);
    }
    const UmapEpoch epoch = {UMAP_TEAM, 2, (size_t)2 * UMAP_TEAM, before, after,
                             a,         b, (float)rate,           0};
    Random random = random_stream(1, 0);
    KERNEL_CHOOSE(umap_kernels)->move_team(&epoch, 0, plan, 1, &random);

    assert_true(after[0] == 0);
    for (size_t point = 4; point < UMAP_TEAM; point++) {
        const double distance = before[point];
        const double pull = 2 * a * b * pow(distance, 2 * b - 1) / (1 + a * pow(distance, 2 * b));
        assert_near((before[point] - after[point]) / (2 * rate * pull), 1, 0.025);
    }
}

TEST(a_sampled_edge_pulls_twice_by_the_gradient) {
    each_kernel_level(check_pulls);
}

static TsneMap map_of(Arena *arena, const Matrix *positions, double scale) {
    const size_t stride = (positions->rows / TSNE_BAND + 1) * TSNE_BAND;
    TsneMap map = {
        .points = positions->rows,
        .stride = stride,
        .planes = ARENA_ARRAY(arena, float, 2 * stride),
        .pairs = ARENA_ARRAY(arena, float, 2 * stride),
    };
    for (size_t axis = 0; axis < 2; axis++) {
        for (size_t point = 0; point < stride; point++) {
            float position = 1e7F * (float)(stride - point);
            if (point < map.points) {
                position = (float)(scale * matrix_row(positions, point)[axis]);
                map.low[axis] = fminf(map.low[axis], position);
                map.high[axis] = fmaxf(map.high[axis], position);
            }
            map.planes[axis * stride + point] = position;
            map.pairs[2 * point + axis] = position;
        }
    }
    return map;
}

/* Compares with the sum of weight * q^power * offset, where every pair has weight 1 unless there is
 * a graph. Returns the sum of q. */
static double check_forces(const TsneMap *map, const Graph *graph, const float *forces,
                           double tolerance) {
    double total = 0;
    double size = 0;
    double error = 0;
    for (size_t point = 0; point < map->points; point++) {
        double force[2] = {0};
        for (size_t other = 0; other < map->points; other++) {
            const double dx = map->pairs[2 * point] - map->pairs[2 * other];
            const double dy = map->pairs[2 * point + 1] - map->pairs[2 * other + 1];
            const double q = other == point ? 0 : 1 / (1 + dx * dx + dy * dy);
            const double strength = q * (graph != NULL ? weight_between(graph, point, other) : q);
            total += q;
            force[0] += strength * dx;
            force[1] += strength * dy;
        }
        size += hypot(force[0], force[1]);
        error += hypot(force[0] - forces[point], force[1] - forces[map->stride + point]);
    }
    assert_near(error / size, 0, tolerance);
    return total;
}

static void check_exact_forces(void) {
    SCRATCH(scratch);
    Task task = task_start(1, NULL);
    const TsneKernels *kernels = KERNEL_CHOOSE(tsne_kernels);
    const Matrix positions = made_blobs(scratch, 203, 2, 3, 4, 2);
    const TsneMap map = map_of(scratch, &positions, 3);
    float *forces = ARENA_ARRAY(scratch, float, 2 * map.stride);

    double total = 0;
    for (size_t band = 0; band < map.stride; band += TSNE_BAND) {
        total += kernels->repel_band(&map, band, forces);
    }
    assert_near(total / check_forces(&map, NULL, forces, 1e-3), 1, 1e-3);

    const Neighbours neighbours = neighbours_of(scratch, &positions, 21, &task);
    uint32_t order[203];
    for (uint32_t point = 0; point < map.points; point++) {
        order[point] = point;
    }
    Graph graph;
    assert_ok(affinity_gaussian(&neighbours, 7, scratch, &graph, &task), &task.error);

    /* The border is an edge's own weight, which must count once. */
    const WeightRange ranges[] = {{0, graph.weights[5]}, {graph.weights[5], INFINITY}};
    float *pulls = ARENA_ARRAY(scratch, float, 2 * map.stride);
    forces = ARENA_ARRAY(scratch, float, 2 * map.stride);
    for (size_t range = 0; range < 2; range++) {
        TsneEdges edges;
        assert_ok(tsne_edges_pack(&graph, ranges[range], order, scratch, &edges, &task),
                  &task.error);
        kernels->attract(&map, &edges, 0, map.points, pulls);
        for (size_t place = 0; place < 2 * map.stride; place++) {
            forces[place] += pulls[place];
        }
    }
    check_forces(&map, &graph, forces, 1e-3);
}

TEST(exact_forces_follow_their_definition) {
    each_kernel_level(check_exact_forces);
}

static void check_mesh(void) {
    SCRATCH(scratch);
    Task task = task_start(1, NULL);
    const Matrix positions = made_blobs(scratch, 701, 2, 3, 4, 3);
    static const double scales[] = {1e-5, 0.01, 1, 3, 8, 0.3};
    TsneMesh mesh = {0};

    for (size_t index = 0; index < sizeof scales / sizeof *scales; index++) {
        const TsneMap map = map_of(scratch, &positions, scales[index]);
        float *pushes = ARENA_ARRAY(scratch, float, 2 * map.stride);
        double total;
        assert_ok(tsne_mesh_fit(&mesh, &map, &task), &task.error);
        tsne_mesh_spread(&mesh, &map);
        assert_ok(tsne_mesh_repel(&mesh, &map, pushes, &total, &task), &task.error);

        const double exact = check_forces(&map, NULL, pushes, scales[index] < 3 ? 0.01 : 0.04);
        assert_near(total / exact, 1, 2e-3);
    }
    tsne_mesh_clear(&mesh);
}

TEST(the_mesh_gives_nearly_the_exact_pushes_on_maps_of_any_size) {
    each_kernel_level(check_mesh);
}

static Matrix first_two_columns(Arena *arena, const Matrix *matrix) {
    const Matrix map = matrix_create(arena, matrix->rows, 2);
    for (size_t place = 0; place < 2 * matrix->rows; place++) {
        map.values[place] = matrix_row(matrix, place / 2)[place % 2];
    }
    return map;
}

static void check_trust(void) {
    SCRATCH(scratch);
    Task task = task_start(1, NULL);
    const Matrix points = fixture_matrix(scratch, "embeddings/points.csv");
    const Matrix expected = fixture_matrix(scratch, "embeddings/trust.csv");
    const Matrix map = first_two_columns(scratch, &points);

    for (Metric metric = METRIC_EUCLIDEAN; metric <= METRIC_CORRELATION; metric++) {
        Trust trust;
        Matrix prepared;
        assert_ok(metric_prepare(metric, &points, scratch, &prepared, &task), &task.error);
        assert_ok(trust_measure(&prepared, metric, &map, 1, &trust, &task), &task.error);
        assert_near(trust.value, expected.values[metric], 1e-9);
        assert_true(trust.standard_error == 0);
    }
}

TEST(trustworthiness_matches_scikit_learn) {
    each_kernel_level(check_trust);
}

TEST(a_perfect_map_scores_one_despite_ties_and_copies) {
    SCRATCH(scratch);
    Task task = task_start(1, NULL);
    const Matrix grid = made_blobs(scratch, 300, 2, 1, 0, 4);
    for (size_t place = 0; place < 2 * grid.rows; place++) {
        grid.values[place] = round(2 * grid.values[place]);
    }
    Trust trust;
    assert_ok(trust_measure(&grid, METRIC_EUCLIDEAN, &grid, 1, &trust, &task), &task.error);
    assert_true(trust.value == 1);
}

TEST(a_large_random_map_is_sampled_and_scores_a_half) {
    SCRATCH(scratch);
    Task task = task_start(1, NULL);
    const Matrix data = made_blobs(scratch, TRUST_MOST_EXACT_ROWS + 1, 3, 1, 0, 5);
    const Matrix map = made_blobs(scratch, data.rows, 2, 1, 0, 6);
    Trust trust;
    assert_ok(trust_measure(&data, METRIC_EUCLIDEAN, &map, 1, &trust, &task), &task.error);

    /* A row's score is then the mean of five uniform numbers. */
    const double error = sqrt(0.8 / 12 / TRUST_NEIGHBOURS / TRUST_SAMPLE);
    assert_int_equal(trust.checked, TRUST_SAMPLE);
    assert_near(trust.standard_error / error, 1, 0.1);
    assert_near(trust.value, 0.5, 4 * error);
}

/* On a line, the row at r is mapped beside those at r +- 1000, r +- 2000 ... */
TEST(ranks_among_spaced_rows_give_the_trustworthiness_of_all) {
    enum {
        FOLD = 1000,
        ROWS = 3 * TRUST_MOST_RANKED_ROWS + 7
    };
    SCRATCH(scratch);
    Task task = task_start(2, NULL);
    const Matrix line = matrix_create(scratch, ROWS, 1);
    const Matrix map = matrix_create(scratch, ROWS, 2);
    for (size_t row = 0; row < ROWS; row++) {
        const size_t fold = row / FOLD;
        line.values[row] = (double)row;
        matrix_row(&map, row)[0] = (double)(row % FOLD * 100);
        matrix_row(&map, row)[1] = (double)fold;
    }

    double excess = 0;
    for (long row = 0; row < ROWS; row++) {
        for (long turn = 1, found = 0; found < TRUST_NEIGHBOURS; turn++) {
            const long gap = (turn + 1) / 2 * FOLD;
            const long rival = turn % 2 ? row - gap : row + gap;
            if (rival >= 0 && rival < ROWS) {
                excess += fmin((double)gap, (double)row) +
                          fmin((double)gap, (double)(ROWS - 1 - row)) - TRUST_NEIGHBOURS;
                found++;
            }
        }
    }
    Trust trust;
    assert_ok(trust_measure(&line, METRIC_EUCLIDEAN, &map, 1, &trust, &task), &task.error);
    assert_true(trust.standard_error < 2e-4);
    assert_near(trust.value, 1 - 2 * excess / ROWS / TRUST_NEIGHBOURS / (2.0 * ROWS - 16),
                1e-4 + 3 * trust.standard_error);
}

/* Scaling by a power of two changes no rank. */
TEST(distances_beyond_single_precision_are_ranked_alike) {
    SCRATCH(scratch);
    Task task = task_start(1, NULL);
    const Matrix data = made_blobs(scratch, 100, 3, 1, 0, 5);
    const Matrix map = first_two_columns(scratch, &data);
    Trust trusts[2];
    for (size_t pass = 0; pass < 2; pass++) {
        Matrix prepared;
        const Metric metric = METRIC_SHARED_MANHATTAN;
        assert_ok(metric_prepare(metric, &data, scratch, &prepared, &task), &task.error);
        assert_ok(trust_measure(&prepared, metric, &map, 1, &trusts[pass], &task), &task.error);
        for (size_t place = 0; place < data.rows * data.columns; place++) {
            data.values[place] *= 0x1p140;
        }
    }
    assert_true(trusts[0].value < 1);
    assert_true(trusts[1].value == trusts[0].value);
}
