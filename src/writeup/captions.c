#include "captions.h"

#include "base/text.h"

/* The first entry that fits is taken. */
static const Legend tables[] = {
    {"score", "items", "Item statistics", "From the rows that had every answer."},
    {"count", "table", "Numbers of rows"},
    {"correlate", "matrix", "Correlations among the variables"},
    {"parallel", "eigenvalues", "Eigenvalues of the data and of random noise",
     "A component is kept if its eigenvalue passes the limit that noise reaches."},
    {"pca", "variance", "Variance explained by each principal component"},
    {"factor", "variance", "Variance explained by each factor"},
    {"ica", "sources", "The independent components"},
    {"pcr", "models", "Accuracy in held-out rows, by the number of components"},
    {"sweep", "sweep", "Fit of each solution tried",
     "Some value always comes out best, even in data without groups."},
    {"gmm", "means", "Means of the components", "In the variables' own units.", .turned = true},
    {"silhouette", "silhouettes", "Mean silhouette width of each cluster",
     "Under .25 is no substantial structure, to .50 weak, to .70 reasonable, and above that "
     "strong."},
    {"profile", "profile", "Means of each cluster", "In the variables' own units."},
    {"profile", "z", "Standardised means of each cluster",
     "In standard deviations from the overall mean. The last column is the share of a variable's "
     "variance that lies between the clusters."},
    {"stability", "runs", "Agreement of each run with the original"},
    {"stability", "clusters", "Stability of each cluster",
     "The Jaccard index is a cluster's mean overlap with its best match in each run; .75 or more "
     "counts as stable."},
    {"outcome", "means", "Means and 95% confidence intervals"},
    {"taxometric", "ccfi", "Comparison curve fit index (CCFI) of each procedure",
     "Under .45 favours a dimension, and over .55 two classes."},
    {"verdict", "gaps", "The gap test for each pair of neighbouring clusters",
     "The ratio compares the rows in the emptiest stretch between two clusters with those at the "
     "sparser centre. Splits counts the random splits that found a gap."},
    {NULL, "centroids", "Centroids of the clusters", "In the variables' own units.",
     .turned = true},
    {NULL, "sizes", "Sizes of the clusters"},
    {0},
};

static const char map_note[] = "Rows that are near on the map tend to be near in the data. Its "
                               "gaps, sizes and axes are not measurements.";

static const Legend plots[] = {
    {"parallel", "scree", NULL, "Components that rise above the noise are worth keeping.",
     .height = 3},
    {"pca", "scatter", "Scores on the principal components",
     "Each axis gives its share of the variance."},
    {"pca", "scree", NULL, "Components that rise above the noise are worth keeping.", true,
     .height = 3},
    {"pca", "loadings", "Loadings on the principal components", NULL, true},
    {"factor", "loadings", "Loadings on the factors"},
    {"factor", "scatter", "Scores on the factors"},
    {"ica", "scatter", "Scores on the independent components"},
    {"ica", "loadings", "Loadings on the independent components", NULL, true},
    {"umap", "scatter", NULL, map_note},
    {"tsne", "scatter", NULL, map_note},
    {"network", "network", NULL,
     "A line is a correlation that remains when the other features are held constant. It does not "
     "show what causes what."},
    {"outliers", "scores", NULL, "Rows beyond the limit were flagged.", true, .height = 3},
    {"sweep", "bic", "BIC of each solution tried", "Lower is better.", true, .height = 3},
    {"sweep", "silhouette", "Mean silhouette width of each solution tried", "Higher is better.",
     true, .height = 3},
    {"sweep", "elbow", "Spread within the clusters of each solution tried",
     "A bend marks where further clusters stop paying.", true, .height = 3},
    {"hclust", "dendrogram", "Dendrogram",
     "The longer a branch, the more unlike the groups that it joins. The dashed line is the cut."},
    {"hclust", "scatter", "The rows by cluster", NULL, true},
    {"dbscan", "kdistance", NULL, "The radius is usually set at the knee of this curve.", true,
     .height = 3},
    {"hdbscan", "condensed", "Condensed tree", "Branches narrow as they lose rows.", true},
    {"stability", "bars", "How well each cluster came back"},
    {"outcome", "means", "Means and 95% confidence intervals"},
    {"compare", "table", "Rows shared by each pair of groups"},
    {"taxometric", "curves", "Taxometric curves of the data and of both kinds of comparison data",
     "The structure whose curves the data follow is favoured."},
    {"verdict", "twin", "The data beside a group-free twin",
     "The twin is simulated, with the same distributions and correlations but no added groups. "
     "What also appears in it is no discovery."},
    {"verdict", "gap", "Held-out rows from one cluster to the other",
     "Distinct groups have a dip between them.", true},
    {"verdict", "fit", "Fit of the data among that of the twins",
     "Clusters that beat group-free data lie outside the twins' range.", true, .height = 3},
    {NULL, "silhouette", "Silhouette widths of the rows",
     "A row near 1 fits its cluster well; one below 0 is nearer to another."},
    {NULL, "profile", "Profiles of the clusters",
     "Means are in standard deviations from the overall mean."},
    {0},
};

static Legend find(const Legend *legend, const char *verb, const char *name) {
    while (legend->name != NULL && !(text_equal(legend->name, name) &&
                                     (legend->verb == NULL || text_equal(legend->verb, verb)))) {
        legend++;
    }
    return *legend;
}

Legend captions_of_table(const char *verb, const char *name) {
    return find(tables, verb, name);
}

Legend captions_of_plot(const char *verb, const char *kind) {
    return find(plots, verb, kind);
}
