/* Everything that commands have built up. A command changes a private copy, which takes the
 * original's place only if the command succeeds; the parts are immutable and shared. */
#pragma once

#include "session/result.h"
#include "table/features/square.h"

typedef struct Dataset {
    Arena *arena;
    uint64_t serial;       /* changes when another table is opened, or this one is reshaped */
    uint64_t origin;       /* the serial of the table that was opened */
    const char *name;      /* "penguins", "survey.csv" */
    Table table;           /* without the results' columns */
    const char *label;     /* the column that names the rows, or NULL */
    Holds holds;           /* if not rows, the table is as square_tidy leaves it */
    size_t sample_size;    /* behind a table of correlations; 0 if it is not known */
    bool label_was_chosen; /* by the user, and not found by open */
    bool is_public;        /* a built-in sample */
    ColumnList original;   /* as it was opened */
    Arena *original_arena;
} Dataset;

typedef struct Kept {
    Arena *arena;
    RowSet rows;
    uint64_t fingerprint;
    const char *condition;       /* of the latest filter; NULL when there is none */
    const char *words;           /* the same as prose, with mentions */
    Lineage read;                /* the columns that it rests on */
    const struct Kept *previous; /* before that filter */
} Kept;

/* Which columns are the features until `use` names some (table/features/bookkeeping.h). */
typedef enum Defaults {
    DEFAULTS_MEASUREMENTS,
    DEFAULTS_CATEGORIES,
} Defaults;

/* What `use` chose. Without names, the features are the defaults that were last asked for. */
typedef struct FeatureChoice {
    Arena *arena;
    const char *const *names;
    size_t count;
    Preparation preparation; /* its weights and categories follow the table's columns */
    Defaults defaults;
    bool names_are_defaults; /* as after a `use` that gave only settings */
} FeatureChoice;

/* The part of a plot that is on show. A range whose ends are equal is left to fit the data. */
typedef struct Zoom {
    size_t panel;
    double x[2];
    double y[2];
    bool by_rank[2]; /* x or y counts names from the strongest, which is 0 */
    bool unnamed;    /* a heat map shows all its cells, and no names */
    double yaw;      /* of a 3-D scatter, in degrees */
    double pitch;
} Zoom;

/* The current plot. Texts are NULL where nothing was asked for. */
typedef struct View {
    Arena *arena;
    const char *kind;
    const char *of; /* a result's name; NULL for a plot of the data */
    const char *x;
    const char *y;
    const char *z;
    const char *color;
    const char *columns; /* COLS */
    const char *beside;  /* more results to show side by side, separated by commas */
    const char *title;   /* in place of the plot's own */
    const char *log;     /* the axes that are logarithmic: x, y or xy */
    size_t cluster;      /* whose members a radar shows; 0 for every cluster's means */
    Zoom zoom;
} View;

/* Rows that stand out in every pane. */
typedef struct Marks {
    Arena *arena;
    const uint8_t *flags; /* for each row of the table; NULL when none is marked */
    size_t count;
    const Lineage *lineage;
} Marks;

/* The order in which the data pane lists rows. Nothing else depends on it. */
typedef struct Ordering {
    Arena *arena;
    const char *column;
    bool descending;
    bool by_marks;        /* in place of a column */
    const uint32_t *rows; /* all of the table's; NULL for the file's order */
} Ordering;

typedef struct Renaming {
    Arena *arena;
    ColumnId variable;
    const char *name;
    const struct Renaming *earlier;
} Renaming;

typedef struct ResultEntry {
    const Result *result;
    bool input_replaced;
    bool is_set_aside; /* it gave up its name to a later one, and goes when its input does */
} ResultEntry;

typedef struct State {
    Arena *arena;
    uint64_t serials; /* how many have been handed out */

    const Dataset *dataset; /* NULL until a table is opened; `kept` likewise */
    const Kept *kept;
    FeatureChoice choice;
    View view;
    Marks marks;
    Ordering ordering;
    const Renaming *renamings; /* the latest first */

    ResultEntry *results; /* from the oldest to the latest */
    size_t result_count;

    const Features *features; /* the last ones built, and what from */
    uint64_t features_key;
    uint64_t pinned_features;  /* the default features that the script last spelled out */
    uint64_t advised_features; /* the key of those that were last screened for trouble */

    uint64_t recipe; /* of the statements that led here: see session/fingerprint.h */
    bool departs;    /* the data are not those that the running script was saved with */

    const struct State *real; /* while twin data stand in: the state to come back to */
} State;

