/* Computing a value for each row: the EXPR syntax of docs/language.md. */
#pragma once

#include "base/task.h"
#include "table/names.h"

typedef struct Evaluation {
    /* Of numbers (1 and 0 for true and false) or of text. The caller gives it name and lineage. */
    Column *column;
    size_t undefined; /* rows made missing because a step had no finite result, as in log(0) */
    ColumnList read;  /* the columns that it mentions, perhaps more than once */

    /* Sentences about what is valid but probably not meant, such as a text that no row has. */
    const char *const *doubts;
    size_t doubt_count;
} Evaluation;

/* Evaluates `text` for every row of the table. `cell` is what a full stop stands for, or NULL.
 * The text is compiled to steps on blocks of rows, which run on all threads: time is linear in
 * rows times terms, and only the result, and each step down a column, takes a column's
 * memory. */
MUST_CHECK Status expression_evaluate(const Names *names, const char *text, const Column *cell,
                                      Arena *arena, Evaluation *evaluation, Task *task);

/* An expression that has been evaluated, with the names of the columns in place of each pattern or
 * span, and the order of dates given, so that it means the same in another table. `read` receives
 * all that it mentions. A lack of memory is left marked in the arena. */
const char *expression_spell_out(const Names *names, const char *text, const Column *cell,
                                 Arena *arena, ColumnList *read);

typedef enum Relation {
    RELATION_NONE,
    RELATION_EQUALITY, /* also != and in */
    RELATION_ORDER,
} Relation;

typedef struct Literal {
    size_t begin; /* in the expression, inside any quotes */
    size_t end;
    const char *text;
    double number; /* NaN for a text */
    Relation relation;
    const Column *column; /* that it is compared with, or NULL */
    bool is_row;          /* it is compared with the row's number */
} Literal;

typedef struct Literals {
    size_t count;
    const Literal *items;
} Literals;

/* Of an expression that has been evaluated. A lack of memory is left marked in the arena. */
Literals expression_literals(const Names *names, const char *text, const Column *cell,
                             Arena *arena);
