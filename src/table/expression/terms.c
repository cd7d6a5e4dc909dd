#include "parser.h"

#include "base/macros.h"
#include "base/text.h"

#include <string.h>

enum {
    MOST_DOUBTS = 5,
    MOST_OFFERED = 2000,
};

void term_emit(Parser *parser, Instruction instruction) {
    ARENA_APPEND(parser->arena, parser->program->instructions, parser->program->length,
                 instruction);
}

void term_doubt(Parser *parser, const char *doubt) {
    if (parser->program->doubt_count < MOST_DOUBTS) {
        ARENA_APPEND(parser->arena, parser->program->doubts, parser->program->doubt_count, doubt);
    }
}

Term term_apply(Parser *parser, Operation operation, size_t arity) {
    term_emit(parser, (Instruction){.operation = operation, .arity = arity});
    return (Term){.type = TERM_NUMBER};
}

Term term_of_number(Parser *parser, double number, const char *literal) {
    const Term term = {.type = TERM_NUMBER, .literal = literal, .step = parser->program->length};
    term_emit(parser, (Instruction){.operation = OPERATION_CONSTANT, .constant = number});
    return term;
}

static double add_text(Parser *parser, const char *text) {
    const size_t position = parser->program->text_count;
    ARENA_APPEND(parser->arena, parser->program->texts, parser->program->text_count, text);
    return (double)position;
}

Term term_of_string(Parser *parser, const char *text) {
    Term term = term_of_number(parser, *text != '\0' ? add_text(parser, text) : (double)NAN, text);
    term.type = *text != '\0' ? TERM_TEXT : TERM_MISSING;
    return term;
}

Term term_of_column(Parser *parser, const Column *column) {
    const bool numeric = column->numbers != NULL;
    const Term term = {.type = numeric ? TERM_NUMBER : TERM_TEXT,
                       .column = column,
                       .step = parser->program->length};

    if (column != parser->recent) {
        parser->recent = column;
        parser->recent_offset = parser->program->text_count;
        for (size_t level = 0; level < column->level_count; level++) {
            add_text(parser, column->levels[level]);
        }
    }
    term_emit(parser, (Instruction){.operation = numeric ? OPERATION_NUMBERS : OPERATION_CODES,
                                    .constant = (double)parser->recent_offset,
                                    .column = column});
    return term;
}

Status term_require_number(const Parser *parser, const Term *term, const char *user) {
    if (term->type != TERM_TEXT) {
        return STATUS_OK;
    }
    if (term->column != NULL) {
        const char *name = names_quote(parser->arena, term->column->name);
        if (term->column->type == COLUMN_DATE) {
            return FAIL(parser->error,
                        "%s needs numbers, but %s holds dates. Count them as days(%s).", user, name,
                        name);
        }
        return FAIL(parser->error,
                    "%s needs numbers, but %s holds text. Turn its answers into numbers with "
                    "levels, or read its digits with number(%s).",
                    user, name, name);
    }
    return FAIL(parser->error,
                "%s needs numbers, not text. Quotes make text; a column's name goes in backticks.",
                user);
}

static Status match_to_numbers(Parser *parser, const Column *column, Term *term) {
    double *constant = &parser->program->instructions[term->step].constant;
    Nearest nearest = {.word = term->literal};
    term->type = TERM_NUMBER;

    for (size_t index = 0; column != NULL && index < column->label_count; index++) {
        if (text_equal(column->labels[index].text, term->literal)) {
            *constant = column->labels[index].value;
            return STATUS_OK;
        }
        text_offer(&nearest, column->labels[index].text);
    }
    if (number_parse(term->literal, strlen(term->literal), constant)) {
        return STATUS_OK;
    }
    if (column != NULL && nearest.best != NULL) {
        return FAIL(parser->error, "%s has no value labelled \"%.200s\". Did you mean \"%s\"?",
                    names_quote(parser->arena, column->name), term->literal, nearest.best);
    }
    return FAIL(parser->error,
                "The text \"%.200s\" cannot be compared with a number. If it is a column's name, "
                "put it in backticks instead of quotes.",
                term->literal);
}

/* NULL if some row has the text, and otherwise a sentence that says so. */
static const char *doubt_text(const Parser *parser, const Column *column, const char *text) {
    if (column_code(column, text) < column->level_count) {
        return NULL;
    }
    Nearest nearest = {.word = text};
    for (size_t level = 1; level < size_min(column->level_count, MOST_OFFERED); level++) {
        text_offer(&nearest, column->levels[level]);
    }
    return arena_format(parser->arena, "No row has \"%.200s\" in %s.%s", text,
                        names_quote(parser->arena, column->name),
                        nearest.best != NULL
                            ? arena_format(parser->arena, " Did you mean \"%.200s\"?", nearest.best)
                            : "");
}

Status term_match(Parser *parser, const Term *other, Term *term, bool for_equality) {
    Program *program = parser->program;
    TRY(arena_check(parser->arena, parser->error));
    if (term->type == TERM_MISSING || other->type == TERM_MISSING) {
        return FAIL(parser->error, "Nothing compares with a missing value, not even another. Test "
                                   "for one with is_missing(COLUMN).");
    }
    if (term->literal != NULL && term->type == TERM_TEXT && other->type == TERM_NUMBER) {
        return match_to_numbers(parser, other->column, term);
    }

    if (term->literal != NULL && other->type == TERM_TEXT && other->column != NULL &&
        for_equality) {
        const char *doubt = doubt_text(parser, other->column, term->literal);
        if (doubt != NULL && term->type == TERM_NUMBER) {
            return FAIL(parser->error, "%s The column is stored as text, not as numbers.", doubt);
        }
        if (doubt != NULL) {
            term_doubt(parser, doubt);
        }
        program->instructions[term->step].constant = add_text(parser, term->literal);
        term->type = TERM_TEXT;
    }
    if (term->type != other->type) {
        return term_require_number(parser, term->type == TERM_TEXT ? term : other,
                                   "A comparison with a number");
    }
    return STATUS_OK;
}

/* Texts go in the order of their characters, which is that of time only when the year leads. */
static Status require_ordered_dates(const Parser *parser, const Column *column) {
    if (column == NULL || column->type != COLUMN_DATE) {
        return STATUS_OK;
    }
    for (size_t level = 1; level < column->level_count; level++) {
        const char *text = column->levels[level];
        const size_t leading = strspn(text, "0123456789");
        const bool sortable = leading == 4 || (leading == 2 && text[leading] == ':');
        if (!sortable || strpbrk(text, "Mm") != NULL) {
            return FAIL(parser->error,
                        "%s holds dates such as %.200s, which cannot be put in order. Only dates "
                        "written year first, as in 2024-03-31, can. Compare them through days().",
                        names_quote(parser->arena, column->name), text);
        }
    }
    return STATUS_OK;
}

Status term_compare(Parser *parser, Operation operation, Term *left, Term *right) {
    const bool equality = operation == OPERATION_EQUAL || operation == OPERATION_UNEQUAL;
    if (right->literal != NULL) {
        TRY(term_match(parser, left, right, equality));
    } else {
        TRY(term_match(parser, right, left, equality));
    }
    if (left->type == TERM_TEXT) {
        if (!equality) {
            TRY(require_ordered_dates(parser, left->column));
            TRY(require_ordered_dates(parser, right->column));
        }
        term_apply(parser, OPERATION_ORDER_TEXTS, 2);
        term_of_number(parser, 0, NULL);
    }
    *left = term_apply(parser, operation, 2);
    return STATUS_OK;
}
