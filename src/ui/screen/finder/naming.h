/* Walking through the clusters, or the factors, to name each with its profile in sight. */
#pragma once

#include "../panes/pane.h"
#include "session/state.h"

/* The clusters or factors on show, or else the latest clustering; NULL unless it is fresh. */
const Result *naming_subject(const Explorer *explorer);

/* How many clusters or factors the result has, and the name of one, from 0, or else NULL. */
size_t naming_count(const Result *result);
const char *naming_name(const State *state, const Result *result, size_t place);

/* NULL if a job that ended during the walk took the result away, or left it with fewer clusters. */
const Result *naming_walked(const Explorer *explorer);

/* The fresh profile of a clustering, or NULL. */
const Result *naming_profile(const Explorer *explorer, const Result *clustering);

void naming_begin(Explorer *explorer, int argument);
void naming_go_to(Explorer *explorer, int place);
void naming_handle_key(Explorer *explorer, int key);
void naming_draw(Explorer *explorer, Area body);
