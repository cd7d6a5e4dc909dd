/* What the tools that collect and analyse data call their own columns. */
#pragma once

#include "table/features/bookkeeping.h"

typedef enum Tool {
    TOOL_QUALTRICS = 1 << 0,
    TOOL_LIMESURVEY = 1 << 1,
    TOOL_SOSCI = 1 << 2,
    TOOL_OPEN_PSYCHOMETRICS = 1 << 3,
    TOOL_OTHER_SURVEY = 1 << 4,
    TOOL_ANY_SURVEY = (1 << 5) - 1,
    TOOL_REDCAP =
        1 << 5, /* whose clinical forms are no survey: a weight there may be an infant's */
    TOOL_ASTERISM = 1 << 6,
    TOOL_CLUSTERING = 1 << 7,
} Tool;

/* What a column's values must be like for its name to count. */
typedef enum Evidence {
    ANY_VALUES,
    WHOLE_NUMBERS,
    FEW_CODES,       /* whole numbers that repeat, within a short range */
    COUNTING,        /* whole numbers, nearly each above the one before */
    MOSTLY_COMPLETE, /* percentages, most of them 100 */
    FORM_STATUS,     /* 0, 1 or 2; with some 2, unless the table is REDCap's */
    ABOUT_ONE,       /* positive, with a mean like a sampling weight's */
    AMONG_ANSWERS,   /* positive, in a table of ratings or a survey's export */
} Evidence;

/* A name is compared by its key: its letters in lower case, with # for each run of digits. */
typedef struct NamingRule {
    const char *keys; /* each followed by a space; a leading * stands for any start */
    ColumnRole role;
    Evidence evidence;
    unsigned needs;      /* one of these tools must have left its mark on the table; 0 for none */
    Tool marks;          /* a column of this name, whatever it holds, is that tool's mark */
    const char *spelled; /* a pattern for fnmatch that the name itself must fit too, or NULL */
} NamingRule;

/* Up to one without keys, and at most 64. */
extern const NamingRule naming_rules[];

/* For bookkeeping_may_be_label, up to one without keys. Only their keys and evidence count. */
extern const NamingRule naming_hints[];
