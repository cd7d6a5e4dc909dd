#include "commands/profiles.h"

Status profile_measure(const ColumnList *columns, RowSet rows, const double *weights,
                       const Clustering *clustering, Arena *arena, Profile *profile, Task *task) {
    const char **names = ARENA_ARRAY(arena, const char *, columns->count);
    const double **values = ARENA_ARRAY(arena, const double *, columns->count);
    TRY(arena_check(arena, &task->error));

    for (size_t column = 0; column < columns->count; column++) {
        names[column] = arena_text(arena, columns->columns[column]->name);
        values[column] = columns->columns[column]->numbers;
    }
    const ProfileColumns profiled = {columns->count, names, values, rows.count, rows.rows, weights};
    return profile_fit(&profiled, clustering, arena, profile, task);
}
