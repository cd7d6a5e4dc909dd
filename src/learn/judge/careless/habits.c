#include "habits.h"

#include "base/elementary.h"
#include "base/macros.h"
#include "base/parallel.h"

#include <math.h>

enum {
    ROWS_PER_BLOCK = 512,
};

typedef struct Search {
    const Matrix *answers;
    const Scatter *parts; /* what each item adds, whatever the answer */
    const Matrix *indices;
    const Habits *habits;
} Search;

/* Gives the number of answers, and leaves `longest` as long as `*length`. */
static size_t find_longest_run(const double *row, size_t count, Stretch *longest, size_t *length) {
    Stretch run = {.answer = (double)NAN};
    size_t answered = 0;
    *length = 0;
    for (size_t item = 0, size = 0; item < count; item++) {
        if (isnan(row[item])) {
            continue;
        }
        const bool goes_on = row[item] == run.answer;
        run = (Stretch){row[item], goes_on ? run.begin : (uint32_t)item, (uint32_t)item + 1};
        size = goes_on ? size + 1 : 1;
        answered++;
        if (size > *length) {
            *longest = run;
            *length = size;
        }
    }
    return answered;
}

/* An answer that fills nearly the whole row also has its longest run. */
static Stretch find_string(const double *row, size_t count, double *longstring) {
    Stretch longest = {0};
    size_t length;
    const size_t answered = find_longest_run(row, count, &longest, &length);
    size_t same = 0;
    for (size_t item = 0; item < count; item++) {
        same += row[item] == longest.answer;
    }

    *longstring = (double)length;
    if (same >= CARELESS_FEWEST_ANSWERS && (double)same >= CARELESS_SAME_SHARE * (double)answered) {
        return (Stretch){longest.answer, 0, (uint32_t)count};
    }
    const size_t limit = size_max(CARELESS_FEWEST_ANSWERS,
                                  size_min(size_blocks(answered, 2), CARELESS_LONGEST_STRING));
    return length >= limit ? longest : (Stretch){0};
}

static double deviation_of(const double *row, size_t count) {
    double answered = 0;
    double sum = 0;
    for (size_t item = 0; item < count; item++) {
        answered += isnan(row[item]) ? 0 : 1;
        sum += isnan(row[item]) ? 0 : row[item];
    }
    const double mean = sum / answered;
    double squares = 0;
    for (size_t item = 0; item < count; item++) {
        squares += isnan(row[item]) ? 0 : real_square(row[item] - mean);
    }
    return sqrt(squares / (answered - 1));
}

static Scatter scatter_of(const Search *search, const double *row) {
    const Ranges *ranges = &search->habits->ranges;
    Scatter scatter = {0};
    for (size_t item = 0; item < search->answers->columns; item++) {
        if (!isnan(row[item])) {
            const double low = ranges->lows[item];
            scatter.squares += real_square((row[item] - low) / (ranges->highs[item] - low) - 0.5);
            scatter.even_squares += search->parts[item].even_squares;
            scatter.log_ranges += search->parts[item].log_ranges;
        }
    }
    return scatter;
}

static Status search_block(void *context, size_t begin, size_t end, UNUSED Task *task) {
    const Search *search = context;
    const size_t count = search->answers->columns;
    for (size_t row = begin; row < end; row++) {
        const double *answers = matrix_row(search->answers, row);
        double *indices = matrix_row(search->indices, row);
        search->habits->strings[row] = find_string(answers, count, indices + CARELESS_LONGSTRING);
        search->habits->scatters[row] = scatter_of(search, answers);
        indices[CARELESS_IRV] = deviation_of(answers, count);
    }
    return STATUS_OK;
}

static Status find_ranges(const Matrix *answers, const Ranges *ranges, Task *task) {
    for (size_t item = 0; item < answers->columns; item++) {
        ranges->lows[item] = ranges->seconds[item] = HUGE_VAL;
        ranges->highs[item] = -HUGE_VAL;
    }
    for (size_t row = 0; row < answers->rows; row++) {
        const double *values = matrix_row(answers, row);
#pragma omp simd
        for (size_t item = 0; item < answers->columns; item++) {
            const double value = values[item];
            const double low = ranges->lows[item];
            const double above = value < low ? low : value > low ? value : HUGE_VAL;
            ranges->seconds[item] = above < ranges->seconds[item] ? above : ranges->seconds[item];
            ranges->lows[item] = value < low ? value : low;
            ranges->highs[item] = value > ranges->highs[item] ? value : ranges->highs[item];
        }
        TRY(row % ROWS_PER_BLOCK == 0 ? task_check(task) : STATUS_OK);
    }
    return STATUS_OK;
}

Status habits_find(const Matrix *answers, const Matrix *indices, Arena *arena, Habits *habits,
                   Task *task) {
    const size_t count = answers->columns;
    *habits = (Habits){
        .ranges = {ARENA_ARRAY(arena, double, count), ARENA_ARRAY(arena, double, count),
                   ARENA_ARRAY(arena, double, count)},
        .strings = ARENA_ARRAY(arena, Stretch, answers->rows),
        .scatters = ARENA_ARRAY(arena, Scatter, answers->rows),
    };
    Scatter *parts = ARENA_ARRAY(arena, Scatter, count);
    TRY(arena_check(arena, &task->error));

    TRY(find_ranges(answers, &habits->ranges, task));
    for (size_t item = 0; item < count; item++) {
        const double range = habits->ranges.highs[item] - habits->ranges.lows[item];
        const double step = habits->ranges.seconds[item] - habits->ranges.lows[item];
        parts[item] = (Scatter){0, (1 + 2 * step / range) / 12, real_log(range)};
    }
    return parallel_blocks(task, answers->rows, ROWS_PER_BLOCK, search_block,
                           &(Search){answers, parts, indices, habits});
}
