#include "writeup/prose.h"

#include "base/macros.h"
#include "base/text.h"
#include "session/space.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum {
    SHORTEST_RUN = 3,
    MOST_NAMES = 60,
    NAMES_WHEN_CUT = 5,
};

const char *prose_number(Arena *arena, size_t count) {
    static const char *const words[] = {"no",   "one", "two",   "three", "four",
                                        "five", "six", "seven", "eight", "nine"};
    return count < COUNT_OF(words) ? words[count] : arena_text(arena, number_grouped(count).text);
}

const char *prose_count(Arena *arena, size_t count, const char *noun) {
    return count < 10 ? arena_format(arena, "%s %s%s", prose_number(arena, count), noun,
                                     count == 1 ? "" : "s")
                      : text_count(arena, count, noun);
}

const char *prose_list(Arena *arena, const char *const *items, size_t count) {
    BUFFER(text);
    for (size_t index = 0; index < count; index++) {
        const char *last = count > 2 ? ", and " : " and ";
        buffer_add(text, index == 0 ? "" : index + 1 < count ? ", " : last);
        buffer_add(text, items[index]);
    }
    return buffer_keep(text, arena);
}

static size_t stem_length(const char *name) {
    size_t length = strlen(name);
    while (length > 0 && isdigit((unsigned char)name[length - 1])) {
        length--;
    }
    return length;
}

/* As q10 follows q9. */
static bool follows(const char *name, const char *previous) {
    const size_t stem = stem_length(previous);
    return previous[stem] != '\0' && stem_length(name) == stem &&
           strncmp(name, previous, stem) == 0 &&
           strtoull(name + stem, NULL, 10) == strtoull(previous + stem, NULL, 10) + 1;
}

const char *prose_names(Arena *arena, const char *const *names, size_t count) {
    const char *items[MOST_NAMES];
    size_t listed = 0;
    for (size_t first = 0; names != NULL && first < count;) {
        if (listed == MOST_NAMES) {
            items[NAMES_WHEN_CUT] = "the others named in the script";
            return prose_list(arena, items, NAMES_WHEN_CUT + 1);
        }
        size_t end = first + 1;
        while (end < count &&
               follows(mention_plain(arena, names[end]), mention_plain(arena, names[end - 1]))) {
            end++;
        }
        const bool is_run = end - first >= SHORTEST_RUN;
        const char *name = mention_text(arena, names[first]);
        items[listed++] =
            is_run ? arena_format(arena, "%s to %s", name, mention_text(arena, names[end - 1]))
                   : name;
        first = is_run ? end : first + 1;
    }
    return prose_list(arena, items, listed);
}

const char *prose_columns(Arena *arena, const ColumnList *columns) {
    return prose_names(arena, mention_columns(arena, columns), columns->count);
}

const char *prose_p(Arena *arena, double p) {
    if (p < 0.001 || p > 0.999) {
        return p < 0.001 ? "p < .001" : "p > .999";
    }
    return arena_format(arena, "p = %s", number_bounded(p, 3).text);
}

const char *prose_capitalised(Arena *arena, const char *text) {
    return *text == '\0' ? text
                         : arena_format(arena, "%c%s", toupper((unsigned char)*text), text + 1);
}

static const char *own_name(Arena *arena, const Result *result) {
    return text_equal(result->name, result->verb) ? ""
                                                  : arena_format(arena, " \"%s\"", result->name);
}

const char *prose_solution(Arena *arena, const Result *result) {
    return arena_format(arena, "the %s solution%s", result->topic.method, own_name(arena, result));
}

const char *prose_space(Arena *arena, const Space *space) {
    if (space->on == NULL) {
        return "the features";
    }
    return arena_format(arena, "the scores on %s%s",
                        prose_count(arena, space->sample.matrix.columns, space->on->topic.axis),
                        own_name(arena, space->on));
}

const char *prose_distances(Arena *arena, const Space *space, Metric metric) {
    const char *word = space_metric_word(space, metric);
    if (space->on != NULL) {
        return arena_format(arena, "%s distances between %s", word, prose_space(arena, space));
    }
    return arena_format(arena, "%s distances%s", word,
                        space->sample.has_missing ? " over the features that both rows had" : "");
}
