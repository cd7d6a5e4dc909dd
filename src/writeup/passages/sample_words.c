#include "sample_words.h"

#include "session/mention.h"
#include "session/space.h"
#include "writeup/prose.h"

static const char *describe_kept(const Features *features, Arena *arena) {
    const Sample *sample = &features->sample;
    const char *emptied = features->empty_rows == 0
                              ? ""
                              : arena_format(arena, ", after the removal of %s without any",
                                             prose_count(arena, features->empty_rows, "row"));
    return arena_format(arena,
                        "Values were missing in %s, which stayed in the analysis with the values "
                        "that were present%s (N = %s).",
                        prose_count(arena, features->incomplete_rows - features->empty_rows, "row"),
                        emptied, number_grouped((size_t)round(sample_total(sample))).text);
}

static const char *describe_category_fills(const Features *features) {
    bool has_categories = false;
    for (size_t index = 0; index < features->columns.count; index++) {
        has_categories |= features->columns.columns[index]->level != NULL;
    }
    return !has_categories                     ? ""
           : features->missing == MISSING_MEAN ? ", or by the shares of its categories"
                                               : ", or by its commonest category";
}

const char *sample_words_missing(const Features *features, Arena *arena) {
    const Sample *sample = &features->sample;
    const char *rows = prose_count(arena, features->incomplete_rows, "row");
    const NumberText left = number_grouped((size_t)round(sample_total(sample)));
    if (sample->holds == HOLDS_CORRELATIONS) {
        return "Only their matrix was available, and not the observations.";
    }
    if (features->incomplete_rows == 0) {
        return arena_format(arena, "No value was missing (N = %s).", left.text);
    }
    if (sample->has_missing) {
        return describe_kept(features, arena);
    }
    if (features->fills != NULL) {
        return arena_format(
            arena, "In %s, missing values were replaced by the %s of the feature%s (N = %s).", rows,
            space_missing_names[features->missing], describe_category_fills(features), left.text);
    }
    return arena_format(arena, "Listwise deletion removed %s with a missing value, leaving N = %s.",
                        rows, left.text);
}

const char *sample_words_weights(const Features *features, Arena *arena) {
    const Sample *sample = &features->sample;
    const char *name = mention_column(arena, features->weighting.column);
    const char *left_out =
        features->weightless_rows == 0
            ? ""
            : arena_format(arena, ", which left out %s whose weight was zero or missing",
                           prose_count(arena, features->weightless_rows, "row"));
    if (sample_is_counted(sample)) {
        return arena_format(arena, "Each row counted as often as its frequency in %s%s.", name,
                            left_out);
    }
    return arena_format(
        arena,
        "The rows were weighted by %s%s. The weights were rescaled to sum to N, and "
        "Kish's effective sample size was %s. No strata or sampling clusters were "
        "allowed for.",
        name, left_out, number_grouped((size_t)round(sample_effective_size(sample))).text);
}
