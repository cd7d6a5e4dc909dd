#include "table/selection.h"

#include "base/limits.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>
#include <unicase.h>

enum {
    LONGEST_RANGE_END = 9,
};

static const char separators[] = " \t\r\n,";

typedef struct Mark {
    bool listed;
    bool named;
    bool excluded;
} Mark;

typedef struct Picker {
    const Names *names;
    Arena *scratch;
    Error *error;
    Mark *marks;     /* by position in the table */
    uint32_t *order; /* positions, as first mentioned */
    size_t count;
    bool excluding; /* the item in hand began with a minus */
    bool excluded_any;
    bool idle_exclusion;
    size_t expansions;
} Picker;

/* A column that was left out stays out of later patterns and spans; only its name brings it back.
 */
static void pick(Picker *picker, size_t position, bool named) {
    Mark *mark = &picker->marks[position];
    if (picker->excluding) {
        picker->excluded_any |= mark->listed || picker->count == 0;
        mark->excluded = true;
        return;
    }
    if (!mark->listed) {
        picker->order[picker->count++] = (uint32_t)position;
    }
    mark->listed = true;
    mark->named |= named;
    mark->excluded &= !named;
}

static bool is_quote(char byte) {
    return byte == '`' || byte == '"';
}

/* The first of `stops` outside quotes and braces, or the end of the text. */
static const char *find_outside(const char *text, const char *stops) {
    size_t depth = 0;
    while (*text != '\0' && (depth > 0 || strchr(stops, *text) == NULL)) {
        depth += *text == '{';
        depth -= *text == '}' && depth > 0;
        const char *end = is_quote(*text) ? names_quote_end(text) : text + 1;
        text = end != NULL ? end : text + strlen(text);
    }
    return text;
}

/* The item without its quotes; the parts of "`Item `3" are joined. */
static Status bare_name(const Picker *picker, const char *item, const char **name) {
    BUFFER(bare);
    for (const char *cursor = item; *cursor != '\0';) {
        const char *end = is_quote(*cursor) ? names_quote_end(cursor) : cursor + 1;
        if (end == NULL) {
            return FAIL(picker->error, "The name %.200s lacks its closing %c.", item, *cursor);
        }
        if (is_quote(*cursor)) {
            buffer_add(bare, names_unquote(picker->scratch, cursor, end));
        } else {
            buffer_append(bare, cursor, 1);
        }
        cursor = end;
    }
    *name = buffer_keep(bare, picker->scratch);
    return arena_check(picker->scratch, picker->error);
}

static Status find_name(const Picker *picker, const char *item, size_t *position) {
    const char *name;
    TRY(bare_name(picker, item, &name));
    return names_find(picker->names, name, position, picker->error);
}

static Status pick_span(Picker *picker, const char *item, const char *colon) {
    if (colon == item || colon[1] == '\0') {
        return FAIL(picker->error, "The span '%.200s' needs a column on each side: first:last.",
                    item);
    }
    size_t first;
    size_t last;
    TRY(find_name(picker, arena_slice(picker->scratch, item, (size_t)(colon - item)), &first));
    TRY(find_name(picker, colon + 1, &last));

    for (; first != last; first = first < last ? first + 1 : first - 1) {
        pick(picker, first, false);
    }
    pick(picker, last, false);
    return STATUS_OK;
}

/* On a mismatch only the latest star need take one more character, so nothing is exponential. */
static bool pattern_matches(const char *pattern, const char *name, bool ignoring_case) {
    const char *after_star = NULL;
    const char *star_end = NULL;

    while (*name != '\0') {
        if (*pattern == '*') {
            after_star = ++pattern;
            star_end = name;
            continue;
        }
        const uint32_t wanted = *pattern != '\0' ? text_next_safe(&pattern, false) : 0;
        const uint32_t found = text_next_safe(&name, false);
        if (wanted == found || wanted == '?' ||
            (ignoring_case && uc_tolower(wanted) == uc_tolower(found))) {
            continue;
        }
        if (after_star == NULL) {
            return false;
        }
        text_next_safe(&star_end, false);
        pattern = after_star;
        name = star_end;
    }
    return pattern[strspn(pattern, "*")] == '\0';
}

