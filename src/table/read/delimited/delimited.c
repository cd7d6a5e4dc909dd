#include "delimited.h"

#include "../assemble.h"
#include "../types/vectors.h"
#include "base/limits.h"
#include "base/macros.h"
#include "base/text.h"
#include "detection/comment.h"
#include "detection/delimiter.h"
#include "detection/footer.h"
#include "detection/layout.h"
#include "detection/word_vectors.h"
#include "fill.h"
#include "lines.h"

enum {
    LISTED_LINES = 5,
};

static void note_title(const Reader *reader, const Layout *layout) {
    reader_note(reader, "Left out %s above the table (skip=0 keeps them).",
                text_count(reader->arena, layout->skipped_lines, reader_place(reader)));
}

static void report_layout(const Reader *reader, const Layout *layout) {
    ReadOptions *decided = &reader->reading->decided;
    decided->skip = (Extent){true, layout->skipped_lines};
    decided->header = (Extent){true, layout->header_rows};

    if (layout->skipped_records > 0) {
        note_title(reader, layout);
    }
    if (layout->header_rows == 0 && !reader->options->header.known) {
        reader_note(reader, "The first row looks like data, so the columns are named V1, V2 and so "
                            "on (header=1 takes it as names).");
    }
    if (decided->header_is_comment && !reader->options->header_is_comment) {
        reader_note(reader, "The names were taken from the comment above the numbers (header=0 "
                            "leaves it out).");
    }
    if (layout->recurring_name != NULL) {
        reader_note(reader,
                    "The first row was taken as names, though \"%.40s\" is also a value below "
                    "it (header=0 takes it as data).",
                    layout->recurring_name);
    }
    if (layout->header_rows > 1) {
        reader_note(reader,
                    "The header has %zu rows; their wording is kept as the columns' "
                    "descriptions (header=1 reads the rest as data).",
                    layout->header_rows);
    }
    if (layout->has_row_names) {
        reader_note(reader, "The header is one name short, so each row starts with its own name.");
    }
}

static void report_rows(const Filling *filling, const Drafts *drafts) {
    const Reader *reader = filling->reader;
    if (filling->empty_rows > 0) {
        reader_note(reader, "Left out %s.",
                    text_count(reader->arena, filling->empty_rows, "empty row"));
    }

    const char *lines[LISTED_LINES];
    size_t count = 0;
    for (size_t row = 0; filling->dialect->sheet_width == 0 && row < drafts->rows; row++) {
        if (filling->is_short[row] && count++ < LISTED_LINES) {
            lines[count - 1] = arena_format(reader->arena, "%u", drafts->lines[row]);
        }
    }
    const char *outcome =
        !records_are_spaced(filling->dialect) ? ""
        : filling->dialect->merges_tabs
            ? ". If doubled tabs stand for empty cells, add delimiter=tab"
            : ". Spaces cannot show which cell is empty, so values may have moved to the left: "
              "write NA in the gap, or add delimiter=fixed if the columns line up";
    if (count == 1) {
        reader_warn(reader, "The row on line %s is short; its last cells were read as missing%s.",
                    lines[0], outcome);
    } else if (count > 1) {
        reader_warn(
            reader, "%s are short (%slines %s); their last cells were read as missing%s.",
            text_count(reader->arena, count, "row"), count > LISTED_LINES ? "first on " : "",
            text_list(reader->arena, lines, size_min(count, LISTED_LINES), "and", LISTED_LINES),
            outcome);
    }
}

static Status respell(void *context, Drafts *drafts) {
    Filling *filling = context;
    const size_t rows = drafts->rows;
    memset(filling->targets, 0, filling->width * sizeof *filling->targets);
    for (size_t index = 0; index < drafts->count; index++) {
        Draft *draft = &drafts->items[index];
        filling->targets[draft->field] = draft->wants_spelling ? draft : NULL;
        draft->wants_spelling = false;
    }

    filling->keeps_spelling = true;
    TRY(fill_drafts(filling, drafts));
    if (drafts->rows < rows) {
        return reader_fail_changed(filling->reader);
    }
    drafts->rows = rows;
    return merges_fill(filling->reader, filling->dialect->sheet, drafts);
}

/* An open quote above the data would swallow them unnoticed. */
static Status check_quotes_above(const Reader *reader, const Source *source, const Dialect *dialect,
                                 const Head *head, size_t end) {
    SCRATCH(scratch);
    Source above = *source;
    above.size = end;
    ChunkList chunks;
    return chunks_cut(reader, &above, dialect, head->offset, head->first_line, 1, scratch, &chunks);
}

