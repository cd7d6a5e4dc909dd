/* What confirm keeps, and its tables and plots. */
#pragma once

#include "scales.h"

typedef struct Confirmed {
    Scales scales;
    Confirmation confirmation;
} Confirmed;

/* Gives the estimates and the misfits of the call's result, as values and as tables. */
void confirmed_report_tables(Call *call, const Confirmed *confirmed);

extern const PlotKind confirmed_plots[];