static bool pick_matches(Picker *picker, const char *pattern, bool ignoring_case) {
    const Table *table = picker->names->table;
    bool found = false;
    for (size_t position = 0; position < table->column_count; position++) {
        if (pattern_matches(pattern, table->columns[position]->name, ignoring_case)) {
            pick(picker, position, false);
            found = true;
        }
    }
    return found;
}

static Status pick_pattern(Picker *picker, const char *item) {
    const char *pattern;
    TRY(bare_name(picker, item, &pattern));
    if (pick_matches(picker, pattern, false) || pick_matches(picker, pattern, true)) {
        return STATUS_OK;
    }
    const Table *table = picker->names->table;
    Nearest nearest = {.word = pattern};
    for (size_t position = 0; position < table->column_count; position++) {
        text_offer(&nearest, table->columns[position]->name);
    }
    return FAIL(picker->error, "No column matches '%.200s'. The nearest name is %s.", pattern,
                nearest.best != NULL ? names_quote(picker->scratch, nearest.best) : "none");
}

static Status pick_item(Picker *picker, const char *item, size_t depth);

/* An item around its first pair of braces. */
typedef struct Braces {
    const char *before;
    const char *after;
    size_t depth;
} Braces;

static Status pick_filled(Picker *picker, const Braces *braces, const char *filling) {
    if (++picker->expansions > LIMIT_LIST_ITEMS) {
        return FAIL(picker->error, "The braces make more than %s names. Use a pattern or a span.",
                    number_grouped(LIMIT_LIST_ITEMS).text);
    }
    BUFFER(item);
    buffer_format(item, "%s%s%s", braces->before, filling, braces->after);
    TRY(buffer_check(item, picker->error));
    return pick_item(picker, buffer_text(item), braces->depth + 1);
}

/* One of a list in braces: a word, or a range of numbers that keeps any leading zeros. */
static Status pick_alternative(Picker *picker, const Braces *braces, const char *text) {
    const size_t first_digits = strspn(text, "0123456789");
    if (first_digits == 0 || !text_starts_with(text + first_digits, "..")) {
        return pick_filled(picker, braces, text);
    }
    const char *last_text = text + first_digits + 2;
    const size_t last_digits = strspn(last_text, "0123456789");
    if (last_digits == 0 || last_text[last_digits] != '\0' || first_digits > LONGEST_RANGE_END ||
        last_digits > LONGEST_RANGE_END) {
        return FAIL(picker->error, "'%.200s' is not a range of whole numbers, such as 1..42.",
                    text);
    }
    const int width = *text == '0' ? (int)first_digits : *last_text == '0' ? (int)last_digits : 0;
    const long last = strtol(last_text, NULL, 10);

    for (long number = strtol(text, NULL, 10);; number += number < last ? 1 : -1) {
        TRY(pick_filled(picker, braces, arena_format(picker->scratch, "%0*ld", width, number)));
        if (number == last) {
            return STATUS_OK;
        }
    }
}

static Status pick_braces(Picker *picker, const char *item, const char *open, size_t depth) {
    const char *close = find_outside(open + 1, "}");
    if (*close == '\0') {
        return FAIL(picker->error, "The { in '%.200s' lacks its closing }.", item);
    }
    if (depth == LIMIT_BRACES) {
        return FAIL(picker->error, "One name may hold at most %d pairs of braces.", LIMIT_BRACES);
    }
    const Braces braces = {arena_slice(picker->scratch, item, (size_t)(open - item)), close + 1,
                           depth};

    for (const char *start = open + 1; start <= close;) {
        start += strspn(start, " ");
        const char *end = find_outside(start, ",}");
        size_t length = (size_t)(end - start);
        while (length > 0 && start[length - 1] == ' ') {
            length--;
        }
        TRY(pick_alternative(picker, &braces, arena_slice(picker->scratch, start, length)));
        start = end + 1;
    }
    return STATUS_OK;
}

