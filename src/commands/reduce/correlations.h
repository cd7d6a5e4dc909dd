/* What the commands that start from a correlation matrix share. */
#pragma once

#include "learn/reduce/invertible.h"
#include "shell/call.h"

#define OPTION_CORRELATION(option_name)                                                            \
    {                                                                                              \
        option_name, OPTION_CHOICE, "Spearman uses ranks; polychoric suits rating scales",         \
            "pearson", .choices = CHOICES("pearson", "spearman", "polychoric")                     \
    }

/* Reads the method from the option `name`. Fails if a column has too many categories for it. */
MUST_CHECK Status correlations_take_method(Call *call, const char *name, const Matrix *matrix,
                                           const char *const *names, CorrelationMethod *method);

/* "Pearson", "Spearman" or "polychoric". */
const char *correlations_name(CorrelationMethod method);

/* "Pearson correlations" for the write-up, citing the method's source if it needs one. */
const char *correlations_cite(Call *call, CorrelationMethod method);

/* Says, also for the write-up, how weights and missing cells were allowed for, and gives
 * `effective_n`. Says nothing of a plain sample. */
void correlations_tell_basis(Call *call, const Sample *sample, MissingTreatment treatment);

void correlations_warn_if_smoothed(Call *call, const Invertible *source);

/* Gives `names` and `matrix`, and the table of the matrix, which is only for export unless `shown`.
 */
MUST_CHECK Status correlations_report_matrix(Call *call, const char *const *names,
                                             const Matrix *values, bool shown);

/* A table of the pairs with the largest values in size, for a matrix too large to show. */
void correlations_report_strongest(Call *call, const char *const *names, const Matrix *values,
                                   const char *heading);

/* The colour scale runs from -1 to 1 if `bounded`, and otherwise fits the values. */
void correlations_draw(const Matrix *values, const char *const *names, bool bounded,
                       Figure *figure);
