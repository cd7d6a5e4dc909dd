#include "categories.h"

#include "base/buffer.h"

static uint32_t code_labels(const Column *column, Dictionary *label_sets) {
    BUFFER(text);
    for (size_t index = 0; index < column->label_count; index++) {
        buffer_format(text, "%s\n", column->labels[index].text);
    }
    return dictionary_add(label_sets, buffer_text(text), text->length);
}

static bool is_fully_labelled(const Column *column) {
    for (size_t row = 0; row < column->rows; row++) {
        if (!isnan(column->numbers[row]) &&
            column_value_label(column, column->numbers[row]) == NULL) {
            return false;
        }
    }
    return true;
}

Status categories_mark(const Reader *reader, Drafts *drafts) {
    SCRATCH(scratch);
    DICTIONARY(label_sets, scratch);
    uint32_t *codes = ARENA_ARRAY(scratch, uint32_t, drafts->count);
    size_t *uses = ARENA_ARRAY(scratch, size_t, drafts->count + 1);
    TRY(arena_check(scratch, &reader->task->error));
    for (size_t index = 0; index < drafts->count; index++) {
        codes[index] = code_labels(&drafts->items[index].column, label_sets);
        uses[codes[index]]++;
    }

    size_t categories = 0;
    size_t numeric = 0;
    for (size_t index = 0; index < drafts->count; index++) {
        Draft *draft = &drafts->items[index];
        TRY(task_check(reader->task));
        if (draft->column.type == COLUMN_NUMBER) {
            draft->column.is_category = draft->declared == DECLARED_NOTHING && codes[index] != 0 &&
                                        uses[codes[index]] == 1 &&
                                        is_fully_labelled(&draft->column);
            categories += draft->column.is_category;
            numeric++;
        }
    }
    for (size_t index = 0; 2 * categories > numeric && index < drafts->count; index++) {
        drafts->items[index].column.is_category = false;
    }
    return arena_check(scratch, &reader->task->error);
}
