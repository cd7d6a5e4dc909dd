#include "progress.h"

#include "base/text.h"

#include <string.h>

static const size_t bar_cells = 16;

static void add_time(Buffer *line, double seconds) {
    if (seconds < 100) {
        buffer_format(line, "%.0f s", ceil(seconds));
    } else {
        buffer_format(line, "%.0f min", round(seconds / 60));
    }
}

void progress_add_bar(Buffer *text, double share, size_t width, bool ascii) {
    const size_t filled = (size_t)(share * (double)width);
    buffer_repeat(text, ascii ? "#" : "█", filled);
    buffer_repeat(text, ascii ? "-" : "░", width - filled);
}

static void add_running(Buffer *line, const Progress *progress, bool ascii) {
    if (progress->finding != NULL) {
        buffer_format(line, "%s. ", progress->finding);
    }
    buffer_append(line, progress->statement, strcspn(progress->statement, " \t"));
    buffer_add(line, ascii ? " [" : " ");
    progress_add_bar(line, progress->share, bar_cells, ascii);
    buffer_add(line, ascii ? "] " : " ");
    if (progress->stage != NULL) {
        buffer_format(line, "%.0f%% %s, ", floor(100 * progress->share), progress->stage);
    }
    const bool foreseen = !isnan(progress->seconds_left);
    add_time(line, foreseen ? progress->seconds_left : progress->seconds);
    buffer_add(line, foreseen ? " left" : " so far");
}

void progress_add_text(Buffer *text, const Progress *progress, size_t width, bool ascii) {
    BUFFER(line);
    if (progress->winds_down) {
        buffer_format(line, "Waiting for the cancelled %s to wind down", progress->statement);
    } else {
        add_running(line, progress, ascii);
    }
    text_add_fitted(text, buffer_text(line), width, ascii);
}
