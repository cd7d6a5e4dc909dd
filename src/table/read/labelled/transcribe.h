/* The child's side of transcript.h. */
#pragma once

#include "../source.h"

#include <stdio.h>

void transcribe_file(const Reader *reader, const Source *source, FILE *stream);
