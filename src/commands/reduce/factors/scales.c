#include "scales.h"

#include "../loadings.h"
#include "base/text.h"

#include <string.h>

typedef struct Member {
    size_t item;
    size_t factor;
    double key;
} Member;

typedef struct Draft {
    const Column **items;
    size_t item_count;
    const char **names;
    size_t factor_count;
    Member *members;
    size_t member_count;
    const Column **scores;
    size_t score_count;
    bool has_general; /* as its first factor */
} Draft;

static void add_factor(Call *call, Draft *draft, const char *name) {
    ARENA_APPEND(call->arena, draft->names, draft->factor_count, name);
}

/* To the factor that was added last. */
static Status add_member(Call *call, Draft *draft, const Column *column, double key) {
    size_t item = 0;
    while (item < draft->item_count && draft->items[item] != column) {
        item++;
    }
    if (item == CONFIRMATORY_MOST_ITEMS) {
        return FAIL(call->error, "confirm takes at most %d items. Test fewer scales at a time.",
                    CONFIRMATORY_MOST_ITEMS);
    }
    if (item == draft->item_count) {
        ARENA_APPEND(call->arena, draft->items, draft->item_count, column);
    }
    ARENA_APPEND(call->arena, draft->members, draft->member_count,
                 ((Member){item, draft->factor_count - 1, key}));
    return arena_check(call->arena, call->error);
}

/* ---- Scales that are named */

static bool is_score(const Column *column) {
    return column->lineage != NULL && column->lineage->items != NULL;
}

static Status add_score(Call *call, Draft *draft, const Column *score) {
    if (column_list_holds(&(ColumnList){draft->score_count, draft->scores}, score)) {
        return FAIL(call->error, "The scale %s is named twice. Name it once.", score->name);
    }
    ARENA_APPEND(call->arena, draft->scores, draft->score_count, score);
    add_factor(call, draft, mention_column(call->arena, score));

    for (size_t index = 0; index < score->lineage->item_count; index++) {
        const ScaleItem *item = &score->lineage->items[index];
        const Column *column = state_find_variable(call->state, item->variable);
        if (column == NULL) {
            return FAIL(call->error,
                        "An item of %s is not among the data's columns any more. Undo its drop, or "
                        "score the scale again.",
                        score->name);
        }
        TRY(add_member(call, draft, column, item->reversed ? -1 : 1));
    }
    return STATUS_OK;
}

/* A word stands for scores, or else for the items of one scale. */
static Status add_word(Call *call, Draft *draft, const char *word) {
    ColumnList columns;
    TRY(state_select_columns(call->state, word, call->arena, &columns, call->error));
    size_t scores = 0;
    for (size_t index = 0; index < columns.count; index++) {
        scores += is_score(columns.columns[index]);
    }
    if (scores == 0 && columns.count < 2) {
        return FAIL(
            call->error,
            "%.80s is not a scale. Make one with score, or give its items as one word, such "
            "as q1:q5 or q1,q4,q7.",
            word);
    }

    if (scores < columns.count) {
        add_factor(call, draft, mention_text(call->arena, word));
    }
    for (size_t index = 0; index < columns.count; index++) {
        TRY(scores < columns.count ? add_member(call, draft, columns.columns[index], 1)
                                   : add_score(call, draft, columns.columns[index]));
    }
    return STATUS_OK;
}

static Status add_words(Call *call, Draft *draft) {
    for (const char *text = call_text(call, "scales"); *text != '\0';) {
        const char *end = words_find_bare(text, " ");
        TRY(add_word(call, draft, arena_slice(call->arena, text, (size_t)(end - text))));
        text = end + strspn(end, " ");
    }
    return STATUS_OK;
}

/* ---- A solution's simple structure */

static Status find_solution(Call *call, const Result **solution) {
    if (call_has(call, "of")) {
        TRY(results_require(call->state, call_text(call, "of"), solution, call->error));
    } else {
        *solution = results_latest(call->state, loadings_are_in);
    }
    if (*solution == NULL) {
        return FAIL(call->error, "There is nothing to confirm. Name scales made by score, run "
                                 "factor first, or give of= a solution from another table.");
    }
    if (!loadings_are_in(*solution) || (*solution)->space.on != NULL) {
        return FAIL(
            call->error,
            "%s has no loadings on the data's columns. of= takes a result of factor or pca.",
            (*solution)->name);
    }
    call_settle_text(call, "of", (*solution)->name);
    return STATUS_OK;
}

