#include "session/retell.h"

#include "base/text.h"
#include "session/privacy.h"
#include "session/results.h"
#include "table/selection.h"

#include <string.h>

typedef struct Retelling {
    const State *state;
    Audience audience;
} Retelling;

bool retell_could_be_reworded(const char *text) {
    return strcasestr(text, "row") != NULL || strcasestr(text, "feature") != NULL ||
           strcasestr(text, "cluster") != NULL;
}

static const char *present_cluster(const State *state, const Mention *mention, Arena *arena) {
    const uint64_t serial = column_id_maker(mention->variable);
    const Result *result = results_by_serial(state, serial);
    return result != NULL ? results_cluster_name(state, result,
                                                 mention->variable - column_id(serial, 0), arena)
                          : mention->text;
}

static const char *present_text(const Retelling *retelling, const Mention *mention, Arena *arena) {
    const State *state = retelling->state;
    const bool is_public = retelling->audience == AUDIENCE_PUBLIC;
    if (mention->kind == MENTION_NAME) {
        const char *usual =
            is_public && mention->stand_in[0] != '\0' ? mention->stand_in : mention->text;
        return state_new_name(state, mention->variable) ?: results_axis_name(state, mention->variable) ?: usual;
    }
    if (mention->kind == MENTION_CLUSTER) { /* an exported table keeps the labels that it showed */
        return is_public ? present_cluster(state, mention, arena) : mention->text;
    }
    if (mention->kind == MENTION_TEXT || !is_public || privacy_allows(state, mention->variable)) {
        return mention->text;
    }
    return mention->stand_in[0] != '\0' ? mention->stand_in : "[withheld]";
}

static const char *word_mention(void *context, const Mention *mention, Arena *arena) {
    const Retelling *retelling = context;
    const char *text = present_text(retelling, mention, arena);
    const bool is_ours = mention->kind == MENTION_NAME && text == mention->stand_in;
    return retelling->audience == AUDIENCE_PUBLIC && !is_ours && retell_could_be_reworded(text)
               ? mention_text(arena, text)
               : text;
}

const char *retell_text(const State *state, Audience audience, const char *marked, Arena *arena) {
    return mention_fill(arena, marked, &(Wording){word_mention, &(Retelling){state, audience}});
}

const char *const *retell_texts(const State *state, const char *const *marked, size_t count,
                                Arena *arena) {
    const char **texts = ARENA_ARRAY(arena, const char *, count);
    for (size_t index = 0; texts != NULL && index < count; index++) {
        texts[index] = retell_text(state, AUDIENCE_OWNER, marked[index], arena);
    }
    return texts ?: marked;
}

const char *retell_prose(const State *state, const Prose *prose, Arena *arena) {
    return retell_text(state, AUDIENCE_PUBLIC, prose->marked, arena);
}

/* There can be many millions of cells, so they are copied only if one changes. */
static void retell_cells(const State *state, Audience audience, const Grid *grid, Grid *retold) {
    for (size_t index = 0; index < grid->marked_count; index++) {
        const MarkedCell *marked = &grid->marked_cells[index];
        const char *text = retell_text(state, audience, marked->text, retold->arena);
        if (text_equal(text, grid->cells[marked->cell].text)) {
            continue;
        }
        if (retold->cells == grid->cells) {
            retold->cells = ARENA_COPY(retold->arena, GridCell, grid->cells, grid->cell_count);
        }
        if (retold->cells == NULL) {
            retold->cell_count = 0;
            return;
        }
        retold->cells[marked->cell].text = text;
    }
}

const Grid *retell_grid(const State *state, Audience audience, const Grid *grid, Arena *arena) {
    static const Grid nothing = {.name = ""};
    Grid *retold = ARENA_COPY(arena, Grid, grid, 1);
    GridColumn *columns = ARENA_COPY(arena, GridColumn, grid->columns, grid->column_count);
    if (retold == NULL || columns == NULL) {
        return &nothing;
    }
    retold->arena = arena;
    retold->columns = columns;
    if (grid->marked_title != NULL) {
        retold->title = retell_text(state, audience, grid->marked_title, arena);
    }
    for (size_t index = 0; index < grid->column_count; index++) {
        if (columns[index].marked != NULL) {
            columns[index].heading = retell_text(state, audience, columns[index].marked, arena);
        }
    }
    retell_cells(state, audience, grid, retold);
    return retold;
}

Report retell_report(const State *state, const Report *report, Arena *arena) {
    Report retold = {.arena = arena};
    for (size_t index = 0; index < report->block_count; index++) {
        Block block = report->blocks[index];
        if (block.marked != NULL) {
            block.text = retell_text(state, AUDIENCE_PUBLIC, block.marked, arena);
        }
        ARENA_APPEND(arena, retold.blocks, retold.block_count, block);
    }
    for (size_t index = 0; index < report->marked_warning_count; index++) {
        report_warn(&retold, "%s",
                    retell_text(state, AUDIENCE_PUBLIC, report->marked_warnings[index], arena));
    }
    return retold;
}

const char *retell_name(const State *state, const Column *column, Arena *arena) {
    return state_new_name(state, column->variable) == NULL
               ? column->name
               : retell_text(state, AUDIENCE_OWNER, mention_column(arena, column), arena);
}

const char **retell_names(const State *state, const ColumnList *columns, Arena *arena) {
    const char **names = ARENA_ARRAY(arena, const char *, columns->count);
    for (size_t index = 0; names != NULL && index < columns->count; index++) {
        names[index] = retell_name(state, columns->columns[index], arena);
    }
    return names;
}

const char *retell_typed_name(const State *then, const State *now, const char *typed,
                              Arena *arena) {
    const Column *column;
    Error gone;
    if (typed == NULL || state_find_column(then, typed, &column, &gone) != STATUS_OK) {
        return typed;
    }
    const char *name = retell_name(now, column, arena);
    return text_equal(name, column->name) ? typed : name;
}

const char *retell_typed_columns(const State *then, const State *now, const char *typed,
                                 Arena *arena) {
    ColumnList columns;
    Error gone;
    if (typed == NULL || state_select_columns(then, typed, arena, &columns, &gone) != STATUS_OK) {
        return typed;
    }
    BUFFER(text);
    bool changed = false;
    for (size_t index = 0; index < columns.count; index++) {
        const char *name = retell_name(now, columns.columns[index], arena);
        changed |= !text_equal(name, columns.columns[index]->name);
        buffer_format(text, "%s%s", index > 0 ? "," : "", names_quote(arena, name));
    }
    return changed ? buffer_keep(text, arena) : typed;
}

View retell_view(const State *then, const State *now, const View *view, Arena *arena) {
    View retold = *view;
    retold.x = retell_typed_name(then, now, view->x, arena);
    retold.y = retell_typed_name(then, now, view->y, arena);
    retold.z = retell_typed_name(then, now, view->z, arena);
    retold.color = retell_typed_name(then, now, view->color, arena);
    retold.columns = retell_typed_columns(then, now, view->columns, arena);
    return retold;
}
