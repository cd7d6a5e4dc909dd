#include "variants.h"

#include "base/limits.h"

#include <string.h>

static size_t count_choices(const Command *method, const Word *word) {
    const Option *option = command_option(method, word->name);
    size_t count = 1;
    for (const char *cursor = word->typed;
         option != NULL && option->type == OPTION_CHOICE && *cursor != '\0'; cursor++) {
        count += *cursor == ',';
    }
    return count;
}

bool variants_are_several(const Command *method, const Words *words) {
    bool several = false;
    for (size_t position = 0; position < words->count; position++) {
        several |= count_choices(method, &words->items[position]) > 1;
    }
    return several;
}

static const char *take_choice(const char *list, size_t position, Arena *arena) {
    for (; position > 0; position--) {
        list += strcspn(list, ",") + 1;
    }
    return arena_slice(arena, list, strcspn(list, ","));
}

static const char *join(Arena *arena, const char *first, const char *between, const char *second) {
    return first != NULL ? arena_format(arena, "%s%s%s", first, between, second) : second;
}

/* The first option changes most slowly. */
static void settle(const Command *method, const Words *given, size_t index, Variants *variants,
                   Arena *arena) {
    SweepVariant *variant = &variants->items[index];
    Words *words = &variants->words[index];
    size_t period = variants->count;
    variants->varied = NULL;

    for (size_t position = 0; position < given->count; position++) {
        Word word = given->items[position];
        const size_t choices = count_choices(method, &word);
        if (choices > 1) {
            period /= choices;
            word.typed =
                take_choice(words_unquote(arena, word.typed), index / period % choices, arena);
            variant->words = join(arena, variant->words, " ",
                                  arena_format(arena, "%s=%s", word.name, word.typed));
            variant->values = join(arena, variant->values, ", ", word.typed);
            variants->varied = join(arena, variants->varied, ", ", word.name);
        }
        ARENA_APPEND(arena, words->items, words->count, word);
    }
}

Status variants_list(Call *call, const Command *method, const Words *words, size_t values,
                     Variants *variants) {
    *variants = (Variants){.count = 1};
    for (size_t position = 0; position < words->count; position++) {
        variants->count *= count_choices(method, &words->items[position]);
        if (variants->count * values > LIMIT_SWEEP_VALUES) {
            return FAIL(call->error, "A sweep takes at most %zu fits. Try fewer values or choices.",
                        LIMIT_SWEEP_VALUES);
        }
    }
    variants->words = ARENA_ARRAY(call->arena, Words, variants->count);
    variants->items = ARENA_ARRAY(call->arena, SweepVariant, variants->count);
    TRY(arena_check(call->arena, call->error));

    for (size_t index = 0; index < variants->count; index++) {
        settle(method, words, index, variants, call->arena);
    }
    return arena_check(call->arena, call->error);
}
