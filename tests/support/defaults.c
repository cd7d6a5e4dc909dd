#include "support/defaults.h"

#include "commands/list.h"
#include "shell/arguments.h"

#include <stdio.h>
#include <stdlib.h>

/* A choice gives its position. */
static double number(const char *command, const char *name) {
    SCRATCH(scratch);
    const Option *option = command_option(command_find(commands_language(), command), name);
    Argument argument = {0};
    Error error = {0};
    if (option == NULL || option->fallback == NULL ||
        argument_parse(option, option->fallback, NULL, scratch, &argument, &error) != STATUS_OK) {
        fprintf(stderr, "%s has no default for %s=.\n", command, name);
        abort();
    }
    return argument.number;
}

static size_t whole(const char *command, const char *name) {
    return (size_t)number(command, name);
}

KmeansOptions default_kmeans(size_t clusters, const Matrix *matrix) {
    return (KmeansOptions){
        .clusters = clusters,
        .starts = kmeans_usual_starts(matrix->rows, matrix->columns),
        .max_iterations = whole("kmeans", "max_iter"),
        .tolerance = number("kmeans", "tol"),
    };
}

KmedoidsOptions default_kmedoids(size_t clusters, const Matrix *matrix) {
    return (KmedoidsOptions){
        .clusters = clusters,
        .metric = (Metric)whole("kmedoids", "metric"),
        .starts = kmedoids_usual_starts(matrix->rows, matrix->columns),
        .max_passes = whole("kmedoids", "max_iter"),
        .sample_rows = whole("kmedoids", "sample"),
    };
}

LatentOptions default_gmm(size_t components, const Matrix *matrix, GmmForm *form) {
    *form = (GmmForm){(GmmShape)whole("gmm", "covariance"), number("gmm", "reg_covar")};
    return (LatentOptions){
        .family = &gmm_family,
        .form = form,
        .classes = components,
        .starts = gmm_usual_starts(form->shape, matrix->rows, matrix->columns),
        .max_iterations = whole("gmm", "max_iter"),
        .tolerance = number("gmm", "tol"),
    };
}

TsneOptions default_tsne(void) {
    return (TsneOptions){
        .perplexity = number("tsne", "perplexity"),
        .metric = (Metric)whole("tsne", "metric"),
        .exaggeration = number("tsne", "early_exaggeration"),
        .iterations = whole("tsne", "max_iter"),
    };
}

UmapOptions default_umap(void) {
    return (UmapOptions){
        .dimensions = whole("umap", "n"),
        .neighbours = whole("umap", "n_neighbors"),
        .metric = (Metric)whole("umap", "metric"),
        .min_dist = number("umap", "min_dist"),
        .spread = number("umap", "spread"),
        .negative_samples = whole("umap", "negative_sample_rate"),
        .learning_rate = number("umap", "learning_rate"),
    };
}
