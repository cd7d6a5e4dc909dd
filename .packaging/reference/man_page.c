#include "reference.h"

#include "base/buffer.h"
#include "base/version.h"
#include "shell/menus.h"
#include "shell/usage.h"
#include "table/samples.h"
#include "ui/invocation.h"

#include <ctype.h>
#include <stdio.h>

static const char description[] =
    ".SH DESCRIPTION\n"
    "asterism opens a table, reduces its dimensions, clusters its rows, plots the results and "
    "judges whether the clusters are real groups.\n"
    "On the full screen every key and menu runs a command, so any session can be saved as a "
    "script.\n"
    ".PP\n"
    "A command is\n"
    ".IR \"verb arguments name\" = value ,\n"
    "one to a line or separated by semicolons.\n"
    "COLS is a choice of columns and EXPR an expression;\n"
    ".B help syntax\n"
    "explains them.\n"
    "In a script, $NAME stands for the value given as NAME=VALUE.";

static const char ending[] =
    ".SH EXIT STATUS\n"
    "0 on success; 1 when a command failed, which stops a script; 2 for a wrong call.\n"
    ".SH ENVIRONMENT\n"
    ".TP\n.B NO_COLOR\nTurns colour off, unless it is empty.\n"
    ".TP\n.BR LANG \", \" LC_CTYPE \", \" LC_ALL\nPlots are in ASCII unless the locale is UTF-8.\n"
    ".TP\n.BR XDG_CONFIG_HOME \", \" XDG_STATE_HOME\n"
    "Take the place of \\(ti/.config and \\(ti/.local/state.\n"
    ".TP\n.B TMPDIR\nHolds large input while it is unpacked, in place of /var/tmp.\n"
    ".SH FILES\n"
    ".TP\n.I \\(ti/.config/asterism/startup.aster\nSettings and key bindings; see keys.md.\n"
    ".TP\n.I \\(ti/.local/state/asterism/\nThe prompt's history, and unsaved work to recover.\n"
    ".TP\n.I \\(ti/.inputrc\nThe prompt's editing keys.\n"
    ".SH SEE ALSO\n"
    ".BR readline (3)\n"
    ".PP\n"
    "The manual is installed in share/doc/asterism. Start with tutorial.md.";

/* One line of text, in which nothing is a request to troff and everything can be pasted. */
static const char *escape(const char *text, Arena *arena) {
    static const char *const glyphs[128] = {
        ['\\'] = "\\e",  ['-'] = "\\-",   ['\''] = "\\(aq", ['"'] = "\\(dq",
        ['`'] = "\\(ga", ['^'] = "\\(ha", ['~'] = "\\(ti",
    };
    BUFFER(escaped);
    buffer_add(escaped, *text == '.' ? "\\&" : "");
    for (const char *cursor = text; *cursor != '\0'; cursor++) {
        const unsigned char byte = (unsigned char)*cursor;
        if (isascii(byte) && glyphs[byte] != NULL) {
            buffer_add(escaped, glyphs[byte]);
        } else {
            buffer_append(escaped, cursor, 1);
        }
    }
    return buffer_keep(escaped, arena);
}

static void write_entry(const char *term, const char *meaning, Arena *arena) {
    printf(".TP\n\\fB%s\\fR\n%s\n", escape(term, arena), escape(meaning, arena));
}

static void write_command(const Command *command, Arena *arena) {
    write_entry(usage_line(command, arena), command->help ?: command->summary, arena);
    puts(".RS");
    for (size_t index = 0; index < command_option_count(command); index++) {
        const Option *option = &command->options[index];
        write_entry(usage_option_name(option, arena), usage_option_help(option, arena), arena);
    }
    if (command->keys != NULL) {
        printf(".PP\nJSON keys: %s\n", escape(command->keys, arena));
    }
    if (command->example != NULL) {
        printf(".PP\nExample: %s\n", escape(command->example, arena));
    }
    puts(".RE");
}

static void write_invocation(Arena *arena) {
    puts(".SH SYNOPSIS");
    for (const Form *form = invocation_forms; form->help != NULL; form++) {
        write_entry(arena_format(arena, "asterism %s", form->arguments), form->help, arena);
    }
    puts(description);

    puts(".SH OPTIONS");
    for (const Flag *flag = invocation_flags; flag < invocation_flags + FLAGS; flag++) {
        write_entry(arena_format(arena, "%s %s", flag->word, flag->value ?: ""), flag->help, arena);
    }
    puts(".SH SAMPLES");
    for (const BundledTable *sample = samples; sample->name != NULL; sample++) {
        write_entry(arena_format(arena, "sample:%s", sample->name), sample->description, arena);
    }
}

void reference_write_man_page(const Language *language, Arena *arena) {
    puts(".TH ASTERISM 1 \"\" \"asterism " ASTERISM_VERSION "\" \"User Commands\"\n"
         ".nh\n.ad l\n"
         ".SH NAME\nasterism \\- " INVOCATION_PURPOSE);
    write_invocation(arena);

    puts(".SH COMMANDS\nEach example runs after\n.BR \"open sample:penguins\" .");
    for (Menu menu = 0; menu < MENUS; menu++) {
        const MenuSections sections = menu_sections(language, menu, arena);
        for (size_t index = 0; index < sections.count; index++) {
            const MenuSection *section = &sections.items[index];
            printf(".SS %s: %s\n", menu_name(menu), section->question);
            for (size_t place = 0; place < section->count; place++) {
                if (section->entries[place].line == NULL) {
                    write_command(section->entries[place].command, arena);
                }
            }
        }
    }
    puts(ending);
}
