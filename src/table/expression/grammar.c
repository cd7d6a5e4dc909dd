/* Precedence climbing. Each nested call counts towards LIMIT_EXPRESSION_DEPTH, while a chain such
 * as a + b + c is a loop, and may be as long as it likes. */
#include "parser.h"

#include "base/limits.h"
#include "base/macros.h"
#include "base/sort.h"
#include "base/text.h"

#include <stdlib.h>

typedef enum Precedence {
    PRECEDENCE_OR,
    PRECEDENCE_AND,
    PRECEDENCE_COMPARISON,
    PRECEDENCE_SUM,
    PRECEDENCE_PRODUCT,
    PRECEDENCE_POWER,
} Precedence;

typedef struct Operator {
    const char *symbol;
    Precedence precedence;
    Operation operation;
} Operator;

static const Operator operators[] = {
    {"or", PRECEDENCE_OR, OPERATION_OR},
    {"and", PRECEDENCE_AND, OPERATION_AND},
    {"==", PRECEDENCE_COMPARISON, OPERATION_EQUAL},
    {"!=", PRECEDENCE_COMPARISON, OPERATION_UNEQUAL},
    {"<", PRECEDENCE_COMPARISON, OPERATION_LESS},
    {"<=", PRECEDENCE_COMPARISON, OPERATION_AT_MOST},
    {">", PRECEDENCE_COMPARISON, OPERATION_GREATER},
    {">=", PRECEDENCE_COMPARISON, OPERATION_AT_LEAST},
    {"in", PRECEDENCE_COMPARISON, OPERATION_IN_NUMBERS},
    {"not", PRECEDENCE_COMPARISON, OPERATION_NOT},
    {"+", PRECEDENCE_SUM, OPERATION_SUM},
    {"-", PRECEDENCE_SUM, OPERATION_SUBTRACT},
    {"*", PRECEDENCE_PRODUCT, OPERATION_MULTIPLY},
    {"/", PRECEDENCE_PRODUCT, OPERATION_DIVIDE},
    {"%", PRECEDENCE_PRODUCT, OPERATION_REMAINDER},
    {"^", PRECEDENCE_POWER, OPERATION_POWER},
};

/* The values listed after `in`. */
typedef struct Members {
    double *numbers;
    const char **texts;
    size_t count;
} Members;

static Status parse_from(Parser *parser, Precedence least, Term *term);

static bool holds_text(const Column *column, const char *text) {
    if (column_code(column, text) < column->level_count) {
        return true;
    }
    for (size_t index = 0; index < column->label_count; index++) {
        if (text_equal(column->labels[index].text, text)) {
            return true;
        }
    }
    return false;
}

static Status parse_name(Parser *parser, const Token *name, Term *term) {
    const Table *table = parser->names->table;
    size_t position = names_search(parser->names, name->text);

    if (position == table->column_count) {
        if (text_equal_ignoring_case(name->text, "row")) {
            *term = term_apply(parser, OPERATION_ROW, 0);
            return STATUS_OK;
        }
        if (text_equal(name->text, "NA")) {
            return FAIL(parser->error, "A missing value is written as missing, and is tested for "
                                       "with is_missing(COLUMN).");
        }
        if (parser->recent != NULL && holds_text(parser->recent, name->text)) {
            return FAIL(parser->error,
                        "There is no column '%.200s'. Text needs quotes: \"%.200s\".", name->text,
                        name->text);
        }
        TRY(names_find(parser->names, name->text, &position, parser->error));
    }
    *term = term_of_column(parser, table->columns[position]);
    return STATUS_OK;
}

static Status parse_prefixed(Parser *parser, Term *term) {
    const bool negation = parser_at(parser, "not");
    const bool minus = parser_at(parser, "-");
    TRY(parser_advance(parser));
    TRY(parse_from(parser, negation ? PRECEDENCE_COMPARISON : PRECEDENCE_POWER, term));
    TRY(term_require_number(parser, term, negation ? "The word not" : "A sign"));
    TRY(arena_check(parser->arena, parser->error));

    if (minus && term->literal != NULL && term->type == TERM_NUMBER) {
        parser->program->instructions[term->step].constant *= -1;
        term->literal = arena_format(parser->arena, "-%s", term->literal);
    } else if (minus || negation) {
        *term = term_apply(parser, negation ? OPERATION_NOT : OPERATION_NEGATE, 1);
    }
    return STATUS_OK;
}

