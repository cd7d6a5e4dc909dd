#include "base/macros.h"
#include "base/text.h"
#include "shell/call.h"
#include "shell/usage.h"

static const char *const syntax[][2] = {
    {"Commands", "verb arguments name=value ..., one to a line or separated by ;"},
    {"", "# starts a comment. Quote with \"...\". Lists use commas, and ranges are 2..10."},
    {"COLS", "A name, a pattern Q*A, braces Q{1..42}A or Q{3,5}A, a span first:last, or -name to "
             "leave one out. Backticks quote an odd name: `Body Mass (g)`."},
    {"EXPR", "Numbers, \"text\" and columns, with + - * / ^, == != < <= > >=, and, or, not, and "
             "in (...). Across a row: sum, mean, sd, min and max of COLS. Also log, sqrt, abs, "
             "round, if(test, yes, no) and is_missing."},
    {"Results", "An analysis is kept under the command's name, or as=NAME. Its values become "
                "columns such as kmeans and pca.1. on=pca reads a result's coordinates, and "
                "of=kmeans names the clustering to judge."},
};

static void describe_syntax(Report *report) {
    Grid *grid = report_grid(report, "syntax", NULL);
    grid_column(grid, "", GRID_TEXT, 0);
    grid_column(grid, "", GRID_TEXT, 0);
    for (size_t index = 0; index < COUNT_OF(syntax); index++) {
        grid_text(grid, syntax[index][0]);
        grid_text(grid, syntax[index][1]);
    }
}

static Status run(Call *call) {
    const char *topic = call_text(call, "command");
    if (topic == NULL) {
        usage_list(call->language, call->report);
    } else if (text_equal_ignoring_case(topic, "syntax") ||
               text_equal_ignoring_case(topic, "cols") || text_equal_ignoring_case(topic, "expr")) {
        describe_syntax(call->report);
    } else {
        const Command *command;
        TRY(command_require(call->language, topic, &command, call->error));
        usage_describe(command, call->report);
    }
    return STATUS_OK;
}

const Command command_help = {
    .name = "help",
    .menu = MENU_SESSION,
    .question = QUESTION_LEARNING,
    .summary = "List the commands, or explain one",
    .help = "Lists every command. With a command's name it gives its options, defaults and an "
            "example; help syntax explains COLS and EXPR.",
    .example = "help kmeans",
    .keys = "commands, or usage",
    .options =
        (const Option[]){
            {"command", OPTION_COMMAND, "A command, or syntax", .positional = true},
            {0},
        },
    .effect = EFFECT_NONE,
    .works_without_data = true,
    .run = run,
};
