#include "inquiry.h"

#include "answers.h"
#include "base/task.h"
#include "base/text.h"

#include <errno.h>
#include <math.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    ESCAPE = 27,
    DELETE = 127,
    GAP_MILLISECONDS = 250, /* that may split the start of an answer while one is awaited */
    WAIT_MILLISECONDS = 20,
};

/* How long an answer is awaited from a terminal that has given one, and from any other. */
static const double known_patience = 3;
static const double unknown_patience = 1;

/* An answer that stops for this long is cut short, and what follows it is keys. */
static const double stall_seconds = 2;

void terminal_send(const char *bytes, size_t length) {
    while (length > 0) {
        const ssize_t written = write(STDOUT_FILENO, bytes, length);
        if (written >= 0) {
            bytes += written;
            length -= (size_t)written;
        } else if (errno == EAGAIN) {
            poll(&(struct pollfd){.fd = STDOUT_FILENO, .events = POLLOUT}, 1, -1);
        } else if (errno != EINTR) {
            return;
        }
    }
}

static void send_text(const char *text) {
    terminal_send(text, strlen(text));
}

static void ask_attributes(Inquiry *inquiry) {
    send_text("\033[c");
    inquiry->attributes_owed++;
    inquiry->asked = task_clock();
}

void inquiry_ask(Inquiry *inquiry) {
    const char *terminal = getenv("TERM") ?: "dumb";
    if (text_starts_with(terminal, "vt") || text_starts_with(terminal, "linux") ||
        text_equal(terminal, "dumb")) {
        return;
    }
    /* Its background, its name, the size of a cell, and its colours for sixel. */
    send_text("\033]11;?\033\\\033[>q\033[16t\033[?1;1;0S");

    /* Whether it takes a picture of one pixel. A multiplexer would make this the window's title. */
    if (!abilities_multiplexed()) {
        send_text("\033_Gi=31,s=1,v=1,a=q,t=d,f=24;AAAA\033\\");
    }
    send_text("\r\033[K");
    inquiry_ask_ack(inquiry);
    ask_attributes(inquiry);
}

void inquiry_ask_cell_size(Inquiry *inquiry) {
    if (inquiry->abilities.cell_height > 0 && inquiry->gives_attributes) {
        send_text("\033[16t");
        ask_attributes(inquiry);
    }
}

bool inquiry_awaits_ack(const Inquiry *inquiry) {
    return inquiry->gives_acks && inquiry->owes_ack &&
           task_clock() < inquiry->ack_asked + known_patience;
}

void inquiry_ask_ack(Inquiry *inquiry) {
    if (!inquiry->owes_ack || (inquiry->gives_acks && !inquiry_awaits_ack(inquiry))) {
        send_text("\033[5n");
        inquiry->owes_ack = true;
        inquiry->ack_asked = task_clock();
    }
}

bool inquiry_is_open(const Inquiry *inquiry) {
    const double now = task_clock();
    const double patience = inquiry->heard > 0 ? known_patience : unknown_patience;
    return (inquiry->attributes_owed > 0 && now < inquiry->asked + patience) ||
           inquiry_awaits_ack(inquiry) ||
           (inquiry->within_answer && now < inquiry->heard + stall_seconds);
}

static void hold(Inquiry *inquiry, int key) {
    if (inquiry->held_count < INQUIRY_HELD_KEYS) {
        inquiry->held[inquiry->held_count++] = key;
    }
}

static bool is_printable(int key) {
    return key >= ' ' && key < DELETE;
}

/* What does not fit is left out, but for the last byte. */
static void add_byte(Inquiry *inquiry, int key) {
    inquiry->length -= inquiry->length == INQUIRY_TEXT_BYTES - 1;
    inquiry->text[inquiry->length++] = (char)key;
    inquiry->text[inquiry->length] = '\0';
}

typedef enum Opening {
    OPENING_UNDECIDED,
    OPENING_KEYS,
    OPENING_ANSWER,
} Opening;

/* No key begins as an answer does, though Escape and a letter may be typed together. */
static Opening judge_opening(const char *text) {
    static const char *const openings[] = {"]1", "P>", "_G", "[?", "[>", "\\"};
    for (size_t index = 0; index < sizeof openings / sizeof *openings; index++) {
        if (text_starts_with(openings[index], text)) {
            return text_equal(openings[index], text) ? OPENING_ANSWER : OPENING_UNDECIDED;
        }
    }
    if (text[0] != '[') {
        return OPENING_KEYS;
    }
    const char last = text[1 + strspn(text + 1, "0123456789;-")];
    return last == '\0'                 ? OPENING_UNDECIDED
           : last == 't' || last == 'n' ? OPENING_ANSWER
                                        : OPENING_KEYS;
}

