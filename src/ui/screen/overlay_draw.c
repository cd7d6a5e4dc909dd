#include "explorer.h"

#include "base/macros.h"
#include "base/text.h"
#include "finder/finder.h"
#include "finder/naming.h"

enum {
    HELP_WIDTH = 80,
    FINDER_WIDTH = 88,
    FINDER_LINES = 14,
    MORE_WIDTH = 13, /* of the footer that counts the lines below */
};

static Area centred(Area body, int width, int height) {
    return area_part(body, (body.width - width) / 2, (body.height - height) / 2, width, height);
}

static void draw_text(Explorer *explorer, Area body) {
    Overlay *overlay = &explorer->overlay;
    const bool is_help = overlay->kind == OVERLAY_HELP;
    const int width =
        int_min(body.width, is_help ? HELP_WIDTH : (int)text_width(overlay->title) + 8);
    SCRATCH(scratch);
    Page page = {
        .arena = scratch, .width = (size_t)int_max(1, width - 4), .ascii = body.style.ascii};
    if (is_help) {
        help_write(explorer, &page);
    } else {
        page_add_words(&page, TONE_WARNING, "", arena_format(scratch, "%s y/n", overlay->title));
    }

    overlay->frame = centred(body, width, (int)page.line_count + 2);
    const Area inside = area_part(overlay->frame, 2, 1, width - 4, overlay->frame.height - 2);
    const size_t hidden = page.line_count - size_min(page.line_count, (size_t)inside.height);
    overlay->place = size_min(overlay->place, hidden);
    paint_frame(overlay->frame, true, is_help ? "Help" : "Confirm");
    paint_page(inside, &page, overlay->place);
    if (overlay->place < hidden) {
        paint_footer(overlay->frame, PEN_FOCUS, area_glyph(body, "↓ more", "more below"), true);
    }
}

static void draw_items(Overlay *overlay, Area area) {
    const ListItem *selected = list_selected(&overlay->list);
    overlay->items = area;
    if (selected != NULL && selected->note[0] != '\0') {
        paint_footer(area_part(overlay->frame, 0, 0, overlay->frame.width - MORE_WIDTH,
                               overlay->frame.height),
                     PEN_FAINT, selected->note, false);
    }
    list_draw(&overlay->list, area, overlay->frame);
}

static void draw_menu(Overlay *overlay, Area body) {
    const int width = int_min(list_width(&overlay->list) + 2, body.width);
    const int left = int_min(bars_menu_column(overlay->menu), body.width - width);
    overlay->frame = area_part(body, left, 0, width, (int)overlay->list.line_count + 2);
    paint_frame(overlay->frame, true, overlay->title);
    draw_items(overlay, area_inside(overlay->frame));
}

/* It keeps its size as the list narrows. */
static void draw_finder(Overlay *overlay, Area body) {
    const List *list = &overlay->list;
    const size_t lines = overlay->fill != NULL ? FINDER_LINES : size_min(list->count, FINDER_LINES);
    const int wanted = overlay->fill != NULL
                           ? FINDER_WIDTH
                           : int_max(list_width(list), (int)text_width(overlay->title) + 4) + 2;
    const int width = int_min(int_clamp(wanted, FINDER_WIDTH / 2, FINDER_WIDTH), body.width);
    const int height = int_min((int)lines + 3, body.height);
    overlay->frame =
        area_part(body, (body.width - width) / 2, (body.height - height) / 4, width, height);
    paint_frame(overlay->frame, true, overlay->title);

    const Area inside = area_inside(overlay->frame);
    const Area field = paint_text(area_line(inside, 0), PEN_FOCUS, area_glyph(body, "› ", "> "));
    size_t ticked = 0;
    for (size_t index = 0; index < list->count; index++) {
        ticked += list->items[index].is_ticked;
    }
    SCRATCH(scratch);
    paint_right(field, PEN_FOCUS,
                ticked > 0 ? arena_format(scratch, "%s ticked ", number_grouped(ticked).text) : "");
    overlay_draw_typed(overlay, field);
    if (overlay->typed.length == 0) {
        paint_text(area_part(field, 2, 0, field.width, 1), PEN_FAINT, "Type a few letters");
    }
    draw_items(overlay, area_part(inside, 0, 1, inside.width, inside.height));
    if (list->line_count == 0) {
        paint_text(overlay->items, PEN_FAINT, "  Nothing matches.");
    }
}

static void open_menu(Explorer *explorer, int menu) {
    prompt_close(explorer);
    menu_open(explorer, (Menu)menu, global_bindings);
}

void overlay_draw(Explorer *explorer) {
    const Area screen = explorer->screen;
    const Area body = area_part(screen, 0, 1, screen.width, screen.height - 2);
    const OverlayKind kind = explorer->overlay.kind;
    if (kind != OVERLAY_NONE) {
        mouse_clear(&explorer->mouse);
    }
    for (Menu menu = 0; menu < MENUS; menu++) {
        const int left = bars_menu_column(menu);
        mouse_add_target(explorer, area_part(screen, left, 0, bars_menu_column(menu + 1) - left, 1),
                         open_menu, (int)menu);
    }

    if (kind == OVERLAY_HELP || kind == OVERLAY_QUESTION) {
        draw_text(explorer, body);
    } else if (kind == OVERLAY_MENU) {
        draw_menu(&explorer->overlay, body);
    } else if (kind == OVERLAY_CHOICE) {
        draw_finder(&explorer->overlay, body);
    } else if (kind == OVERLAY_NAMING) {
        naming_draw(explorer, body);
    }
}
