/* A compiled expression: steps that each take their operands from a stack and leave one result.
 *
 * Every value is a double. A text is its position in the program's `texts`. NaN is a missing value,
 * and infinity one that arithmetic left undefined: both spread alike, but only the second is
 * counted at the end, and only if it gets there, so if(x > 0, log(x), 0) counts none. */
#pragma once

#include "num/kernel.h"
#include "table/expression.h"

#include "table/expression/operation.h"
#include <string.h>

enum {
    PROGRAM_MOST_SORTED = 100,
};

typedef struct Instruction {
    Operation operation;
    size_t arity;
    double constant; /* for codes: the position of the levels in `texts`; for days: a DateOrder */
    const Column *column;
    const void *members; /* sorted numbers or texts, for `in` */
    size_t member_count;
} Instruction;

/* A part of the source whose meaning the table decided: COLS, or the order of a date's parts. */
typedef struct Decision {
    const char *start;
    const char *end;
    ColumnList columns;
    const char *text; /* what says so outright, if there are no columns */
} Decision;

typedef struct Program {
    Instruction *instructions;
    size_t length;
    const char **texts;
    size_t text_count;
    bool gives_text;

    const char **doubts;
    size_t doubt_count;
    Decision *decisions;
    size_t decision_count;
} Program;

MUST_CHECK Status program_compile(const Names *names, const char *text, const Column *cell,
                                  Arena *arena, Program *program, Error *error);

/* The columns that its steps load. A lack of memory is left marked in the arena. */
ColumnList program_columns(const Program *program, Arena *arena);

static inline bool operation_reads_whole_columns(Operation operation) {
    return operation >= OPERATION_RANK && operation <= OPERATION_ROLLING_MEAN;
}

/* Whether it takes a number of rows, and so depends on their order. */
static inline bool operation_has_reach(Operation operation) {
    return operation == OPERATION_LAG || operation == OPERATION_ROLLING_MEAN;
}

/* Does a step that reads whole columns. `reach` is the n of a lag or a rolling mean. The rows of
 * each value of `series`, unless that is NULL, are taken apart. */
MUST_CHECK Status program_along_rows(Operation operation, const double *values, double reach,
                                     const double *series, size_t rows, double *results,
                                     Task *task);

/* The order of an instruction's `members`, if they are texts. */
static inline int program_compare_texts(const void *first, const void *second) {
    return strcmp(*(const char *const *)first, *(const char *const *)second);
}

typedef struct ArithmeticKernels {
    /* `count` is a multiple of KERNEL_MOST_LANES, and `results` may be the first operand. */
    void (*apply)(const Instruction *instruction, const double *const *operands, size_t count,
                  double *results);
} ArithmeticKernels;

KERNEL_DECLARE(ArithmeticKernels, arithmetic_kernels);
