#include "score_reliability.h"

#include "base/buffer.h"
#include "base/memory.h"
#include "num/covariance.h"
#include "table/features/row_order.h"

/* The rows that count and have every answer, or with `keeps_missing` any. */
static Status choose_rows(Call *call, const ScoringKey *key, const Scoring *scoring,
                          bool keeps_missing, Arena *arena, RowSet *chosen, bool *has_missing) {
    RowSet rows;
    TRY(weights_select_rows(&call->state->choice.preparation.weighting, call_rows(call), arena,
                            &rows, call->error));
    *chosen = rows;
    *has_missing = false;
    if (scoring->complete_rows == call_rows(call).count) {
        return STATUS_OK;
    }

    uint32_t *answered = ARENA_ARRAY(arena, uint32_t, rows.count);
    uint32_t *taken = ARENA_ARRAY(arena, uint32_t, rows.count);
    TRY(arena_check(arena, call->error));
    for (size_t item = 0; item < key->items.count; item++) {
        for (size_t index = 0; index < rows.count; index++) {
            answered[index] += isnan(key->items.columns[item]->numbers[rows.rows[index]]) ? 0U : 1U;
        }
        TRY(task_check(call->task));
    }
    *chosen = (RowSet){0, taken};
    for (size_t index = 0; index < rows.count; index++) {
        if (answered[index] >= (keeps_missing ? 1 : key->items.count)) {
            taken[chosen->count++] = rows.rows[index];
            *has_missing |= answered[index] < key->items.count;
        }
    }
    return STATUS_OK;
}

static Status gather(Call *call, const ScoringKey *key, RowSet rows, Arena *arena, Sample *sample) {
    TRY(memory_require((double)rows.count * (double)key->items.count * sizeof(double),
                       "Reliability", "Keep fewer rows with filter.", call->error));
    sample->matrix = matrix_create(arena, rows.count, key->items.count);
    weights_give(&call->state->choice.preparation.weighting, rows.rows, sample, arena);
    TRY(arena_check(arena, call->error));
    return row_order_gather(&(FilledColumns){key->items}, rows.rows, &sample->matrix, call->task);
}

static void reverse_items(const ScoringKey *key, const Matrix *correlations) {
    for (size_t row = 0; row < correlations->rows; row++) {
        for (size_t column = 0; column < correlations->rows; column++) {
            matrix_row(correlations, row)[column] *=
                key->reversed[row] != key->reversed[column] ? -1 : 1;
        }
    }
}

static Status find_ordinal_alpha(const ScoringKey *key, const Sample *sample, double *alpha,
                                 Task *task) {
    size_t continuous;
    TRY(correlation_first_continuous(&sample->matrix, &continuous, task));
    if (continuous < sample->matrix.columns) {
        return STATUS_OK;
    }
    SCRATCH(scratch);
    Matrix polychoric;
    TRY(correlation_pairwise(sample, CORRELATION_POLYCHORIC, scratch, &polychoric, task));
    reverse_items(key, &polychoric);
    *alpha = reliability_standardised_alpha(&polychoric);
    return STATUS_OK;
}

static const char *describe_answers(Call *call, const Sample *sample, MissingTreatment treatment) {
    const Column *weight = call->state->choice.preparation.weighting.column;
    const char *answers = treatment == TREATMENT_NONE ? "every answer"
                          : treatment == TREATMENT_EM
                              ? "any answer, with covariances by the EM algorithm"
                              : "any answer, with pairwise covariances";
    return arena_format(call->arena, "%s%s%s", answers,
                        sample->weights != NULL ? ", weighted by " : "",
                        sample->weights != NULL ? mention_column(call->arena, weight) : "");
}

