/* The start page: work to recover, samples, lessons and the files in this folder. */
#include "explorer.h"

#include "base/macros.h"
#include "base/path.h"
#include "base/text.h"
#include "base/version.h"
#include "session/script.h"
#include "table/samples.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    RECENT_LEFTOVERS = 3,
    INTRODUCTION_LINES = 2,
};

static const char recover_verb[] = "recover ";

static void add_heading(List *list, const char *heading) {
    if (list->count > 0) {
        list_add(list, (ListItem){.label = ""});
    }
    list_add(list, (ListItem){.label = heading});
}

static void add_leftovers(List *list, const char *heading, const Leftover *leftovers, size_t begin,
                          size_t end) {
    SCRATCH(scratch);
    for (size_t index = begin; index < end; index++) {
        if (index == begin) {
            add_heading(list, heading);
        }
        const char *command =
            arena_format(scratch, "%s%s", recover_verb, path_name(leftovers[index].path));
        list_add(list, (ListItem){leftovers[index].name,
                                  journal_describe(&leftovers[index], scratch), NULL, command});
    }
}

static void add_samples(List *list) {
    SCRATCH(scratch);
    add_heading(list, "Samples");
    for (const BundledTable *sample = samples; sample->name != NULL; sample++) {
        list_add(list, (ListItem){sample->name, sample->description, NULL,
                                  arena_format(scratch, "open sample:%s%s%s", sample->name,
                                               sample->items != NULL ? "; use " : "",
                                               sample->items ?: "")});
    }
}

static void add_lessons(List *list) {
    SCRATCH(scratch);
    size_t count;
    const LessonFile *files = lesson_files(scratch, &count);
    add_heading(list, "Lessons");
    for (size_t index = 0; index < count; index++) {
        const char *command = arena_format(scratch, "lesson %zu", index + 1);
        list_add(list, (ListItem){command, files[index].title, NULL, command});
    }
}

static int can_be_opened(const struct dirent *entry) {
    static const char *const extensions[] = {".csv", ".tsv", ".tab",  ".txt",  ".dat",  ".gz",
                                             ".sav", ".dta", ".zsav", ".xlsx", ".aster"};
    bool known = false;
    for (size_t index = 0; index < COUNT_OF(extensions); index++) {
        known |= text_ends_with(entry->d_name, extensions[index]);
    }
    return known && entry->d_name[0] != '.' && entry->d_type != DT_DIR;
}

static void add_files(List *list) {
    SCRATCH(scratch);
    struct dirent **entries = NULL;
    const int count = scandir(".", &entries, can_be_opened, versionsort);
    for (int index = 0; index < count; index++) {
        const char *name = entries[index]->d_name;
        const bool is_script = text_ends_with(name, ".aster");
        if (index == 0) {
            add_heading(list, "In this folder");
        }
        list_add(list, (ListItem){name, is_script ? "a script" : NULL, NULL,
                                  arena_format(scratch, "%s %s", is_script ? "source" : "open",
                                               script_quote(scratch, name))});
        free(entries[index]);
    }
    free(entries);
}

void start_refresh(Explorer *explorer) {
    List *list = &explorer->start;
    SCRATCH(scratch);
    size_t count;
    const Leftover *leftovers = journal_leftovers(scratch, &count);

    list_clear(list);
    add_leftovers(list, "Work to recover", leftovers, 0, size_min(count, RECENT_LEFTOVERS));
    add_samples(list);
    add_files(list);
    add_lessons(list);
    add_leftovers(list, "Older work to recover", leftovers, RECENT_LEFTOVERS, count);
}

static void draw(Explorer *explorer, Area frame, Area heading) {
    const Area inside = area_part(frame, 2, 1, frame.width - 4, frame.height - 2);
    paint_text(heading, PEN_FAINT, ASTERISM_VERSION " ");
    paint_text(inside, PEN_FAINT,
               "Reduce a table, cluster it, and learn whether the groups are real.");
    list_draw(&explorer->start,
              area_part(inside, 0, INTRODUCTION_LINES, inside.width, inside.height));
    if (explorer->start.top + (size_t)inside.height < explorer->start.count + INTRODUCTION_LINES) {
        paint_footer(frame, PEN_FOCUS, area_glyph(frame, "↓ more", "more below"), true);
    }
}

static void move_selection(Explorer *explorer, int steps) {
    list_move(&explorer->start, steps);
}

static void choose(Explorer *explorer, int argument UNUSED) {
    const ListItem *item = list_selected(&explorer->start);
    if (item != NULL) {
        explorer_run(explorer, "%s", item->value);
    }
}

static void click(Explorer *explorer, int column UNUSED, int line) {
    if (list_point(&explorer->start, line - 1 - INTRODUCTION_LINES)) {
        choose(explorer, 0);
    }
}

static void discard(Explorer *explorer, const char *name) {
    SCRATCH(scratch);
    unlink(path_resolve(scratch, path_state_folder(scratch), name));
    start_refresh(explorer);
}

static void ask_to_discard(Explorer *explorer, int argument UNUSED) {
    const ListItem *item = list_selected(&explorer->start);
    if (item != NULL && text_starts_with(item->value, recover_verb)) {
        overlay_ask(explorer, "Discard this work for good?", discard,
                    item->value + strlen(recover_verb));
    }
}

static const Binding bindings[] = {
    {{KEY_DOWN, 'j'}, "↑↓ k j", "choose", "choose", .act = move_selection, 1},
    {{KEY_UP, 'k'}, .act = move_selection, -1},
    {{KEY_NPAGE}, .act = move_selection, 10},
    {{KEY_PPAGE}, .act = move_selection, -10},
    {{KEY_END, 'G'}, .act = move_selection, TO_THE_END},
    {{KEY_HOME, 'g'}, .act = move_selection, -TO_THE_END},
    {{'\r', '\n', KEY_ENTER}, "Enter", "open it", "open", .act = choose},
    {{'O'}, "O", "open any file by name", "other file", .command = "open "},
    {{'x', KEY_DC}, "x", "discard work that is offered for recovery", .act = ask_to_discard},
    {{0}},
};

const Pane start_pane = {"asterism", draw, click, bindings};
