#include "commands/graphs.h"

#include "base/text.h"

bool graphs_want_exact(const Call *call) {
    return text_equal(call_text(call, "exact"), "yes");
}

void graphs_report_search(Report *report, bool approximate) {
    report_value(report, value_truth("approximate_neighbors", approximate));
    if (approximate) {
        report_aside(report,
                     "On a table this large the neighbour search is approximate: it aims to "
                     "find 98%% of each row's true neighbours. Add exact=yes to find them all.");
    }
}

void graphs_write_up_search(Report *report, bool approximate) {
    graphs_report_search(report, approximate);
    if (approximate) {
        report_prose(report, PROSE_ANALYSIS,
                     "Nearest neighbours were found by an approximate search.");
    }
}

void graphs_cite_umap(Report *report) {
    report_cite(
        report,
        "McInnes, L., Healy, J., & Melville, J. (2018). *UMAP: Uniform manifold approximation and "
        "projection for dimension reduction*. arXiv. https://arxiv.org/abs/1802.03426");
}

const char *graphs_cite_leiden(Report *report) {
    report_cite(report, "Traag, V. A., Waltman, L., & van Eck, N. J. (2019). From Louvain to "
                        "Leiden: Guaranteeing well-connected communities. *Scientific Reports, 9*, "
                        "Article 5233.");
    return "the Leiden algorithm (Traag et al., 2019)";
}
