#include "unit.h"

#include <math.h>

Status unit_find(const double *values, size_t count, double *unit, Error *error) {
    double largest = 0;
    for (size_t index = 0; index < count; index++) {
        const double size = fabs(values[index]);
        if (!isfinite(size)) {
            return FAIL(error, "The values are too large to be squared and summed. Put the "
                               "features on a common scale with use scale=z.");
        }
        largest = size > largest ? size : largest;
    }
    *unit = ldexp(1, largest > 0x1p-1000 ? ilogb(largest) : 0);
    return STATUS_OK;
}
