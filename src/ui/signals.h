/* Signals as events that a poll loop can wait for. */
#pragma once

#include <stdbool.h>

typedef struct Signals {
    bool interrupt;
    bool terminate; /* or hang-up */
    bool resize;
    bool suspend;
} Signals;

/* Starts catching interrupts and endings, and with `terminal` also resizing and Ctrl-Z. */
void signals_catch(bool terminal);

/* Readable when there is something to take. */
int signals_descriptor(void);

/* Whether there is, without a system call. */
bool signals_have_come(void);

Signals signals_take(void);

/* Stops the process group as Ctrl-Z would, and returns when it is continued. */
void signals_suspend(void);

/* If an interrupt or an ending was caught, ends the process by it, as shells expect. */
void signals_pass_on(void);
