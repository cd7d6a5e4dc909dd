/* ReadStat's account of an SPSS, Stata or SAS file. */
#pragma once

#include "../transcript.h"

MUST_CHECK Status transcribe_file(const Reader *reader, const Source *source,
                                  Transcript *transcript);
