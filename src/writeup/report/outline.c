#include "writeup/outline.h"

#include "../passages/cautions.h"
#include "../passages/caveats.h"
#include "../passages/checks.h"
#include "base/text.h"
#include "base/version.h"
#include "data_section.h"
#include "public_script.h"
#include "session/resolve.h"
#include "session/script.h"
#include "session/space.h"
#include "writeup/prose.h"

typedef enum Section {
    SECTION_SUMMARY,
    SECTION_POOLED,
    SECTION_DATA,
    SECTION_ANALYSES,
    SECTION_VERDICT,
    SECTION_METHOD,
    SECTION_RESULTS,
    SECTION_REFERENCES,
    SECTION_SCRIPT,
    SECTIONS,
} Section;

static const Heading headings[SECTIONS] = {
    {"Summary", "summary"},
    {STUDIES_POOLED_HEADING, "before-the-split"},
    {"Data", "data"},
    {"Analyses", "analyses"},
    {"Are the groups real?", "are-the-groups-real"},
    {"Method", "method"},
    {"Results", "results"},
    {"References", "references"},
    {"Script", "script"},
};

typedef struct Part {
    Section section;
    const Study *study;
} Part;

/* The sections that a report will have. */
typedef struct Plan {
    Heading *headings;
    Part *parts;
    size_t count;
    Passages references;
} Plan;

static void say(const Outline *outline, ParagraphKind kind, const char *lead, const char *text) {
    if (text[0] != '\0') {
        outline->markup->paragraph(outline->manuscript, kind, lead, text);
    }
}

static void add_passages(const Outline *outline, ParagraphKind kind, const Passages *passages) {
    for (size_t index = 0; index < passages->count; index++) {
        say(outline, kind, passages->items[index].lead, passages->items[index].text);
    }
}

static void add_shared_cautions(const Outline *outline, bool with_advice) {
    Passages cautions = {0};
    cautions_add_shared(&outline->account, with_advice, &cautions);
    add_passages(outline, PARAGRAPH_WARNING, &cautions);
}

/* The name that the user gave an analysis whose own words do not say it, as a solution's do; or
 * NULL. */
static const char *unspoken_name(const Entry *entry) {
    return entry->command->menu == MENU_JUDGE || result_is_clustering(entry->result)
               ? NULL
               : account_given_name(entry);
}

static Section section_of(const Entry *entry) {
    if (entry->result == NULL) {
        return SECTION_DATA;
    }
    return entry->command->role == ROLE_VERDICT ? SECTION_VERDICT : SECTION_ANALYSES;
}

static bool has_entries(const Account *account, Section section) {
    for (size_t index = 0; index < account->count; index++) {
        if (section_of(&account->entries[index]) == section) {
            return true;
        }
    }
    return false;
}

/* ---- Summary */

static const char *describe_scope(const Outline *outline, const Study *study) {
    const Writeup *writeup = &study->writeup;
    Arena *arena = outline->arena;
    const State *state = outline->account.state;
    const Features *features = writeup->feature_set_count == 1 ? writeup->feature_sets[0] : NULL;
    const size_t total = state->dataset->table.rows;
    const size_t used = features != NULL ? features->sample.matrix.rows : state->kept->rows.count;
    return arena_format(
        arena, "%s covers %s %s of %s%s.", study->label ?: "This report",
        used == total ? "all" : arena_format(arena, "%s of the", number_grouped(used).text),
        text_count(arena, total, "row"), state->dataset->name,
        features != NULL && features->sample.holds != HOLDS_DISTANCES
            ? arena_format(arena, ", on %s",
                           prose_count(arena, sample_feature_count(&features->sample), "feature"))
            : "");
}

/* A result's first sentence is its finding. A profile stays out: one sentence of it, without the
 * rest, would mislead. So does a look at one row. */
