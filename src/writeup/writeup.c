#include "writeup/writeup.h"

#include "base/text.h"
#include "base/version.h"
#include "caveats.h"
#include "checks.h"
#include "directions.h"
#include "sample_words.h"
#include "session/resolve.h"
#include "session/results.h"
#include "session/space.h"
#include "writeup/prose.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* A paragraph in the making. */
typedef struct Sentences {
    const Account *account;
    const Passages *earlier; /* whose remarks are not made again; may be NULL */
    const char **items;
    size_t count;
} Sentences;

/* The paragraphs of the analysis, in order. */
typedef enum Stage {
    STAGE_REDUCING,
    STAGE_CLUSTERING,
    STAGE_JUDGING,
    STAGE_VERDICT,
    STAGES,
} Stage;

static void add(Sentences *sentences, const char *text) {
    if (text[0] != '\0') {
        ARENA_APPEND(sentences->account->arena, sentences->items, sentences->count, text);
    }
}

static void withdraw(Sentences *sentences, const char *text) {
    size_t count = 0;
    for (size_t index = 0; index < sentences->count; index++) {
        sentences->items[count] = sentences->items[index];
        count += !text_equal(sentences->items[index], text);
    }
    sentences->count = count;
}

static bool was_said(const Sentences *sentences, const char *text) {
    for (size_t index = 0; sentences->earlier != NULL && index < sentences->earlier->count;
         index++) {
        if (strstr(sentences->earlier->items[index].text, text) != NULL) {
            return true;
        }
    }
    return false;
}

/* How a judge works, and what follows a measure's definition, hold for all that say the same. Such
 * a remark is made once, after the last of them. */
static void add_section(Sentences *sentences, const Entry *entry, ProseSection section) {
    const Account *account = sentences->account;
    bool is_remark = section == PROSE_ANALYSIS && entry->command->menu == MENU_JUDGE;
    for (size_t index = 0; index < entry->step->prose_count; index++) {
        const Prose *prose = &entry->step->prose[index];
        if (prose->section == section) {
            const char *text = resolve_prose(account->state, prose, account->arena);
            withdraw(sentences, is_remark ? text : "");
            add(sentences, is_remark && was_said(sentences, text) ? "" : text);
            is_remark |= section == PROSE_MEASURES;
        }
    }
}

static const char *first_finding(const Account *account, const Step *step) {
    for (size_t index = 0; index < step->prose_count; index++) {
        if (step->prose[index].section == PROSE_RESULTS) {
            return resolve_prose(account->state, &step->prose[index], account->arena);
        }
    }
    return "";
}

static void add_cautions(Sentences *sentences, const Entry *entry) {
    const Facts *inherited = caveats_inherited_advice(sentences->account, entry);
    for (size_t index = 0; inherited != NULL && index < inherited->advice_count; index++) {
        add(sentences, caveats_warning(sentences->account, inherited->warnings[index]));
    }
    for (size_t index = 0; index < entry->step->facts.warning_count; index++) {
        add(sentences, caveats_warning(sentences->account, entry->step->facts.warnings[index]));
    }
}

/* What it found, and beside that whatever undermines it. */
static void add_findings(Sentences *sentences, const Entry *entry) {
    add_section(sentences, entry, PROSE_RESULTS);
    add_cautions(sentences, entry);
}

/* The entry of the clustering that this one judged, or NULL. Of two, it is the later, so that the
 * reader has met both. */
static const Entry *subject_of(const Account *account, const Entry *entry) {
    if (entry->result == NULL || entry->command->menu != MENU_JUDGE) {
        return NULL;
    }
    const Entry *first = account_entry_of(account, entry->result->subjects[0]);
    const Entry *second = account_entry_of(account, entry->result->subjects[1]);
    return first == NULL || (second != NULL && second > first) ? second : first;
}

static const char *join(const Sentences *sentences) {
    BUFFER(text);
    for (size_t index = 0; index < sentences->count; index++) {
        buffer_format(text, "%s%s", index > 0 ? " " : "", sentences->items[index]);
    }
    return buffer_keep(text, sentences->account->arena);
}

/* Empties `sentences` into a passage, unless there are none. */
static void close_passage(Passages *passages, const char *lead, Sentences *sentences) {
    if (sentences->count > 0) {
        const Passage passage = {lead, join(sentences)};
        ARENA_APPEND(sentences->account->arena, passages->items, passages->count, passage);
    }
    *sentences = (Sentences){sentences->account, sentences->earlier};
}

