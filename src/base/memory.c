#include "base/memory.h"

#include "system.h"

#include <math.h>
#include <stdint.h>
#include <sys/resource.h>

/* Smaller jobs are not worth reading /proc for: their allocations fail cleanly enough. */
static const double checked_bytes = 32e6;

/* The one piece of state outside a job: arenas and buffers are made by scope, and know of none. */
static _Thread_local size_t refused_size;

void memory_note_refusal(size_t size) {
    refused_size = size > refused_size ? size : refused_size;
}

size_t memory_take_refusal(void) {
    const size_t size = refused_size;
    refused_size = 0;
    return size;
}

Status memory_fail(size_t size, Error *error) {
    return FAIL(error,
                "Out of memory: another %zu MB could not be had. Keep fewer rows with filter, or "
                "fewer columns with use.",
                (size >> 20) + 1);
}

Status memory_check(Error *error) {
    return refused_size == 0 ? STATUS_OK : memory_fail(refused_size, error);
}

static double limit_room(__rlimit_resource_t resource, const char *usage_key) {
    struct rlimit limit;
    if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) {
        return HUGE_VAL;
    }
    return (double)limit.rlim_cur - system_own_bytes(usage_key);
}

size_t memory_available(void) {
    /* fmin passes over the NaN of a figure that this system does not keep. */
    double room = fmin(0x1p62, system_memory_room(""));
    room = fmin(room, limit_room(RLIMIT_AS, "VmSize:"));
    room = fmin(room, limit_room(RLIMIT_DATA, "VmData:"));
    return (size_t)fmax(room, 0);
}

size_t memory_address_limit(void) {
    struct rlimit space = {.rlim_cur = RLIM_INFINITY};
    struct rlimit data = {.rlim_cur = RLIM_INFINITY};
    getrlimit(RLIMIT_AS, &space);
    getrlimit(RLIMIT_DATA, &data);
    return space.rlim_cur < data.rlim_cur ? space.rlim_cur : data.rlim_cur;
}

Status memory_require(double bytes, const char *job, const char *cure, Error *error) {
    if (bytes < checked_bytes) {
        return STATUS_OK;
    }
    const double available = (double)memory_available();
    if (bytes <= available) {
        return STATUS_OK;
    }
    return FAIL(error, "%s needs about %.2f GB of memory, but only %.2f GB is available. %s", job,
                bytes / 1e9, available / 1e9, cure);
}
