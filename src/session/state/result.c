#include "session/result.h"

#include "base/macros.h"
#include "base/parallel.h"

#include <string.h>

#include <ctype.h>

enum {
    SPREAD_ROWS = 32,
    SPREAD_CELLS = 1 << 18,
};

typedef struct Remembered {
    Derivation derive;
    const void *value;
    const struct Remembered *next;
} Remembered;

static double *add_empty_column(Result *result, const char *suffix) {
    Arena *arena = result->arena;
    const char *name =
        suffix != NULL ? arena_format(arena, "%s.%s", result->name, suffix) : result->name;
    double *numbers = ARENA_ARRAY(arena, double, result->table_rows);
    Column *column = column_of_numbers(arena, name, numbers, result->table_rows);
    if (numbers == NULL || column == NULL) {
        return NULL;
    }
    column->id = column->variable = column_id(result->serial, result->column_count);
    column->lineage = result->lineage;

    if (result->space.sample.matrix.rows < result->table_rows) {
        for (size_t row = 0; row < result->table_rows; row++) {
            numbers[row] = (double)NAN;
        }
    }
    ARENA_APPEND(arena, result->columns, result->column_count, column);
    return numbers;
}

void result_add_column(Result *result, const char *suffix, const double *values, size_t stride) {
    double *numbers = add_empty_column(result, suffix);
    for (size_t row = 0; numbers != NULL && row < result->space.sample.matrix.rows; row++) {
        const double value = values[row * stride];
        numbers[result->space.rows[row]] = isfinite(value) ? value : (double)NAN;
    }
}

typedef struct Spreading {
    const Matrix *coordinates;
    const uint32_t *sources; /* for each row of the table, its row in the space from 1, or 0 */
    double **columns;
} Spreading;

/* In the table's order, so that each column is written straight through. */
static Status spread_rows(void *context, size_t begin, size_t end, UNUSED Task *task) {
    const Spreading *job = context;
    for (size_t first = begin; first < end; first += SPREAD_ROWS) {
        for (size_t column = 0; column < job->coordinates->columns; column++) {
            for (size_t row = first; row < size_min(first + SPREAD_ROWS, end); row++) {
                const size_t source = job->sources[row];
                const double value =
                    source > 0 ? matrix_row(job->coordinates, source - 1)[column] : (double)NAN;
                job->columns[column][row] = isfinite(value) ? value : (double)NAN;
            }
        }
    }
    return STATUS_OK;
}

Status result_set_coordinates(Result *result, Matrix coordinates, Task *task) {
    SCRATCH(scratch);
    const char **names = ARENA_ARRAY(result->arena, const char *, coordinates.columns);
    uint32_t *sources = ARENA_ARRAY(scratch, uint32_t, result->table_rows);
    double **columns = ARENA_ARRAY(scratch, double *, coordinates.columns);
    TRY(arena_check(scratch, &task->error));
    TRY(arena_check(result->arena, &task->error));

    for (size_t row = 0; row < result->space.sample.matrix.rows; row++) {
        sources[result->space.rows[row]] = (uint32_t)row + 1;
    }
    for (size_t column = 0; column < coordinates.columns; column++) {
        const NumberText number = number_exact((double)column + 1);
        names[column] = arena_format(result->arena, "%s.%s", result->name, number.text);
        columns[column] = add_empty_column(result, number.text);
        TRY(arena_check(result->arena, &task->error));
        TRY(task_check(task));
    }
    result->kind = RESULT_REDUCTION;
    result->as.reduction = (ReductionPart){
        .coordinates = coordinates, .coordinate_names = names, .axis_titles = names};

    const size_t block =
        SPREAD_ROWS * size_blocks(SPREAD_CELLS / SPREAD_ROWS, size_max(coordinates.columns, 1));
    return parallel_blocks(task, result->table_rows, block, spread_rows,
                           &(Spreading){&coordinates, sources, columns});
}

void result_set_clustering(Result *result, Clustering clustering) {
    double *numbers = add_empty_column(result, NULL);
    for (size_t row = 0; numbers != NULL && row < result->space.sample.matrix.rows; row++) {
        numbers[result->space.rows[row]] = clustering.labels[row];
    }
    result->kind = RESULT_CLUSTERING;
    result->as.partition = (ClusteringPart){.clustering = clustering};
}

const JudgementPart *result_judgement(const Result *result) {
    static const JudgementPart none;
    return result->kind == RESULT_JUDGEMENT ? &result->as.judgement : &none;
}

