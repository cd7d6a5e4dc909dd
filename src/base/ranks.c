/* A single process. asterism-mpi links ranks_mpi.c in this file's place. */
#include "base/ranks.h"

#include "base/macros.h"

void ranks_start(void) {
}

int ranks_end(int exit_status) {
    return exit_status;
}

bool ranks_relay_output(void) {
    return false;
}

size_t ranks_count(void) {
    return 1;
}

size_t ranks_self(void) {
    return 0;
}

size_t ranks_per_core(void) {
    return 1;
}

Status ranks_agree(Status status, UNUSED const char *step, UNUSED Error *error) {
    return status;
}

Status ranks_exchange(UNUSED void *items, UNUSED size_t count, UNUSED size_t item_size,
                      UNUSED Error *error) {
    return STATUS_OK;
}

Status ranks_share_input(UNUSED Error *error) {
    return STATUS_OK;
}
