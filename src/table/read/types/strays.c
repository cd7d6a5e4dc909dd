#include "strays.h"

#include "base/macros.h"
#include "base/text.h"
#include "cell.h"

enum {
    LISTED_COLUMNS = 5,
    LISTED_WORDS = 6,
    WORD_WIDTH = 40,
};

/* The distinct words of several columns, with their counts. */
typedef struct Pool {
    Dictionary *codes;
    WordCounts words;
} Pool;

static void pool_add(Pool *pool, const WordCounts *words) {
    for (size_t index = 0; index < words->count; index++) {
        const WordCount *word = &words->items[index];
        const uint32_t code = dictionary_add(pool->codes, word->text, strlen(word->text));
        if (code > pool->words.count) {
            ARENA_APPEND(pool->codes->arena, pool->words.items, pool->words.count, *word);
        } else if (code > 0) {
            pool->words.items[code - 1].cells += word->cells;
        }
    }
}

static size_t count_cells(const WordCounts *words) {
    size_t cells = 0;
    for (size_t index = 0; index < words->count; index++) {
        cells += words->items[index].cells;
    }
    return cells;
}

static const char *quoted(Arena *arena, const char *word) {
    BUFFER(text);
    buffer_add(text, "\"");
    text_add_fitted(text, word, WORD_WIDTH, false);
    buffer_add(text, "\"");
    return buffer_keep(text, arena);
}

/* The number that a word most likely stands for: 0 for "none" and "<5", 5 for "5+". */
static bool guess_value(const char *word, double *value) {
    *value = 0;
    if (cell_means_zero(word) || *word == '<' || text_starts_with(word, "\u2264")) {
        return true;
    }
    word += text_starts_with(word, "\u2265") ? strlen("\u2265") : 0;
    word += strspn(word, ">=~ ");
    const size_t length = strspn(word, "0123456789.");
    return word[length] != ',' && number_parse(word, length, value);
}

/* Words that may be answers come first, and then the commoner. */
static bool ranks_above(const WordCount *word, const WordCount *other) {
    double value;
    const bool may_be_answer = guess_value(word->text, &value);
    return may_be_answer != guess_value(other->text, &value) ? may_be_answer
                                                             : word->cells > other->cells;
}

static size_t choose_listed(const WordCounts *words, WordCount listed[static LISTED_WORDS + 1]) {
    size_t count = 0;
    for (size_t index = 0; index < words->count; index++) {
        size_t place = count;
        for (; place > 0 && ranks_above(&words->items[index], &listed[place - 1]); place--) {
            listed[place] = listed[place - 1];
        }
        listed[place] = words->items[index];
        count = size_min(count + 1, LISTED_WORDS);
    }
    return count;
}

static const char *list_words(Arena *arena, const WordCounts *words) {
    WordCount listed[LISTED_WORDS + 1];
    const char *items[LISTED_WORDS + 1];
    size_t count = choose_listed(words, listed);
    for (size_t index = 0; index < count; index++) {
        items[index] = arena_format(arena, "%s (%s)", quoted(arena, listed[index].text),
                                    text_count(arena, listed[index].cells, "cell"));
    }
    if (count < words->count) {
        items[count] = text_count(arena, words->count - count, "other word");
        count++;
    }
    return text_list(arena, items, count, "and", count);
}

static void warn_of_column(const Reader *reader, const Draft *draft) {
    SCRATCH(scratch);
    const Strays *strays = &draft->column.strays;
    const char *first = quoted(scratch, strays->first_text);
    reader_warn(reader, "%s has %s that %s, read as missing: %s on %s %zu.", draft->name,
                text_count(scratch, strays->count, "cell"),
                strays->count == 1 ? "is not a number" : "are not numbers",
                strays->count == 1 ? first
                : draft->strays.count == 1
                    ? arena_format(scratch, "%s, first", first)
                    : arena_format(scratch, "%s, starting with %s",
                                   list_words(scratch, &draft->strays), first),
                reader_place(reader), strays->first_line);
}