/* A private copy of `previous`, or an empty state for NULL. NULL if memory has run out. The copy
 * borrows from `previous` until it is sealed. Release it through its arena. */
State *state_begin(const State *previous);
void state_seal(State *state);

/* Makes a state under construction a copy of `other`. */
void state_become(State *state, const State *other);

/* An arena that lives as long as the state; NULL, with the state's arena marked, if out of memory.
 */
Arena *state_new_part(State *state);

/* Copies the view's texts. */
void state_set_view(State *state, const View *view);

/* ---- The table. A lack of memory is left marked in the state's arena. */

/* Starts again on another table, with every row kept and the default features. Earlier results
 * stay, as stale. The arenas of the table's columns are kept alive; `label` may be NULL. */
void state_open(State *state, const char *name, const Table *table, const char *label);

/* The same for a table that was made from the present one, whose history goes on. */
void state_reshape(State *state, const char *name, const Table *table, const char *label);

/* Says that the table just opened holds nothing private. */
void state_declare_public(State *state);

/* Adds copies of the columns, with ids, or replaces those of the same names, whose readers become
 * stale. Fails if a name belongs to a result. */
MUST_CHECK Status state_put_columns(State *state, const ColumnList *columns, Error *error);

/* These follow through to the chosen features and the label, and a new name to the results and the
 * view too. They fail for a result's column. */
MUST_CHECK Status state_rename_column(State *state, const Column *column, const char *name,
                                      Error *error);
MUST_CHECK Status state_drop_columns(State *state, const ColumnList *columns, Error *error);

/* `column` may be NULL, for none. */
void state_set_label(State *state, const Column *column);

void state_set_holds(State *state, Holds holds, size_t sample_size);

/* Keeps `rows`, which are copied: those of `previous` that meet `condition`.
 * To undo filters, assign an earlier Kept to the state instead. */
void state_keep(State *state, const Kept *previous, RowSet rows, const char *condition,
                const char *words, const Lineage *read);

void state_choose(State *state, const ColumnList *columns, Preparation preparation);

/* Whether nobody has named the features. */
static inline bool state_has_default_features(const State *state) {
    return state->choice.names == NULL || state->choice.names_are_defaults;
}

/* Goes over to defaults of this kind, of which `categories` are nominal. The other settings stay.
 */
void state_choose_defaults(State *state, Defaults defaults, const ColumnList *categories);

/* The data's columns, then those of the results on this table, stale or not. */
Table state_table(const State *state, Arena *arena);

/* Among those: one by its bare name, and several by COLS. */
MUST_CHECK Status state_find_column(const State *state, const char *name, const Column **column,
                                    Error *error);
MUST_CHECK Status state_select_columns(const State *state, const char *text, Arena *arena,
                                       ColumnList *columns, Error *error);

/* expression_spell_out (table/expression.h) among those columns. */
const char *state_spell_expression(const State *state, const char *text, const Column *cell,
                                   Arena *arena, ColumnList *read);

/* The column that names the rows, or NULL. */
const Column *state_label(const State *state);

/* A row's label, or its number. */
const char *state_row_name(const State *state, size_t position, Arena *arena);

/* The same as a mention, for which the number stands in where names are withheld. */
const char *state_row_mention(const State *state, size_t position, Arena *arena);

/* The data's column that is this variable now, or NULL. */
const Column *state_find_variable(const State *state, ColumnId variable);

/* The latest name that a variable was given, or NULL if it has kept its first. */
const char *state_new_name(const State *state, ColumnId variable);

/* Of all that these rows held when the table was opened, in whatever order they are given. */
const char *state_rows_checksum(const State *state, RowSet rows, Arena *arena);
