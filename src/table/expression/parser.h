/* The parts of the compiler, which reads an expression once and emits its steps as it goes. */
#pragma once

#include "program.h"

typedef enum TokenKind {
    TOKEN_END,
    TOKEN_NUMBER,
    TOKEN_STRING,
    TOKEN_WORD,
    TOKEN_NAME,   /* in backticks */
    TOKEN_SYMBOL, /* also a keyword, in lower case; && reads as and, ** as ^, and so on */
} TokenKind;

typedef struct Token {
    TokenKind kind;
    const char *start;
    const char *end;
    const char *text; /* without quotes */
    double number;
} Token;

typedef enum TermType {
    TERM_NUMBER,
    TERM_TEXT,
    TERM_MISSING, /* the word itself, which suits either */
} TermType;

/* What the steps emitted for a part of the expression will leave on the stack. */
typedef struct Term {
    TermType type;
    const Column *column; /* if it is just a column */
    const char *literal;  /* if it is just a number or a string: as typed, without quotes */
    size_t step;          /* of the column or the literal */
} Term;

typedef struct Parser {
    const Names *names;
    const Column *cell;
    Arena *arena;
    Error *error;
    Program *program;
    Token token; /* the next one */
    size_t depth;

    /* The top of the grammar, to which a function's arguments lead back. */
    Status (*parse_expression)(struct Parser *parser, Term *term);

    /* The column last mentioned, whose levels the program's texts hold from `recent_offset`. */
    const Column *recent;
    size_t recent_offset;
} Parser;

/* ---- tokens.c */

MUST_CHECK Status parser_advance(Parser *parser);

/* Goes on reading from `position` in the source. */
MUST_CHECK Status parser_resume(Parser *parser, const char *position);

bool parser_at(const Parser *parser, const char *symbol);
MUST_CHECK Status parser_expect(Parser *parser, const char *symbol);

/* Sets the error for a token that is not the `wanted` one. */
void parser_explain_unexpected(const Parser *parser, const char *wanted);

/* Reads all of `text` as one expression. */
MUST_CHECK Status parser_read_all(Parser *parser, const char *text, Term *term);

/* ---- terms.c. A lack of memory is left marked in the arena. */

void term_emit(Parser *parser, Instruction instruction);
void term_doubt(Parser *parser, const char *doubt);
Term term_apply(Parser *parser, Operation operation, size_t arity);
Term term_of_number(Parser *parser, double number, const char *literal);
Term term_of_string(Parser *parser, const char *text);
Term term_of_column(Parser *parser, const Column *column);

/* `user` is what needs the number, such as "'+'" or "sqrt". */
MUST_CHECK Status term_require_number(const Parser *parser, const Term *term, const char *user);

/* Rewrites a literal as the type of the term that it is compared with: a label or a quoted number
 * becomes its value, and a number the text that it was typed as. Fails if the types still differ.
 */
MUST_CHECK Status term_match(Parser *parser, const Term *other, Term *term, bool for_equality);

/* Emits a comparison of the two terms on top of the stack. */
MUST_CHECK Status term_compare(Parser *parser, Operation operation, Term *left, Term *right);

/* ---- functions.c and columns.c */

/* What came of trying a function's arguments as COLS. */
typedef struct Reading {
    ColumnList columns; /* empty unless they are COLS */
    const char *fault;  /* why not, if they looked like it */
} Reading;

/* From the opening bracket that follows the function's name. */
MUST_CHECK Status parse_call(Parser *parser, const char *name, Term *term);

/* From a call's bracket (`first`) or comma. If COLS follow, moves on to the comma or bracket after
 * them; otherwise stays. Fails for what could be either a pattern or a product. */
MUST_CHECK Status parse_columns(Parser *parser, bool first, Reading *reading);
