/* Phrases that the reports and plots of clusterings share. */
#include "commands/clustering.h"

const char *clustering_distance_words(const Space *space, Metric metric, Arena *arena) {
    static const char *const words[] = {
        [METRIC_EUCLIDEAN] = "Euclidean",
        [METRIC_MANHATTAN] = "Manhattan",
        [METRIC_COSINE] = "cosine",
        [METRIC_CORRELATION] = "correlation",
    };
    return arena_format(arena, "%s distances on %s", words[metric], space->description);
}

void clustering_cite_silhouette(Report *report) {
    report_cite(report, "Rousseeuw, P. J. (1987). Silhouettes: A graphical aid to the "
                        "interpretation and validation of cluster analysis. *Journal of "
                        "Computational and Applied Mathematics, 20*, 53-65.");
}
