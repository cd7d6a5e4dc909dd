#include "method.h"

#include "base/text.h"
#include "base/version.h"
#include "cautions.h"
#include "caveats.h"
#include "feature_words.h"
#include "sentences.h"

/* The paragraphs of the analysis, in order. */
typedef enum Stage {
    STAGE_REDUCING,
    STAGE_CLUSTERING,
    STAGE_JUDGING,
    STAGE_VERDICT,
    STAGES,
} Stage;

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
        const Entry *subject = account_subject_of(account, &account->entries[index]);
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

static void write_analyses(const Account *account, const size_t *sets, size_t set,
                           Writeup *writeup) {
    Sentences sentences = {account, &writeup->method};
    const bool several = writeup->feature_set_count > 1;
    const char *lead = several ? arena_format(account->arena, "Analysis %zu", set + 1) : "Analysis";
    const size_t first = writeup->method.count;
    if (set < writeup->feature_set_count) {
        feature_words_add(&sentences, writeup->feature_sets[set],
                          several ? "This part of the analysis" : "The analysis");
    }

    for (Stage stage = 0; stage < STAGES; stage++) {
        for (size_t index = 0; index < account->count; index++) {
            const Entry *entry = &account->entries[index];
            if (sets[index] == set && entry->result != NULL && stage_of(entry) == stage) {
                sentences_add_section(&sentences, entry, PROSE_ANALYSIS);
                if (stage < STAGE_JUDGING && account_given_name(entry) != NULL) {
                    sentences_add(&sentences, arena_format(account->arena,
                                                           "This result is called \"%s\" below.",
                                                           account_given_name(entry)));
                }
                sentences_add(&sentences, caveats_choice_of_k(account, entry));
                sentences_add(&sentences, caveats_other_values(account, entry));
                sentences_add_definitions(&sentences, entry);
            }
        }
        sentences_close(&writeup->method, writeup->method.count == first ? lead : NULL, &sentences);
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
            sentences_add(sentences, apart);
        } else {
            sentences_add_section(sentences, entry, PROSE_DATA);
        }
        if (entry->result == NULL) { /* an analysis that chose the rows belongs with them */
            sentences_add_section(sentences, entry, PROSE_ANALYSIS);
            sentences_add(sentences, caveats_own_features(account, entry));
            sentences_add_definitions(sentences, entry);
            sentences_add_section(sentences, entry, PROSE_RESULTS);
            cautions_add_own(sentences, entry);
        }
        sentences_add_section(&measures, entry, PROSE_MEASURES);
    }
    sentences_close(method, "Data", sentences);
    sentences_add(&measures, caveats_scored_earlier(account, rows));
    sentences_add(&measures, caveats_scored_above(account));
    sentences_close(method, "Measures", &measures);
}

Passages writeup_compose_pooled(const Account *account, const Kept *rows) {
    Passages method = {0};
    Sentences sentences = {account};
    sentences_add(&sentences,
                  arena_format(account->arena,
                               "These steps came before the %s were split into samples, so their "
                               "statistics describe the samples together.",
                               text_count(account->arena, rows->rows.count, "row")));
    sentences_close(&method, NULL, &sentences);
    write_data(account, rows, &method);
    return method;
}

void method_write(const Account *account, Writeup *writeup) {
    Sentences sentences = {account};
    write_data(account, account->state->kept, &writeup->method);

    const size_t *sets = assign_feature_sets(account, writeup);
    for (size_t set = 0; sets != NULL && (set == 0 || set < writeup->feature_set_count); set++) {
        write_analyses(account, sets, set, writeup);
    }
    sentences_add(&sentences, caveats_abandoned(account));
    sentences_close(&writeup->method, NULL, &sentences);
    sentences_add(&sentences,
                  "All computations were made in asterism, Version " ASTERISM_VERSION ".");
    sentences_close(&writeup->method, "Software", &sentences);
}
