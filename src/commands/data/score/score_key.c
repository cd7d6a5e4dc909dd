#include "score_key.h"

#include "../editing.h"
#include "base/parallel.h"
#include "base/text.h"
#include "table/summary.h"

#include <string.h>

/* A pattern such as dep* also matches the score dep, once the command has run before. */
static Status read_items(Call *call, const char *name, ScoringKey *key) {
    Selection selection;
    TRY(editing_select(call, "items", &selection));
    const Column **items = ARENA_ARRAY(call->arena, const Column *, selection.list.count);
    TRY(arena_check(call->arena, call->error));

    size_t count = 0;
    for (size_t index = 0; index < selection.list.count; index++) {
        const Column *item = selection.list.columns[index];
        if (!text_equal(item->name, name)) {
            TRY(column_require_numbers(item, call->error));
            items[count++] = item;
        } else if (selection.named[index] || selection.list.count == 1) {
            return FAIL(call->error,
                        "The score would replace its own item %s. Give it a name of its own: "
                        "score NAME ITEMS.",
                        name);
        }
    }
    key->items = (ColumnList){count, items};
    editing_warn_stale(call, &key->items);
    call_settle_columns(call, "items", &key->items);
    return STATUS_OK;
}

static Status read_range(Call *call, ScoringKey *key) {
    const char *text = call_text(call, "range");
    key->low = -HUGE_VAL;
    key->high = HUGE_VAL;
    if (text == NULL && call_has(call, "reverse")) {
        return FAIL(call->error,
                    "Reversing needs the lowest and highest answer that the questionnaire offered, "
                    "since nobody may have chosen them. Add range=, such as range=1..7 for answers "
                    "from 1 to 7.");
    }
    if (text == NULL) {
        return STATUS_OK;
    }
    const char *dots = strstr(text, "..");
    if (dots == NULL || !number_parse(text, (size_t)(dots - text), &key->low) ||
        !number_parse(dots + 2, strlen(dots + 2), &key->high) || key->low >= key->high) {
        return FAIL(call->error,
                    "range cannot be \"%.80s\". Write the lowest answer, two dots and the highest "
                    "answer, as in range=1..7.",
                    text);
    }
    return STATUS_OK;
}

static Status read_reversed(Call *call, const char *name, ScoringKey *key, ColumnList *reversed) {
    SCRATCH(scratch);
    const Table items = {.column_count = key->items.count, .columns = key->items.columns};
    bool *flags = ARENA_ARRAY(call->arena, bool, key->items.count);
    ColumnList asked;
    Names names;
    TRY(call_columns(call, "reverse", &asked));
    const Column **found = ARENA_ARRAY(call->arena, const Column *, asked.count);
    TRY(arena_check(call->arena, call->error));
    TRY(names_index(&items, scratch, &names, call->error));

    *reversed = (ColumnList){0, found};
    for (size_t index = 0; index < asked.count; index++) {
        const Column *column = asked.columns[index];
        const size_t position = names_search(&names, column->name);
        if (position < items.column_count && items.columns[position] == column) {
            flags[position] = true;
            found[reversed->count++] = column;
        } else if (!text_equal(column->name, name)) {
            return FAIL(
                call->error,
                "%s is to be reversed, but is not one of the items (%s). List it there too.",
                names_quote(scratch, column->name), column_list_text(scratch, &key->items));
        }
    }
    key->reversed = flags;
    return STATUS_OK;
}

static Status read_options(Call *call, const char *name, ScoringKey *key, ColumnList *reversed) {
    TRY(read_items(call, name, key));
    TRY(read_range(call, key));
    TRY(read_reversed(call, name, key, reversed));
    key->rule = (ScoreRule)call_choice(call, "by");
    key->least_answered =
        call_has(call, "min_items") ? call_size(call, "min_items") : key->items.count;
    if (key->least_answered > key->items.count) {
        return FAIL(call->error, "min_items can be at most %zu, the number of items.",
                    key->items.count);
    }
    call_settle_number(call, "min_items", (double)key->least_answered);
    return STATUS_OK;
}

typedef struct RangeCheck {
    const Table *table;
    const ScoringKey *key;
    RowSet rows;
} RangeCheck;

static Status check_item(void *context, size_t item, Task *task) {
    const RangeCheck *check = context;
    const ScoringKey *key = check->key;
    const Column *column = key->items.columns[item];
    const RowSet rows = check->rows;
    const Summary extent = summary_extent(column, rows);
    if (!(extent.min < key->low || extent.max > key->high)) {
        return STATUS_OK;
    }

    const double answer = extent.min < key->low ? extent.min : extent.max;
    size_t index = 0;
    while (column->numbers[rows.rows[index]] != answer) {
        index++;
    }
    SCRATCH(scratch);
    const char *name = names_quote(scratch, column->name);
    return FAIL(&task->error,
                "%s is %s in row %zu, outside the range %s..%s. Correct the range, or if that "
                "stands for no answer, first run: missing %s codes=%s",
                name, number_exact(answer).text, table_row_number(check->table, rows.rows[index]),
                number_exact(key->low).text, number_exact(key->high).text, name,
                number_exact(answer).text);
}

/* A filter may be there to set faulty rows aside, so those only draw a warning. */
static Status check_range(Call *call, const ScoringKey *key) {
    RangeCheck check = {&call->state->dataset->table, key, call_rows(call)};
    TRY(parallel_each(call->task, key->items.count, check_item, &check));
    if (check.rows.count == check.table->rows) {
        return STATUS_OK;
    }

    SCRATCH(scratch);
    check.rows = table_all_rows(scratch, check.table);
    TRY(arena_check(scratch, call->error));
    if (parallel_each(call->task, key->items.count, check_item, &check) == STATUS_FAILED) {
        report_warn(call->report, "Rows that the filter has set aside hold answers outside the "
                                  "range. Those rows get no score.");
    }
    return task_check(call->task);
}

Status score_key_read(Call *call, const char *name, ScoringKey *key, ColumnList *reversed) {
    TRY(read_options(call, name, key, reversed));
    return call_has(call, "range") ? check_range(call, key) : STATUS_OK;
}
