/* Replicates go in rounds. A round's are dealt to the ranks like cards, each rank spreads its hand
 * over its threads, and then every rank collects all the records in order. */
#include "learn/replicate.h"

#include "base/macros.h"
#include "base/parallel.h"
#include "base/random.h"
#include "base/ranks.h"

#include <string.h>

enum {
    /* Enough replicates in a round that threads seldom wait for the slowest. */
    ROUND_PER_THREAD = 16,
    ROUND_BYTES = 64 << 20,
    RECORD_ALIGNMENT = 64,
};

typedef struct Round {
    const Replicates *replicates;
    Task *parent;
    size_t ranks;
    size_t self;
    size_t hand; /* the most replicates that a rank takes */
    size_t first;
    size_t stride;
    char *records; /* hand after hand; the byte after a record says that it is complete */
} Round;

typedef struct Ending {
    Status status;
    Error error;
} Ending;

static char *record_at(const Round *round, size_t offset) {
    const size_t slot = offset % round->ranks * round->hand + offset / round->ranks;
    return round->records + slot * round->stride;
}

static Status exchange(const Round *round, void *items, size_t count, size_t item_size) {
    return round->ranks > 1 ? ranks_exchange(items, count, item_size, &round->parent->error)
                            : STATUS_OK;
}

static Status run_one(void *context, size_t card, Task *task) {
    const Round *round = context;
    const Replicates *replicates = round->replicates;
    const size_t offset = card * round->ranks + round->self;
    const size_t index = round->first + offset;
    char *record = record_at(round, offset);
    SCRATCH(scratch);

    task->nested = true;
    TRY(replicates->run(replicates->context, index, random_derive(replicates->seed, index), scratch,
                        record, task));
    task_report(round->parent, index + 1, replicates->count);
    TRY(task_check(task));
    record[replicates->record_size] = true;
    return STATUS_OK;
}

/* All take the error of the rank with the earliest failed replicate, as one process would. */
static Status fail_like(const Round *round, size_t rank, Status own) {
    Error *error = &round->parent->error;
    SCRATCH(scratch);
    Ending *endings = ARENA_ARRAY(scratch, Ending, round->ranks);
    TRY(arena_check(scratch, error));

    endings[round->self] = (Ending){own, *error};
    TRY(exchange(round, endings, 1, sizeof *endings));
    *error = endings[rank].error;
    return endings[rank].status;
}

static Status run_round(Round *round) {
    const Replicates *replicates = round->replicates;
    const size_t count = size_min(round->ranks * round->hand, replicates->count - round->first);
    const size_t own = count / round->ranks + (round->self < count % round->ranks);

    memset(record_at(round, round->self), 0, round->hand * round->stride);
    const Status status = parallel_each(round->parent, own, run_one, round);
    TRY(exchange(round, round->records, round->hand, round->stride));

    for (size_t offset = 0; offset < count; offset++) {
        const char *record = record_at(round, offset);
        if (!record[replicates->record_size]) {
            return fail_like(round, offset % round->ranks, status);
        }
        replicates->collect(replicates->context, round->first + offset, record);
    }
    return STATUS_OK;
}

/* Ranks may have different numbers of threads, yet must deal alike. */
static Status choose_hand(Round *round, Arena *scratch) {
    size_t *threads = ARENA_ARRAY(scratch, size_t, round->ranks);
    TRY(arena_check(scratch, &round->parent->error));
    threads[round->self] = round->parent->threads;
    TRY(exchange(round, threads, 1, sizeof *threads));

    const size_t share = ROUND_BYTES / round->stride / round->ranks;
    size_t most = 1;
    for (size_t rank = 0; rank < round->ranks; rank++) {
        most = size_max(most, threads[rank]);
    }
    const size_t affordable = size_max(most, share);
    round->hand = size_min(size_blocks(round->replicates->count, round->ranks),
                           size_min(ROUND_PER_THREAD * most, affordable));
    round->hand = round->replicates->are_large ? 1 : round->hand;
    return STATUS_OK;
}

Status replicates_run(const Replicates *replicates, Task *task) {
    /* A loop inside a replicate, or inside another thread's work, is this rank's alone. */
    Round round = {
        .replicates = replicates,
        .parent = task,
        .ranks = task->nested ? 1 : ranks_count(),
        .self = task->nested ? 0 : ranks_self(),
        .stride = (replicates->record_size / RECORD_ALIGNMENT + 1) * RECORD_ALIGNMENT,
    };
    SCRATCH(scratch);
    TRY(choose_hand(&round, scratch));
    round.records = arena_allocate(scratch, round.ranks * round.hand, round.stride);
    TRY(arena_check(scratch, &task->error));

    task_stage_of_steps(task, replicates->stage, replicates->count,
                        round.ranks * size_min(round.hand, task->threads));
    for (; round.first < replicates->count; round.first += round.ranks * round.hand) {
        TRY(run_round(&round));
    }
    return STATUS_OK;
}
