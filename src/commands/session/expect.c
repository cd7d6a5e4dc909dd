#include "expect.h"

#include "base/text.h"

#include <string.h>

/* A value's single numbers, texts and truths, in reading order. */
typedef struct Leaves {
    Arena *arena;
    Value *items;
    size_t count;
} Leaves;

static void collect(const Value *value, Leaves *leaves) {
    if (value->kind == VALUE_NUMBERS) {
        for (size_t index = 0; index < value->count; index++) {
            ARENA_APPEND(leaves->arena, leaves->items, leaves->count,
                         value_number(NULL, value->numbers[index]));
        }
    } else if (value->kind == VALUE_LIST || value->kind == VALUE_RECORD) {
        for (size_t index = 0; index < value->count; index++) {
            collect(&value->items[index], leaves);
        }
    } else {
        ARENA_APPEND(leaves->arena, leaves->items, leaves->count, *value);
    }
}

/* A key may also name a field of a list of records, as mean does for describe's columns. */
static bool collect_key(const Value *values, size_t count, const char *key, Leaves *leaves) {
    const Value *direct = value_find(values, count, key);
    if (direct != NULL) {
        collect(direct, leaves);
        return true;
    }
    bool found = false;
    for (size_t index = 0; index < count; index++) {
        if (values[index].kind == VALUE_LIST || values[index].kind == VALUE_RECORD) {
            found |= collect_key(values[index].items, values[index].count, key, leaves);
        }
    }
    return found;
}

static Status fail_unknown_key(Call *call, const Report *previous, const char *key) {
    const char **keys = ARENA_ARRAY(call->arena, const char *, previous->value_count);
    TRY(arena_check(call->arena, call->error));
    for (size_t index = 0; index < previous->value_count; index++) {
        keys[index] = previous->values[index].key;
    }
    const size_t count = previous->value_count;
    return FAIL(call->error, "The previous command has no key %.80s. It has %s.", key,
                count > 0 ? text_list(call->arena, keys, count, "and", count) : "none");
}

static const char *leaf_text(const Value *leaf, Arena *arena) {
    switch (leaf->kind) {
    case VALUE_TRUTH:
        return leaf->truth ? "true" : "false";
    case VALUE_TEXT:
        return leaf->text != NULL ? leaf->text : "null";
    default:
        return isfinite(leaf->number) ? arena_text(arena, number_exact(leaf->number).text) : "null";
    }
}

static bool matches(const Value *leaf, const char *expected, double within, Arena *arena) {
    double number;
    if (leaf->kind == VALUE_NUMBER && number_parse(expected, strlen(expected), &number)) {
        /* Rounding in the last digits is no difference. */
        return fabs(leaf->number - number) <= within + 1e-12 * fmax(fabs(number), 1);
    }
    return text_equal(leaf_text(leaf, arena), expected);
}

Status expect_check(Call *call, const Report *report) {
    const char *key = call_text(call, "key");
    const TextList expected = call_texts(call, "values");
    const double within = call_number(call, "within");

    SCRATCH(scratch);
    Leaves leaves = {.arena = scratch};
    if (!collect_key(report->values, report->value_count, key, &leaves)) {
        return fail_unknown_key(call, report, key);
    }
    TRY(arena_check(scratch, call->error));
    if (leaves.count < expected.count) {
        return FAIL(call->error, "Expected %s in %s, but it has %zu.",
                    text_count(scratch, expected.count, "value"), key, leaves.count);
    }

    for (size_t index = 0; index < expected.count; index++) {
        if (!matches(&leaves.items[index], expected.items[index], within, scratch)) {
            return FAIL(call->error, "Expected %s%s to be %s%s, but it is %s.",
                        leaves.count > 1 ? arena_format(scratch, "value %zu of ", index + 1) : "",
                        key, expected.items[index],
                        within > 0 ? arena_format(scratch, " within %g", within) : "",
                        leaf_text(&leaves.items[index], scratch));
        }
    }
    return STATUS_OK;
}

static Status run(Call *call) {
    if (call->session->last_report == NULL) {
        return FAIL(call->error, "expect checks the command before it, and none has succeeded.");
    }
    TRY(expect_check(call, call->session->last_report));
    report_say(call->report, "As expected.");
    return STATUS_OK;
}

const Command command_expect = {
    .name = "expect",
    .menu = MENU_SESSION,
    .question = QUESTION_CHECKING,
    .summary = "Check the previous command's values",
    .help = "Fails unless one of the previous command's JSON keys has these values or, for a list, "
            "starts with them. A script stops there, so it can check itself.",
    .example = "pca; expect explained_variance_ratio 0.688 0.193 within=0.001",
    .options =
        (const Option[]){
            {"key", OPTION_TEXT, "A JSON key", .positional = true, .required = true},
            {"values", OPTION_WORDS, "Numbers, text, true, false or null", .positional = true,
             .required = true},
            {"within", OPTION_NUMBER, "How far a number may be off", "0"},
            {0},
        },
    .effect = EFFECT_NONE,
    .works_without_data = true,
    .checks_previous = true,
    .run = run,
};
