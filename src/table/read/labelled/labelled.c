#include "labelled.h"

#include "../assemble.h"
#include "../transcript.h"
#include "../types/cell.h"
#include "base/macros.h"
#include "base/text.h"
#include "transcribe.h"

#include <unistr.h>

enum {
    CHECK_INTERVAL = 1 << 16,
};

typedef struct LabelSet {
    ValueLabel *labels;
    size_t count;
    TextLabel *text_labels;
    size_t text_count;
} LabelSet;

typedef struct Replay {
    const Reader *reader;
    Transcript *transcript;
    size_t counts[TAGS];
    bool has_wide_characters; /* in a text that is sound UTF-8 */

    Dictionary *set_names;
    LabelSet *sets;      /* by the code of their name */
    uint32_t *set_codes; /* by variable */
} Replay;

static void judge_encoding(Replay *replay, const Entry *entry) {
    for (size_t index = 0; index < COUNT_OF(entry->texts); index++) {
        const uint8_t *text = (const uint8_t *)entry->texts[index];
        while (*text != '\0' && *text < 0x80) {
            text++;
        }
        if (*text != '\0') {
            const bool is_sound = u8_check(text, u8_strlen(text)) == NULL;
            replay->has_wide_characters |= is_sound;
            replay->counts[TAG_BAD_ENCODING] += !is_sound;
        }
    }
}

static Status count_entries(Replay *replay) {
    const Reader *reader = replay->reader;
    for (Entry entry; transcript_next(replay->reader, replay->transcript, &entry);) {
        if (entry.tag == TAG_FAILURE) {
            return reader_fail_damaged(reader, entry.texts[0]);
        }
        if (entry.tag == TAG_REFUSAL) {
            return FAIL(&reader->task->error, "%s", entry.texts[0]);
        }
        judge_encoding(replay, &entry);
        if (replay->counts[entry.tag]++ % CHECK_INTERVAL == 0) {
            TRY(task_check(reader->task));
        }
    }
    TRY(replay->transcript->status);
    return replay->counts[TAG_END] == 1 || replay->counts[TAG_BAD_ENCODING] > 0
               ? STATUS_OK
               : reader_fail_damaged(reader, "reading it broke off");
}

/* Makes the transcript as `reader` has the file read, and counts its entries. */
static Status survey(const Reader *reader, const Source *source, Replay *replay) {
    *replay = (Replay){
        .reader = replay->reader, .transcript = replay->transcript, .set_names = replay->set_names};
    TRY(transcribe_file(reader, source, replay->transcript));
    return count_entries(replay);
}

/* SAS's transport files, and Stata's before version 14, declare no encoding. */
static Status survey_as_text(const Source *source, Replay *replay) {
    const Reader *reader = replay->reader;
    const size_t *counts = replay->counts;
    TRY(survey(reader, source, replay));
    if (counts[TAG_BAD_ENCODING] > 0 && counts[TAG_UNDECLARED_ENCODING] > 0 &&
        !replay->has_wide_characters) {
        ReadOptions options = *reader->options;
        Reader western = *reader;
        options.encoding = "windows-1252";
        western.options = &options;
        TRY(survey(&western, source, replay));
        reader_warn(reader, "The file declares no encoding, so its text was read as windows-1252. "
                            "If letters look wrong, name another with encoding=.");
    }
    if (counts[TAG_BAD_ENCODING] > 0) {
        return FAIL(&reader->task->error,
                    "The text in %s is not all in the encoding that was %s. Name the right "
                    "encoding, such as "
                    "encoding=windows-1252%s.",
                    reader->name, reader->options->encoding != NULL ? "given" : "expected",
                    replay->has_wide_characters
                        ? ", or encoding=utf-8 if some texts are only cut short"
                        : "");
    }
    return STATUS_OK;
}

static void take_variable(Replay *replay, const Entry *entry, size_t index, Draft *draft) {
    Arena *arena = replay->reader->arena;
    draft->name = arena_text(arena, entry->texts[0]);
    draft->description = *entry->texts[1] != '\0' ? arena_text(arena, entry->texts[1]) : NULL;
    draft->declared = entry->tag == TAG_STRING_VARIABLE ? DECLARED_STRING : DECLARED_NOTHING;
    replay->set_codes[index] =
        dictionary_add(replay->set_names, entry->texts[2], strlen(entry->texts[2]));
}

static void take_label(Replay *replay, const Entry *entry) {
    Arena *arena = replay->reader->arena;
    const uint32_t code =
        dictionary_add(replay->set_names, entry->texts[0], strlen(entry->texts[0]));
    LabelSet *set = &replay->sets[code];
    if (code != 0 && entry->tag == TAG_TEXT_LABEL) {
        const TextLabel label = {arena_text(arena, entry->texts[2]),
                                 arena_text(arena, entry->texts[1])};
        ARENA_APPEND(arena, set->text_labels, set->text_count, label);
    } else if (code != 0 && isfinite(entry->number)) {
        const ValueLabel label = {entry->number, arena_text(arena, entry->texts[1])};
        ARENA_APPEND(arena, set->labels, set->count, label);
    }
}

