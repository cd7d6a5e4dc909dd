#include "parser.h"

#include "base/macros.h"
#include "base/text.h"

#include <string.h>

enum {
    ACROSS = 0, /* as the most arguments: any number, and COLS among them */
};

typedef enum Takes {
    TAKES_NUMBERS,
    TAKES_TEXTS,
    TAKES_ANYTHING,
    TAKES_ALTERNATIVES, /* all of one type, which is also the result's */
} Takes;

typedef struct Function {
    const char *name;
    Operation operation;
    Takes takes;
    size_t least;
    size_t most;
    const char *usage;
} Function;

static const Function functions[] = {
    {"sum", OPERATION_SUM, TAKES_NUMBERS, 1, ACROSS, "COLS"},
    {"mean", OPERATION_MEAN, TAKES_NUMBERS, 1, ACROSS, "COLS"},
    {"median", OPERATION_MEDIAN, TAKES_NUMBERS, 1, ACROSS, "COLS"},
    {"sd", OPERATION_SD, TAKES_NUMBERS, 1, ACROSS, "COLS"},
    {"min", OPERATION_MIN, TAKES_NUMBERS, 1, ACROSS, "COLS"},
    {"max", OPERATION_MAX, TAKES_NUMBERS, 1, ACROSS, "COLS"},
    {"answered", OPERATION_ANSWERED, TAKES_ANYTHING, 1, ACROSS, "COLS"},
    {"coalesce", OPERATION_COALESCE, TAKES_ALTERNATIVES, 1, ACROSS, "x, value if x is missing"},
    {"if", OPERATION_IF, TAKES_ALTERNATIVES, 3, 3, "condition, value if true, value if false"},
    {"is_missing", OPERATION_IS_MISSING, TAKES_ANYTHING, 1, 1, "x"},
    {"abs", OPERATION_ABS, TAKES_NUMBERS, 1, 1, "x"},
    {"sqrt", OPERATION_SQRT, TAKES_NUMBERS, 1, 1, "x"},
    {"exp", OPERATION_EXP, TAKES_NUMBERS, 1, 1, "x"},
    {"log", OPERATION_LOG, TAKES_NUMBERS, 1, 2, "x) or log(x, base"},
    {"log2", OPERATION_LOG2, TAKES_NUMBERS, 1, 1, "x"},
    {"log10", OPERATION_LOG10, TAKES_NUMBERS, 1, 1, "x"},
    {"round", OPERATION_ROUND, TAKES_NUMBERS, 1, 2, "x) or round(x, places"},
    {"floor", OPERATION_FLOOR, TAKES_NUMBERS, 1, 1, "x"},
    {"ceiling", OPERATION_CEILING, TAKES_NUMBERS, 1, 1, "x"},
    {"number", OPERATION_READ_NUMBER, TAKES_TEXTS, 1, 1, "text"},
    {"contains", OPERATION_CONTAINS, TAKES_TEXTS, 2, 2, "text, part"},
    {"starts_with", OPERATION_STARTS_WITH, TAKES_TEXTS, 2, 2, "text, start"},
    {"ends_with", OPERATION_ENDS_WITH, TAKES_TEXTS, 2, 2, "text, ending"},
};

typedef struct Arguments {
    const Function *function;
    size_t count;
    TermType type;        /* of the alternatives so far */
    const Column *column; /* if the last one is just a column */
} Arguments;

static Status find_function(const Parser *parser, const char *name, const Function **function) {
    Nearest nearest = {.word = name};
    for (size_t index = 0; index < COUNT_OF(functions); index++) {
        if (text_equal_ignoring_case(functions[index].name, name)) {
            *function = &functions[index];
            return STATUS_OK;
        }
        text_offer(&nearest, functions[index].name);
    }
    if (text_equal(name, "is.na") || text_equal(name, "isna")) {
        nearest.best = "is_missing";
    }
    return FAIL(parser->error, "There is no function '%.200s'. Did you mean %s?", name,
                nearest.best);
}

static Status fail_with_usage(const Parser *parser, const Function *function, const char *fault) {
    return FAIL(parser->error, "%s %s. Write %s(%s).", function->name, fault, function->name,
                function->usage);
}

static Status accept_argument(Parser *parser, Arguments *arguments, const Term *term) {
    const Function *function = arguments->function;
    const bool condition = function->operation == OPERATION_IF && arguments->count == 0;
    arguments->count++;
    arguments->column = term->column;

    if (function->takes == TAKES_NUMBERS || condition) {
        return term_require_number(parser, term, condition ? "A condition" : function->name);
    }
    if (function->takes == TAKES_TEXTS && term->type == TERM_NUMBER) {
        return fail_with_usage(parser, function, "needs text, not a number");
    }
    if (function->takes == TAKES_ALTERNATIVES && term->type != TERM_MISSING) {
        if (arguments->type != TERM_MISSING && arguments->type != term->type) {
            return FAIL(parser->error,
                        "%s cannot give text in some rows and numbers in others. Make its values "
                        "alike, or write missing for none.",
                        function->name);
        }
        arguments->type = term->type;
    }
    return STATUS_OK;
}

/* The argument that follows the bracket or comma at hand. */
static Status parse_argument(Parser *parser, Arguments *arguments) {
    const bool across = arguments->function->most == ACROSS;
    Reading reading = {0};
    if (across) {
        TRY(parse_columns(parser, arguments->count == 0, &reading));
    }

    for (size_t index = 0; index < reading.columns.count; index++) {
        const Term term = term_of_column(parser, reading.columns.columns[index]);
        TRY(accept_argument(parser, arguments, &term));
    }
    if (reading.columns.count > 0) {
        return STATUS_OK;
    }

    Term term;
    const bool parsed =
        parser_advance(parser) == STATUS_OK && parser->parse_expression(parser, &term) == STATUS_OK;
    if (reading.fault != NULL && (!parsed || !(parser_at(parser, ",") || parser_at(parser, ")")))) {
        return FAIL(parser->error, "%s", reading.fault);
    }
    return parsed ? accept_argument(parser, arguments, &term) : STATUS_FAILED;
}

Status parse_call(Parser *parser, const char *name, Term *term) {
    Arguments arguments = {.type = TERM_MISSING};
    TRY(find_function(parser, name, &arguments.function));
    const Function *function = arguments.function;
    if (parser->token.end[strspn(parser->token.end, " ")] == ')') {
        return fail_with_usage(parser, function, "has nothing between its brackets");
    }

    do {
        TRY(parse_argument(parser, &arguments));
    } while (parser_at(parser, ","));
    TRY(parser_expect(parser, ")"));
    if (arguments.count < function->least ||
        (function->most != ACROSS && arguments.count > function->most)) {
        return fail_with_usage(parser, function, "was given the wrong number of values");
    }

    if (function->most == ACROSS && function->takes == TAKES_NUMBERS && arguments.count == 1 &&
        arguments.column != NULL) {
        term_doubt(parser, arena_format(parser->arena,
                                        "%s works across each row, and here it has only the "
                                        "column %s. For figures down a column, see describe.",
                                        function->name,
                                        names_quote(parser->arena, arguments.column->name)));
    }
    const bool wide =
        function->operation == OPERATION_MEDIAN && arguments.count > PROGRAM_MOST_SORTED;
    *term = term_apply(parser, wide ? OPERATION_WIDE_MEDIAN : function->operation, arguments.count);
    term->type = function->takes == TAKES_ALTERNATIVES ? arguments.type : TERM_NUMBER;
    return STATUS_OK;
}
