#include "learn/judge/discover.h"

#include "../centres.h"
#include "base/macros.h"
#include "learn/cluster/labels.h"
#include "learn/judge/draw.h"
#include "learn/judge/twin.h"
#include "learn/reduce/pca.h"
#include "num/neighbours.h"
#include "parts.h"

#include <string.h>

enum {
    MOST_COLUMNS = 30, /* with more, the methods read as many principal components */
    VOTERS = 9,
    MOST_GROUPS = 50,
    MOST_ATTEMPTS = 4, /* to divide one group, by the best of its candidates */
};

/* A confirmed grouping of the searched rows. */
typedef struct Stage {
    const int32_t *labels;
    size_t groups;
    DiscoverSource source; /* of its last division */
} Stage;

typedef struct Group {
    uint32_t *rows;
    size_t count;
} Group;

/* Plain rows, twice over. */
typedef struct Ground {
    Matrix clustered; /* as the methods read them */
    Solution tested;  /* as the gap test does; without labels */
    Discreteness discreteness;
} Ground;

typedef struct Search {
    Arena *arena;
    const Ground *ground;
    /* The searched rows: the ground's two forms, and what the methods and the test make of them. */
    Matrix clustered;
    Sample tested;
    Matrix plain;
    GapSpace space;
    Stage stages[MOST_GROUPS]; /* from one group on, each with more */
    size_t last;
    Discovery *discovery;
} Search;

static Status begin_search(Search *search, Task *task) {
    const Ground *ground = search->ground;
    const size_t count = search->discovery->rows;
    Arena *arena = search->arena;
    Random random = random_stream(0, 0);
    const uint32_t *chosen = draw_split(arena, &random, ground->clustered.rows, count);
    TRY(arena_check(arena, &task->error));
    search->clustered = matrix_take_rows(arena, &ground->clustered, chosen, count);
    search->tested = sample_take_rows(arena, &ground->tested.features, chosen, count);
    TRY(arena_check(arena, &task->error));

    search->stages[0] = (Stage){search->discovery->clustering.labels, 1};
    search->plain = search->clustered;
    if (search->plain.columns > MOST_COLUMNS) {
        TRY(pca_scores(&search->clustered, MOST_COLUMNS, arena, &search->plain, NULL, task));
    }
    search->space.coarse = ground->discreteness.coarse;
    TRY(gap_place_rows(&ground->tested.procedure, &search->tested, &ground->discreteness, arena,
                       &search->space.rows, task));
    return band_measure(&search->space, arena, task);
}

/* Joins groups until every boundary is a gap. Joining makes new pairs, so it may take rounds. */
static Status confirm(const GapSpace *space, int32_t *labels, size_t *groups, Task *task) {
    for (size_t before = 0; *groups > 1 && *groups != before;) {
        SCRATCH(scratch);
        Gaps gaps;
        before = *groups;
        TRY(gap_test_pairs(space, labels, before, &(GapOptions){0}, scratch, &gaps, task));
        gap_join(&gaps, before);
        candidates_relabel(&gaps, labels, space->rows.rows);
        *groups = gaps.set_count;
    }
    return STATUS_OK;
}

/* Joins those of the candidate's groups that twins of the same rows divide as well. Twins are cut
 * by their nearest centres, so items must be too: a cut along one item's answers, which a mixture
 * or a tree may make, is emptier than theirs in any data. */
static Status face_twins(const Search *search, const Group *group, Candidate *candidate,
                         Task *task) {
    SCRATCH(scratch);
    const Solution solution = {
        .features = sample_take_rows(scratch, &search->tested, group->rows, group->count),
        .labels = candidate->labels,
        .clusters = candidate->groups,
    };
    TRY(arena_check(scratch, &task->error));

    Gaps gaps;
    if (search->ground->discreteness.are_items) {
        TRY(centres_converge(&solution.features.matrix, candidate->labels, candidate->groups,
                             task));
    }
    TRY(gap_assess(&solution, &search->ground->discreteness, &(GapOptions){.searches = 1}, scratch,
                   &gaps, task));
    candidates_relabel(&gaps, candidate->labels, group->count);
    candidate->groups = gaps.set_count;
    search->discovery->only_coarse |= gap_any_decided(&gaps, GAP_COARSE);
    return STATUS_OK;
}

/* Adds a stage, if dividing a group as the candidate does leaves more confirmed groups in all. */
static Status try_division(Search *search, const Group *group, const Candidate *candidate,
                           Task *task) {
    const Stage *stage = &search->stages[search->last];
    size_t groups = stage->groups + candidate->groups - 1;
    if (candidate->groups < 2 || groups > MOST_GROUPS) {
        return STATUS_OK;
    }
    int32_t *labels = ARENA_COPY(search->arena, int32_t, stage->labels, search->plain.rows);
    TRY(arena_check(search->arena, &task->error));

    for (size_t index = 0; index < group->count; index++) {
        const int32_t part = candidate->labels[index];
        if (part != 1) {
            labels[group->rows[index]] = part == 0 ? 0 : (int32_t)stage->groups + part - 1;
        }
    }
    TRY(confirm(&search->space, labels, &groups, task));
    if (groups > stage->groups) {
        search->stages[++search->last] = (Stage){labels, groups, candidate->source};
    }
    return STATUS_OK;
}

