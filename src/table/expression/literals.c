/* The numbers and texts that an expression spells out, and what each is compared with. */
#include "base/text.h"
#include "parser.h"
#include "table/expression.h"

typedef struct Tokens {
    const Token *items; /* between two of the kind TOKEN_END */
    size_t count;
} Tokens;

/* The signs of COLS are no tokens, and are passed over. */
static Tokens read_tokens(const char *text, Arena *arena) {
    Error foreign;
    Parser parser = {.arena = arena, .error = &foreign};
    Token *items = NULL;
    size_t count = 0;
    ARENA_APPEND(arena, items, count, (Token){.kind = TOKEN_END});
    for (bool ended = false; !ended;) {
        if (parser_resume(&parser, text) != STATUS_OK) {
            text = parser.token.start + 1;
            continue;
        }
        ARENA_APPEND(arena, items, count, parser.token);
        text = parser.token.end;
        ended = parser.token.kind == TOKEN_END;
    }
    return (Tokens){items, arena->refused_size == 0 ? count : 0};
}

static bool is_symbol(const Token *token, const char *symbol) {
    return token->kind == TOKEN_SYMBOL && text_equal_ignoring_case(token->text, symbol);
}

static bool is_literal(const Token *token) {
    return token->kind == TOKEN_NUMBER || token->kind == TOKEN_STRING;
}

static Relation relation_of(const Token *token) {
    if (is_symbol(token, "==") || is_symbol(token, "!=")) {
        return RELATION_EQUALITY;
    }
    const bool orders = token->kind == TOKEN_SYMBOL && (*token->text == '<' || *token->text == '>');
    return orders ? RELATION_ORDER : RELATION_NONE;
}

static void take_subject(const Names *names, const Column *cell, const Token *token,
                         Literal *literal) {
    if (is_symbol(token, ".")) {
        literal->column = cell;
    } else if (token->kind == TOKEN_WORD || token->kind == TOKEN_NAME) {
        const size_t position = names_search(names, token->text);
        const bool found = position < names->table->column_count;
        literal->column = found ? names->table->columns[position] : NULL;
        literal->is_row = !found && text_equal_ignoring_case(token->text, "row");
    }
}

/* What stands left of an operator, also within brackets, as in lower(name). */
static const Token *left_operand(const Token *operator) {
    const Token *token = operator- 1;
    while (is_symbol(token, ")") || is_symbol(token, "not")) {
        token--;
    }
    return token;
}

/* `members_of` is the `in` whose list the token is part of, or NULL. */
static Literal read_literal(const Names *names, const Column *cell, const char *text,
                            const Token *token, const Token *members_of) {
    const size_t quote = token->kind == TOKEN_STRING;
    Literal literal = {
        .begin = (size_t)(token->start - text) + quote,
        .end = (size_t)(token->end - text) - quote,
        .text = token->text,
        .number = quote ? (double)NAN : token->number,
    };
    if (members_of != NULL) {
        literal.relation = RELATION_EQUALITY;
        take_subject(names, cell, left_operand(members_of), &literal);
    } else if (relation_of(token - 1) != RELATION_NONE) {
        literal.relation = relation_of(token - 1);
        take_subject(names, cell, left_operand(token - 1), &literal);
    } else if (relation_of(token + 1) != RELATION_NONE) {
        literal.relation = relation_of(token + 1);
        take_subject(names, cell, token + 2, &literal);
    }
    return literal;
}

Literals expression_literals(const Names *names, const char *text, const Column *cell,
                             Arena *arena) {
    const Tokens tokens = read_tokens(text, arena);
    Literal *literals = NULL;
    size_t count = 0;
    const Token *members_of = NULL;
    for (size_t index = 0; index < tokens.count; index++) {
        const Token *token = &tokens.items[index];
        members_of = is_symbol(token, "in") ? token : is_symbol(token, ")") ? NULL : members_of;
        if (is_literal(token)) {
            ARENA_APPEND(arena, literals, count,
                         read_literal(names, cell, text, token, members_of));
        }
    }
    return (Literals){count, literals};
}
