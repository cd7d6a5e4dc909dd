/* Telling COLS from arithmetic between a function's brackets: sum(Q* -Q3), but max(a * b, 0). */
#include "parser.h"

#include "table/selection.h"

#include <string.h>

static const char blanks[] = " \t\r\n";

/* The comma or bracket that ends the argument at `start`; NULL if the argument is a number, uses
 * the cell, or holds anything else that is foreign to COLS. */
static const char *find_end(const char *start) {
    const char *cursor = start;
    for (size_t braces = 0; braces > 0 || (*cursor != ',' && *cursor != ')');) {
        const bool spaced_operator = (*cursor == '*' || *cursor == '-') && cursor > start &&
                                     cursor[-1] == ' ' && cursor[1] == ' ';
        if (strchr("()+/^%<>=!&|\"'", *cursor) != NULL || spaced_operator) {
            return NULL;
        }
        braces += *cursor == '{';
        braces -= *cursor == '}' && braces > 0;
        cursor = *cursor == '`' ? names_quote_end(cursor) : cursor + 1;
        if (cursor == NULL) {
            return NULL;
        }
    }
    size_t length = (size_t)(cursor - start);
    while (length > 0 && start[length - 1] == ' ') {
        length--;
    }
    double number;
    return length == 0 || *start == '.' || number_parse(start, length, &number) ? NULL : cursor;
}

static const char *next_argument(const char *separator) {
    return separator + 1 + strspn(separator + 1, blanks);
}

/* The call's closing bracket, if every argument could be COLS; otherwise NULL. */
static const char *find_last_end(const char *start) {
    const char *end = find_end(start);
    while (end != NULL && *end == ',') {
        end = find_end(next_argument(end));
    }
    return end;
}

static bool has_pattern(const char *start, const char *end) {
    for (const char *cursor = start; cursor < end;
         cursor = *cursor == '`' ? names_quote_end(cursor) : cursor + 1) {
        if (strchr("*?:{", *cursor) != NULL) {
            return true;
        }
    }
    return false;
}

/* An argument that could be COLS has no brackets, so compiling it does not lead back here. */
static bool is_expression(const Parser *parser, const char *words, Arena *scratch) {
    Parser trial = {.names = parser->names,
                    .arena = scratch,
                    .error = parser->error,
                    .program = &(Program){0},
                    .parse_expression = parser->parse_expression};
    Term term;
    return parser_read_all(&trial, words, &term) == STATUS_OK &&
           arena_check(scratch, parser->error) == STATUS_OK;
}

static Status require_no_product(const Parser *parser, const char *start, const char *last_end) {
    while (start < last_end) {
        const char *end = find_end(start);
        if (memchr(start, '*', (size_t)(end - start)) != NULL) {
            SCRATCH(scratch);
            const char *words = arena_slice(scratch, start, (size_t)(end - start));
            if (*words != '`' && is_expression(parser, words, scratch)) {
                return FAIL(parser->error,
                            "%.200s could be a pattern or a product. Put a pattern in braces, as "
                            "in {x*}, or a space on each side of the * for a product.",
                            words);
            }
        }
        start = next_argument(end);
    }
    return STATUS_OK;
}

static Status read_columns(Parser *parser, const char *start, const char *end, Reading *reading) {
    const char *words = arena_slice(parser->arena, start, (size_t)(end - start));
    Selection selection;
    if (selection_resolve(parser->names, words, parser->arena, &selection, parser->error) !=
        STATUS_OK) {
        reading->fault = arena_text(parser->arena, parser->error->message);
        return STATUS_OK;
    }
    /* In max(a -b, 0) the minus can only be a subtraction. */
    if (selection.idle_exclusion && !has_pattern(start, end)) {
        return STATUS_OK;
    }
    TRY(require_no_product(parser, start, end));
    reading->columns = selection.list;
    ARENA_APPEND(parser->arena, parser->program->decisions, parser->program->decision_count,
                 (Decision){start, end, selection.list});
    return parser_resume(parser, end);
}

Status parse_columns(Parser *parser, bool first, Reading *reading) {
    const char *start = next_argument(parser->token.start);
    const char *end = first ? find_last_end(start) : NULL;

    /* A minus reaches across commas only beside a pattern, so max(-a, a) is arithmetic. */
    if (end != NULL && (end == find_end(start) || has_pattern(start, end))) {
        TRY(read_columns(parser, start, end, reading));
        if (reading->columns.count > 0) {
            return STATUS_OK;
        }
    }

    /* Among expressions, a minus is arithmetic, and a plain name needs no pass over the columns. */
    *reading = (Reading){0};
    end = find_end(start);
    if (end == NULL || *start == '-' || start + names_plain_length(start) == end) {
        return STATUS_OK;
    }
    return read_columns(parser, start, end, reading);
}
