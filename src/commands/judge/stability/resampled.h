/* `stability` of a result that is no clustering, which that result's own command carries out. */
#pragma once

#include "shell/call.h"

/* The result that of= names, if it is of that sort. Without of= it is the latest such result,
 * unless the latest clustering is fresh or came after it. Otherwise NULL. */
const Result *resampled_find(const Call *call);

MUST_CHECK Status resampled_study(Call *call, const Result *subject);

/* After a clustering was taken by default, points to any later result of that sort. */
void resampled_offer(Call *call);
