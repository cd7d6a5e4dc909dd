#include "learn/judge/agreement.h"

#include "base/elementary.h"
#include "base/macros.h"
#include "base/sort.h"

#include <math.h>

/* A hypergeometric term this far below the largest changes no digit of the sum. */
static const double negligible_weight = 1e-20;

/* Fills the cells from the rows, which have been sorted by their first labels. */
static void gather_cells(const int32_t *second, const Sample *sample, const uint32_t *places,
                         const uint32_t *sorted, size_t first_groups, double *counts,
                         size_t *starts, CrossCell *cells) {
    size_t cell_count = 0;

    for (size_t first = 0; first <= first_groups; first++) {
        for (size_t index = places[first]; index < places[first + 1]; index++) {
            const uint32_t label = (uint32_t)second[sorted[index]];
            if (counts[label] == 0) {
                cells[cell_count++].second = label;
            }
            counts[label] += sample_weight(sample, sorted[index]);
        }
        for (size_t cell = starts[first]; cell < cell_count; cell++) {
            cells[cell].count = counts[cells[cell].second];
            counts[cells[cell].second] = 0;
        }
        starts[first + 1] = cell_count;
    }
}

Status cross_table_weigh(const int32_t *first, const int32_t *second, const Sample *sample,
                         size_t first_groups, size_t second_groups, Arena *arena, CrossTable *table,
                         Error *error) {
    const size_t rows = sample->matrix.rows;
    const size_t most_cells = size_min(rows, (first_groups + 1) * (second_groups + 1));
    double *first_sizes = ARENA_ARRAY(arena, double, first_groups + 1);
    double *second_sizes = ARENA_ARRAY(arena, double, second_groups + 1);
    size_t *starts = ARENA_ARRAY(arena, size_t, first_groups + 2);
    CrossCell *cells = ARENA_ARRAY(arena, CrossCell, most_cells);
    TRY(arena_check(arena, error));

    SCRATCH(scratch);
    uint32_t *places = ARENA_ARRAY(scratch, uint32_t, first_groups + 3);
    uint32_t *sorted = ARENA_ARRAY(scratch, uint32_t, rows);
    double *counts = ARENA_ARRAY(scratch, double, second_groups + 1);
    TRY(arena_check(scratch, error));

    *table = (CrossTable){.total = sample_total(sample),
                          .effective_total = sample_effective_size(sample),
                          .first_groups = first_groups,
                          .second_groups = second_groups,
                          .first_sizes = first_sizes,
                          .second_sizes = second_sizes,
                          .starts = starts,
                          .cells = cells};
    for (size_t row = 0; row < rows; row++) {
        const double weight = sample_weight(sample, row);
        first_sizes[first[row]] += weight;
        second_sizes[second[row]] += weight;
        table->self_pairs += sample_is_counted(sample) ? weight : weight * weight;
    }
    sort_into_buckets((const uint32_t *)first, NULL, rows, first_groups + 1, places, sorted);
    gather_cells(second, sample, places, sorted, first_groups, counts, starts, cells);
    return STATUS_OK;
}

Status cross_table_build(const int32_t *first, const int32_t *second, size_t rows,
                         size_t first_groups, size_t second_groups, Arena *arena, CrossTable *table,
                         Error *error) {
    return cross_table_weigh(first, second, SAMPLE_OF((Matrix){.rows = rows}), first_groups,
                             second_groups, arena, table, error);
}

static double pairs_within(const CrossTable *table, const double *sizes, size_t groups) {
    double squares = 0;
    for (size_t label = 0; label <= groups; label++) {
        squares += sizes[label] * sizes[label];
    }
    return (squares - table->self_pairs) / 2;
}

static size_t count_filled(const double *sizes, size_t groups) {
    size_t filled = 0;
    for (size_t label = 0; label <= groups; label++) {
        filled += sizes[label] > 0;
    }
    return filled;
}

double agreement_ari(const CrossTable *table) {
    const size_t cells = table->starts[table->first_groups + 1];
    if (cells == count_filled(table->first_sizes, table->first_groups) &&
        cells == count_filled(table->second_sizes, table->second_groups)) {
        return 1;
    }

    double squares = 0;
    for (size_t cell = 0; cell < cells; cell++) {
        squares += table->cells[cell].count * table->cells[cell].count;
    }
    const double both = (squares - table->self_pairs) / 2;
    const double first = pairs_within(table, table->first_sizes, table->first_groups);
    const double second = pairs_within(table, table->second_sizes, table->second_groups);
    const double expected = first * second / pairs_within(table, &table->total, 0);
    return (both - expected) / ((first + second) / 2 - expected);
}

