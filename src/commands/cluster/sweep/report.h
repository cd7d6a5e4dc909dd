/* What a sweep says of its fits. */
#pragma once

#include "fit_table.h"

void sweep_report(Call *call, const SweepPlan *plan, const SweepDetail *model,
                  const SweepScore *scores);

/* In its place, for a latent class model, which has a table of fit. */
void sweep_report_classes(Call *call, const SweepDetail *model, const SweepScore *scores,
                          const FitTable *table);
