/* Where a table starts in its file, and which rows are its header. */
#pragma once

#include "excerpt.h"

typedef struct Layout {
    size_t skipped_lines;
    size_t skipped_records;
    const Record *header;
    size_t header_rows;
    size_t data_line; /* the first below the header */
    size_t width;
    bool has_row_names; /* R's way: the header is one name short */
    bool is_qualtrics;
    const char *recurring_name; /* that casts doubt on a header which was guessed, or NULL */
} Layout;

/* The excerpt must not be empty. What the options give is taken as it is. */
Layout layout_decide(const Excerpt *excerpt, const Head *head, const Dialect *dialect,
                     const ReadOptions *options);

/* A column's name and description (or NULL) as the header has them. The name may be "". */
void layout_name(const Layout *layout, size_t column, Arena *arena, const char **name,
                 const char **description);
