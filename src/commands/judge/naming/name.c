#include "base/limits.h"
#include "base/text.h"
#include "centre.h"
#include "commands/factor_names.h"
#include "commands/judged.h"

/* Numbers follow size, so on other data a saved name looks for its cluster. */
static Status follow_centre(Call *call, const Result *result, size_t saved, size_t *label) {
    TRY(centre_match(call, result, saved, label));
    if (*label == 0) {
        return FAIL(call->error,
                    "No cluster of %s plainly matches the one that was named \"%s\". Look at them "
                    "with profile, then correct the number and delete centre=.",
                    result->name, call_text(call, "text"));
    }
    const size_t rival = result->saved_labels != NULL ? result->saved_labels[*label] : 0;
    if (rival != 0 && rival != saved) {
        return FAIL(
            call->error,
            "The clusters that were %zu and %zu both match cluster %zu of %s, so it cannot "
            "be named \"%s\". Look at them with profile, then correct the numbers and delete "
            "centre=.",
            rival, saved, *label, result->name, call_text(call, "text"));
    }
    return STATUS_OK;
}

static Status find_cluster(Call *call, const Result *result, size_t *label) {
    const size_t clusters = result_clustering(result)->clusters;
    *label = call_size(call, "cluster");
    if (call_has(call, "centre")) {
        return follow_centre(call, result, *label, label);
    }
    if (*label > clusters) {
        return FAIL(call->error, "%s has %s, so there is no cluster %zu to name.", result->name,
                    text_count(call->arena, clusters, "cluster"), *label);
    }
    if (call->state->departs) {
        report_warn(call->report,
                    "The data have changed, and clusters are numbered by size. Check with profile "
                    "that %zu is still the one to call \"%s\".",
                    *label, call_text(call, "text"));
    }
    return STATUS_OK;
}

static Status put_name(Call *call, const Result *result, size_t label, Result **named) {
    const size_t clusters = result_clustering(result)->clusters;
    const char *text = call_text(call, "text");
    const char **names = ARENA_ARRAY(call->arena, const char *, clusters + 1);
    size_t *saved = ARENA_ARRAY(call->arena, size_t, clusters + 1);
    TRY(call_amend_result(call, result, named));
    for (size_t other = 1; other <= clusters; other++) {
        names[other] = result_partition(result)->cluster_names != NULL
                           ? result_partition(result)->cluster_names[other]
                           : NULL;
        saved[other] = result->saved_labels != NULL ? result->saved_labels[other] : 0;
    }
    names[label] = text[0] != '\0' ? arena_text(call->arena, text) : NULL;
    saved[label] = call_has(call, "centre") ? call_size(call, "cluster") : saved[label];
    (*named)->as.partition.cluster_names = names;
    (*named)->saved_labels = saved;
    return STATUS_OK;
}

static Status pin_cluster(Call *call, const Result *result, size_t label) {
    const char *centre;
    TRY(centre_describe(call, result, label, &centre));
    if (label != call_size(call, "cluster")) {
        report_say(call->report, "It was cluster %zu when the script was saved.",
                   call_size(call, "cluster"));
    }
    call_settle_number(call, "cluster", (double)label);
    call_settle_typed(call, "centre", mention_plain(call->arena, centre));
    call_mark_option(call, "centre", centre);
    return STATUS_OK;
}

/* NULL unless of= names a result with loadings, or there is no clustering that could be meant. */
static const Result *find_factors(Call *call) {
    const State *state = call->state;
    const char *name = call_text(call, "of");
    if (name == NULL) {
        return results_latest(state, result_is_clustering) == NULL
                   ? results_latest(state, factor_names_suit)
                   : NULL;
    }
    const Result *result = results_find(state, name);
    return result != NULL && factor_names_suit(result) ? result : NULL;
}

static Status run(Call *call) {
    const char *text = call_text(call, "text");
    if (text_width(text) > LIMIT_CLUSTER_NAME) {
        return FAIL(call->error, "That name is too long for a legend. Keep it to %d characters.",
                    LIMIT_CLUSTER_NAME);
    }
    const Result *factors = find_factors(call);
    if (factors != NULL) {
        return factor_names_give(call, factors);
    }

    Judged judged;
    TRY(judged_find(call, "of", &judged));
    if (judged.result == NULL) {
        return FAIL(call->error,
                    "%s is a column of the data, and only a clustering's groups take names. To "
                    "change its values, use recode.",
                    judged.name);
    }

    size_t label;
    Result *named;
    TRY(find_cluster(call, judged.result, &label));
    TRY(put_name(call, judged.result, label, &named));

    const char *shown = results_cluster_name(call->state, named, label, call->arena);
    const bool provisional = text[0] != '\0' && !text_ends_with(shown, text);
    report_text(call->report, "name", shown);
    report_count(call->report, "cluster", label);
    report_value(call->report, value_truth("provisional", provisional));
    report_say(call->report, "Cluster %zu of %s is now shown as \"%s\".", label, judged.name,
               shown);
    TRY(pin_cluster(call, named, label));
    if (provisional) {
        report_aside(call->report, "A name makes a cluster feel real. It stays provisional until "
                                   "verdict says separated, and lapses if the clustering changes.");
    }
    return STATUS_OK;
}

const Command command_name = {
    .name = "name",
    .menu = MENU_JUDGE,
    .question = QUESTION_MEMBERS,
    .summary = "Give a cluster or a factor a name",
    .help =
        "Names a cluster in every plot and table. The name is marked provisional until verdict "
        "finds the clusters separated, and it lapses when the clustering is run again. An "
        "empty name takes it away. A saved script keeps the cluster's centre, so on changed data "
        "the name goes to the cluster that lies there, and the script stops if none does. With of= "
        "a factor or pca result, it names a factor or component, which a script follows by its "
        "loadings.",
    .example = "kmeans k=3; name 1 Small and stout",
    .keys = "name, provisional, cluster, factor",
    .options =
        (const Option[]){
            {"cluster", OPTION_INTEGER, "The cluster's or factor's number", .positional = true,
             .required = true, .least = 1, .most = LIMIT_ROWS},
            {"text", OPTION_TEXT, "Its name", .positional = true, .required = true,
             .is_phrase = true},
            {"of", OPTION_GROUPS, "A clustering, or a factor or pca result"},
            OPTION_CENTRE,
            OPTION_LOADINGS,
            {0},
        },
    .needs_real_data = true,
    .takes = TAKES_WEIGHTS,
    .run = run,
};
