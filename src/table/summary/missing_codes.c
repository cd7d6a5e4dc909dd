#include "table/missing_codes.h"

#include "base/buffer.h"
#include "base/macros.h"

#include <string.h>

/* A wide field is filled with one digit, or with nines that end in 7 or 8. */
#define BELOW(ones) -9 * (ones), -9 * (ones) + 1, -9 * (ones) + 2, -8 * (ones), -7 * (ones)
#define ABOVE(ones) 7 * (ones), 8 * (ones), 9 * (ones)-2, 9 * (ones)-1, 9 * (ones)

/* clang-format off */
static const double customary[] = {
    BELOW(111111111111.), BELOW(11111111111.), BELOW(1111111111.), BELOW(111111111.),
    BELOW(11111111.), BELOW(1111111.), BELOW(111111.), BELOW(11111.), BELOW(1111.), BELOW(111.),
    -99, -98, -97, -88, -77, -66, -9, -8, -7, -1, 0, 8, 9, 77, 88, 96, 97, 98, 99,
    ABOVE(111.), ABOVE(1111.), ABOVE(11111.), ABOVE(111111.), ABOVE(1111111.), ABOVE(11111111.),
    ABOVE(111111111.), ABOVE(1111111111.), ABOVE(11111111111.), ABOVE(111111111111.),
};
/* clang-format on */

enum {
    CODES = COUNT_OF(customary),
    ZERO = 60, /* its position among them */
    LEAST_ROWS = 10,
    WIDEST_RATING = 8,
    DIGITS = 10,
    FEWEST_IN_A_HEAP = 3,
};

/* How often each code occurs, and the extent of everything else. */
typedef struct Tally {
    size_t counts[CODES];
    size_t digits[DIGITS]; /* how often each of 0 to 9 occurs, code or not */
    double low;
    double high;
    bool whole;
    size_t rows;
} Tally;

/* CODES if the value is none of them. */
static size_t code_position(double value) {
    size_t position = 0;
    for (size_t left = CODES; left > 1; left -= left / 2) {
        position += customary[position + left / 2] <= value ? left / 2 : 0;
    }
    return customary[position] == value ? position : CODES;
}

bool missing_codes_is_customary(double value) {
    return code_position(value) < CODES;
}

static void widen(Tally *tally, double value) {
    tally->low = value < tally->low ? value : tally->low;
    tally->high = value > tally->high ? value : tally->high;
}

/* A code amid ordinary values is ordinary too, so what lies within them needs no look. */
static void add_value(Tally *tally, double value, size_t times) {
    if (value >= 0 && value < DIGITS && tally->whole) {
        tally->digits[(size_t)value] += times;
    }
    if (!(value < tally->low || value > tally->high) || times == 0) {
        return;
    }
    const size_t position = code_position(value);
    if (position < CODES) {
        tally->counts[position] += times;
    } else {
        widen(tally, value);
    }
}

/* Whether the ordinary values, which are digits, are numbered as answers are. */
static bool run_from_one_without_a_break(const Tally *tally) {
    bool unbroken = tally->low <= 1;
    for (size_t digit = 1; digit < (size_t)tally->high; digit++) {
        unbroken &= tally->digits[digit] > 0;
    }
    return unbroken;
}

/* An 8 or 9 above smaller digits is as often a count. Counts thin out until single rows leave gaps,
 * and some go in twos, as cylinders do. */
static bool continues_a_count(const Tally *tally, double code) {
    if (!tally->whole || tally->high < 0 || code <= tally->high || code >= DIGITS) {
        return false;
    }
    const size_t heap = size_max(tally->digits[(size_t)tally->high], tally->digits[(size_t)code]);
    return heap < FEWEST_IN_A_HEAP ||
           (code == tally->high + 2 && !run_from_one_without_a_break(tally));
}

