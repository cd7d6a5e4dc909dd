#include "../explorer.h"

#include "../../editor.h"
#include "base/limits.h"
#include "base/macros.h"
#include "base/text.h"
#include "session/script.h"
#include "shell/completion.h"
#include "shell/usage.h"

#include <stdlib.h>
#include <string.h>

#include <readline/history.h>
#include <readline/readline.h>

enum {
    PASTE_PATIENCE_MILLISECONDS = 2000,
    MOST_MATCH_LINES = 6,
};

/* readline's hooks carry no context. It reads only what is put here, and draws nothing itself. */
static struct {
    Prompt *prompt;
    const char *bytes;
    char *line;
    bool entered;
} feed = {.bytes = ""};

static int next_byte(FILE *stream UNUSED) {
    return *feed.bytes != '\0' ? (unsigned char)*feed.bytes++ : KEY_CONTROL('g');
}

static int has_bytes(void) {
    return *feed.bytes != '\0';
}

static void draw_nothing(void) {
}

static void take_line(char *line) {
    feed.line = line;
    feed.entered = true;
}

static void note_matches(char **matches, int count, int longest UNUSED) {
    for (int index = 1; index <= count; index++) {
        buffer_format(&feed.prompt->matches, "%s  ", matches[index]);
    }
}

void prompt_start(Explorer *explorer) {
    feed.prompt = &explorer->prompt;
    editor_start(explorer->engine);
    rl_outstream = fopen("/dev/null", "we");
    rl_prep_term_function = NULL;
    rl_deprep_term_function = NULL;
    rl_getc_function = next_byte;
    rl_input_available_hook = has_bytes;
    rl_redisplay_function = draw_nothing;
    rl_completion_display_matches_hook = note_matches;
    rl_variable_bind("show-all-if-ambiguous", "on");
}

/* `save mine` means mine.aster. With no name, or an ending alone, the file is named after the data;
 * where it might be of the data's own kind, the name says that it holds results. */
static const char *with_file_name(const Explorer *explorer, const char *text, Arena *arena) {
    const Command *command = completion_command(engine_language(explorer->engine), text, arena);
    const char *name = text + strspn(text, " ");
    name += strcspn(name, " ");
    name += strspn(name, " ");
    const Dataset *dataset = explorer_state(explorer)->dataset;
    if (command == NULL || command->options == NULL ||
        command->options->type != OPTION_OUTPUT_FILE || name[strcspn(name, " ;#=\"")] != '\0' ||
        strchr(text, ';') != NULL) {
        return text;
    }

    const char *const *endings = command->options->choices;
    const char *ending =
        name[0] != '\0'
            ? NULL
            : arena_format(arena, "%s%s", endings[1] != NULL ? "-results" : "", endings[0]);
    for (const char *const *each = endings; *each != NULL; each++) {
        ending = text_equal(name, *each) ? name : ending;
    }
    if (ending != NULL && dataset != NULL) {
        const char *file =
            arena_format(arena, "%.*s%s", (int)strcspn(dataset->name, "."), dataset->name, ending);
        return arena_format(arena, "%s %s", command->name,
                            script_protect_dollars(arena, script_quote(arena, file)));
    }
    return ending == NULL && strchr(name, '.') == NULL && !text_equal(name, "-")
               ? arena_format(arena, "%s%s", text, endings[0])
               : text;
}

void prompt_run(Explorer *explorer, const char *typed) {
    SCRATCH(scratch);
    const char *text = with_file_name(explorer, typed, scratch);
    editor_remember(text);
    explorer_submit(explorer, &(Submission){.text = text});
}

void prompt_open(Explorer *explorer, const char *label, const char *text, PromptAnswer answer) {
    prompt_close(explorer);
    explorer->prompt.open = true;
    explorer->prompt.answer = answer;
    rl_callback_handler_install(label, take_line);
    rl_insert_text(text);
}

void prompt_open_command(Explorer *explorer, const char *text) {
    prompt_open(explorer, ": ", text, prompt_run);
}

void prompt_offer(Explorer *explorer, const char *command) {
    if (text_ends_with(command, " ") || text_ends_with(command, "=")) {
        prompt_open_command(explorer, command);
    } else {
        explorer_run(explorer, "%s", command);
    }
}

void prompt_close(Explorer *explorer) {
    if (explorer->prompt.open) {
        editor_abandon_line();
    }
    explorer->prompt.open = false;
    buffer_free(&explorer->prompt.matches);
}

static void type_bytes(Explorer *explorer, const char *bytes) {
    feed.bytes = bytes;
    feed.entered = false;
    while (has_bytes() && !feed.entered) {
        rl_callback_read_char();
    }
    feed.bytes = "";

    if (feed.entered) {
        prompt_close(explorer);
        if (feed.line != NULL) {
            explorer->prompt.answer(explorer, feed.line);
        }
        free(feed.line);
    }
}

/* Esc with one of these letters straight after it is Alt and that letter. */
static int handle_escape(Explorer *explorer) {
    const int next = terminal_key(&explorer->terminal, 0);
    if (next == KEY_BACKSPACE || (next > 0 && next < KEY_MIN && strchr("bfd\177", next) != NULL)) {
        type_bytes(explorer, (const char[]){KEY_ESCAPE, (char)(next < KEY_MIN ? next : '\177'), 0});
        return KEY_NOTHING;
    }
    prompt_close(explorer);
    return next;
}

