/* All that it takes to place new rows as a fit placed its own: the steps that made its features,
 * their scaling, and its models. docs/models.md describes the file that holds one. */
#pragma once

#include "shell/call.h"
#include "table/drift.h"

enum {
    PIPELINE_FORMAT = 1,
};

#define PIPELINE_ENDING ".model"

typedef struct PipelineFeature {
    const char *column;
    const char *level; /* of an indicator; otherwise NULL */
} PipelineFeature;

typedef struct Pipeline {
    const char *name;    /* of the result */
    const char *method;  /* as in "the k-means solution" */
    const char *command; /* that fitted it; only ever shown */
    size_t rows;         /* counted by any frequency weights */

    TextList steps; /* statements of commands that prepare */
    TextList needs; /* the columns that they and the features read from the table as it is opened */

    size_t feature_count;
    const PipelineFeature *features;
    const Baseline *baselines;
    Features preparation; /* only its arena, missing, fills, transform and scaling */

    size_t model_count;
    const Model *models; /* reductions, and then the fit's own */

    /* One for each of the last model's outputs, from 1. */
    const char *const *names; /* NULL where none was given */
    const size_t *sizes;      /* of clusters, in rows of the table; the first is the noise's */
    const double *shares;     /* likewise, by weight */
    Metric metric;            /* by which the clusters are judged */
} Pipeline;

static inline const Model *pipeline_last(const Pipeline *pipeline) {
    return &pipeline->models[pipeline->model_count - 1];
}

/* Without its steps and needs. It borrows from the fit. Fails if that cannot place rows. */
MUST_CHECK Status pipeline_of_result(Call *call, const Result *fit, Arena *arena,
                                     Pipeline *pipeline);

MUST_CHECK Status pipeline_write(const Pipeline *pipeline, const char *path, Task *task);

/* Trusts nothing in the text, runs nothing, and keeps no pointer into it. */
MUST_CHECK Status pipeline_read(const Language *language, const char *text, size_t size,
                                Arena *arena, Pipeline *pipeline, Task *task);

/* What export does for a file with PIPELINE_ENDING. */
MUST_CHECK Status pipeline_export(Call *call);
