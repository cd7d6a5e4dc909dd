/* What the values that a command spells out mean for its script and its write-up. */
#pragma once

#include "shell/call.h"
#include "table/expression.h"

/* For the expression in `option`, just evaluated: anchors the clusters and rows that it picks by
 * number, and marks the values that name people. `marked` receives it with those mentions. */
MUST_CHECK Status literals_note_expression(Call *call, const char *option, const Names *names,
                                           const Column *cell, const Evaluation *evaluation,
                                           const char **marked);

/* The items of a list that are values of `columns`, as mentions if those name people. */
TextList literals_note_values(Call *call, const char *option, const ColumnList *columns);