static Sentences gather(const Account *account, ProseSection section) {
    Sentences sentences = {account};
    for (size_t index = 0; index < account->count; index++) {
        add_section(&sentences, &account->entries[index], section);
    }
    return sentences;
}

/* ---- Method */

static const char *describe_transform(const Features *features, Arena *arena) {
    const bool filled = features->fills != NULL && features->incomplete_rows > 0;
    const char *subject = filled ? "Once missing values had been filled in, each" : "Each";
    if (features->transform.kind == TRANSFORM_RANK) {
        return arena_format(arena, "%s was first replaced by its ranks, with ties averaged.",
                            subject);
    }
    const char **shifted = NULL;
    size_t count = 0;
    bool has_signs = false;
    for (size_t column = 0; column < features->sample.matrix.columns; column++) {
        if (transform_changes(&features->transform, column) &&
            !transform_is_plain_log(&features->transform, column)) {
            ARENA_APPEND(arena, shifted, count, features->names[column]);
            has_signs |= features->extents[column].min < 0;
        }
    }
    const char *form = has_signs ? "sign(x) ln(1 + |x|)" : "ln(1 + x)";
    if (count == 0 || count == features->sample.matrix.columns) {
        return arena_format(arena, "%s was first log-transformed, as %s.", subject,
                            count == 0 ? "ln(x)" : form);
    }
    return arena_format(
        arena,
        "%s was first log-transformed, as ln(x), or as %s where not all values were positive (%s).",
        subject, form, prose_names(arena, shifted, count));
}

/* The numeric ones come last, so that a sentence on their scaling can follow. Gives their count. */
static size_t name_features(Sentences *sentences, const Features *features, const char *subject) {
    Arena *arena = sentences->account->arena;
    const Space space = space_of_features(features, arena);
    const char *const *names = space_feature_names(&space, arena);
    const char **lists[2] = {NULL, NULL};
    size_t counts[2] = {0};
    for (size_t column = 0; names != NULL && column < space.sample.matrix.columns;
         column = sample_feature_end(&space.sample, column), names++) {
        const size_t is_nominal = sample_kind(&space.sample, column) == FEATURE_NOMINAL;
        ARENA_APPEND(arena, lists[is_nominal], counts[is_nominal], *names);
    }

    if (counts[1] > 0) {
        add(sentences, arena_format(arena, "%s used %s: %s.", subject,
                                    prose_count(arena, counts[1], "nominal feature"),
                                    prose_names(arena, lists[1], counts[1])));
    }
    if (counts[0] > 0) {
        add(sentences, arena_format(arena, "%s used %s: %s.", counts[1] > 0 ? "It also" : subject,
                                    prose_count(arena, counts[0],
                                                counts[1] > 0 ? "numeric feature" : "feature"),
                                    prose_names(arena, lists[0], counts[0])));
    }
    return counts[0];
}

static void describe_features(Sentences *sentences, const Features *features, const char *subject) {
    static const char *const scalings[] = {
        [SCALE_Z] = "They were standardised to z scores.",
        [SCALE_CENTER] = "Each was centred on its mean but not scaled.",
        [SCALE_MINMAX] = "Each was rescaled to run from 0 to 1.",
        [SCALE_ROBUST] = "Each was centred on its median and divided by its interquartile range.",
        [SCALE_UNIT] = "Each row was divided by its Euclidean length.",
        [SCALE_NONE] = "Each was left in its own units.",
        [SCALE_GOWER] = "Numbers were scaled by their range, and each category had an indicator.",
    };
    Arena *arena = sentences->account->arena;
    if (features->sample.holds == HOLDS_DISTANCES) {
        add(sentences, arena_format(arena, "%s used the distances as they were given.", subject));
        return;
    }
    const size_t numbers = name_features(sentences, features, subject);
    if (numbers > 0 && features->transform.kind == TRANSFORM_NONE) {
        add(sentences, scalings[features->scaling.kind]);
    } else if (numbers > 0) {
        add(sentences, describe_transform(features, arena));
        add(sentences, features->scaling.kind != SCALE_NONE ? scalings[features->scaling.kind]
                                                            : "They were not scaled further.");
    }
    if (features->constants.count > 0) {
        add(sentences, arena_format(arena, "For lack of any variation, %s could not be used.",
                                    prose_columns(arena, &features->constants)));
    }
    add(sentences, sample_words_missing(features, arena));
    if (features->sample.weights != NULL) {
        add(sentences, sample_words_weights(features, arena));
    }
}

/* For each entry, its set of features. They come from the results, since a choice that no analysis
 * read is no method. An entry without any of its own goes with what it judged, or else
 * with the one before it. */
