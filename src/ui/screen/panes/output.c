#include "../explorer.h"

#include "base/macros.h"
#include "base/text.h"

enum {
    TALL_PANE = 12,
    TAG_MARGIN = 3, /* a space on either side, and a piece of the edge */
};

static OutputEntry *entry_at(OutputPane *output, size_t index) {
    return &output->entries[index % OUTPUT_ENTRIES];
}

static void entry_clear(OutputEntry *entry) {
    arena_clear(&entry->arena);
    arena_clear(&entry->page_arena);
    *entry = (OutputEntry){.report = {.arena = &entry->arena}};
}

static OutputEntry *add_entry(OutputPane *output) {
    OutputEntry *entry = entry_at(output, output->count++);
    entry_clear(entry);
    output->scrolled = 0;
    return entry;
}

void output_add_message(OutputPane *output, Tone tone, const char *message) {
    OutputEntry *entry = add_entry(output);
    entry->message = arena_text(&entry->arena, message);
    entry->tone = tone;
}

void output_add_outcome(OutputPane *output, const Language *language, const Outcome *outcome,
                        const Report *report) {
    const Command *live = outcome->live ? outcome->command : NULL;
    if (live != NULL && output->count > 0 && entry_at(output, output->count - 1)->live == live) {
        output->count--;
    }
    OutputEntry *entry = add_entry(output);
    Arena *arena = &entry->arena;
    entry->statement = arena_text(arena, outcome->statement);
    entry->title =
        live != NULL ? stepping_summary(language, entry->statement, arena) : entry->statement;
    entry->live = live;
    const bool warns = outcome->status == STATUS_OK && report->warning_count > 0;
    output->room = outcome->live            ? ROOM_USUAL
                   : !outcome->view_changed ? ROOM_ALL
                   : warns                  ? ROOM_WIDE
                                            : ROOM_USUAL;

    if (outcome->status == STATUS_OK) {
        report_copy_shown(&entry->report, report);
        return;
    }
    entry->tone = outcome->status == STATUS_CANCELLED ? TONE_WARNING : TONE_ERROR;
    entry->message = outcome->origin != NULL ? arena_format(arena, "%s:%zu: %s", outcome->origin,
                                                            outcome->line_number, outcome->message)
                                             : arena_text(arena, outcome->message);
}

static const char *prompt_mark(bool ascii) {
    return ascii ? "> " : "› ";
}

static const Page *entry_page(OutputEntry *entry, int width, bool ascii) {
    Page *page = &entry->page;
    const size_t wanted = (size_t)int_max(width, 1);
    if (page->width == wanted && page->ascii == ascii) {
        return page;
    }
    arena_clear(&entry->page_arena);
    *page = (Page){.arena = &entry->page_arena, .width = wanted, .ascii = ascii, .has_keys = true};

    if (entry->live != NULL) {
        page_add_line(page, TONE_COMMAND,
                      arena_format(page->arena, "%s%s", prompt_mark(ascii), entry->title));
    } else if (entry->statement != NULL) {
        page_add_words(page, TONE_COMMAND, prompt_mark(ascii), entry->statement);
    }
    entry->statement_lines = (int)page->line_count;
    if (entry->message != NULL) {
        page_add_words(page, entry->tone, "", entry->message);
    }

    /* Warnings come straight after the answer, where a small pane still shows them. */
    const Report *report = &entry->report;
    const size_t reasons = page_add_answer(page, report);
    page_add_warnings(page, report);
    entry->vital_lines = (int)page->line_count;
    for (size_t index = reasons; index < report->block_count; index++) {
        page_add_reason(page, report, index);
    }
    return page;
}

static bool is_mute(const OutputEntry *entry) {
    return entry->message == NULL && entry->report.block_count + entry->report.warning_count == 0;
}

static size_t oldest_entry(const OutputPane *output) {
    return output->count - size_min(output->count, OUTPUT_ENTRIES);
}

/* An entry that says nothing, as a plot does, leaves the finding before it in sight, but not an
 * error, which would seem to be its own. */