static void add_findings(const Outline *outline, Menu menu, const char *opening) {
    BUFFER(text);
    buffer_add(text, opening);
    for (size_t index = 0; index < outline->account.count; index++) {
        const Entry *entry = &outline->account.entries[index];
        const char *finding = writeup_finding(&outline->account, entry);
        if (section_of(entry) == SECTION_ANALYSES && entry->command->menu == menu &&
            finding[0] != '\0' && entry->command->role != ROLE_PROFILE &&
            entry->command->role != ROLE_LOOKUP) {
            buffer_add(text, text->length > 0 ? " " : "");
            if (unspoken_name(entry) != NULL) {
                buffer_format(text, "%s: ", account_heading(entry, outline->arena));
            }
            buffer_add(text, finding);
        }
    }
    say(outline, PARAGRAPH_PLAIN, NULL, buffer_keep(text, outline->arena));
}

static void add_summary(const Outline *outline, const Study *study) {
    const Account *account = &outline->account;
    add_findings(outline, MENU_REDUCE, describe_scope(outline, study));
    add_findings(outline, MENU_CLUSTER, "");
    add_findings(outline, MENU_JUDGE, "");
    for (size_t index = 0; index < account->count; index++) {
        if (section_of(&account->entries[index]) == SECTION_VERDICT) {
            say(outline, PARAGRAPH_VERDICT, NULL,
                writeup_finding(account, &account->entries[index]));
        }
    }
    add_shared_cautions(outline, false);
    say(outline, PARAGRAPH_WARNING, "Not judged", checks_untested(account));
    say(outline, PARAGRAPH_WARNING, "Withheld", caveats_withheld(account));
    if (account->withheld == NULL && !has_entries(account, SECTION_ANALYSES) &&
        !has_entries(account, SECTION_VERDICT)) {
        say(outline, PARAGRAPH_PLAIN, NULL, "No analysis of these rows has been run.");
    }
}

/* ---- Analyses */

/* The solution that a result is, or that it judged; NULL for any other result. */
static const char *subject_of(const Result *result, Arena *arena) {
    const Result *subject = result_is_clustering(result) ? result : result->subjects[0];
    return subject != NULL && result_is_clustering(subject) ? prose_solution(arena, subject) : NULL;
}

/* Asides and advice are for someone at the keyboard. */
static void add_words(const Outline *outline, const Entry *entry) {
    const Report resolved =
        resolve_report(outline->account.state, entry->result->report, outline->arena);
    const Report *report = &resolved;
    const bool is_verdict = section_of(entry) == SECTION_VERDICT;
    BUFFER(text);
    for (size_t index = 0; index < report->block_count; index++) {
        const Block *block = &report->blocks[index];
        if (block->kind != BLOCK_WORDS || block->is_advice) {
            continue;
        }
        if (!is_verdict) {
            buffer_format(text, "%s%s", text->length > 0 ? " " : "", block->text);
        } else if (index > 0 && report->blocks[index - 1].kind != BLOCK_CARD) {
            say(outline, PARAGRAPH_PLAIN, NULL, block->text);
        } else {
            say(outline, PARAGRAPH_VERDICT, NULL, prose_capitalised(outline->arena, block->text));
        }
    }
    say(outline, PARAGRAPH_PLAIN, NULL, buffer_keep(text, outline->arena));
    for (size_t index = 0; index < report->warning_count; index++) {
        if (!cautions_is_shared(&outline->account, report->warnings[index])) {
            say(outline, PARAGRAPH_WARNING, "Caution", report->warnings[index]);
        }
    }
}

static void add_source(const Outline *outline, const Entry *entry, const char **previous) {
    const Space *space = &entry->result->space;
    const Line *marked = &entry->step->facts.marked_line;
    const char *line =
        marked->head != NULL ? script_line(outline->arena, marked, NULL) : entry->result->line;
    outline->markup->code(outline->manuscript, resolve_text(outline->account.state, AUDIENCE_PUBLIC,
                                                            line, outline->arena));
    if (space->description != NULL) {
        const char *source = arena_format(
            outline->arena, "On %s and %s.",
            space_rows_words(outline->account.state, space, outline->arena), space->description);
        say(outline, PARAGRAPH_FAINT, NULL, text_equal(source, *previous) ? "" : source);
        *previous = source;
    }
}