static Status check_header(const Reader *reader, const Layout *layout) {
    for (size_t row = 0; row < layout->header_rows; row++) {
        const Record *record = &layout->header[row];
        for (size_t column = 0; column < record->extent; column++) {
            if (strlen(record->cells[column]) > LIMIT_CELL_BYTES) {
                return reader_fail_long_cell(reader, record->line);
            }
        }
    }
    return STATUS_OK;
}

/* The first empty cell of fixed-width text may come after the lines that were judged. */
static Status refill_if_fixed(Filling *filling, Drafts *drafts, const Head *head, Arena *arena,
                              Dialect *dialect) {
    if (head->is_complete || filling->reader->options->delimiter != '\0' ||
        dialect->delimiter != ' ' || dialect->fixed.count > 0 ||
        memchr(filling->is_short, true, drafts->rows) == NULL) {
        return STATUS_OK;
    }
    const FixedColumns fixed = fixed_find(head->text, head->size, arena);
    if (fixed.count != filling->width) {
        return arena_check(arena, &filling->reader->task->error);
    }
    dialect->fixed = fixed;
    filling->reader->reading->decided.is_fixed = true;
    return fill_drafts(filling, drafts);
}

/* Long lists are spread as they are read, since their text would take several times the memory. */
static Status expect_lists(const Filling *filling, const Excerpt *excerpt, size_t data_line,
                           Drafts *drafts) {
    const Dialect *dialect = filling->dialect;
    const Record *record = excerpt->records;
    while (record < excerpt->records + excerpt->count && record->line < data_line) {
        record++;
    }
    if (record == excerpt->records + excerpt->count || dialect->sheet != NULL ||
        dialect->delimiter == ' ') {
        return STATUS_OK;
    }
    for (size_t field = 0; field < size_min(record->extent, filling->width); field++) {
        const char *cell = record->cells[field];
        if (vectors_are_measures(cell) &&
            vectors_are_wanted(filling->reader, &drafts->items[field])) {
            TRY(vectors_expect(filling->reader, drafts, field, vectors_length(cell), record->line,
                               filling->chunks.most_rows));
        }
    }
    return STATUS_OK;
}

static Status read_body(const Reader *reader, const Source *source, const Head *head,
                        const Excerpt *excerpt, Dialect *dialect, const Layout *layout,
                        size_t offset) {
    SCRATCH(scratch);
    DRAFTS(drafts);
    Filling filling = {
        .reader = reader, .source = source, .dialect = dialect, .width = layout->width};
    TRY(chunks_cut(reader, source, dialect, offset, layout->data_line, layout->width, scratch,
                   &filling.chunks));
    TRY(drafts_create(reader, layout->width, filling.chunks.most_rows, drafts));

    filling.targets = ARENA_ARRAY(scratch, Draft *, layout->width);
    filling.is_short = ARENA_ARRAY(scratch, bool, filling.chunks.most_rows);
    TRY(arena_check(scratch, &reader->task->error));
    for (size_t field = 0; field < layout->width; field++) {
        Draft *draft = &drafts->items[field];
        draft->field = field;
        layout_name(layout, field, reader->arena, &draft->name, &draft->description);
    }
    TRY(expect_lists(&filling, excerpt, layout->data_line, drafts));
    for (size_t field = 0; field < layout->width; field++) {
        filling.targets[field] = &drafts->items[field];
    }
    TRY(fill_drafts(&filling, drafts));
    TRY(refill_if_fixed(&filling, drafts, head, scratch, dialect));
    Drafts fields = *drafts; /* without the lists' elements, which no footer fills */
    fields.count = layout->width;
    footer_remove(reader, &fields, dialect->sheet == NULL ? filling.is_short : NULL);
    drafts->rows = fields.rows;
    if (filling.long_row.line > 0 && drafts->rows > 0 &&
        filling.long_row.line <= drafts->lines[drafts->rows - 1]) {
        return fill_fail_long_row(reader, &filling, filling.long_row);
    }
    TRY(merges_fill(reader, dialect->sheet, drafts));
    report_rows(&filling, drafts);

    drafts->has_header = layout->header_rows > 0;
    drafts->delimiter = reader->reading->decided.delimiter;
    drafts->prefers_point = layout->is_qualtrics && dialect->delimiter != ';';
    drafts->respell = respell;
    drafts->context = &filling;
    return assemble_table(reader, drafts);
}

