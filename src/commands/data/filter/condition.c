#include "condition.h"

#include "base/macros.h"
#include "base/text.h"
#include "session/results.h"
#include "table/expression/tree.h"
#include "table/personal.h"
#include "writeup/prose.h"

enum {
    DEEPEST = 12,     /* no reader follows more levels than this */
    MOST_LISTED = 20, /* values after `in` */
    SHORTEST_RUN = 4,
};

typedef struct Speaker {
    const State *state;
    Arena *arena;
    const Column *identifying; /* one that names people, in the comparison at hand; or NULL */
} Speaker;

/* What a statement says ("at least 18") of what ("age was"). */
typedef struct Clause {
    const char *subject;
    const char *predicate;
} Clause;

static const char *say_value(const Speaker *speaker, const Node *node);
static const char *say_truth(const Speaker *speaker, const Node *node, bool negated, size_t level);

/* ---- Values */

/* The words before each of a function's operands. */
static const char *const functions[][3] = {
    [OPERATION_RANK] = {"the rank of ", " within "},
    [OPERATION_COLUMN_SUM] = {"the sum over all rows of ", " within "},
    [OPERATION_COLUMN_MEAN] = {"the mean over all rows of ", " within "},
    [OPERATION_COLUMN_MEDIAN] = {"the median over all rows of ", " within "},
    [OPERATION_COLUMN_MIN] = {"the minimum over all rows of ", " within "},
    [OPERATION_COLUMN_MAX] = {"the maximum over all rows of ", " within "},
    [OPERATION_LAG] = {"the value of ", " at lag ", " within "},
    [OPERATION_ROLLING_MEAN] = {"the rolling mean of ", " over a window of ", " within "},
    [OPERATION_DAYS] = {"the days from 1970 to "},
    [OPERATION_READ_NUMBER] = {"the number in "},
    [OPERATION_NEGATE] = {"minus "},
    [OPERATION_SUBTRACT] = {"", " minus "},
    [OPERATION_MULTIPLY] = {"", " times "},
    [OPERATION_DIVIDE] = {"", " divided by "},
    [OPERATION_ABS] = {"the absolute value of "},
    [OPERATION_SQRT] = {"the square root of "},
    [OPERATION_REMAINDER] = {"the remainder of ", " divided by "},
    [OPERATION_POWER] = {"", " to the power of "},
    [OPERATION_ROUND] = {"the rounded value of ", " to decimal place "},
    [OPERATION_FLOOR] = {"the floor of "},
    [OPERATION_CEILING] = {"the ceiling of "},
    [OPERATION_EXP] = {"the exponential of "},
    [OPERATION_LOG] = {"the logarithm of ", " to base "},
    [OPERATION_LOG2] = {"the base-2 logarithm of "},
    [OPERATION_LOG10] = {"the base-10 logarithm of "},
};

static const char *summary_words(Operation operation) {
    static const char *const words[COUNT_OF(functions)] = {
        [OPERATION_WIDE_MEDIAN] = "the median of",
        [OPERATION_COALESCE] = "the first available of",
        [OPERATION_ANSWERED] = "the number of answers to",
        [OPERATION_SUM] = "the sum of",
        [OPERATION_MEAN] = "the mean of",
        [OPERATION_MEDIAN] = "the median of",
        [OPERATION_SD] = "the standard deviation of",
        [OPERATION_MIN] = "the lowest of",
        [OPERATION_MAX] = "the highest of",
    };
    return words[operation];
}

/* Words have no precedence, so whatever has parts of its own is bracketed. */
static const char *say_operand(const Speaker *speaker, const Node *node) {
    const char *words = say_value(speaker, node);
    return node->count > 0 ? arena_format(speaker->arena, "(%s)", words) : words;
}

static const char *withhold(const Speaker *speaker, const char *words) {
    return speaker->identifying != NULL
               ? mention_value(speaker->arena, speaker->identifying->variable, words, "")
               : mention_text(speaker->arena, words);
}

static const char *say_constant(const Speaker *speaker, const Node *node) {
    if (node->text != NULL) {
        return arena_format(speaker->arena, "\"%s\"", withhold(speaker, node->text));
    }
    return isnan(node->number) ? "missing"
                               : arena_text(speaker->arena, number_exact(node->number).text);
}

/* A bound or a term picks out nobody, unless it is somebody's own value. */
static bool is_somebodys(const Speaker *speaker, const Node *constant) {
    const NumberText number = number_exact(constant->number);
    return speaker->identifying != NULL &&
           personal_is_value(speaker->identifying, constant->text ?: number.text);
}

