#include "commands/literals.h"

#include "base/text.h"
#include "commands/anchors.h"
#include "session/script.h"
#include "table/personal.h"

#include <string.h>

/* Those of `columns` whose values name people, each once. */
static ColumnList keep_identifying(const ColumnList *columns, Arena *arena) {
    const Column **kept = NULL;
    size_t count = 0;
    for (size_t index = 0; index < columns->count; index++) {
        const Column *column = columns->columns[index];
        if (!column_list_holds(&(ColumnList){count, kept}, column) && personal_column(column)) {
            ARENA_APPEND(arena, kept, count, column);
        }
    }
    return (ColumnList){count, kept};
}

static bool is_part_of_a_value(const Column *column, const char *text) {
    for (size_t level = 1; level < column->level_count; level++) {
        if (strcasestr(column->levels[level], text) != NULL) {
            return true;
        }
    }
    return false;
}

/* A bound or a term picks out nobody unless it is somebody's own value. Part of one may do so when
 * it is handed to a function, as in contains(name, "Ann"). */
static const Column *revealed_by(const Literal *literal, const ColumnList *identifying) {
    if (literal->begin == literal->end) {
        return NULL;
    }
    const bool is_bound = literal->relation == RELATION_ORDER;
    if (literal->column != NULL && !is_bound) {
        return column_list_holds(identifying, literal->column) ? literal->column : NULL;
    }
    const bool is_text = isnan(literal->number);
    const NumberText number = number_exact(literal->number);
    for (size_t index = 0; index < identifying->count; index++) {
        const Column *column = identifying->columns[index];
        if (is_text && !is_bound
                ? is_part_of_a_value(column, literal->text)
                : personal_is_value(column, is_text ? literal->text : number.text)) {
            return column;
        }
    }
    return NULL;
}

/* Gives `text` itself if it names nobody. */
static const char *mark_people(const char *text, const Literals *literals, const ColumnList *read,
                               Arena *arena) {
    SCRATCH(scratch);
    BUFFER(marked);
    const ColumnList identifying = keep_identifying(read, scratch);
    size_t done = 0;
    for (size_t index = 0; index < literals->count; index++) {
        const Literal *literal = &literals->items[index];
        const Column *column = revealed_by(literal, &identifying);
        if (column != NULL) {
            const char *typed =
                arena_slice(scratch, text + literal->begin, literal->end - literal->begin);
            buffer_append(marked, text + done, literal->begin - done);
            buffer_add(marked, mention_value(scratch, column->variable, typed, ""));
            done = literal->end;
        }
    }
    buffer_add(marked, text + done);
    return done > 0 ? buffer_keep(marked, arena) : text;
}

/* Noise is 0 on any data. A bound, or arithmetic on the labels, rests on every cluster's number. */
static bool picks_cluster(const Literals *literals, const Column *labels, size_t label) {
    bool is_compared = false;
    for (size_t index = 0; index < literals->count; index++) {
        const Literal *literal = &literals->items[index];
        if (literal->column == labels) {
            is_compared = true;
            if (literal->relation == RELATION_ORDER ? literal->number > 0
                                                    : literal->number == (double)label) {
                return true;
            }
        }
    }
    return !is_compared;
}

static Status anchor_clusters(Call *call, const Literals *literals, const ColumnList *read) {
    for (size_t index = 0; index < call->state->result_count; index++) {
        const Result *result = call->state->results[index].result;
        const Column *labels = result_labels(result);
        if (labels == NULL || !column_list_holds(read, labels)) {
            continue;
        }
        for (size_t label = 1; label <= result_clustering(result)->clusters; label++) {
            if (picks_cluster(literals, labels, label)) {
                TRY(anchor_cluster(call, result, label));
            }
        }
    }
    return STATUS_OK;
}

/* The first hundred rows are the first hundred of any file, so a bound needs no anchor. */
static Status anchor_numbered_rows(Call *call, const Literals *literals) {
    BUFFER(numbers);
    for (size_t index = 0; index < literals->count; index++) {
        const Literal *literal = &literals->items[index];
        if (literal->is_row && literal->relation == RELATION_EQUALITY && !isnan(literal->number)) {
            buffer_format(numbers, "%s%s", numbers->length > 0 ? "," : "",
                          number_exact(literal->number).text);
        }
    }
    TRY(buffer_check(numbers, call->error));
    return numbers->length > 0 ? anchor_rows(call, buffer_text(numbers)) : STATUS_OK;
}

Status literals_note_expression(Call *call, const char *option, const Names *names,
                                const Column *cell, const Evaluation *evaluation,
                                const char **marked) {
    SCRATCH(scratch);
    const char *text = call_text(call, option);
    const Literals literals = expression_literals(names, text, cell, scratch);
    TRY(arena_check(scratch, call->error));

    *marked =
        literals.count > 0 ? mark_people(text, &literals, &evaluation->read, call->arena) : text;
    if (*marked != text) {
        const bool is_bare = command_option(call->arguments.command, option)->type != OPTION_TEXT;
        call_mark_option(call, option, is_bare ? *marked : script_quote(call->arena, *marked));
    }
    TRY(anchor_clusters(call, &literals, &evaluation->read));
    return anchor_numbered_rows(call, &literals);
}

/* An item may be a range, as in 1041..1043. Where the command is `aimed` at people alone, even a
 * small number is somebody's; elsewhere it is a code such as 99. */
static bool item_reveals(const Column *column, const char *item, bool aimed, Arena *arena) {
    const char *dots = strstr(item, "..");
    const char *first = dots != NULL ? arena_slice(arena, item, (size_t)(dots - item)) : item;
    double number;
    if (!number_parse(first, strlen(first), &number)) {
        return is_part_of_a_value(column, item) || personal_is_value(column, item);
    }
    return (aimed && number > 0) || personal_is_value(column, first) ||
           (dots != NULL && personal_is_value(column, dots + strlen("..")));
}

TextList literals_note_values(Call *call, const char *option, const ColumnList *columns) {
    SCRATCH(scratch);
    const TextList typed = call_texts(call, option);
    const ColumnList identifying = keep_identifying(columns, scratch);
    const char **items = ARENA_COPY(call->arena, const char *, typed.items, typed.count);
    if (identifying.count == 0 || items == NULL) {
        return typed;
    }

    BUFFER(line);
    for (size_t index = 0; index < typed.count; index++) {
        const char *text = typed.items[index];
        for (size_t place = 0; items[index] == text && place < identifying.count; place++) {
            const Column *column = identifying.columns[place];
            if (item_reveals(column, text, identifying.count == columns->count, scratch)) {
                items[index] = mention_value(call->arena, column->variable, text, "");
            }
        }
        buffer_format(line, "%s%s", index > 0 ? "," : "", script_quote(scratch, items[index]));
    }
    call_mark_option(call, option, buffer_keep(line, call->arena));
    return (TextList){typed.count, items};
}
