#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "plot/cells.h"
#include "plot/document.h"
#include "shell/call.h"

enum {
    TEXT_WIDTH = 100,
    MOST_TEXT_LINES = 120
};

static const double MOST_INCHES = 50;
static const double LEAST_INCHES = 1;
static const double LEAST_PIXELS = 100;
static const double PIXELS_IN_INCH = 96; /* as on a web page */
static const double USUAL_INCHES = 6.5;

static Status draw_text(Call *call, const Figure *figure, Buffer *bytes) {
    SCRATCH(scratch);
    const size_t width = call_has(call, "width") ? call_size(call, "width") : TEXT_WIDTH;
    const size_t height = call_has(call, "height")
                              ? call_size(call, "height")
                              : cells_natural_height(figure, width, MOST_TEXT_LINES);
    if (width > 1000 || height > 1000) {
        return FAIL(call->error, "A text figure is measured in characters and lines, up to 1,000 "
                                 "of each. Try width=100 height=30.");
    }

    CellGrid grid;
    const CellStyle style = {.ascii = call->settings.ascii};
    TRY(cells_draw(figure, width, height, style, NULL, scratch, &grid, call->error));
    cells_add_text(&grid, bytes);
    return buffer_check(bytes, call->error);
}

/* Sizes are in inches, but nobody means 800 inches: large numbers are pixels. */
static Status choose_size(Call *call, DocumentOptions *options) {
    const double width = call_has(call, "width") ? call_number(call, "width") : 0;
    const double height = call_has(call, "height") ? call_number(call, "height") : 0;
    const bool in_pixels = fmax(width, height) > MOST_INCHES;
    const double least = in_pixels ? LEAST_PIXELS : LEAST_INCHES;
    if ((width > 0 && width < least) || (height > 0 && height < least)) {
        return FAIL(call->error, "Give width= and height= both in inches (1 to 50) or both in "
                                 "pixels (100 or more), such as width=6.5 height=4.");
    }

    options->dpi = call_has(call, "dpi") ? call_number(call, "dpi") : 0;
    double unit = in_pixels ? PIXELS_IN_INCH : 1;
    if (in_pixels && options->format == DOCUMENT_PNG) {
        unit = options->dpi > 0 ? options->dpi
                                : fmax(fmax(width, height) / USUAL_INCHES, PIXELS_IN_INCH);
        options->dpi = unit;
    }
    options->width = width / unit;
    options->height = height / unit;
    return STATUS_OK;
}

static Status draw_document(Call *call, const Figure *figure, const char *path, Buffer *bytes) {
    DocumentOptions options = {.format = DOCUMENT_SVG, .task = call->task};
    if (!text_ends_with(path, ".svg")) {
        options.format = text_ends_with(path, ".pdf") ? DOCUMENT_PDF : DOCUMENT_PNG;
    }
    TRY(choose_size(call, &options));
    return document_draw(figure, &options, bytes, call->error);
}

static Status run(Call *call) {
    SCRATCH(scratch);
    BUFFER(bytes);
    const char *path = call_text(call, "file");
    const Figure *figure;
    View view = call->state->view;
    view.title = call_text(call, "title") ?: view.title;
    TRY(view_draw(call->state, &view, call->language->data_plots, scratch, &figure, call->task));

    TRY(text_ends_with(path, ".txt") ? draw_text(call, figure, bytes)
                                     : draw_document(call, figure, path, bytes));
    TRY(task_check(call->task));
    TRY(file_write(path, buffer_text(bytes), bytes->length, call->task));

    report_text(call->report, "file", path);
    report_count(call->report, "bytes", bytes->length);
    if (figure->title != NULL) {
        report_say(call->report, "Wrote \"%s\" to %s.", figure->title,
                   path_shown(call->arena, path));
    } else {
        report_say(call->report, "Wrote the plot to %s.", path_shown(call->arena, path));
    }
    return STATUS_OK;
}

const Command command_figure = {
    .name = "figure",
    .menu = MENU_SHOW,
    .question = QUESTION_WRITING,
    .summary = "Write the plot as SVG, PDF, PNG or text",
    .help = "Writes the current plot, with the same colours and symbols as on screen. It is 6.5 "
            "inches wide, to fit a page, and as tall as suits it. Sizes above 50 are taken as "
            "pixels, and those of a .txt file as characters and lines.",
    .example = "kmeans k=3; figure clusters.pdf width=5 height=4",
    .keys = "file, bytes",
    .options =
        (const Option[]){
            {"file", OPTION_OUTPUT_FILE, "Where to write", .positional = true, .required = true,
             .choices = CHOICES(".svg", ".pdf", ".png", ".txt")},
            {"width", OPTION_NUMBER, "In inches, or above 50 in pixels", .least = 1, .most = 20000},
            {"height", OPTION_NUMBER, "In the same unit as the width", .least = 1, .most = 20000},
            {"title", OPTION_TEXT, "In place of the plot's own; \"\" for none"},
            {"dpi", OPTION_NUMBER, "Pixels in an inch of a PNG; 300 unless given", .least = 20,
             .most = 2400},
            {0},
        },
    .effect = EFFECT_READS,
    .run = run,
};
