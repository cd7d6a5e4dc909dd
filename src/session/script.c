#include "session/script.h"

#include "base/file.h"
#include "base/limits.h"
#include "base/path.h"
#include "base/text.h"
#include "base/version.h"
#include "session/fingerprint.h"
#include "table/selection.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static const char format_line[] = "# asterism script, format ";

static bool is_plain(const char *text) {
    for (const char *cursor = text; *cursor != '\0'; cursor++) {
        const unsigned char byte = (unsigned char)*cursor;
        if (byte >= 0x80 || (!isalnum(byte) && strchr("_.:/+-", byte) == NULL)) {
            return false;
        }
    }
    return *text != '\0';
}

const char *script_quote(Arena *arena, const char *text) {
    if (is_plain(text)) {
        return arena_text(arena, text);
    }
    BUFFER(quoted);
    buffer_add(quoted, "\"");
    for (const char *cursor = text; *cursor != '\0'; cursor++) {
        const unsigned char byte = (unsigned char)*cursor;
        if (byte == '\n' || byte == '\t') {
            buffer_add(quoted, byte == '\n' ? "\\n" : "\\t");
        } else if (byte < ' ' || byte == 0x7f) {
            buffer_format(quoted, "\\x%02x", byte);
        } else {
            buffer_add(quoted, byte == '"' || byte == '\\' ? "\\" : "");
            buffer_append(quoted, cursor, 1);
        }
    }
    buffer_add(quoted, "\"");
    return buffer_keep(quoted, arena);
}

const char *script_quote_name(Arena *arena, const char *name) {
    return names_quote(arena, name);
}

const char *script_line(Arena *arena, const Line *line, const char *folder) {
    if (line->path == NULL) {
        return arena_format(arena, "%s%s", line->head, line->tail);
    }
    const char *path = folder != NULL ? path_relative(arena, folder, line->path) : line->path;
    return arena_format(arena, "%s%s%s", line->head, script_quote(arena, path), line->tail);
}

const char *script_protect_dollars(Arena *arena, const char *line) {
    BUFFER(protected);
    for (const char *cursor = line; *cursor != '\0'; cursor++) {
        const bool before_name = isalpha((unsigned char)cursor[1]) || cursor[1] == '_';
        const bool seems_escaped = cursor > line && cursor[-1] == '\\';
        if (*cursor == '$' && (before_name || seems_escaped)) {
            buffer_add(protected, "\\");
        }
        buffer_append(protected, cursor, 1);
    }
    return buffer_keep(protected, arena);
}

/* A script in the making. */
typedef struct Draft {
    Arena *arena;
    const char *folder;
    const Wording *wording; /* NULL to leave every value as it was typed */
    bool has_fingerprints;
    bool has_parts; /* an empty line comes before each table */
    uint64_t recipe;
    const char **lines;
    size_t count;
} Draft;

static void add_line(Draft *draft, const char *marked) {
    const char *line = script_protect_dollars(draft->arena, marked);
    ARENA_APPEND(draft->arena, draft->lines, draft->count,
                 mention_fill(draft->arena, line, draft->wording));
}

/* In a script to hand on, a folder that would show whose files these are is left to the wording. */
static const char *line_to_show(const Draft *draft, const Line *line) {
    Arena *arena = draft->arena;
    if (draft->wording == NULL || line->path == NULL ||
        !path_shows_owner(arena, draft->folder, line->path)) {
        return script_line(arena, line, draft->folder);
    }
    const char *path =
        arena_format(arena, "%s/%s", mention_folder(arena, path_folder(arena, line->path)),
                     path_name(line->path));
    return script_line(arena, &(Line){line->head, path, line->tail}, NULL);
}

static void add_command(Draft *draft, const Step *step) {
    const Facts *facts = &step->facts;
    const char *line = script_line(draft->arena, &step->line, draft->folder);
    for (size_t index = 0; index < facts->anchor_count; index++) {
        add_line(draft, facts->anchors[index]);
    }
    if (step->changes) {
        draft->recipe = fingerprint_extend_recipe(draft->recipe, line);
    }
    line = line_to_show(draft, facts->marked_line.head != NULL ? &facts->marked_line : &step->line);
    if (draft->has_fingerprints && step->result_serial != 0) {
        line = arena_format(draft->arena, "%s " FINGERPRINT_OPTION "=%s", line,
                            fingerprint_text(draft->arena, draft->recipe, facts->fingerprint));
    }
    add_line(draft, line);
}

static void add_steps(Draft *draft, const History *history) {
    for (size_t index = 0; index < history->count; index++) {
        const Step *step = &history->steps[index];
        if (index > 0 && step->origin != step[-1].origin) {
            draft->recipe = 0;
        }
        if (draft->has_parts && (index == 0 || step->facts.opens_table)) {
            add_line(draft, "");
        }
        if (step->prelude != NULL) {
            draft->recipe = fingerprint_extend_recipe(draft->recipe, step->prelude);
            add_line(draft, step->prelude);
        }
        if (!history_is_superseded(history, index)) {
            add_command(draft, step);
            if (step->postlude != NULL) {
                add_line(draft, step->postlude);
            }
        }
    }
}

const char **script_lines(const History *history, const char *folder, Arena *arena, size_t *count) {
    Draft draft = {.arena = arena, .folder = folder};
    add_steps(&draft, history);
    *count = draft.count;
    return draft.lines;
}

static size_t write_draft(Buffer *script, const History *history, Draft draft) {
    SCRATCH(scratch);
    draft.arena = scratch;
    draft.has_parts = true;
    add_steps(&draft, history);

    buffer_format(script, "%s%d, written by asterism %s\n", format_line, SCRIPT_FORMAT,
                  ASTERISM_VERSION);
    size_t commands = 0;
    for (size_t index = 0; index < draft.count; index++) {
        buffer_format(script, "%s\n", draft.lines[index]);
        commands += draft.lines[index][0] != '\0';
    }
    script->failed |= scratch->refused_size != 0;
    return commands;
}

size_t script_write(Buffer *script, const History *history, const char *folder) {
    return write_draft(script, history, (Draft){.folder = folder, .has_fingerprints = true});
}

void script_write_public(Buffer *script, const History *history, const char *folder,
                         const Wording *wording) {
    write_draft(script, history, (Draft){.folder = folder, .wording = wording});
}

Status script_read(const char *path, Arena *arena, const char **text, Error *error) {
    Bytes bytes;
    TRY(file_read(path, LIMIT_SCRIPT_BYTES, arena, &bytes, error));
    if (strlen(bytes.data) < bytes.size) {
        return FAIL(error, "%s is not a script: it holds zero bytes. Save it as UTF-8 text.", path);
    }
    *text = bytes.data;
    return STATUS_OK;
}

Status script_check_format(const char *text, Error *error) {
    if (text_starts_with(text, "#!") && strchr(text, '\n') != NULL) {
        text = strchr(text, '\n') + 1;
    }
    if (!text_starts_with(text, format_line)) {
        return STATUS_OK;
    }
    const long format = strtol(text + strlen(format_line), NULL, 10);
    if (format <= SCRIPT_FORMAT) {
        return STATUS_OK;
    }
    return FAIL(error,
                "This script is in format %ld, and asterism %s reads formats up to %d. Use a newer "
                "asterism.",
                format, ASTERISM_VERSION, SCRIPT_FORMAT);
}