static size_t leading_entry(OutputPane *output) {
    size_t index = output->count - 1;
    for (; index > oldest_entry(output) && is_mute(entry_at(output, index)); index--) {
        const OutputEntry *earlier = entry_at(output, index - 1);
        if (earlier->message != NULL && earlier->tone == TONE_ERROR) {
            break;
        }
    }
    return index;
}

int output_latest_height(OutputPane *output, int width, bool ascii) {
    if (output->count == 0) {
        return 0;
    }
    OutputEntry *entry = entry_at(output, output->count - 1);
    const int lines = (int)entry_page(entry, width, ascii)->line_count;
    return int_max(1, lines - entry->statement_lines);
}

int output_vital_height(OutputPane *output, int width, bool ascii) {
    if (output->count == 0) {
        return 0;
    }
    OutputEntry *entry = entry_at(output, leading_entry(output));
    entry_page(entry, width, ascii);
    output->vital_height = int_max(entry->vital_lines - entry->statement_lines,
                                   entry->live != NULL ? output->vital_height : 0);
    return output->vital_height;
}

/* A place in the output. Lines are counted from the start of the latest entry, so that only the
 * entries on show are laid out. */
typedef struct Place {
    size_t entry;
    int start; /* that entry's first line */
} Place;

static Place place_before(OutputPane *output, Place place, Area inside) {
    OutputEntry *earlier = entry_at(output, place.entry - 1);
    const Page *page = entry_page(earlier, inside.width, inside.style.ascii);
    return (Place){place.entry - 1, place.start - (int)page->line_count};
}

/* The pane opens with an answer, whose command goes in the heading. In a tall pane, earlier entries
 * stand above it if they fit whole. */
static int resting_line(OutputPane *output, Area inside, int end) {
    Place place = {output->count - 1, 0};
    for (const size_t leading = leading_entry(output); place.entry > leading;) {
        place = place_before(output, place, inside);
    }
    int line = place.start + entry_at(output, place.entry)->statement_lines;
    while (inside.height >= TALL_PANE && place.entry > oldest_entry(output)) {
        place = place_before(output, place, inside);
        const OutputEntry *entry = entry_at(output, place.entry);
        if (end - place.start - entry->statement_lines > inside.height || entry->message != NULL) {
            break;
        }
        line = place.start + entry->statement_lines;
    }
    return line;
}

/* Writes at the right end of an edge, and gives what is left of that. */
static Area paint_tag(Area edge, Pen pen, const char *text) {
    SCRATCH(scratch);
    const char *padded = arena_format(scratch, " %s ", text);
    const int width = (int)text_width(text) + TAG_MARGIN;
    if (width > edge.width) {
        return edge;
    }
    paint_text(area_part(edge, edge.width - width, 0, width, 1), pen, padded);
    return area_part(edge, 0, 0, edge.width - width, 1);
}

static void enlarge(Explorer *explorer, int argument UNUSED) {
    explorer->zoomed = true;
}

/* What changes the reading is told on the edge, wherever its sentence may be, and has the first
 * claim on that. */
static Area draw_tags(Explorer *explorer, Area edge, size_t left_out, int below,
                      bool hides_warning) {
    SCRATCH(scratch);
    const char *how =
        explorer->focus == PANE_OUTPUT ? area_glyph(edge, " ↓", " below") : ": press o";
    const char *rows =
        left_out > 0 ? arena_format(scratch, "%s left out", text_count(scratch, left_out, "row"))
                     : "";
    const char *more = arena_format(scratch, "%d more%s", below, how);

    const Area whole = edge;
    if (hides_warning) {
        edge = paint_tag(edge, PEN_WARNING, arena_format(scratch, "more warnings%s", how));
    } else if (below > 0 &&
               (int)(text_width(rows) + text_width(more)) + 2 * TAG_MARGIN <= edge.width) {
        edge = paint_tag(edge, PEN_HINT, more);
    }
    mouse_add_target(explorer, area_part(whole, edge.width, 0, whole.width, 1), enlarge, 0);
    return left_out > 0 ? paint_tag(edge, PEN_WARNING, rows) : edge;
}

