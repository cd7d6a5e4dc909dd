/* What profile finds, and the parts of its report. */
#pragma once

#include "commands/judged.h"
#include "commands/profiles.h"
#include "learn/judge/keywords.h"

enum {
    PROFILE_CLUSTERS_IN_WORDS = 20,
    PROFILE_CLUSTERS_ACROSS = 12,
};

typedef struct TextProfile {
    const char *mention;
    const Keywords *keywords; /* by cluster, from 1 */
} TextProfile;

typedef struct ProfileDetail {
    Judged judged;
    Profile profile;          /* of the numbers and categories; it may have no columns */
    const char **mentions;    /* of its columns */
    const ColumnId *nominals; /* for each of them, the column whose category it is, or 0 */
    TextProfile *texts;
    size_t text_count;
} ProfileDetail;

/* The column on which the clusters differ most. */
void traits_say_answer(Call *call, const ProfileDetail *model);

/* A sentence for each cluster. */
void traits_report(Call *call, const ProfileDetail *model);

MUST_CHECK Status tables_report(Call *call, const ProfileDetail *model);

/* "Cluster 2 (31 rows)", or "Group setosa (50 rows)". */
const char *traits_subject(const Judged *judged, size_t label, Arena *arena);

/* Adds the keywords of a column that vocabulary_suits to the model's texts. */
MUST_CHECK Status texts_measure(Call *call, const Column *column, RowSet rows,
                                const double *weights, ProfileDetail *model);
void texts_report(Call *call, const ProfileDetail *model);
MUST_CHECK Status texts_draw(const PlotRequest *request, Figure *figure);
