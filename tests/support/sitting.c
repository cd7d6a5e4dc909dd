#include "support/sitting.h"

#include "commands/list.h"
#include "session/results.h"
#include "session/script.h"

#include <poll.h>
#include <string.h>
#include <xxhash.h>

Engine *sitting_start(size_t threads) {
    const EngineOptions options = {.settings = {.threads = threads}, .draws_view = true};
    Engine *engine;
    Error error;
    lab_folder();
    assert_ok(engine_create(commands_language(), &options, &engine, &error), &error);
    return engine;
}

Ending sitting_try(Engine *engine, const char *text) {
    Ending ending = {0};
    ending.status =
        engine_submit(engine, &(Submission){.text = text, .folder = lab_folder()}, &ending.error);
    while (engine_is_busy(engine)) {
        const Outcome *outcome = engine_next(engine);
        if (outcome != NULL) {
            ending.status = outcome->status;
            ending.lacks_view = outcome->figure_problem != NULL;
            error_set(&ending.error, "%s", outcome->message ?: outcome->figure_problem ?: "");
        } else if (engine_is_busy(engine)) {
            poll(&(struct pollfd){.fd = engine_descriptor(engine), .events = POLLIN}, 1, -1);
        }
    }
    return ending;
}

void sitting_run(Engine *engine, const char *text) {
    const Ending ending = sitting_try(engine, text);
    if (ending.status != STATUS_OK) {
        check_fail(__FILE__, __LINE__, "%s\n%s", text, ending.error.message);
    }
}

static void mix(uint64_t *hash, const void *bytes, size_t size) {
    *hash = XXH3_64bits_withSeed(bytes, size, *hash);
}

static void mix_text(uint64_t *hash, const char *text) {
    mix(hash, text ?: "(none)", strlen(text ?: "(none)"));
}

static void mix_value(uint64_t *hash, const Value *value) {
    mix_text(hash, value->key);
    if (value->kind == VALUE_NUMBER) {
        mix(hash, &value->number, sizeof value->number);
    } else if (value->kind == VALUE_TRUTH) {
        mix(hash, &value->truth, sizeof value->truth);
    } else if (value->kind == VALUE_TEXT) {
        mix_text(hash, value->text);
    } else if (value->kind == VALUE_NUMBERS) {
        mix(hash, value->numbers, value->count * sizeof *value->numbers);
    } else {
        for (size_t index = 0; index < value->count; index++) {
            mix_value(hash, &value->items[index]);
        }
    }
}

static void mix_grid(uint64_t *hash, const Grid *grid) {
    for (size_t index = 0; index < grid->column_count; index++) {
        mix_text(hash, grid->columns[index].heading);
    }
    for (size_t index = 0; index < grid->cell_count; index++) {
        mix_text(hash, grid->cells[index].text);
        mix(hash, &grid->cells[index].number, sizeof(double));
    }
}

static void mix_report(uint64_t *hash, const Report *report) {
    mix_value(hash,
              &(Value){.kind = VALUE_LIST, .count = report->value_count, .items = report->values});
    for (size_t index = 0; index < report->block_count; index++) {
        const Block *block = &report->blocks[index];
        if (block->kind == BLOCK_GRID) {
            mix_grid(hash, block->grid);
        } else if (block->kind != BLOCK_FIGURE && block->kind != BLOCK_CARD) {
            mix_text(hash, block->text);
        }
    }
    for (size_t index = 0; index < report->warning_count; index++) {
        mix_text(hash, report->warnings[index]);
    }
    for (size_t index = 0; index < report->prose_count; index++) {
        mix_text(hash, report->prose[index].marked);
    }
}

static void mix_column(uint64_t *hash, const Column *column) {
    mix_text(hash, column->name);
    mix_text(hash, column->description);
    if (column->numbers != NULL) {
        mix(hash, column->numbers, column->rows * sizeof *column->numbers);
    }
    for (size_t row = 0; column->numbers == NULL && row < column->rows; row++) {
        mix_text(hash, column->levels[column->codes[row]]);
    }
    for (size_t index = 0; index < column->label_count; index++) {
        mix_text(hash, column->labels[index].text);
    }
}

uint64_t sitting_state_fingerprint(const Engine *engine) {
    const Session *session = engine_session(engine);
    const State *state = session->state;
    SCRATCH(scratch);
    BUFFER(script);
    uint64_t hash = 0;
    script_write(script, &session->history, NULL);
    mix_text(&hash, buffer_text(script));
    if (state->dataset == NULL) {
        return hash;
    }

    const Table table = state_table(state, scratch);
    mix(&hash, state->kept->rows.rows, state->kept->rows.count * sizeof(uint32_t));
    for (size_t index = 0; index < table.column_count; index++) {
        mix_column(&hash, table.columns[index]);
    }
    for (size_t index = 0; index < state->result_count; index++) {
        mix_report(&hash, state->results[index].result->report);
        mix_text(&hash, results_staleness(state, state->results[index].result));
    }
    return hash;
}

uint64_t sitting_report_fingerprint(const Engine *engine) {
    uint64_t hash = 0;
    mix_report(&hash, engine_session(engine)->last_report);
    return hash;
}
