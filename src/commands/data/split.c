#include "editing.h"

#include "base/limits.h"
#include "base/random.h"
#include "base/sort.h"
#include "base/text.h"
#include "table/groups.h"
#include "writeup/prose.h"

#include <xxhash.h>

static Status mix_column(const Column *column, RowSet rows, uint64_t *keys, Error *error) {
    SCRATCH(scratch);
    uint64_t *levels = ARENA_ARRAY(scratch, uint64_t, column->level_count);
    TRY(arena_check(scratch, error));

    for (size_t code = 0; code < column->level_count; code++) {
        levels[code] = XXH3_64bits(column->levels[code], strlen(column->levels[code]));
    }
    for (size_t index = 0; index < rows.count; index++) {
        const uint32_t row = rows.rows[index];
        keys[index] =
            random_derive(keys[index], column->numbers != NULL ? sort_key(column->numbers[row])
                                                               : levels[column->codes[row]]);
    }
    return STATUS_OK;
}

/* Orders the kept rows by a hash of what they hold, so that their order in the file plays no part.
 * The column that is being replaced does not count. */
static Status order_by_content(Call *call, const char *replaced, uint32_t *order) {
    SCRATCH(scratch);
    const Table *table = &call->state->dataset->table;
    const RowSet rows = call_rows(call);
    uint64_t *keys = ARENA_ARRAY(scratch, uint64_t, 2 * rows.count);
    uint32_t *spare = ARENA_ARRAY(scratch, uint32_t, rows.count);
    TRY(arena_check(scratch, call->error));

    for (size_t column = 0; column < table->column_count; column++) {
        if (!text_equal(table->columns[column]->name, replaced)) {
            TRY(task_check(call->task));
            TRY(mix_column(table->columns[column], rows, keys, call->error));
        }
    }
    for (size_t index = 0; index < rows.count; index++) {
        order[index] = (uint32_t)index;
    }
    sort_pairs(keys, order, rows.count, keys + rows.count, spare);
    return STATUS_OK;
}

/* Brings each group's rows together, with the groups in random order. Rows without a value make
 * one more group. */
static Status gather_groups(Call *call, const Column *by, Random *random, uint32_t *order) {
    SCRATCH(scratch);
    const RowSet rows = call_rows(call);
    Groups groups;
    TRY(groups_build(by, rows, scratch, &groups, call->error));
    uint32_t *turns = ARENA_ARRAY(scratch, uint32_t, groups.count + 1);
    uint32_t *starts = ARENA_ARRAY(scratch, uint32_t, groups.count + 3);
    uint32_t *keys = ARENA_ARRAY(scratch, uint32_t, rows.count);
    const uint32_t *shuffled = ARENA_COPY(scratch, uint32_t, order, rows.count);
    TRY(arena_check(scratch, call->error));

    random_permutation(random, turns, groups.count + 1);
    for (size_t place = 0; place < rows.count; place++) {
        keys[place] = turns[groups.members[shuffled[place]] - GROUP_MISSING];
    }
    sort_into_buckets(keys, shuffled, rows.count, groups.count + 1, starts, order);

    if (groups.count * call_size(call, "parts") > rows.count) {
        report_warn(call->report,
                    "%s has %s, too many to spread each over every part. Group them first, for "
                    "instance with let and round.",
                    by->name, text_count(scratch, groups.count, "different value"));
    }
    return STATUS_OK;
}

/* Shuffles the kept rows and deals them out like cards. */
static Status deal(Call *call, const char *name, const Column *by, double *numbers, size_t *sizes) {
    SCRATCH(scratch);
    const RowSet rows = call_rows(call);
    const size_t parts = call_size(call, "parts");
    uint32_t *order = ARENA_ARRAY(scratch, uint32_t, rows.count);
    TRY(arena_check(scratch, call->error));

    Random random = random_stream(call_seed(call), 0);
    TRY(order_by_content(call, name, order));
    random_shuffle(&random, order, rows.count);
    if (by != NULL) {
        TRY(gather_groups(call, by, &random, order));
    }

    for (size_t row = 0; row < call->state->dataset->table.rows; row++) {
        numbers[row] = (double)NAN;
    }
    for (size_t place = 0; place < rows.count; place++) {
        numbers[rows.rows[order[place]]] = (double)(place % parts + 1);
        sizes[place % parts]++;
    }
    return STATUS_OK;
}

static void report_parts(Call *call, const Column *column, const Column *by, const char *deed,
                         const size_t *sizes) {
    Arena *arena = call->arena;
    const size_t parts = call_size(call, "parts");
    const char *name = names_quote(arena, column->name);
    const char *each = sizes[0] == sizes[parts - 1]
                           ? text_count(arena, sizes[0], "row")
                           : arena_format(arena, "%s or %s", number_grouped(sizes[parts - 1]).text,
                                          text_count(arena, sizes[0], "row"));
    const char *balance =
        by != NULL ? arena_format(arena, ", balanced on %s", mention_column(arena, by)) : "";

    report_sizes(call->report, "sizes", sizes, parts);
    report_say(call->report, "%s %s: %zu random parts of %s%s.", deed, name, parts, each, balance);
    report_aside(call->report, "Explore after filter %s == 1, and confirm on another part.", name);
    report_prose(call->report, PROSE_MEASURES,
                 "The sample was split at random (seed %s) into %s of %s%s, which the variable %s "
                 "numbers.",
                 call_text(call, "seed"), prose_count(arena, parts, "part"), each, balance,
                 editing_mention(call, column));
}

static Status run(Call *call) {
    const size_t parts = call_size(call, "parts");
    const size_t rows = call->state->dataset->table.rows;
    const char *name;
    const Column *by;
    TRY(editing_new_name(call, "name", &name));
    TRY(call_column(call, "by", &by));
    if (parts > call_rows(call).count) {
        return FAIL(call->error, "%s cannot make %zu parts. Ask for fewer with parts=.",
                    text_count(call->arena, call_rows(call).count, "row"), parts);
    }

    double *numbers = ARENA_ARRAY(call->arena, double, rows);
    size_t *sizes = ARENA_ARRAY(call->arena, size_t, parts);
    Column *column = column_of_numbers(call->arena, arena_text(call->arena, name), numbers, rows);
    TRY(arena_check(call->arena, call->error));
    TRY(deal(call, name, by, numbers, sizes));

    const char *deed;
    column->is_category = true;
    column->lineage = lineage_of(call->arena, &(ColumnList){by != NULL ? 1 : 0, &by});
    TRY(editing_put(call, column, &deed));
    report_parts(call, column, by, deed, sizes);
    return STATUS_OK;
}

const Command command_split = {
    .name = "split",
    .menu = MENU_DATA,
    .question = QUESTION_SUBSET,
    .summary = "Deal the rows into random parts",
    .help = "Makes a column that puts each kept row in one of several random parts of equal size, "
            "so that what is found in one part can be tested in another. With by=, each of that "
            "column's values is spread evenly over the parts. The order of the file's rows makes "
            "no difference.",
    .example = "split half by=species; count half species",
    .keys = "sizes",
    .options =
        (const Option[]){
            {"name", OPTION_TEXT, "The column's name", .positional = true, .required = true},
            {"parts", OPTION_INTEGER, "How many parts", "2", .least = 2, .most = LIMIT_CLUSTERS},
            {"by", OPTION_COLUMN, "A column whose values each part should share equally"},
            OPTION_SEED,
            {0},
        },
    .needs_real_data = true,
    .run = run,
};
