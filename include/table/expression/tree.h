/* An expression as it was parsed, for those who describe it. */
#pragma once

#include "table/expression/operation.h"
#include "table/names.h"

/* Texts are compared directly, so there is no OPERATION_ORDER_TEXTS. The members of an `in` are its
 * further operands, in rising order. A chain such as a + b + c, or a or b or c, is one node. */
typedef struct Node {
    Operation operation;
    struct Node **operands;
    size_t count;
    size_t depth;
    const Column *column; /* if it is just a column */
    double number;        /* of a constant; NaN for missing */
    const char *text;     /* of a constant that is a text; otherwise NULL */
} Node;

/* Of an expression that has been evaluated. NULL if it is more than `deepest` levels deep, or if
 * memory ran out, which is left marked in the arena. */
const Node *expression_tree(const Names *names, const char *text, size_t deepest, Arena *arena);
