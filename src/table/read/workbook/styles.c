#include "styles.h"

#include "base/macros.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

enum {
    FORMAT_IDS = 1 << 16,
};

typedef struct Styles {
    Arena *arena;
    SharedParts *parts;
    NumberStyle *formats; /* by its id */
    bool in_formats;
    bool in_cell_styles;
} Styles;

/* ECMA-376, part 1, 18.8.30, with the Far Eastern and Thai formats. */
static const struct {
    size_t first;
    size_t last;
    NumberStyle style;
} built_in_formats[] = {
    {9, 10, STYLE_PERCENT},  {14, 17, STYLE_DATE},  {18, 21, STYLE_CLOCK}, {22, 22, STYLE_DATE},
    {27, 31, STYLE_DATE},    {32, 33, STYLE_CLOCK}, {34, 36, STYLE_DATE},  {45, 45, STYLE_CLOCK},
    {46, 46, STYLE_ELAPSED}, {47, 47, STYLE_CLOCK}, {50, 58, STYLE_DATE},  {67, 68, STYLE_PERCENT},
    {71, 74, STYLE_DATE},    {75, 76, STYLE_CLOCK}, {77, 77, STYLE_DATE},  {78, 78, STYLE_CLOCK},
    {79, 79, STYLE_ELAPSED}, {80, 80, STYLE_CLOCK}, {81, 81, STYLE_DATE},
};

NumberStyle *styles_built_in(Arena *arena) {
    NumberStyle *formats = ARENA_ARRAY(arena, NumberStyle, FORMAT_IDS);
    for (size_t index = 0; formats != NULL && index < COUNT_OF(built_in_formats); index++) {
        for (size_t id = built_in_formats[index].first; id <= built_in_formats[index].last; id++) {
            formats[id] = built_in_formats[index].style;
        }
    }
    return formats;
}

/* The length of the code's next token. Quotes, brackets and escapes hold no placeholders. */
static size_t token_length(const char *code) {
    if (*code == '"' || *code == '[') {
        const size_t length = 1 + strcspn(code + 1, *code == '"' ? "\"" : "]");
        return length + (code[length] != '\0');
    }
    return strchr("\\_*", *code) != NULL && code[1] != '\0' ? 2 : 1;
}

/* An m is a month unless hours or seconds make it a minute. */
NumberStyle styles_of_code(const char *code) {
    NumberStyle style = STYLE_PLAIN;
    bool has_day = false;
    bool has_month = false;
    bool has_clock = false;
    for (; *code != '\0'; code += token_length(code)) {
        if (*code == '[' && code[1] != ']' && code[1 + strspn(code + 1, "hmsHMS")] == ']') {
            return STYLE_ELAPSED;
        }
        has_day |= strchr("dyDY", *code) != NULL;
        has_month |= strchr("mM", *code) != NULL;
        has_clock |= strchr("hsHS", *code) != NULL;
        style = *code == '%' ? STYLE_PERCENT : style;
    }
    return has_day ? STYLE_DATE : has_clock ? STYLE_CLOCK : has_month ? STYLE_DATE : style;
}

static void follow_section(Styles *styles, const char *name, bool starts) {
    if (text_equal(name, "numFmts")) {
        styles->in_formats = starts;
    } else if (text_equal(name, "cellXfs")) {
        styles->in_cell_styles = starts;
    }
}

static Status start_element(XmlWalk *walk, const char *name, const char **attributes) {
    Styles *styles = walk->context;
    SharedParts *parts = styles->parts;
    const size_t id = strtoul(xml_attribute(attributes, "numFmtId"), NULL, 10);

    follow_section(styles, name, true);
    if (styles->in_formats && text_equal(name, "numFmt") && id < FORMAT_IDS) {
        styles->formats[id] = styles_of_code(xml_attribute(attributes, "formatCode"));
    } else if (styles->in_cell_styles && text_equal(name, "xf")) {
        ARENA_APPEND(styles->arena, parts->styles, parts->style_count,
                     id < FORMAT_IDS ? styles->formats[id] : STYLE_PLAIN);
    }
    return arena_check(styles->arena, &walk->reader->task->error);
}

static Status end_element(XmlWalk *walk, const char *name) {
    follow_section(walk->context, name, false);
    return STATUS_OK;
}

Status styles_read(const Reader *reader, const XmlInput *input, Arena *arena, SharedParts *parts) {
    SCRATCH(scratch);
    Styles styles = {.arena = arena, .parts = parts, .formats = styles_built_in(scratch)};
    TRY(arena_check(scratch, &reader->task->error));
    XmlWalk walk = {
        .reader = reader, .context = &styles, .on_start = start_element, .on_end = end_element};
    return xml_walk(&walk, input);
}
