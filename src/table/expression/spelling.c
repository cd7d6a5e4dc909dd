/* Which columns an expression names. */
#include "base/buffer.h"
#include "program.h"

ColumnList program_columns(const Program *program, Arena *arena) {
    const Column **columns = NULL;
    size_t count = 0;
    for (size_t step = 0; step < program->length; step++) {
        if (program->instructions[step].column != NULL) {
            ARENA_APPEND(arena, columns, count, program->instructions[step].column);
        }
    }
    return (ColumnList){count, columns};
}

const char *expression_spell_out(const Names *names, const char *text, const Column *cell,
                                 Arena *arena, ColumnList *read) {
    SCRATCH(scratch);
    Program program;
    Error no_memory;
    *read = (ColumnList){0};
    if (program_compile(names, text, cell, scratch, &program, &no_memory) != STATUS_OK) {
        arena_adopt(arena, scratch);
        return text;
    }
    *read = program_columns(&program, arena);

    BUFFER(spelled);
    for (size_t index = 0; index < program.decision_count; index++) {
        const Decision *decided = &program.decisions[index];
        buffer_append(spelled, text, (size_t)(decided->start - text));
        for (size_t column = 0; column < decided->columns.count; column++) {
            buffer_format(spelled, "%s%s", column > 0 ? ", " : "",
                          names_quote(scratch, decided->columns.columns[column]->name));
        }
        buffer_add(spelled, decided->text ?: "");
        text = decided->end;
    }
    buffer_add(spelled, text);
    return buffer_keep(spelled, arena);
}
