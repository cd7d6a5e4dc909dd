#include "base/elementary.h"
#include "program.h"

#include "num/vector.h"

/* The operands of one step, at one vector's worth of rows. */
typedef struct Lanes {
    const double *const *operands;
    size_t arity;
    size_t index;
} Lanes;

VECTOR_INLINE Doubles operand(Lanes lanes, size_t position) {
    return doubles_load(lanes.operands[position] + lanes.index);
}

VECTOR_INLINE Longs is_known(Doubles values) {
    return doubles_abs(values) < HUGE_VAL;
}

VECTOR_INLINE Longs is_missing(Doubles values) {
    return ~(doubles_abs(values) >= 0);
}

VECTOR_INLINE Doubles truth(Longs mask) {
    return (Doubles)(mask & (Longs)doubles_splat(1));
}

/* Missing where an operand is; else undefined where an operand or the result is. */
VECTOR_INLINE Doubles spread_missing(Lanes lanes, Doubles result) {
    Longs known = is_known(result);
    Longs missing = {0};
    for (size_t position = 0; position < lanes.arity; position++) {
        known &= is_known(operand(lanes, position));
        missing |= is_missing(operand(lanes, position));
    }
    const Doubles unknown =
        doubles_select(missing, doubles_splat((double)NAN), doubles_splat(HUGE_VAL));
    return doubles_select(known, result, unknown);
}

VECTOR_INLINE Doubles sum(Lanes lanes) {
    Doubles total = operand(lanes, 0);
    for (size_t position = 1; position < lanes.arity; position++) {
        total += operand(lanes, position);
    }
    return total;
}

/* Measured from the first value, so that equal values give exactly zero. */
VECTOR_INLINE Doubles standard_deviation(Lanes lanes) {
    const Doubles first = operand(lanes, 0);
    Doubles shift = {0};
    for (size_t position = 1; position < lanes.arity; position++) {
        shift += operand(lanes, position) - first;
    }
    shift /= (double)lanes.arity;

    Doubles squares = {0};
    for (size_t position = 0; position < lanes.arity; position++) {
        const Doubles deviation = operand(lanes, position) - first - shift;
        squares += deviation * deviation;
    }
    return doubles_sqrt(squares / (double)(lanes.arity - 1));
}

VECTOR_INLINE Doubles extreme(Lanes lanes, bool highest) {
    Doubles best = operand(lanes, 0);
    for (size_t position = 1; position < lanes.arity; position++) {
        const Doubles next = operand(lanes, position);
        best = highest ? doubles_max(next, best) : doubles_min(next, best);
    }
    return best;
}

/* Insertion into the lower half of the sorted values, with minima and maxima for branches. */
VECTOR_INLINE Doubles median(Lanes lanes) {
    const size_t middle = lanes.arity / 2;
    Doubles sorted[PROGRAM_MOST_SORTED / 2 + 1];
    for (size_t place = 0; place <= middle; place++) {
        sorted[place] = doubles_splat(HUGE_VAL);
    }
    for (size_t position = 0; position < lanes.arity; position++) {
        Doubles carried = operand(lanes, position);
        for (size_t place = 0; place <= middle; place++) {
            const Doubles resident = sorted[place];
            sorted[place] = doubles_min(resident, carried);
            carried = doubles_max(resident, carried);
        }
    }
    return sorted[(lanes.arity - 1) / 2] / 2 + sorted[middle] / 2;
}

/* Halves go away from zero, as in a spreadsheet. */
static double round_to(double value, double places) {
    if (places == 0) {
        return round(value);
    }
    const double unit = real_pow(10, fabs(trunc(places)));
    if (places < 0) {
        return round(value / unit) * unit;
    }
    return fabs(value * unit) < 0x1p52 ? round(value * unit) / unit : value;
}

/* With the sign of the divisor, as in R and Python. */
static double floored_remainder(double value, double divisor) {
    const double rest = fmod(value, divisor);
    return rest != 0 && (rest < 0) != (divisor < 0) ? rest + divisor : rest;
}

