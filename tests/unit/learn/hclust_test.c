#include "learn/cluster/hclust.h"

#include "support/partitions.h"

static Dendrogram build(Arena *arena, const Matrix *matrix, Linkage linkage, Metric metric,
                        size_t threads) {
    Task task = task_start(threads, NULL);
    Dendrogram tree;
    const HclustOptions options = {.linkage = linkage, .metric = metric};
    assert_ok(hclust_build(matrix, &options, arena, &tree, &task), &task.error);
    return tree;
}

static void check_against_scipy(void) {
    SCRATCH(scratch);
    const Matrix points = fixture_matrix(scratch, "density/tree_points.csv");
    const Matrix heights = fixture_matrix(scratch, "density/tree_heights.csv");
    const Matrix labels = fixture_matrix(scratch, "density/tree_labels.csv");

    for (size_t column = 0; column < heights.columns; column++) {
        const Linkage linkage = (Linkage)((column + 3) / 4);
        const Metric metric = column == 0 ? METRIC_EUCLIDEAN : (Metric)((column - 1) % 4);
        const Dendrogram tree = build(scratch, &points, linkage, metric, 1);
        for (size_t index = 0; index < heights.rows; index++) {
            assert_near(tree.merges[index].height, matrix_row(&heights, index)[column], 1e-9);
        }

        Error error;
        Clustering clustering;
        assert_ok(dendrogram_cut(&tree, 4, scratch, &clustering, &error), &error);
        assert_int_equal(count_mislabelled(clustering.labels, &labels, column), 0);
    }
}

TEST(heights_and_cuts_match_scipy) {
    each_kernel_level(check_against_scipy);
}

/* Lance and Williams' distance from the union of two clusters to a third. */
static double update(Linkage linkage, const double distances[3], const double sizes[3]) {
    if (linkage == LINKAGE_WARD) {
        return sqrt(((sizes[0] + sizes[2]) * distances[0] * distances[0] +
                     (sizes[1] + sizes[2]) * distances[1] * distances[1] -
                     sizes[2] * distances[2] * distances[2]) /
                    (sizes[0] + sizes[1] + sizes[2]));
    }
    if (linkage == LINKAGE_AVERAGE) {
        return (sizes[0] * distances[0] + sizes[1] * distances[1]) / (sizes[0] + sizes[1]);
    }
    return linkage == LINKAGE_COMPLETE ? fmax(distances[0], distances[1])
                                       : fmin(distances[0], distances[1]);
}

/* Replays the merges on the full matrix: each must be at its own height, with nothing nearer to
 * either part. That holds however ties are broken. */
static void assert_as_defined(const Matrix *matrix, Linkage linkage, Metric metric) {
    SCRATCH(scratch);
    const size_t count = matrix->rows;
    const Dendrogram tree = build(scratch, matrix, linkage, metric, 1);
    const Matrix distances = matrix_create(scratch, count, count);
    double *sizes = ARENA_ARRAY(scratch, double, count);
    size_t *slots = ARENA_ARRAY(scratch, size_t, 2 * count);
    Matrix rows;
    Task preparing = task_start(2, NULL);
    assert_ok(metric_prepare(metric, matrix, scratch, &rows, &preparing), &preparing.error);
    for (size_t row = 0; row < count; row++) {
        slots[row] = row;
        sizes[row] = 1;
        for (size_t other = 0; other < count; other++) {
            matrix_row(&distances, row)[other] = metric_distance(
                metric, matrix_row(&rows, row), matrix_row(&rows, other), rows.columns);
        }
    }

    for (size_t index = 0; index + 1 < count; index++) {
        const Merge *merge = &tree.merges[index];
        const size_t kept = slots[count + index] = slots[merge->left];
        const size_t gone = slots[merge->right];
        assert_near(matrix_row(&distances, kept)[gone], merge->height, 1e-9);
        for (size_t other = 0; other < count; other++) {
            const double sides[] = {matrix_row(&distances, kept)[other],
                                    matrix_row(&distances, gone)[other], merge->height};
            if (sizes[other] > 0 && other != kept && other != gone) {
                assert_true(sides[0] > merge->height - 1e-9 && sides[1] > merge->height - 1e-9);
                matrix_row(&distances, kept)[other] = matrix_row(&distances, other)[kept] =
                    update(linkage, sides, (double[]){sizes[kept], sizes[gone], sizes[other]});
            }
        }
        sizes[kept] += sizes[gone];
        sizes[gone] = 0;
    }
}

