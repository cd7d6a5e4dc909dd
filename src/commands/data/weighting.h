/* The options by which use and group name the weights of the rows. */
#pragma once

#include "session/space.h"
#include "shell/call.h"

/* clang-format off */
#define WEIGHTING_OPTIONS(help)                                                                    \
    {"weight", OPTION_COLUMN, help},                                                               \
    {"weights", OPTION_CHOICE, "Survey weights, the default, or counts of repeated rows",          \
     .choices = space_weight_names}
/* clang-format on */

/* Whether an option that gives columns a role names any. "none" takes the role away, unless a
 * column is called so. */
bool weighting_names_columns(Call *call, const char *option);

/* Leaves `weighting` as it is if they name no column. */
MUST_CHECK Status weighting_read(Call *call, Weighting *weighting);
