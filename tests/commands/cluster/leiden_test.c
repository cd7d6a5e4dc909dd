#include "support/expected.h"

#include "base/macros.h"
#include "base/random.h"
#include "learn/cluster/communities.h"

#include <math.h>
#include <string.h>

enum {
    POINTS = 60,
    PAIRS = POINTS * POINTS,
};

/* The graph that umap-learn made, on which leidenalg ran. */
static Graph fixture_graph(Arena *arena) {
    const Matrix edges = fixture_matrix(arena, "embeddings/fuzzy.csv");
    const Graph graph = {POINTS, ARENA_ARRAY(arena, size_t, POINTS + 1),
                         ARENA_ARRAY(arena, uint32_t, 2 * edges.rows),
                         ARENA_ARRAY(arena, float, 2 * edges.rows)};
    for (size_t point = 0, place = 0; point < POINTS; graph.starts[++point] = place) {
        for (size_t end = 0; end < 2 * edges.rows; end++) {
            const double *edge = matrix_row(&edges, end / 2);
            if (edge[end % 2] == (double)point) {
                graph.targets[place] = (uint32_t)edge[1 - end % 2];
                graph.weights[place++] = (float)edge[2];
            }
        }
    }
    return graph;
}

static const char *points(void) {
    return arena_format(lab_arena(), "open \"%s\"; use x* scale=none",
                        lab_fixture("embeddings/points.csv"));
}

static double quality_of(const Graph *graph, const int32_t *labels, double resolution) {
    Task task = task_start(2, NULL);
    double quality;
    assert_ok(communities_modularity(graph, labels, resolution, &quality, &task), &task.error);
    return quality;
}

TEST(communities_are_as_good_as_those_of_leidenalgs_seeds) {
    const Graph graph = fixture_graph(lab_arena());
    Task task = task_start(1, NULL);
    for (size_t index = 0; index < 3; index++) {
        json_t *theirs = json_array_get(expected_value("embeddings/leiden.json", "fits"), index);
        const CommunityOptions options = {lab_number(theirs, "resolution"), 10, 1};
        int32_t labels[POINTS];
        for (size_t point = 0; point < POINTS; point++) {
            labels[point] =
                (int32_t)json_number_value(json_array_get(lab_at(theirs, "labels"), point));
        }
        assert_near(quality_of(&graph, labels, options.resolution), lab_number(theirs, "best"),
                    1e-6);

        assert_ok(communities_find(&graph, &options, labels, &task), &task.error);
        assert_true(quality_of(&graph, labels, options.resolution) >
                    lab_number(theirs, "worst") - 1e-6);
    }
}

/* Points are linked by chance, more often within each of six groups. Some have no link. */
static Graph random_graph(Arena *arena, uint64_t seed) {
    const Graph graph = {POINTS, ARENA_ARRAY(arena, size_t, POINTS + 1),
                         ARENA_ARRAY(arena, uint32_t, PAIRS), ARENA_ARRAY(arena, float, PAIRS)};
    for (size_t point = 0, place = 0; point < POINTS; graph.starts[++point] = place) {
        for (size_t other = 0; other < POINTS; other++) {
            Random random =
                random_stream(seed, size_min(point, other) * POINTS + size_max(point, other));
            if (other != point &&
                random_uniform(&random) < (point % 6 == other % 6 ? 0.25 : 0.02)) {
                graph.targets[place] = (uint32_t)other;
                graph.weights[place++] = (float)(0.1 + 0.9 * random_uniform(&random));
            }
        }
    }
    return graph;
}

/* Each point takes the lowest number that it can reach without leaving its community. */
static void assert_connected(const Graph *graph, const int32_t *labels) {
    size_t lowest[POINTS];
    for (size_t point = 0; point < POINTS; point++) {
        lowest[point] = point;
    }
    for (size_t step = 0; step < PAIRS; step++) {
        const size_t point = step % POINTS;
        for (size_t edge = graph->starts[point]; edge < graph->starts[point + 1]; edge++) {
            if (labels[graph->targets[edge]] == labels[point]) {
                lowest[point] = size_min(lowest[point], lowest[graph->targets[edge]]);
            }
        }
    }
    for (size_t pair = 0; pair < PAIRS; pair++) {
        assert_int_equal(labels[pair / POINTS] == labels[pair % POINTS],
                         lowest[pair / POINTS] == lowest[pair % POINTS]);
    }
}