static void take_weight(const Reader *reader, double index, size_t variables, Drafts *drafts) {
    if (index >= 0 && index < (double)variables) {
        Draft *draft = &drafts->items[(size_t)index];
        draft->is_weight = true;
        reader_warn(reader,
                    "The file weights its rows by %s. That column is no default feature, and the "
                    "analyses here are not weighted until you run use weight=%s; if it counts "
                    "repeated rows, add weights=frequency.",
                    draft->name, draft->name);
    }
}

static void take_cell(const Entry *entry, size_t row, Draft *draft) {
    if (entry->tag == TAG_NUMBER && isfinite(entry->number)) {
        draft->cells[row] = entry->number;
        draft->plain_count++;
        draft->plain_evidence |= entry->number != floor(entry->number) ? SHOWS_POINT : 0U;
    } else {
        const char *text = entry->texts[0];
        draft->cells[row] = draft_word_cell(dictionary_add(&draft->words, text, strlen(text)));
    }
}

static void attach_labels(const Replay *replay, Drafts *drafts) {
    for (size_t code = 1; code <= replay->set_names->count; code++) {
        draft_sort_labels(replay->sets[code].labels, replay->sets[code].count);
    }
    for (size_t index = 0; index < drafts->count; index++) {
        const LabelSet *set = &replay->sets[replay->set_codes[index]];
        Draft *draft = &drafts->items[index];
        draft->labels = set->labels;
        draft->label_count = set->count;
        draft->text_labels = set->text_labels;
        draft->text_label_count = set->text_count;
    }
}

static Status fill(Replay *replay, Drafts *drafts) {
    size_t variables = 0;
    size_t cells = 0;
    transcript_rewind(replay->transcript);
    for (Entry entry; transcript_next(replay->reader, replay->transcript, &entry);) {
        if (entry.tag == TAG_NUMERIC_VARIABLE || entry.tag == TAG_STRING_VARIABLE) {
            take_variable(replay, &entry, variables, &drafts->items[variables]);
            variables++;
        } else if (entry.tag == TAG_VALUE_LABEL || entry.tag == TAG_TEXT_LABEL) {
            take_label(replay, &entry);
        } else if (entry.tag == TAG_WEIGHT) {
            take_weight(replay->reader, entry.number, variables, drafts);
        } else if (entry.tag == TAG_WARNING) {
            reader_warn(replay->reader, "%s", entry.texts[0]);
        } else if (entry.tag >= TAG_NUMBER && entry.tag <= TAG_DECLARED_MISSING) {
            const size_t row = cells / drafts->count;
            take_cell(&entry, row, &drafts->items[cells++ % drafts->count]);
            drafts->lines[row] = (uint32_t)row + 1;
            if (cells % CHECK_INTERVAL == 0) {
                TRY(task_progress(replay->reader->task, row, drafts->rows));
            }
        }
    }
    TRY(replay->transcript->status);
    attach_labels(replay, drafts);
    return arena_check(drafts->word_arenas, &replay->reader->task->error);
}

static Status read_drafts(const Reader *reader, const Source *source, Drafts *drafts) {
    SCRATCH(scratch);
    TRANSCRIPT(transcript);
    DICTIONARY(set_names, scratch);
    Replay replay = {.reader = reader, .transcript = transcript, .set_names = set_names};
    TRY(survey_as_text(source, &replay));

    const size_t *counts = replay.counts;
    const size_t variables = counts[TAG_NUMERIC_VARIABLE] + counts[TAG_STRING_VARIABLE];
    const size_t cells =
        counts[TAG_NUMBER] + counts[TAG_TEXT] + counts[TAG_BLANK] + counts[TAG_DECLARED_MISSING];
    if (variables == 0 || cells % variables != 0) {
        return reader_fail_damaged(reader, "its rows are not whole");
    }
    TRY(drafts_create(reader, variables, cells / variables, drafts));
    drafts->rows = cells / variables;
    drafts->has_header = true;
    if (counts[TAG_DECLARED_MISSING] > 0) {
        reader_note(reader, "Missing codes that the file declares were honoured in %s.",
                    text_count(reader->arena, counts[TAG_DECLARED_MISSING], "cell"));
    }

    replay.sets = ARENA_ARRAY(scratch, LabelSet,
                              variables + counts[TAG_VALUE_LABEL] + counts[TAG_TEXT_LABEL] + 1);
    replay.set_codes = ARENA_ARRAY(scratch, uint32_t, variables);
    TRY(arena_check(scratch, &reader->task->error));
    TRY(fill(&replay, drafts));
    return arena_check(scratch, &reader->task->error);
}

Status labelled_read(const Reader *reader, const Source *source) {
    DRAFTS(drafts);
    TRY(read_drafts(reader, source, drafts));
    return assemble_table(reader, drafts);
}
