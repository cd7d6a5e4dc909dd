#include "naming.h"

#include "../explorer.h"
#include "base/limits.h"
#include "base/macros.h"
#include "base/text.h"
#include "session/results.h"

#include <stdlib.h>
#include <string.h>

enum {
    CARD_WIDTH = 84,
    LINES_ABOVE_BARS = 5,
    MOST_BARS = 20,
    WIDEST_TAB = 18,
    FIGURE_WIDTH = 9,
    ROOM_FOR_MEANS = 60,
};

/* How far one cluster lies from the overall mean in one column, or a factor's loading on it. */
typedef struct Trait {
    size_t column;
    const char *name;
    double score;
    double mean;
    double overall;
} Trait;

typedef struct Portrait {
    Trait *traits; /* the strongest first */
    size_t count;
    double widest; /* of the scores of all the clusters, so that their bars compare */
} Portrait;

static const Value *reported(const Result *result, const char *key) {
    static const Value none = {0};
    return value_find(result->report->values, result->report->value_count, key) ?: &none;
}

static double number_at(const Value *numbers, size_t index) {
    return index < numbers->count ? numbers->numbers[index] : (double)NAN;
}

static double cell_at(const Value *matrix, size_t row, size_t column) {
    return row < matrix->count ? number_at(&matrix->items[row], column) : (double)NAN;
}

static int compare_traits(const void *first, const void *second) {
    const Trait *one = first;
    const Trait *other = second;
    if (fabs(one->score) != fabs(other->score)) {
        return fabs(one->score) > fabs(other->score) ? -1 : 1;
    }
    return one->column < other->column ? -1 : 1;
}

/* `source` is a profile, or for factors their own result. */
static Portrait portray(const Result *source, size_t place, Arena *arena) {
    const Value *names = reported(source, "names");
    const Value *z = reported(source, "z");
    Portrait portrait = {.widest = 1};
    for (size_t column = 0; column < names->count; column++) {
        const double score = result_has_coordinates(source)
                                 ? cell_at(reported(source, "loadings"), column, place)
                                 : cell_at(z, place, column);
        if (isfinite(score)) {
            ARENA_APPEND(arena, portrait.traits, portrait.count,
                         (Trait){column, names->items[column].text, score,
                                 cell_at(reported(source, "means"), place, column),
                                 number_at(reported(source, "overall"), column)});
            portrait.widest = fmax(portrait.widest, fabs(score));
        }
        for (size_t cluster = 0; cluster < z->count; cluster++) {
            portrait.widest = fmax(portrait.widest, fabs(cell_at(z, cluster, column)));
        }
    }
    if (portrait.count > 1) {
        qsort(portrait.traits, portrait.count, sizeof *portrait.traits, compare_traits);
    }
    return portrait;
}

static size_t look_of(const Result *result, size_t place) {
    return group_style(&result_partition(result)->styles, place + 1);
}

static Pen pen_of(const Result *result, size_t place) {
    return (Pen){result_is_clustering(result) ? palette_group(look_of(result, place))
                                              : INK_PRIMARY};
}

static const char *tab_text(const Explorer *explorer, const Result *result, size_t place,
                            Arena *arena) {
    const char *name = naming_name(explorer_state(explorer), result, place);
    const bool ascii = explorer->screen.style.ascii;
    BUFFER(text);
    if (result_is_clustering(result)) {
        buffer_add(text, " ");
        text_add_character(text, palette_symbol(look_of(result, place), ascii));
    }
    buffer_format(text, " %zu%s", place + 1, name != NULL ? " " : "");
    text_add_fitted(text, name ?: "", WIDEST_TAB, ascii);
    buffer_add(text, " ");
    return buffer_keep(text, arena);
}

/* They scroll so that the one being named is in the first two thirds. */
static void draw_tabs(Explorer *explorer, const Result *result, Area line) {
    SCRATCH(scratch);
    const size_t current = explorer->overlay.place;
    size_t first = current;
    for (int used = 0; first > 0; first--) {
        used += (int)text_width(tab_text(explorer, result, first - 1, scratch));
        if (used > line.width * 2 / 3) {
            break;
        }
    }
    for (size_t place = first; place < naming_count(result) && line.width > 0; place++) {
        Pen pen = pen_of(result, place);
        pen.attributes = place == current ? A_REVERSE | A_BOLD : A_NORMAL;
        const Area rest = paint_text(line, pen, tab_text(explorer, result, place, scratch));
        mouse_add_text(explorer, line, rest, naming_go_to, (int)place);
        line = rest;
    }
}

/* From an axis in the middle of the line, in half cells. */
static void draw_bar(Area line, Pen pen, double share) {
    const int side = (line.width - 1) / 2;
    const size_t halves = (size_t)lround(2 * side * fabs(share));
    const bool has_half = halves % 2 == 1 && !line.style.ascii;
    BUFFER(bar);
    buffer_add(bar, has_half && share < 0 ? "▐" : "");
    buffer_repeat(bar, area_glyph(line, "█", "#"), halves / 2);
    buffer_add(bar, has_half && share > 0 ? "▌" : "");

    paint_text(area_part(line, side, 0, 1, 1), PEN_FAINT, area_glyph(line, "│", "|"));
    if (share < 0) {
        paint_right(area_part(line, 0, 0, side, 1), pen, buffer_text(bar));
    } else {
        paint_text(area_part(line, side + 1, 0, side, 1), pen, buffer_text(bar));
    }
}

