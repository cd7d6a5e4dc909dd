#include "session/resolve.h"

#include "base/text.h"
#include "session/privacy.h"
#include "session/results.h"
#include "table/selection.h"

#include <string.h>

typedef struct Resolver {
    const State *state;
    Audience audience;
} Resolver;

bool resolve_has_rewordable(const char *text) {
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

static const char *present_text(const Resolver *resolver, const Mention *mention, Arena *arena) {
    const State *state = resolver->state;
    const bool is_public = resolver->audience == AUDIENCE_PUBLIC;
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
    const Resolver *resolver = context;
    const char *text = present_text(resolver, mention, arena);
    const bool is_ours = mention->kind == MENTION_NAME && text == mention->stand_in;
    return resolver->audience == AUDIENCE_PUBLIC && !is_ours && resolve_has_rewordable(text)
               ? mention_text(arena, text)
               : text;
}

const char *resolve_text(const State *state, Audience audience, const char *marked, Arena *arena) {
    return mention_fill(arena, marked, &(Wording){word_mention, &(Resolver){state, audience}});
}

const char *const *resolve_texts(const State *state, const char *const *marked, size_t count,
                                 Arena *arena) {
    const char **texts = ARENA_ARRAY(arena, const char *, count);
    for (size_t index = 0; texts != NULL && index < count; index++) {
        texts[index] = resolve_text(state, AUDIENCE_OWNER, marked[index], arena);
    }
    return texts ?: marked;
}

const char *resolve_prose(const State *state, const Prose *prose, Arena *arena) {
    return resolve_text(state, AUDIENCE_PUBLIC, prose->marked, arena);
}

/* There can be many millions of cells, so they are copied only if one changes. */
static void resolve_cells(const State *state, Audience audience, const Grid *grid, Grid *resolved) {
    for (size_t index = 0; index < grid->marked_count; index++) {
        const MarkedCell *marked = &grid->marked_cells[index];
        const char *text = resolve_text(state, audience, marked->text, resolved->arena);
        if (text_equal(text, grid->cells[marked->cell].text)) {
            continue;
        }
        if (resolved->cells == grid->cells) {
            resolved->cells = ARENA_COPY(resolved->arena, GridCell, grid->cells, grid->cell_count);
        }
        if (resolved->cells == NULL) {
            resolved->cell_count = 0;
            return;
        }
        resolved->cells[marked->cell].text = text;
    }
}

const Grid *resolve_grid(const State *state, Audience audience, const Grid *grid, Arena *arena) {
    static const Grid nothing = {.name = ""};
    Grid *resolved = ARENA_COPY(arena, Grid, grid, 1);
    GridColumn *columns = ARENA_COPY(arena, GridColumn, grid->columns, grid->column_count);
    if (resolved == NULL || columns == NULL) {
        return &nothing;
    }
    resolved->arena = arena;
    resolved->columns = columns;
    if (grid->marked_title != NULL) {
        resolved->title = resolve_text(state, audience, grid->marked_title, arena);
    }
    for (size_t index = 0; index < grid->column_count; index++) {
        if (columns[index].marked != NULL) {
            columns[index].heading = resolve_text(state, audience, columns[index].marked, arena);
        }
    }
    resolve_cells(state, audience, grid, resolved);
    return resolved;
}

Report resolve_report(const State *state, const Report *report, Arena *arena) {
    Report resolved = {.arena = arena};
    for (size_t index = 0; index < report->block_count; index++) {
        Block block = report->blocks[index];
        if (block.marked != NULL) {
            block.text = resolve_text(state, AUDIENCE_PUBLIC, block.marked, arena);
        }
        ARENA_APPEND(arena, resolved.blocks, resolved.block_count, block);
    }
    for (size_t index = 0; index < report->marked_warning_count; index++) {
        report_warn(&resolved, "%s",
                    resolve_text(state, AUDIENCE_PUBLIC, report->marked_warnings[index], arena));
    }
    return resolved;
}

const char *resolve_name(const State *state, const Column *column, Arena *arena) {
    return state_new_name(state, column->variable) == NULL
               ? column->name
               : resolve_text(state, AUDIENCE_OWNER, mention_column(arena, column), arena);
}

const char **resolve_names(const State *state, const ColumnList *columns, Arena *arena) {
    const char **names = ARENA_ARRAY(arena, const char *, columns->count);
    for (size_t index = 0; names != NULL && index < columns->count; index++) {
        names[index] = resolve_name(state, columns->columns[index], arena);
    }
    return names;
}

const char *resolve_typed_name(const State *then, const State *now, const char *typed,
                               Arena *arena) {
    const Column *column;
    Error gone;
    if (typed == NULL || state_find_column(then, typed, &column, &gone) != STATUS_OK) {
        return typed;
    }
    const char *name = resolve_name(now, column, arena);
    return text_equal(name, column->name) ? typed : name;
}

const char *resolve_typed_columns(const State *then, const State *now, const char *typed,
                                  Arena *arena) {
    ColumnList columns;
    Error gone;
    if (typed == NULL || state_select_columns(then, typed, arena, &columns, &gone) != STATUS_OK) {
        return typed;
    }
    BUFFER(text);
    bool changed = false;
    for (size_t index = 0; index < columns.count; index++) {
        const char *name = resolve_name(now, columns.columns[index], arena);
        changed |= !text_equal(name, columns.columns[index]->name);
        buffer_format(text, "%s%s", index > 0 ? "," : "", names_quote(arena, name));
    }
    return changed ? buffer_keep(text, arena) : typed;
}

View resolve_view(const State *then, const State *now, const View *view, Arena *arena) {
    View resolved = *view;
    resolved.x = resolve_typed_name(then, now, view->x, arena);
    resolved.y = resolve_typed_name(then, now, view->y, arena);
    resolved.z = resolve_typed_name(then, now, view->z, arena);
    resolved.color = resolve_typed_name(then, now, view->color, arena);
    resolved.columns = resolve_typed_columns(then, now, view->columns, arena);
    return resolved;
}
