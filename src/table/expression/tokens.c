#include "parser.h"

#include "base/macros.h"
#include "base/text.h"

#include <string.h>

enum {
    QUOTED_CONTEXT = 40,
};

static const char digits[] = "0123456789";

/* Longer spellings come first. */
static const char *const symbols[][2] = {
    {"==", "=="}, {"!=", "!="}, {"<>", "!="}, {"<=", "<="}, {">=", ">="}, {"&&", "and"},
    {"||", "or"}, {"**", "^"},  {"%%", "%"},  {"..", ".."}, {"<", "<"},   {">", ">"},
    {"&", "and"}, {"|", "or"},  {"!", "not"}, {"+", "+"},   {"-", "-"},   {"*", "*"},
    {"/", "/"},   {"%", "%"},   {"^", "^"},   {"(", "("},   {")", ")"},   {",", ","},
    {".", "."},   {"=", "="},
};

static Status read_number(Parser *parser, Token *token) {
    const char *end = token->start + strspn(token->start, digits);
    if (end[0] == '.' && end[1] != '.') {
        end += 1 + strspn(end + 1, digits);
    }
    if (*end == 'e' || *end == 'E') {
        end += end[1] == '+' || end[1] == '-' ? 2 : 1;
        end += strspn(end, digits);
    }
    end += names_plain_length(end);

    token->kind = TOKEN_NUMBER;
    token->end = end;
    token->text = arena_slice(parser->arena, token->start, (size_t)(end - token->start));
    if (!number_parse(token->start, (size_t)(end - token->start), &token->number)) {
        return FAIL(parser->error,
                    "'%.200s' is not a number that can be used. If it is a column, put it in "
                    "backticks.",
                    token->text);
    }
    return STATUS_OK;
}

static Status read_quoted(Parser *parser, Token *token) {
    token->kind = *token->start == '`' ? TOKEN_NAME : TOKEN_STRING;
    token->end = names_quote_end(token->start);
    if (token->end == NULL) {
        return FAIL(parser->error, "%.200s lacks its closing %c.", token->start, *token->start);
    }
    token->text = names_unquote(parser->arena, token->start, token->end);
    return STATUS_OK;
}

static void read_word(Parser *parser, Token *token) {
    const size_t length = names_plain_length(token->start);
    token->end = token->start + length;
    token->text = arena_slice(parser->arena, token->start, length);
    token->kind = names_is_keyword(token->text) ? TOKEN_SYMBOL : TOKEN_WORD;
}

static Status read_symbol(Parser *parser, Token *token) {
    for (size_t index = 0; index < COUNT_OF(symbols); index++) {
        if (text_starts_with(token->start, symbols[index][0])) {
            token->kind = TOKEN_SYMBOL;
            token->end = token->start + strlen(symbols[index][0]);
            token->text = symbols[index][1];
            return STATUS_OK;
        }
    }
    return FAIL(parser->error, "The sign %c has no meaning here. %s", *token->start,
                strchr(":{}?", *token->start) != NULL
                    ? "Several columns can be named only inside a function such as sum or mean."
                    : "If it is part of a column's name, put the name in backticks.");
}

Status parser_resume(Parser *parser, const char *position) {
    const char *start = position + strspn(position, " \t\r\n");
    Token *token = &parser->token;
    *token = (Token){.kind = TOKEN_END, .start = start, .end = start, .text = ""};

    if (*start == '\0') {
        return STATUS_OK;
    }
    if (strspn(start + (*start == '.'), digits) > 0) {
        return read_number(parser, token);
    }
    if (strchr("\"'`", *start) != NULL) {
        return read_quoted(parser, token);
    }
    if (names_plain_length(start) > 0) {
        read_word(parser, token);
        return STATUS_OK;
    }
    return read_symbol(parser, token);
}

Status parser_advance(Parser *parser) {
    TRY(parser_resume(parser, parser->token.end));
    return arena_check(parser->arena, parser->error);
}

bool parser_at(const Parser *parser, const char *symbol) {
    return parser->token.kind == TOKEN_SYMBOL &&
           text_equal_ignoring_case(parser->token.text, symbol);
}

void parser_explain_unexpected(const Parser *parser, const char *wanted) {
    const Token *token = &parser->token;
    if (parser_at(parser, "=")) {
        error_set(parser->error, "A single = does not compare. Write == to test for equality, as "
                                 "in group == 1; the others are !=, <, <=, > and >=.");
    } else if (token->kind == TOKEN_END) {
        error_set(parser->error, "The expression ends where %s should follow.", wanted);
    } else {
        const bool word = token->kind == TOKEN_WORD;
        BUFFER(rest);
        text_add_fitted(rest, token->start, QUOTED_CONTEXT, false);
        error_set(parser->error, "The expression needs %s where it has '%s'.%s", wanted,
                  buffer_text(rest), word ? " A name with spaces goes in backticks." : "");
    }
}

Status parser_expect(Parser *parser, const char *symbol) {
    if (!parser_at(parser, symbol)) {
        parser_explain_unexpected(parser, arena_format(parser->arena, "'%s'", symbol));
        return STATUS_FAILED;
    }
    return parser_advance(parser);
}

Status parser_read_all(Parser *parser, const char *text, Term *term) {
    TRY(parser_resume(parser, text));
    TRY(parser->parse_expression(parser, term));
    if (parser->token.kind != TOKEN_END) {
        parser_explain_unexpected(parser, "an operator such as + or ==");
        return STATUS_FAILED;
    }
    return STATUS_OK;
}