static Status search_group(Search *search, size_t label, Task *task) {
    const size_t last = search->last;
    const Stage *stage = &search->stages[last];
    SCRATCH(scratch);
    Group group = {0};
    for (uint32_t row = 0; row < search->plain.rows; row++) {
        if ((size_t)stage->labels[row] == label) {
            ARENA_APPEND(scratch, group.rows, group.count, row);
        }
    }
    TRY(arena_check(scratch, &task->error));
    if (group.count < 2 * gap_limits.fewest_rows) {
        return STATUS_OK;
    }

    const Matrix plain = matrix_take_rows(scratch, &search->plain, group.rows, group.count);
    GapSpace space = {matrix_take_rows(scratch, &search->space.rows, group.rows, group.count),
                      .coarse = search->space.coarse};
    TRY(arena_check(scratch, &task->error));
    TRY(band_measure(&space, scratch, task));

    /* Every group is searched, so each search pays for them all. */
    Candidates candidates;
    TRY(candidates_find(&plain, &space, stage->groups, scratch, &candidates, task));
    search->discovery->tried += candidates.count;

    for (size_t rank = 0; search->last == last && rank < size_min(candidates.count, MOST_ATTEMPTS);
         rank++) {
        Candidate *candidate = &candidates.items[rank];
        if (space.coarse && candidate->groups > 1) {
            TRY(face_twins(search, &group, candidate, task));
        }
        TRY(try_division(search, &group, candidate, task));
    }
    return STATUS_OK;
}

static int32_t commonest_label(const int32_t *labels, const uint32_t *voters, size_t count) {
    size_t votes[MOST_GROUPS + 1] = {0};
    int32_t leader = labels[voters[0]];
    for (size_t voter = 0; voter < count; voter++) {
        const int32_t label = labels[voters[voter]];
        leader = ++votes[label] > votes[leader] ? label : leader;
    }
    return leader;
}

/* With no voters, every row was searched. */
static void label_all(const Stage *stage, const Neighbours *voters, int32_t *labels, size_t rows) {
    for (size_t row = 0; row < rows; row++) {
        labels[row] = voters->k == 0
                          ? stage->labels[row]
                          : commonest_label(stage->labels, voters->indices + row * VOTERS, VOTERS);
    }
}

/* The last word is the verdict's own test, on all the rows. `found` is left as it is unless that
 * confirms more groups than it has. */
static Status confirm_on_all(const Solution *proposed, const Discreteness *discreteness,
                             int32_t *labels, Arena *arena, Discovery *found, Task *task) {
    Solution solution = *proposed;
    while (solution.clusters > found->clustering.clusters) {
        Clustering clustering;
        Gaps gaps;
        TRY(labels_normalise(labels, solution.features.matrix.rows, solution.clusters, NULL, arena,
                             &clustering, &task->error));
        solution.clusters = clustering.clusters;
        TRY(gap_assess(&solution, discreteness, &(GapOptions){0}, arena, &gaps, task));
        if (gaps.set_count == clustering.clusters && !gap_cuts_a_cluster(&gaps)) {
            found->clustering = clustering;
            found->gaps = gaps;
        }
        if (gaps.set_count == clustering.clusters) {
            break;
        }
        candidates_relabel(&gaps, labels, solution.features.matrix.rows);
        solution.clusters = gaps.set_count;
    }
    return STATUS_OK;
}

/* Joining groups that fail can undo sound ones, so the earlier stages get their turn too. */
static Status choose_stage(const Search *search, Arena *arena, Task *task) {
    const Ground *ground = search->ground;
    const size_t rows = ground->clustered.rows;
    Discovery *found = search->discovery;
    Neighbours voters = {0};
    if (rows > found->rows && search->last > 0) {
        task_stage(task, "placing the other rows");
        TRY(neighbours_query(&search->clustered, &ground->clustered, METRIC_EUCLIDEAN, VOTERS,
                             search->arena, &voters, task));
    }

    for (size_t index = search->last; search->stages[index].groups > found->clustering.clusters;
         index--) {
        const Stage *stage = &search->stages[index];
        const size_t before = found->clustering.clusters;
        int32_t *labels = ARENA_ARRAY(arena, int32_t, rows);
        TRY(arena_check(arena, &task->error));
        label_all(stage, &voters, labels, rows);
        const Solution proposed = {ground->tested.procedure, ground->tested.features, labels,
                                   stage->groups};
        TRY(confirm_on_all(&proposed, &ground->discreteness, labels, arena, found, task));
        for (size_t earlier = 1; found->clustering.clusters > before && earlier <= index;
             earlier++) {
            found->used[search->stages[earlier].source] = true;
        }
    }
    return STATUS_OK;
}