/* In another table, an item is known by its name. */
static Status find_item(Call *call, const Result *solution, size_t feature, const Column **item) {
    const Column *then = solution->space.features->columns.columns[feature];
    const Table *table = call_table(call);
    const size_t position = table_position(table, solution->space.names[feature]);
    *item = state_find_variable(call->state, then->variable)
                ?: position < table->column_count ? table->columns[position]
                                                  : NULL;
    if (*item == NULL) {
        return FAIL(call->error,
                    "%s was fitted to %s, and the data have no such column. Rename one to match.",
                    solution->name, solution->space.names[feature]);
    }
    return STATUS_OK;
}

static Status add_solution(Call *call, Draft *draft, const Result *solution) {
    const Loadings *loadings = RESULT_DETAIL(solution, Loadings);
    const char *const *names = loadings_mentions(solution, call->arena);
    const Structure simple =
        confirmatory_simplify(&loadings->values, loadings_have_general(loadings), call->arena);
    TRY(arena_check(call->arena, call->error));
    draft->has_general = simple.is_bifactor;
    for (size_t feature = 0; feature < simple.keys.rows; feature++) {
        const Column *item;
        TRY(find_item(call, solution, feature, &item));
        ARENA_APPEND(call->arena, draft->items, draft->item_count, item);
    }
    TRY(arena_check(call->arena, call->error));

    for (size_t factor = 0; factor < simple.keys.columns; factor++) {
        const size_t earlier = draft->member_count;
        const char *name = names[factor];
        add_factor(call, draft, name);
        for (size_t feature = 0; feature < draft->item_count; feature++) {
            const double key = matrix_row(&simple.keys, feature)[factor];
            TRY(key != 0 ? add_member(call, draft, draft->items[feature], key) : STATUS_OK);
        }
        if (draft->member_count == earlier) {
            draft->factor_count--;
            report_warn(call->report, "No item loads most on %s, so the model leaves it out.",
                        name);
        }
    }
    return STATUS_OK;
}

/* ---- The structure */

static Status build(Call *call, const Draft *draft, bool adds_general, Scales *scales) {
    const size_t first = adds_general ? 1 : 0;
    const Matrix keys = matrix_create(call->arena, draft->item_count, first + draft->factor_count);
    const char **names = ARENA_ARRAY(call->arena, const char *, keys.columns);
    TRY(arena_check(call->arena, call->error));

    names[0] = "general";
    memcpy(names + first, draft->names, draft->factor_count * sizeof *names);
    for (const Member *member = draft->members; member < draft->members + draft->member_count;
         member++) {
        double *values = matrix_row(&keys, member->item);
        values[first + member->factor] = member->key;
        values[0] = adds_general ? member->key : values[0];
    }
    scales->items = (ColumnList){draft->item_count, draft->items};
    scales->structure = (Structure){keys, adds_general || draft->has_general};
    scales->names = names;
    scales->scores = (ColumnList){draft->score_count, draft->scores};
    return STATUS_OK;
}

Status scales_take(Call *call, Scales *scales) {
    Draft draft = {0};
    *scales = (Scales){0};
    if (call_has(call, "scales")) {
        TRY(add_words(call, &draft));
    } else {
        TRY(find_solution(call, &scales->solution));
        TRY(add_solution(call, &draft, scales->solution));
    }

    const bool adds_general = call_choice(call, "general") == 1 && !draft.has_general;
    if (draft.item_count < 2) {
        return FAIL(call->error, "One item has no correlations to explain. Name more scales.");
    }
    if (adds_general && draft.factor_count < 2) {
        return FAIL(call->error, "A single scale is its own general factor. Name more scales, or "
                                 "leave out general=.");
    }
    return build(call, &draft, adds_general, scales);
}
