/* Confirmatory factor analysis by maximum likelihood (Joreskog, 1969), fitted by Fisher scoring. */
#pragma once

#include "base/task.h"
#include "learn/reduce/model_fit.h"
#include "num/matrix.h"

enum {
    CONFIRMATORY_MOST_ITEMS = 500,
    CONFIRMATORY_MOST_PARAMETERS = 3 * CONFIRMATORY_MOST_ITEMS,
    CONFIRMATORY_MISFITS = 10,
};

typedef struct Structure {
    /* Items by factors: 0 where a loading is held at zero, and elsewhere the sign that is expected
     * of it, by which its factor is turned. No factor is without items. */
    Matrix keys;
    bool is_bifactor; /* the first factor is general, and none correlates with another */
} Structure;

/* Something that the structure holds at zero, and the data do not. */
typedef struct Misfit {
    size_t item;
    size_t other; /* an earlier item, or a factor */
    double size;  /* the correlation left unexplained, or the loading to be expected if freed */
    double index; /* about how far chi-square would fall if it were freed (Sorbom, 1989) */
} Misfit;

typedef struct Misfits {
    Misfit items[CONFIRMATORY_MISFITS];
    size_t count;
} Misfits;

/* All is standardised. Errors come from the expected information, and are NaN for what was not
 * estimated, or if the model is not identified. */
typedef struct Confirmation {
    Matrix loadings;
    Matrix loading_errors;
    Matrix correlations; /* among the factors */
    Matrix correlation_errors;
    double *unique; /* not bounded, so a Heywood case is negative */
    double *omegas; /* of the keyed sum of each factor's items; NaN if it shares any */
    double *omega_errors;
    Matrix residuals;
    Misfits pairs;          /* by falling size */
    Misfits cross_loadings; /* by falling index */
    ModelFit fit;
    double srmr;
    bool converged;
    bool is_identified;
    bool are_factors_possible; /* their correlations are positive definite */
} Confirmation;

/* The `correlations` of so many `rows` must be positive definite. An item that is alone on its
 * factor has no unique variance. Each step costs (2 items)^3. */
MUST_CHECK Status confirmatory_fit(const Matrix *correlations, double rows,
                                   const Structure *structure, Arena *arena,
                                   Confirmation *confirmation, Task *task);

/* Gives each item to the factor on which it loads most, and for a bifactor solution to the first as
 * well. A factor may be left without items. Check the arena before use. */
Structure confirmatory_simplify(const Matrix *loadings, bool is_bifactor, Arena *arena);
