/* What the start page offers: work to recover, samples, lessons and the files in this folder. */
#include "explorer.h"

#include "base/macros.h"
#include "base/path.h"
#include "base/text.h"
#include "session/script.h"
#include "table/samples.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>

enum {
    RECENT_LEFTOVERS = 3,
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
    static const char *const extensions[] = {
        ".csv",   ".tsv",    ".tab",  ".txt",      ".dat", ".gz",   ".xz",      ".bz2",
        ".jsonl", ".ndjson", ".xlsx", ".xls",      ".ods", ".npy",  ".parquet", ".rds",
        ".sav",   ".zsav",   ".dta",  ".sas7bdat", ".xpt", ".aster"};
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

const char *start_selected_leftover(Explorer *explorer) {
    const ListItem *item = list_selected(&explorer->start);
    return item != NULL && text_starts_with(item->value, recover_verb)
               ? item->value + strlen(recover_verb)
               : NULL;
}
