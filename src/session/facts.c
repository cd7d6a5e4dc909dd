#include "session/facts.h"

#include "base/text.h"

Line line_copy(const Line *line, Arena *arena) {
    return (Line){arena_optional_text(arena, line->head), arena_optional_text(arena, line->path),
                  arena_optional_text(arena, line->tail)};
}

static const char **copy_texts(const char *const *texts, size_t count, Arena *arena) {
    const char **copies = ARENA_ARRAY(arena, const char *, count);
    for (size_t index = 0; copies != NULL && index < count; index++) {
        copies[index] = arena_text(arena, texts[index]);
    }
    return copies;
}

static TextList copy_list(TextList list, Arena *arena) {
    const char **items = copy_texts(list.items, list.count, arena);
    return (TextList){items != NULL ? list.count : 0, items};
}

static const void *const *copy_filters(const void *const *filters, Arena *arena) {
    size_t count = 0;
    while (filters != NULL && filters[count] != NULL) {
        count++;
    }
    return count > 0 ? ARENA_COPY(arena, const void *, filters, count + 1) : NULL;
}

Facts facts_copy(const Facts *facts, Arena *arena) {
    Facts copy = *facts;
    copy.marked_line = line_copy(&facts->marked_line, arena);
    copy.anchors = copy_texts(facts->anchors, facts->anchor_count, arena);
    copy.warnings = copy_texts(facts->warnings, facts->warning_count, arena);
    copy.read.ids = ARENA_COPY(arena, ColumnId, facts->read.ids, facts->read.count);
    copy.reshaped_filters = copy_filters(facts->reshaped_filters, arena);
    copy.repeat =
        (Repeat){copy_list(facts->repeat.statements, arena), copy_list(facts->repeat.reads, arena),
                 copy_list(facts->repeat.makes, arena)};

    copy.arguments = ARENA_ARRAY(arena, FactArgument, facts->argument_count);
    for (size_t index = 0; copy.arguments != NULL && index < facts->argument_count; index++) {
        const FactArgument *argument = &facts->arguments[index];
        copy.arguments[index] =
            (FactArgument){arena_text(arena, argument->name), arena_text(arena, argument->text),
                           arena_text(arena, argument->marked)};
    }

    copy.features = ARENA_COPY(arena, FactFeature, facts->features, facts->feature_count);
    for (size_t index = 0; copy.features != NULL && index < facts->feature_count; index++) {
        copy.features[index].name = arena_text(arena, facts->features[index].name);
    }
    return copy;
}

bool facts_take_filter(const Facts *reshaping, const Facts *earlier, size_t *taken) {
    const bool is_next = earlier->filter != NULL && reshaping->reshaped_filters != NULL &&
                         reshaping->reshaped_filters[*taken] == earlier->filter;
    *taken += is_next;
    return is_next;
}

const char *facts_argument(const Facts *facts, const char *name) {
    for (size_t index = 0; index < facts->argument_count; index++) {
        if (text_equal_ignoring_case(facts->arguments[index].name, name)) {
            return facts->arguments[index].text;
        }
    }
    return NULL;
}

bool facts_cover_features(const Facts *whole, const Facts *part) {
    /* Both are mostly in the table's order, so each search starts where the last one ended. */
    size_t position = 0;
    for (size_t index = 0; index < part->feature_count; index++) {
        size_t tried = 0;
        while (tried < whole->feature_count &&
               whole->features[position].id != part->features[index].id) {
            position = (position + 1) % whole->feature_count;
            tried++;
        }
        if (tried == whole->feature_count) {
            return false;
        }
    }
    return true;
}

bool facts_same_space(const Facts *first, const Facts *second) {
    return first->on == second->on && first->preparation == second->preparation &&
           first->feature_count == second->feature_count && facts_cover_features(first, second);
}

bool facts_have_subject(const Facts *facts, uint64_t serial) {
    return serial != 0 && (facts->subjects[0] == serial || facts->subjects[1] == serial);
}
