#include "learn/judge/agreement.h"

#include "base/elementary.h"
#include "base/macros.h"
#include "base/sort.h"

#include <math.h>

/* A hypergeometric term this far below the largest changes no digit of the sum. */
static const double negligible_weight = 1e-20;

/* Fills the cells from the second labels, which have been sorted by the first. */
static void gather_cells(const CrossTable *table, const uint32_t *sorted, uint32_t *counts,
                         size_t *starts, CrossCell *cells) {
    size_t cell_count = 0;

    for (size_t first = 0; first <= table->first_groups; first++) {
        for (size_t index = 0; index < table->first_sizes[first]; index++) {
            if (counts[sorted[index]]++ == 0) {
                cells[cell_count++].second = sorted[index];
            }
        }
        for (size_t cell = starts[first]; cell < cell_count; cell++) {
            cells[cell].count = counts[cells[cell].second];
            counts[cells[cell].second] = 0;
        }
        starts[first + 1] = cell_count;
        sorted += table->first_sizes[first];
    }
}

Status cross_table_build(const int32_t *first, const int32_t *second, size_t rows,
                         size_t first_groups, size_t second_groups, Arena *arena, CrossTable *table,
                         Error *error) {
    const size_t most_cells = size_min(rows, (first_groups + 1) * (second_groups + 1));
    size_t *first_sizes = ARENA_ARRAY(arena, size_t, first_groups + 1);
    size_t *second_sizes = ARENA_ARRAY(arena, size_t, second_groups + 1);
    size_t *starts = ARENA_ARRAY(arena, size_t, first_groups + 2);
    CrossCell *cells = ARENA_ARRAY(arena, CrossCell, most_cells);
    TRY(arena_check(arena, error));

    SCRATCH(scratch);
    uint32_t *places = ARENA_ARRAY(scratch, uint32_t, first_groups + 3);
    uint32_t *sorted = ARENA_ARRAY(scratch, uint32_t, rows);
    uint32_t *counts = ARENA_ARRAY(scratch, uint32_t, second_groups + 1);
    TRY(arena_check(scratch, error));

    sort_into_buckets((const uint32_t *)first, (const uint32_t *)second, rows, first_groups + 1,
                      places, sorted);
    for (size_t label = 0; label <= first_groups; label++) {
        first_sizes[label] = places[label + 1] - places[label];
    }
    for (size_t row = 0; row < rows; row++) {
        second_sizes[second[row]]++;
    }

    *table =
        (CrossTable){rows, first_groups, second_groups, first_sizes, second_sizes, starts, cells};
    gather_cells(table, sorted, counts, starts, cells);
    return STATUS_OK;
}

size_t cross_table_count(const CrossTable *table, size_t first, size_t second) {
    for (size_t cell = table->starts[first]; cell < table->starts[first + 1]; cell++) {
        if (table->cells[cell].second == second) {
            return table->cells[cell].count;
        }
    }
    return 0;
}

static size_t pairs_among(size_t count) {
    return count * (count - 1) / 2;
}

static size_t pairs_within(const size_t *sizes, size_t groups) {
    size_t pairs = 0;
    for (size_t label = 0; label <= groups; label++) {
        pairs += pairs_among(sizes[label]);
    }
    return pairs;
}

double agreement_ari(const CrossTable *table) {
    const size_t first = pairs_within(table->first_sizes, table->first_groups);
    const size_t second = pairs_within(table->second_sizes, table->second_groups);
    size_t both = 0;
    for (size_t cell = 0; cell < table->starts[table->first_groups + 1]; cell++) {
        both += pairs_among(table->cells[cell].count);
    }
    if (both == first && both == second) {
        return 1;
    }

    const double expected = (double)first * (double)second / (double)pairs_among(table->total);
    return ((double)both - expected) / ((double)(first + second) / 2 - expected);
}

static double entropy(const size_t *sizes, size_t groups, double total) {
    double sum = 0;
    for (size_t label = 0; label <= groups; label++) {
        const double share = (double)sizes[label] / total;
        sum -= share > 0 ? share * real_log(share) : 0;
    }
    return sum;
}

/* What `shared` rows, common to groups of sizes `first` and `second`, add to the information. */
static double information(double shared, double first, double second, double total) {
    return shared > 0 ? shared / total * real_log(total * shared / (first * second)) : 0;
}

/* The mean of `information` when `shared` is hypergeometric. The weights are built outwards from
 * the mode by their ratios, which needs no factorials. */
