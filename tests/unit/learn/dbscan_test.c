#include "base/random.h"
#include "learn/cluster/dbscan.h"

#include "base/macros.h"
#include "support/partitions.h"

static Dbscan fit_with(Arena *arena, const Matrix *matrix, DbscanOptions options) {
    Task task = task_start(2, NULL);
    Dbscan fit;
    assert_ok(dbscan_fit(matrix, &options, arena, &fit, &task), &task.error);
    return fit;
}

TEST(labels_match_scikit_learn) {
    SCRATCH(scratch);
    const Matrix fixture = fixture_matrix(scratch, "density/density.csv");
    const Matrix points = first_columns(scratch, &fixture, 2);
    Dbscan fit = fit_with(scratch, &points, (DbscanOptions){0.45, 5, METRIC_EUCLIDEAN});
    assert_int_equal(count_mislabelled(fit.clustering.labels, &fixture, 2), 0);
    fit = fit_with(scratch, &points, (DbscanOptions){0.5, 8, METRIC_MANHATTAN});
    assert_int_equal(count_mislabelled(fit.clustering.labels, &fixture, 3), 0);
}

static double distance(const Matrix *matrix, size_t first, size_t second) {
    return metric_distance(METRIC_EUCLIDEAN, matrix_row(matrix, first), matrix_row(matrix, second),
                           matrix->columns);
}

/* Floods from each core row in turn, checking that a flood has one label. Returns their number. */
static size_t count_floods(const Matrix *matrix, const Dbscan *fit) {
    SCRATCH(scratch);
    size_t *queue = ARENA_ARRAY(scratch, size_t, matrix->rows);
    bool *reached = ARENA_ARRAY(scratch, bool, matrix->rows);
    size_t floods = 0;
    for (size_t start = 0, head = 0, tail = 0; start < matrix->rows; start++) {
        if (fit->is_core[start] && !reached[start]) {
            floods++;
            reached[queue[tail++] = start] = true;
        }
        for (; head < tail; head++) {
            assert_int_equal(fit->clustering.labels[queue[head]], fit->clustering.labels[start]);
            for (size_t row = 0; row < matrix->rows; row++) {
                if (fit->is_core[row] && !reached[row] &&
                    distance(matrix, queue[head], row) <= fit->eps) {
                    reached[queue[tail++] = row] = true;
                }
            }
        }
    }
    return floods;
}

static void assert_as_defined(const Matrix *matrix, double eps, size_t min_samples) {
    SCRATCH(scratch);
    const Dbscan fit =
        fit_with(scratch, matrix, (DbscanOptions){.eps = eps, .min_samples = min_samples});
    for (size_t row = 0; row < matrix->rows; row++) {
        size_t near = 0;
        int32_t label = 0;
        double least = INFINITY;
        for (size_t other = 0; other < matrix->rows; other++) {
            const double apart = distance(matrix, row, other);
            near += apart <= eps;
            if (apart <= eps && apart < least && fit.is_core[other]) {
                least = apart;
                label = fit.clustering.labels[other];
            }
        }
        assert_int_equal(fit.is_core[row], near >= min_samples);
        assert_int_equal(fit.clustering.labels[row], label);
    }
    assert_int_equal(count_floods(matrix, &fit), fit.clustering.clusters);
}

static void check_definition(void) {
    SCRATCH(scratch);
    const Matrix plane = made_blobs(scratch, 900, 2, 4, 3, 1);
    const Matrix answers = made_answers(scratch, 700, 5, 2);
    const Matrix wide = made_blobs(scratch, 400, 30, 3, 6, 3);
    assert_as_defined(&plane, 0.2, 1);
    assert_as_defined(&plane, 0.25, 5);
    assert_as_defined(&plane, 2.5, 260);
    assert_as_defined(&answers, 1, 12);
    assert_as_defined(&answers, 2, 140);
    assert_as_defined(&wide, 5.8, 4);
}

TEST(cores_borders_and_noise_follow_the_definition) {
    each_kernel_level(check_definition);
}

TEST(an_eps_that_covers_everything_stores_no_neighbourhoods) {
    SCRATCH(scratch);
    const Matrix chain = made_chain(scratch, 70000);
    Dbscan fit = fit_with(scratch, &chain, (DbscanOptions){.eps = 1e300, .min_samples = 70000});
    assert_int_equal(fit.clustering.sizes[1], 70000);
    fit = fit_with(scratch, &chain, (DbscanOptions){.eps = 1e12, .min_samples = 70001});
    assert_int_equal(fit.clustering.clusters, 0);
}

TEST(k_distances_count_the_row_itself_and_its_copies) {
    SCRATCH(scratch);
    Task task = task_start(1, NULL);
    const DbscanOptions options = {.min_samples = 3};
    const Matrix matrix = {8, 1, (double[]){0, 1, 3, 7, 15, 90, 90, 90}};
    const double expected[] = {0, 0, 0, 2, 3, 3, 6, 12};
    KDistances curve;
    assert_ok(dbscan_k_distances(&matrix, &options, scratch, &curve, &task), &task.error);
    assert_memory_equal(curve.distances, expected, sizeof expected);
}

TEST(the_knee_is_where_the_curve_turns_up) {
    double distances[] = {0.1, 0.11, 0.12, 0.1312, 0.9, 2};
    assert_true(dbscan_knee(&(KDistances){COUNT_OF(distances), distances}) == 0.132);
    assert_true(dbscan_knee(&(KDistances){4, (double[]){0, 0, 0, 1500}}) == 1500);
    assert_true(dbscan_knee(&(KDistances){7, (double[]){1, 1, 8, 8, 8, 8.5, 10}}) == 8.5);
    assert_true(dbscan_knee(&(KDistances){2, (double[]){0, 0}}) == 0);
}

TEST(the_default_eps_keeps_rings_whole_and_apart) {
    SCRATCH(scratch);
    Task task = task_start(2, NULL);
    for (uint64_t seed = 1; seed <= 8; seed++) {
        Random random = random_stream(seed, 0);
        const Matrix rings = matrix_create(scratch, 400 + 200 * seed, 2);
        for (size_t row = 0; row < rings.rows; row++) {
            const double angle = 2 * M_PI * random_uniform(&random);
            const double radius = (row % 2 == 0 ? 1 : 2.5) + 0.12 * random_normal(&random);
            matrix_row(&rings, row)[0] = radius * cos(angle);
            matrix_row(&rings, row)[1] = radius * sin(angle);
        }

        Dbscan fit;
        assert_ok(dbscan_fit(&rings, &(DbscanOptions){.min_samples = 5}, scratch, &fit, &task),
                  &task.error);
        assert_int_equal(fit.clustering.clusters, 2);
        assert_in_range(fit.clustering.sizes[1], rings.rows * 0.48, rings.rows / 2);
        assert_in_range(fit.clustering.sizes[2], rings.rows * 0.48, rings.rows / 2);
    }
}
