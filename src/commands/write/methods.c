#include "base/buffer.h"
#include "shell/call.h"
#include "writeup/nouns.h"

static void add_passages(Buffer *text, const char *heading, const Passages *passages) {
    for (size_t index = 0; index < passages->count; index++) {
        if (index == 0) {
            buffer_format(text, "%s%s", text->length > 0 ? "\n\n" : "", heading);
        }
        const Passage *passage = &passages->items[index];
        buffer_format(text, "\n\n%s%s%s", passage->lead ?: "", passage->lead != NULL ? ". " : "",
                      passage->text);
    }
}

/* Plain text has no italics, so their marks go. */
static void add_references(Buffer *text, const Passages *references) {
    BUFFER(marked);
    add_passages(marked, "\n\nReferences", references);
    for (const char *cursor = buffer_text(marked); *cursor != '\0'; cursor++) {
        buffer_append(text, cursor, *cursor != '*');
    }
    text->failed |= marked->failed;
}

static const char *heading_of(const Study *study, const char *section, Arena *arena) {
    return study->sample != NULL ? arena_format(arena, "%s: %s", study->sample, section) : section;
}

static Status run(Call *call) {
    SCRATCH(scratch);
    BUFFER(text);
    const State *state = call->state->real ?: call->state;
    const Studies studies =
        studies_take(&call->session->history, state, call->language, false, scratch);
    TRY(arena_check(scratch, call->error));
    Nouns nouns;
    TRY(nouns_take(call, &studies, scratch, &nouns));
    Passages references = {0};
    bool has_other_tables = false;
    for (const Study *study = studies.items; study < studies.items + studies.count; study++) {
        if (study->account.state->dataset->serial != state->dataset->serial) {
            has_other_tables = true;
            continue;
        }
        writeup_add_references(&study->account, &references);
        add_passages(text, STUDIES_POOLED_HEADING, &study->pooled_method);
        add_passages(text, heading_of(study, "Method", scratch), &study->writeup.method);
        add_passages(text, heading_of(study, "Results", scratch), &study->writeup.results);
    }
    TRY(buffer_check(text, call->error));
    const char *reworded = arena_text(scratch, nouns_reword(&nouns, buffer_text(text), scratch));
    buffer_truncate(text, 0);
    buffer_add(text, reworded);
    add_references(text, &references);
    TRY(arena_check(scratch, call->error));
    TRY(buffer_check(text, call->error));

    report_text(call->report, "text", buffer_text(text));
    report_verbatim(call->report, buffer_text(text));
    if (has_other_tables) {
        report_aside(call->report, "This describes %s. report also writes up the earlier tables.",
                     state->dataset->name);
    }
    if (state != call->state) {
        report_warn(call->report,
                    "Twin data are on show, but this describes only the real results.");
    }
    return STATUS_OK;
}

const Command command_methods = {
    .name = "methods",
    .menu = MENU_SHOW,
    .question = QUESTION_WRITING,
    .summary = "Write the methods and results paragraphs",
    .help = "Describes what was run on the open table, in APA style and with references. Every "
            "number comes from a result. What was undone, is stale or was found on twin data is "
            "left out, and the usual checks that were not run are named.",
    .example = "kmeans k=3; silhouette; methods rows=penguins features=measurements",
    .keys = "text",
    .options = (const Option[]){OPTION_NOUNS, {0}},
    .effect = EFFECT_READS,
    .run = run,
};
