/* Cutting a drawing down to few colours, by the leader algorithm (Hartigan 1975, chapter 3) on a
 * histogram, the commonest colours first. Time is linear in the pixels. */
#pragma once

#include "plot/picture.h"

/* Fills the pixels and the palette of a picture whose size is set, from 0x??RRGGBB. */
MUST_CHECK Status quantize(const uint32_t *drawn, uint32_t paper, Picture *picture, Error *error);
