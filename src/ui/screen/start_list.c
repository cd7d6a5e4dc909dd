/* What the start page offers, under the questions that someone comes with. */
#include "explorer.h"

#include "base/macros.h"
#include "base/path.h"
#include "base/text.h"
#include "finder/files.h"
#include "session/script.h"

#include <stdlib.h>
#include <string.h>

enum {
    RECENT_LEFTOVERS = 3,
    NEWEST_FILES = 5,
    MOST_DATED = 500, /* asking a file server about more would hold up the first frame */
};

static const char recover_verb[] = "recover ";

typedef struct DatedFile {
    const char *name;
    bool is_script;
    time_t changed;
} DatedFile;

static void add_question(List *list, const char *question, const char *detail, bool is_open) {
    if (list->count > 0) {
        list_add(list, (ListItem){.role = LIST_GAP});
    }
    list_add(list, (ListItem){question, detail, .role = LIST_FOLD, .is_open = is_open});
}

static void add_answer(List *list, const char *label, const char *detail, const char *line) {
    list_add(list, (ListItem){label, detail, NULL, line, .is_inner = true});
}

static void add_leftovers(List *list, const char *heading, const Leftover *leftovers, size_t begin,
                          size_t end) {
    SCRATCH(scratch);
    for (size_t index = begin; index < end; index++) {
        if (index == begin) {
            add_question(list, heading, text_count(scratch, end - begin, "session"), begin == 0);
        }
        add_answer(list, leftovers[index].name, journal_describe(&leftovers[index], scratch),
                   arena_format(scratch, "%s%s", recover_verb, path_name(leftovers[index].path)));
    }
}

/* Data before scripts, and the newest first. */
static int compare_files(const void *first, const void *second) {
    const DatedFile *one = first;
    const DatedFile *other = second;
    if (one->is_script != other->is_script) {
        return one->is_script ? 1 : -1;
    }
    if (one->changed != other->changed) {
        return one->changed > other->changed ? -1 : 1;
    }
    return strverscmp(one->name, other->name);
}

static DatedFile *find_files(Arena *arena, size_t *count) {
    size_t entry_count;
    const FileEntry *entries = files_in(".", arena, &entry_count);
    DatedFile *files = NULL;
    *count = 0;
    for (size_t index = 0; index < entry_count; index++) {
        DatedFile file = {.name = entries[index].name,
                          .is_script = files_has_ending(entries[index].name, files_script_endings)};
        if (files_line(&entries[index], arena) != NULL) {
            file.changed = entry_count <= MOST_DATED ? files_changed(file.name) : 0;
            ARENA_APPEND(arena, files, *count, file);
        }
    }
    if (*count > 1) {
        qsort(files, *count, sizeof *files, compare_files);
    }
    return files;
}

static void add_files(List *list, const char *question, const DatedFile *files, size_t count,
                      bool is_open) {
    SCRATCH(scratch);
    add_question(list, question, count > 0 ? files[0].name : "CSV, Excel, SPSS and more", is_open);
    for (size_t index = 0; index < count; index++) {
        add_answer(list, files[index].name, files_describe(files[index].name, scratch),
                   files_line(&(FileEntry){files[index].name}, scratch));
    }
}

static void add_own_data(List *list, const DatedFile *files, size_t count) {
    SCRATCH(scratch);
    add_files(list, "What is in my own data?", files, size_min(count, NEWEST_FILES), count > 0);
    const char *detail = count > NEWEST_FILES
                             ? arena_format(scratch, "%s more here, or in any folder",
                                            number_grouped(count - NEWEST_FILES).text)
                             : "in any folder";
    list_add(list,
             (ListItem){count > 0 ? "Another file" : "Find a file", detail, "O", .is_inner = true});
}

const char *start_sample_line(const BundledTable *sample, Arena *arena) {
    return arena_format(arena, "open sample:%s%s%s", sample->name,
                        sample->items != NULL ? "; use " : "", sample->items ?: "");
}

static void add_samples(List *list, bool is_open) {
    SCRATCH(scratch);
    BUFFER(names);
    for (const BundledTable *sample = samples; sample->name != NULL; sample++) {
        buffer_format(names, "%s%s", sample > samples ? ", " : "", sample->name);
    }
    add_question(list, "Can I try it on a sample?", buffer_text(names), is_open);
    for (const BundledTable *sample = samples; sample->name != NULL; sample++) {
        add_answer(list, sample->name, sample->description, start_sample_line(sample, scratch));
    }
}

static void add_examples(List *list) {
    static const char *const examples[][3] = {
        {"Are there groups, and how many?", "discover, on penguins",
         "open sample:penguins; discover"},
        {"Are my clusters real?", "verdict, on distress scores",
         "open sample:distress; kmeans k=3; verdict"},
        {"Are there hidden types of people?", "lca, on daily habits",
         "open sample:habits; lca k=3"},
        {"Which items belong together?", "factor, on personality items",
         "open sample:bfi; use A1:O5; factor n=5"},
        {"Can I see the rows on a map?", "umap, on wines", "open sample:wine; umap"},
        {"Which rows are unusual?", "outliers, on US states", "open sample:usarrests; outliers"},
    };
    add_question(list, "What can it tell me?", "groups, types, scales, maps and odd rows", false);
    for (size_t index = 0; index < COUNT_OF(examples); index++) {
        add_answer(list, examples[index][0], examples[index][1], examples[index][2]);
    }
}

static void add_lessons(List *list) {
    SCRATCH(scratch);
    size_t count;
    const LessonFile *files = lesson_files(scratch, &count);
    add_question(list, "How do the methods work?", text_count(scratch, count, "guided lesson"),
                 false);
    for (size_t index = 0; index < count; index++) {
        const char *command = arena_format(scratch, "lesson %zu", index + 1);
        add_answer(list, command, files[index].title, command);
    }
}

/* The cursor starts on the first thing that is not folded away. */
void start_refresh(Explorer *explorer) {
    List *list = &explorer->start;
    SCRATCH(scratch);
    size_t count;
    size_t file_count;
    size_t data_count = 0;
    const Leftover *leftovers = journal_leftovers(scratch, &count);
    const DatedFile *files = find_files(scratch, &file_count);
    while (data_count < file_count && !files[data_count].is_script) {
        data_count++;
    }

    list_clear(list);
    add_leftovers(list, "Work to recover", leftovers, 0, size_min(count, RECENT_LEFTOVERS));
    add_own_data(list, files, data_count);
    if (file_count > data_count) {
        add_files(list, "Can I take up saved work?", files + data_count, file_count - data_count,
                  false);
    }
    add_samples(list, data_count == 0);
    add_examples(list);
    add_lessons(list);
    add_leftovers(list, "Older work to recover", leftovers, RECENT_LEFTOVERS, count);

    list_narrow(list, "", "");
    while (list->selected + 1 < list->line_count &&
           !list->items[list->lines[list->selected].item].is_inner) {
        list->selected++;
    }
}

const char *start_selected_leftover(Explorer *explorer) {
    const ListItem *item = list_selected(&explorer->start);
    return item != NULL && text_starts_with(item->value ?: "", recover_verb)
               ? item->value + strlen(recover_verb)
               : NULL;
}