static bool stands_apart(const Tally *tally, double code) {
    const double distance = fmax(tally->low - code, code - tally->high);
    const double range = tally->high - tally->low;
    /* Beside just one other value, a digit is one of two categories, as in -1 and 1. */
    const bool has_one_other = range == 0 && (code == 0 || tally->digits[0] == 0);
    const bool is_weak_evidence =
        fabs(code) < DIGITS && (tally->rows < LEAST_ROWS || has_one_other);
    if (distance <= 1 || is_weak_evidence || continues_a_count(tally, code)) {
        return false;
    }
    if ((code < 0 && tally->low >= 0) || (tally->whole && range <= WIDEST_RATING && code != 0)) {
        return true;
    }
    return distance > (code == 0 ? range : range / 2);
}

/* Scales of 1-5 and 1-7 are far commoner than those of 0-5 and 0-7, but 0-4 and 0-6 are usual. A 0
 * that is chosen about as often as 1 is a step of the scale, unless both are very rare. */
static bool zero_is_unlikely(const Tally *tally) {
    const double share = (double)tally->counts[ZERO] / (double)tally->rows;
    if (!tally->whole || tally->low != 1 || tally->rows < LEAST_ROWS) {
        return false;
    }
    if (tally->high == 5 || tally->high == 7) {
        return share < (2 * tally->digits[0] <= tally->digits[1] ? 0.125 : 0.03);
    }
    return (tally->high == 4 || tally->high == 6) && share < 0.015;
}

static bool absorb(Tally *tally, size_t position) {
    if (tally->counts[position] == 0 || stands_apart(tally, customary[position])) {
        return false;
    }
    widen(tally, customary[position]);
    tally->counts[position] = 0;
    return true;
}

/* Takes in the codes that continue the ordinary values, as 8 and 9 do on a scale from 1 to 9. */
static void absorb_neighbours(Tally *tally, bool with_zero) {
    for (bool grown = true; grown;) {
        grown = false;
        for (size_t position = 0; position < CODES; position++) {
            grown |= (with_zero || position != ZERO) && absorb(tally, position);
        }
    }
}

MissingCodes missing_codes_suspect(const Column *column, RowSet rows, const Summary *summary) {
    MissingCodes found = {0};
    if (column->type != COLUMN_NUMBER ||
        !(missing_codes_is_customary(summary->min) || missing_codes_is_customary(summary->max))) {
        return found;
    }
    Tally tally = {
        .low = HUGE_VAL, .high = -HUGE_VAL, .whole = summary->whole, .rows = summary->count};
    if (summary_counts_each_value(summary)) {
        for (size_t bin = 0; bin < summary->bin_count; bin++) {
            add_value(&tally, summary->min + (double)bin, summary->bins[bin]);
        }
    } else {
        for (size_t index = 0; index < rows.count; index++) {
            add_value(&tally, column->numbers[rows.rows[index]], 1);
        }
    }
    if (tally.low > tally.high) {
        return found;
    }

    absorb_neighbours(&tally, false);
    absorb_neighbours(&tally, !zero_is_unlikely(&tally));
    for (size_t position = 0; position < CODES; position++) {
        if (tally.counts[position] > 0) {
            missing_codes_add(&found, customary[position]);
            found.cells += tally.counts[position];
        }
    }
    found.low = tally.low;
    found.high = tally.high;
    return found;
}

void missing_codes_add(MissingCodes *codes, double code) {
    size_t place = 0;
    while (place < codes->count && codes->codes[place] < code) {
        place++;
    }
    if (codes->count < MISSING_CODES_MOST &&
        (place == codes->count || codes->codes[place] != code)) {
        memmove(codes->codes + place + 1, codes->codes + place,
                (codes->count++ - place) * sizeof *codes->codes);
        codes->codes[place] = code;
    }
}

const char *missing_codes_text(const MissingCodes *codes, Arena *arena) {
    BUFFER(text);
    for (size_t index = 0; index < codes->count; index++) {
        buffer_format(text, "%s%s", index > 0 ? "," : "", number_exact(codes->codes[index]).text);
    }
    return buffer_keep(text, arena);
}
