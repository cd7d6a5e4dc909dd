/* Cutting a drawing down to few colours, by the leader algorithm (Hartigan 1975, chapter 3) on a
 * histogram, the commonest colours first. Time is linear in the pixels. */
#pragma once

#include "plot/picture.h"

/* Fills the pixels and the palette of a picture whose size is set, from 0x??RRGGBB. Colours that
 * only smooth edges may move by `tolerance`, and the fewer of those are left, the fewer bytes. */
MUST_CHECK Status quantize(const uint32_t *drawn, uint32_t paper, int tolerance, Picture *picture, Error *error);