static Status add_analyses(Outline *outline, Section section) {
    const Account *account = &outline->account;
    const char *source = "";
    if (section == SECTION_ANALYSES) {
        add_shared_cautions(outline, true);
    }
    for (size_t index = 0; index < account->count; index++) {
        const Entry *entry = &account->entries[index];
        if (section_of(entry) != section) {
            continue;
        }
        const Result *result = entry->result;
        const char *subject = subject_of(result, outline->arena);
        const char *heading = account_heading(entry, outline->arena);
        TRY(task_progress(outline->call->task, index, account->count));
        outline->markup->subheading(outline->manuscript,
                                    subject != NULL && !result_is_clustering(result)
                                        ? arena_format(outline->arena, "%s: %s", heading, subject)
                                        : heading);
        add_source(outline, entry, &source);
        add_words(outline, entry);

        if (unspoken_name(entry) != NULL) {
            subject = arena_format(outline->arena, "the result \"%s\"",
                                   mention_text(outline->arena, unspoken_name(entry)));
        }
        for (size_t block = 0; block < result->report->block_count; block++) {
            if (result->report->blocks[block].kind == BLOCK_GRID) {
                exhibits_add_table(outline, result->report->blocks[block].grid, subject);
            }
        }
        TRY(exhibits_add_figures(outline, result, subject));
    }
    return STATUS_OK;
}

/* ---- The whole */

static bool is_reported(const Studies *studies, const Result *result) {
    for (size_t index = 0; index < studies->count; index++) {
        if (account_entry_of(&studies->items[index].account, result) != NULL) {
            return true;
        }
    }
    return false;
}

static bool leaves_out_results(const Studies *studies) {
    bool leaves_out = false;
    for (size_t study = 0; study < studies->count; study++) {
        const State *state = studies->items[study].account.state;
        for (size_t index = 0; index < state->result_count; index++) {
            leaves_out |= !is_reported(studies, state->results[index].result);
        }
    }
    return leaves_out;
}

static Status add_script(const Outline *outline, const Studies *studies, const char *folder) {
    BUFFER(script);
    const Withheld withheld =
        public_script_write(script, &outline->call->session->history, studies, folder);
    say(outline, PARAGRAPH_PLAIN, NULL,
        "To make all of this again, save these lines beside this report as analysis.aster and run "
        "asterism --batch analysis.aster.");
    say(outline, PARAGRAPH_PLAIN, NULL,
        withheld.folders > 0
            ? "Folders that could identify their owner are withheld. Give each after the "
              "script's name, as FOLDER1=PATH."
            : "");
    say(outline, PARAGRAPH_PLAIN, NULL,
        withheld.values > 0 ? "Values that could identify people are withheld. Give each after the "
                              "script's name, as PERSON1=VALUE."
                            : "");
    say(outline, PARAGRAPH_PLAIN, NULL,
        leaves_out_results(studies)
            ? "The script has every step. Results from other data, or from rows or values that "
              "were changed afterwards, are not reported above."
            : "");
    const Line own = arguments_line(&outline->call->arguments, outline->arena);
    buffer_format(
        script, "%s\n",
        script_protect_dollars(outline->arena, script_line(outline->arena, &own, folder)));
    outline->markup->code(outline->manuscript, buffer_text(script));
    return buffer_check(script, outline->call->error);
}

static bool is_empty(const Study *study, Section section) {
    if (section == SECTION_ANALYSES || section == SECTION_VERDICT) {
        return !has_entries(&study->account, section);
    }
    if (section == SECTION_POOLED) {
        return study->pooled_method.count == 0;
    }
    return section == SECTION_RESULTS && study->writeup.results.count == 0;
}

