/* What `use` says of the choice that it has made. */
#pragma once

#include "shell/call.h"

void use_report_features(Call *call, const Features *features, const char *left_out);

/* `former` weighted the rows before this call, and may be NULL. */
void use_report_weights(Call *call, const Features *features, const Column *former);

void use_report_top(Call *call, size_t offered, size_t kept, TransformKind transform);
