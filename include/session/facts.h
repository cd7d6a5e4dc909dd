/* What a step records of itself, for its script and for whatever is written up. It holds no data,
 * and so outlives the undo budget. */
#pragma once

#include "session/state.h"

/* A command with every option spelled out. Its file stands apart, since a script names it from
 * wherever the script is saved. */
typedef struct Line {
    const char *head;
    const char *path; /* absolute, or NULL */
    const char *tail;
} Line;

/* The checks that a careful analysis makes, as bits. */
typedef enum Check {
    CHECK_OUTLIERS = 1 << 0,
    CHECK_DIMENSIONS = 1 << 1, /* parallel analysis */
    CHECK_SILHOUETTE = 1 << 2,
    CHECK_RESAMPLING = 1 << 3,
    CHECK_GAPS = 1 << 4,
    CHECK_VALIDATION = 1 << 5, /* against another variable */
    CHECK_REPLICATION = 1 << 6,
} Check;

/* An option that had a value, whether typed, a default, or settled by the command. */
typedef struct FactArgument {
    const char *name;
    const char *text;
    const char *marked; /* for showing, with mentions of the values that name people */
} FactArgument;

typedef struct FactFeature {
    ColumnId id;
    ColumnId variable;
    const char *name; /* at the time */
} FactFeature;

typedef struct TextList {
    size_t count;
    const char *const *items;
} TextList;

/* How to prepare other data as a step prepared these. Columns go by their names at the time. */
typedef struct Repeat {
    TextList statements; /* without patterns; none if the step cannot be repeated */
    TextList reads;
    TextList makes; /* of any step but one that opens or reshapes a table */
} Repeat;

typedef struct Facts {
    Line marked_line;     /* with mentions of the values that name people; no head if it has none */
    const char **anchors; /* commands, with mentions, that check a replay before this one runs */
    size_t anchor_count;
    uint32_t fingerprint; /* of its result */

    FactArgument *arguments;
    size_t argument_count;
    const char **warnings; /* about its result, with mentions */
    size_t warning_count;
    size_t advice_count; /* how many of the first are about the features themselves */

    /* What it read. */
    uint64_t rows; /* the fingerprint of those in use */
    FactFeature *features;
    size_t feature_count;
    uint64_t preparation; /* a fingerprint of how the features became numbers */
    uint64_t on;          /* the serial of the result whose coordinates it read, or 0 */
    uint64_t subjects[2]; /* those of the results that it judged or applied */
    Lineage read;         /* every column behind what it made */

    /* What it wrote. Its result, and the maker in the id of each of its columns, has a serial that
     * is above the first of these and at most the second. */
    uint64_t serials_before;
    uint64_t serials_after;
    bool opens_table;
    bool writes_columns; /* of the data */
    const void *filter;  /* the identity of the Kept that it made, which may be gone; or NULL */
    bool reshapes;
    const void *const *reshaped_filters; /* those then in force, from the latest back, up to NULL */
    Repeat repeat;

    /* What the command declares as it runs. */
    unsigned checks;
    const char *compared; /* the method that it tried over a range of values, or NULL */
    const char *varied;   /* and the option that took them */
} Facts;

/* These leave a lack of memory marked in the arena. */
Line line_copy(const Line *line, Arena *arena);
Facts facts_copy(const Facts *facts, Arena *arena);

/* For a walk back from a step that reshaped the table: whether `earlier` set the next of the
 * filters then in force. `taken` starts at 0, and counts them. */
bool facts_take_filter(const Facts *reshaping, const Facts *earlier, size_t *taken);

/* The value of an option, or NULL. */
const char *facts_argument(const Facts *facts, const char *name);

/* Whether both read the same numbers, but perhaps in other rows. */
bool facts_same_space(const Facts *first, const Facts *second);

/* Whether every feature of `part` was one of `whole`. */
bool facts_cover_features(const Facts *whole, const Facts *part);

bool facts_have_subject(const Facts *facts, uint64_t serial);
