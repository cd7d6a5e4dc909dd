/* A command is declared once. Parsing, completion, help, the menus, the parameter pane, the
 * reference and the saved line all come from this descriptor. */
#pragma once

#include "session/facts.h"
#include "session/view.h"

typedef struct Call Call;
typedef struct NumberList NumberList;

typedef enum OptionType {
    OPTION_INTEGER,
    OPTION_NUMBER,
    OPTION_CHOICE,
    OPTION_TEXT,
    OPTION_NUMBERS, /* 0,-99 or 2..10 or 0.1..0.5..0.1, whose last part is the step */
    OPTION_TEXTS,   /* Never,Rarely,"Very often" */
    OPTION_COLUMN,
    OPTION_COLUMNS, /* COLS; as a positional, all the remaining words */
    OPTION_RESULT,
    OPTION_FIT,    /* a result, or a file with one of `choices` as its extension */
    OPTION_GROUPS, /* a clustering, or any column of labels */
    OPTION_COMMAND,
    OPTION_PLOT,
    OPTION_DATA_FILE, /* also "-" and "sample:NAME"; never overwritten afterwards */
    OPTION_SCRIPT_FILE,
    OPTION_OUTPUT_FILE, /* with one of `choices` as its extension */
    OPTION_EXPRESSION,  /* the rest of the line; after another positional, what follows the = */
    OPTION_WORDS,       /* all the remaining words, as OPTION_TEXTS */
} OptionType;

typedef struct Option {
    const char *name;
    OptionType type;
    const char *help;     /* one short sentence, without its full stop */
    const char *fallback; /* the default, as typed; NULL for none, or one that the data decide */
    bool positional;
    bool required;
    bool is_phrase; /* text that may have spaces without quotes, as any file's name may */
    bool asked;     /* a menu asks for it, as it does for those that are required */
    bool folded;    /* few people touch it, so the parameters pane keeps it out of the way */

    /* Numbers: the range, where `most` 0 means no upper limit; and an arrow key's step, where 0
     * means 1 for integers and about a tenth for others. */
    double least;
    double most;
    bool above_least;
    bool unbounded;
    double step;

    const char *const *choices; /* up to NULL */
    const char *const *methods; /* if only some of those that an OPTION_COMMAND names have it */
    const char *excludes;       /* an option that cannot be given with this one */
} Option;

#define CHOICES(...) ((const char *const[]){__VA_ARGS__, NULL})

/* The options that many commands share. */
#define OPTION_AS                                                                                  \
    { .name = "as", .type = OPTION_TEXT, .help = "The result's name, if not the command's" }
#define OPTION_ON                                                                                  \
    {                                                                                              \
        .name = "on", .type = OPTION_RESULT,                                                       \
        .help = "Work on a result, such as pca, in place of the features"                          \
    }
/* For a clustering, whose clusters then keep their colours as a value is stepped. */
#define OPTION_COLORS                                                                              \
    {                                                                                              \
        .name = "colors", .type = OPTION_NUMBERS,                                                  \
        .help = "Which of the 12 colours and symbols each cluster takes", .folded = true           \
    }
#define OPTION_OF                                                                                  \
    { .name = "of", .type = OPTION_GROUPS, .help = "A clustering or a column of labels" }
#define OPTION_NOISE                                                                               \
    {                                                                                              \
        .name = "noise", .type = OPTION_TEXT, .help = "The label that means no group",             \
        .is_phrase = true                                                                          \
    }
/* Goes with `.takes = TAKES_METRIC`, and is read by call_metric. */
#define OPTION_METRIC                                                                              \
    {                                                                                              \
        .name = "metric", .type = OPTION_CHOICE, .fallback = "euclidean", .choices = metric_names, \
        .help = "How rows are compared; unless typed, gower where there are categories"            \
    }
#define TAKES_METRIC (TAKES_MISSING | TAKES_DISTANCES)
#define OPTION_SEED                                                                                \
    {                                                                                              \
        .name = "seed", .type = OPTION_INTEGER, .fallback = "42", .most = 4294967295.0,            \
        .folded = true, .help = "Where the random numbers start"                                   \
    }

typedef enum Menu {
    MENU_DATA,
    MENU_REDUCE,
    MENU_CLUSTER,
    MENU_JUDGE,
    MENU_SHOW,
    MENU_SESSION,
    MENUS,
} Menu;

/* What a user wants to know. Their words and menus are in shell/menus.c. */
typedef enum Question {
    QUESTION_OTHER,
    QUESTION_SOURCE,
    QUESTION_CONTENTS,
    QUESTION_SUBSET,
    QUESTION_CLEANING,
    QUESTION_COMPUTING,
    QUESTION_SHAPE,
    QUESTION_COMPONENTS,
    QUESTION_MAP,
    QUESTION_ITEMS,
    QUESTION_FEATURES,
    QUESTION_ANY_GROUPS,
    QUESTION_PARTITION,
    QUESTION_SHAPES,
    QUESTION_TYPES,
    QUESTION_ODD_ROWS,
    QUESTION_REAL,
    QUESTION_MEMBERS,
    QUESTION_RELATIONS,
    QUESTION_NEW_ROWS,
    QUESTION_LOOKING,
    QUESTION_WRITING,
    QUESTION_KEEPING,
    QUESTION_HISTORY,
    QUESTION_LEARNING,
    QUESTION_CHECKING,
    QUESTION_SETTING,
    QUESTIONS,
} Question;

