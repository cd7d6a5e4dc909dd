/* The parameters pane: the options of the result on show, from its command's declaration. */
#pragma once

#include "pane.h"
#include "shell/command.h"

typedef struct ParametersPane {
    size_t selected;        /* past the options, the line of results */
    const Command *command; /* whose option that is */
    Buffer pending;         /* the stepped command that has yet to finish */
} ParametersPane;

/* The command whose options are on show, or NULL. */
const Command *parameters_command(Explorer *explorer);

/* The lines that the pane would like. */
int parameters_height(Explorer *explorer);

void parameters_free(ParametersPane *parameters);
