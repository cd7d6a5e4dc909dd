/* What every linear reduction comes down to: coordinates = (rows - means) * weights. */
#pragma once

#include "learn/method.h"

typedef struct Projection {
    const double *means; /* NULL for zeros */
    Matrix weights;      /* features by coordinates */
    Matrix covariance;   /* of the features, to fill in missing cells; or empty, for the means */
} Projection;

MUST_CHECK Status projection_apply(const Projection *projection, const Matrix *matrix, Arena *arena,
                                   Matrix *coordinates, Task *task);

extern const ModelType projection_model_type;

/* Keeps `projection`. */
Model projection_model(const Projection *projection);

/* Multiplies each row, or each column, by its own factor. */
void projection_scale_rows(const Matrix *matrix, const double *factors);
void projection_scale_columns(const Matrix *matrix, const double *factors);

/* Column c of the copy is column order[c] times signs[order[c]]. Check the arena before use. */
Matrix projection_arrange_columns(Arena *arena, const Matrix *matrix, const uint32_t *order,
                                  const double *signs);

/* Fills `order` with the positions of `sizes` from the largest down. Those that tie to within
 * rounding keep their order. */
void projection_order_by_size(const double *sizes, size_t count, uint32_t *order);