static double by_library(Operation operation, double first, double last, size_t arity) {
    switch (operation) {
    case OPERATION_REMAINDER:
        return floored_remainder(first, last);
    case OPERATION_POWER:
        return last == 2 ? first * first : real_pow(first, last);
    case OPERATION_ROUND:
        return round_to(first, arity == 2 ? last : 0);
    case OPERATION_FLOOR:
        return floor(first);
    case OPERATION_CEILING:
        return ceil(first);
    case OPERATION_EXP:
        return real_exp(first);
    case OPERATION_LOG2:
        return real_log2(first);
    case OPERATION_LOG10:
        return real_log10(first);
    default:
        return arity == 1 ? real_log(first)
               : last > 0 ? real_log2(first) / real_log2(last)
                          : HUGE_VAL;
    }
}

VECTOR_INLINE Doubles compute(Operation operation, Lanes lanes) {
    const Doubles first = operand(lanes, 0);
    const Doubles last = operand(lanes, lanes.arity - 1);

    switch (operation) {
    case OPERATION_NOT:
        return truth(first == 0);
    case OPERATION_EQUAL:
        return truth(first == last);
    case OPERATION_UNEQUAL:
        return truth(first != last);
    case OPERATION_LESS:
        return truth(first < last);
    case OPERATION_AT_MOST:
        return truth(first <= last);
    case OPERATION_GREATER:
        return truth(first > last);
    case OPERATION_AT_LEAST:
        return truth(first >= last);
    case OPERATION_NEGATE:
        return -first;
    case OPERATION_SUBTRACT:
        return first - last;
    case OPERATION_MULTIPLY:
        return first * last;
    case OPERATION_DIVIDE:
        return first / last;
    case OPERATION_ABS:
        return doubles_abs(first);
    case OPERATION_SQRT:
        return doubles_sqrt(first);
    case OPERATION_SUM:
        return sum(lanes);
    case OPERATION_MEAN:
        return sum(lanes) / (double)lanes.arity;
    case OPERATION_MEDIAN:
        return median(lanes);
    case OPERATION_SD:
        return standard_deviation(lanes);
    case OPERATION_MIN:
    case OPERATION_MAX:
        return extreme(lanes, operation == OPERATION_MAX);
    default:
        break;
    }
    Doubles result = {0};
    for (size_t lane = 0; lane < DOUBLE_LANES; lane++) {
        result[lane] = by_library(operation, first[lane], last[lane], lanes.arity);
    }
    return result;
}

/* Kleene's logic: one false side settles an `and`, and one true side an `or`. */
VECTOR_INLINE Doubles connect(Lanes lanes, bool settling) {
    const Doubles first = operand(lanes, 0);
    const Doubles second = operand(lanes, 1);
    const Longs settled = (is_known(first) & (truth(first != 0) == (double)settling)) |
                          (is_known(second) & (truth(second != 0) == (double)settling));
    return doubles_select(settled, doubles_splat(settling),
                          spread_missing(lanes, doubles_splat(!settling)));
}

VECTOR_INLINE Doubles evaluate(Operation operation, Lanes lanes) {
    const Doubles first = operand(lanes, 0);
    Doubles result = first;

    switch (operation) {
    case OPERATION_AND:
    case OPERATION_OR:
        return connect(lanes, operation == OPERATION_OR);
    case OPERATION_IF:
        result = doubles_select(first != 0, operand(lanes, 1), operand(lanes, 2));
        return doubles_select(is_known(first), result, first);
    case OPERATION_COALESCE:
        for (size_t position = 1; position < lanes.arity; position++) {
            result = doubles_select(is_known(result), result, operand(lanes, position));
        }
        return result;
    case OPERATION_IS_MISSING:
        return truth(~is_known(first));
    case OPERATION_ANSWERED:
        result = (Doubles){0};
        for (size_t position = 0; position < lanes.arity; position++) {
            result += truth(is_known(operand(lanes, position)));
        }
        return result;
    default:
        return spread_missing(lanes, compute(operation, lanes));
    }
}

static void apply(const Instruction *instruction, const double *const *operands, size_t count,
                  double *results) {
    const Operation operation = instruction->operation;
    for (Lanes lanes = {operands, instruction->arity, 0}; lanes.index < count;
         lanes.index += DOUBLE_LANES) {
        doubles_store(results + lanes.index, evaluate(operation, lanes));
    }
}

const ArithmeticKernels KERNEL_NAME(arithmetic_kernels) = {apply};
