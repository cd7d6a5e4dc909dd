#include "writeup/writeup.h"

#include "base/text.h"
#include "cautions.h"
#include "caveats.h"
#include "checks.h"
#include "directions.h"
#include "method.h"
#include "sentences.h"
#include "session/resolve.h"
#include "session/results.h"

#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

/* ---- Results */

static const char *first_finding(const Account *account, const Step *step) {
    for (size_t index = 0; index < step->prose_count; index++) {
        if (step->prose[index].section == PROSE_RESULTS) {
            return resolve_prose(account->state, &step->prose[index], account->arena);
        }
    }
    return "";
}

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
            sentences_add(sentences,
                          arena_format(account->arena, "In an earlier test, since superseded, %c%s",
                                       tolower((unsigned char)finding[0]), finding + 1));
        }
    }
}

/* What it found, and beside that whatever undermines it alone. */
static void add_findings(Sentences *sentences, const Entry *entry) {
    sentences_add_section(sentences, entry, PROSE_RESULTS);
    cautions_add_own(sentences, entry);
}

/* What judged a result goes on in its paragraph, and then its verdict has another. */
static void write_findings(const Account *account, const Entry *subject, Passages *results) {
    Sentences sentences = {account};
    Sentences verdicts = {account};
    add_findings(&sentences, subject);
    sentences_add(&sentences, caveats_names(account, subject->result));
    sentences_add(&sentences, directions_tell(account, subject->result));

    for (const Entry *entry = subject + 1; entry < account->entries + account->count; entry++) {
        if (account_subject_of(account, entry) == subject) {
            add_findings(entry->command->role == ROLE_VERDICT ? &verdicts : &sentences, entry);
        }
    }
    add_superseded_tests(&sentences, subject);
    sentences_close(results, account_heading(subject, account->arena), &sentences);
    sentences_close(results, "Evidence for groups", &verdicts);
}

static void write_results(const Account *account, Passages *results) {
    for (size_t index = 0; index < account->count; index++) {
        const Entry *entry = &account->entries[index];
        if (entry->result != NULL && account_subject_of(account, entry) == NULL) {
            write_findings(account, entry, results);
        }
    }
    cautions_add_shared(account, false, results);
    Sentences sentences = {account};
    sentences_add(&sentences, caveats_withheld(account));
    sentences_close(results, "Withheld", &sentences);
    sentences_add(&sentences, checks_not_run(account));
    sentences_close(results, "Checks not run", &sentences);
}

/* ---- References */

static Sentences gather(const Account *account, ProseSection section) {
    Sentences sentences = {account};
    for (size_t index = 0; index < account->count; index++) {
        sentences_add_section(&sentences, &account->entries[index], section);
    }
    return sentences;
}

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
    method_write(account, &writeup);
    write_results(account, &writeup.results);
    return writeup;
}

const char *writeup_finding(const Account *account, const Entry *entry) {
    Sentences sentences = {account};
    sentences_add(&sentences, first_finding(account, entry->step));
    if (sentences.count > 0) {
        sentences_add(&sentences,
                      entry->result != NULL ? directions_tell(account, entry->result) : "");
        cautions_add_own(&sentences, entry);
    }
    return sentences_join(&sentences);
}
