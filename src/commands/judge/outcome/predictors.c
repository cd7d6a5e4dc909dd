#include "predictors.h"

#include "base/memory.h"
#include "base/text.h"
#include "kind.h"
#include "table/groups.h"
#include "table/personal.h"

/* The rows that have a group and every covariate. */
typedef struct Cases {
    RowSet rows;
    Membership membership;
} Cases;

static bool is_complete(const ColumnList *columns, size_t row) {
    for (size_t index = 0; index < columns->count; index++) {
        if (column_is_missing(columns->columns[index], row)) {
            return false;
        }
    }
    return true;
}

static Status take_cases(Call *call, const ColumnList *columns, Predictors *predictors,
                         Arena *arena, Cases *cases) {
    const Membership *all = &predictors->members.membership;
    const RowSet kept = call_rows(call);
    uint32_t *rows = ARENA_ARRAY(arena, uint32_t, kept.count);
    int32_t *labels = ARENA_ARRAY(arena, int32_t, kept.count);
    double *weights = ARENA_ARRAY(arena, double, kept.count);
    TRY(arena_check(arena, call->error));

    size_t count = 0;
    for (size_t row = 0; row < kept.count; row++) {
        if (all->labels[row] > 0 && is_complete(columns, kept.rows[row])) {
            rows[count] = kept.rows[row];
            labels[count] = all->labels[row];
            weights[count++] = membership_weight(all, row);
            predictors->rows += (size_t)membership_count(all, row);
        } else {
            predictors->incomplete += all->labels[row] > 0;
        }
    }
    *cases = (Cases){{count, rows}, *all};
    cases->membership.rows = count;
    cases->membership.labels = labels;
    cases->membership.weights = all->weights != NULL ? weights : NULL;
    return STATUS_OK;
}

static Status require_every_group(Call *call, const Predictors *predictors, const Cases *cases) {
    const Membership *membership = &cases->membership;
    SCRATCH(scratch);
    bool *seen = ARENA_ARRAY(scratch, bool, membership->groups + 1);
    TRY(arena_check(scratch, call->error));
    for (size_t row = 0; row < membership->rows; row++) {
        seen[membership->labels[row]] = true;
    }
    for (size_t label = 1; label <= membership->groups; label++) {
        if (!seen[label]) {
            return FAIL(call->error,
                        "No row of group %s has all of those columns. Leave out the ones with the "
                        "most missing values.",
                        members_name(call->state, &predictors->members, label, call->arena));
        }
    }
    return STATUS_OK;
}

/* By a group's name, or failing that its number. */
static Status find_reference(Call *call, Predictors *predictors) {
    const Members *members = &predictors->members;
    const size_t groups = members->membership.groups;
    if (groups < 2) {
        return FAIL(call->error,
                    "A regression needs two groups, and %s has %zu. Choose other groups with of=.",
                    members->side.judged.name, groups);
    }
    const char *wanted = call_text(call, "reference");
    size_t numbered = wanted == NULL ? 1 : 0;
    for (size_t label = 1; wanted != NULL && label <= groups; label++) {
        if (text_equal(wanted, members_name(call->state, members, label, call->arena))) {
            predictors->reference = label;
            return STATUS_OK;
        }
        numbered = text_equal(wanted, number_exact((double)label).text) ? label : numbered;
    }
    predictors->reference = numbered;
    return numbered > 0 ? STATUS_OK
                        : FAIL(call->error,
                               "%s has no group called %.80s. Give reference= a group's name, or "
                               "a number from 1 to %zu.",
                               members->side.judged.name, wanted, groups);
}

static Status admit(Call *call, const Members *members, const Column *column, bool categories) {
    const char *circular;
    TRY(members_admit(call, members, column, &circular));
    if (circular != NULL) {
        return FAIL(call->error,
                    "This is circular: %s %s, so it predicts the groups by construction. Choose "
                    "columns that the clustering never saw.",
                    column->name, mention_plain(call->arena, circular));
    }
    return categories ? STATUS_OK : column_require_numbers(column, call->error);
}

static Status list_levels(Call *call, RowSet rows, Covariate *covariate, Groups *groups) {
    TRY(groups_build(covariate->column, rows, call->arena, groups, call->error));
    if (groups->count < 2) {
        return FAIL(call->error,
                    "%s has one value in these rows, so it predicts nothing. Leave it out.",
                    covariate->column->name);
    }
    if (personal_list(covariate->column, groups->count, rows.count)) {
        call_note_listed(call, covariate->column);
    }
    covariate->levels = groups->names;
    covariate->count = groups->count - 1;
    return STATUS_OK;
}

static Status require_room(Call *call, const Predictors *predictors, size_t terms, size_t rows) {
    const size_t coefficients = (terms + 1) * (predictors->members.membership.groups - 1);
    if (coefficients > PREDICTORS_MOST_COEFFICIENTS || coefficients >= predictors->rows) {
        return FAIL(call->error,
                    "That takes %s, and the limit is %d, or fewer than the %s in use. Choose "
                    "fewer columns or groups, or merge categories with recode.",
                    text_count(call->arena, coefficients, "coefficient"),
                    PREDICTORS_MOST_COEFFICIENTS, text_count(call->arena, predictors->rows, "row"));
    }
    return memory_require(16.0 * (double)rows * (double)(terms + 1), "The regression",
                          "Choose fewer columns.", call->error);
}

