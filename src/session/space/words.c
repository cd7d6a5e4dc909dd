/* A space's metric, columns and rows, as a report speaks of them. */
#include "session/space.h"

#include "base/text.h"

const char *space_metric_word(const Space *space, Metric metric) {
    static const char *const words[] = {
        [METRIC_EUCLIDEAN] = "Euclidean",
        [METRIC_MANHATTAN] = "Manhattan",
        [METRIC_COSINE] = "cosine",
        [METRIC_CORRELATION] = "correlation",
        [METRIC_GOWER] = "Gower",
        [METRIC_JACCARD] = "Jaccard",
        [METRIC_PRECOMPUTED] = "precomputed",
    };
    return words[space_chosen_metric(space, metric)];
}

const char *space_column_title(const Space *space, size_t column, Arena *arena) {
    return mention_plain(arena, space_marked_title(space, column, arena));
}

const char *space_marked_title(const Space *space, size_t column, Arena *arena) {
    const char *title = space_mention(space, column, arena);
    if (space->on != NULL || sample_kind(&space->sample, column) == FEATURE_NOMINAL) {
        return title;
    }
    const Transform *transform = &space->features->transform;
    if (transform->kind == TRANSFORM_RANK) {
        title = arena_format(arena, "rank of %s", title);
    } else if (transform_is_plain_log(transform, column)) {
        title = arena_format(arena, "log(%s)", title);
    } else if (transform->kind == TRANSFORM_LOG) {
        const bool has_signs = transform->columns[column].least < 0;
        title = arena_format(arena, has_signs ? "signed log(1 + |%s|)" : "log(1 + %s)", title);
    }
    const bool by_length = space->features->scaling.kind == SCALE_UNIT;
    return by_length ? arena_format(arena, "%s / row length", title) : title;
}

const char *space_mention(const Space *space, size_t column, Arena *arena) {
    return space->on != NULL ? result_mention_axis(space->on, column, arena)
                             : mention_column(arena, space_columns(space).columns[column]);
}

const char *const *space_mentions(const Space *space, Arena *arena) {
    const ColumnList columns = space_columns(space);
    const char *const *mentions = mention_columns(arena, &columns);
    return mentions ?: space->names;
}

const char *space_weight_words(const Weighting *weighting, RowSet rows, Arena *arena) {
    if (weighting->column == NULL) {
        return "";
    }
    const char *name = mention_column(arena, weighting->column);
    return weighting->kind == WEIGHTS_FREQUENCY
               ? arena_format(arena, ", which %s counts as %s", name,
                              number_grouped(weights_count(weighting, rows)).text)
               : arena_format(arena, ", weighted by %s", name);
}

const char *space_rows_words(const State *state, const Space *space, Arena *arena) {
    if (space->sample.holds == HOLDS_CORRELATIONS) {
        const size_t observations = space->sample.observations;
        return observations == 0 ? "the table's correlations"
                                 : arena_format(arena, "the table's correlations (n = %s)",
                                                number_grouped(observations).text);
    }
    const size_t total = state->dataset->table.rows;
    const size_t kept = state->kept->rows.count;
    const size_t used = space->sample.matrix.rows;
    const Features *features = space->features;
    const size_t weightless = features != NULL ? features->weightless_rows : 0;
    const char *reasons[5];
    size_t count = 0;

    if (kept < total) {
        reasons[count++] =
            arena_format(arena, "%s filtered out", number_grouped(total - kept).text);
    }
    if (weightless > 0) {
        reasons[count++] =
            arena_format(arena, "%s without a weight", number_grouped(weightless).text);
    }
    if (used + weightless < kept) {
        reasons[count++] =
            arena_format(arena, "%s with %s values", number_grouped(kept - weightless - used).text,
                         features != NULL && features->empty_rows > 0 ? "no" : "missing");
    }
    if (features != NULL && features->sample.has_missing) {
        reasons[count++] =
            arena_format(arena, "%s kept with gaps",
                         number_grouped(features->incomplete_rows - features->empty_rows).text);
    }
    if (features != NULL && features->fills != NULL && features->incomplete_rows > 0) {
        reasons[count++] = arena_format(arena, "%s completed with the %s",
                                        number_grouped(features->incomplete_rows).text,
                                        space_missing_names[features->missing]);
    }

    const char *rows = text_count(arena, total, "row");
    const char *weighted =
        features == NULL || space->sample.weights == NULL
            ? ""
            : arena_format(
                  arena, "%s,",
                  space_weight_words(&features->weighting, (RowSet){used, space->rows}, arena));
    if (count == 0) {
        return arena_format(arena, "all %s%s", rows, weighted);
    }
    return arena_format(arena, "%s of %s (%s)%s", number_grouped(used).text, rows,
                        text_list(arena, reasons, count, "and", count), weighted);
}
