/* What the option metric= asks of the features. */
#pragma once

#include "shell/call.h"

/* Changes the preparation of `columns` as the metric of `method` needs, if it has that option. */
void call_prepare_for_metric(const Call *method, const ColumnList *columns,
                             Preparation *preparation);
