#include "placing.h"

#include "base/file.h"
#include "base/limits.h"
#include "base/path.h"
#include "base/text.h"
#include "session/space.h"
#include "writeup/prose.h"

#include <xxhash.h>

static Status take_file(Call *call, Placing *placing) {
    SCRATCH(scratch);
    const char *path = call_text(call, "fit");
    Bytes bytes;
    placing->source = path_name(path);
    TRY(file_read(path, LIMIT_MODEL_BYTES, scratch, &bytes, call->error));
    const Status status = pipeline_read(call->language, bytes.data, bytes.size, call->arena,
                                        &placing->pipeline, call->task);
    if (status == STATUS_FAILED) {
        error_prefix(call->error, "%s: ", placing->source);
    }
    TRY(status);
    if (!call_settle_checksum(call, XXH3_64bits(bytes.data, bytes.size))) {
        report_warn(call->report,
                    "%s has changed since the script was saved (its checksum differs), so the "
                    "results may too.",
                    placing->source);
    }
    return STATUS_OK;
}

static Status take_result(Call *call, Placing *placing) {
    if (call_has(call, "checksum")) {
        return FAIL(call->error, "checksum= is for a saved model. Leave it out.");
    }
    TRY(results_require(call->state, call_text(call, "fit"), &placing->fit, call->error));
    const Result *fit = placing->fit;
    placing->source = fit->name;
    arena_hold(call->arena, fit->arena);
    for (size_t index = 0; index < fit->listing.count; index++) {
        listing_add(&call->listing, fit->listing.items[index], call->arena);
    }

    /* The fit is no subject: fitting afresh to these rows must not make their placing stale. */
    const bool is_other_table = fit->dataset != call->state->dataset->serial;
    if (is_other_table || fit->kept != call->state->kept->fingerprint) {
        call->facts.checks |= CHECK_REPLICATION;
        call->facts.subjects[0] = fit->serial;
    }
    call->departs = is_other_table && !fit->is_as_saved;
    return pipeline_of_result(call, fit, call->arena, &placing->pipeline);
}

/* The result goes stale with the columns that the steps read, though it shows others. */
static void note_reads(Call *call, const Placing *placing) {
    const Table *table = &call->state->dataset->table;
    const TextList needs = placing->pipeline.needs;
    for (size_t index = 0; placing->steps_run.count > 0 && index < needs.count; index++) {
        const size_t position = table_position(table, needs.items[index]);
        if (position < table->column_count) {
            result_add_read(call->result, table->columns[position]);
        }
    }
}

static const char *rows_words(const Sample *sample, Arena *arena) {
    return text_count(arena, (size_t)round(sample_total(sample)), "row");
}

static const char *preparation_words(const Features *features, Arena *arena) {
    const Sample *sample = &features->sample;
    const char *words =
        space_preparation_words(features->transform.kind, features->scaling.kind, arena);
    if (!sample_has_nominal(sample) || features->scaling.kind == SCALE_GOWER) {
        return words;
    }
    for (size_t column = 0; column < sample->matrix.columns; column++) {
        if (sample_kind(sample, column) != FEATURE_NOMINAL) {
            return arena_format(arena, "the numbers %s", words);
        }
    }
    return "as categories";
}

/* A fit to other rows is stale, and so in no write-up of its own. Its method is told here. */
static void describe_first_sample(Call *call, const Result *fit) {
    const Features *features = fit->space.features;
    const Space space = space_of_features(features, call->arena);
    report_prose(
        call->report, PROSE_ANALYSIS,
        "A solution had first been obtained in another sample of %s, from %s (%s), as follows.",
        rows_words(&features->sample, call->arena),
        prose_names(call->arena, space_feature_names(&space, call->arena),
                    sample_feature_count(&features->sample)),
        preparation_words(features, call->arena));
    for (const Prose *prose = fit->report->prose;
         prose < fit->report->prose + fit->report->prose_count; prose++) {
        if (prose->section == PROSE_ANALYSIS || prose->section == PROSE_DEFINITION ||
            prose->section == PROSE_REFERENCE) {
            report_prose(call->report, prose->section, "%s", prose->marked);
        }
    }
}

static void describe_saved(Call *call, const Placing *placing) {
    const Pipeline *pipeline = &placing->pipeline;
    const Features *features = placing->space.features;
    const ColumnList columns = space_source_columns(placing->state, features, call->arena);
    const char *reduction =
        pipeline->model_count > 1
            ? arena_format(call->arena, ", reduced to %s",
                           prose_count(call->arena, pipeline_last(pipeline)->inputs, "dimension"))
            : "";
    report_prose(
        call->report, PROSE_ANALYSIS,
        "The %s solution saved as %s had first been obtained in a sample of %s, from %s (%s)%s.",
        mention_text(call->arena, pipeline->method), mention_text(call->arena, placing->source),
        text_count(call->arena, pipeline->rows, "row"), prose_columns(call->arena, &columns),
        preparation_words(features, call->arena), reduction);
}

