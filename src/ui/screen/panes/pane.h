/* A pane is a constant table of functions and keys. */
#pragma once

#include "../terminal/paint.h"

typedef struct Explorer Explorer;

typedef enum PaneName {
    PANE_DATA,
    PANE_PARAMETERS,
    PANE_PLOT,
    PANE_OUTPUT,
    PANE_LESSON,
    PANE_START,
    PANES,
} PaneName;

/* Where help lists a key that works everywhere. */
typedef enum KeyTopic {
    KEYS_OTHER,
    KEYS_FINDING,
    KEYS_ANALYSING,
    KEYS_LOOKING,
    KEYS_KEEPING,
} KeyTopic;

/* Help, the menus and the bottom line are all made from these. A key either submits `command`,
 * which is put in the prompt instead if it ends in a space or =, or calls `act`. */
typedef struct Binding {
    int keys[3];
    const char *label; /* how help names the keys; NULL if a neighbour's line covers them */
    const char *help;
    const char *hint; /* for the bottom line, or NULL */
    const char *command;
    void (*act)(Explorer *explorer, int argument);
    int argument;
    bool (*is_timely)(const Explorer *explorer); /* whether to show the hint; NULL for always */
    bool (*is_next)(const Explorer *explorer); /* the likely next step, hinted first; may be NULL */
    KeyTopic topic;
} Binding;

typedef struct Pane {
    const char *title;
    /* The frame is drawn already, and `heading` is the rest of its top edge. */
    void (*draw)(Explorer *explorer, Area frame, Area heading);
    void (*click)(Explorer *explorer, int column, int line); /* within the frame; may be NULL */
    const Binding *bindings;                                 /* up to one without keys */

    /* Both may be NULL. The pointer has moved since a click, or the wheel is not to be Up and Down.
     */
    void (*drag)(Explorer *explorer, int column, int line, bool ends);
    void (*wheel)(Explorer *explorer, int column, int line, bool up);
} Pane;

/* An argument for moving as far as one can. */
enum {
    TO_THE_END = 1 << 30,
};

extern const Pane data_pane;
extern const Pane parameters_pane;
extern const Pane plot_pane;
extern const Pane output_pane;
extern const Pane lesson_pane;
extern const Pane start_pane;
extern const Binding global_bindings[];

const Pane *pane_named(PaneName name);

/* The label with arrows spelled out where the area is in ASCII. */
const char *binding_label(const Binding *binding, Area area, Arena *arena);

void binding_act(Explorer *explorer, const Binding *binding);

/* Does what the key is bound to. False if it is not among them. */
bool bindings_press(Explorer *explorer, const Binding *bindings, int key);
