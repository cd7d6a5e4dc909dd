/* Each kind of figure in braille and in ASCII, against the pictures in tests/fixtures/plot.
 * UPDATE_SNAPSHOTS=1 writes them afresh. */
#include "base/file.h"
#include "support/check.h"
#include "support/gallery.h"

#include <stdlib.h>
#include <string.h>

static const char *picture(const Figure *figure, CellStyle style, Arena *arena) {
    CellGrid grid = gallery_draw(figure, 64, 18, style, NULL, arena);
    grid.style.depth = COLOURS_NONE;
    return gallery_text(&grid, arena);
}

TEST(every_kind_looks_as_it_did) {
    for (size_t index = 0; gallery_name(index) != NULL; index++) {
        SCRATCH(arena);
        Error error;
        const Figure figure = gallery_figure(gallery_name(index), arena);
        const char *path = arena_format(arena, "tests/fixtures/plot/%s.txt", gallery_name(index));
        const char *drawn =
            arena_format(arena, "%s\n%s", picture(&figure, (CellStyle){.depth = COLOURS_8}, arena),
                         picture(&figure, (CellStyle){.ascii = true}, arena));
        if (getenv("UPDATE_SNAPSHOTS") != NULL) {
            Task task = task_start(1, NULL);
            remove(path); /* or it would be kept as a backup */
            assert_ok(file_write(path, drawn, strlen(drawn), &task), &task.error);
        }

        Bytes kept;
        assert_ok(file_read(path, 1 << 20, arena, &kept, &error), &error);
        if (strcmp(drawn, kept.data) != 0) {
            check_fail(__FILE__, __LINE__, "%s now looks like this:\n%s", path, drawn);
        }
    }
}