static void plan_section(Plan *plan, Section section, const Studies *studies, size_t study,
                         Arena *arena) {
    Heading heading = headings[section];
    if (studies->count > 1 && section >= SECTION_POOLED && section <= SECTION_RESULTS) {
        const Study *own = &studies->items[study];
        const char *label = section == SECTION_POOLED ? own->table : own->label;
        heading.text =
            label != NULL ? arena_format(arena, "%s: %s", label, heading.text) : heading.text;
        heading.anchor = arena_format(arena, "study-%zu-%s", study + 1, heading.anchor);
    }
    plan->headings[plan->count] = heading;
    plan->parts[plan->count++] = (Part){section, &studies->items[study]};
}

/* The summary, the references and the script serve all the studies. */
static Status make_plan(const Studies *studies, Arena *arena, Plan *plan, Error *error) {
    *plan = (Plan){
        .headings = ARENA_ARRAY(arena, Heading, SECTIONS * studies->count),
        .parts = ARENA_ARRAY(arena, Part, SECTIONS * studies->count),
    };
    TRY(arena_check(arena, error));

    plan_section(plan, SECTION_SUMMARY, studies, 0, arena);
    for (size_t study = 0; study < studies->count; study++) {
        writeup_add_references(&studies->items[study].account, &plan->references);
        for (Section section = SECTION_POOLED; section <= SECTION_RESULTS; section++) {
            if (!is_empty(&studies->items[study], section)) {
                plan_section(plan, section, studies, study, arena);
            }
        }
    }
    if (plan->references.count > 0) {
        plan_section(plan, SECTION_REFERENCES, studies, 0, arena);
    }
    plan_section(plan, SECTION_SCRIPT, studies, 0, arena);
    return STATUS_OK;
}

/* Two tables may each have a result of one name, so what was drawn of one does not count for the
 * other. */
static void turn_to(Outline *outline, const Study *study) {
    if (outline->account.state != study->account.state) {
        outline->account = study->account;
        outline->drawn_count = 0;
    }
}

static Status add_part(Outline *outline, const Studies *studies, const Plan *plan, const Part *part,
                       const char *folder) {
    const Writeup *writeup = &part->study->writeup;
    turn_to(outline, part->study);
    switch (part->section) {
    case SECTION_SUMMARY:
        for (size_t index = 0; index < studies->count; index++) {
            turn_to(outline, &studies->items[index]);
            add_summary(outline, &studies->items[index]);
        }
        return STATUS_OK;
    case SECTION_POOLED:
        add_passages(outline, PARAGRAPH_PLAIN, &part->study->pooled_method);
        data_section_add_tables(outline, &part->study->pooled);
        return STATUS_OK;
    case SECTION_DATA:
        return data_section_write(outline, writeup);
    case SECTION_METHOD:
        add_passages(outline, PARAGRAPH_PLAIN, &writeup->method);
        return STATUS_OK;
    case SECTION_RESULTS:
        add_passages(outline, PARAGRAPH_PLAIN, &writeup->results);
        return STATUS_OK;
    case SECTION_REFERENCES:
        add_passages(outline, PARAGRAPH_REFERENCE, &plan->references);
        return STATUS_OK;
    case SECTION_SCRIPT:
        return add_script(outline, studies, folder);
    default:
        return add_analyses(outline, part->section);
    }
}

Status outline_write(Call *call, const Studies *studies, const char *folder, const Markup *markup,
                     Manuscript *manuscript) {
    Arena *arena = manuscript->arena;
    Outline outline = {call, studies->items[0].account, markup, manuscript, arena};
    Plan plan;
    TRY(make_plan(studies, arena, &plan, call->error));

    task_stage(call->task, "drawing figures");
    markup->begin(manuscript);
    say(&outline, PARAGRAPH_FAINT, NULL, "Made with asterism " ASTERISM_VERSION ".");
    markup->contents(manuscript, plan.headings, plan.count);
    for (size_t index = 0; index < plan.count; index++) {
        markup->heading(manuscript, &plan.headings[index]);
        TRY(add_part(&outline, studies, &plan, &plan.parts[index], folder));
    }
    TRY(arena_check(arena, call->error));
    return markup->end(manuscript, call->task);
}
