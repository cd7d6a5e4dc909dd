#pragma once

#include "plot/picture.h"

/* Appends the whole picture. */
typedef struct Packing {
    PictureFormat format;
    bool runs_only; /* of a PNG: several times as fast, but blind to repeated letters and marks */
} Packing;

/* Appends the whole picture. */
MUST_CHECK Status picture_encode(const Picture *picture, Packing packing, Buffer *bytes,
                                 Error *error);
