/* What English words say about people. */
#pragma once

#include <stdbool.h>

/* What a heading says that its column holds. */
typedef enum Topic {
    TOPIC_OTHER,
    TOPIC_PERSON,   /* teacher, address: it may name one, or be an answer about one */
    TOPIC_NAME,     /* surname, doctor_name */
    TOPIC_SERIAL,   /* ssn, account_no */
    TOPIC_POSTCODE, /* zip, postal_code */
    TOPIC_LINE,     /* mobile, account: its number, or the minutes or money on it */
} Topic;

Topic words_topic(const char *heading);

/* As in "Dr Okafor", "J. Smith", "Smith, Anna" and "Anna". */
bool words_are_a_name(const char *text);

/* Whether it is spelt as a name is: "Okafor" and "O'Neill", but not "q1", "age" or "TP53". */
bool words_are_proper(const char *text);
