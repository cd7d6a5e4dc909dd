/* What sets each cluster apart, in words. */
#include "base/macros.h"
#include "base/text.h"
#include "detail.h"

enum {
    TRAITS = 3, /* the most columns named as high, and as low */
};

/* In SDs, as in Cohen's small and medium effects. */
static const double SLIGHT = 0.2;
static const double CLEAR = 0.5;

/* The columns of one kind that lie furthest to one side. */
typedef struct Traits {
    size_t top[TRAITS + 1];
    size_t count;
    size_t clear; /* among all the columns of that kind */
} Traits;

static bool names_feature(const ProfileDetail *model, const Traits *traits, size_t column) {
    for (size_t index = 0; index < traits->count; index++) {
        if (model->nominals[traits->top[index]] == model->nominals[column]) {
            return true;
        }
    }
    return false;
}

/* That one category is common implies that its feature's others are rare, so those of the features
 * in `named` are passed over. Slight differences count only where there are no clear ones. */
static Traits find_traits(const ProfileDetail *model, size_t cluster, bool nominal, double sign,
                          const Traits *named) {
    const double *z = matrix_row(&model->profile.z, cluster);
    Traits traits = {0};
    for (size_t column = 0; column < model->profile.z.columns; column++) {
        if (!(sign * z[column] >= SLIGHT) || (model->nominals[column] != 0) != nominal ||
            (named != NULL && names_feature(model, named, column))) {
            continue;
        }
        size_t place = traits.count;
        for (; place > 0 && sign * z[traits.top[place - 1]] < sign * z[column]; place--) {
            traits.top[place] = traits.top[place - 1];
        }
        traits.top[place] = column;
        traits.count = size_min(traits.count + 1, TRAITS);
        traits.clear += sign * z[column] >= CLEAR;
    }
    traits.count = traits.clear > 0 ? size_min(traits.clear, traits.count) : traits.count;
    return traits;
}

/* Such as "high on a (+1.2) and b (+0.6)", or "more often sex=f (80% against 51% overall)". */
static const char *name_traits(const ProfileDetail *model, size_t cluster, const Traits *traits,
                               const char *relation, Arena *arena) {
    const Profile *profile = &model->profile;
    const char *items[TRAITS + 1];
    size_t count = 0;
    for (; count < traits->count; count++) {
        const size_t column = traits->top[count];
        const char *mention = model->mentions[column];
        items[count] =
            model->nominals[column] == 0
                ? arena_format(arena, "%s (%+.2f)", mention,
                               matrix_row(&profile->z, cluster)[column])
                : arena_format(arena, "%s (%.0f%% against %.0f%%%s)", mention,
                               100 * matrix_row(&profile->means, cluster)[column],
                               100 * profile->overall[column], count == 0 ? " overall" : "");
    }
    if (traits->clear > count) {
        items[count] = arena_format(arena, "%s more", number_grouped(traits->clear - count).text);
        count++;
    }
    return arena_format(arena, "%s%s %s", traits->clear > 0 ? "" : "slightly ", relation,
                        text_list(arena, items, count, "and", count));
}

static const char *describe_cluster(const ProfileDetail *model, size_t cluster, Arena *arena) {
    static const char *const relations[] = {"high on", "low on", "more often", "less often"};
    Traits traits[] = {
        find_traits(model, cluster, false, 1, NULL),
        find_traits(model, cluster, false, -1, NULL),
        find_traits(model, cluster, true, 1, NULL),
        {.count = 0},
    };
    traits[3] = find_traits(model, cluster, true, -1, &traits[2]);
    if (traits[2].clear > 0) {
        traits[3].count = traits[3].clear = size_min(traits[3].clear, 1);
    }

    const char *words = NULL;
    for (size_t kind = 0; kind < COUNT_OF(traits); kind++) {
        if (traits[kind].count > 0) {
            const char *part = name_traits(model, cluster, &traits[kind], relations[kind], arena);
            words = words != NULL ? arena_format(arena, "%s, and %s", words, part) : part;
        }
    }
    return words ?: "near the overall mean throughout";
}

const char *traits_subject(const Judged *judged, size_t label, Arena *arena) {
    return arena_format(arena, "%s %s (%s)", judged->result != NULL ? "Cluster" : "Group",
                        judged_mention_group(arena, judged, label, judged->group_names[label]),
                        text_count(arena, judged->observations[label], "row"));
}

static void write_up_method(Call *call, const ProfileDetail *model) {
    size_t nominal = 0;
    for (size_t column = 0; column < model->profile.z.columns; column++) {
        nominal += model->nominals[column] != 0;
    }
    if (nominal < model->profile.z.columns) {
        const Features *features = model->judged.space.features;
        const bool transformed = features != NULL && features->transform.kind != TRANSFORM_NONE;
        report_prose(call->report, PROSE_ANALYSIS,
                     "Groups were described by their mean z scores%s, which are given in brackets.",
                     transformed ? " on the untransformed values" : "");
    }
    if (nominal > 0) {
        report_prose(
            call->report, PROSE_ANALYSIS,
            "Groups were %sdescribed by the categories whose shares differed most from the "
            "overall shares.",
            nominal < model->profile.z.columns ? "also " : "");
    }
}

void traits_say_answer(Call *call, const ProfileDetail *model) {
    const Profile *profile = &model->profile;
    const char *noun = model->judged.result != NULL ? "cluster" : "group";
    size_t best = 0;
    for (size_t column = 1; column < profile->z.columns; column++) {
        if (profile->explained[column] > profile->explained[best] ||
            isnan(profile->explained[best])) {
            best = column;
        }
    }
    if (profile->z.columns == 0) {
        report_say(call->report, "The words that set each %s apart.", noun);
    } else if (profile->explained[best] > 0 && model->judged.clustering.clusters > 1) {
        report_say(call->report, "The %ss differ%s on %s (%.0f%% of its variance).", noun,
                   profile->z.columns > 1 ? " most" : "", model->mentions[best],
                   100 * profile->explained[best]);
    } else {
        report_say(call->report, "There are no differences between %ss to describe.", noun);
    }
}

void traits_report(Call *call, const ProfileDetail *model) {
    const Judged *judged = &model->judged;
    const size_t clusters = judged->clustering.clusters;
    if (clusters <= PROFILE_CLUSTERS_ACROSS) {
        write_up_method(call, model);
    }
    for (size_t label = 1; label <= size_min(clusters, PROFILE_CLUSTERS_IN_WORDS); label++) {
        const char *traits = describe_cluster(model, label - 1, call->arena);
        report_say(call->report, "%s is %s.", traits_subject(judged, label, call->arena), traits);
        if (clusters <= PROFILE_CLUSTERS_ACROSS) {
            report_prose(call->report, PROSE_RESULTS, "%s (n = %s) was %s.",
                         judged->result != NULL
                             ? arena_format(call->arena, "Cluster %zu", label)
                             : arena_format(call->arena, "Group %s",
                                            judged_mention_group(call->arena, judged, label,
                                                                 judged->group_names[label])),
                         number_grouped(judged->observations[label]).text, traits);
        }
    }
    if (clusters > PROFILE_CLUSTERS_IN_WORDS) {
        report_aside(call->report, "Export the table markers or profile for all %zu clusters.",
                     clusters);
    }
}
