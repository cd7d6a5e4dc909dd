#include "learn/judge/gap.h"

const GapLimits gap_limits = {
    .fewest_rows = 5,
    .level = 0.05,
    .close = 2,

    .facing = 0.25,
    .valley = 0.8,
    .own_side = 0.75,
    .reaches = {0.6, 0.9},
    .lead = 1,
    .search_toll = 0.55,
    .density_toll = 10,
    .discovery_toll = 5,

    .band_width = 0.6,
    .band_turn = 0.06,
    .band_pair = 0.2,
    .band_short_width = 0.35,
    .band_thinnest = 0.2,
    .band_broken = 0.5,

    .region_length = 1.5,
    .region_ball = 0.5,
    .region_total = 0.5,

    .twin_valley = 0.7,
    .twin_errors = 2,
    .twin_search_errors = 3,
};
