#include "commands/models.h"

#include "base/text.h"

Status models_read(const Language *language, const struct json_t *json, Arena *arena, Model *model,
                   Task *task) {
    const char *name = model_saved_type(json);
    if (name == NULL) {
        return MODEL_DAMAGED(&task->error, "type", "is missing");
    }
    for (const Command *const *command = language->commands; *command != NULL; command++) {
        for (const ModelType *type = (*command)->model; type != NULL; type = type->sibling) {
            if (text_equal(type->name, name)) {
                return model_read(type, json, arena, model, task);
            }
        }
    }
    return FAIL(&task->error,
                "No command here fits a model of the type \"%s\". Use the version of the program "
                "that saved it.",
                name);
}

bool models_take_missing(const Language *language, const ModelType *wanted) {
    bool takes = false;
    for (const Command *const *command = language->commands; *command != NULL; command++) {
        for (const ModelType *type = (*command)->model; type != NULL; type = type->sibling) {
            takes |= type == wanted && ((*command)->takes & TAKES_MISSING);
        }
    }
    return takes;
}