TEST(large_trees_follow_the_definition_with_and_without_ties) {
    SCRATCH(scratch);
    const Matrix blobs = made_blobs(scratch, 1600, 3, 3, 5, 1);
    const Matrix answers = made_answers(scratch, 1700, 7, 2);
    for (Linkage linkage = LINKAGE_WARD; linkage <= LINKAGE_SINGLE; linkage++) {
        assert_as_defined(&blobs, linkage, METRIC_EUCLIDEAN);
        assert_as_defined(&answers, linkage, METRIC_EUCLIDEAN);
    }
    assert_as_defined(&blobs, LINKAGE_AVERAGE, METRIC_COSINE);
    assert_as_defined(&answers, LINKAGE_COMPLETE, METRIC_MANHATTAN);
}

/* With many columns a few clusters grow large, and run out of leads again and again. */
TEST(wide_trees_follow_the_definition) {
    SCRATCH(scratch);
    const Matrix answers = made_answers(scratch, 2200, 14, 5);
    for (Linkage linkage = LINKAGE_WARD; linkage <= LINKAGE_COMPLETE; linkage++) {
        assert_as_defined(&answers, linkage, METRIC_EUCLIDEAN);
    }
}

static void check_ward_on_blobs(void) {
    SCRATCH(scratch);
    const Matrix blobs = made_blobs(scratch, 400, 5, 3, 5, 3);
    assert_as_defined(&blobs, LINKAGE_WARD, METRIC_EUCLIDEAN);
}

TEST(ward_is_exact_at_each_kernel_level) {
    each_kernel_level(check_ward_on_blobs);
}

TEST(threads_change_nothing) {
    SCRATCH(scratch);
    const Matrix answers = made_answers(scratch, 2500, 7, 4);
    for (Linkage linkage = LINKAGE_WARD; linkage <= LINKAGE_SINGLE; linkage++) {
        const Dendrogram one = build(scratch, &answers, linkage, METRIC_EUCLIDEAN, 1);
        const Dendrogram three = build(scratch, &answers, linkage, METRIC_EUCLIDEAN, 3);
        assert_memory_equal(one.merges, three.merges, (answers.rows - 1) * sizeof(Merge));
    }
}

TEST(a_long_chain_merges_link_by_link) {
    SCRATCH(scratch);
    const Matrix chain = made_chain(scratch, 70000);
    const Dendrogram tree = build(scratch, &chain, LINKAGE_SINGLE, METRIC_EUCLIDEAN, 2);
    for (size_t index = 0; index + 1 < chain.rows; index++) {
        assert_near(tree.merges[index].height, 5 * (2 * (double)index + 1), 1e-6);
    }
}

TEST(a_refit_keeps_copies_together) {
    SCRATCH(scratch);
    Task task = task_start(1, NULL);
    const Matrix matrix = {5, 1, (double[]){4, 1, 4, 1, 4}};
    for (Linkage linkage = LINKAGE_WARD; linkage <= LINKAGE_SINGLE; linkage++) {
        const HclustOptions options = {.linkage = linkage, .k = 4};
        Clustering clustering;
        assert_ok(hclust_clusterer(&options).fit(&options, SAMPLE_OF(matrix), 0, scratch,
                                                 &clustering, &task),
                  &task.error);
        assert_memory_equal(clustering.labels, ((int32_t[]){1, 2, 1, 2, 1}), 5 * sizeof(int32_t));

        const Matrix lone = {1, 1, matrix.values};
        assert_ok(hclust_clusterer(&options).fit(&options, SAMPLE_OF(lone), 0, scratch, &clustering,
                                                 &task),
                  &task.error);
        assert_int_equal(clustering.clusters, 1);
    }
}
