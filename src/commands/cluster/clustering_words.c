/* Phrases that the reports and plots of clusterings share. */
#include "commands/clustering.h"

#include "base/text.h"
#include "session/space.h"

const char *clustering_distance_words(const Space *space, Metric metric, Arena *arena) {
    if (metric == METRIC_PRECOMPUTED) {
        return space->description;
    }
    if (space_chosen_metric(space, metric) == METRIC_GOWER) {
        return arena_format(arena, "Gower distances on %s",
                            text_count(arena, sample_feature_count(&space->sample), "feature"));
    }
    return arena_format(arena, "%s distances on %s", space_metric_word(space, metric),
                        space->description);
}

void clustering_cite_silhouette(Report *report) {
    report_cite(report, "Rousseeuw, P. J. (1987). Silhouettes: A graphical aid to the "
                        "interpretation and validation of cluster analysis. *Journal of "
                        "Computational and Applied Mathematics, 20*, 53-65.");
}
