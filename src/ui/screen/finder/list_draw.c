#include "list.h"

#include "base/macros.h"
#include "base/text.h"

enum {
    WIDEST_LABEL = 36,
    INNER_INDENT = 4,
    SPACING = 2,
};

/* Where the details begin, for folds and for other items, and how wide the keys are. */
typedef struct Stops {
    int fold_details;
    int details;
    int keys;
} Stops;

static int indent_of(const ListItem *item) {
    return item->is_inner ? INNER_INDENT : item->role == LIST_FOLD ? 3 : 2;
}

static void widen(Stops *stops, const ListItem *item) {
    int *details = item->role == LIST_FOLD ? &stops->fold_details : &stops->details;
    const int label = (int)size_min(text_width(item->label), WIDEST_LABEL);
    const int key = (int)text_width(item->key[0] != '\0' ? item->key : item->kind);
    if (item->role != LIST_TYPED && item->detail[0] != '\0') {
        *details = int_max(*details, indent_of(item) + label + SPACING);
    }
    stops->keys = int_max(stops->keys, key > 0 ? key + SPACING : 0);
}

int list_width(const List *list) {
    Stops stops = {0};
    for (size_t index = 0; index < list->count; index++) {
        widen(&stops, &list->items[index]);
    }
    int width = 0;
    for (size_t index = 0; index < list->count; index++) {
        const ListItem *item = &list->items[index];
        const int detail = (int)text_width(item->detail);
        width = int_max(width, item->role == LIST_FOLD ? stops.fold_details + detail
                                                       : stops.details + detail + stops.keys);
        width = int_max(width, indent_of(item) + (int)text_width(item->label));
    }
    return width + 1;
}

/* The letters that matched stand out. */
static Area draw_label(Area room, Pen pen, const char *label, uint64_t lit) {
    const Pen bright = {pen.ink == INK_DEFAULT ? INK_PRIMARY : pen.ink,
                        pen.attributes | A_BOLD | A_UNDERLINE};
    BUFFER(run);
    while (lit != 0 && *label != '\0') {
        const uint64_t is_lit = lit & 1;
        buffer_truncate(run, 0);
        for (; *label != '\0' && lit != 0 && (lit & 1) == is_lit; lit >>= 1) {
            buffer_append(run, label++, 1);
        }
        for (; (*label & 0xc0) == 0x80; lit >>= 1) {
            buffer_append(run, label++, 1);
        }
        room = paint_text(room, is_lit ? bright : pen, buffer_text(run));
    }
    return paint_text(room, pen, label);
}

static void draw_item(const ListItem *item, uint64_t lit, Area line, Stops stops, bool selected) {
    const bool is_fold = item->role == LIST_FOLD;
    const Pen pen = selected ? PEN_CURSOR : is_fold ? PEN_BOLD : PEN_PLAIN;
    const Pen faint = selected ? PEN_CURSOR : PEN_FAINT;
    const Pen accent = selected ? PEN_CURSOR : PEN_FOCUS;
    paint_fill(line, selected ? PEN_CURSOR : PEN_PLAIN);
    line = area_part(line, 0, 0, line.width - 1, 1);

    if (is_fold) {
        paint_text(line, accent,
                   item->is_open ? area_glyph(line, " ▾", " v") : area_glyph(line, " ▸", " >"));
    } else if (item->is_ticked) {
        paint_text(line, accent, area_glyph(line, "✓", "*"));
    }
    paint_right(line, item->key[0] != '\0' ? accent : faint,
                item->key[0] != '\0' ? item->key : item->kind);

    /* A long label pushes its own detail along. */
    const Area room = area_part(line, 0, 0, line.width - (is_fold ? 0 : stops.keys), 1);
    const Area rest =
        draw_label(area_part(room, indent_of(item), 0, room.width, 1), pen, item->label, lit);
    const int stop =
        int_max(is_fold ? stops.fold_details : stops.details, rest.left - room.left + SPACING);
    paint_text(area_part(room, stop, 0, room.width, 1), faint, item->is_open ? "" : item->detail);
}

/* The rest of an open fold comes into sight with its first item, and so does the line before. */
static void scroll_to_selection(List *list, size_t height) {
    size_t last = list->selected;
    while (last + 1 < list->line_count && list->items[list->lines[last].item].is_inner &&
           list->items[list->lines[last + 1].item].is_inner) {
        last++;
    }
    list->top = size_max(list->top, last + 1 - size_min(last + 1, height));
    list->top = size_min(list->top, list->selected - size_min(list->selected, height > 1));
    list->top = size_min(list->top, list->line_count - size_min(list->line_count, height));
}

void list_draw(List *list, Area area, Area frame) {
    scroll_to_selection(list, (size_t)area.height);
    const size_t end = size_min(list->top + (size_t)area.height, list->line_count);
    Stops stops = {0};
    for (size_t line = list->top; line < end; line++) {
        widen(&stops, &list->items[list->lines[line].item]);
    }
    for (size_t line = list->top; line < end; line++) {
        draw_item(&list->items[list->lines[line].item], list->lines[line].match.lit,
                  area_line(area, (int)(line - list->top)), stops, line == list->selected);
    }

    if (end < list->line_count) {
        SCRATCH(scratch);
        paint_footer(frame, PEN_FOCUS,
                     arena_format(scratch, "%s more %s",
                                  number_grouped(list->line_count - end).text,
                                  area_glyph(frame, "↓", "below")),
                     true);
    }
}
