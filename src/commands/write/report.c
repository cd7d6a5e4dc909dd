#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "old_figures.h"
#include "writeup/nouns.h"
#include "writeup/outline.h"

#include <string.h>

enum {
    TITLED_STUDIES = 3,
};

/* Every file is written out before any takes its place, so a full disk spoils none of the old. */
static Status write_all(const Manuscript *manuscript, const char *path, OldFigures *old,
                        Output *outputs, Task *task) {
    Error *error = &task->error;
    Arena *arena = manuscript->arena;
    const size_t count = manuscript->attachment_count;
    const Attachment page = {path, buffer_text(manuscript->text), manuscript->text->length};

    for (size_t index = 0; index <= count; index++) {
        const Attachment *file = index == 0 ? &page : &manuscript->attachments[index - 1];
        const char *target = path_resolve(arena, path_folder(arena, path), file->name);
        if (index == 1) {
            file_make_folder(path_folder(arena, target));
        }
        outputs[index].is_attachment = index > 0;
        outputs[index].old_is_ours = index > 0 && old_figures_replace(old, target);
        TRY(output_open(&outputs[index], target, error));
        fwrite(file->bytes, 1, file->size, outputs[index].stream);
        TRY(output_finish(&outputs[index], task));
    }
    for (size_t index = count + 1; index-- > 0;) {
        TRY(output_commit(&outputs[index], task));
    }
    return STATUS_OK;
}

static Status store(const Manuscript *manuscript, const char *path, OldFigures *old, Task *task) {
    Output *outputs = ARENA_ARRAY(manuscript->arena, Output, manuscript->attachment_count + 1);
    TRY(arena_check(manuscript->arena, &task->error));
    const Status status = write_all(manuscript, path, old, outputs, task);
    for (size_t index = 0; index <= manuscript->attachment_count; index++) {
        output_discard(&outputs[index]);
    }
    return status;
}

/* The samples of one table follow each other. */
static const char **table_names(const Studies *studies, Arena *arena, size_t *count) {
    const char **names = NULL;
    *count = 0;
    for (size_t index = 0; index < studies->count; index++) {
        const Dataset *dataset = studies->items[index].account.state->dataset;
        if (index == 0 ||
            dataset->serial != studies->items[index - 1].account.state->dataset->serial) {
            ARENA_APPEND(arena, names, *count, dataset->name);
        }
    }
    return names;
}

static const Markup *markup_for(const char *name) {
    if (text_ends_with(name, ".docx")) {
        return &docx_markup;
    }
    return text_ends_with(name, ".md") ? &markdown_markup : &html_markup;
}

static Status run(Call *call) {
    SCRATCH(scratch);
    BUFFER(text);
    const char *path = call_text(call, "file");
    const char *name = path_name(path);
    const Studies studies = studies_take(&call->session->history, call->state, call->language,
                                         text_equal(call_text(call, "studies"), "last"), scratch);
    TRY(arena_check(scratch, call->error));
    Nouns nouns;
    TRY(nouns_take(call, &studies, scratch, &nouns));
    size_t tables;
    const char **names = table_names(&studies, scratch, &tables);
    const char *title =
        call_text(call, "title")
            ?: arena_format(scratch, "An analysis of %s",
                            text_list(scratch, names, tables, "and", TITLED_STUDIES));
    Manuscript manuscript = {
        .arena = scratch,
        .text = text,
        .title = title,
        .stem = arena_slice(scratch, name, (size_t)(strrchr(name, '.') - name)),
        .format = markup_for(name),
        .nouns = &nouns,
    };
    const Markup markup = markup_reworded(manuscript.format);
    TRY(outline_write(call, &studies, path_folder(scratch, path), &markup, &manuscript));

    OldFigures old = {0};
    if (manuscript.format == &markdown_markup) {
        const char *folder =
            arena_format(scratch, "%s/%s-figures", path_folder(scratch, path), manuscript.stem);
        TRY(old_figures_find(path, folder, scratch, &old, call->task));
    }
    TRY(store(&manuscript, path, &old, call->task));

    report_text(call->report, "file", path);
    report_count(call->report, "figures", manuscript.figure_count);
    report_count(call->report, "tables", manuscript.table_count);
    report_say(call->report, "Wrote %s, with %s and %s.", path_shown(call->arena, path),
               text_count(scratch, manuscript.table_count, "table"),
               text_count(scratch, manuscript.figure_count, "figure"));
    if (tables > 1) {
        report_say(call->report, "It covers %zu data sets (studies=last keeps only the open one).",
                   tables);
    }
    if (studies.lacks_some) {
        report_warn(call->report,
                    "An earlier table or sample is no longer in memory, so it was left out. "
                    "Run report before you turn to the next one.");
    }
    if (manuscript.attachment_count > 0) {
        report_aside(call->report, "The figures are in the folder %s-figures.", manuscript.stem);
    }
    old_figures_remove(&old, call->report);
    return STATUS_OK;
}

const Command command_report = {
    .name = "report",
    .menu = MENU_SHOW,
    .question = QUESTION_WRITING,
    .summary = "Write everything as HTML, Word or Markdown",
    .help = "Writes a summary, the data, each fresh analysis with its tables and figures, the "
            "verdict, the methods text and the script. HTML and Word (.docx) are each one file "
            "that needs no network; Markdown has its figures in a folder beside it. Rows are named "
            "only if you listed or labelled them.",
    .example = "pca; kmeans k=3; report penguins.html",
    .keys = "file, figures, tables",
    .options =
        (const Option[]){
            {"file", OPTION_OUTPUT_FILE, "Where to write", .positional = true, .required = true,
             .choices = CHOICES(".html", ".docx", ".md")},
            {"title", OPTION_TEXT, "The report's title", .is_phrase = true},
            {"studies", OPTION_CHOICE, "Each data set that was analysed, or the open one", "all",
             .choices = CHOICES("all", "last")},
            OPTION_NOUNS,
            {0},
        },
    .effect = EFFECT_READS,
    .needs_real_data = true,
    .run = run,
};
