#include "pointer.h"

enum {
    PATIENCE_MILLISECONDS = 200,
    FIELDS = 3, /* the button's code, the column and the line */
    LARGEST_FIELD = 99999,
    OLD_OFFSET = 32,

    CODE_LEFT = 0,
    CODE_OLD_RELEASE = 3,
    CODE_MODIFIERS = 4 | 8 | 16,
    CODE_LEFT_MOVES = 32,
    CODE_WHEEL_UP = 64,
    CODE_WHEEL_DOWN = 65,
};

static PointerAction action_of(int code, bool released) {
    switch (code & ~CODE_MODIFIERS) {
    case CODE_LEFT:
        return released ? POINTER_RELEASE : POINTER_PRESS;
    case CODE_OLD_RELEASE:
        return POINTER_RELEASE;
    case CODE_LEFT_MOVES:
        return POINTER_DRAG;
    case CODE_WHEEL_UP:
        return released ? POINTER_NOTHING : POINTER_WHEEL_UP;
    case CODE_WHEEL_DOWN:
        return released ? POINTER_NOTHING : POINTER_WHEEL_DOWN;
    default:
        return POINTER_NOTHING;
    }
}

/* CODE;COLUMN;LINE in decimals, and then M, or m for a release. */
static bool read_decimals(Terminal *terminal, int fields[FIELDS], bool *released) {
    for (size_t field = 0;;) {
        const int key = terminal_key(terminal, PATIENCE_MILLISECONDS);
        if (key >= '0' && key <= '9' && fields[field] <= LARGEST_FIELD) {
            fields[field] = 10 * fields[field] + key - '0';
        } else if (key == ';' && field + 1 < FIELDS) {
            field++;
        } else {
            *released = key == 'm';
            return field + 1 == FIELDS && (key == 'M' || key == 'm');
        }
    }
}

static bool read_bytes(Terminal *terminal, int fields[FIELDS]) {
    bool is_whole = true;
    for (size_t field = 0; field < FIELDS; field++) {
        fields[field] = terminal_key(terminal, PATIENCE_MILLISECONDS) - OLD_OFFSET;
        is_whole &= fields[field] >= 0;
    }
    return is_whole;
}

Pointer pointer_read(Terminal *terminal, int key) {
    int fields[FIELDS] = {0};
    bool released = false;
    const bool is_whole = key == KEY_POINTER ? read_decimals(terminal, fields, &released)
                                             : read_bytes(terminal, fields);
    return is_whole && terminal->mouse
               ? (Pointer){action_of(fields[0], released), fields[1] - 1, fields[2] - 1}
               : (Pointer){POINTER_NOTHING};
}
