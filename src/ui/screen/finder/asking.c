#include "../explorer.h"

#include "base/macros.h"
#include "base/text.h"
#include "files.h"
#include "session/results.h"
#include "session/script.h"
#include "shell/usage.h"
#include "shell/words.h"
#include "table/samples.h"

#include <string.h>

static const char *fill_with_data(Explorer *explorer UNUSED, List *list, const char *typed) {
    SCRATCH(scratch);
    const char *sought = files_add(list, typed, files_data_endings);
    for (const BundledTable *sample = samples; sought == typed && sample->name != NULL; sample++) {
        const char *name = arena_format(scratch, "sample:%s", sample->name);
        list_add(list, (ListItem){name, sample->description, NULL, name, .completion = name});
    }
    return sought;
}

static const char *fill_with_scripts(Explorer *explorer UNUSED, List *list, const char *typed) {
    return files_add(list, typed, files_script_endings);
}

static void add_results(const State *state, List *list, bool only_fits) {
    for (size_t index = state->result_count; index-- > 0;) {
        const Result *result = state->results[index].result;
        if (!only_fits || result->model.type != NULL) {
            list_add(list, (ListItem){result->name, result->line, NULL, result->name, "result"});
        }
    }
}

static const char *fill_with_fits(Explorer *explorer, List *list, const char *typed) {
    add_results(explorer_state(explorer), list, true);
    return files_add(list, typed, explorer->asking.option->choices);
}

/* Clusterings and columns of text are the likeliest groups. */
static void add_columns(Explorer *explorer, List *list, bool groups_first) {
    SCRATCH(scratch);
    const Table *table = &explorer->data.sheet.table;
    for (int turn = !groups_first; turn < 2; turn++) {
        for (size_t index = 0; index < table->column_count; index++) {
            const Column *column = table->columns[index];
            const Result *owner = results_owner(explorer_state(explorer), column);
            const bool is_group =
                column->numbers == NULL || (owner != NULL && result_labels(owner) == column);
            if (!groups_first || is_group == (turn == 0)) {
                ListItem item = overlay_column_item(column, scratch);
                item.value = script_quote_name(scratch, column->name);
                list_add(list, item);
            }
        }
    }
}

static void add_plots(Explorer *explorer, List *list) {
    const State *state = explorer_state(explorer);
    const PlotKind *of_data = engine_language(explorer->engine)->data_plots;
    const PlotKind *own = view_kinds(state, &state->view, of_data);
    for (const PlotKind *kind = own; own != of_data && kind->name != NULL; kind++) {
        list_add(list, (ListItem){kind->name, state->view.of, NULL, kind->name});
    }
    for (const PlotKind *kind = of_data; kind->name != NULL; kind++) {
        if (own == of_data || view_find_kind(own, kind->name) == NULL) {
            list_add(list, (ListItem){kind->name, "the data", NULL, kind->name});
        }
    }
}

/* False for a value that can only be typed. */
static bool add_choices(Explorer *explorer, const Option *option, List *list) {
    switch (option->type) {
    case OPTION_COLUMN:
    case OPTION_COLUMNS:
    case OPTION_GROUPS:
        add_columns(explorer, list, option->type == OPTION_GROUPS);
        return true;
    case OPTION_RESULT:
        add_results(explorer_state(explorer), list, false);
        return true;
    case OPTION_PLOT:
        add_plots(explorer, list);
        return true;
    case OPTION_CHOICE:
        for (const char *const *choice = option->choices; *choice != NULL; choice++) {
            list_add(list, (ListItem){.label = *choice, .value = *choice});
        }
        return true;
    default:
        return false;
    }
}

static OverlayFill fill_for(const Option *option) {
    return option->type == OPTION_DATA_FILE     ? fill_with_data
           : option->type == OPTION_SCRIPT_FILE ? fill_with_scripts
           : option->type == OPTION_FIT         ? fill_with_fits
                                                : NULL;
}

static const char *with_option(const Asking *asking, const char *value, Arena *arena) {
    const Option *option = asking->option;
    const char *line = buffer_text(&asking->line);
    const bool assigns = option->type == OPTION_EXPRESSION && strchr(line, ' ') != NULL;
    const char *lead = assigns ? "= " : option->positional ? "" : usage_option_name(option, arena);
    return arena_format(arena, "%s %s%s", line, lead, value);
}

static void ask_next(Explorer *explorer);

static void take_answer(Explorer *explorer, const char *value) {
    SCRATCH(scratch);
    Asking *asking = &explorer->asking;
    if (value[0] != '\0') {
        const char *line = with_option(asking, value, scratch);
        buffer_truncate(&asking->line, 0);
        buffer_add(&asking->line, line);
    }
    /* Whoever types options has said all that is to be said. */
    asking->option = *words_find_bare(value, "=") == '\0' ? asking->option + 1 : NULL;
    ask_next(explorer);
}

static void ask_for(Explorer *explorer, const Option *option) {
    SCRATCH(scratch);
    const Asking *asking = &explorer->asking;
    Overlay *overlay = &explorer->overlay;
    const char *title =
        arena_format(scratch, "%s: %s", buffer_text(&asking->line),
                     option->type == OPTION_DATA_FILE ? "Which file? A path leads to other folders"
                                                      : option->help);
    overlay_begin(overlay, OVERLAY_CHOICE, title, take_answer);
    overlay->fill = fill_for(option);
    overlay->takes_typed = true;
    overlay->separator = option->type != OPTION_COLUMNS ? NULL : option->positional ? " " : ",";

    if (!option->required) {
        list_add(&overlay->list, (ListItem){.label = "(skip this)", .value = ""});
    }
    if (overlay->fill != NULL || add_choices(explorer, option, &overlay->list)) {
        overlay_show_list(explorer);
    } else {
        overlay_close(overlay);
        prompt_open_command(explorer,
                            script_protect_dollars(scratch, with_option(asking, "", scratch)));
    }
}

static void ask_next(Explorer *explorer) {
    SCRATCH(scratch);
    Asking *asking = &explorer->asking;
    for (; asking->option != NULL && asking->option->name != NULL; asking->option++) {
        if (asking->option->required || asking->option->asked) {
            ask_for(explorer, asking->option);
            return;
        }
    }
    prompt_run(explorer, script_protect_dollars(scratch, buffer_text(&asking->line)));
}

/* A clustering starts from a k that is easy to read, and the arrows do the rest. Without data,
 * nothing is asked of a command that could only say so. */
void asking_begin(Explorer *explorer, const Command *command) {
    Asking *asking = &explorer->asking;
    const Option *first = command->options;
    if (explorer_state(explorer)->dataset == NULL && !command->works_without_data) {
        explorer_notify(explorer, "%s needs data. Open a file or a sample first: press O.",
                        command->name);
        return;
    }
    asking->option = first;
    buffer_truncate(&asking->line, 0);
    buffer_add(&asking->line, command->name);
    if (command->clusterer != NULL && first != NULL && text_equal(first->name, "k")) {
        buffer_add(&asking->line, " k=3");
    }
    ask_next(explorer);
}

void asking_begin_open(Explorer *explorer, int argument UNUSED) {
    asking_begin(explorer, command_find(engine_language(explorer->engine), "open"));
}