/* curses has turned sequences into keys, and readline wants them back. */
static void type_special(Explorer *explorer, int key) {
    static const struct {
        int key;
        const char *bytes;
    } usual[] = {
        {KEY_UP, "\033[A"}, {KEY_DOWN, "\033[B"}, {KEY_RIGHT, "\033[C"},   {KEY_LEFT, "\033[D"},
        {KEY_HOME, "\001"}, {KEY_END, "\005"},    {KEY_BACKSPACE, "\177"}, {KEY_ENTER, "\r"},
    };
    for (size_t index = 0; index < COUNT_OF(usual); index++) {
        if (usual[index].key == key) {
            type_bytes(explorer, usual[index].bytes);
            return;
        }
    }
    if (key == KEY_DC) {
        rl_delete(rl_point < rl_end, 0);
        return;
    }
    char *bytes = keybound(key, 0);
    int kind = ISKMAP;
    if (bytes != NULL && rl_function_of_keyseq(bytes, NULL, &kind) != NULL && kind == ISFUNC) {
        type_bytes(explorer, bytes);
    }
    free(bytes);
}

int prompt_handle_key(Explorer *explorer, int key) {
    const bool erases = key == KEY_BACKSPACE || key == '\177' || key == KEY_CONTROL('h');
    buffer_truncate(&explorer->prompt.matches, 0);

    if (key == KEY_ESCAPE) {
        return handle_escape(explorer);
    }
    if (erases && rl_end == 0 && !RL_ISSTATE(RL_STATE_ISEARCH)) {
        prompt_close(explorer);
    } else if (key >= KEY_MIN) {
        type_special(explorer, key);
    } else {
        type_bytes(explorer, (const char[]){(char)key, 0});
    }
    return KEY_NOTHING;
}

void prompt_read_paste(Explorer *explorer, Buffer *pasted) {
    int previous = 0;
    for (int key;
         (key = terminal_key(&explorer->terminal, PASTE_PATIENCE_MILLISECONDS)) != KEY_PASTE_END &&
         key != KEY_NOTHING;
         previous = key) {
        const char byte = (char)(key == '\r' ? '\n' : key);
        const bool is_text = key >= ' ' ? key < KEY_MIN : byte == '\n' || byte == '\t';
        if (is_text && !(key == '\n' && previous == '\r') && pasted->length < LIMIT_SCRIPT_BYTES) {
            buffer_append(pasted, &byte, 1);
        }
    }
}

void prompt_insert(Explorer *explorer, const char *text) {
    if (!explorer->prompt.open) {
        prompt_open_command(explorer, "");
    }
    rl_insert_text(text);
}

/* Above the line: what Tab found, or else how the command being typed is used. */
static void draw_aid(Explorer *explorer, Area line) {
    SCRATCH(scratch);
    const Area screen = explorer->screen;
    const Command *command =
        completion_command(engine_language(explorer->engine), rl_line_buffer, scratch);
    Page page = {.arena = scratch, .width = (size_t)screen.width, .ascii = screen.style.ascii};

    if (explorer->prompt.matches.length > 0) {
        page_add_words(&page, TONE_HEADING, "  ", buffer_text(&explorer->prompt.matches));
    } else if (command != NULL && explorer->prompt.answer == prompt_run) {
        page_add_words(&page, TONE_HEADING, "  ", usage_line(command, scratch));
        page_add_line(&page, TONE_FAINT,
                      arena_format(scratch, "  e.g. %s", usage_example(command)));
        if (strstr(usage_line(command, scratch), "COLS") != NULL) {
            page_add_line(&page, TONE_FAINT,
                          "  COLS are names, first:last, patterns such as Q*, or -name");
        }
        const char *named = with_file_name(explorer, rl_line_buffer, scratch);
        if (named != rl_line_buffer) {
            page_add_line(&page, TONE_COMMAND, arena_format(scratch, "  Enter runs: %s", named));
        }
    }
    const int height = int_min((int)size_min(page.line_count, MOST_MATCH_LINES), line.top);
    const Area aid = area_part(screen, 0, line.top - height, screen.width, height);
    paint_fill(aid, PEN_PLAIN);
    paint_page(aid, &page, 0);
}

static void add_shown(Buffer *shown, const char *begin, const char *end, Area line) {
    while (begin < end) {
        if (*begin == '\n') {
            buffer_add(shown, area_glyph(line, "↵", ";"));
            begin++;
        } else {
            text_add_character(shown, text_next_safe(&begin, line.style.ascii));
        }
    }
}

void prompt_draw(Explorer *explorer, Area line) {
    draw_aid(explorer, line);
    const Area room =
        paint_text(line, PEN_FOCUS, rl_display_prompt != NULL ? rl_display_prompt : "");

    BUFFER(shown);
    add_shown(shown, rl_line_buffer, rl_line_buffer + rl_point, line);
    int cursor = (int)text_width(buffer_text(shown));
    add_shown(shown, rl_line_buffer + rl_point, rl_line_buffer + rl_end, line);

    /* A long line scrolls by half a screen, so that typing seldom redraws it. */
    const int leap = int_max(1, room.width / 2);
    const char *text = buffer_text(shown);
    for (int hidden = cursor < room.width - 1 ? 0 : (cursor / leap - 1) * leap;
         hidden > 0 && *text;) {
        const int width = (int)text_character_width(text_next_safe(&text, false));
        hidden -= width;
        cursor -= width;
    }
    paint_text(room, PEN_PLAIN, text);
    wmove(stdscr, line.top, int_min(room.left + cursor, line.width - 1));
}