static void write_up(Call *call, const Placing *placing) {
    Arena *arena = call->arena;
    const Result *fit = placing->fit;
    const Features *features = placing->space.features;
    const size_t incomplete =
        call_rows(call).count - features->weightless_rows - features->sample.matrix.rows;
    const bool earlier = fit == NULL || results_staleness(call->state, fit) != NULL;
    if (fit == NULL) {
        describe_saved(call, placing);
    } else if (earlier) {
        describe_first_sample(call, fit);
    }
    const char *subject = fit == NULL ? arena_format(arena, "The solution in %s",
                                                     mention_text(arena, placing->source))
                          : earlier   ? "That solution"
                                      : prose_capitalised(arena, prose_solution(arena, fit));
    report_prose(call->report, PROSE_ANALYSIS,
                 "%s was applied to the present %s%s without refitting, keeping its own scaling.",
                 subject, rows_words(&features->sample, arena),
                 incomplete > 0 ? arena_format(arena, " (after deleting %s with a missing value)",
                                               prose_count(arena, incomplete, "row"))
                                : "");
    if (features->weighting.column != NULL) {
        report_prose(call->report, PROSE_ANALYSIS, "The rows that it placed were weighted by %s.",
                     mention_column(arena, features->weighting.column));
    }
}

static void say_placed(Call *call, const Placing *placing) {
    Arena *arena = call->arena;
    const Result *fit = placing->fit;
    const char *by = fit == NULL ? arena_format(arena, "%s (%s)", placing->source,
                                                mention_text(arena, placing->pipeline.method))
                     : result_is_clustering(fit)
                         ? mention_column_as(arena, result_labels(fit), prose_solution(arena, fit))
                         : fit->name;
    report_say(call->report, "Placed %s by %s, as it was fitted and scaled on %s.",
               rows_words(&placing->space.sample, arena), by,
               text_count(arena, placing->pipeline.rows, "row"));
}

static Status run(Call *call) {
    Placing placing = {.state = call->state};
    if (arguments_find(&call->arguments, "fit")->is_path) {
        TRY(take_file(call, &placing));
        TRY(placing_prepare(call, &placing));
    } else {
        TRY(take_result(call, &placing));
    }
    TRY(placing_find_space(call, &placing));

    say_placed(call, &placing);
    write_up(call, &placing);
    TRY(placing_place(call, &placing));
    TRY(placing_compare(call, &placing));
    note_reads(call, &placing);

    const Result *fit = placing.fit;
    report_count(call->report, "rows", placing.space.sample.matrix.rows);
    report_texts(call->report, "steps", placing.steps_run.items, placing.steps_run.count);
    for (size_t index = 0; index < placing.steps_run.count; index++) {
        report_aside(call->report, "%s", placing.steps_told[index]);
    }
    if (placing.space.features->incomplete_rows > 0 &&
        placing.pipeline.preparation.missing == MISSING_DROP) {
        report_aside(call->report,
                     "To place incomplete rows too, fit again after use missing=median.");
    }
    if (fit != NULL && result_is_clustering(fit)) {
        report_aside(
            call->report,
            "To see whether the solution replicates, run %s on these rows, then compare %s %s.",
            fit->verb, call->result->name, fit->verb);
    }
    return STATUS_OK;
}

const Command command_apply = {
    .name = "apply",
    .menu = MENU_JUDGE,
    .question = QUESTION_NEW_ROWS,
    .topic = {.heading = "An earlier solution applied", .method = "applied"},
    .summary = "Place other rows by an earlier or saved fit",
    .help = "Places the present rows by a reduction, a clustering or outliers, with that fit's own "
            "scaling and without refitting. The fit is an earlier result, or a file that export "
            "FILE.model saved, whose steps first prepare the features; if they group, pivot or "
            "transpose, the new table takes the place of this one. Each row gets its distance or "
            "probability, and a warning tells when the rows do not look like those of the fit.",
    .example = "kmeans k=3; filter sex == \"female\"; apply kmeans",
    .keys = "rows, sizes, weighted_sizes, flagged, threshold, noise, top, scores, drifted, steps",
    .options =
        (const Option[]){
            {"fit", OPTION_FIT, "The result or the saved model to place the rows by",
             .positional = true, .required = true, .choices = CHOICES(PIPELINE_ENDING)},
            {"steps", OPTION_CHOICE, "Run a saved model's steps; by default yes",
             .choices = CHOICES("yes", "no")},
            {"filters", OPTION_CHOICE, "Run the filters among those steps; by default yes",
             .choices = CHOICES("yes", "no")},
            {"checksum", OPTION_TEXT,
             "Warn unless the model has this checksum, as scripts note it"},
            OPTION_AS,
            {0},
        },
    .role = ROLE_PLACING,
    .takes = TAKES_WEIGHTS,
    .run = run,
};
