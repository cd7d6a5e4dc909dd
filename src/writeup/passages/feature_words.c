#include "feature_words.h"

#include "sample_words.h"
#include "session/space.h"
#include "writeup/prose.h"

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
        sentences_add(sentences, arena_format(arena, "%s used %s: %s.", subject,
                                              prose_count(arena, counts[1], "nominal feature"),
                                              prose_names(arena, lists[1], counts[1])));
    }
    if (counts[0] > 0) {
        sentences_add(sentences,
                      arena_format(arena, "%s used %s: %s.", counts[1] > 0 ? "It also" : subject,
                                   prose_count(arena, counts[0],
                                               counts[1] > 0 ? "numeric feature" : "feature"),
                                   prose_names(arena, lists[0], counts[0])));
    }
    return counts[0];
}

void feature_words_add(Sentences *sentences, const Features *features, const char *subject) {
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
        sentences_add(sentences,
                      arena_format(arena, "%s used the distances as they were given.", subject));
        return;
    }
    const size_t numbers = name_features(sentences, features, subject);
    if (numbers > 0 && features->transform.kind == TRANSFORM_NONE) {
        sentences_add(sentences, scalings[features->scaling.kind]);
    } else if (numbers > 0) {
        sentences_add(sentences, describe_transform(features, arena));
        sentences_add(sentences, features->scaling.kind != SCALE_NONE
                                     ? scalings[features->scaling.kind]
                                     : "They were not scaled further.");
    }
    if (features->constants.count > 0) {
        sentences_add(sentences,
                      arena_format(arena, "For lack of any variation, %s could not be used.",
                                   prose_columns(arena, &features->constants)));
    }
    sentences_add(sentences, sample_words_missing(features, arena));
    if (features->sample.weights != NULL) {
        sentences_add(sentences, sample_words_weights(features, arena));
    }
}