static Status begin_with_one_group(size_t rows, Arena *arena, Discovery *discovery, Error *error) {
    *discovery = (Discovery){.rows = size_min(rows, DISCOVER_MOST_ROWS)};
    int32_t *labels = ARENA_ARRAY(arena, int32_t, rows);
    TRY(arena_check(arena, error));
    for (size_t row = 0; row < rows; row++) {
        labels[row] = 1;
    }
    return labels_normalise(labels, rows, 1, NULL, arena, &discovery->clustering, error);
}

static Status search_rows(const Ground *ground, Arena *arena, Discovery *discovery, Task *task) {
    TRY(begin_with_one_group(ground->clustered.rows, arena, discovery, &task->error));
    SCRATCH(scratch);
    Search search = {scratch, ground, .discovery = discovery};
    discovery->coarse = ground->discreteness.coarse;
    TRY(begin_search(&search, task));

    /* A group that was divided keeps its number for its first part, which is searched next. */
    for (size_t label = 1; label <= search.stages[search.last].groups;) {
        const size_t last = search.last;
        TRY(search_group(&search, label, task));
        label += search.last == last;
    }
    return choose_stage(&search, arena, task);
}

/* Labels the rows of `filled`, given those of the plain rows that were drawn from it. A row that
 * was drawn is its own nearest. */
static Status label_undrawn(const PlainRows *plain, const int32_t *labels, Arena *arena,
                            int32_t **all, Task *task) {
    const Matrix *drawn = &plain->sample.matrix;
    SCRATCH(scratch);
    Neighbours nearest;
    TRY(neighbours_query(drawn, &plain->filled, METRIC_EUCLIDEAN, 1, scratch, &nearest, task));
    *all = draw_labels(arena, labels, nearest.indices, plain->filled.rows);
    return arena_check(arena, &task->error);
}

/* The gaps name the groups, so these keep their numbers. */
static Status label_every_row(const uint32_t *of_row, Arena *arena, Discovery *discovery,
                              Task *task) {
    const PlainRows *plain = &discovery->plain;
    Clustering *clustering = &discovery->clustering;
    if (of_row != NULL) {
        clustering->labels =
            draw_labels(arena, clustering->labels, of_row, plain->sample.matrix.rows);
    }
    clustering->sizes = ARENA_ARRAY(arena, size_t, clustering->clusters + 1);
    TRY(arena_check(arena, &task->error));
    if (plain->rows != NULL) {
        TRY(label_undrawn(plain, clustering->labels, arena, &clustering->labels, task));
    }
    for (size_t row = 0; row < plain->filled.rows; row++) {
        clustering->sizes[clustering->labels[row]]++;
    }
    return STATUS_OK;
}

/* Coordinates keep the lattice of coarse features, but no longer show its steps. So the test reads
 * such features themselves, which it can jitter and make twins of, and reduces them again. */
static Status look_behind(const Solution *origin, Arena *arena, Ground *ground, Task *task) {
    if (origin == NULL || origin->procedure.reducer_count == 0 ||
        origin->features.matrix.columns > TWIN_MOST_COLUMNS) {
        return STATUS_OK;
    }
    PlainRows plain;
    Discreteness discreteness;
    TRY(plain_rows_draw(&origin->features, arena, &plain, task));
    TRY(discreteness_measure(&plain.sample, arena, &discreteness, task));
    if (!discreteness.is_fine) {
        ground->tested = (Solution){origin->procedure, plain.sample};
        ground->discreteness = discreteness;
    }
    return STATUS_OK;
}

Status discover_groups(const Sample *sample, const Solution *origin, Arena *arena,
                       Discovery *discovery, Task *task) {
    PlainRows plain;
    TRY(plain_rows_draw(sample, arena, &plain, task));

    SCRATCH(scratch);
    Ground ground = {plain.sample.matrix, {.features = plain.sample}};
    const uint32_t *of_row = NULL;
    TRY(look_behind(origin, scratch, &ground, task));
    if (ground.tested.procedure.reducer_count == 0) {
        TRY(discreteness_measure(&plain.sample, scratch, &ground.discreteness, task));
        TRY(gap_drop_copies(&ground.tested, &ground.discreteness, scratch, &of_row, task));
        ground.clustered = ground.tested.features.matrix;
    }
    TRY(search_rows(&ground, arena, discovery, task));

    discovery->plain = plain;
    discovery->gaps.copies = plain.sample.matrix.rows - ground.clustered.rows;
    return label_every_row(of_row, arena, discovery, task);
}

static Status fit_reduced(const Sample *sample, const Solution *origin, Arena *arena,
                          Clustering *clustering, Task *task) {
    Discovery discovery;
    TRY(discover_groups(sample, origin, arena, &discovery, task));
    *clustering = discovery.clustering;
    return STATUS_OK;
}

static Status fit(UNUSED const void *options, const Sample *sample, UNUSED uint64_t seed,
                  Arena *arena, Clustering *clustering, Task *task) {
    return fit_reduced(sample, NULL, arena, clustering, task);
}

Clusterer discover_clusterer(void) {
    return (Clusterer){
        .fit = fit, .fit_reduced = fit_reduced, .shape = CLUSTER_ANY, .cost = REFIT_SLOW};
}
