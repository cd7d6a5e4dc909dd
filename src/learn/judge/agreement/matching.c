#include "base/macros.h"
#include "learn/judge/agreement.h"

#include <math.h>

/* An assignment of the first labels to columns, which are the second labels and, if those are too
 * few, empty stand-ins. A cell costs minus its count. Column 0 is where each search starts. */
typedef struct Assignment {
    const CrossTable *table;
    size_t columns;
    double *row_prices;
    double *column_prices;
    size_t *owners; /* the first label that holds each column, or 0 */

    /* The search for one augmenting path. */
    double *costs; /* one row of the table, spread out; otherwise zero */
    double *slacks;
    size_t *previous;
    bool *reached;
} Assignment;

static void spread_row(const Assignment *assignment, size_t row, double factor) {
    const CrossTable *table = assignment->table;
    for (size_t cell = table->starts[row]; cell < table->starts[row + 1]; cell++) {
        assignment->costs[table->cells[cell].second] = factor * table->cells[cell].count;
    }
}

/* Extends the search through the owner of column `from`, and returns the nearest column left. */
static size_t nearest_column(const Assignment *assignment, size_t from) {
    const size_t row = assignment->owners[from];
    double *slacks = assignment->slacks;
    size_t nearest = 0;

    spread_row(assignment, row, -1);
    for (size_t column = 1; column <= assignment->columns; column++) {
        if (assignment->reached[column]) {
            continue;
        }
        const double slack = assignment->costs[column] - assignment->row_prices[row] -
                             assignment->column_prices[column];
        if (slack < slacks[column]) {
            slacks[column] = slack;
            assignment->previous[column] = from;
        }

        /* Of equally near columns a free one ends the search, and most cells tie at zero. */
        const bool frees = assignment->owners[column] == 0 && assignment->owners[nearest] != 0;
        if (nearest == 0 || slacks[column] < slacks[nearest] ||
            (slacks[column] == slacks[nearest] && frees)) {
            nearest = column;
        }
    }
    spread_row(assignment, row, 0);
    return nearest;
}

static void adjust_prices(const Assignment *assignment, double step) {
    for (size_t column = 0; column <= assignment->columns; column++) {
        if (assignment->reached[column]) {
            assignment->row_prices[assignment->owners[column]] += step;
            assignment->column_prices[column] -= step;
        } else {
            assignment->slacks[column] -= step;
        }
    }
}

static Status assign_row(const Assignment *assignment, size_t row, Task *task) {
    for (size_t column = 0; column <= assignment->columns; column++) {
        assignment->slacks[column] = HUGE_VAL;
        assignment->reached[column] = false;
    }
    assignment->owners[0] = row;

    size_t column = 0;
    while (assignment->owners[column] != 0) {
        TRY(task_check(task));
        assignment->reached[column] = true;
        column = nearest_column(assignment, column);
        adjust_prices(assignment, assignment->slacks[column]);
    }

    for (; column != 0; column = assignment->previous[column]) {
        assignment->owners[column] = assignment->owners[assignment->previous[column]];
    }
    return STATUS_OK;
}

Status agreement_match(const CrossTable *table, int32_t *renamed, Task *task) {
    const size_t columns = size_max(table->first_groups, table->second_groups);
    SCRATCH(scratch);
    const Assignment assignment = {
        .table = table,
        .columns = columns,
        .row_prices = ARENA_ARRAY(scratch, double, table->first_groups + 1),
        .column_prices = ARENA_ARRAY(scratch, double, columns + 1),
        .owners = ARENA_ARRAY(scratch, size_t, columns + 1),
        .costs = ARENA_ARRAY(scratch, double, columns + 1),
        .slacks = ARENA_ARRAY(scratch, double, columns + 1),
        .previous = ARENA_ARRAY(scratch, size_t, columns + 1),
        .reached = ARENA_ARRAY(scratch, bool, columns + 1),
    };
    TRY(arena_check(scratch, &task->error));

    for (size_t row = 1; row <= table->first_groups; row++) {
        TRY(assign_row(&assignment, row, task));
    }

    renamed[0] = 0;
    for (size_t second = 1; second <= table->second_groups; second++) {
        const size_t owner = assignment.owners[second];
        renamed[second] = owner != 0 ? (int32_t)owner : -1;
    }
    return STATUS_OK;
}
