#include "print.h"

#include "../graphics/inline_picture.h"
#include "../page/page.h"
#include "base/macros.h"
#include "base/text.h"
#include "plot/cells.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum {
    USUAL_WIDTH = 80,
    PIPED_TEXT_WIDTH = 100,
    WIDEST_PLOT = 120,
    TALLEST_PLOT = 60,
};

/* Zero where standard output is not a terminal. */
static struct winsize terminal_size(void) {
    struct winsize size = {0};
    ioctl(STDOUT_FILENO, TIOCGWINSZ, &size);
    return size;
}

static size_t first_given(size_t first, size_t second) {
    return first > 0 ? first : second;
}

static ColourDepth colour_depth(const Settings *settings) {
    const char *terminal = getenv("TERM") ?: "";
    if (!settings->color) {
        return COLOURS_NONE;
    }
    return strstr(terminal, "256") != NULL || getenv("COLORTERM") ? COLOURS_256 : COLOURS_16;
}

void print_figure(Buffer *text, const Block *block, const Settings *settings, Display display) {
    const struct winsize terminal = terminal_size();
    const size_t fitting_width = size_min(first_given(terminal.ws_col, USUAL_WIDTH), WIDEST_PLOT);
    const size_t width = first_given(block->width, first_given(settings->width, fitting_width));
    const size_t tallest = terminal.ws_row > 8 ? terminal.ws_row - 3U : TALLEST_PLOT;
    const size_t height = first_given(first_given(block->height, settings->height),
                                      cells_natural_height(block->figure, width, tallest));
    const CellStyle style = {settings->ascii, colour_depth(settings), settings->light_background};

    SCRATCH(scratch);
    CellGrid grid;
    Error error;
    if (display_holds(display, width, height) &&
        inline_picture_add(text, block->figure, width, height, display, &error) == STATUS_OK) {
        return;
    }
    if (cells_draw(block->figure, width, height, style, NULL, scratch, &grid, &error) ==
        STATUS_OK) {
        cells_add_text(&grid, text);
    } else {
        buffer_format(text, "%s\n", error.message);
    }
}

static void flush_page(Page *page, Buffer *text, bool color) {
    static const char *const codes[] = {
        [TONE_PLAIN] = "",
        [TONE_FAINT] = "2",
        [TONE_HEADING] = "1",
        [TONE_COMMAND] = "1;36",
        [TONE_WARNING] = "33",
        [TONE_ERROR] = "31",
        [TONE_ANSWER] = "1",
        [TONE_COLUMNS] = "2;4",
        [TONE_YES] = "1;32",
        [TONE_PARTLY] = "1;33",
        [TONE_NO] = "1;31",
        [TONE_BANNER_YES] = "1;7;32",
        [TONE_BANNER_PARTLY] = "1;7;33",
        [TONE_BANNER_NO] = "1;7;31",
    };
    for (size_t index = 0; index < page->line_count; index++) {
        const PageLine *line = &page->lines[index];
        for (PageRun run = {0}; page_next_run(line, &run);) {
            const int length = (int)(run.end - run.begin);
            if (color && run.tone != TONE_PLAIN) {
                buffer_format(text, "\033[%sm%.*s\033[0m", codes[run.tone], length,
                              line->text + run.begin);
            } else {
                buffer_append(text, line->text + run.begin, run.end - run.begin);
            }
        }
        buffer_add(text, "\n");
    }
    page->line_count = 0;
}

void print_failure(const char *origin, size_t line_number, const char *message) {
    BUFFER(text);
    if (origin != NULL) {
        text_add_fitted(text, origin, SIZE_MAX, false);
        buffer_format(text, line_number > 0 ? ":%zu: " : ": ", line_number);
    }
    text_add_fitted(text, message, SIZE_MAX, false);
    fflush(stdout);
    fprintf(stderr, "%s\n", text->failed ? OUT_OF_MEMORY : buffer_text(text));
}

void print_warnings(const Outcome *outcome) {
    SCRATCH(scratch);
    for (size_t index = 0; index < outcome->report->warning_count; index++) {
        print_failure(outcome->origin, outcome->line_number,
                      arena_format(scratch, "Warning: %s", outcome->report->warnings[index]));
    }
}

void print_outcome(const Outcome *outcome, const Settings *settings, const Abilities *abilities,
                   bool echo) {
    const Report *report = outcome->report;
    const size_t width = first_given(terminal_size().ws_col, PIPED_TEXT_WIDTH);
    SCRATCH(scratch);
    BUFFER(text);
    Page page = {
        .arena = scratch, .width = first_given(settings->width, width), .ascii = settings->ascii};

    if (echo) {
        page_add_words(&page, TONE_COMMAND, "> ", outcome->statement);
    }
    for (size_t index = page_add_answer(&page, report); index < report->block_count; index++) {
        page_add_reason(&page, report, index);
        if (report->blocks[index].kind == BLOCK_FIGURE) {
            flush_page(&page, text, settings->color);
            print_figure(text, &report->blocks[index], settings,
                         display_choose(abilities, settings));
        }
    }
    page_add_warnings(&page, report);
    flush_page(&page, text, settings->color);
    fputs(buffer_text(text), stdout);
    fputs(echo ? "\n" : "", stdout);
}
