#include "writeup/nouns.h"

#include "base/limits.h"
#include "base/macros.h"
#include "base/text.h"
#include "english.h"
#include "session/resolve.h"

#include <ctype.h>
#include <string.h>

/* Phrases in which the word does not mean a group that was found. */
static const char *const other_senses[] = {"sampling clusters", "strata or clusters",
                                           "cluster without"};

/* ---- Taking */

static Status take_noun(Call *call, const char *option, Arena *arena, Noun *noun) {
    const char *typed = call_text(call, option);
    if (typed == NULL) {
        return STATUS_OK;
    }
    const char *slash = strchr(typed, '/');
    *noun = slash != NULL ? (Noun){arena_slice(arena, typed, (size_t)(slash - typed)), slash + 1}
                          : english_noun(typed, arena);
    TRY(arena_check(arena, call->error));
    if (noun->singular[0] == '\0' || noun->plural[0] == '\0' || isdigit((unsigned char)*typed)) {
        return FAIL(call->error,
                    "%s= takes a noun, such as participants, or its two forms, such as mouse/mice.",
                    option);
    }
    return STATUS_OK;
}

static void note_own(Nouns *nouns, const char *text, Arena *arena) {
    if (text != NULL && resolve_has_rewordable(text)) {
        ARENA_APPEND(arena, nouns->own, nouns->own_count, text);
    }
}

static void note_column(Nouns *nouns, const Column *column, Arena *arena) {
    note_own(nouns, column->name, arena);
    note_own(nouns, column->description, arena);
    for (size_t level = 0; level < size_min(column->level_count, LIMIT_CLUSTERS + 1); level++) {
        note_own(nouns, column->levels[level], arena);
    }
    for (size_t index = 0; index < column->label_count; index++) {
        note_own(nouns, column->labels[index].text, arena);
    }
    for (size_t index = 0; index < column->text_label_count; index++) {
        note_own(nouns, column->text_labels[index].text, arena);
    }
}

static void note_result(Nouns *nouns, const Result *result, Arena *arena) {
    note_own(nouns, result->name, arena);
    for (size_t label = 1; result_partition(result)->cluster_names != NULL &&
                           label <= result_clustering(result)->clusters;
         label++) {
        note_own(nouns, result_partition(result)->cluster_names[label], arena);
    }
    for (size_t axis = 0; axis < result_reduction(result)->coordinates.columns; axis++) {
        note_own(nouns, result_reduction(result)->coordinate_names[axis], arena);
        note_own(nouns, result_reduction(result)->axis_titles[axis], arena);
    }
}

Status nouns_take(Call *call, const Studies *studies, Arena *arena, Nouns *nouns) {
    *nouns = (Nouns){0};
    TRY(take_noun(call, "rows", arena, &nouns->rows));
    TRY(take_noun(call, "features", arena, &nouns->features));
    TRY(take_noun(call, "clusters", arena, &nouns->clusters));
    const bool rewords = nouns->rows.singular != NULL || nouns->features.singular != NULL ||
                         nouns->clusters.singular != NULL;
    for (size_t index = 0; index < COUNT_OF(other_senses); index++) {
        note_own(nouns, other_senses[index], arena);
    }
    for (size_t study = 0; rewords && study < studies->count; study++) {
        const State *state = studies->items[study].account.state;
        note_own(nouns, state->dataset->name, arena);
        for (size_t index = 0; index < state->dataset->table.column_count; index++) {
            note_column(nouns, state->dataset->table.columns[index], arena);
        }
        for (size_t index = 0; index < state->result_count; index++) {
            note_result(nouns, state->results[index].result, arena);
        }
    }
    return arena_check(arena, call->error);
}

/* ---- Sentences */

static bool is_of_word(char byte) {
    return isalnum((unsigned char)byte) || byte == '_' || (byte & 0x80) != 0;
}

/* Not so in row_id, row.1, features.csv, rows=3, or a "row" in quotes. */
static bool stands_alone(const char *text, const char *start, const char *end) {
    const char before = *(start > text ? start - 1 : " ");
    return !is_of_word(before) && strchr("\"`./=", before) == NULL && !is_of_word(*end) &&
           *end != '=' && !(*end == '.' && is_of_word(end[1]));
}

/* A name that is just the word could be either in a sentence, so there it takes a mention. */
static bool is_own(const Nouns *nouns, const char *text, const char *start, const char *end) {
    for (size_t index = 0; index < nouns->own_count; index++) {
        const char *own = nouns->own[index];
        const size_t length = strlen(own);
        const size_t word = (size_t)(end - start);
        if (text_equal(own, text)) {
            return true;
        }
        for (size_t lead = 0;
             length > word && lead <= size_min(length - word, (size_t)(start - text)); lead++) {
            const char *place = start - lead;
            if (strncmp(place, own, length) == 0 && !is_of_word(place[length]) &&
                (place == text || !is_of_word(place[-1]))) {
                return true;
            }
        }
    }
    return false;
}

