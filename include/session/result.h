/* What an analysis leaves behind, and what it was made from. */
#pragma once

#include "learn/method.h"
#include "plot/palette.h"
#include "session/report.h"
#include "table/features.h"
#include "table/lineage.h"

typedef struct Result Result;
typedef struct PlotKind PlotKind;

/* What a paper calls an analysis. */
typedef struct Topic {
    const char *heading; /* "Principal component analysis" */
    const char *method;  /* as in "the k-means solution" */
    const char *axis;    /* one of its coordinates, as in "two principal components" */
    const char *flagged; /* the rows that its column NAME.flag marks, as in "flagged as outliers" */
} Topic;

/* The sample that an analysis read. */
typedef struct Space {
    Sample sample;
    const uint32_t *rows;     /* the position in the table of each of the matrix's rows */
    const char *const *names; /* of the matrix's columns */
    const char *description;  /* "4 features, z-scored" or "the 2 coordinates of umap" */
    const Features *features; /* where it all began, also under `on` */
    const Result *on;         /* whose coordinates these are; NULL for the features themselves */
    bool holds_codes;         /* its method reads every number as a category */
} Space;

/* A column whose values name people, and appear among what a result shows. */
typedef struct Listed {
    ColumnId variable;
    const char *mention;
} Listed;

typedef struct Listing {
    Listed *items;
    size_t count;
} Listing;

/* What a result's plots have worked out so far. Only the worker touches it. */
typedef struct ResultMemory {
    Arena *arena;
    const struct Remembered *first;
} ResultMemory;

/* What a command keeps for its own plots and its next run. Unlike a model, it is never saved. */
typedef struct Detail {
    const char *type;
    const void *value;
} Detail;

typedef enum ResultKind {
    RESULT_JUDGEMENT, /* says something of the rows or of other results */
    RESULT_REDUCTION,
    RESULT_CLUSTERING,
} ResultKind;

typedef struct JudgementPart {
    bool confirms_groups; /* a verdict that found its subject's clusters separated */
} JudgementPart;

typedef struct ReductionPart {
    Matrix coordinates; /* row for row with the space */
    const char *const *coordinate_names;
    const char *const *axis_titles; /* such as "pca.1 (69%)" */
    Reducer reducer;
} ReductionPart;

typedef struct ClusteringPart {
    Clustering clustering;            /* row for row with the space */
    const char *const *cluster_names; /* by label; may be NULL */
    Clusterer clusterer;
    GroupStyles styles;
    bool is_confirmed; /* its method tested every boundary, so it needs no verdict */
} ClusteringPart;

struct Result {
    Arena *arena;
    const char *name;
    const char *verb;
    Topic topic;
    const char *line; /* the command that made it, with every option spelled out */
    const Report *report;
    const PlotKind *plots; /* its main plot first, up to one without a name; or NULL */
    Detail details[2];     /* its command's own, and one that its family of commands shares */
    ResultMemory *memory;

    /* What it was made from. When any of it changes, the result is stale. */
    uint64_t serial; /* shared only with amended copies */
    uint64_t dataset;
    uint64_t kept;
    size_t table_rows;
    Space space;
    const Result *subjects[2]; /* the results that it judged */
    const Column **read;       /* columns read besides the features */
    size_t read_count;
    Lineage *lineage;                /* all the columns behind those, which its own columns share */
    const char *const *fitted_names; /* of its features, before any was renamed */
    Listing listing;
    uint64_t seed;
    bool twin;        /* made on group-free twin data */
    bool is_as_saved; /* a script made it again from the data and commands that it was saved with */

    /* Its values for each row of the table. */
    const Column **columns;
    size_t column_count;

    /* A result begins as a judgement; result_set_coordinates or result_set_clustering changes that.
     * Only its maker writes to `as`. Others read it through the functions below. */
    ResultKind kind;
    union {
        JudgementPart judgement;
        ReductionPart reduction;
        ClusteringPart partition;
    } as;

    /* Of a reduction or a clustering. */
    Model model;                /* by which it places new rows, if it can */
    const size_t *saved_labels; /* the number that a named cluster or axis had in a script, or 0 */
};

static inline bool result_is_clustering(const Result *result) {
    return result->kind == RESULT_CLUSTERING;
}

static inline bool result_has_coordinates(const Result *result) {
    return result->kind == RESULT_REDUCTION;
}

/* For a result of another kind these give an empty part: no coordinates, or no clusters. */
const JudgementPart *result_judgement(const Result *result);
const ReductionPart *result_reduction(const Result *result);
const ClusteringPart *result_partition(const Result *result);

static inline const Clustering *result_clustering(const Result *result) {
    return &result_partition(result)->clustering;
}

/* Keeps `value`, which must point to a `Type` in the result's arena. */
#define RESULT_KEEP(result, Type, value)                                                           \
    result_keep((result), (Detail){#Type, _Generic(*(value), __typeof__(Type) : (value))})
void result_keep(Result *result, Detail detail);

/* The `Type` that the result keeps. NULL if it keeps none, or is NULL itself. */
#define RESULT_DETAIL(result, Type) ((const Type *)result_detail((result), #Type))
const void *result_detail(const Result *result, const char *type);

/* The column of a clustering's labels; NULL for another result. */
const Column *result_labels(const Result *result);

/* For each row of the table, its probability of being in this cluster; NULL if the method has none.
 */
const double *result_membership(const Result *result, size_t label);

/* A mention of one of a reduction's columns, which a write-up calls "Factor 3" until it is named.
 */
const char *result_mention_axis(const Result *result, size_t axis, Arena *arena);

/* Keeps `coordinates`, which must live in the result's arena, as the columns NAME.1, NAME.2 ... */
MUST_CHECK Status result_set_coordinates(Result *result, Matrix coordinates, Task *task);

/* These allocate from the result's arena, and leave a lack of memory marked there. */

/* Adds the column NAME.suffix, or NAME for a NULL suffix, from one value for each row of the space,
 * `stride` apart. */
void result_add_column(Result *result, const char *suffix, const double *values, size_t stride);

/* Keeps `clustering`, which must live in the result's arena, with its labels as the column NAME. */
void result_set_clustering(Result *result, Clustering clustering);

void result_add_subject(Result *result, const Result *subject);
void result_add_read(Result *result, const Column *column);

/* Completes the lineage and the listing, once all that the result read is known. */
void result_trace(Result *result);

void listing_add(Listing *listing, Listed listed, Arena *arena);

/* Fills `value` from the result alone, with whatever it points to in `arena`. */
typedef Status (*Derivation)(const Result *result, Arena *arena, void *value, Task *task);

/* Fills the `size` bytes of `value` as `derive` does, but runs that only once for each result, so
 * that zooming or coming back to a plot is quick. What it points to is shared, and lives as long
 * as the result. */
MUST_CHECK Status result_remember(const Result *result, Derivation derive, void *value, size_t size,
                                  Task *task);
