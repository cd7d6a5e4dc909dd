#include "commands/list.h"

#include "commands/data_plots.h"

/* In the order of the menus. Each is defined in the file of its name. */
// clang-format off
#define EACH_COMMAND(X)                                                                            \
    X(open) X(simulate) X(describe) X(count) X(filter) X(use) X(label) X(let) X(recode)            \
    X(rows) X(group) X(pivot) X(transpose)                                                         \
    X(missing) X(levels) X(score) X(rename) X(drop) X(join) X(split) X(careless) X(correlate) X(export)        \
                                                                                                   \
    X(pca) X(parallel) X(factor) X(confirm) X(ica) X(mca) X(mds) X(umap) X(tsne) X(select)         \
    X(pcr) X(network)                                                                              \
                                                                                                   \
    X(kmeans) X(kmedoids) X(hclust) X(dbscan) X(hdbscan) X(leiden) X(gmm) X(lpa) X(lca) X(discover) X(sweep) X(outliers)   \
    X(nearest)                                                                                     \
                                                                                                   \
    X(verdict) X(silhouette) X(profile) X(stability) X(compare) X(apply) X(outcome) X(predictors) X(twin)        \
    X(taxometric) X(examples) X(name)                                                              \
                                                                                                   \
    X(plot) X(zoom) X(mark) X(card) X(sort) X(figure) X(methods) X(report)                                         \
                                                                                                   \
    X(help) X(lesson) X(undo) X(redo) X(history) X(results) X(save) X(source) X(recover) X(expect) X(anchor) \
    X(set) X(bind) X(quit)
// clang-format on

#define DECLARE(name) extern const Command command_##name;
#define ADDRESS(name) &command_##name,

EACH_COMMAND(DECLARE)

const Language *commands_language(void) {
    static const Command *const commands[] = {EACH_COMMAND(ADDRESS) NULL};
    static const Language language = {.commands = commands, .data_plots = data_plots};
    return &language;
}
