/* Signals as events that a poll loop can wait for. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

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

/* Reads a byte as read does, but fails with EINTR while there is a signal to take. So a key is
 * never taken ahead of a Ctrl-C that came before the reading began. */
ssize_t signals_read_byte(int descriptor, unsigned char *byte);

Signals signals_take(void);

/* Stops the process group as Ctrl-Z would, and returns when it is continued. */
void signals_suspend(void);

/* If an interrupt or an ending was caught, ends the process by it, as shells expect. */
void signals_pass_on(void);
