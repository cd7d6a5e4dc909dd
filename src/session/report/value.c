#include "session/value.h"

#include "base/text.h"
#include "session/mention.h"

Value value_number(const char *key, double number) {
    return (Value){.key = key, .kind = VALUE_NUMBER, .number = number};
}

Value value_truth(const char *key, bool truth) {
    return (Value){.key = key, .kind = VALUE_TRUTH, .truth = truth};
}

Value value_text(Arena *arena, const char *key, const char *text) {
    const char *plain = text != NULL ? mention_plain(arena, arena_text(arena, text)) : NULL;
    return (Value){.key = key, .kind = VALUE_TEXT, .text = plain};
}

/* Where memory ran out, the lists below are empty. */
static Value own_numbers(const char *key, const double *numbers, size_t count) {
    return (Value){
        .key = key, .kind = VALUE_NUMBERS, .count = numbers ? count : 0, .numbers = numbers};
}

static Value own_items(const char *key, ValueKind kind, const Value *items, size_t count) {
    return (Value){.key = key, .kind = kind, .count = items ? count : 0, .items = items};
}

Value value_numbers(Arena *arena, const char *key, const double *numbers, size_t count) {
    return own_numbers(key, ARENA_COPY(arena, double, numbers, count), count);
}

Value value_sizes(Arena *arena, const char *key, const size_t *sizes, size_t count) {
    double *numbers = ARENA_ARRAY(arena, double, count);
    for (size_t index = 0; numbers != NULL && index < count; index++) {
        numbers[index] = (double)sizes[index];
    }
    return own_numbers(key, numbers, count);
}

Value value_texts(Arena *arena, const char *key, const char *const *texts, size_t count) {
    Value *items = texts != NULL ? ARENA_ARRAY(arena, Value, count) : NULL;
    for (size_t index = 0; items != NULL && index < count; index++) {
        items[index] = value_text(arena, NULL, texts[index]);
    }
    return own_items(key, VALUE_LIST, items, count);
}

Value value_matrix(Arena *arena, const char *key, const Matrix *matrix) {
    Value *items = ARENA_ARRAY(arena, Value, matrix->rows);
    for (size_t row = 0; items != NULL && row < matrix->rows; row++) {
        items[row] = value_numbers(arena, NULL, matrix_row(matrix, row), matrix->columns);
    }
    return own_items(key, VALUE_LIST, items, matrix->rows);
}

Value value_list(Arena *arena, const char *key, const Value *items, size_t count) {
    return own_items(key, VALUE_LIST, ARENA_COPY(arena, Value, items, count), count);
}

Value value_record(Arena *arena, const char *key, const Value *items, size_t count) {
    return own_items(key, VALUE_RECORD, ARENA_COPY(arena, Value, items, count), count);
}

const Value *value_find(const Value *items, size_t count, const char *key) {
    for (size_t index = 0; index < count; index++) {
        if (items[index].key != NULL && text_equal(items[index].key, key)) {
            return &items[index];
        }
    }
    return NULL;
}
