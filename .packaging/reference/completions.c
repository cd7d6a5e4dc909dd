#include "reference.h"

#include "base/buffer.h"
#include "table/samples.h"
#include "ui/invocation.h"

#include <stdio.h>

static const char bash_function[] =
    "    local line=${COMP_LINE:0:COMP_POINT} word=$2\n"
    "    local whole=${line##*[[:space:]]}\n"
    "    COMPREPLY=()\n"
    "\n"
    "    if [[ $3 == -c ]]; then\n"
    "        mapfile -t COMPREPLY < <(compgen -W \"$commands\" -- \"$word\")\n"
    "    elif [[ $3 == --threads ]]; then\n"
    "        return\n"
    "    elif [[ $word == -* ]]; then\n"
    "        mapfile -t COMPREPLY < <(compgen -W \"$flags\" -- \"$word\")\n"
    "    elif [[ $whole == sample:* ]]; then\n"
    "        # Bash usually ends a word at a colon, and replaces only what follows.\n"
    "        mapfile -t COMPREPLY < <(compgen -W \"$samples\" -- \"$whole\")\n"
    "        COMPREPLY=(\"${COMPREPLY[@]#\"${whole%\"$word\"}\"}\")\n"
    "    else\n"
    "        # As a file's name, sample: would get a backslash.\n"
    "        if compgen -f -- \"$word\" >/dev/null; then\n"
    "            compopt -o filenames 2>/dev/null\n"
    "        fi\n"
    "        mapfile -t COMPREPLY < <(\n"
    "            compgen -f -- \"$word\"\n"
    "            [[ $3 == --batch || $whole == *=* ]] || compgen -W \"$samples\" -- \"$word\"\n"
    "        )\n"
    "    fi\n"
    "}\n"
    "complete -F _asterism asterism asterism-mpi";

void reference_write_bash(const Language *language, Arena *arena) {
    (void)arena;
    printf("# Completion of asterism's arguments in bash.\n_asterism() {\n    local flags='");
    for (const Flag *flag = invocation_flags; flag < invocation_flags + FLAGS; flag++) {
        printf(" %s", flag->word);
    }
    printf("'\n    local samples='");
    for (const BundledTable *sample = samples; sample->name != NULL; sample++) {
        printf(" sample:%s", sample->name);
    }
    printf("'\n    local commands='");
    for (const Command *const *command = language->commands; *command != NULL; command++) {
        printf(" %s", (*command)->name);
    }
    printf("'\n%s\n", bash_function);
}

/* For use between single quotes. */
static const char *escape(const char *text, Arena *arena) {
    BUFFER(escaped);
    for (const char *cursor = text; *cursor != '\0'; cursor++) {
        buffer_add(escaped, *cursor == '\'' ? "'\\'" : "");
        buffer_append(escaped, cursor, 1);
    }
    return buffer_keep(escaped, arena);
}

void reference_write_zsh(const Language *language, Arena *arena) {
    puts("#compdef asterism asterism-mpi\n\nlocal -a commands=(");
    for (const Command *const *command = language->commands; *command != NULL; command++) {
        printf("    '%s:%s'\n", (*command)->name, escape((*command)->summary, arena));
    }
    puts(")\nlocal -a samples=(");
    for (const BundledTable *sample = samples; sample->name != NULL; sample++) {
        printf("    'sample\\:%s:%s'\n", sample->name, escape(sample->description, arena));
    }

    puts(")\n\n_arguments \\");
    for (FlagName name = 0; name < FLAGS; name++) {
        const Flag *flag = &invocation_flags[name];
        printf("    '%s%s[%s]", name == FLAG_COMMANDS ? "(1)" : "", flag->word,
               escape(flag->help, arena));
        if (flag->value != NULL) {
            printf(":%s:%s", flag->value,
                   name == FLAG_COMMANDS ? "{_describe command commands}" : " ");
        }
        puts("' \\");
    }
    puts("    '(-c)1:file:{_describe sample samples; _files}' \\\n"
         "    '*:NAME=VALUE:{compset -P \"*=\" && _files}'");
}
