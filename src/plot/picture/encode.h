#pragma once

#include "plot/picture.h"

/* Appends the whole picture. */
MUST_CHECK Status picture_encode(const Picture *picture, PictureFormat format, Buffer *bytes,
                                 Error *error);
