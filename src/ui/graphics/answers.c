#include "answers.h"

#include "base/task.h"
#include "base/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_NUMBERS = 32,
    ATTRIBUTE_SIXEL = 4,
    FIRST_LEVEL = 61, /* of conformance; after an older model's number, a 4 means something else */
    REPORT_CELL_SIZE = 6,
    ITEM_COLOURS = 1,
};

static void take_attributes(Inquiry *inquiry, const size_t numbers[static MOST_NUMBERS]) {
    for (size_t index = 1; index < MOST_NUMBERS; index++) {
        inquiry->abilities.sixel |= numbers[index] == ATTRIBUTE_SIXEL && numbers[0] >= FIRST_LEVEL;
    }
    inquiry->attributes_owed -= inquiry->attributes_owed > 0;
    inquiry->gives_attributes = true;
}

static void take_ack(Inquiry *inquiry) {
    inquiry->ack_seconds = task_clock() - inquiry->ack_asked;
    if (!inquiry->gives_acks || inquiry->ack_seconds < inquiry->least_ack_seconds) {
        inquiry->least_ack_seconds = inquiry->ack_seconds;
    }
    inquiry->gives_acks = true;
    inquiry->owes_ack = false;
}

static void take_control_sequence(Inquiry *inquiry, const char *text) {
    const bool is_private = *text == '?';
    size_t numbers[MOST_NUMBERS] = {0};
    size_t count = 0;
    for (text += is_private; *text != '\0' && strchr("0123456789;", *text) != NULL; text++) {
        if (*text == ';') {
            count++;
        } else if (count < MOST_NUMBERS && numbers[count] < UINT16_MAX) {
            numbers[count] = 10 * numbers[count] + (size_t)(*text - '0');
        }
    }

    if (*text == 'n' && !is_private) {
        take_ack(inquiry);
    } else if (is_private && text_ends_with(text, "c")) {
        take_attributes(inquiry, numbers);
    } else if (is_private && *text == 'S' && numbers[0] == ITEM_COLOURS && numbers[1] == 0) {
        inquiry->abilities.sixel_colours = numbers[2];
    } else if (*text == 't' && numbers[0] == REPORT_CELL_SIZE) {
        inquiry->abilities.cell_height = numbers[1];
        inquiry->abilities.cell_width = numbers[2];
    }
}

/* R/G/B, each of one to four hexadecimal digits. */
static void take_background(Abilities *abilities, const char *text) {
    uint32_t rgb = 0;
    for (size_t channel = 0; channel < 3; channel++) {
        const size_t digits = strspn(text, "0123456789abcdefABCDEF");
        if (digits == 0 || digits > 4 || (channel < 2 && text[digits] != '/')) {
            return;
        }
        const unsigned long most = (1UL << 4 * digits) - 1;
        rgb = rgb << 8 | (uint32_t)((strtoul(text, NULL, 16) * 255 + most / 2) / most & 0xff);
        text += digits + 1;
    }
    abilities->background = rgb;
    abilities->knows_background = true;
}

void answers_take(Inquiry *inquiry, const char *text) {
    Abilities *abilities = &inquiry->abilities;
    if (text[0] == '[') {
        take_control_sequence(inquiry, text + 1);
    } else if (text_starts_with(text, "]11;rgb:") || text_starts_with(text, "]11;rgba:")) {
        take_background(abilities, strchr(text, ':') + 1);
    } else if (text_starts_with(text, "P>|") && !abilities_multiplexed()) {
        snprintf(abilities->name, sizeof abilities->name, "%s", text + strlen("P>|"));
    } else if (text_starts_with(text, "_G") && text_ends_with(text, ";OK")) {
        abilities->kitty = true;
    }
}
