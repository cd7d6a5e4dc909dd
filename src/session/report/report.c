#include "session/report.h"

#include "base/text.h"

#include <string.h>

void report_value(Report *report, Value value) {
    const Value *existing = value_find(report->values, report->value_count, value.key);
    if (existing != NULL) {
        report->values[existing - report->values] = value;
    } else {
        ARENA_APPEND(report->arena, report->values, report->value_count, value);
    }
}

void report_number(Report *report, const char *key, double number) {
    report_value(report, value_number(key, number));
}

void report_count(Report *report, const char *key, size_t count) {
    report_number(report, key, (double)count);
}

void report_text(Report *report, const char *key, const char *text) {
    report_value(report, value_text(report->arena, key, text));
}

void report_numbers(Report *report, const char *key, const double *numbers, size_t count) {
    report_value(report, value_numbers(report->arena, key, numbers, count));
}

void report_sizes(Report *report, const char *key, const size_t *sizes, size_t count) {
    report_value(report, value_sizes(report->arena, key, sizes, count));
}

void report_texts(Report *report, const char *key, const char *const *texts, size_t count) {
    report_value(report, value_texts(report->arena, key, texts, count));
}

void report_matrix(Report *report, const char *key, const Matrix *matrix) {
    report_value(report, value_matrix(report->arena, key, matrix));
}

static void add_block(Report *report, Block block) {
    ARENA_APPEND(report->arena, report->blocks, report->block_count, block);
}

static void add_words(Report *report, Block block, const char *marked) {
    block.text = mention_plain(report->arena, marked);
    block.marked = block.text != marked ? marked : NULL;
    add_block(report, block);
}

void report_say(Report *report, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = arena_format_list(report->arena, format, arguments);
    va_end(arguments);
    add_words(report, (Block){.kind = BLOCK_WORDS}, text);
}

void report_advise(Report *report, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = arena_format_list(report->arena, format, arguments);
    va_end(arguments);
    add_words(report, (Block){.kind = BLOCK_WORDS, .is_advice = true}, text);
}

void report_aside(Report *report, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = arena_format_list(report->arena, format, arguments);
    va_end(arguments);
    add_words(report, (Block){.kind = BLOCK_ASIDE}, text);
}

void report_warn(Report *report, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *marked = arena_format_list(report->arena, format, arguments);
    va_end(arguments);

    const char *text = mention_plain(report->arena, marked);
    const size_t count = report->warning_count;
    if (count == 0 || !text_equal(report->warnings[count - 1], text)) {
        ARENA_APPEND(report->arena, report->warnings, report->warning_count, text);
        ARENA_APPEND(report->arena, report->marked_warnings, report->marked_warning_count, marked);
    }
}

void report_verbatim(Report *report, const char *text) {
    add_block(report, (Block){.kind = BLOCK_VERBATIM, .text = arena_text(report->arena, text)});
}

void report_card(Report *report, const Card *card) {
    const Block block = {.kind = BLOCK_CARD, .card = card_copy(card, report->arena)};
    const size_t count = report->block_count;
    if (block.card != NULL) {
        add_block(report, block);
    }
    if (report->block_count > count) {
        memmove(report->blocks + 1, report->blocks, count * sizeof block);
        report->blocks[0] = block;
    }
}

Grid *report_grid(Report *report, const char *name, const char *title) {
    Grid *grid = ARENA_NEW(report->arena, Grid);
    if (grid != NULL) {
        grid->arena = report->arena;
        grid->name = arena_text(report->arena, name);
        grid->marked_title = arena_optional_text(report->arena, title);
        grid->title = title != NULL ? mention_plain(report->arena, grid->marked_title) : NULL;
        add_block(report, (Block){.kind = BLOCK_GRID, .grid = grid});
    }
    return grid;
}

void report_figure(Report *report, const Figure *figure, size_t width, size_t height) {
    add_block(report,
              (Block){.kind = BLOCK_FIGURE, .figure = figure, .width = width, .height = height});
}

static void copy_grid(Report *report, const Grid *grid) {
    Grid *copy = report_grid(report, grid->name, grid->title);
    grid_show_at_most(copy, grid->most_shown);
    for (size_t index = 0; index < grid->column_count; index++) {
        const GridColumn *column = &grid->columns[index];
        grid_column(copy, column->heading, column->format, column->decimals);
        grid_dim_below(copy, column->faint_below);
        grid_abbreviate(copy, column->brief);
    }
    for (size_t index = 0; index < grid->cell_count; index++) {
        const GridCell *cell = &grid->cells[index];
        if (cell->text != NULL) {
            grid_text(copy, cell->text);
        } else {
            grid_number(copy, cell->number);
        }
    }
}

void report_copy_shown(Report *copy, const Report *report) {
    copy->rows_left_out = report->rows_left_out;
    for (size_t index = 0; index < report->block_count; index++) {
        const Block *block = &report->blocks[index];
        if (block->kind == BLOCK_GRID && !block->grid->export_only) {
            copy_grid(copy, block->grid);
        } else if (block->kind == BLOCK_CARD) {
            report_card(copy, block->card);
        } else if (block->kind != BLOCK_GRID && block->kind != BLOCK_FIGURE) {
            add_block(copy,
                      (Block){.kind = block->kind, .text = arena_text(copy->arena, block->text)});
        }
    }
    for (size_t index = 0; index < report->warning_count; index++) {
        report_warn(copy, "%s", report->warnings[index]);
    }
}

void report_prose(Report *report, ProseSection section, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const Prose prose = {section, arena_format_list(report->arena, format, arguments)};
    va_end(arguments);
    ARENA_APPEND(report->arena, report->prose, report->prose_count, prose);
}

void report_cite(Report *report, const char *reference) {
    report_prose(report, PROSE_REFERENCE, "%s", reference);
}
