/* Ranks on MPI. Every call begins with the same kind of meeting, so a rank that fails alone, and
 * skips to the end of its command, still meets the others wherever they are waiting.
 * An error in MPI itself goes to its default handler, which ends the whole job with a message. */
#include "base/ranks.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <mpi.h>
#include <sched.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>
#include <xxhash.h>

enum {
    PAUSE_NANOSECONDS = 20000,
    INPUT_CHUNK_BYTES = 1 << 16,
};

/* What a meeting takes the least of. The least complement of the steps gives the greatest. */
typedef enum Vote {
    VOTE_FAILED_RANK,
    VOTE_STEP,
    VOTE_STEP_COMPLEMENT,
    VOTES,
} Vote;

/* Like MPI's own state, this belongs to the process. */
static struct {
    int self;
    int count;
    size_t per_core;
    bool broken;
    Error cause;
} world = {.count = 1};

/* MPI_Wait alone would spin, and take a core from the ranks that are still at work. */
static void doze_until_done(MPI_Request request) {
    int done;
    MPI_Request_get_status(request, &done, MPI_STATUS_IGNORE);
    while (!done) {
        nanosleep(&(struct timespec){.tv_nsec = PAUSE_NANOSECONDS}, NULL);
        MPI_Request_get_status(request, &done, MPI_STATUS_IGNORE);
    }
}

static void learn_cause(int failed_rank, const Error *own) {
    if (world.self == failed_rank) {
        world.cause = *own;
    }
    MPI_Bcast(world.cause.message, sizeof world.cause.message, MPI_CHAR, failed_rank,
              MPI_COMM_WORLD);
    if (failed_rank > 0) {
        error_prefix(&world.cause, "On rank %d: ", failed_rank);
    }
}

static void meet(bool failed, uint64_t step, const Error *error) {
    uint64_t votes[VOTES] = {(uint64_t)(failed ? world.self : world.count), step, ~step};
    MPI_Request request;
    MPI_Iallreduce(MPI_IN_PLACE, votes, VOTES, MPI_UINT64_T, MPI_MIN, MPI_COMM_WORLD, &request);
    doze_until_done(request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);

    if (votes[VOTE_FAILED_RANK] < (uint64_t)world.count) {
        learn_cause((int)votes[VOTE_FAILED_RANK], error);
        world.broken = true;
    } else if (votes[VOTE_STEP] != ~votes[VOTE_STEP_COMPLEMENT]) {
        error_set(&world.cause, "The ranks did not all do the same here. Give every machine the "
                                "same script and data, and use machines of one kind.");
        world.broken = true;
    }
}

Status ranks_agree(Status status, const char *step, Error *error) {
    if (world.count == 1) {
        return status;
    }
    if (!world.broken) {
        meet(status != STATUS_OK, XXH3_64bits(step, strlen(step)), error);
    }
    if (world.broken) {
        *error = world.cause;
        return status != STATUS_OK ? status : STATUS_FAILED;
    }
    return STATUS_OK;
}

Status ranks_exchange(void *items, size_t count, size_t item_size, Error *error) {
    char step[64];
    snprintf(step, sizeof step, "exchange %zu of %zu", count, item_size);

    /* Counted in items, since MPI's counts are ints and the bytes might not fit one. */
    const Status status = count <= INT_MAX && item_size <= INT_MAX
                              ? STATUS_OK
                              : FAIL(error, "A run's result is too large to send between ranks. "
                                            "Keep fewer rows with filter.");
    TRY(ranks_agree(status, step, error));

    MPI_Datatype item;
    MPI_Type_contiguous((int)item_size, MPI_BYTE, &item);
    MPI_Type_commit(&item);
    MPI_Allgather(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, items, (int)count, item, MPI_COMM_WORLD);
    MPI_Type_free(&item);
    return STATUS_OK;
}

static Status check_input(bool succeeded, Error *error) {
    const Status status =
        succeeded
            ? STATUS_OK
            : FAIL(error, "Cannot share standard input: %s. Name a file instead.", strerror(errno));
    return ranks_agree(status, "share input", error);
}

static Status copy_input(int copy, Error *error) {
    char chunk[INPUT_CHUNK_BYTES];
    for (int size = 1; size > 0;) {
        size = world.self == 0 ? (int)read(STDIN_FILENO, chunk, sizeof chunk) : 0;
        TRY(check_input(size >= 0, error));
        MPI_Bcast(&size, 1, MPI_INT, 0, MPI_COMM_WORLD);
        MPI_Bcast(chunk, size, MPI_BYTE, 0, MPI_COMM_WORLD);
        TRY(check_input(write(copy, chunk, (size_t)size) == size, error));
    }
    return check_input(lseek(copy, 0, SEEK_SET) == 0 && dup2(copy, STDIN_FILENO) >= 0, error);
}

Status ranks_share_input(Error *error) {
    if (world.count == 1) {
        return STATUS_OK;
    }
    const int copy = memfd_create("input", MFD_CLOEXEC);
    Status status = check_input(copy >= 0, error);
    if (status == STATUS_OK) {
        status = copy_input(copy, error);
    }
    if (copy >= 0) {
        close(copy);
    }
    return status;
}

static size_t count_per_core(void) {
    cpu_set_t own;
    CPU_ZERO(&own);
    sched_getaffinity(0, sizeof own, &own);
    int users[CPU_SETSIZE];
    for (size_t core = 0; core < CPU_SETSIZE; core++) {
        users[core] = CPU_ISSET(core, &own) != 0;
    }

    MPI_Comm machine;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Allreduce(MPI_IN_PLACE, users, CPU_SETSIZE, MPI_INT, MPI_SUM, machine);
    MPI_Comm_free(&machine);

    int most = 1;
    for (size_t core = 0; core < CPU_SETSIZE; core++) {
        most = CPU_ISSET(core, &own) && users[core] > most ? users[core] : most;
    }
    return (size_t)most;
}

void ranks_start(void) {
    /* The interface's thread and the worker both call, but never at once. */
    int provided;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_SERIALIZED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &world.self);
    if (provided < MPI_THREAD_SERIALIZED) {
        fprintf(stderr, "asterism: This MPI library cannot be called from a second thread. Build "
                        "asterism-mpi with one that supports MPI_THREAD_SERIALIZED.\n");
        MPI_Finalize();
        exit(EXIT_FAILURE);
    }
    MPI_Comm_size(MPI_COMM_WORLD, &world.count);
    world.per_core = count_per_core();

    const int nowhere = world.self > 0 ? open("/dev/null", O_WRONLY) : -1;
    if (nowhere >= 0) {
        dup2(nowhere, STDOUT_FILENO);
        dup2(nowhere, STDERR_FILENO);
        close(nowhere);
    }
}

int ranks_end(int exit_status) {
    Error error;
    const Status status =
        exit_status == EXIT_SUCCESS
            ? STATUS_OK
            : FAIL(&error, "The script could not be run. Check that every machine can read it.");
    if (ranks_agree(status, "end", &error) != STATUS_OK && status == STATUS_OK) {
        fprintf(stderr, "asterism: %s\n", error.message);
        exit_status = EXIT_FAILURE;
    }
    MPI_Finalize();

    /* mpirun kills the job at the first failed exit, which must not come before rank 0's words. */
    return world.self == 0 ? exit_status : EXIT_SUCCESS;
}

bool ranks_relay_output(void) {
    return true;
}

size_t ranks_count(void) {
    return (size_t)world.count;
}

size_t ranks_self(void) {
    return (size_t)world.self;
}

size_t ranks_per_core(void) {
    return world.per_core;
}
