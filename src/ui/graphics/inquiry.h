/* Asking a terminal about itself, and sifting its answers from the keys. Nothing waits for an
 * answer: it may come at any time, in pieces, malformed or never. */
#pragma once

#include "abilities.h"

enum {
    INQUIRY_NO_KEY = -1,
    INQUIRY_TEXT_BYTES = 96,
    INQUIRY_HELD_KEYS = 512,
};

/* The next byte, or a key above 255, or INQUIRY_NO_KEY if none comes within the time. */
typedef int KeySource(void *context, int milliseconds);

typedef struct Inquiry {
    Abilities abilities;
    KeySource *source;
    void *context;

    /* Device attributes are asked for last, and nearly every terminal gives them. */
    size_t attributes_owed;
    bool gives_attributes;
    double asked;
    double heard;

    /* The terminal answers a status request once it has shown all that came before. */
    bool gives_acks;
    bool owes_ack;
    double ack_asked;
    double ack_seconds; /* that the last one took */
    double least_ack_seconds;

    char text[INQUIRY_TEXT_BYTES]; /* after the Escape of the sequence that is being read */
    size_t length;
    bool within_answer;
    int held[INQUIRY_HELD_KEYS]; /* keys that have been read and not yet given */
    size_t held_count;
} Inquiry;

/* Writes all of it to the terminal. */
void terminal_send(const char *bytes, size_t length);

/* Sends the questions. A poor terminal may print some, so the cursor's line is erased. */
void inquiry_ask(Inquiry *inquiry);

/* After a resize, which may come of another font. */
void inquiry_ask_cell_size(Inquiry *inquiry);

void inquiry_ask_ack(Inquiry *inquiry);

/* False also if the terminal gives none, or if this one seems to be lost. */
bool inquiry_awaits_ack(const Inquiry *inquiry);

/* The next key that is no part of an answer. */
int inquiry_key(Inquiry *inquiry, int milliseconds);
bool inquiry_has_key(Inquiry *inquiry);

/* Whether an answer is likely to be on its way. */
bool inquiry_is_open(const Inquiry *inquiry);

/* Takes answers while it is open, for at most this long, and keeps the keys for later. */
void inquiry_wait(Inquiry *inquiry, double seconds);
