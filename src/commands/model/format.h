/* The words of a model's file. Files that were saved with them must open for good. */
#pragma once

#include "commands/pipeline.h"

#define FORMAT_NAME "asterism model"

static const char *const format_missing_names[] = {
    [MISSING_DROP] = "drop",
    [MISSING_MEAN] = "mean",
    [MISSING_MEDIAN] = "median",
    [MISSING_KEEP] = "keep",
};

static const char *const format_transform_names[] = {
    [TRANSFORM_NONE] = "none",
    [TRANSFORM_LOG] = "log",
    [TRANSFORM_RANK] = "rank",
};

static const char *const format_scale_names[] = {
    [SCALE_AUTO] = "auto",     [SCALE_Z] = "z",           [SCALE_CENTER] = "center",
    [SCALE_MINMAX] = "minmax", [SCALE_ROBUST] = "robust", [SCALE_UNIT] = "unit",
    [SCALE_NONE] = "none",     [SCALE_GOWER] = "gower",
};

/* What of the fitted data can be read from the file, for people; NULL if only summaries can. */
const char *format_disclosure(const Pipeline *pipeline, Arena *arena);
