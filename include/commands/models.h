/* Saved models, whose types are known through the commands that fit them. */
#pragma once

#include "learn/model.h"
#include "shell/command.h"

/* Reads what model_write wrote, whatever its type. */
MUST_CHECK Status models_read(const Language *language, const struct json_t *json, Arena *arena,
                              Model *model, Task *task);

/* Whether a command that fits models of this type takes rows with missing cells. */
bool models_take_missing(const Language *language, const ModelType *type);
