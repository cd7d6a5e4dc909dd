/* What the outcome command, its reports and its plots share. */
#pragma once

#include "learn/judge/outcome.h"
#include "members.h"

typedef struct Outcome {
    const Members *members;
    Crossed crossed;      /* the groups are its first side, and the column its second */
    const char *circular; /* why a test would prove nothing, or NULL */
    bool is_categories;
    Welch welch;
    ChiSquare chi_square;
} Outcome;

/* What an outcome result keeps. */
typedef struct Outcomes {
    Members members;
    Outcome *items;
    size_t count;
} Outcomes;

/* What numbers and categories have in common. */
typedef struct Finding {
    const char *test; /* "welch" or "chi-square" */
    double statistic;
    double degrees[2];
    size_t degree_count;
    double p; /* NaN for a circular test */
    double effect;
    double assigned_effect;
    const char *size; /* of the effect, in a word */
    size_t rows;
    bool corrected;
    const Contrasts *contrasts;
} Finding;

Finding outcome_finding(const Outcome *outcome);
bool outcomes_are_corrected(const Outcomes *outcomes); /* any of them */

static inline const char *outcome_mention(const Outcome *outcome) {
    return outcome->crossed.sides[1].judged.mention;
}

/* These measure the column that is the outcome's second side. */
MUST_CHECK Status numbers_measure(Call *call, const Membership *membership, Outcome *outcome);
MUST_CHECK Status categories_measure(Call *call, const Membership *membership, Outcome *outcome);

/* These add keys to `values`, and warnings and prose to the call's report. */
void numbers_record(Call *call, const Outcome *outcome, Report *values);
void categories_record(Call *call, const Outcome *outcome, Report *values);

/* The words for a lone outcome. */
void numbers_say(Call *call, const Outcome *outcome);
void categories_say(Call *call, const Outcome *outcome);

/* The tables of all the outcomes of that kind, if there are any. */
void numbers_tabulate(Call *call, const Outcomes *outcomes);
void categories_tabulate(Call *call, const Outcomes *outcomes);

/* Two, or as many as show two digits of the widest group's SD. */
int numbers_decimals(const Outcome *outcome);

Value contrasts_value(Call *call, const Outcome *outcome);
void contrasts_tabulate(Call *call, const Outcomes *outcomes);

const PlotKind *outcome_plots(const Outcomes *outcomes);
