#include "parser.h"

#include "base/limits.h"
#include "base/macros.h"
#include "base/text.h"
#include "table/dates.h"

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
    {"days", OPERATION_DAYS, TAKES_TEXTS, 1, 2, "date) or days(date, \"dmy\""},
    {"rank", OPERATION_RANK, TAKES_ANYTHING, 1, 2, "x) or rank(x, group"},
    {"column_sum", OPERATION_COLUMN_SUM, TAKES_ANYTHING, 1, 2, "x) or column_sum(x, group"},
    {"column_mean", OPERATION_COLUMN_MEAN, TAKES_ANYTHING, 1, 2, "x) or column_mean(x, group"},
    {"column_median", OPERATION_COLUMN_MEDIAN, TAKES_ANYTHING, 1, 2,
     "x) or column_median(x, group"},
    {"column_min", OPERATION_COLUMN_MIN, TAKES_ANYTHING, 1, 2, "x) or column_min(x, group"},
    {"column_max", OPERATION_COLUMN_MAX, TAKES_ANYTHING, 1, 2, "x) or column_max(x, group"},
    {"lag", OPERATION_LAG, TAKES_ANYTHING, 1, 3, "x, n) or lag(x, n, group"},
    {"rolling_mean", OPERATION_ROLLING_MEAN, TAKES_ANYTHING, 2, 3,
     "x, n) or rolling_mean(x, n, group"},
};

typedef struct Arguments {
    const Function *function;
    size_t count;
    TermType type;        /* of the alternatives so far */
    const Column *column; /* if the last one is just a column */
    Term leading[2];
    const char *closing; /* bracket, in the source */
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
    if (arguments->count < COUNT_OF(arguments->leading)) {
        arguments->leading[arguments->count] = *term;
    }
    arguments->count++;
    arguments->column = term->column;

    if (function->takes == TAKES_NUMBERS || condition) {
        return term_require_number(parser, term, condition ? "A condition" : function->name);
    }
    if (function->operation == OPERATION_DAYS && term->type == TERM_NUMBER &&
        arguments->count == 1) {
        return FAIL(parser->error, "days needs a date, not a number. Divide seconds since 1970 by "
                                   "86400, and milliseconds by 86400000.");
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
        if (arguments->function->takes == TAKES_NUMBERS && reading.columns.count > 1 &&
            term.type == TERM_TEXT && term.column->type == COLUMN_ID) {
            const char *name = names_quote(parser->arena, term.column->name);
            return FAIL(parser->error, "%s needs numbers, but %s is an ID. Leave it out with -%s.",
                        arguments->function->name, name, name);
        }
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

/* The order of day and month leaves no step behind. Where it is not given, all the texts that the
 * date could be decide it. */
static Status finish_days(Parser *parser, const Arguments *arguments, Term *term) {
    Program *program = parser->program;
    const Term *date = &arguments->leading[0];
    const Term *named = &arguments->leading[1];
    DateOrder order = dates_order_named(named->literal ?: "");
    if (arguments->count == 2 && order == DATE_ORDER_UNKNOWN) {
        return fail_with_usage(parser, arguments->function, "knows the orders dmy, mdy and ymd");
    }
    if (arguments->count == 2) {
        program->length = named->step;
    } else if (date->column != NULL) {
        TRY(dates_find_order(date->column->levels, date->column->level_count,
                             names_quote(parser->arena, date->column->name), &order,
                             parser->error));
    } else if (date->literal != NULL) {
        TRY(dates_find_order(&date->literal, 1, "DATE", &order, parser->error));
    } else {
        TRY(dates_find_order(program->texts, program->text_count, "DATE", &order, parser->error));
    }
    if (arguments->count == 1 && order != DATE_YEAR_FIRST) {
        const Decision decision = {arguments->closing, arguments->closing,
                                   .text = order == DATE_DAY_FIRST ? ", \"dmy\"" : ", \"mdy\""};
        ARENA_APPEND(parser->arena, program->decisions, program->decision_count, decision);
    }
    term_emit(parser, (Instruction){.operation = OPERATION_DAYS, .arity = 1, .constant = order});
    *term = (Term){.type = TERM_NUMBER};
    return STATUS_OK;
}

static Status require_reach(const Parser *parser, const Function *function, const Term *reach) {
    const double count = reach->literal != NULL && reach->type == TERM_NUMBER
                             ? parser->program->instructions[reach->step].constant
                             : (double)NAN;
    if (count != trunc(count) || fabs(count) > (double)LIMIT_ROWS ||
        (function->operation == OPERATION_ROLLING_MEAN && count < 1)) {
        return fail_with_usage(parser, function, "needs a whole number of rows as its n");
    }
    return STATUS_OK;
}

static Status finish_along_rows(Parser *parser, Arguments *arguments, Term *term) {
    const Function *function = arguments->function;
    const Term *values = &arguments->leading[0];
    if (function->operation != OPERATION_LAG) {
        TRY(term_require_number(parser, values, function->name));
    } else if (arguments->count == 1) {
        arguments->leading[arguments->count++] = term_of_number(parser, 1, "1");
        TRY(arena_check(parser->arena, parser->error));
    }
    if (operation_has_reach(function->operation)) {
        TRY(require_reach(parser, function, &arguments->leading[1]));
    }
    *term = term_apply(parser, function->operation, arguments->count);
    term->type = values->type;
    return STATUS_OK;
}

static void doubt_lone_value(Parser *parser, const Arguments *arguments) {
    Arena *arena = parser->arena;
    const Function *function = arguments->function;
    const char *value =
        arguments->column != NULL
            ? arena_format(arena, "the column %s", names_quote(arena, arguments->column->name))
            : "one value";
    const char *cure = function->operation == OPERATION_SD
                           ? "see describe"
                           : arena_format(arena, "write column_%s", function->name);
    term_doubt(parser, arena_format(arena,
                                    "%s works across each row, and here it has only %s. For the "
                                    "figure down a column, %s.",
                                    function->name, value, cure));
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
    arguments.closing = parser->token.start;
    TRY(parser_expect(parser, ")"));
    if (arguments.count < function->least ||
        (function->most != ACROSS && arguments.count > function->most)) {
        return fail_with_usage(parser, function, "was given the wrong number of values");
    }

    TRY(arena_check(parser->arena, parser->error));
    if (function->operation == OPERATION_DAYS) {
        return finish_days(parser, &arguments, term);
    }
    if (operation_reads_whole_columns(function->operation)) {
        return finish_along_rows(parser, &arguments, term);
    }
    if (function->most == ACROSS && function->takes == TAKES_NUMBERS && arguments.count == 1) {
        doubt_lone_value(parser, &arguments);
    }
    const bool wide =
        function->operation == OPERATION_MEDIAN && arguments.count > PROGRAM_MOST_SORTED;
    *term = term_apply(parser, wide ? OPERATION_WIDE_MEDIAN : function->operation, arguments.count);
    term->type = function->takes == TAKES_ALTERNATIVES ? arguments.type : TERM_NUMBER;
    return STATUS_OK;
}