static bool is_infinity(const char *word) {
    static const char *const words[] = {"inf", "-inf", "infinity", "-infinity"};
    return cell_is_among(word, strlen(word), words, COUNT_OF(words));
}

/* Where no word looks like an answer, the commonest that could be one shows how it is done. */
static void suggest_values(const Reader *reader, const WordCounts *words) {
    WordCount listed[LISTED_WORDS + 1];
    const size_t count = choose_listed(words, listed);
    Reading *reading = reader->reading;
    for (size_t index = 0; index < count; index++) {
        WordValue suggestion = {.word = listed[index].text};
        if (guess_value(suggestion.word, &suggestion.value) ||
            (reading->suggested.count == 0 && !cell_is_refusal(suggestion.word) &&
             !is_infinity(suggestion.word))) {
            ARENA_APPEND(reader->arena, reading->suggested.items, reading->suggested.count,
                         suggestion);
        }
    }
    reading->suggesting_warning = reading->warnings.count - 1;
}

static void warn_of_strays(const Reader *reader, const Drafts *drafts, Arena *scratch) {
    DICTIONARY(all_codes, scratch);
    DICTIONARY(unlisted_codes, scratch);
    Pool all = {.codes = all_codes};
    Pool unlisted = {.codes = unlisted_codes};
    size_t columns = 0;
    for (size_t index = 0; index < drafts->count; index++) {
        const Draft *draft = &drafts->items[index];
        if (draft->column.strays.count == 0) {
            continue;
        }
        pool_add(&all, &draft->strays);
        if (columns++ < LISTED_COLUMNS) {
            warn_of_column(reader, draft);
        } else {
            pool_add(&unlisted, &draft->strays);
        }
    }
    if (columns > LISTED_COLUMNS) {
        reader_warn(reader, "Also read as missing, in %s that describe lists: %s.",
                    text_count(scratch, columns - LISTED_COLUMNS, "more column"),
                    list_words(scratch, &unlisted.words));
    }
    if (columns > 0) {
        suggest_values(reader, &all.words);
    }
}

static bool has_flags(const Draft *draft) {
    return draft->flagged.cells > 0;
}

static void note_flags(const Reader *reader, const Drafts *drafts, Arena *scratch) {
    WordCount flagged = {0};
    for (size_t index = drafts->count; index-- > 0;) {
        const Draft *draft = &drafts->items[index];
        flagged.cells += draft->flagged.cells;
        flagged.text = has_flags(draft) ? draft->flagged.text : flagged.text;
    }
    if (flagged.cells > 0) {
        reader_note(reader, "Flags, as in %s, were taken off %s in %s (text= keeps them).",
                    quoted(scratch, flagged.text), text_count(scratch, flagged.cells, "number"),
                    drafts_list(reader, drafts, has_flags));
    }
}

/* Accountants and some statistical offices write a dash for nil. */
static void note_signs(const Reader *reader, const Drafts *drafts, Arena *scratch) {
    DICTIONARY(codes, scratch);
    Pool signs = {.codes = codes};
    for (size_t index = 0; index < drafts->count; index++) {
        pool_add(&signs, &drafts->items[index].signs);
    }
    const char *cure = "";
    for (size_t index = 0; index < signs.words.count; index++) {
        const char *sign = signs.words.items[index].text;
        if (text_equal(sign, "-") || text_equal(sign, "\u2013") || text_equal(sign, "\u2014")) {
            cure = arena_format(scratch, " If the dash means nil, add words=%s:0.", sign);
        }
    }
    if (count_cells(&signs.words) > 0) {
        reader_note(reader, "Read as missing among numbers: %s.%s",
                    list_words(scratch, &signs.words), cure);
    }
}

Status strays_report(const Reader *reader, const Drafts *drafts) {
    SCRATCH(scratch);
    note_flags(reader, drafts, scratch);
    note_signs(reader, drafts, scratch);
    warn_of_strays(reader, drafts, scratch);
    return arena_check(scratch, &reader->task->error);
}