static double entropy(const double *sizes, size_t groups, double total) {
    double sum = 0;
    for (size_t label = 0; label <= groups; label++) {
        const double share = sizes[label] / total;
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

/* The distinct sizes of the groups in whole observations, of which n allow fewer than sqrt(2n). */
static Status find_size_runs(const CrossTable *table, const double *sizes, size_t groups,
                             Arena *arena, SizeRun **runs, size_t *count, Error *error) {
    double *sorted = ARENA_COPY(arena, double, sizes, groups + 1);
    *runs = ARENA_ARRAY(arena, SizeRun, groups + 1);
    TRY(arena_check(arena, error));
    TRY(sort_numbers(sorted, groups + 1, error));

    *count = 0;
    double last = 0;
    for (size_t rank = 0; rank <= groups; rank++) {
        const double size = round(sorted[rank] * (round(table->effective_total) / table->total));
        if (size > last) {
            (*runs)[(*count)++].size = last = size;
        }
        if (size > 0) {
            (*runs)[*count - 1].groups++;
        }
    }
    return STATUS_OK;
}

static Status information_by_chance(const CrossTable *table, double *expected, Task *task) {
    SCRATCH(scratch);
    size_t first_count;
    size_t second_count;
    SizeRun *firsts;
    SizeRun *seconds;
    TRY(find_size_runs(table, table->first_sizes, table->first_groups, scratch, &firsts,
                       &first_count, &task->error));
    TRY(find_size_runs(table, table->second_sizes, table->second_groups, scratch, &seconds,
                       &second_count, &task->error));

    *expected = 0;
    for (size_t first = 0; first < first_count; first++) {
        for (size_t second = 0; second < second_count; second++) {
            TRY(task_check(task));
            *expected += firsts[first].groups * seconds[second].groups *
                         expected_information(firsts[first].size, seconds[second].size,
                                              round(table->effective_total));
        }
    }
    return STATUS_OK;
}

Status agreement_ami(const CrossTable *table, double *ami, Task *task) {
    if (agreement_ari(table) == 1) {
        *ami = 1;
        return STATUS_OK;
    }
    const double total = table->total;

    double mutual = 0;
    for (size_t first = 0; first <= table->first_groups; first++) {
        for (size_t cell = table->starts[first]; cell < table->starts[first + 1]; cell++) {
            mutual += information(table->cells[cell].count, table->first_sizes[first],
                                  table->second_sizes[table->cells[cell].second], total);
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
        const double either =
            table->first_sizes[first] + table->second_sizes[cell.second] - cell.count;
        if (cell.second != 0) {
            best = fmax(best, cell.count / either);
        }
    }
    return best;
}

double agreement_jaccard_of_pieces(const CrossTable *table, size_t first) {
    double shared = 0;
    double either = table->first_sizes[first];

    for (size_t index = table->starts[first]; index < table->starts[first + 1]; index++) {
        const CrossCell cell = table->cells[index];
        const double outside = table->second_sizes[cell.second] - cell.count;
        if (cell.second != 0 && cell.count > outside) {
            shared += cell.count;
            either += outside;
        }
    }
    const double whole = agreement_jaccard(table, first);
    return shared > 0 ? fmax(whole, shared / either) : whole;
}

Status agreement_purity(const CrossTable *table, bool within_first, double *purity, Error *error) {
    SCRATCH(scratch);
    const size_t groups = within_first ? table->first_groups : table->second_groups;
    double *commonest = ARENA_ARRAY(scratch, double, groups + 1);
    TRY(arena_check(scratch, error));
    for (size_t first = 0; first <= table->first_groups; first++) {
        for (size_t cell = table->starts[first]; cell < table->starts[first + 1]; cell++) {
            const size_t group = within_first ? first : table->cells[cell].second;
            commonest[group] = fmax(commonest[group], table->cells[cell].count);
        }
    }

    double sum = 0;
    for (size_t group = 0; group <= groups; group++) {
        sum += commonest[group];
    }
    *purity = sum / table->total;
    return STATUS_OK;
}

double agreement_kept(const CrossTable *table, const int32_t *renamed) {
    double kept = 0;
    for (size_t first = 0; first <= table->first_groups; first++) {
        for (size_t cell = table->starts[first]; cell < table->starts[first + 1]; cell++) {
            if (renamed[table->cells[cell].second] == (int32_t)first) {
                kept += table->cells[cell].count;
            }
        }
    }
    return kept;
}