const ReductionPart *result_reduction(const Result *result) {
    static const ReductionPart none;
    return result->kind == RESULT_REDUCTION ? &result->as.reduction : &none;
}

const ClusteringPart *result_partition(const Result *result) {
    static const ClusteringPart none;
    return result->kind == RESULT_CLUSTERING ? &result->as.partition : &none;
}

const char *result_mention_axis(const Result *result, size_t axis, Arena *arena) {
    const char *kind = result->topic.axis ?: "dimension";
    const char *space = strrchr(kind, ' ');
    const char *noun = space != NULL ? space + 1 : kind;
    return mention_column_as(
        arena, result->columns[axis],
        arena_format(arena, "%c%s %zu", toupper((unsigned char)*noun), noun + 1, axis + 1));
}

const Column *result_labels(const Result *result) {
    const Table own = {.column_count = result->column_count, .columns = result->columns};
    const size_t position = table_position(&own, result->name);
    return result_is_clustering(result) && position < own.column_count ? own.columns[position]
                                                                       : NULL;
}

const double *result_membership(const Result *result, size_t label) {
    SCRATCH(scratch);
    const Table own = {.column_count = result->column_count, .columns = result->columns};
    const size_t position =
        table_position(&own, arena_format(scratch, "%s.p%zu", result->name, label));
    return position < own.column_count ? own.columns[position]->numbers : NULL;
}

void result_keep(Result *result, Detail detail) {
    result->details[result->details[0].type != NULL] = detail;
}

const void *result_detail(const Result *result, const char *type) {
    for (size_t index = 0; result != NULL && index < COUNT_OF(result->details); index++) {
        const Detail *detail = &result->details[index];
        if (detail->type != NULL && strcmp(detail->type, type) == 0) {
            return detail->value;
        }
    }
    return NULL;
}

void result_add_subject(Result *result, const Result *subject) {
    if (subject != NULL) {
        result->subjects[result->subjects[0] != NULL] = subject;
        arena_hold(result->arena, subject->arena);
    }
}

void result_add_read(Result *result, const Column *column) {
    if (column != NULL) {
        ARENA_APPEND(result->arena, result->read, result->read_count, column);
        arena_hold(result->arena, column->arena);
    }
}

void listing_add(Listing *listing, Listed listed, Arena *arena) {
    for (size_t index = 0; index < listing->count; index++) {
        if (listing->items[index].variable == listed.variable) {
            return;
        }
    }
    ARENA_APPEND(arena, listing->items, listing->count, listed);
}

static void inherit_listing(Result *result, const Result *other) {
    for (size_t index = 0; other != NULL && index < other->listing.count; index++) {
        listing_add(&result->listing, other->listing.items[index], result->arena);
    }
}

void result_trace(Result *result) {
    const Space *space = &result->space;
    const ColumnList inputs[] = {
        space->features != NULL ? space->features->columns : (ColumnList){0},
        space->on != NULL ? (ColumnList){space->on->column_count, space->on->columns}
                          : (ColumnList){0},
        {result->read_count, result->read},
    };
    SCRATCH(scratch);
    const Column **sources = NULL;
    size_t count = 0;
    for (size_t input = 0; input < COUNT_OF(inputs); input++) {
        for (size_t index = 0; index < inputs[input].count; index++) {
            ARENA_APPEND(scratch, sources, count, inputs[input].columns[index]);
        }
    }
    const Lineage *lineage = lineage_of(result->arena, &(ColumnList){count, sources});
    if (lineage != NULL) {
        *result->lineage = *lineage;
        result->lineage->fitted = true;
    }
    inherit_listing(result, result->subjects[0]);
    inherit_listing(result, result->subjects[1]);
}

Status result_remember(const Result *result, Derivation derive, void *value, size_t size,
                       Task *task) {
    ResultMemory *memory = result->memory;
    for (const Remembered *known = memory->first; known != NULL; known = known->next) {
        if (known->derive == derive) {
            memcpy(value, known->value, size);
            return STATUS_OK;
        }
    }

    /* A failure must leave no mark on the result's own arena. */
    SCRATCH(scratch);
    TRY(derive(result, scratch, value, task));
    const Remembered entry = {derive, arena_copy(scratch, value, 1, size), memory->first};
    const Remembered *kept = ARENA_COPY(scratch, Remembered, &entry, 1);
    TRY(arena_check(scratch, &task->error));

    arena_adopt(memory->arena, scratch);
    memory->first = kept;
    return STATUS_OK;
}
