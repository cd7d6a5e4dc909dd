/* readline on the bottom line, for commands and for short answers. */
#pragma once

#include "pane.h"

typedef void (*PromptAnswer)(Explorer *explorer, const char *text);

typedef struct Prompt {
    bool open;
    PromptAnswer answer;
    Buffer matches; /* what Tab could not choose between */
} Prompt;

void prompt_start(Explorer *explorer);

void prompt_open(Explorer *explorer, const char *label, const char *text, PromptAnswer answer);
void prompt_open_command(Explorer *explorer, const char *text);
void prompt_close(Explorer *explorer);

/* Runs the command, or puts it in the prompt if it ends in a space or =. */
void prompt_offer(Explorer *explorer, const char *command);

/* Returns the key that came straight after a closing Esc, for the caller to handle; otherwise
 * KEY_NOTHING. */
int prompt_handle_key(Explorer *explorer, int key);

/* Runs the text as if it had been typed at the prompt. */
void prompt_run(Explorer *explorer, const char *typed);

/* Reads a bracketed paste as plain text. */
void prompt_read_paste(Explorer *explorer, Buffer *pasted);

/* Puts the text in the line, opening the prompt if need be. */
void prompt_insert(Explorer *explorer, const char *text);

void prompt_draw(Explorer *explorer, Area line);