static const char *say_term(const Speaker *speaker, const Node *constant) {
    const char *words = say_constant(speaker, constant);
    return constant->text == NULL && is_somebodys(speaker, constant) ? withhold(speaker, words)
                                                                     : words;
}

static const char *say_summary(const Speaker *speaker, const Node *node) {
    const char **items = NULL;
    size_t count = 0;
    for (size_t index = 0; index < node->count; index++) {
        const char *item = say_operand(speaker, node->operands[index]);
        ARENA_APPEND(speaker->arena, items, count, item);
    }
    if (node->operation == OPERATION_SUM && count == 2) {
        return arena_format(speaker->arena, "%s plus %s", items[0], items[1]);
    }
    return arena_format(speaker->arena, "%s %s", summary_words(node->operation),
                        prose_names(speaker->arena, items, count));
}

static const char *say_value(const Speaker *speaker, const Node *node) {
    Arena *arena = speaker->arena;
    Node *const *operands = node->operands;
    if (node->column != NULL) {
        return mention_column(arena, node->column);
    }
    if (node->count == 0) {
        return node->operation == OPERATION_ROW ? "their position in the file"
                                                : say_term(speaker, node);
    }
    if (summary_words(node->operation) != NULL) {
        return say_summary(speaker, node);
    }
    if (node->operation == OPERATION_IF) {
        return arena_format(
            arena, "the value (%s if %s, and otherwise %s)", say_operand(speaker, operands[1]),
            say_truth(speaker, operands[0], false, 1), say_operand(speaker, operands[2]));
    }
    const char *const *words = functions[node->operation];
    if (words[0] == NULL) {
        return arena_format(arena, "1 if %s, and otherwise 0", say_truth(speaker, node, false, 1));
    }
    const char *said = "";
    for (size_t index = 0; index < node->count; index++) {
        said = arena_format(arena, "%s%s%s", said, words[index],
                            say_operand(speaker, operands[index]));
    }
    return said;
}

/* ---- Comparisons */

typedef struct Comparison {
    const char *words;
    Operation opposite;
    Operation mirrored; /* with its sides exchanged */
} Comparison;

static const Comparison comparisons[] = {
    [OPERATION_EQUAL] = {"", OPERATION_UNEQUAL, OPERATION_EQUAL},
    [OPERATION_UNEQUAL] = {"not ", OPERATION_EQUAL, OPERATION_UNEQUAL},
    [OPERATION_LESS] = {"less than ", OPERATION_AT_LEAST, OPERATION_GREATER},
    [OPERATION_AT_MOST] = {"at most ", OPERATION_GREATER, OPERATION_AT_LEAST},
    [OPERATION_GREATER] = {"more than ", OPERATION_AT_MOST, OPERATION_LESS},
    [OPERATION_AT_LEAST] = {"at least ", OPERATION_LESS, OPERATION_AT_MOST},
};

static const Column *find_identifying(const Node *node) {
    const Column *found =
        node->column != NULL && personal_column(node->column) ? node->column : NULL;
    for (size_t index = 0; found == NULL && index < node->count; index++) {
        found = find_identifying(node->operands[index]);
    }
    return found;
}

static const char *label_of(const Column *column, const Node *value) {
    for (size_t index = 0; value->text != NULL && index < column->text_label_count; index++) {
        if (text_equal(column->text_labels[index].value, value->text)) {
            return column->text_labels[index].text;
        }
    }
    return value->text == NULL ? column_value_label(column, value->number) : NULL;
}

/* What `subject` is compared with: by its label, if it is a value that has one. */
static const char *say_other(const Speaker *speaker, const Node *subject, const Node *other) {
    if (other->operation != OPERATION_CONSTANT) {
        return say_value(speaker, other);
    }
    const char *label = subject->column != NULL ? label_of(subject->column, other) : NULL;
    const char *text = label ?: other->text;
    return text != NULL ? say_constant(speaker, &(Node){.text = text})
                        : withhold(speaker, say_constant(speaker, other));
}

static const char *say_subject(const Speaker *speaker, const Node *subject) {
    return arena_format(speaker->arena, "%s was ", say_value(speaker, subject));
}

static const char *say_choice(Arena *arena, const char *const *items, size_t count, bool negated) {
    if (count > MOST_LISTED) {
        return negated ? "none of the values listed in the script"
                       : "one of the values listed in the script";
    }
    const bool neither = negated && count == 2;
    return arena_format(arena, "%s%s",
                        neither   ? "neither "
                        : negated ? "not "
                                  : "",
                        text_list(arena, items, count, neither ? "nor" : "or", count));
}