/* Writes the figures at the right of the line, and returns the rest. */
static Area draw_figures(Area line, Pen pen, const char *const *figures, size_t count) {
    for (size_t index = count; index-- > 0;) {
        paint_right(line, pen, figures[index]);
        line = area_part(line, 0, 0, line.width - FIGURE_WIDTH, 1);
    }
    return line;
}

/* NULL for one category of a column. */
static const Column *column_of(const Explorer *explorer, const Trait *trait) {
    const Table *table = &explorer->data.sheet.table;
    const size_t position = table_position(table, trait->name);
    return position < table->column_count ? table->columns[position] : NULL;
}

static const char *mean_text(const Explorer *explorer, const Trait *trait, double mean,
                             Arena *arena) {
    const bool is_share = column_of(explorer, trait) == NULL && strchr(trait->name, '=') != NULL;
    return is_share ? arena_format(arena, "%.0f%%", 100 * mean)
                    : arena_text(arena, number_brief(mean).text);
}

/* A questionnaire's items say more by their wording than by their names. */
static const char *trait_words(const Explorer *explorer, const Trait *trait, Arena *arena) {
    const Column *column = column_of(explorer, trait);
    const char *wording = column != NULL ? column->description : NULL;
    return wording != NULL ? arena_format(arena, "%s %s", trait->name, wording) : trait->name;
}

static void draw_traits(const Explorer *explorer, const Result *result, const Portrait *portrait,
                        Area area) {
    static const char *const headings[] = {"in SDs", "its mean", "overall", "loading"};
    SCRATCH(scratch);
    const bool is_cluster = result_is_clustering(result);
    const size_t figure_count = is_cluster && area.width >= ROOM_FOR_MEANS ? 3 : 1;
    const Area room = draw_figures(area, PEN_FAINT, headings + (is_cluster ? 0 : 3), figure_count);
    const size_t shown = size_min(portrait->count, (size_t)int_max(0, area.height - 1));

    int names = 0;
    for (size_t index = 0; index < shown; index++) {
        names = int_max(names,
                        (int)text_width(trait_words(explorer, &portrait->traits[index], scratch)));
    }
    names = int_min(names, room.width * 2 / 3);
    for (size_t index = 0; index < shown; index++) {
        const Trait *trait = &portrait->traits[index];
        const char *const figures[] = {arena_format(scratch, "%+.2f", trait->score),
                                       mean_text(explorer, trait, trait->mean, scratch),
                                       mean_text(explorer, trait, trait->overall, scratch)};
        const Area line =
            draw_figures(area_line(area, (int)index + 1), PEN_PLAIN, figures, figure_count);
        paint_text(area_part(line, 0, 0, names, 1), PEN_PLAIN,
                   trait_words(explorer, trait, scratch));
        draw_bar(area_part(line, names + 1, 0, line.width, 1),
                 pen_of(result, explorer->overlay.place), trait->score / portrait->widest);
    }
}

static void draw_field(const Explorer *explorer, const Result *result, Area line) {
    SCRATCH(scratch);
    const Overlay *overlay = &explorer->overlay;
    const size_t number = overlay->place + 1;
    const char *label =
        result_is_clustering(result)
            ? arena_format(scratch, "Call cluster %zu (%s): ", number,
                           text_count(scratch, result_clustering(result)->sizes[number], "row"))
            : arena_format(scratch, "Call %s %zu: ", result->topic.axis, number);
    overlay_draw_typed(overlay, paint_text(line, PEN_FOCUS, label));
    if (text_width(buffer_text(&overlay->typed)) > LIMIT_CLUSTER_NAME) {
        paint_footer(overlay->frame, PEN_WARNING, "That is too long for a legend", false);
    }
}

void naming_draw(Explorer *explorer, Area body) {
    SCRATCH(scratch);
    Overlay *overlay = &explorer->overlay;
    const Result *result = naming_walked(explorer);
    if (result == NULL) {
        overlay_close(overlay);
        return;
    }
    const bool is_cluster = result_is_clustering(result);
    const Result *source = is_cluster ? naming_profile(explorer, result) : result;
    const Portrait portrait =
        source != NULL ? portray(source, overlay->place, scratch) : (Portrait){0};
    const int width = int_min(body.width, CARD_WIDTH);
    const int height =
        int_min(body.height, (int)size_min(portrait.count, MOST_BARS) + LINES_ABOVE_BARS + 2);

    overlay->frame =
        area_part(body, (body.width - width) / 2, (body.height - height) / 4, width, height);
    paint_frame(overlay->frame, true,
                arena_format(scratch, "Name the %ss of %s",
                             is_cluster ? "cluster" : result->topic.axis, result->name));
    const Area inside = area_part(overlay->frame, 2, 1, width - 4, height - 2);
    const Area below = area_part(inside, 0, LINES_ABOVE_BARS - 1, inside.width, inside.height);
    draw_tabs(explorer, result, area_line(inside, 0));
    draw_field(explorer, result, area_line(inside, 2));

    if (portrait.count == 0) {
        paint_text(below, PEN_FAINT,
                   engine_is_busy(explorer->engine) ? "Working out the profile"
                                                    : "These clusters have no profile to show.");
        return;
    }
    draw_traits(explorer, result, &portrait, below);
    if (portrait.count >= (size_t)below.height) {
        paint_footer(overlay->frame, PEN_FAINT,
                     arena_format(scratch, "the strongest of %s",
                                  text_count(scratch, portrait.count, "column")),
                     true);
    }
}
