/* How far an analysis has come, and so which key the bottom line should offer next. */
#pragma once

#include "../panes/pane.h"

bool steps_has_clusters(const Explorer *explorer);
bool steps_is_judged(const Explorer *explorer);
bool steps_is_unsaved(const Explorer *explorer); /* and has clusters */
bool steps_can_name(const Explorer *explorer);

/* There are no clusters yet. For the second, the features are numbers too. */
bool steps_lacks_clusters(const Explorer *explorer);
bool steps_suits_kmeans(const Explorer *explorer);

bool steps_awaits_discovery(const Explorer *explorer);
bool steps_awaits_kmeans(const Explorer *explorer);
bool steps_awaits_fit(const Explorer *explorer);
bool steps_awaits_verdict(const Explorer *explorer);
bool steps_awaits_names(const Explorer *explorer);
bool steps_awaits_export(const Explorer *explorer);
bool steps_awaits_saving(const Explorer *explorer);

/* Fits the method of the sweep on show, at the value that it suggests. */
void steps_fit_suggested(Explorer *explorer, int argument);