/* A term that is a single token, other than a name. */
static Status parse_simple(Parser *parser, Term *term) {
    const Token *token = &parser->token;
    if (token->kind == TOKEN_NUMBER) {
        *term = term_of_number(parser, token->number, token->text);
    } else if (token->kind == TOKEN_STRING) {
        *term = term_of_string(parser, token->text);
    } else if (parser_at(parser, "true") || parser_at(parser, "false")) {
        *term = term_of_number(parser, parser_at(parser, "true"), token->text);
    } else if (parser_at(parser, "missing")) {
        *term = term_of_string(parser, "");
    } else if (parser_at(parser, ".") && parser->cell != NULL) {
        *term = term_of_column(parser, parser->cell);
    } else if (parser_at(parser, ".")) {
        return FAIL(parser->error,
                    "A full stop stands for the cell only in recode. Name a column instead.");
    } else {
        parser_explain_unexpected(parser, "a number, a text or a column");
        return STATUS_FAILED;
    }
    return parser_advance(parser);
}

static Status parse_operand(Parser *parser, Term *term) {
    const Token token = parser->token;
    if (parser_at(parser, "not") || parser_at(parser, "-") || parser_at(parser, "+")) {
        return parse_prefixed(parser, term);
    }
    if (parser_at(parser, "(")) {
        TRY(parser_advance(parser));
        TRY(parse_from(parser, PRECEDENCE_OR, term));
        return parser_expect(parser, ")");
    }
    if (token.kind != TOKEN_WORD && token.kind != TOKEN_NAME) {
        return parse_simple(parser, term);
    }
    TRY(parser_advance(parser));
    if (token.kind == TOKEN_WORD && parser_at(parser, "(")) {
        return parse_call(parser, token.text, term);
    }
    return parse_name(parser, &token, term);
}

/* One value of a list, as a number or as a position among the texts. It leaves no step behind. */
static Status parse_listed_value(Parser *parser, const Term *subject, double *value) {
    Term listed;
    TRY(parse_from(parser, PRECEDENCE_SUM, &listed));
    if (listed.literal == NULL) {
        return FAIL(parser->error, "The list after in may hold only numbers, ranges and quoted "
                                   "texts. Compare with a column through == and or.");
    }
    TRY(term_match(parser, subject, &listed, true));
    TRY(arena_check(parser->arena, parser->error));
    *value = parser->program->instructions[listed.step].constant;
    parser->program->length = listed.step;
    return STATUS_OK;
}

static Status parse_member(Parser *parser, const Term *subject, Members *members) {
    double first;
    TRY(parse_listed_value(parser, subject, &first));
    if (subject->type == TERM_TEXT) {
        ARENA_APPEND(parser->arena, members->texts, members->count,
                     parser->program->texts[(size_t)first]);
        return STATUS_OK;
    }

    double last = first;
    if (parser_at(parser, "..")) {
        TRY(parser_advance(parser));
        TRY(parse_listed_value(parser, subject, &last));
        if (first != trunc(first) || last != trunc(last) || last < first ||
            last - first + (double)members->count >= (double)LIMIT_LIST_ITEMS) {
            return FAIL(parser->error,
                        "A range after in lists rising whole numbers, at most %s of them. For "
                        "anything between two values, use >= and <=.",
                        number_grouped(LIMIT_LIST_ITEMS).text);
        }
    }
    for (size_t step = 0; step <= (size_t)(last - first); step++) {
        ARENA_APPEND(parser->arena, members->numbers, members->count, first + (double)step);
    }
    return STATUS_OK;
}

