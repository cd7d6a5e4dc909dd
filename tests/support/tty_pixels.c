#include "support/tty_pixels.h"

#include "base/text.h"

#include <glib.h>
#include <png.h>
#include <sixel.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unictype.h>
#include <unistd.h>
#include <unistr.h>

enum {
    NO_BREAK_SPACE = 0xa0,
    PLACEHOLDER = 0x10eeee,
    SIDE = 400, /* cells each way */
};

static uint32_t *painted_at(Tty *tty, int column, int line) {
    if (tty->pixels.painted == NULL) {
        tty->pixels.painted = ARENA_ARRAY(lab_arena(), uint32_t, (size_t)SIDE * SIDE);
    }
    assert_true(column < SIDE && line < SIDE);
    return &tty->pixels.painted[line * SIDE + column];
}

static void unpaint(Tty *tty) {
    memset(painted_at(tty, 0, 0), 0, sizeof(uint32_t) * SIDE * SIDE);
}

int tty_pixels_damage(VTermRect rect, void *user) {
    Tty *tty = user;
    for (int line = rect.start_row; tty->setup.kind == TTY_SIXEL && line < rect.end_row; line++) {
        for (int column = rect.start_col; column < rect.end_col; column++) {
            *painted_at(tty, column, line) = 0;
        }
    }
    return 1;
}

static VTermPos cursor_of(Tty *tty) {
    VTermPos cursor;
    vterm_state_get_cursorpos(vterm_obtain_state(tty->terminal), &cursor);
    return cursor;
}

/* Each cell gets a digest of its pixels, which is never 0. */
static void paint_sixel(Tty *tty, Buffer *string) {
    unsigned char *pixels;
    unsigned char *palette;
    int width;
    int height;
    int colours;
    assert_int_equal(sixel_decode_raw((unsigned char *)string->bytes, (int)string->length, &pixels,
                                      &width, &height, &palette, &colours, NULL),
                     SIXEL_OK);
    assert_in_range(width, 1, 1000);
    assert_int_equal(width % TTY_CELL_WIDTH + height % TTY_CELL_HEIGHT, 0);

    const VTermPos corner = cursor_of(tty);
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++) {
            uint32_t *cell =
                painted_at(tty, corner.col + x / TTY_CELL_WIDTH, corner.row + y / TTY_CELL_HEIGHT);
            const unsigned char *rgb = palette + (ptrdiff_t)3 * pixels[y * width + x];
            const bool is_first = x % TTY_CELL_WIDTH == 0 && y % TTY_CELL_HEIGHT == 0;
            *cell = ((is_first ? 0 : *cell * 31) + (rgb[0] << 17 | rgb[1] << 9 | rgb[2] << 1)) | 1;
        }
    }
    tty->pixels.sixel_cells += (size_t)(width / TTY_CELL_WIDTH * height / TTY_CELL_HEIGHT);
    free(pixels);
    free(palette);
}

static int key_number(const char *command, const char *key) {
    const char *found = strstr(command, key);
    return found != NULL && found < command + strcspn(command, ";") ? atoi(found + strlen(key)) : 0;
}

static void check_png(const char *coded) {
    gsize size;
    guchar *file = g_base64_decode(coded, &size);
    png_image image = {.version = PNG_IMAGE_VERSION};
    assert_true(png_image_begin_read_from_memory(&image, file, size));
    assert_int_equal(image.width % TTY_CELL_WIDTH + image.height % TTY_CELL_HEIGHT, 0);
    image.format = PNG_FORMAT_RGBA;
    void *pixels = malloc(PNG_IMAGE_SIZE(image));
    assert_true(png_image_finish_read(&image, NULL, pixels, 0, NULL));
    free(pixels);
    g_free(file);
}

static void obey_kitty(Tty *tty, const char *command) {
    TtyPixels *pixels = &tty->pixels;
    const char *payload = strchr(command, ';');
    assert_int_equal(key_number(command, ",q="), 2);
    if (text_starts_with(command, "a=d")) {
        unpaint(tty);
        pixels->holds_image &= strstr(command, "d=I") == NULL;
    } else if (text_starts_with(command, "a=p")) {
        const VTermPos corner = cursor_of(tty);
        const int columns = key_number(command, ",c=");
        assert_true(pixels->holds_image);
        for (int place = 0; place < columns * key_number(command, ",r="); place++) {
            *painted_at(tty, corner.col + place % columns, corner.row + place / columns) = 1;
        }
    } else {
        assert_false(key_number(command, ",U=") && tty->setup.kind == TTY_OLD_KITTY);
        assert_true(payload != NULL && strlen(payload + 1) <= 4096);
        buffer_add(&pixels->payload, payload + 1);
        if (key_number(command, "m=") == 0) {
            check_png(buffer_text(&pixels->payload));
            buffer_free(&pixels->payload);
            pixels->holds_image = true;
            pixels->images++;
        }
    }
}

/* NULL if it is no question, and empty if this terminal ignores it. */
static const char *answer_to(const Tty *tty, const char *sequence) {
    const TtyKind kind = tty->setup.kind;
    const bool is_kitty = kind == TTY_KITTY || kind == TTY_OLD_KITTY;
    if (text_equal(sequence, "\033[c")) {
        return kind == TTY_SILENT ? "" : kind == TTY_SIXEL ? "\033[?62;4;22c" : "\033[?62;22c";
    }
    if (text_equal(sequence, "\033[>q")) {
        return kind == TTY_KITTY   ? "\033P>|kitty(0.41.1)\033\\"
               : is_kitty          ? "\033P>|kitty(0.26.5)\033\\"
               : kind == TTY_SIXEL ? "\033P>|XTerm(379)\033\\"
                                   : "";
    }
    if (text_equal(sequence, "\033[16t")) {
        return is_kitty || kind == TTY_SIXEL ? "\033[6;20;10t" : "";
    }
    if (text_starts_with(sequence, "\033_G") && strstr(sequence, "a=q") != NULL) {
        return is_kitty ? "\033_Gi=31;OK\033\\" : "";
    }
    if (text_starts_with(sequence, "\033]11;?")) {
        return tty->setup.background != NULL
                   ? arena_format(lab_arena(), "\033]11;rgb:%s\a", tty->setup.background)
                   : "";
    }
    return NULL;
}