static void mend_article(Buffer *said, const char *noun) {
    const char *text = buffer_text(said);
    const size_t length = said->length;
    if (text_ends_with(text, "a ") && (length == 2 || !is_of_word(text[length - 3]))) {
        buffer_truncate(said, length - 1);
        buffer_format(said, "%s ", english_article(noun) + 1);
    }
}

/* If `usual` or its plural is the word at `start`, says `noun` for it and gives its end. */
static const char *replace(const Nouns *nouns, const char *text, const char *start,
                           const char *usual, const Noun *noun, Buffer *said) {
    const size_t length = strlen(usual);
    if (noun->singular == NULL || tolower((unsigned char)*start) != *usual ||
        strncmp(start + 1, usual + 1, length - 1) != 0) {
        return NULL;
    }
    const bool plural = start[length] == 's';
    const char *end = start + length + plural;
    if (!stands_alone(text, start, end) || is_own(nouns, text, start, end)) {
        return NULL;
    }

    const char *word = plural ? noun->plural : noun->singular;
    const bool capital = *start != *usual && !isupper((unsigned char)word[1]);
    mend_article(said, word);
    buffer_format(said, "%c%s", capital ? toupper((unsigned char)*word) : *word, word + 1);
    if (plural && *end == '\'' && !text_ends_with(word, "s")) {
        buffer_add(said, "'s");
        end++;
    }
    return end;
}

/* A "column" keeps its word, since it may be an outcome, or a part of a printed table. */
static const char *reword_between(void *context, const char *text, Arena *arena) {
    const Nouns *nouns = context;
    BUFFER(said);
    for (const char *cursor = text; *cursor != '\0';) {
        const char *end = replace(nouns, text, cursor, "row", &nouns->rows, said)
                              ?: replace(nouns, text, cursor, "feature", &nouns->features, said)
 ?: replace(nouns, text, cursor, "cluster", &nouns->clusters, said);
        buffer_append(said, cursor, end == NULL);
        cursor = end ?: cursor + 1;
    }
    return buffer_keep(said, arena);
}

const char *nouns_reword(const Nouns *nouns, const char *marked, Arena *arena) {
    if (marked == NULL || !resolve_has_rewordable(marked)) {
        return marked != NULL ? mention_plain(arena, marked) : NULL;
    }
    Nouns context = *nouns;
    return mention_fill(arena, marked, &(Wording){.context = &context, .between = reword_between});
}

/* ---- Tables and figures */

const Grid *nouns_reword_grid(const Nouns *nouns, const Grid *grid, Arena *arena) {
    Grid *copy = ARENA_COPY(arena, Grid, grid, 1);
    GridColumn *columns = ARENA_COPY(arena, GridColumn, grid->columns, grid->column_count);
    GridCell *cells = ARENA_COPY(arena, GridCell, grid->cells, grid->cell_count);
    if (copy == NULL || columns == NULL || cells == NULL) {
        return grid;
    }
    for (size_t index = 0; index < grid->column_count; index++) {
        columns[index].heading = nouns_reword(nouns, columns[index].heading, arena);
    }
    for (size_t index = 0; index < grid->cell_count; index++) {
        cells[index].text = nouns_reword(nouns, cells[index].text, arena);
    }
    copy->title = nouns_reword(nouns, grid->title, arena);
    copy->columns = columns;
    copy->cells = cells;
    return copy;
}

static Figure *reword_figure(const Nouns *nouns, const Figure *figure, Arena *arena) {
    Figure *copy = ARENA_COPY(arena, Figure, figure, 1);
    Figure **panels = ARENA_ARRAY(arena, Figure *, figure->panel_count + 1);
    if (copy == NULL || panels == NULL) {
        return NULL;
    }
    const char **const texts[] = {&copy->title, &copy->x.label, &copy->y.label,     &copy->z.label,
                                  &copy->note,  &copy->warning, &copy->legend_title};
    for (size_t index = 0; index < COUNT_OF(texts); index++) {
        *texts[index] = nouns_reword(nouns, *texts[index], arena);
    }
    for (size_t index = 0; index < figure->panel_count; index++) {
        panels[index] = reword_figure(nouns, figure->panels[index], arena) ?: figure->panels[index];
    }
    copy->panels = panels;
    return copy;
}

const Figure *nouns_reword_figure(const Nouns *nouns, const Figure *figure, Arena *arena) {
    return reword_figure(nouns, figure, arena) ?: figure;
}
