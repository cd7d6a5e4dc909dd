/* States and steps keep views, so this lies below them, while drawing a view lies above. */
#include "session/view.h"

#include "base/macros.h"

View view_copy(const View *view, Arena *arena) {
    View copy = *view;
    const char **texts[] = {&copy.kind,  &copy.of,      &copy.x,      &copy.y,     &copy.z,
                            &copy.color, &copy.columns, &copy.beside, &copy.title, &copy.log};
    for (size_t index = 0; index < COUNT_OF(texts); index++) {
        *texts[index] = arena_optional_text(arena, *texts[index]);
    }
    copy.arena = arena;
    return copy;
}