/* The lines before the end of `room`, less any that only head what is cut off. */
static int lines_worth_showing(const Page *page, int first, int room) {
    int end = first + room;
    while (
        page->lines != NULL && end < (int)page->line_count && end > first + 1 &&
        (page->lines[end - 1].tone == TONE_HEADING || page->lines[end - 1].tone == TONE_COLUMNS)) {
        end--;
    }
    return end - first;
}

static void draw_statement(Area heading, const OutputEntry *entry) {
    SCRATCH(scratch);
    if (entry->statement != NULL) {
        const char *text =
            arena_format(scratch, "%s%s", prompt_mark(heading.style.ascii), entry->title);
        const Area rest =
            paint_text(area_part(heading, 0, 0, heading.width - 2, 1), PEN_HINT, text);
        paint_text(area_part(heading, rest.left - heading.left, 0, 1, 1), PEN_PLAIN, " ");
    }
}

static void draw(Explorer *explorer, Area frame, Area heading) {
    OutputPane *output = &explorer->output;
    const bool is_boxed = !explorer->unboxed[PANE_OUTPUT];
    const Area inside = area_part(frame, 1, 1, frame.width - 2, frame.height - 1 - is_boxed);
    const bool ascii = frame.style.ascii;
    if (output->count == 0) {
        return;
    }
    Place place = {output->count - 1, 0};
    const int end = (int)entry_page(entry_at(output, place.entry), inside.width, ascii)->line_count;
    const int resting = resting_line(output, inside, end);
    int top = int_min(resting + output->scrolled, int_max(resting, end - inside.height));
    while (place.start > top && place.entry > oldest_entry(output)) {
        place = place_before(output, place, inside);
    }
    top = int_max(top, place.start);
    output->scrolled = top - resting;

    int start = place.start;
    int below = 0;
    bool hides_warning = false;
    for (size_t index = place.entry; index < output->count; index++) {
        OutputEntry *entry = entry_at(output, index);
        const Page *page = entry_page(entry, inside.width, ascii);
        const Area room = area_part(inside, 0, start - top, inside.width, inside.height);
        const int first = int_max(0, top - start);
        paint_page(area_part(room, 0, 0, room.width, lines_worth_showing(page, first, room.height)),
                   page, (size_t)first);
        hides_warning |=
            entry->report.warning_count > 0 && start + entry->vital_lines > top + inside.height;
        start += (int)page->line_count;
        below = is_mute(entry) ? below : start - top - inside.height;
    }

    const Area edge = is_boxed ? area_part(frame, 1, frame.height - 1, inside.width, 1) : heading;
    const Area rest =
        draw_tags(explorer, edge, entry_at(output, leading_entry(output))->report.rows_left_out,
                  below, hides_warning);
    if (top > place.start) {
        draw_statement(is_boxed ? heading : rest, entry_at(output, place.entry));
    }
}

void output_free(OutputPane *output) {
    for (size_t index = 0; index < OUTPUT_ENTRIES; index++) {
        entry_clear(&output->entries[index]);
    }
}

static void scroll_lines(Explorer *explorer, int lines) {
    explorer->output.scrolled =
        int_clamp(explorer->output.scrolled + lines, -TO_THE_END / 2, TO_THE_END / 2);
}

static void scroll_pages(Explorer *explorer, int pages) {
    scroll_lines(explorer, pages * int_max(1, explorer->frames[PANE_OUTPUT].height - 3));
}

static const Binding bindings[] = {
    {{KEY_DOWN, 'j'}, "↑↓ k j", "scroll", "scroll", .act = scroll_lines, 1},
    {{KEY_UP, 'k'}, .act = scroll_lines, -1},
    {{KEY_NPAGE, ' '}, "PgUp PgDn", "scroll by a page", .act = scroll_pages, 1},
    {{KEY_PPAGE}, .act = scroll_pages, -1},
    {{KEY_HOME, 'g'}, "g G", "go to the start or the end", .act = scroll_lines, -TO_THE_END},
    {{KEY_END, 'G'}, .act = scroll_lines, TO_THE_END},
    {{0}},
};

const Pane output_pane = {"4 Output", draw, NULL, bindings};