/* libvterm 0.1.4 does not know REP. */
static void repeat_last(Tty *tty, size_t times) {
    BUFFER(text);
    for (size_t time = 0; time < times; time++) {
        text_add_character(text, tty->pixels.last_character);
    }
    vterm_input_write(tty->terminal, buffer_text(text), text->length);
}

static void obey(Tty *tty, Buffer *sequence) {
    const char *text = buffer_text(sequence);
    const char *answer = answer_to(tty, text);
    const char last = text[sequence->length - 1];
    const TtyKind kind = tty->setup.kind;
    if (answer != NULL) {
        /* The program may have gone. */
        const ssize_t written = write(tty->descriptor, answer, strlen(answer));
        (void)written;
    } else if (text[1] == 'P' && kind == TTY_SIXEL) {
        paint_sixel(tty, sequence);
    } else if (text[1] == '_' && (kind == TTY_KITTY || kind == TTY_OLD_KITTY)) {
        buffer_truncate(sequence, sequence->length - 2);
        obey_kitty(tty, text + 3);
    } else if (text[1] == '[' && last == 'b') {
        repeat_last(tty, strtoul(text + 2, NULL, 10));
    } else if (text[1] != 'P' && text[1] != '_') {
        /* In xterm, scrolling any part of the screen moves every picture. */
        if (kind == TTY_SIXEL && text[1] == '[' && last == 'r') {
            unpaint(tty);
        }
        if (text_equal(text, "\033[2J")) {
            unpaint(tty);
        }
        vterm_input_write(tty->terminal, text, sequence->length);
    }
}

static bool is_whole(const Buffer *sequence) {
    const char *text = sequence->bytes;
    const char last = text[sequence->length - 1];
    if (sequence->length < 2) {
        return false;
    }
    if (strchr("P_]", text[1]) != NULL) {
        return last == '\a' || (last == '\\' && text[sequence->length - 2] == '\033');
    }
    return text[1] != '[' || (sequence->length > 2 && last >= '@');
}

/* libvterm 0.1.4 gives a width to the newer of a placeholder's marks, so it gets none of them. */
static void write_text(Tty *tty, const char *text, const char *end) {
    BUFFER(shown);
    while (text < end) {
        ucs4_t character;
        const int length = u8_mbtouc(&character, (const uint8_t *)text, (size_t)(end - text));
        const bool is_mark =
            tty->pixels.last_character == PLACEHOLDER && uc_combining_class(character) == UC_CCC_A;
        buffer_append(shown, text, is_mark ? 0 : (size_t)length);
        tty->pixels.last_character = is_mark ? PLACEHOLDER : character;
        text += length;
    }
    vterm_input_write(tty->terminal, buffer_text(shown), shown->length);
}

void tty_pixels_write(Tty *tty, const char *bytes, size_t size) {
    Buffer *sequence = &tty->pixels.sequence;
    for (const char *end = bytes + size; bytes < end;) {
        if (sequence->length == 0 && *bytes != '\033') {
            const char *escape = memchr(bytes, '\033', (size_t)(end - bytes)) ?: end;
            write_text(tty, bytes, escape);
            bytes = escape;
            continue;
        }
        buffer_append(sequence, bytes++, 1);
        if (is_whole(sequence)) {
            obey(tty, sequence);
            buffer_truncate(sequence, 0);
        }
    }
}

static uint32_t character_at(Tty *tty, int column, int line) {
    VTermScreenCell cell;
    vterm_screen_get_cell(vterm_obtain_screen(tty->terminal), (VTermPos){line, column}, &cell);
    return cell.chars[0];
}

static bool is_pictured(Tty *tty, int column, int line) {
    return *painted_at(tty, column, line) != 0 ||
           (tty->pixels.holds_image && character_at(tty, column, line) == PLACEHOLDER);
}

size_t tty_pictured_cells(Tty *tty) {
    int lines;
    int columns;
    size_t count = 0;
    vterm_get_size(tty->terminal, &lines, &columns);
    for (int place = 0; place < lines * columns; place++) {
        count += is_pictured(tty, place % columns, place / columns);
    }
    return count;
}

void tty_expect_whole_picture(Tty *tty) {
    int lines;
    int columns;
    vterm_get_size(tty->terminal, &lines, &columns);
    for (int place = 0; place < lines * columns; place++) {
        const uint32_t character = character_at(tty, place % columns, place / columns);
        const bool is_kept = character == NO_BREAK_SPACE || character == PLACEHOLDER;
        if (is_kept != is_pictured(tty, place % columns, place / columns)) {
            check_fail(__FILE__, __LINE__, "A picture is %s at column %d of line %d:\n%s",
                       is_kept ? "missing" : "left behind", place % columns, place / columns,
                       tty_text(tty));
        }
    }
}

uint64_t tty_sixel_digest(Tty *tty) {
    uint64_t digest = 0;
    for (int place = 0; place < SIDE * SIDE; place++) {
        digest = digest * 1000003 + *painted_at(tty, place % SIDE, place / SIDE);
    }
    return digest;
}