static Status build_design(Call *call, const bool *categories, RowSet rows, Predictors *predictors,
                           Arena *arena, Matrix *design) {
    Groups *groups = ARENA_ARRAY(arena, Groups, predictors->count);
    TRY(arena_check(arena, call->error));
    size_t terms = 0;
    for (size_t index = 0; index < predictors->count; index++) {
        Covariate *covariate = &predictors->covariates[index];
        covariate->first = terms;
        covariate->count = 1;
        TRY(categories[index] ? list_levels(call, rows, covariate, &groups[index]) : STATUS_OK);
        terms += covariate->count;
    }
    TRY(require_room(call, predictors, terms, rows.count));
    *design = matrix_create(arena, rows.count, terms);
    TRY(arena_check(arena, call->error));

    for (size_t index = 0; index < predictors->count; index++) {
        const Covariate *covariate = &predictors->covariates[index];
        TRY(task_check(call->task));
        for (size_t row = 0; row < rows.count; row++) {
            double *cells = matrix_row(design, row) + covariate->first;
            if (!categories[index]) {
                cells[0] = covariate->column->numbers[rows.rows[row]];
            } else if (groups[index].members[row] > 0) {
                cells[groups[index].members[row] - 1] = 1;
            }
        }
    }
    return STATUS_OK;
}

static Status test_covariates(Call *call, const Predictors *predictors) {
    const Regression *regression = &predictors->regression;
    for (size_t index = 0; index < predictors->count; index++) {
        Covariate *covariate = &predictors->covariates[index];
        if (regression->redundant >= covariate->first &&
            regression->redundant < covariate->first + covariate->count) {
            return FAIL(call->error,
                        "%s does not vary in these rows, or can be worked out from the columns "
                        "before it, so its effect cannot be told apart. Leave it out.",
                        covariate->column->name);
        }
        TRY(predictors_test(regression, covariate->first, covariate->count, &covariate->test,
                            call->error));
    }
    return STATUS_OK;
}

static Status fit(Call *call, const ColumnList *columns, const bool *categories,
                  Predictors *predictors) {
    SCRATCH(scratch);
    Cases cases;
    Matrix design;
    TRY(take_cases(call, columns, predictors, scratch, &cases));
    TRY(require_every_group(call, predictors, &cases));
    TRY(build_design(call, categories, cases.rows, predictors, scratch, &design));
    TRY(predictors_fit(&cases.membership, &design, predictors->reference, call->arena,
                       &predictors->regression, call->task));
    return test_covariates(call, predictors);
}

static Status run(Call *call) {
    Predictors *predictors = ARENA_NEW(call->arena, Predictors);
    TRY(arena_check(call->arena, call->error));
    ColumnList columns;
    bool *categories;
    TRY(members_take(call, &predictors->members));
    TRY(find_reference(call, predictors));
    TRY(call_columns(call, "columns", &columns));
    TRY(kind_find_categories(call, &columns, &categories));
    predictors->count = columns.count;
    predictors->covariates = ARENA_ARRAY(call->arena, Covariate, columns.count);
    TRY(arena_check(call->arena, call->error));

    for (size_t index = 0; index < columns.count; index++) {
        predictors->covariates[index].column = columns.columns[index];
        TRY(admit(call, &predictors->members, columns.columns[index], categories[index]));
    }
    TRY(fit(call, &columns, categories, predictors));
    predictors_report(call, predictors);
    members_note_rows(call, &predictors->members, predictors->rows);
    kind_explain(call, &columns, categories);
    call->facts.checks |= CHECK_VALIDATION;

    Result *result;
    TRY(members_begin_result(call, &predictors->members, &columns, &result));
    RESULT_KEEP(result, Predictors, predictors);
    result->plots = predictors_plots;
    return STATUS_OK;
}

const Command command_predictors = {
    .name = "predictors",
    .menu = MENU_JUDGE,
    .question = QUESTION_RELATIONS,
    .topic = {.heading = "Predictors of membership"},
    .summary = "What makes a row likelier to be in a cluster",
    .help =
        "Regresses the clusters on columns that did not build them, all at once, and gives odds "
        "ratios against one reference cluster, with 95% intervals. A number's ratio is for one "
        "unit more, and a category's is against the column's first. Where rows have "
        "probabilities, three-step maximum likelihood allows for uncertain membership. Rows "
        "that lack any of the columns are left out.",
    .example = "gmm k=2; predictors sex",
    .keys = "odds_ratios, low, high, p_values, coefficients, standard_errors (each by cluster and "
            "term), intercepts, clusters, names, reference, tests, statistic, df, p, "
            "log_likelihood, rows, corrected, separated, converged",
    .options =
        (const Option[]){
            {"columns", OPTION_COLUMNS, "The columns that may predict the groups",
             .positional = true, .required = true},
            {"reference", OPTION_TEXT, "The group to compare the others with, if not the first"},
            OPTION_KIND,
            OPTION_CATEGORIES,
            OPTION_CORRECT,
            OPTION_OF,
            OPTION_NOISE,
            OPTION_AS,
            {0},
        },
    .takes = TAKES_MISSING | TAKES_WEIGHTS | TAKES_NOMINAL,
    .run = run,
};
