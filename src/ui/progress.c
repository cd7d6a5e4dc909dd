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

static void add_verb(Buffer *line, const Progress *progress) {
    buffer_append(line, progress->statement, strcspn(progress->statement, " \t"));
}

static void add_wait(Buffer *line, const Progress *progress) {
    const double least_left = progress->least_seconds - progress->seconds;
    if (!isnan(progress->seconds_left)) {
        add_time(line, progress->seconds_left);
        buffer_add(line, " left");
    } else if (progress->quicker != NULL && least_left > 0) {
        buffer_add(line, "over ");
        add_time(line, least_left);
    } else {
        add_time(line, progress->seconds);
        buffer_add(line, " so far");
    }
}

static void add_running(Buffer *line, const Progress *progress, bool ascii) {
    if (progress->finding != NULL) {
        buffer_format(line, "%s. ", progress->finding);
    }
    add_verb(line, progress);
    buffer_add(line, ascii ? " [" : " ");
    progress_add_bar(line, progress->share, bar_cells, ascii);
    buffer_add(line, ascii ? "] " : " ");
    if (progress->stage != NULL) {
        buffer_format(line, "%.0f%% %s, ", floor(100 * progress->share), progress->stage);
    }
    add_wait(line, progress);
}

/* Where both do not fit, the cheaper way matters more than a bar that hardly moves. */
static void add_quicker(Buffer *line, const Progress *progress, size_t width) {
    BUFFER(advice);
    buffer_format(advice, ". Quicker: %s", progress->quicker);
    if (text_width(buffer_text(line)) + text_width(buffer_text(advice)) > width) {
        buffer_truncate(line, 0);
        add_wait(line, progress);
    }
    buffer_add(line, buffer_text(advice));
}

void progress_add_forewarning(Buffer *text, const Progress *progress) {
    add_verb(text, progress);
    buffer_add(text, " may take ");
    add_time(text, progress->least_seconds);
    buffer_format(text, " or more. Quicker: %s.", progress->quicker);
}

void progress_add_text(Buffer *text, const Progress *progress, size_t width, bool ascii) {
    BUFFER(line);
    if (progress->winds_down) {
        buffer_format(line, "Waiting for the cancelled %s to wind down", progress->statement);
    } else {
        add_running(line, progress, ascii);
    }
    if (progress->quicker != NULL) {
        add_quicker(line, progress, width);
    }
    text_add_fitted(text, buffer_text(line), width, ascii);
}