static void end_answer(Inquiry *inquiry) {
    inquiry->within_answer = false;
    answers_take(inquiry, inquiry->text);
}

/* A control sequence ends with a letter, and a string with a bell or with Escape and a backslash.
 */
static void check_for_end(Inquiry *inquiry) {
    const char *text = inquiry->text;
    inquiry->heard = task_clock();
    if (text[0] == '\\' || (text[0] == '[' && text[inquiry->length - 1] >= '@')) {
        end_answer(inquiry);
    }
}

/* Reads on from an Escape until it is plain what it begins. Returns a key that cut it short. */
static int read_opening(Inquiry *inquiry, bool ends_string) {
    Opening opening = OPENING_UNDECIDED;
    int key = INQUIRY_NO_KEY;
    inquiry->length = 0;
    while (opening == OPENING_UNDECIDED && inquiry->length < INQUIRY_TEXT_BYTES - 1) {
        const bool is_patient = ends_string || inquiry->length > 1 || inquiry_is_open(inquiry);
        key = inquiry->source(inquiry->context, is_patient ? GAP_MILLISECONDS : 0);
        if (!is_printable(key) || (key == '\\' && !ends_string)) {
            break;
        }
        add_byte(inquiry, key);
        opening = judge_opening(inquiry->text);
        key = INQUIRY_NO_KEY;
    }

    if (opening == OPENING_ANSWER) {
        inquiry->within_answer = true;
        check_for_end(inquiry);
    } else {
        hold(inquiry, ESCAPE);
        for (size_t index = 0; index < inquiry->length; index++) {
            hold(inquiry, inquiry->text[index]);
        }
    }
    return key;
}

static void sift(Inquiry *inquiry, int key) {
    inquiry->within_answer &= task_clock() < inquiry->heard + stall_seconds;
    const bool within = inquiry->within_answer;
    const bool in_string = within && inquiry->text[0] != '[';
    if (within && (is_printable(key) || (key > DELETE && key <= UINT8_MAX))) {
        add_byte(inquiry, key);
        check_for_end(inquiry);
        return;
    }
    inquiry->within_answer = false;
    if (in_string && (key == '\a' || key == ESCAPE)) {
        end_answer(inquiry);
        key = key == ESCAPE ? read_opening(inquiry, true) : INQUIRY_NO_KEY;
    }
    while (key == ESCAPE && inquiry->held_count + INQUIRY_TEXT_BYTES < INQUIRY_HELD_KEYS) {
        key = read_opening(inquiry, false);
    }
    if (key != INQUIRY_NO_KEY) {
        hold(inquiry, key);
    }
}

static bool await_key(Inquiry *inquiry, int milliseconds) {
    while (inquiry->held_count == 0) {
        const int key = inquiry->source(inquiry->context, milliseconds);
        if (key == INQUIRY_NO_KEY) {
            return false;
        }
        sift(inquiry, key);
    }
    return true;
}

bool inquiry_has_key(Inquiry *inquiry) {
    return await_key(inquiry, 0);
}

int inquiry_key(Inquiry *inquiry, int milliseconds) {
    if (!await_key(inquiry, milliseconds)) {
        return INQUIRY_NO_KEY;
    }
    const int key = inquiry->held[0];
    inquiry->held_count--;
    memmove(inquiry->held, inquiry->held + 1, inquiry->held_count * sizeof *inquiry->held);
    return key;
}

static bool has_hung_up(void) {
    return poll(&(struct pollfd){.fd = STDOUT_FILENO}, 1, 0) > 0;
}

void inquiry_wait(Inquiry *inquiry, double seconds) {
    const double deadline = task_clock() + seconds;
    while (inquiry_is_open(inquiry) && task_clock() < deadline && !has_hung_up() &&
           inquiry->held_count + (size_t)2 * INQUIRY_TEXT_BYTES < INQUIRY_HELD_KEYS) {
        const int key = inquiry->source(inquiry->context, WAIT_MILLISECONDS);
        if (key != INQUIRY_NO_KEY) {
            sift(inquiry, key);
        }
    }
}