static const size_t *assign_feature_sets(const Account *account, Writeup *writeup) {
    size_t *sets = ARENA_ARRAY(account->arena, size_t, account->count + 1);
    for (size_t index = 0, set = 0; sets != NULL && index < account->count; index++) {
        const Result *result = account->entries[index].result;
        const Features *features =
            result != NULL && account->entries[index].command->role != ROLE_PLACING
                ? result->space.features
                : NULL;
        features = features != NULL && features->codes != NULL ? features->codes : features;
        const Entry *subject = subject_of(account, &account->entries[index]);
        if (features == NULL && subject != NULL) {
            set = sets[subject - account->entries];
        }
        if (features != NULL) {
            for (set = 0; set < writeup->feature_set_count &&
                          !account_same_features(writeup->feature_sets[set], features);) {
                set++;
            }
        }
        if (features != NULL && set == writeup->feature_set_count) {
            ARENA_APPEND(account->arena, writeup->feature_sets, writeup->feature_set_count,
                         features);
        }
        sets[index] = set;
    }
    return sets;
}

static Stage stage_of(const Entry *entry) {
    if (entry->command->menu == MENU_JUDGE) {
        return entry->command->role == ROLE_VERDICT ? STAGE_VERDICT : STAGE_JUDGING;
    }
    return entry->command->menu == MENU_CLUSTER && !(entry->step->facts.checks & CHECK_OUTLIERS)
               ? STAGE_CLUSTERING
               : STAGE_REDUCING;
}

/* The name that the user gave it, or NULL. One that was set aside has since been given another. */
static const char *given_name(const Entry *entry) {
    const Step *step = entry->step;
    return text_equal(step->result_name, step->verb) ? NULL : step->result_name;
}

static void write_analyses(const Account *account, const size_t *sets, size_t set,
                           Writeup *writeup) {
    Sentences sentences = {account, &writeup->method};
    const bool several = writeup->feature_set_count > 1;
    const char *lead = several ? arena_format(account->arena, "Analysis %zu", set + 1) : "Analysis";
    const size_t first = writeup->method.count;
    if (set < writeup->feature_set_count) {
        describe_features(&sentences, writeup->feature_sets[set],
                          several ? "This part of the analysis" : "The analysis");
    }

    for (Stage stage = 0; stage < STAGES; stage++) {
        for (size_t index = 0; index < account->count; index++) {
            const Entry *entry = &account->entries[index];
            if (sets[index] == set && entry->result != NULL && stage_of(entry) == stage) {
                add_section(&sentences, entry, PROSE_ANALYSIS);
                if (stage < STAGE_JUDGING && given_name(entry) != NULL) {
                    add(&sentences,
                        arena_format(account->arena, "This result is called \"%s\" below.",
                                     given_name(entry)));
                }
                add(&sentences, caveats_choice_of_k(account, entry));
                add(&sentences, caveats_other_values(account, entry));
            }
        }
        close_passage(&writeup->method, writeup->method.count == first ? lead : NULL, &sentences);
    }
}

/* `rows` are those that a reader takes the scores to describe. */
static void write_data(const Account *account, const Kept *rows, Passages *method) {
    Sentences *sentences = &(Sentences){account};
    Sentences measures = {account};
    for (size_t index = 0; index < account->count; index++) {
        const Entry *entry = &account->entries[index];
        if (entry->is_told_above) {
            continue;
        }
        const char *apart = caveats_sample_apart(account, entry);
        if (apart[0] != '\0') {
            add(sentences, apart);
        } else {
            add_section(sentences, entry, PROSE_DATA);
        }
        if (entry->result == NULL) { /* an analysis that chose the rows belongs with them */
            add_section(sentences, entry, PROSE_ANALYSIS);
            add(sentences, caveats_own_features(account, entry));
            add_findings(sentences, entry);
        }
        add_section(&measures, entry, PROSE_MEASURES);
    }
    close_passage(method, "Data", sentences);
    add(&measures, caveats_scored_earlier(account, rows));
    add(&measures, caveats_scored_above(account));
    close_passage(method, "Measures", &measures);
}

Passages writeup_compose_pooled(const Account *account, const Kept *rows) {
    Passages method = {0};
    Sentences sentences = {account};
    add(&sentences, arena_format(account->arena,
                                 "These steps came before the %s were split into samples, so their "
                                 "statistics describe the samples together.",
                                 text_count(account->arena, rows->rows.count, "row")));
    close_passage(&method, NULL, &sentences);
    write_data(account, rows, &method);
    return method;
}