static Status pick_item(Picker *picker, const char *item, size_t depth) {
    /* A column may be called "Why?" or "a:b", and then its name is not syntax. */
    size_t position = names_search(picker->names, item);
    if (position == picker->names->table->column_count || is_quote(*item)) {
        const char *open = find_outside(item, "{");
        if (*open != '\0') {
            return pick_braces(picker, item, open, depth);
        }
        const char *colon = find_outside(item, ":");
        if (*colon != '\0') {
            return pick_span(picker, item, colon);
        }
        if (*find_outside(item, "*?") != '\0') {
            return pick_pattern(picker, item);
        }
        TRY(find_name(picker, item, &position));
    }
    pick(picker, position, true);
    return STATUS_OK;
}

static Status pick_items(Picker *picker, const char *text) {
    text += strspn(text, separators);
    if (*text == '\0') {
        return FAIL(picker->error, "Name at least one column.");
    }
    while (*text != '\0') {
        picker->excluding = *text == '-';
        picker->excluded_any = false;
        text += picker->excluding;
        const char *end = find_outside(text, separators);
        if (end == text) {
            return FAIL(picker->error,
                        "A minus must touch the column that it leaves out, as in -age.");
        }
        TRY(pick_item(picker, arena_slice(picker->scratch, text, (size_t)(end - text)), 0));
        picker->idle_exclusion |= picker->excluding && !picker->excluded_any;
        text = end + strspn(end, separators);
    }

    if (picker->count == 0) {
        picker->excluding = false;
        pick_matches(picker, "*", false);
    }
    return STATUS_OK;
}

Status selection_resolve(const Names *names, const char *text, Arena *arena, Selection *selection,
                         Error *error) {
    const Table *table = names->table;
    SCRATCH(scratch);
    Picker picker = {
        .names = names,
        .scratch = scratch,
        .error = error,
        .marks = ARENA_ARRAY(scratch, Mark, table->column_count),
        .order = ARENA_ARRAY(scratch, uint32_t, table->column_count),
    };
    TRY(arena_check(scratch, error));
    TRY(pick_items(&picker, text));

    const Column **columns = ARENA_ARRAY(arena, const Column *, picker.count);
    bool *named = ARENA_ARRAY(arena, bool, picker.count);
    TRY(arena_check(arena, error));
    size_t count = 0;
    for (size_t index = 0; index < picker.count; index++) {
        const Mark *mark = &picker.marks[picker.order[index]];
        if (!mark->excluded) {
            columns[count] = table->columns[picker.order[index]];
            named[count++] = mark->named;
        }
    }
    if (count == 0) {
        return FAIL(error, "'%.200s' leaves out every column that it names. Keep at least one.",
                    text);
    }
    *selection = (Selection){{count, columns}, named, picker.idle_exclusion};
    return STATUS_OK;
}

Status selection_parse(const Table *table, const char *text, Arena *arena, ColumnList *list,
                       Error *error) {
    SCRATCH(scratch);
    Names names;
    Selection selection;
    TRY(names_index(table, scratch, &names, error));
    TRY(selection_resolve(&names, text, arena, &selection, error));
    *list = selection.list;
    return STATUS_OK;
}

Status selection_find(const Table *table, const char *name, const Column **column, Error *error) {
    size_t position = table_position(table, name);
    if (position == table->column_count) {
        SCRATCH(scratch);
        Names names;
        TRY(names_index(table, scratch, &names, error));
        TRY(names_find(&names, name, &position, error));
    }
    *column = table->columns[position];
    return STATUS_OK;
}
