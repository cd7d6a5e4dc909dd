#include "block.h"

#include "base/macros.h"

#include <string.h>

enum {
    MOST_MARGINS = 4, /* rows, and likewise columns, beside the block */
    SMALLEST_SIZE = 3,
    SMALLEST_DOUBTFUL_SIZE = 5, /* smaller blocks can fit a loose pattern by chance */
    MOST_READ = 100,            /* rows and columns of the block; more would add no certainty */
};

/* Both halves of a printed matrix may have been rounded on their own. */
static const double tolerance = 1e-3;

const char *const square_holds_names[] = {"rows", "distances", "correlations", NULL};

/* What is true of all the cells in one part of a block. */
typedef struct Part {
    bool blank;
    bool full;
    bool zeros;
    bool ones;
    bool nonnegative;
    bool within_one;
    bool binary;
} Part;

static const Part untried = {true, true, true, true, true, true, true};

/* Papers star their correlations and put dashes on the diagonal. A word is infinite. */
static double read_printed(const char *text) {
    double value;
    if (number_parse(text, strcspn(text, "* "), &value)) {
        return value;
    }
    return text[strspn(text, "-.\u2013\u2014\u2212")] == '\0' ? (double)NAN : HUGE_VAL;
}

double block_cell(const Block *block, size_t row, size_t column) {
    if (block->column + column >= block->table->column_count) {
        return (double)NAN;
    }
    const Column *source = block->table->columns[block->column + column];
    return source->numbers != NULL ? source->numbers[block->row + row]
                                   : read_printed(source->levels[source->codes[block->row + row]]);
}

static void part_add(Part *part, double value) {
    part->blank &= isnan(value) != 0;
    part->full &= isfinite(value) != 0;
    part->zeros &= fabs(value) < 1e-6;
    part->ones &= fabs(value - 1) < tolerance;
    part->nonnegative &= !(value < -1e-6);
    part->within_one &= !(fabs(value) > 1 + tolerance);
    part->binary &= value == 0 || value == 1 || isnan(value);
}

typedef struct Pattern {
    Part diagonal;
    Part lower;
    Part upper;
    bool symmetric;
    bool bounded; /* no cell outweighs its two diagonal cells, as in a covariance matrix */
} Pattern;

static Pattern pattern_of(const Block *block) {
    Pattern pattern = {untried, untried, untried, true, true};
    for (size_t row = 0; row < size_min(block->size, MOST_READ); row++) {
        const double own = block_cell(block, row, row);
        part_add(&pattern.diagonal, own);
        for (size_t column = 0; column < row; column++) {
            const double lower = block_cell(block, row, column);
            const double upper = block_cell(block, column, row);
            const double size = fmax(fabs(lower), fabs(upper));
            part_add(&pattern.lower, lower);
            part_add(&pattern.upper, upper);
            pattern.symmetric &= (isnan(lower) && isnan(upper)) ||
                                 (isfinite(size) && fabs(lower - upper) <= tolerance * size);
            pattern.bounded &=
                !(size > (1 + tolerance) * sqrt(own) * sqrt(block_cell(block, column, column)));
        }
    }
    return pattern;
}

/* The triangle that says most. */
static const Part *filled_half(const Pattern *pattern) {
    return pattern->lower.blank || pattern->lower.zeros ? &pattern->upper : &pattern->lower;
}

Triangle block_triangle(const Block *block) {
    const Pattern pattern = pattern_of(block);
    const bool no_lower = pattern.lower.blank || pattern.lower.zeros;
    const bool no_upper = pattern.upper.blank || pattern.upper.zeros;
    return no_lower == no_upper ? TRIANGLE_BOTH : no_upper ? TRIANGLE_LOWER : TRIANGLE_UPPER;
}

static Holds recognise_block(const Block *block) {
    const Pattern pattern = pattern_of(block);
    const Part *diagonal = &pattern.diagonal;
    const Part *half = filled_half(&pattern);
    const Part *other = half == &pattern.lower ? &pattern.upper : &pattern.lower;
    const bool large = block->size >= SMALLEST_DOUBTFUL_SIZE;
    if (half->binary || half->zeros) {
        return HOLDS_ROWS;
    }

    const bool triangular = half->full && (other->blank || (other->zeros && large));
    if (!pattern.symmetric && !triangular) {
        /* Two samples' correlations, or p-values, may share one table. */
        const bool shared = large && (diagonal->ones || diagonal->blank) && half->full &&
                            half->within_one && other->within_one;
        return shared ? HOLDS_CORRELATIONS : HOLDS_ROWS;
    }
    if (diagonal->zeros || diagonal->blank) {
        const bool signed_or_dashed = !half->nonnegative || diagonal->blank;
        if (half->within_one && signed_or_dashed) {
            return HOLDS_CORRELATIONS;
        }
        return half->nonnegative ? HOLDS_DISTANCES : HOLDS_ROWS;
    }
    if (diagonal->full && diagonal->nonnegative && pattern.bounded) {
        return HOLDS_CORRELATIONS;
    }
    /* Reliabilities in brackets, or a triangle that starts with the second variable. */
    if (other->blank && !diagonal->nonnegative && diagonal->within_one && half->within_one) {
        return HOLDS_CORRELATIONS;
    }
    /* R and SPSS print distances from the second row on, which moves them onto the diagonal. */
    const bool shifted = other->blank && diagonal->full && diagonal->nonnegative;
    if (!shifted) {
        return HOLDS_ROWS;
    }
    return half->nonnegative                          ? HOLDS_DISTANCES
           : half->within_one && diagonal->within_one ? HOLDS_CORRELATIONS
                                                      : HOLDS_ROWS;
}

static bool has_numeric_margin(const Block *block) {
    const Table *table = block->table;
    bool found = table->rows > block->size;
    for (size_t index = 0; index < table->column_count; index++) {
        const bool inside = index >= block->column && index < block->column + block->size;
        found |= !inside && index > 0 && table->columns[index]->type == COLUMN_NUMBER;
    }
    return found;
}

static Holds recognise_size(const Table *table, size_t size, Block *found) {
    for (size_t row = 0; row + size <= table->rows; row++) {
        for (size_t column = 0; column + size <= table->column_count + 1; column++) {
            const Block block = {table, row, column, size};
            const Holds holds = size < SMALLEST_DOUBTFUL_SIZE && has_numeric_margin(&block)
                                    ? HOLDS_ROWS
                                    : recognise_block(&block);
            if (holds != HOLDS_ROWS) {
                *found = block;
                return holds;
            }
        }
    }
    return HOLDS_ROWS;
}

Holds block_find(const Table *table, Block *block) {
    const size_t longer = size_max(table->rows, table->column_count);
    Holds holds = HOLDS_ROWS;
    for (size_t size = size_min(table->rows, table->column_count + 1);
         holds == HOLDS_ROWS && size >= SMALLEST_SIZE && size + MOST_MARGINS >= longer; size--) {
        holds = recognise_size(table, size, block);
    }
    return holds;
}

Holds square_recognise(const Table *table) {
    Block block;
    return block_find(table, &block);
}
