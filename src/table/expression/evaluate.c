#include "program.h"

#include "base/macros.h"
#include "base/parallel.h"
#include "base/sort.h"
#include "base/text.h"
#include "num/matrix.h"
#include "num/quantile.h"
#include "table/dates.h"
#include "table/dictionary.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_BLOCK_ROWS = 512,
    STACK_CELLS = 1 << 15,
    RANGE_CELLS = 1 << 18, /* values computed between checks for cancellation */
};

typedef struct Run {
    const Program *program;
    const Table *table;
    const ArithmeticKernels *kernels;
    size_t depth;
    size_t block_rows;
    double *results;
    atomic_size_t undefined;
} Run;

/* One thread's stack. Each level's values lie in its own buffer, or still in their column. */
typedef struct Stack {
    const double **values;
    Matrix buffers;
    double *row; /* one row's operands */
} Stack;

static const double *load(const Run *run, const Instruction *instruction, size_t begin,
                          size_t count, double *buffer) {
    switch (instruction->operation) {
    case OPERATION_NUMBERS:
        if (count % KERNEL_MOST_LANES == 0) {
            return instruction->column->numbers + begin;
        }
        return memcpy(buffer, instruction->column->numbers + begin, count * sizeof *buffer);
    case OPERATION_CODES:
        for (size_t index = 0; index < count; index++) {
            const uint32_t code = instruction->column->codes[begin + index];
            buffer[index] = code != 0 ? instruction->constant + code : (double)NAN;
        }
        return buffer;
    case OPERATION_ROW:
        for (size_t index = 0; index < count; index++) {
            buffer[index] = (double)table_row_number(run->table, begin + index);
        }
        return buffer;
    default:
#pragma omp simd
        for (size_t index = 0; index < count; index++) {
            buffer[index] = instruction->constant;
        }
        return buffer;
    }
}

static double apply_to_texts(const Instruction *instruction, const char *first, const char *last) {
    double number;
    switch (instruction->operation) {
    case OPERATION_IN_TEXTS:
        return bsearch(&first, instruction->members, instruction->member_count, sizeof first,
                       program_compare_texts) != NULL;
    case OPERATION_ORDER_TEXTS:
        return program_compare_texts(&first, &last);
    case OPERATION_CONTAINS:
        return strstr(first, last) != NULL;
    case OPERATION_STARTS_WITH:
        return text_starts_with(first, last);
    case OPERATION_ENDS_WITH:
        return strlen(first) >= strlen(last) &&
               text_equal(first + strlen(first) - strlen(last), last);
    case OPERATION_DAYS:
        number = dates_days(first, (DateOrder)instruction->constant);
        return isnan(number) ? HUGE_VAL : number;
    default:
        return number_parse(first, strlen(first), &number) ? number : HUGE_VAL;
    }
}

static double apply_to_row(const Program *program, const Instruction *instruction, double *row) {
    double unknown = 0;
    for (size_t position = 0; position < instruction->arity; position++) {
        unknown += isfinite(row[position]) ? 0 : row[position];
    }
    if (unknown != 0) {
        return unknown;
    }
    if (instruction->operation == OPERATION_WIDE_MEDIAN) {
        return quantile_select(row, instruction->arity, 0.5);
    }
    if (instruction->operation == OPERATION_IN_NUMBERS) {
        return bsearch(row, instruction->members, instruction->member_count, sizeof *row,
                       sort_compare_numbers) != NULL;
    }
    return apply_to_texts(instruction, program->texts[(size_t)row[0]],
                          program->texts[(size_t)row[instruction->arity - 1]]);
}

/* Leaves the block's results at the bottom of the stack. */
static void run_block(const Run *run, const Stack *stack, size_t begin, size_t count) {
    const size_t padded = size_blocks(count, KERNEL_MOST_LANES) * KERNEL_MOST_LANES;
    size_t height = 0;

    for (size_t step = 0; step < run->program->length; step++) {
        const Instruction *instruction = &run->program->instructions[step];
        height -= instruction->arity;
        const double **operands = stack->values + height;
        double *buffer = matrix_row(&stack->buffers, height++);

        if (instruction->arity == 0) {
            operands[0] = load(run, instruction, begin, count, buffer);
            continue;
        }
        if (instruction->operation >= OPERATION_AND) {
            run->kernels->apply(instruction, operands, padded, buffer);
        } else {
            for (size_t index = 0; index < count; index++) {
                for (size_t position = 0; position < instruction->arity; position++) {
                    stack->row[position] = operands[position][index];
                }
                buffer[index] = apply_to_row(run->program, instruction, stack->row);
            }
        }
        operands[0] = buffer;
    }
}

static Status run_range(void *context, size_t begin, size_t end, Task *task) {
    Run *run = context;
    SCRATCH(scratch);
    const Stack stack = {
        .values = ARENA_ARRAY(scratch, const double *, run->depth),
        .buffers = matrix_create(scratch, run->depth, run->block_rows),
        .row = ARENA_ARRAY(scratch, double, run->depth),
    };
    TRY(arena_check(scratch, &task->error));

    size_t undefined = 0;
    for (; begin < end; begin += run->block_rows) {
        const size_t count = size_min(run->block_rows, end - begin);
        run_block(run, &stack, begin, count);
        for (size_t index = 0; index < count; index++) {
            const double value = stack.values[0][index];
            undefined += value == HUGE_VAL;
            run->results[begin + index] = value == HUGE_VAL ? (double)NAN : value + 0.0;
        }
    }
    run->undefined += undefined;
    return STATUS_OK;
}