/* These are guarantees of Traag et al. (2019), here up to the gain at which a search stops. */
TEST(communities_are_connected_and_no_point_gains_by_moving) {
    Task task = task_start(1, NULL);
    for (uint64_t seed = 0; seed < 30; seed++) {
        const Graph graph = random_graph(lab_arena(), seed);
        const CommunityOptions options = {0.5 * (double)(1 + seed % 5), 1, seed};
        int32_t labels[POINTS];
        assert_ok(communities_find(&graph, &options, labels, &task), &task.error);
        assert_connected(&graph, labels);

        const double found = quality_of(&graph, labels, options.resolution);
        for (size_t point = 0; point < POINTS; point++) {
            const int32_t own = labels[point];
            for (labels[point] = 1; labels[point] <= POINTS; labels[point]++) {
                assert_true(quality_of(&graph, labels, options.resolution) <
                            found + COMMUNITIES_LEAST_GAIN);
            }
            labels[point] = own;
        }
    }
}

/* Its seeds end in one of two partitions. */
TEST(the_command_finds_what_leidenalg_does_on_umap_learns_graph) {
    json_t *theirs = expected_value("embeddings/leiden.json", "fits.1");
    const double ours = lab_number(lab_json("%s; leiden n_neighbors=6", points()), "modularity");
    assert_true(fabs(ours - lab_number(theirs, "best")) < 1e-5 ||
                fabs(ours - lab_number(theirs, "worst")) < 1e-5);
}

TEST(sampling_weights_count_at_both_ends_of_an_edge) {
    json_t *theirs = expected_value("embeddings/leiden.json", "weighted");
    json_t *ours = lab_json(
        "%s; let w = if(row %% 3 == 0, 9, 1); use weight=w; leiden n_neighbors=6", points());
    assert_near(lab_number(ours, "modularity"), lab_number(theirs, "best"), 1e-5);
}

TEST(frequency_weights_equal_the_repeated_rows) {
    lab_json("%s; let w = 1 + row %% 2; export all.csv x* w; filter w == 2; export again.csv x* w",
             points());
    lab_write("repeated.csv", arena_format(lab_arena(), "%s%s", lab_read("all.csv"),
                                           strchr(lab_read("again.csv"), '\n') + 1));
    json_t *counted = lab_json("open all.csv; use x* weight=w weights=frequency; leiden");
    json_t *repeated = lab_json("open repeated.csv; use x*; leiden");
    assert_string_equal(lab_dump(counted, "sizes"), lab_dump(repeated, "sizes"));
    assert_near(lab_number(counted, "modularity"), lab_number(repeated, "modularity"), 1e-6);
}

TEST(another_resolution_reuses_the_graph_and_changes_nothing_by_it) {
    json_t *again = lab_json("%s; leiden; leiden resolution=3", points());
    json_t *fresh = lab_json("%s; leiden n_neighbors=5; leiden resolution=3", points());
    assert_true(json_is_true(lab_at(again, "graph_reused")));
    assert_true(json_is_false(lab_at(fresh, "graph_reused")));
    assert_string_equal(lab_dump(again, "modularity"), lab_dump(fresh, "modularity"));
}

TEST(it_is_a_full_clustering) {
    const char *fit = "simulate blobs n=300 k=3; leiden resolution=0.1";
    assert_near(lab_number(lab_json("%s", fit), "clusters"), 3, 0);
    assert_true(lab_number(lab_json("%s; stability runs=5", fit), "mean_ari") > 0.9);
    const char *text = lab_text("%s; verdict twins=19 runs=5; apply leiden; sweep leiden "
                                "resolution=0.1,1; methods",
                                fit);
    assert_contains(text, "separated: ");
    assert_contains(text, "Placed 300 rows");
    assert_contains(text, "resolution=0.1 has the highest");
    assert_contains(text, "Traag, V. A.");
}

TEST(few_or_repeated_rows_are_explained) {
    lab_write("few.csv", "x,y\n1,2\n1,2\n2,1\n4,4\n5,3\n");
    assert_contains(lab_text("open few.csv; use x y; leiden"), "lowered from 15 to 3");
    assert_contains(lab_error("open few.csv; use x y; filter x < 3; leiden"), "3 distinct rows");
}
