/* How the gap test is shown and told, by verdict and by discover. */
#pragma once

#include "learn/judge/gap.h"
#include "learn/judge/plain.h"
#include "plot/figure.h"
#include "shell/call.h"

/* Adds the table "gaps". `names` go by label. */
void gaps_report(Call *call, const Gaps *gaps, const char *const *names);

/* A cluster's name among `names`, or its number if those are NULL. */
const char *gaps_short_name(const char *const *names, size_t label, Arena *arena);

/* The line "gaps", with a spark for each pair. `names` are as for gaps_short_name. */
void gaps_add_to_card(Card *card, const Gaps *gaps, const char *const *names, Arena *arena);

/* Of the pairs, the one with the least sign of a gap, or with the most. */
const GapPair *gaps_extreme_pair(const Gaps *gaps, bool fullest);

/* "3 rows in the emptiest stretch, against 41 in an equal stretch at the centre of ...". */
const char *gaps_count_words(const GapPair *pair, Arena *arena);

/* The sentences that describe the test in a paper, with their references. */
void gaps_write_up(Call *call, const Gaps *gaps, bool coarse);

/* Tells how the test read distances, missing cells or sampling weights, if the sample has any. */
void gaps_describe_rows(Call *call, const Sample *sample, const PlainRows *plain);

/* A panel for each pair, or for the shallowest of many. */
MUST_CHECK Status gaps_draw(const Gaps *gaps, const PlotGroups *groups, const char *name,
                            Figure *figure, Error *error);

extern const Legend gaps_legend;