static Status choose_delimiter(const Reader *reader, const Head *head, Arena *arena,
                               Dialect *dialect) {
    const ReadOptions *options = reader->options;
    Error *error = &reader->task->error;
    dialect->delimiter = options->delimiter;
    dialect->merges_tabs = options->merges_tabs;
    dialect->ignores_quotes = options->ignores_quotes;
    if (options->delimiter == '\0') {
        TRY(delimiter_detect(head, arena, dialect, error));
    } else if (options->is_fixed) {
        dialect->fixed = fixed_find(head->text, head->size, arena);
        TRY(arena_check(arena, error));
        if (dialect->fixed.count == 0) {
            return FAIL(error,
                        "The columns of %s do not line up, with spaces between them all the way "
                        "down. Leave out any title with skip=, or try delimiter=space.",
                        reader->name);
        }
    }
    reader->reading->decided.delimiter = dialect->delimiter;
    reader->reading->decided.is_fixed = dialect->fixed.count > 0;
    reader->reading->decided.merges_tabs = dialect->merges_tabs;
    if (dialect->merges_tabs && !options->merges_tabs) {
        reader_note(reader,
                    "Doubled tabs were taken as one, which gives every row the same number of "
                    "values (delimiter=tab reads an empty cell between them).");
    }
    return STATUS_OK;
}

/* A title has had a say in where fixed columns are, which it will not have when it is skipped. */
static Status read_below_title(const Reader *reader, const Source *source, const Layout *layout) {
    ReadOptions options = *reader->options;
    options.skip = (Extent){true, layout->skipped_lines};
    Reader below = *reader;
    below.options = &options;
    note_title(reader, layout);
    return delimited_read(&below, source, NULL);
}

static Status read_word_vectors(const Reader *reader, const Source *source) {
    ReadOptions options = *reader->options;
    options.skip = (Extent){true, 1};
    options.header = (Extent){true, 0};
    options.delimiter = ' ';
    options.ignores_quotes = true;
    Reader below = *reader;
    below.options = &options;
    reader->reading->decided.ignores_quotes = true;
    reader_note(reader, "The first line counts words and dimensions, as word2vec writes it, and "
                        "was left out (skip=0 keeps it). The words are in V1.");
    return delimited_read(&below, source, NULL);
}

static Status find_commented_names(const Reader *reader, Excerpt *excerpt, Arena *arena) {
    const ReadOptions *options = reader->options;
    const bool is_found = (options->header_is_comment || !options->header.known) &&
                          comment_take_names(excerpt, options->header_is_comment, arena);
    reader->reading->decided.header_is_comment = is_found;
    TRY(arena_check(arena, &reader->task->error));
    if (options->header_is_comment && !is_found) {
        return FAIL(&reader->task->error,
                    "%s does not begin with a comment that names each column, such as \"# a b c\". "
                    "Leave out header=comment.",
                    reader->name);
    }
    return STATUS_OK;
}

Status delimited_read(const Reader *reader, const Source *source, const SheetShape *sheet) {
    SCRATCH(scratch);
    WINDOW(window);
    Error *error = &reader->task->error;
    Head head;
    TRY(excerpt_head(reader, source, window, &head));
    if (sheet == NULL && !reader->options->skip.known && !reader->options->header.known &&
        word_vectors_detect(&head, scratch)) {
        return read_word_vectors(reader, source);
    }

    Dialect dialect = {
        .delimiter = ',', .sheet_width = sheet != NULL ? sheet->width : 0, .sheet = sheet};
    if (sheet == NULL) {
        TRY(choose_delimiter(reader, &head, scratch, &dialect));
    } else {
        reader->reading->decided.delimiter = '\0';
    }

    Excerpt excerpt;
    TRY(excerpt_parse(&head, &dialect, scratch, &excerpt, error));
    if (excerpt.count == 0) {
        TRY(check_quotes_above(reader, source, &dialect, &head, source->size));
        return FAIL(error, "%s has no table %s. Check that it is the right file.", reader->name,
                    head.first_line > 1 ? "below the lines that skip= leaves out"
                    : head.is_complete  ? "in it: it is empty"
                                        : "in its first lines (skip= looks further down)");
    }
    if (sheet == NULL) {
        TRY(find_commented_names(reader, &excerpt, scratch));
    }
    const Layout layout = layout_decide(&excerpt, &head, &dialect, reader->options);
    if (dialect.fixed.count > 0 && layout.skipped_records > 0) {
        return read_below_title(reader, source, &layout);
    }
    const size_t offset =
        head.offset + lines_skip(head.text, head.size, layout.data_line - head.first_line);
    TRY(check_quotes_above(reader, source, &dialect, &head, offset));
    TRY(check_header(reader, &layout));
    report_layout(reader, &layout);
    return read_body(reader, source, &head, &excerpt, &dialect, &layout, offset);
}
