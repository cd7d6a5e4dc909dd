/* An answer that is taken in at a glance: a banner, and a line for each question behind it. */
#pragma once

#include "base/arena.h"

enum {
    CARD_MOST_LINES = 4,
    CARD_MOST_SPARKS = 6,
    CARD_SPARK_BARS = 9,
};

typedef enum Reply {
    REPLY_NONE, /* it was not asked, or is only for information */
    REPLY_YES,
    REPLY_PARTLY,
    REPLY_NO,
} Reply;

/* A tiny histogram from one thing to another. */
typedef struct Spark {
    const char *from;
    const char *to;
    double bars[CARD_SPARK_BARS]; /* from 0 to 1 */
    Reply reply;
    const char *word;
} Spark;

typedef struct CardLine {
    Reply reply;
    const char *question;
    const char *words; /* NULL for the card's sparks */
} CardLine;

typedef struct Card {
    Reply reply;
    const char *title; /* in capitals */
    const char *detail;
    const char *next;  /* what to try, as typed; may be NULL */
    bool next_is_less; /* it is a smaller value of the option that arrows step */
    CardLine lines[CARD_MOST_LINES];
    size_t line_count;
    Spark sparks[CARD_MOST_SPARKS]; /* the most telling first */
    size_t spark_count;             /* of all, which may be more than are kept */
} Card;

/* Ignored once the card is full. */
void card_add_line(Card *card, Reply reply, const char *question, const char *words);

/* With all its texts. NULL if memory ran out. */
const Card *card_copy(const Card *card, Arena *arena);
