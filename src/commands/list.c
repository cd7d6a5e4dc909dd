#include "commands/list.h"

#include "commands/data_plots.h"

/* A menu lists those of one question in this order. Each is defined in the file of its name. */
// clang-format off
#define EACH_COMMAND(X)                                                                            \
    X(open) X(join) X(simulate)                                                                    \
    X(describe) X(count) X(rows) X(correlate)                                                      \
    X(use) X(filter) X(drop) X(split) X(careless)                                                  \
    X(missing) X(levels) X(recode) X(rename) X(label)                                              \
    X(let) X(score)                                                                                \
    X(group) X(pivot) X(transpose)                                                                 \
                                                                                                   \
    X(pca) X(parallel) X(mca) X(ica)                                                               \
    X(umap) X(tsne) X(mds)                                                                         \
    X(factor) X(confirm) X(network)                                                                \
    X(select) X(pcr)                                                                               \
                                                                                                   \
    X(kmeans) X(kmedoids) X(hclust)                                                                \
    X(dbscan) X(hdbscan) X(leiden)                                                                 \
    X(gmm) X(lpa) X(lca)                                                                           \
    X(discover) X(sweep)                                                                           \
    X(outliers) X(nearest)                                                                         \
                                                                                                   \
    X(verdict) X(silhouette) X(stability) X(twin) X(taxometric)                                    \
    X(profile) X(examples) X(name)                                                                 \
    X(compare) X(outcome) X(predictors)                                                            \
    X(apply)                                                                                       \
                                                                                                   \
    X(plot) X(zoom) X(mark) X(card) X(sort)                                                        \
    X(figure) X(methods) X(report)                                                                 \
                                                                                                   \
    X(save) X(export) X(source) X(recover)                                                         \
    X(history) X(results) X(undo) X(redo)                                                          \
    X(help) X(lesson)                                                                              \
    X(expect) X(anchor)                                                                            \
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