/* A use of a command that answers a question of its own, and so has its own line in the menus. */
typedef struct Shortcut {
    Question question;
    const char *line; /* a file may be given as its ending alone, to be named after the data */
    const char *summary;
    const char *label; /* if not the line */
} Shortcut;

typedef enum Effect {
    EFFECT_CHANGES, /* enters the script, and can be undone */
    EFFECT_READS,   /* enters the script; undo passes over it */
    EFFECT_NONE,    /* such as help */
} Effect;

/* What a command is to the write-up, where its menu does not say enough. */
typedef enum Role {
    ROLE_USUAL,
    ROLE_COUNTING,  /* tabulates the data */
    ROLE_SCORING,   /* makes a scale, with statistics of the rows then in use */
    ROLE_FACTORING, /* keeps some number of dimensions, which should be checked */
    ROLE_TEST,      /* like a judge, it is reported each time that it was run */
    ROLE_LOOKUP,    /* answers a question, so an earlier run is no rival fit */
    ROLE_PLACING,   /* reads the rows by another fit's features */
    ROLE_PROFILE,   /* describes each cluster; its first sentence would mislead alone */
    ROLE_VERDICT,
} Role;

typedef struct Command {
    const char *name;
    Menu menu;
    Question question;         /* one of that menu's */
    const Shortcut *shortcuts; /* up to one without a line; may be NULL */
    Topic topic;               /* for the write-up; read it through command_topic */
    const char *summary;       /* a few words for a menu, at most 48 characters */
    const char *help;          /* a short paragraph */
    const char *example;       /* commands that run as they stand after `open sample:penguins` */
    const char *quicker;       /* a cheaper way, for a long job; read it through command_quicker */
    const char *keys;          /* the JSON keys, such as "inertia, sizes" */
    const Option *options;     /* up to one without a name; the one to step with arrows first */
    Takes takes;               /* what call_space may give it; the rest is converted or refused */
    Defaults defaults;         /* the features that it reads until `use` names some */
    Effect effect;
    Role role;
    unsigned checks;  /* those that every run counts as; a run adds others to its facts */
    bool only_refits; /* reads a clustering's sample through its method, so takes what that does */
    bool reads_categories; /* in every feature, so their values reach it as they are */
    bool works_without_data;
    bool needs_real_data; /* refused while twin data stand in */
    bool prepares;        /* makes data from the table alone, so a saved model may run it again */
    bool exports;         /* writes the table or a part of a result to a file */
    bool passes_options;  /* takes options that it does not declare, for another command */
    bool is_preference;   /* cannot change a result, and so may stand in the start-up file */
    bool follows_subject; /* a judge whose arrows step the clustering, and which then runs again */
    bool checks_previous; /* so it does not count as the previous command itself */

    Status (*run)(Call *call);

    /* For a clustering method: how the call's options fit data like `space`. With this, sweep and
     * the judges serve it. The options must live in the call's arena. */
    Status (*clusterer)(Call *call, const Space *space, Clusterer *clusterer);

    /* For any other method that can be tried at several sizes: all that `sweep` does. `call` is
     * sweep's own, and `method` a nested one with the options. `sizes` are for its first option,
     * and empty if none were given. This reports, and begins a result on the space. */
    Status (*sweep)(Call *call, Call *method, const Space *space, const NumberList *sizes);

    /* For any other method whose results can be resampled: all that `stability of=RESULT` does.
     * `call` is stability's own, with runs= (to settle, if it has no value) and seed=. `subject`
     * is fresh. This reports, and begins a result on the subject's space, which stability then ties
     * to the subject. */
    Status (*stability)(Call *call, const Result *subject);

    /* The type of its results' models, if they have any. With this, a saved one can be read. */
    const ModelType *model;
} Command;

/* All that an interface needs to know of the commands. */
typedef struct Language {
    const Command *const *commands; /* up to NULL */
    const PlotKind *data_plots;
} Language;

/* Ignores case. NULL if there is none. */
const Command *command_find(const Language *language, const char *name);
const Option *command_option(const Command *command, const char *name);

/* The same, with an error that suggests the nearest. */
MUST_CHECK Status command_require(const Language *language, const char *name,
                                  const Command **command, Error *error);

/* The first that has the role, or NULL. */
const Command *command_in_role(const Language *language, Role role);

/* Whether either excludes the other. */
bool command_options_clash(const Option *first, const Option *second);

/* Its topic, with plain words for any that it does not declare. */
Topic command_topic(const Command *command);

/* What to try if it takes long, in at most 40 characters, such as "lower runs=". */
const char *command_quicker(const Command *command);

bool command_takes(const Command *command, OptionType type);
size_t command_option_count(const Command *command);
