#include "rds_column.h"

#include "../../moment.h"
#include "../typed.h"
#include "base/macros.h"
#include "base/text.h"

/* What a vector's numbers stand for. */
typedef struct Meaning {
    Texts levels; /* of a factor that becomes text */
    bool is_factor;
    MomentKind moment;
    double seconds; /* in its unit */
    bool is_wide;   /* they are the bits of 64-bit integers */
    double *codes;  /* that mean missing: the ends of a range, and then single values */
    size_t code_count;
} Meaning;

/* `values` is NULL for 1, 2, 3 and so on. */
static Status label_numbers(RFile *file, const RObject *values, const RObject *names,
                            Draft *draft) {
    const Reader *reader = file->stream.reader;
    const RObject counting = {R_DOUBLES, SIZE_MAX, .is_sequence = true, .start = 1, .step = 1};
    Texts texts;
    ValueLabel *labels = NULL;
    TRY(rds_texts(file, names, reader->arena, &texts));
    values = values ?: &counting;
    rds_seek(file, values);
    for (size_t index = 0; index < size_min(texts.count, values->length); index++) {
        double value;
        TRY(rds_take_number(file, values, index, &value));
        if (isfinite(value)) {
            ARENA_APPEND(reader->arena, labels, draft->label_count,
                         (ValueLabel){value, texts.items[index]});
        }
    }
    draft_sort_labels(labels, draft->label_count);
    draft->labels = labels;
    return arena_check(reader->arena, &reader->task->error);
}

static bool has(const Texts *classes, const char *class) {
    return text_is_among(class, classes->items, classes->count);
}

/* haven keeps SPSS's codes for missing as numbers, and declares them in two attributes. */
static Status find_missing_codes(RFile *file, const RObject *vector, Meaning *meaning) {
    const RObject *range = rds_attribute(vector, "na_range");
    const RObject no_range = {R_DOUBLES, 2, .is_sequence = true, .start = 1, .step = -1};
    const RObject *parts[] = {rds_has_numbers(range) && range->length == 2 ? range : &no_range,
                              rds_attribute(vector, "na_values")};
    for (size_t part = 0; part < COUNT_OF(parts) && rds_has_numbers(parts[part]); part++) {
        rds_seek(file, parts[part]);
        for (size_t index = 0; index < parts[part]->length; index++) {
            double code;
            TRY(rds_take_number(file, parts[part], index, &code));
            ARENA_APPEND(file->arena, meaning->codes, meaning->code_count, code);
        }
    }
    return arena_check(file->arena, &file->stream.reader->task->error);
}

static bool is_missing_code(const Meaning *meaning, double number) {
    bool is_code =
        meaning->code_count > 0 && number >= meaning->codes[0] && number <= meaning->codes[1];
    for (size_t index = 2; index < meaning->code_count; index++) {
        is_code |= number == meaning->codes[index];
    }
    return is_code;
}

/* An ordered factor keeps its order, as numbers with labels. So do the labels of haven. */
static Status find_meaning(RFile *file, const RObject *vector, Draft *draft, Meaning *meaning) {
    const RObject *levels = rds_attribute(vector, "levels");
    const RObject *labels = rds_attribute(vector, "labels");
    Texts classes;
    Texts description;
    TRY(rds_texts(file, rds_attribute(vector, "class"), file->arena, &classes));
    TRY(rds_texts(file, rds_attribute(vector, "label"), file->stream.reader->arena, &description));
    draft->description = description.count == 1 ? description.items[0] : NULL;
    draft->is_ordered =
        has(&classes, "ordered") && !draft_is_kept_as_text(file->stream.reader, draft->name);

    *meaning = (Meaning){
        .is_factor = has(&classes, "factor") && !draft->is_ordered,
        .moment = has(&classes, "Date")                            ? MOMENT_DATE
                  : has(&classes, "POSIXct")                       ? MOMENT_DATE_AND_TIME
                  : has(&classes, "hms") || has(&classes, "ITime") ? MOMENT_DURATION
                                                                   : MOMENT_NONE,
        .seconds = has(&classes, "Date") ? SECONDS_PER_DAY : 1,
        .is_wide = has(&classes, "integer64"),
    };
    if (meaning->is_factor || meaning->moment != MOMENT_NONE || !rds_has_numbers(vector)) {
        draft->declared = DECLARED_STRING;
        return rds_texts(file, levels, file->arena, &meaning->levels);
    }
    if (draft->is_ordered) {
        return label_numbers(file, NULL, levels, draft);
    }
    TRY(find_missing_codes(file, vector, meaning));
    return rds_has_numbers(labels)
               ? label_numbers(file, labels, rds_attribute(labels, "names"), draft)
               : STATUS_OK;
}

static Status set_number(const Reader *reader, const Meaning *meaning, double number, Draft *draft,
                         size_t row) {
    NumberText moment;
    const char *text = NULL;
    int64_t bits;
    memcpy(&bits, &number, sizeof bits);
    if (meaning->is_factor) {
        const bool has_level = number >= 1 && number <= (double)meaning->levels.count;
        text = has_level ? meaning->levels.items[(size_t)number - 1] : "";
    } else if (meaning->moment != MOMENT_NONE && moment_fits(number * meaning->seconds)) {
        moment = moment_text(number * meaning->seconds, meaning->moment);
        text = moment.text;
    } else if (meaning->is_wide && bits != INT64_MIN) {
        typed_set_whole(draft, row, bits);
    } else {
        typed_set_number(draft, row,
                         meaning->is_wide || is_missing_code(meaning, number) ? (double)NAN
                                                                              : number);
    }
    return text != NULL ? typed_set_text(reader, draft, row, text, strlen(text)) : STATUS_OK;
}

/* A lone column of logicals is words, as in CSV. */
Status rds_fill_columns(RFile *file, const RObject *vector, size_t rows, Draft *drafts) {
    static const char *truths[] = {"FALSE", "TRUE"};
    const Reader *reader = file->stream.reader;
    const bool is_truth = vector->type == R_LOGICALS && vector->length == rows;
    BUFFER(text);
    Meaning meaning;
    TRY(find_meaning(file, vector, drafts, &meaning));
    if (is_truth) {
        meaning = (Meaning){{COUNT_OF(truths), truths}, .is_factor = true};
    }

    rds_seek(file, vector);
    for (size_t index = 0; index < vector->length; index++) {
        Draft *draft = &drafts[index / rows];
        double number;
        if (rds_has_numbers(vector)) {
            TRY(rds_take_number(file, vector, index, &number));
            TRY(set_number(reader, &meaning, is_truth ? number + 1 : number, draft, index % rows));
        } else {
            TRY(rds_take_text(file, vector, index, text));
            TRY(typed_set_text(reader, draft, index % rows, buffer_text(text), text->length));
        }
    }
    return task_check(reader->task);
}