static Status run_program(Run *run, Task *task) {
    const Program *program = run->program;
    for (size_t step = 0, height = 0; step < program->length; step++) {
        height = height + 1 - program->instructions[step].arity;
        run->depth = size_max(run->depth, height);
    }
    const size_t vectors = size_blocks(STACK_CELLS / KERNEL_MOST_LANES, size_max(run->depth, 1));
    run->block_rows = size_min(vectors * KERNEL_MOST_LANES, MOST_BLOCK_ROWS);

    const size_t blocks = 1 + RANGE_CELLS / run->block_rows / (program->length + 1);
    return parallel_blocks(task, run->table->rows, blocks * run->block_rows, run_range, run);
}

/* Where the operand that ends before `end` begins. */
static size_t operand_start(const Instruction *steps, size_t end) {
    for (size_t wanted = 1; wanted > 0; wanted += steps[end].arity - 1) {
        end--;
    }
    return end;
}

/* Takes the last operand off `done`, and computes it for every row. */
static Status pop_operand(Run *run, Program *done, Arena *arena, const double **values,
                          Task *task) {
    const size_t start = operand_start(done->instructions, done->length);
    Program operand = *done;
    operand.instructions += start;
    operand.length -= start;
    done->length = start;

    Run part = {.program = &operand, .table = run->table, .kernels = run->kernels};
    *values = part.results = ARENA_ARRAY(arena, double, run->table->rows);
    TRY(arena_check(arena, &task->error));
    TRY(run_program(&part, task));
    run->undefined += part.undefined;
    return STATUS_OK;
}

/* Computes each step that reads whole columns, innermost first, and leaves in its place and that of
 * its operands the loading of a column. */
static Status settle_whole_columns(Run *run, Program *program, Arena *arena, Task *task) {
    Program done = *program;
    done.length = 0;
    for (size_t index = 0; index < program->length; index++) {
        Instruction step = program->instructions[index];
        if (operation_reads_whole_columns(step.operation)) {
            SCRATCH(scratch);
            const bool reaches = operation_has_reach(step.operation);
            const double *series = NULL;
            const double *values;
            if (step.arity > 1U + reaches) {
                TRY(pop_operand(run, &done, scratch, &series, task));
            }
            const double reach = reaches ? done.instructions[--done.length].constant : 0;
            TRY(pop_operand(run, &done, scratch, &values, task));

            const size_t rows = run->table->rows;
            double *results = ARENA_ARRAY(arena, double, rows);
            const Column *column = column_of_numbers(arena, "", results, rows);
            TRY(arena_check(arena, &task->error));
            TRY(program_along_rows(step.operation, values, reach, series, rows, results, task));
            step = (Instruction){.operation = OPERATION_NUMBERS, .column = column};
        }
        done.instructions[done.length++] = step;
    }
    *program = done;
    return STATUS_OK;
}

/* Turns positions among the program's texts into a column's codes and levels. */
static Status keep_texts(const Run *run, Arena *arena, Column *column, Error *error) {
    const Program *program = run->program;
    SCRATCH(scratch);
    DICTIONARY(dictionary, arena);
    uint32_t *known = ARENA_ARRAY(scratch, uint32_t, program->text_count);
    uint32_t *codes = ARENA_ARRAY(arena, uint32_t, column->rows);
    TRY(arena_check(scratch, error));
    TRY(arena_check(arena, error));

    for (size_t row = 0; row < column->rows; row++) {
        if (!isnan(run->results[row])) {
            const size_t position = (size_t)run->results[row];
            const char *text = program->texts[position];
            if (known[position] == 0) {
                known[position] = dictionary_add(dictionary, text, strlen(text));
            }
            codes[row] = known[position];
        }
    }
    column->type = COLUMN_TEXT;
    column->numbers = NULL;
    column->codes = codes;
    column->levels = dictionary_levels(dictionary);
    column->level_count = dictionary->count + 1;
    return arena_check(arena, error);
}

static void keep_findings(const Program *program, Arena *arena, Evaluation *evaluation) {
    const char **doubts = NULL;
    for (size_t index = 0; index < program->doubt_count; index++) {
        ARENA_APPEND(arena, doubts, evaluation->doubt_count,
                     arena_text(arena, program->doubts[index]));
    }
    evaluation->read = program_columns(program, arena);
    evaluation->doubts = doubts;
}

Status expression_evaluate(const Names *names, const char *text, const Column *cell, Arena *arena,
                           Evaluation *evaluation, Task *task) {
    SCRATCH(scratch);
    Program program;
    TRY(program_compile(names, text, cell, scratch, &program, &task->error));

    const size_t rows = names->table->rows;
    Run run = {
        .program = &program,
        .table = names->table,
        .kernels = KERNEL_CHOOSE(arithmetic_kernels),
        .results = ARENA_ARRAY(program.gives_text ? scratch : arena, double, rows),
    };
    *evaluation = (Evaluation){.column = column_of_numbers(arena, "", run.results, rows)};
    keep_findings(&program, arena, evaluation);
    TRY(arena_check(scratch, &task->error));
    TRY(arena_check(arena, &task->error));

    TRY(settle_whole_columns(&run, &program, scratch, task));
    TRY(run_program(&run, task));
    evaluation->undefined = run.undefined;
    return program.gives_text ? keep_texts(&run, arena, evaluation->column, &task->error)
                              : STATUS_OK;
}
