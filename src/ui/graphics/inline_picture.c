#include "inline_picture.h"

#include "base/macros.h"
#include "base/text.h"
#include "kitty.h"

static void add_placeholders(Buffer *bytes, uint32_t id, size_t columns, size_t lines) {
    for (size_t line = 0; line < lines; line++) {
        uint32_t marks[KITTY_MARKS];
        kitty_marks(id, 0, line, marks);
        buffer_format(bytes, "%s\033[38;5;%dm", line > 0 ? "\n" : "", kitty_colour(id));
        for (size_t column = 0; column < columns; column++) {
            text_add_character(bytes, KITTY_PLACEHOLDER);
            for (size_t mark = 0; column == 0 && mark < KITTY_MARKS; mark++) {
                text_add_character(bytes, marks[mark]);
            }
        }
        buffer_add(bytes, "\033[0m");
    }
}

Status inline_picture_add(Buffer *text, const Figure *figure, size_t columns, size_t lines,
                          Display display, Error *error) {
    SCRATCH(scratch);
    BUFFER(bytes);
    const PictureStyle style = display.style;
    if (display.protocol == PROTOCOL_SIXEL) {
        columns = size_min(columns, LARGEST_SIXEL / style.cell_width);
        lines = size_min(lines, LARGEST_SIXEL / style.cell_height);
    }
    Picture picture;
    TRY(picture_draw(
        figure, columns, lines, style, &(Viewport){0},
        display_budget(display, columns * lines, display.protocol == PROTOCOL_PLACEHOLDERS, 0),
        scratch, &picture, error));
    const PicturePart whole = {0, 0, picture.width, picture.height};

    if (display.protocol == PROTOCOL_SIXEL) {
        buffer_append(bytes, picture.file, picture.file_size);
    } else {
        const uint32_t id = kitty_new_id();
        TRY(kitty_add_picture(bytes, id, &picture, display, error));
        if (display.protocol == PROTOCOL_PLACEHOLDERS) {
            add_placeholders(bytes, id, columns, lines);
        } else {
            kitty_add_placement(bytes, id, whole, style);
        }
    }
    TRY(buffer_check(bytes, error));
    buffer_format(text, "%s\n", buffer_text(bytes));
    return STATUS_OK;
}
