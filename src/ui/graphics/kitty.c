#include "kitty.h"

#include "base/macros.h"

#include <glib.h>
#include <unistd.h>

enum {
    CHUNK_BYTES = 3072, /* the protocol's 4,096 in base 64 */
    FIRST_COLOUR = 16,  /* those below are sent by other codes */
    COLOURS = 256 - FIRST_COLOUR,
    HIGH_BYTES = 30, /* whose marks are old enough for every table of widths */
};

/* The protocol's marks in order, as the first and the last of each run. */
static const uint32_t mark_runs[][2] = {
    {0x305, 0x305},     {0x30d, 0x30e},     {0x310, 0x310},     {0x312, 0x312},
    {0x33d, 0x33f},     {0x346, 0x346},     {0x34a, 0x34c},     {0x350, 0x352},
    {0x357, 0x357},     {0x35b, 0x35b},     {0x363, 0x36f},     {0x483, 0x487},
    {0x592, 0x595},     {0x597, 0x599},     {0x59c, 0x5a1},     {0x5a8, 0x5a9},
    {0x5ab, 0x5ac},     {0x5af, 0x5af},     {0x5c4, 0x5c4},     {0x610, 0x617},
    {0x657, 0x65b},     {0x65d, 0x65e},     {0x6d6, 0x6dc},     {0x6df, 0x6e2},
    {0x6e4, 0x6e4},     {0x6e7, 0x6e8},     {0x6eb, 0x6ec},     {0x730, 0x730},
    {0x732, 0x733},     {0x735, 0x736},     {0x73a, 0x73a},     {0x73d, 0x73d},
    {0x73f, 0x741},     {0x743, 0x743},     {0x745, 0x745},     {0x747, 0x747},
    {0x749, 0x74a},     {0x7eb, 0x7f1},     {0x7f3, 0x7f3},     {0x816, 0x819},
    {0x81b, 0x823},     {0x825, 0x827},     {0x829, 0x82d},     {0x951, 0x951},
    {0x953, 0x954},     {0xf82, 0xf83},     {0xf86, 0xf87},     {0x135d, 0x135f},
    {0x17dd, 0x17dd},   {0x193a, 0x193a},   {0x1a17, 0x1a17},   {0x1a75, 0x1a7c},
    {0x1b6b, 0x1b6b},   {0x1b6d, 0x1b73},   {0x1cd0, 0x1cd2},   {0x1cda, 0x1cdb},
    {0x1ce0, 0x1ce0},   {0x1dc0, 0x1dc1},   {0x1dc3, 0x1dc9},   {0x1dcb, 0x1dcc},
    {0x1dd1, 0x1de6},   {0x1dfe, 0x1dfe},   {0x20d0, 0x20d1},   {0x20d4, 0x20d7},
    {0x20db, 0x20dc},   {0x20e1, 0x20e1},   {0x20e7, 0x20e7},   {0x20e9, 0x20e9},
    {0x20f0, 0x20f0},   {0x2cef, 0x2cf1},   {0x2de0, 0x2dff},   {0xa66f, 0xa66f},
    {0xa67c, 0xa67d},   {0xa6f0, 0xa6f1},   {0xa8e0, 0xa8f1},   {0xaab0, 0xaab0},
    {0xaab2, 0xaab3},   {0xaab7, 0xaab8},   {0xaabe, 0xaabf},   {0xaac1, 0xaac1},
    {0xfe20, 0xfe26},   {0x10a0f, 0x10a0f}, {0x10a38, 0x10a38}, {0x1d185, 0x1d189},
    {0x1d1aa, 0x1d1ad}, {0x1d242, 0x1d244},
};

/* Only its lowest and highest bytes are used, since the others would need true colour. */
uint32_t kitty_new_id(void) {
    static uint32_t made;
    const uint32_t number = (uint32_t)getpid() * 7919 + made++;
    return (number / COLOURS % HIGH_BYTES) << 24 | (FIRST_COLOUR + number % COLOURS);
}

int kitty_colour(uint32_t id) {
    return (int)(id & 0xff);
}

static uint32_t mark_for(size_t number) {
    size_t run = 0;
    while (run + 1 < COUNT_OF(mark_runs) && number > mark_runs[run][1] - mark_runs[run][0]) {
        number -= mark_runs[run][1] - mark_runs[run][0] + 1;
        run++;
    }
    return mark_runs[run][0] + (uint32_t)number;
}

void kitty_marks(uint32_t id, size_t column, size_t line, uint32_t marks[static KITTY_MARKS]) {
    marks[0] = mark_for(line);
    marks[1] = mark_for(column);
    marks[2] = mark_for(id >> 24);
}

static void add_command(Buffer *bytes, const char *keys, const char *payload) {
    buffer_format(bytes,
                  abilities_multiplexed() ? "\033Ptmux;\033\033_G%s,q=2%s%s\033\033\\\033\\"
                                          : "\033_G%s,q=2%s%s\033\\",
                  keys, *payload != '\0' ? ";" : "", payload);
}

Status kitty_add_picture(Buffer *bytes, uint32_t id, const Picture *picture, Display display,
                         Error *error) {
    SCRATCH(scratch);
    const char *action = display.protocol == PROTOCOL_PLACEHOLDERS
                             ? arena_format(scratch, "a=T,U=1,c=%zu,r=%zu",
                                            picture->width / display.style.cell_width,
                                            picture->height / display.style.cell_height)
                             : "a=t";
    const char *first_keys = arena_format(scratch, "%s,f=100,i=%u,", action, id);

    for (size_t sent = 0; sent < picture->file_size; sent += CHUNK_BYTES) {
        char coded[2 * CHUNK_BYTES] = {0};
        int state[2] = {0};
        const size_t size = size_min(picture->file_size - sent, CHUNK_BYTES);
        const size_t used = g_base64_encode_step((const guchar *)picture->file + sent, size, false,
                                                 coded, &state[0], &state[1]);
        g_base64_encode_close(false, coded + used, &state[0], &state[1]);
        add_command(bytes,
                    arena_format(scratch, "%sm=%d", sent == 0 ? first_keys : "",
                                 sent + size < picture->file_size),
                    coded);
    }
    TRY(arena_check(scratch, error));
    return buffer_check(bytes, error);
}

void kitty_add_placement(Buffer *bytes, uint32_t id, PicturePart part, PictureStyle style) {
    BUFFER(keys);
    buffer_format(keys, "a=p,i=%u,x=%zu,y=%zu,w=%zu,h=%zu,c=%zu,r=%zu", id, part.left, part.top,
                  part.width, part.height, part.width / style.cell_width,
                  part.height / style.cell_height);
    add_command(bytes, buffer_text(keys), "");
}

void kitty_add_removal(Buffer *bytes, uint32_t id, bool forget) {
    BUFFER(keys);
    buffer_format(keys, "a=d,d=%c,i=%u", forget ? 'I' : 'i', id);
    add_command(bytes, buffer_text(keys), "");
}
