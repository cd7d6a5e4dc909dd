#include "explorer.h"

#include "base/macros.h"
#include "base/text.h"

enum {
    HELP_WIDTH = 80,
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
    overlay->first_line = size_min(overlay->first_line, hidden);
    paint_frame(overlay->frame, true, is_help ? "Help" : "Confirm");
    paint_page(inside, &page, overlay->first_line);
    if (overlay->first_line < hidden) {
        paint_footer(overlay->frame, PEN_FOCUS, area_glyph(body, "↓ more", "more below"), true);
    }
}

static void draw_list(Overlay *overlay, Area body) {
    const int width = int_clamp(list_width(&overlay->all) + 2, 36, int_min(body.width, HELP_WIDTH));
    const int height = (int)size_min(overlay->all.count, (size_t)body.height) + 2;
    overlay->frame =
        overlay->kind == OVERLAY_MENU
            ? area_part(body, int_min(bars_menu_column(overlay->menu), body.width - width), 0,
                        width, height)
            : centred(body, width, height);
    const Area heading = paint_frame(overlay->frame, true, overlay->title);
    paint_text(heading, PEN_WARNING, buffer_text(&overlay->typed));
    list_draw(&overlay->shown, area_inside(overlay->frame));
}

static void open_menu(Explorer *explorer, int menu) {
    prompt_close(explorer);
    overlay_open_menu(explorer, (Menu)menu, global_bindings);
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
    } else if (kind != OVERLAY_NONE) {
        draw_list(&explorer->overlay, body);
    }
}
