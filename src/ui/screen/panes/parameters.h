/* The parameters pane: the options of the result on show, from its command's declaration. */
#pragma once

#include "pane.h"
#include "shell/stepping.h"

typedef struct ParametersPane {
    size_t selected;        /* past the options, the line of results */
    const Command *command; /* whose option that is */
    Buffer pending;         /* the stepped command that has yet to finish */
    Buffer follower;        /* and the judge that is to run after it */
} ParametersPane;

/* One thing that arrows can step. */
typedef struct Control {
    const Dials *dials;
    const Dial *dial;
    bool is_subjects; /* it belongs to the clustering that the result judges */
} Control;

/* The command on show. Its folded options come last. */
typedef struct Form {
    const Result *result;  /* NULL while it is the choice of features */
    const Result *subject; /* the clustering that it follows, or NULL */
    const Command *command;
    const char *line;
    Control *controls;
    size_t count;
} Form;

Form parameters_form(Explorer *explorer, Arena *arena);

/* The command whose options are on show, or NULL. */
const Command *parameters_command(Explorer *explorer);

/* The lines that the pane would like inside a box. */
int parameters_height(Explorer *explorer);

void parameters_step(Explorer *explorer, int steps);
void parameters_free(ParametersPane *parameters);

extern const Binding parameters_bindings[];
