/* Core distances: how far each point must reach to hold a number of rows. */
#include "unique_points.h"

#include "base/elementary.h"
#include "base/macros.h"

enum {
    BINS = 128,
    SCOUT_INTERVAL = 12,
    ROWS_PER_SCOUT = 32, /* of min_samples: wide neighbourhoods overlap, and need fewer scouts */
    SHELL_SAMPLES = 128,
    SHELL_COLUMNS = 4,
    SHELL_ATTEMPTS = 6,
    SCOUTED_SAMPLES = 24, /* with fewer, a search narrows quickly enough by itself */
};

/* Neighbouring points are about equally dense, so a few scouts tell the others how far to look. */
typedef enum Pass {
    PASS_SCOUTS,
    PASS_GUIDED,
    PASS_SHELL, /* counts the rows inside a thin shell, and gathers only those in it */
    PASS_REST,
} Pass;

static const double guess_margin = 1.2;

typedef struct Candidate {
    double surrogate;
    size_t copies;
} Candidate;

typedef struct Gathered {
    size_t count;
    size_t rows; /* that were visited, kept or not */
    Candidate candidates[];
} Gathered;

typedef struct CoreSearch {
    const UniquePoints *unique;
    const uint32_t *chosen;
    size_t min_samples;
    size_t capacity;
    size_t count;
    double *surrogates; /* NaN until known */
    double *guesses;    /* the middle of the next shell */
    double shell;       /* half its thickness, as a share of that */
    size_t interval;    /* between scouts */
    Pass pass;
} CoreSearch;

/* Moves to the front the candidates below `limit`, and counts them and their copies. */
static size_t partition(Candidate *candidates, size_t count, double limit, size_t *copies) {
    size_t below = 0;
    size_t total = 0;
    for (size_t index = 0; index < count; index++) {
        const Candidate candidate = candidates[index];
        const size_t moves = candidate.surrogate < limit;
        candidates[index] = candidates[below];
        candidates[below] = candidate;
        below += moves;
        total += moves * candidate.copies;
    }
    *copies = total;
    return below;
}

/* Keeps only the nearest candidates that make up `wanted` rows, which the candidates must have
 * between them, and returns the surrogate of the last: a quickselect that counts copies. */
static double keep_nearest(Gathered *gathered, size_t wanted) {
    Candidate *candidates = gathered->candidates;
    size_t count = gathered->count;

    for (size_t step = 1;; step++) {
        const double pivot = candidates[step * 2654435761U % count].surrogate;
        size_t copies;
        size_t below = partition(candidates, count, pivot, &copies);
        if (copies >= wanted) {
            count = below;
            continue;
        }

        if (below == 0) {
            below = partition(candidates, count, nextafter(pivot, (double)INFINITY), &copies);
        }
        if (copies >= wanted) {
            candidates->copies = wanted;
            gathered->count = (size_t)(candidates - gathered->candidates) + 1;
            return pivot;
        }
        wanted -= copies;
        candidates += below;
        count -= below;
    }
}

/* Keeps only the bin of a histogram in which the wanted row lies, and returns its rank there. The
 * surrogates are at most `bound`, which is above zero. */
static size_t keep_middle_bin(Gathered *gathered, size_t wanted, double bound) {
    Candidate *candidates = gathered->candidates;
    size_t copies[BINS + 1] = {0};
    for (size_t index = 0; index < gathered->count; index++) {
        copies[(int)(candidates[index].surrogate / bound * BINS)] += candidates[index].copies;
    }
    int bin = 0;
    for (; copies[bin] < wanted; bin++) {
        wanted -= copies[bin];
    }

    size_t kept = 0;
    for (size_t index = 0; index < gathered->count; index++) {
        if ((int)(candidates[index].surrogate / bound * BINS) == bin) {
            candidates[kept++] = candidates[index];
        }
    }
    gathered->count = kept;
    return wanted;
}

static double scouted_surrogate(const CoreSearch *search, size_t item,
                                double (*choose)(double, double)) {
    const size_t scout = item - item % search->interval;
    const size_t next = scout + search->interval < search->count ? scout + search->interval : scout;
    return choose(search->surrogates[scout], search->surrogates[next]);
}

static bool start_core(void *context, KdQuery *query) {
    const CoreSearch *search = context;
    const size_t item = query->item;
    if (!isnan(search->surrogates[item]) ||
        (search->pass == PASS_SCOUTS && item % search->interval != 0)) {
        return false;
    }

    query->inner = -1;
    if (search->pass == PASS_GUIDED) {
        query->bound = guess_margin * scouted_surrogate(search, item, fmax);
    } else if (search->pass == PASS_SHELL) {
        if (search->guesses[item] == 0) {
            search->guesses[item] =
                (scouted_surrogate(search, item, fmin) + scouted_surrogate(search, item, fmax)) / 2;
        }
        query->inner = search->guesses[item] * (1 - search->shell);
        query->bound = search->guesses[item] * (1 + search->shell);
    }
    query->row =
        kdtree_row(&search->unique->tree, search->chosen != NULL ? search->chosen[item] : item);
    *(Gathered *)query->state = (Gathered){0};
    return true;
}