/* From `in` or `not in`. */
static Status parse_membership(Parser *parser, Term *term) {
    const bool negated = parser_at(parser, "not");
    if (negated) {
        TRY(parser_advance(parser));
    }
    TRY(parser_expect(parser, "in"));
    TRY(parser_expect(parser, "("));

    Members members = {0};
    TRY(parse_member(parser, term, &members));
    while (parser_at(parser, ",")) {
        TRY(parser_advance(parser));
        if (members.count == LIMIT_LIST_ITEMS) {
            return FAIL(parser->error,
                        "The list after in has more than the limit of %s values. Put them in a "
                        "file, and join it.",
                        number_grouped(LIMIT_LIST_ITEMS).text);
        }
        TRY(parse_member(parser, term, &members));
    }
    TRY(parser_expect(parser, ")"));

    Instruction instruction = {.arity = 1, .member_count = members.count};
    if (members.texts != NULL) {
        qsort(members.texts, members.count, sizeof *members.texts, program_compare_texts);
        instruction.operation = OPERATION_IN_TEXTS;
        instruction.members = members.texts;
    } else if (members.numbers != NULL) {
        qsort(members.numbers, members.count, sizeof *members.numbers, sort_compare_numbers);
        instruction.operation = OPERATION_IN_NUMBERS;
        instruction.members = members.numbers;
    }
    term_emit(parser, instruction);
    *term = negated ? term_apply(parser, OPERATION_NOT, 1) : (Term){.type = TERM_NUMBER};
    return STATUS_OK;
}

static Status parse_infix(Parser *parser, const Operator *infix, Term *left) {
    if (infix->operation == OPERATION_IN_NUMBERS || infix->operation == OPERATION_NOT) {
        return parse_membership(parser, left);
    }
    Term right;
    TRY(parser_advance(parser));
    TRY(parse_from(parser, infix->precedence + (infix->precedence < PRECEDENCE_POWER), &right));
    if (infix->precedence == PRECEDENCE_COMPARISON) {
        return term_compare(parser, infix->operation, left, &right);
    }

    if (infix->precedence < PRECEDENCE_COMPARISON && right.literal != NULL &&
        !names_is_keyword(right.literal)) {
        return FAIL(parser->error,
                    "Each side of '%s' needs a whole comparison. To allow several values, list "
                    "them: group in (1, 2).",
                    infix->symbol);
    }
    const char *user = arena_format(parser->arena, "'%s'", infix->symbol);
    TRY(term_require_number(parser, left, user));
    TRY(term_require_number(parser, &right, user));
    *left = term_apply(parser, infix->operation, 2);
    return STATUS_OK;
}

static const Operator *next_operator(const Parser *parser, Precedence least) {
    for (size_t index = 0; index < COUNT_OF(operators); index++) {
        if (operators[index].precedence >= least && parser_at(parser, operators[index].symbol)) {
            return &operators[index];
        }
    }
    return NULL;
}

/* An operand and all that operators of at least this precedence join to it. */
static Status parse_from(Parser *parser, Precedence least, Term *term) {
    if (++parser->depth > LIMIT_EXPRESSION_DEPTH) {
        return FAIL(parser->error,
                    "The expression is nested more than %zu deep. Compute it in steps with let.",
                    LIMIT_EXPRESSION_DEPTH);
    }
    TRY(parse_operand(parser, term));

    bool compared = false;
    for (const Operator *infix; (infix = next_operator(parser, least)) != NULL;) {
        if (compared && infix->precedence == PRECEDENCE_COMPARISON) {
            return FAIL(parser->error,
                        "Comparisons cannot be chained. Join them with and: 1 < x and x < 5.");
        }
        compared = infix->precedence == PRECEDENCE_COMPARISON;
        TRY(parse_infix(parser, infix, term));
    }
    parser->depth--;
    return STATUS_OK;
}

static Status parse_expression(Parser *parser, Term *term) {
    return parse_from(parser, PRECEDENCE_OR, term);
}

Status program_compile(const Names *names, const char *text, const Column *cell, Arena *arena,
                       Program *program, Error *error) {
    *program = (Program){0};
    Parser parser = {.names = names,
                     .cell = cell,
                     .arena = arena,
                     .error = error,
                     .program = program,
                     .parse_expression = parse_expression};
    Term term;
    TRY(parser_read_all(&parser, text, &term));
    program->gives_text = term.type == TERM_TEXT;
    return arena_check(arena, error);
}