static size_t run_length(const Node *subject, Node *const *values, size_t count) {
    size_t length = 0;
    while (length < count && values[length]->text == NULL &&
           values[length]->number == trunc(values[0]->number) + (double)length &&
           (subject->column == NULL || label_of(subject->column, values[length]) == NULL)) {
        length++;
    }
    return length;
}

static Clause say_membership(const Speaker *speaker, const Node *subject, Node *const *values,
                             size_t count, bool negated) {
    const char *items[MOST_LISTED + 1];
    size_t listed = 0;
    for (size_t index = 0; index < count && listed < COUNT_OF(items); index++) {
        const size_t run = run_length(subject, values + index, count - index);
        const char *item = say_other(speaker, subject, values[index]);
        if (run >= SHORTEST_RUN) {
            index += run - 1;
            item = arena_format(speaker->arena, "a whole number from %s to %s", item,
                                say_other(speaker, subject, values[index]));
        }
        items[listed++] = item;
    }
    return (Clause){say_subject(speaker, subject),
                    say_choice(speaker->arena, items, listed, negated)};
}

/* A test of one subject: against a bound, or for being among some values. */
typedef struct Test {
    const Node *subject;
    Operation relation; /* equal or unequal, for a list */
    Node *const *values;
    size_t count;
} Test;

static bool passes(const Test *test, double value) {
    bool listed = false;
    for (size_t index = 0; index < test->count; index++) {
        listed |= test->values[index]->number == value;
    }
    const bool below = value < test->values[0]->number;
    switch (test->relation) {
    case OPERATION_EQUAL:
    case OPERATION_UNEQUAL:
        return listed == (test->relation == OPERATION_EQUAL);
    case OPERATION_LESS:
    case OPERATION_AT_LEAST:
        return below == (test->relation == OPERATION_LESS);
    default:
        return (below || listed) == (test->relation == OPERATION_AT_MOST);
    }
}

/* The clusters that pass, or those that were singled out for exclusion. */
static Clause say_clusters(const Speaker *speaker, const Result *result, const Test *test) {
    Arena *arena = speaker->arena;
    const char **sides[2] = {NULL, NULL};
    size_t counts[2] = {0, 0};
    for (size_t label = result_clustering(result)->sizes[0] == 0;
         label <= result_clustering(result)->clusters; label++) {
        const char *name = result_partition(result)->cluster_names != NULL
                               ? result_partition(result)->cluster_names[label]
                               : NULL;
        const char *item = label == 0 ? "the noise" : arena_format(arena, "Cluster %zu", label);
        if (name != NULL) {
            item = arena_format(arena, "%s (\"%s\")", item, mention_text(arena, name));
        }
        const bool side = passes(test, (double)label);
        ARENA_APPEND(arena, sides[side], counts[side], item);
    }
    const bool excludes = test->relation == OPERATION_UNEQUAL && counts[false] > 0;
    return (Clause){"they were ", arena_format(arena, "%sin %s of %s", excludes ? "not " : "",
                                               text_list(arena, sides[!excludes], counts[!excludes],
                                                         "or", MOST_LISTED),
                                               prose_solution(arena, result))};
}

static Clause say_test(const Speaker *speaker, const Test *test) {
    const Column *column = test->subject->column;
    const bool is_constant = test->values[0]->operation == OPERATION_CONSTANT;
    const Result *owner =
        column != NULL && is_constant ? results_owner(speaker->state, column) : NULL;
    if (owner != NULL && result_labels(owner) == column) {
        return say_clusters(speaker, owner, test);
    }
    if (owner != NULL && text_ends_with(column->name, ".flag") &&
        passes(test, 0) != passes(test, 1)) {
        return (Clause){"they were ",
                        arena_format(speaker->arena, "%sflagged as %s",
                                     passes(test, 1) ? "" : "not ", owner->topic.flagged)};
    }

    const bool is_equality =
        test->relation == OPERATION_EQUAL || test->relation == OPERATION_UNEQUAL;
    if (is_equality && is_constant) {
        return say_membership(speaker, test->subject, test->values, test->count,
                              test->relation == OPERATION_UNEQUAL);
    }
    const bool is_plain_bound = is_constant && !is_somebodys(speaker, test->values[0]);
    const Speaker open = {speaker->state, speaker->arena};
    return (Clause){
        say_subject(speaker, test->subject),
        arena_format(speaker->arena, "%s%s%s", comparisons[test->relation].words,
                     is_equality ? "equal to " : "",
                     say_other(is_plain_bound ? &open : speaker, test->subject, test->values[0]))};
}