static void write_method(const Account *account, Writeup *writeup) {
    Sentences sentences = {account};
    write_data(account, account->state->kept, &writeup->method);

    const size_t *sets = assign_feature_sets(account, writeup);
    for (size_t set = 0; sets != NULL && (set == 0 || set < writeup->feature_set_count); set++) {
        write_analyses(account, sets, set, writeup);
    }
    add(&sentences, caveats_abandoned(account));
    close_passage(&writeup->method, NULL, &sentences);
    add(&sentences, "All computations were made in asterism, Version " ASTERISM_VERSION ".");
    close_passage(&writeup->method, "Software", &sentences);
}

/* ---- Results */

/* A test outlives its result, which goes when its column is recoded or its name is taken. One that
 * was merely run again is told once. */
static void add_superseded_tests(Sentences *sentences, const Entry *fit) {
    const Account *account = sentences->account;
    const Step *end = account->history->steps + account->step_count;
    for (const Step *step = fit->step + 1; step < end; step++) {
        const Result *result = results_by_serial(account->state, step->result_serial);
        if (!account_is_test_of(account, step, fit->step) ||
            (result != NULL && results_staleness(account->state, result) == NULL)) {
            continue;
        }
        const char *finding = first_finding(account, step);
        bool is_told = finding[0] == '\0';
        for (const Step *later = step + 1; !is_told && later < end; later++) {
            is_told = account_is_test_of(account, later, fit->step) &&
                      text_equal(first_finding(account, later), finding);
        }
        if (!is_told) {
            add(sentences,
                arena_format(account->arena, "In an earlier test, since superseded, %c%s",
                             tolower((unsigned char)finding[0]), finding + 1));
        }
    }
}

/* What judged a result goes on in its paragraph, and then its verdict has another. */
static void write_findings(const Account *account, const Entry *subject, Passages *results) {
    Sentences sentences = {account};
    Sentences verdicts = {account};
    add_findings(&sentences, subject);
    add(&sentences, caveats_names(account, subject->result));
    add(&sentences, directions_tell(account, subject->result));

    for (const Entry *entry = subject + 1; entry < account->entries + account->count; entry++) {
        if (subject_of(account, entry) == subject) {
            add_findings(stage_of(entry) == STAGE_VERDICT ? &verdicts : &sentences, entry);
        }
    }
    add_superseded_tests(&sentences, subject);
    close_passage(results, writeup_heading(subject, account->arena), &sentences);
    close_passage(results, "Evidence for groups", &verdicts);
}

static void write_results(const Account *account, Passages *results) {
    for (size_t index = 0; index < account->count; index++) {
        const Entry *entry = &account->entries[index];
        if (entry->result != NULL && subject_of(account, entry) == NULL) {
            write_findings(account, entry, results);
        }
    }
    Sentences sentences = {account};
    add(&sentences, caveats_withheld(account));
    close_passage(results, "Withheld", &sentences);
    add(&sentences, checks_not_run(account));
    close_passage(results, "Checks not run", &sentences);
}

/* ---- References */

static int compare_references(const void *first, const void *second) {
    return strcasecmp(((const Passage *)first)->text, ((const Passage *)second)->text);
}

static bool is_listed(const Passages *references, const char *text) {
    for (size_t index = 0; index < references->count; index++) {
        if (text_equal(references->items[index].text, text)) {
            return true;
        }
    }
    return false;
}

void writeup_add_references(const Account *account, Passages *references) {
    const Sentences cited = gather(account, PROSE_REFERENCE);
    for (size_t index = 0; index < cited.count; index++) {
        if (!is_listed(references, cited.items[index])) {
            ARENA_APPEND(account->arena, references->items, references->count,
                         (Passage){NULL, cited.items[index]});
        }
    }
    if (references->count > 1) {
        qsort(references->items, references->count, sizeof *references->items, compare_references);
    }
}

Writeup writeup_compose(const Account *account) {
    Writeup writeup = {0};
    write_method(account, &writeup);
    write_results(account, &writeup.results);
    return writeup;
}

const char *writeup_finding(const Account *account, const Entry *entry) {
    Sentences sentences = {account};
    add(&sentences, first_finding(account, entry->step));
    if (sentences.count > 0) {
        add(&sentences, entry->result != NULL ? directions_tell(account, entry->result) : "");
        add_cautions(&sentences, entry);
    }
    return join(&sentences);
}

const char *writeup_heading(const Entry *entry, Arena *arena) {
    const char *heading = entry->result->topic.heading;
    const char *name = given_name(entry);
    return name != NULL ? arena_format(arena, "%s (%s)", heading, mention_text(arena, name))
                        : heading;
}
