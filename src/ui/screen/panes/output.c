#include "../explorer.h"

#include "base/macros.h"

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

void output_add_outcome(OutputPane *output, const Outcome *outcome) {
    const Command *live = outcome->live ? outcome->command : NULL;
    if (live != NULL && output->count > 0 && entry_at(output, output->count - 1)->live == live) {
        output->count--;
    }
    OutputEntry *entry = add_entry(output);
    Arena *arena = &entry->arena;
    entry->statement = arena_text(arena, outcome->statement);
    entry->live = live;
    const bool judges = outcome->command != NULL && outcome->command->menu == MENU_JUDGE;
    if (!outcome->live) {
        const bool warns = outcome->status == STATUS_OK && outcome->report->warning_count > 0;
        output->room = !outcome->view_changed ? ROOM_ALL
                       : judges               ? ROOM_HALF
                       : warns                ? ROOM_WIDE
                                              : ROOM_USUAL;
    } else if (output->room == ROOM_ALL || !judges) {
        output->room = ROOM_USUAL;
    }

    if (outcome->status == STATUS_OK) {
        report_copy_shown(&entry->report, outcome->report);
        return;
    }
    entry->tone = outcome->status == STATUS_CANCELLED ? TONE_WARNING : TONE_ERROR;
    entry->message = outcome->origin != NULL ? arena_format(arena, "%s:%zu: %s", outcome->origin,
                                                            outcome->line_number, outcome->message)
                                             : arena_text(arena, outcome->message);
}

static const Page *entry_page(OutputEntry *entry, int width, bool ascii) {
    Page *page = &entry->page;
    const size_t wanted = (size_t)int_max(width, 1);
    if (page->width == wanted && page->ascii == ascii) {
        return page;
    }
    arena_clear(&entry->page_arena);
    *page = (Page){.arena = &entry->page_arena, .width = wanted, .ascii = ascii};

    const char *lead = ascii ? "> " : "› ";
    if (entry->live != NULL) {
        page_add_line(page, TONE_COMMAND,
                      arena_format(page->arena, "%s%s", lead, entry->statement));
    } else if (entry->statement != NULL) {
        page_add_words(page, TONE_COMMAND, lead, entry->statement);
    }
    if (entry->message != NULL) {
        page_add_words(page, entry->tone, "", entry->message);
    }
    /* Warnings come straight after the finding, where a small pane still shows them. */
    const Report *report = &entry->report;
    const size_t leading = report->block_count > 0 && report->blocks[0].kind == BLOCK_WORDS;
    for (size_t index = 0; index <= report->block_count; index++) {
        if (index == leading) {
            page_add_warnings(page, report);
        }
        if (index < report->block_count) {
            page_add_block(page, &report->blocks[index]);
        }
    }
    return page;
}

int output_latest_height(OutputPane *output, int width, bool ascii) {
    if (output->count == 0) {
        return 0;
    }
    return (int)entry_page(entry_at(output, output->count - 1), width, ascii)->line_count;
}

static bool is_mute(const OutputEntry *entry) {
    return entry->message == NULL && entry->report.block_count + entry->report.warning_count == 0;
}

/* The latest entry is shown from its start. One that says nothing, as a plot does, leaves the
 * finding before it in sight, but not an error, which would seem to be its own. */
static int resting_line(OutputPane *output, Area inside) {
    const size_t oldest = output->count - size_min(output->count, OUTPUT_ENTRIES);
    const bool ascii = inside.style.ascii;
    size_t index = output->count - 1;
    int start = 0;
    for (; index > oldest && is_mute(entry_at(output, index)); index--) {
        OutputEntry *earlier = entry_at(output, index - 1);
        if (earlier->message != NULL && earlier->tone == TONE_ERROR) {
            break;
        }
        start -= (int)entry_page(earlier, inside.width, ascii)->line_count;
    }
    return int_min(start, output_latest_height(output, inside.width, ascii) - inside.height);
}

/* Lines are counted from the start of the latest entry, so only those on show are laid out. */
static void draw(Explorer *explorer, Area frame, Area heading UNUSED) {
    OutputPane *output = &explorer->output;
    const Area inside = area_inside(frame);
    const bool ascii = frame.style.ascii;
    if (output->count == 0) {
        return;
    }
    const int latest = output_latest_height(output, inside.width, ascii);
    const int resting = resting_line(output, inside);
    int top = int_min(resting + output->scrolled, latest - inside.height);

    const size_t oldest = output->count - size_min(output->count, OUTPUT_ENTRIES);
    size_t first = output->count - 1;
    int start = 0;
    for (; start > top && first > oldest; first--) {
        start -= (int)entry_page(entry_at(output, first - 1), inside.width, ascii)->line_count;
    }
    top = int_max(top, start);
    output->scrolled = int_min(top, int_max(resting, latest - inside.height)) - resting;

    for (size_t index = first; index < output->count; index++) {
        const Page *page = entry_page(entry_at(output, index), inside.width, ascii);
        paint_page(area_part(inside, 0, start - top, inside.width, inside.height), page,
                   (size_t)int_max(0, top - start));
        start += (int)page->line_count;
    }
    if (latest > top + inside.height) {
        SCRATCH(scratch);
        const bool is_read = explorer->focus == PANE_OUTPUT;
        paint_footer(frame, PEN_FOCUS,
                     arena_format(scratch, "%d more%s", latest - top - inside.height,
                                  is_read ? area_glyph(frame, " ↓", " below") : ": press o"),
                     true);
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
