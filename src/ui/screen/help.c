#include "explorer.h"

#include "base/macros.h"
#include "shell/usage.h"

static void add_keys(Page *page, const char *title, const Binding *bindings, KeyTopic topic,
                     Area area) {
    Report report = {.arena = page->arena};
    Grid *grid = report_grid(&report, "keys", title);
    grid_column(grid, "", GRID_TEXT, 0);
    grid_column(grid, "", GRID_TEXT, 0);
    for (const Binding *binding = bindings; binding->keys[0] != 0; binding++) {
        if (binding->label != NULL && binding->topic == topic) {
            grid_text(grid,
                      arena_format(page->arena, "  %s", binding_label(binding, area, page->arena)));
            grid_text(grid, binding->help);
        }
    }
    if (grid != NULL) {
        page_add_grid(page, grid);
    }
    page_add_line(page, TONE_PLAIN, "");
}

static void add_command(Page *page, const Command *command) {
    Report report = {.arena = page->arena};
    usage_describe(command, &report);
    for (size_t index = 0; index < report.block_count; index++) {
        page_add_block(page, &report.blocks[index]);
    }
    page_add_line(page, TONE_PLAIN, "");
}

void help_write(Explorer *explorer, Page *page) {
    static const struct {
        KeyTopic topic;
        const char *title;
    } topics[] = {
        {KEYS_FINDING, "Everywhere: how do I find what I want?"},
        {KEYS_ANALYSING, "Are there groups, and are they real?"},
        {KEYS_LOOKING, "Can I take a closer look?"},
        {KEYS_KEEPING, "How do I keep my work, or take it back?"},
        {KEYS_OTHER, "What else is there?"},
    };
    const Pane *pane = pane_named(explorer->focus);
    const Command *command = parameters_command(explorer);

    page_add_words(page, TONE_FAINT, "",
                   "; finds anything by name, m opens the menus, u undoes and q quits.");
    add_keys(page, pane->title, pane->bindings, KEYS_OTHER, explorer->screen);
    if (explorer->focus == PANE_PARAMETERS && command != NULL) {
        add_command(page, command);
    }
    for (size_t index = 0; index < COUNT_OF(topics); index++) {
        add_keys(page, topics[index].title, global_bindings, topics[index].topic, explorer->screen);
    }
    page_add_words(page, TONE_FAINT, "",
                   "Ctrl-C stops a job and Ctrl-Z suspends. Keys run commands, which the output "
                   "pane shows, so all that you do can be saved as a script.");
}
