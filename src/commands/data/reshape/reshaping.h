/* What the commands that make a new table from the present one share. */
#pragma once

#include "shell/call.h"
#include "table/reshape.h"

#define OPTION_ANONYMOUS                                                                           \
    {                                                                                              \
        "anonymous", OPTION_CHOICE, "Number the new columns, as is done if names= holds people",   \
            .choices = CHOICES("no", "yes"), .folded = true                                        \
    }

/* A table in the making, and the present columns that go into it. */
typedef struct Reshaped {
    size_t rows;
    Column **columns;
    size_t count;
    const Column **read;
    size_t read_count;
    const Column *label; /* one of the new columns, or NULL */
} Reshaped;

/* These leave a lack of memory marked in the call's arena. */
void reshaping_add(Call *call, Reshaped *reshaped, Column *column);
void reshaping_note_read(Call *call, Reshaped *reshaped, const ColumnList *columns);

/* Begins a table with a row for each combination of the keys among these of the kept rows. */
MUST_CHECK Status reshaping_begin(Call *call, const ColumnList *keys, RowSet rows, Arena *arena,
                                  Numbering *groups, Reshaped *reshaped);

/* How many of those rows are in none of the groups, which draws a warning. */
size_t reshaping_warn_ungrouped(Call *call, const ColumnList *keys, RowSet rows,
                                const Numbering *groups);

/* Fails if a table of this size is beyond the limits. */
MUST_CHECK Status reshaping_require_room(Call *call, size_t rows, size_t columns, const char *cure);

/* Whether the new columns get numbers in place of the values of `names`, since a report cannot
 * withhold the name of a column. Settles OPTION_ANONYMOUS if those name people. */
bool reshaping_is_anonymous(Call *call, const Column *names);
void reshaping_tell_of_anonymity(Call *call, const Column *names);

/* Puts the table in the present one's place, whose name it takes with `how` after it. Reports the
 * keys rows and names. */
MUST_CHECK Status reshaping_finish(Call *call, const Reshaped *reshaped, const char *how);
