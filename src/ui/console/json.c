#include "json.h"

#include "base/memory.h"
#include "base/text.h"
#include "print.h"

#include <jansson.h>
#include <stdlib.h>

/* jansson leaves out whatever it has no memory for, and says so only to the call that lacked it. */
static void *allocate(size_t size) {
    void *memory = malloc(size);
    memory_note_refusal(memory == NULL ? size : 0);
    return memory;
}

/* jansson takes only valid UTF-8, and a message may quote any bytes. */
static json_t *from_text(const char *text) {
    json_t *string = text != NULL ? json_string(text) : json_null();
    if (string == NULL) {
        BUFFER(safe);
        text_add_fitted(safe, text, SIZE_MAX, false);
        string = json_string(buffer_text(safe));
    }
    return string;
}

static json_t *from_number(double number) {
    if (!isfinite(number)) {
        return json_null();
    }
    const bool whole = number == floor(number) && fabs(number) < 1e15;
    return whole ? json_integer((json_int_t)number) : json_real(number);
}

static json_t *from_value(const Value *value) {
    switch (value->kind) {
    case VALUE_NUMBER:
        return from_number(value->number);
    case VALUE_TRUTH:
        return json_boolean(value->truth);
    case VALUE_TEXT:
        return from_text(value->text);
    default:
        break;
    }

    json_t *items = value->kind == VALUE_RECORD ? json_object() : json_array();
    for (size_t index = 0; index < value->count; index++) {
        if (value->kind == VALUE_NUMBERS) {
            json_array_append_new(items, from_number(value->numbers[index]));
        } else if (value->kind == VALUE_LIST) {
            json_array_append_new(items, from_value(&value->items[index]));
        } else {
            json_object_set_new(items, value->items[index].key, from_value(&value->items[index]));
        }
    }
    return items;
}

static void add_report(json_t *object, const Report *report, const Settings *settings) {
    for (size_t index = 0; index < report->warning_count; index++) {
        json_array_append_new(json_object_get(object, "warnings"),
                              from_text(report->warnings[index]));
    }
    for (size_t index = 0; index < report->value_count; index++) {
        json_object_set_new(object, report->values[index].key, from_value(&report->values[index]));
    }

    json_t *notes = json_array();
    for (size_t index = 0; index < report->block_count; index++) {
        const Block *block = &report->blocks[index];
        if (block->kind == BLOCK_FIGURE) {
            Settings plain = *settings;
            plain.color = false;
            BUFFER(drawing);
            print_figure(drawing, block, &plain, (Display){PROTOCOL_NONE});
            json_object_set_new(object, "plot", from_text(buffer_text(drawing)));
        } else if (block->kind == BLOCK_WORDS || block->kind == BLOCK_ASIDE) {
            json_array_append_new(notes, from_text(block->text));
        }
    }
    json_object_set_new(object, "notes", notes);
}

void json_print_outcome(FILE *stream, const Outcome *outcome, const Settings *settings) {
    json_set_alloc_funcs(allocate, free);
    json_t *object = json_object();
    json_object_set_new(object, "command", from_text(outcome->verb));
    json_object_set_new(object, "seconds", json_real(outcome->seconds));
    json_object_set_new(object, "warnings", json_array());

    if (outcome->status == STATUS_OK) {
        add_report(object, outcome->report, settings);
    } else {
        json_object_set_new(object, "error", from_text(outcome->message));
    }

    /* In ASCII, so that no character of the data can be a terminal's control. */
    json_dumpf(object, stream, JSON_ENSURE_ASCII);
    fputc('\n', stream);
    json_decref(object);
}
