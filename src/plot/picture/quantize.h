/* Cutting a drawing down to few colours, by the leader algorithm (Hartigan 1975, chapter 3) on a
 * histogram, the commonest colours first. Time is linear in the pixels. */
#pragma once

#include "plot/picture.h"

/* Fills the pixels of a picture from 0x??RRGGBB, and adds to its palette, which starts with the
 * paper and any colours that must stay. Those that only smooth edges may move by `tolerance`, and
 * the fewer of them are left, the fewer bytes. */
MUST_CHECK Status quantize(const uint32_t *drawn, int tolerance, Picture *picture, Error *error);