/* Any value counts as true unless it is 0. */
static Test test_of(const Node *node, bool negated) {
    static Node zero = {.operation = OPERATION_CONSTANT};
    static Node *const zeros[] = {&zero};
    Test test = {node, OPERATION_UNEQUAL, zeros, 1};
    if (node->operation == OPERATION_IN_NUMBERS || node->operation == OPERATION_IN_TEXTS) {
        test = (Test){node->operands[0], OPERATION_EQUAL, node->operands + 1, node->count - 1};
    } else if (node->operation >= OPERATION_EQUAL && node->operation <= OPERATION_AT_LEAST) {
        const bool mirrored = node->operands[0]->operation == OPERATION_CONSTANT;
        test = (Test){node->operands[mirrored],
                      mirrored ? comparisons[node->operation].mirrored : node->operation,
                      &node->operands[!mirrored], 1};
    }
    test.relation = negated ? comparisons[test.relation].opposite : test.relation;
    return test;
}

static Clause say_clause(const Speaker *outer, const Node *node, bool negated) {
    static const char *const searches[][2] = {
        [OPERATION_CONTAINS] = {"contained", "did not contain"},
        [OPERATION_STARTS_WITH] = {"began with", "did not begin with"},
        [OPERATION_ENDS_WITH] = {"ended with", "did not end with"},
    };
    const Speaker speaker = {outer->state, outer->arena,
                             outer->identifying ?: find_identifying(node)};
    if (node->operation == OPERATION_IS_MISSING) {
        return (Clause){say_subject(&speaker, node->operands[0]),
                        negated ? "not missing" : "missing"};
    }
    if (node->operation >= OPERATION_CONTAINS && node->operation <= OPERATION_ENDS_WITH) {
        return (Clause){arena_format(speaker.arena, "%s %s ",
                                     say_value(&speaker, node->operands[0]),
                                     searches[node->operation][negated]),
                        say_value(&speaker, node->operands[1])};
    }
    const Test test = test_of(node, negated);
    return say_test(&speaker, &test);
}

/* ---- Logic. Each `not` is carried inwards by De Morgan's laws, which hold for missing values. */

static const Node *strip_negations(const Node *node, bool *negated) {
    for (; node->operation == OPERATION_NOT; node = node->operands[0]) {
        *negated = !*negated;
    }
    return node;
}

static bool is_junction(const Node *node) {
    return node->operation == OPERATION_AND || node->operation == OPERATION_OR;
}

static bool is_bound(const Node *node) {
    return node->operation >= OPERATION_LESS && node->operation <= OPERATION_AT_LEAST;
}

/* `level` counts the junctions around this one. Two bounds on one subject name it once. */
static const char *say_junction(const Speaker *speaker, const Node *node, bool negated,
                                size_t level) {
    const bool all = (node->operation == OPERATION_AND) != negated;
    BUFFER(words);
    const char *bounded = "";
    for (size_t index = 0; index < node->count; index++) {
        bool denied = negated;
        const Node *part = strip_negations(node->operands[index], &denied);
        buffer_add(words, index == 0 ? "" : all ? " and " : " or ");
        const Clause clause = is_junction(part)
                                  ? (Clause){"", say_junction(speaker, part, denied, level + 1)}
                                  : say_clause(speaker, part, denied);
        const bool is_known = is_bound(part) && text_equal(clause.subject, bounded);
        buffer_format(words, "%s%s", is_known ? "" : clause.subject, clause.predicate);
        bounded = is_bound(part) ? clause.subject : "";
    }
    const char *text = buffer_keep(words, speaker->arena);
    return level > 0 ? arena_format(speaker->arena, "(%s%s)", all ? "" : "either ", text) : text;
}

static const char *say_truth(const Speaker *speaker, const Node *node, bool negated, size_t level) {
    node = strip_negations(node, &negated);
    if (is_junction(node)) {
        return say_junction(speaker, node, negated, level);
    }
    const Clause clause = say_clause(speaker, node, negated);
    return arena_format(speaker->arena, "%s%s", clause.subject, clause.predicate);
}

const char *condition_words(const State *state, const Names *names, const char *condition,
                            Arena *arena) {
    const Node *tree = expression_tree(names, condition, DEEPEST, arena);
    return tree != NULL ? say_truth(&(Speaker){state, arena}, tree, false, 0)
                        : "they met the condition given in the script";
}