Status score_reliability_measure(Call *call, const ScoringKey *key, Scoring *scoring,
                                 ScoreReliability *reliability) {
    const Preparation *preparation = &call->state->choice.preparation;
    const double none = (double)NAN;
    const size_t items = key->items.count;
    SCRATCH(scratch);
    Sample sample = {0};
    *reliability = (ScoreReliability){
        reliability_alpha_interval(scoring->alpha, items, (double)scoring->complete_rows),
        {none, {none, none}},
        none,
        scoring->complete_rows,
        describe_answers(call, &sample, TREATMENT_NONE),
    };

    RowSet rows;
    TRY(choose_rows(call, key, scoring, preparation->missing == MISSING_KEEP, scratch, &rows,
                    &sample.has_missing));
    const bool is_plain = !sample.has_missing && preparation->weighting.column == NULL;
    if (rows.count < 2 || items < 2 || (is_plain && items > SCORE_MOST_CORRELATED)) {
        return STATUS_OK;
    }

    /* The score stands even if its items share too few rows to be correlated. */
    Covariance covariance;
    TRY(gather(call, key, rows, scratch, &sample));
    if (covariance_of_sample(&sample, scratch, &covariance, call->task) != STATUS_OK) {
        TRY(memory_check(call->error));
        return task_check(call->task);
    }
    if (!is_plain) {
        TRY(scoring_analyse(key, &covariance.matrix, covariance.means, call->arena, scoring,
                            call->error));
        reliability->alpha_interval =
            reliability_alpha_interval(scoring->alpha, items, covariance.size);
        reliability->rows = rows.count;
        reliability->answers = describe_answers(call, &sample, covariance.treatment);
    }
    if (items > SCORE_MOST_CORRELATED) {
        return STATUS_OK;
    }

    correlation_from_covariance(&covariance.matrix);
    reverse_items(key, &covariance.matrix);
    TRY(reliability_omega(&covariance.matrix, covariance.size, &reliability->omega, call->task));
    return find_ordinal_alpha(key, &sample, &reliability->ordinal_alpha, call->task);
}

static void add_figure(Buffer *text, const char *name, double value, ReliabilityInterval interval) {
    if (!isnan(value)) {
        buffer_format(text, "%s%s = %s", text->length > 0 ? ", " : "", name,
                      number_bounded(value, 2).text);
    }
    if (!isnan(value) && isfinite(interval.low) && isfinite(interval.high)) {
        buffer_format(text, ", 95%% CI [%s, %s]", number_bounded(interval.low, 2).text,
                      number_bounded(interval.high, 2).text);
    }
}

const char *score_reliability_figures(double alpha, const ScoreReliability *reliability,
                                      Arena *arena) {
    BUFFER(text);
    add_figure(text, "alpha", alpha, reliability->alpha_interval);
    add_figure(text, "omega", reliability->omega.value, reliability->omega.interval);
    add_figure(text, "ordinal alpha", reliability->ordinal_alpha,
               (ReliabilityInterval){(double)NAN, (double)NAN});
    return buffer_keep(text, arena);
}

/* The same words for every scale, so that a write-up can give them once. */
static void describe_methods(Call *call, const ScoreReliability *reliability) {
    Report *report = call->report;
    report_prose(report, PROSE_MEASURES,
                 "Reliability is given as Cronbach's (1951) alpha, from the rows that had %s.",
                 reliability->answers);
    report_cite(report, "Cronbach, L. J. (1951). Coefficient alpha and the internal structure "
                        "of tests. *Psychometrika, 16*(3), 297-334.");
    if (!isnan(reliability->omega.value)) {
        report_prose(report, PROSE_MEASURES,
                     "Omega (McDonald, 1999) is that of the standardised items, under one maximum "
                     "likelihood factor.");
        report_cite(report, "McDonald, R. P. (1999). *Test theory: A unified treatment*. Erlbaum.");
    }
    if (!isnan(reliability->ordinal_alpha)) {
        report_prose(report, PROSE_MEASURES,
                     "Ordinal alpha (Zumbo et al., 2007) is from the polychoric correlations.");
        report_cite(report,
                    "Zumbo, B. D., Gadermann, A. M., & Zeisser, C. (2007). Ordinal versions "
                    "of coefficients alpha and theta for Likert rating scales. *Journal of "
                    "Modern Applied Statistical Methods, 6*(1), 21-29.");
    }
}

void score_reliability_report(Call *call, double alpha, const ScoreReliability *reliability) {
    Report *report = call->report;
    const ReliabilityInterval *of_alpha = &reliability->alpha_interval;
    const Omega *omega = &reliability->omega;
    report_number(report, "alpha", alpha);
    report_numbers(report, "alpha_interval", (const double[]){of_alpha->low, of_alpha->high}, 2);
    report_number(report, "omega", omega->value);
    report_numbers(report, "omega_interval",
                   (const double[]){omega->interval.low, omega->interval.high}, 2);
    report_number(report, "ordinal_alpha", reliability->ordinal_alpha);
    if (isnan(alpha)) {
        return;
    }

    report_say(report, "Cronbach's %s.",
               score_reliability_figures(alpha, reliability, call->arena));
    describe_methods(call, reliability);
    if (omega->problem != NULL) {
        report_aside(report, "There is no omega, as %s.", omega->problem);
    }
}
