#include "shell/menus.h"

static const struct {
    Menu menu;
    const char *text;
} questions[QUESTIONS] = {
    [QUESTION_SOURCE] = {MENU_DATA, "Where are my data?"},
    [QUESTION_CONTENTS] = {MENU_DATA, "What is in them?"},
    [QUESTION_SUBSET] = {MENU_DATA, "Which rows and columns count?"},
    [QUESTION_CLEANING] = {MENU_DATA, "Do they need tidying?"},
    [QUESTION_COMPUTING] = {MENU_DATA, "Can I work out a new column?"},
    [QUESTION_SHAPE] = {MENU_DATA, "Is the table the wrong shape?"},

    [QUESTION_COMPONENTS] = {MENU_REDUCE, "Can a few dimensions sum it up?"},
    [QUESTION_MAP] = {MENU_REDUCE, "Can I see the rows on a map?"},
    [QUESTION_ITEMS] = {MENU_REDUCE, "Which items belong together?"},
    [QUESTION_FEATURES] = {MENU_REDUCE, "Which columns matter most?"},

    [QUESTION_ANY_GROUPS] = {MENU_CLUSTER, "Are there groups, and how many?"},
    [QUESTION_PARTITION] = {MENU_CLUSTER, "Can I split the rows into k groups?"},
    [QUESTION_SHAPES] = {MENU_CLUSTER, "Are there groups of any shape?"},
    [QUESTION_TYPES] = {MENU_CLUSTER, "Are there hidden types of people?"},
    [QUESTION_ODD_ROWS] = {MENU_CLUSTER, "Which rows are unusual, or alike?"},

    [QUESTION_REAL] = {MENU_JUDGE, "Are the groups real?"},
    [QUESTION_MEMBERS] = {MENU_JUDGE, "Who is in each group?"},
    [QUESTION_RELATIONS] = {MENU_JUDGE, "What else goes with them?"},
    [QUESTION_NEW_ROWS] = {MENU_JUDGE, "Where do new rows belong?"},

    [QUESTION_LOOKING] = {MENU_SHOW, "Can I take a closer look?"},
    [QUESTION_WRITING] = {MENU_SHOW, "How do I write it up?"},

    [QUESTION_KEEPING] = {MENU_SESSION, "How do I keep my work?"},
    [QUESTION_HISTORY] = {MENU_SESSION, "What have I done so far?"},
    [QUESTION_LEARNING] = {MENU_SESSION, "Where can I learn more?"},
    [QUESTION_CHECKING] = {MENU_SESSION, "Does a script still give the same?"},
    [QUESTION_SETTING] = {MENU_SESSION, "How do I set it up, or leave?"},

    [QUESTION_OTHER] = {.text = "What else is there?"},
};

const char *menu_name(Menu menu) {
    static const char *const names[MENUS] = {"Data",  "Reduce", "Cluster",
                                             "Judge", "Plot",   "Session"};
    return names[menu];
}

static bool belongs(const Command *command, Question own, Menu menu, Question question) {
    return own == question && (own == QUESTION_OTHER ? command->menu : questions[own].menu) == menu;
}

/* Shortcuts come after the commands. */
static MenuSection gather(const Language *language, Menu menu, Question question, Arena *arena) {
    MenuSection section = {.question = questions[question].text};
    for (const Command *const *each = language->commands; *each != NULL; each++) {
        const Command *command = *each;
        if (belongs(command, command->question, menu, question)) {
            ARENA_APPEND(arena, section.entries, section.count,
                         (MenuEntry){command, NULL, command->name, command->summary});
        }
    }
    for (const Command *const *each = language->commands; *each != NULL; each++) {
        for (const Shortcut *cut = (*each)->shortcuts; cut != NULL && cut->line != NULL; cut++) {
            if (belongs(*each, cut->question, menu, question)) {
                ARENA_APPEND(arena, section.entries, section.count,
                             (MenuEntry){*each, cut->line, cut->label ?: cut->line, cut->summary});
            }
        }
    }
    return section;
}

MenuSections menu_sections(const Language *language, Menu menu, Arena *arena) {
    MenuSections sections = {0};
    for (Question turn = 1; turn <= QUESTIONS; turn++) {
        const Question question = turn < QUESTIONS ? turn : QUESTION_OTHER;
        const MenuSection section = gather(language, menu, question, arena);
        if (section.count > 0) {
            ARENA_APPEND(arena, sections.items, sections.count, section);
        }
    }
    return sections;
}