static double expected_information(double first, double second, double total) {
    const size_t mode = (size_t)((first + 1) * (second + 1) / (total + 2));
    const double rest = total - first - second;
    double sum = 0;
    double weights = 0;

    double weight = 1;
    for (size_t count = mode; weight > negligible_weight; count++) {
        const double shared = (double)count;
        sum += weight * information(shared, first, second, total);
        weights += weight;
        weight *= (first - shared) * (second - shared) / ((shared + 1) * (rest + shared + 1));
    }

    weight = 1;
    for (size_t count = mode; count > 0 && weight > negligible_weight; count--) {
        const double shared = (double)count;
        weight *= shared * (rest + shared) / ((first - shared + 1) * (second - shared + 1));
        sum += weight * information(shared - 1, first, second, total);
        weights += weight;
    }
    return sum / weights;
}

typedef struct SizeRun {
    double size;
    double groups;
} SizeRun;

/* The distinct sizes of the groups, of which n rows allow fewer than sqrt(2n). */
static const SizeRun *size_runs(Arena *arena, const size_t *sizes, size_t groups, size_t total,
                                size_t *count) {
    uint32_t *groups_of_size = ARENA_ARRAY(arena, uint32_t, total + 1);
    SizeRun *runs = ARENA_ARRAY(arena, SizeRun, groups + 1);
    *count = 0;
    if (groups_of_size == NULL || runs == NULL) {
        return NULL;
    }

    for (size_t label = 0; label <= groups; label++) {
        groups_of_size[sizes[label]]++;
    }
    for (size_t size = 1; size <= total; size++) {
        if (groups_of_size[size] > 0) {
            runs[(*count)++] = (SizeRun){(double)size, groups_of_size[size]};
        }
    }
    return runs;
}

static Status information_by_chance(const CrossTable *table, double *expected, Task *task) {
    SCRATCH(scratch);
    size_t first_count;
    size_t second_count;
    const SizeRun *firsts =
        size_runs(scratch, table->first_sizes, table->first_groups, table->total, &first_count);
    const SizeRun *seconds =
        size_runs(scratch, table->second_sizes, table->second_groups, table->total, &second_count);
    TRY(arena_check(scratch, &task->error));

    *expected = 0;
    for (size_t first = 0; first < first_count; first++) {
        for (size_t second = 0; second < second_count; second++) {
            TRY(task_check(task));
            *expected += firsts[first].groups * seconds[second].groups *
                         expected_information(firsts[first].size, seconds[second].size,
                                              (double)table->total);
        }
    }
    return STATUS_OK;
}

Status agreement_ami(const CrossTable *table, double *ami, Task *task) {
    if (agreement_ari(table) == 1) {
        *ami = 1;
        return STATUS_OK;
    }
    const double total = (double)table->total;

    double mutual = 0;
    for (size_t first = 0; first <= table->first_groups; first++) {
        for (size_t cell = table->starts[first]; cell < table->starts[first + 1]; cell++) {
            mutual += information(table->cells[cell].count, (double)table->first_sizes[first],
                                  (double)table->second_sizes[table->cells[cell].second], total);
        }
    }

    double expected;
    TRY(information_by_chance(table, &expected, task));
    const double most = (entropy(table->first_sizes, table->first_groups, total) +
                         entropy(table->second_sizes, table->second_groups, total)) /
                        2;
    *ami = (mutual - expected) / (most - expected);
    return STATUS_OK;
}

double agreement_jaccard(const CrossTable *table, size_t first) {
    double best = table->first_sizes[first] > 0 ? 0 : (double)NAN;

    for (size_t index = table->starts[first]; index < table->starts[first + 1]; index++) {
        const CrossCell cell = table->cells[index];
        const size_t either =
            table->first_sizes[first] + table->second_sizes[cell.second] - cell.count;
        if (cell.second != 0) {
            best = fmax(best, (double)cell.count / (double)either);
        }
    }
    return best;
}

double agreement_jaccard_of_pieces(const CrossTable *table, size_t first) {
    size_t shared = 0;
    size_t either = table->first_sizes[first];

    for (size_t index = table->starts[first]; index < table->starts[first + 1]; index++) {
        const CrossCell cell = table->cells[index];
        const size_t outside = table->second_sizes[cell.second] - cell.count;
        if (cell.second != 0 && cell.count > outside) {
            shared += cell.count;
            either += outside;
        }
    }
    const double whole = agreement_jaccard(table, first);
    return shared > 0 ? fmax(whole, (double)shared / (double)either) : whole;
}

size_t agreement_kept(const CrossTable *table, const int32_t *renamed) {
    size_t kept = 0;
    for (size_t first = 0; first <= table->first_groups; first++) {
        for (size_t cell = table->starts[first]; cell < table->starts[first + 1]; cell++) {
            if (renamed[table->cells[cell].second] == (int32_t)first) {
                kept += table->cells[cell].count;
            }
        }
    }
    return kept;
}
