/* What the finder looks among: commands, results and their plots, columns, files and keys. */
#include "finder.h"

#include "../explorer.h"
#include "base/macros.h"
#include "base/text.h"
#include "files.h"
#include "session/results.h"
#include "table/samples.h"

#include <string.h>

static void run_value(Explorer *explorer, const ListItem *item) {
    explorer_run(explorer, "%s", item->value);
}

static void add_command(List *list, const MenuEntry *entry, const char *question,
                        const Binding *bindings) {
    SCRATCH(scratch);
    const Command *command = entry->command;
    const Topic topic = command_topic(command);
    ListItem item = menu_item(entry, bindings, scratch);
    item.keywords = arena_format(scratch, "%s %s %s %s", question, topic.heading, topic.method,
                                 entry->line == NULL ? command->help ?: "" : "");
    item.completion = arena_format(scratch, "%s ", item.value);
    list_add(list, item);
}

static void add_commands(Explorer *explorer, List *list) {
    SCRATCH(scratch);
    for (Menu menu = 0; menu < MENUS; menu++) {
        const MenuSections sections =
            menu_sections(engine_language(explorer->engine), menu, scratch);
        for (size_t index = 0; index < sections.count; index++) {
            const MenuSection *section = &sections.items[index];
            for (size_t place = 0; place < section->count; place++) {
                add_command(list, &section->entries[place], section->question,
                            explorer->overlay.bindings);
            }
        }
    }
}

/* The latest first. With `all_plots`, each of a result's other plots has a line too. */
static void add_results(const State *state, List *list, bool all_plots) {
    SCRATCH(scratch);
    for (size_t index = state->result_count; index-- > 0;) {
        const Result *result = state->results[index].result;
        const char *kind = results_staleness(state, result) != NULL ? "stale" : "result";
        if (!results_can_plot(state, result)) {
            continue;
        }
        for (const PlotKind *plot = result->plots; plot->name != NULL; plot++) {
            const char *line = view_line(&(View){.of = result->name, .kind = plot->name}, scratch);
            if (plot == result->plots) {
                list_add(list, (ListItem){result->name, result->line, NULL, line, kind, kind,
                                          .choose = run_value});
            } else if (all_plots) {
                list_add(list, (ListItem){arena_format(scratch, "%s: %s", result->name, plot->name),
                                          NULL, NULL, line, "plot", "plot", .choose = run_value});
            }
        }
    }
}

static void go_to_column(Explorer *explorer, const ListItem *item) {
    const Table *table = &explorer->data.sheet.table;
    const size_t position = table_position(table, item->value);
    if (position < table->column_count) {
        explorer->data.column = position;
        explorer_focus(explorer, PANE_DATA);
    }
}

static void add_columns(const Table *table, List *list) {
    SCRATCH(scratch);
    for (size_t index = 0; index < table->column_count; index++) {
        ListItem item = overlay_column_item(table->columns[index], scratch);
        item.kind = item.keywords = "column";
        item.choose = go_to_column;
        list_add(list, item);
    }
}

static void add_runnable(List *list, const char *label, const char *detail, const char *kind,
                         const char *line) {
    list_add(list, (ListItem){label, detail, NULL, line, kind, kind, .choose = run_value});
}

static void add_files(List *list) {
    SCRATCH(scratch);
    size_t count;
    const FileEntry *files = files_in(".", scratch, &count);
    for (size_t index = 0; index < count; index++) {
        const char *line = files_line(&files[index], scratch);
        if (line != NULL) {
            add_runnable(list, files[index].name, line, "file", line);
        }
    }
}

static void add_built_in(List *list) {
    SCRATCH(scratch);
    for (const BundledTable *sample = samples; sample->name != NULL; sample++) {
        add_runnable(list, sample->name, sample->description, "sample",
                     start_sample_line(sample, scratch));
    }
    size_t count;
    const LessonFile *lessons = lesson_files(scratch, &count);
    for (size_t index = 0; index < count; index++) {
        const char *line = arena_format(scratch, "lesson %zu", index + 1);
        add_runnable(list, line, lessons[index].title, "lesson", line);
    }
}

/* Those that no command of the menus stands for, and that do not share their line of help. */
static void add_keys(List *list, const Binding *bindings) {
    SCRATCH(scratch);
    for (const Binding *binding = bindings; binding->keys[0] != 0; binding++) {
        if (binding->label != NULL && strchr(binding->label, ' ') == NULL &&
            binding->command == NULL) {
            list_add(list,
                     (ListItem){arena_format(scratch, "key %s", binding->label), binding->help,
                                binding->label, "", .choose = menu_choose_key, .subject = binding});
        }
    }
}

/* Of equal matches the earlier comes first, so a command's name runs it. */
static const char *fill(Explorer *explorer, List *list, const char *typed) {
    const State *state = explorer_state(explorer);
    const bool seeks = typed[0] != '\0';
    if (!seeks) {
        add_results(state, list, false);
    }
    add_commands(explorer, list);
    if (seeks) {
        add_results(state, list, true);
    }
    add_columns(&explorer->data.sheet.table, list);
    add_files(list);
    add_built_in(list);
    add_keys(list, pane_named(explorer->focus)->bindings);
    add_keys(list, explorer->overlay.bindings);
    return typed;
}

void finder_open(Explorer *explorer, const Binding *bindings) {
    Overlay *overlay = &explorer->overlay;
    overlay_begin(overlay, OVERLAY_CHOICE, "Find a command, a result, a column or a file",
                  prompt_run);
    overlay->bindings = bindings;
    overlay->fill = fill;
    overlay->takes_typed = true;
    overlay_show_list(explorer);
}
