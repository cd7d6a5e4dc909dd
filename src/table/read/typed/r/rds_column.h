/* An R vector as cells, by its class: a factor, a date, labelled numbers and so on. */
#pragma once

#include "../../draft.h"
#include "rds_object.h"

/* Fills as many drafts as the vector has columns of `rows`. */
MUST_CHECK Status rds_fill_columns(RFile *file, const RObject *vector, size_t rows, Draft *drafts);