static void visit_core(void *context, KdQuery *query, size_t position, double surrogate) {
    const CoreSearch *search = context;
    Gathered *gathered = query->state;
    const size_t copies = unique_points_copies(search->unique, position);
    if (surrogate <= query->inner) {
        query->tally += copies;
        return;
    }
    gathered->candidates[gathered->count++] = (Candidate){surrogate, copies};
    gathered->rows += copies;
    if (gathered->count == search->capacity) {
        query->bound = keep_nearest(gathered, search->min_samples);
    }
}

/* A step of Newton's method, taking the count to grow as the power of the surrogate that it does
 * across the shell. */
static void move_shell(const CoreSearch *search, size_t item, size_t inside, size_t within) {
    const double middle = (double)inside + (double)within / 2 + 1;
    const double power = fmax(((double)within + 1) / middle / (2 * search->shell), 0.25);
    const double factor = real_pow((double)search->min_samples / middle, 1 / power);
    search->guesses[item] *= fmin(fmax(factor, 0.25), 4);
}

static void finish_core(void *context, KdQuery *query) {
    const CoreSearch *search = context;
    const Gathered *gathered = query->state;
    if (query->tally >= search->min_samples ||
        query->tally + gathered->rows < search->min_samples) {
        if (search->pass == PASS_SHELL) {
            move_shell(search, query->item, query->tally, gathered->rows);
        }
        return;
    }

    size_t wanted = search->min_samples - query->tally;
    if (search->pass != PASS_SHELL && wanted >= SCOUTED_SAMPLES && query->bound > 0) {
        wanted = keep_middle_bin(query->state, wanted, query->bound);
    }
    search->surrogates[query->item] = keep_nearest(query->state, wanted);
}

static Status run_pass(CoreSearch *search, Pass pass, Task *task) {
    const KdJob job = {
        .stage = "measuring density",
        .items = search->count,
        .context = search,
        .state_size = sizeof(Gathered) + search->capacity * sizeof(Candidate),
        .start = start_core,
        .visit = visit_core,
        .totals = pass == PASS_SHELL ? search->unique->totals : NULL,
        .enough = pass == PASS_SHELL ? SIZE_MAX : 0,
        .finish = finish_core,
    };
    search->pass = pass;
    return kdtree_search(&search->unique->tree, &job, task);
}

static double core_in_list(const UniquePoints *unique, size_t point, size_t min_samples) {
    size_t rows = unique_points_copies(unique, point);
    double surrogate = 0;
    for (size_t place = point * unique->lists.k; rows < min_samples; place++) {
        rows += unique_points_copies(unique, unique->lists.indices[place]);
        surrogate = unique->lists.distances[place];
    }
    return surrogate;
}

Status unique_points_core_surrogates(const UniquePoints *unique, size_t min_samples,
                                     const uint32_t *chosen, size_t count, double *surrogates,
                                     Task *task) {
    SCRATCH(scratch);
    if (unique->lists.k + 1 >= min_samples) {
        for (size_t item = 0; item < count; item++) {
            surrogates[item] =
                core_in_list(unique, chosen != NULL ? chosen[item] : item, min_samples);
        }
        return STATUS_OK;
    }

    const bool general = metric_is_general(unique->tree.points.metric);

    /* A shell takes several walks, which pays only where boxes hold whole parts of a ball. */
    const bool by_shells =
        !general && min_samples >= SHELL_SAMPLES && unique->tree.points.columns <= SHELL_COLUMNS;
    CoreSearch search = {
        .unique = unique,
        .chosen = chosen,
        .min_samples = size_min(min_samples, unique->rows),
        .capacity = size_min(2 * min_samples + 8, unique->count + 1),
        .count = count,
        .guesses = ARENA_ARRAY(scratch, double, count),
        .shell = 0.7 / sqrt((double)min_samples),
        .interval = size_max(SCOUT_INTERVAL, by_shells ? min_samples / ROWS_PER_SCOUT : 0),
    };
    search.surrogates = surrogates;
    TRY(arena_check(scratch, &task->error));
    for (size_t item = 0; item < count; item++) {
        surrogates[item] = (double)NAN;
    }

    if (min_samples >= SCOUTED_SAMPLES && !general) {
        TRY(run_pass(&search, PASS_SCOUTS, task));
        for (size_t attempt = 0; attempt < (by_shells ? SHELL_ATTEMPTS : 1); attempt++) {
            TRY(run_pass(&search, by_shells ? PASS_SHELL : PASS_GUIDED, task));
        }
    }
    return run_pass(&search, PASS_REST, task);
}
