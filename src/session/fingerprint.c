#include "session/fingerprint.h"

#include "base/macros.h"
#include "base/text.h"

#include <inttypes.h>
#include <string.h>
#include <xxhash.h>

enum {
    MAIN_KEYS = 4, /* later releases add their keys after these */
    MAIN_COLUMNS = 16,
    SAMPLED_NUMBERS = 1024,
    SAMPLED_ITEMS = 32,
    KEPT_BITS = 16,
    LEAST_EXPONENT = -10, /* what is smaller, such as a tiny p-value, keeps fewer bits */
};

/* Round numbers, such as .5, must not lie where rounding turns. */
static const double rounding_offset = 0.381966;

static uint64_t mix(uint64_t hash, const void *bytes, size_t size) {
    return XXH3_64bits_withSeed(bytes, size, hash);
}

static size_t sample_step(size_t count, size_t most) {
    return size_max(size_blocks(count, most), 1);
}

/* All are rounded to the unit of the largest, so that one which is zero but for rounding errors
 * counts as zero. */
static uint64_t mix_numbers(uint64_t hash, const double *numbers, size_t count) {
    const size_t step = sample_step(count, SAMPLED_NUMBERS);
    double largest = ldexp(1, LEAST_EXPONENT);
    for (size_t index = 0; index < count; index += step) {
        largest = isfinite(numbers[index]) ? fmax(largest, fabs(numbers[index])) : largest;
    }
    const int exponent = ilogb(largest * (1 - rounding_offset));

    int64_t rounded[SAMPLED_NUMBERS + 1] = {exponent};
    size_t taken = 1;
    for (size_t index = 0; index < count; index += step) {
        const double units = ldexp(numbers[index], KEPT_BITS - exponent);
        rounded[taken++] = isfinite(units) ? (int64_t)floor(units + rounding_offset) : INT64_MIN;
    }
    return mix(hash, rounded, taken * sizeof *rounded);
}

static uint64_t mix_value(uint64_t hash, const Value *value) {
    switch (value->kind) {
    case VALUE_NUMBER:
        return mix_numbers(hash, &value->number, 1);
    case VALUE_NUMBERS:
        return mix_numbers(hash, value->numbers, value->count);
    case VALUE_TRUTH:
        return mix(hash, &value->truth, sizeof value->truth);
    case VALUE_TEXT:
        return value->text != NULL ? mix(hash, value->text, strlen(value->text)) : hash;
    default:
        for (size_t index = 0; index < value->count;
             index += sample_step(value->count, SAMPLED_ITEMS)) {
            hash = mix_value(hash, &value->items[index]);
        }
        return hash;
    }
}

static uint64_t mix_main_values(uint64_t hash, const Report *report, const char *keys) {
    for (size_t taken = 0; taken < MAIN_KEYS && *keys != '\0'; taken++) {
        const size_t length = strcspn(keys, ", ");
        for (size_t index = 0; index < report->value_count; index++) {
            const Value *value = &report->values[index];
            if (strncmp(value->key, keys, length) == 0 && value->key[length] == '\0') {
                hash = mix_value(hash, value);
            }
        }
        keys += strcspn(keys, ",");
        keys += strspn(keys, ", ");
    }
    return hash;
}

uint32_t fingerprint_result(const Result *result, const char *keys) {
    uint64_t hash = mix_main_values(0, result->report, keys ?: "");
    if (result_is_clustering(result)) {
        hash = mix(hash, result_clustering(result)->labels,
                   result->space.sample.matrix.rows * sizeof *result_clustering(result)->labels);
    }
    /* A clustering is its labels. Later releases may put more columns beside them. */
    const size_t columns = result_is_clustering(result) ? 1 : MAIN_COLUMNS;
    for (size_t index = 0; index < size_min(result->column_count, columns); index++) {
        hash = mix_numbers(hash, result->columns[index]->numbers, result->table_rows);
    }
    return (uint32_t)hash;
}

uint64_t fingerprint_extend_recipe(uint64_t recipe, const char *statement) {
    return mix(recipe, statement, strlen(statement));
}

const char *fingerprint_text(Arena *arena, uint64_t recipe, uint32_t result) {
    return arena_format(arena, "%08" PRIx32 "-%08" PRIx32, (uint32_t)recipe, result);
}

Replay fingerprint_compare(const char *saved, uint64_t recipe, uint32_t result) {
    SCRATCH(scratch);
    const char *present = fingerprint_text(scratch, recipe, result);
    if (saved == NULL || strncmp(saved, present, strcspn(present, "-") + 1) != 0) {
        return REPLAY_OTHER_RECIPE;
    }
    return text_equal(saved, present) ? REPLAY_SAME : REPLAY_DIFFERENT;
}
