/* export FILE.model: finding the steps behind a fit's features, and saying what the file holds. */
#include "format.h"

#include "base/path.h"
#include "base/text.h"
#include "table/dictionary.h"

#include <string.h>

enum {
    NAMES_SHOWN = 6,
    WIDEST_STEP = 76,
};

/* What is known while the history is walked back from a fit. Columns go by name. */
typedef struct Trace {
    Arena *arena;
    Dictionary *names;
    bool *is_wanted; /* by code: as the column then was, it is read by something later */
    size_t code_count;

    const char **steps; /* from the last back */
    size_t step_count;
    const char **foreign; /* columns made by what cannot be repeated, such as a join */
    size_t foreign_count;

    const Facts *reshaping; /* the earliest so far */
    size_t filters_taken;
    bool names_people;
} Trace;

static void want(Trace *trace, const char *name) {
    const uint32_t code = dictionary_add(trace->names, name, strlen(name));
    while (trace->code_count <= code && trace->arena->refused_size == 0) {
        ARENA_APPEND(trace->arena, trace->is_wanted, trace->code_count, false);
    }
    if (code < trace->code_count) {
        trace->is_wanted[code] = true;
    }
}

/* Whether the step made a column that is wanted, which before that step it is no longer. */
static bool supplies(Trace *trace, const Repeat *repeat) {
    bool supplied = false;
    for (size_t index = 0; index < repeat->makes.count; index++) {
        const char *name = repeat->makes.items[index];
        const uint32_t code = dictionary_find(trace->names, name, strlen(name));
        if (code < trace->code_count && trace->is_wanted[code]) {
            supplied = true;
            trace->is_wanted[code] = false;
            if (repeat->statements.count == 0) {
                ARENA_APPEND(trace->arena, trace->foreign, trace->foreign_count, name);
            }
        }
    }
    return supplied;
}

/* A filter before a reshaping decides what the new rows hold. A later one only chose the rows of
 * this fit. */
static bool is_needed(Trace *trace, const Facts *facts) {
    if (facts->reshapes) {
        for (size_t code = 0; code < trace->code_count; code++) {
            trace->is_wanted[code] = false;
        }
        trace->reshaping = facts;
        trace->filters_taken = 0;
        return true;
    }
    if (facts->filter != NULL) {
        return trace->reshaping != NULL &&
               facts_take_filter(trace->reshaping, facts, &trace->filters_taken);
    }
    return supplies(trace, &facts->repeat);
}

static void take_step(Trace *trace, const Facts *facts) {
    const Repeat *repeat = &facts->repeat;
    for (size_t index = repeat->statements.count; index-- > 0;) {
        const char *plain = mention_plain(trace->arena, repeat->statements.items[index]);
        trace->names_people |= plain != repeat->statements.items[index];
        ARENA_APPEND(trace->arena, trace->steps, trace->step_count, plain);
    }
    for (size_t index = 0; index < repeat->reads.count; index++) {
        want(trace, repeat->reads.items[index]);
    }
    trace->names_people |= repeat->statements.count > 0 && facts->marked_line.head != NULL;
}

static const Result *first_fit(const Result *fit) {
    while (fit->space.on != NULL) {
        fit = fit->space.on;
    }
    return fit;
}

static void walk_back(const History *history, const Result *fit, Trace *trace) {
    for (size_t index = history->count; index-- > 0;) {
        const Step *step = &history->steps[index];
        if (step->facts.serials_before >= fit->serial || step->twin) {
            continue;
        }
        if (step->facts.opens_table) {
            return;
        }
        if (is_needed(trace, &step->facts)) {
            take_step(trace, &step->facts);
        }
    }
}

static Status find_steps(Call *call, const Result *fit, Trace *trace, Pipeline *pipeline) {
    for (size_t index = 0; index < pipeline->feature_count; index++) {
        want(trace, pipeline->features[index].column);
    }
    TRY(arena_check(trace->arena, call->error));
    walk_back(&call->session->history, first_fit(fit), trace);

    const char **steps = ARENA_ARRAY(trace->arena, const char *, trace->step_count);
    const char **needs = ARENA_ARRAY(trace->arena, const char *, trace->code_count);
    TRY(arena_check(trace->arena, call->error));
    for (size_t index = 0; index < trace->step_count; index++) {
        steps[index] = trace->steps[trace->step_count - 1 - index];
    }
    pipeline->steps = (TextList){trace->step_count, steps};
    pipeline->needs = (TextList){0, needs};
    for (size_t code = 1; code < trace->code_count; code++) {
        if (trace->is_wanted[code]) {
            needs[pipeline->needs.count++] = trace->names->texts[code];
        }
    }
    return STATUS_OK;
}

/* It gives a column's values a name, and writes none. */
static bool is_renaming(const Facts *facts) {
    const Repeat *repeat = &facts->repeat;
    return !facts->writes_columns && repeat->statements.count == 1 && repeat->reads.count == 1 &&
           repeat->makes.count == 1;
}

/* Whether any feature took the name. Two different ones never share it. */
static bool rename_features(const char *old, const char *new, PipelineFeature *features,
                            size_t count) {
    for (size_t index = 0; index < count; index++) {
        if (text_equal(features[index].column, new)) {
            return false;
        }
    }
    bool renamed = false;
    for (size_t index = 0; index < count; index++) {
        if (text_equal(features[index].column, old)) {
            features[index].column = new;
            renamed = true;
        }
    }
    return renamed;
}

/* Features that were renamed since the fit go by their present names. The renamings become the last
 * steps, so that data with the old names serve too. */
static Status follow_renamings(Call *call, const Result *fit, Arena *arena, Pipeline *pipeline) {
    const History *history = &call->session->history;
    const size_t count = pipeline->feature_count;
    PipelineFeature *features = ARENA_COPY(arena, PipelineFeature, pipeline->features, count);
    const char **steps = ARENA_ARRAY(arena, const char *, pipeline->steps.count + history->count);
    TRY(arena_check(arena, call->error));
    memcpy(steps, pipeline->steps.items, pipeline->steps.count * sizeof *steps);
    pipeline->features = features;
    pipeline->steps.items = steps;

    for (const Step *step = history->steps; step < history->steps + history->count; step++) {
        const Facts *facts = &step->facts;
        const Repeat *repeat = &facts->repeat;
        if (facts->serials_before < fit->serial) {
            continue;
        }
        if (facts->opens_table || facts->reshapes) {
            break;
        }
        if (is_renaming(facts) &&
            rename_features(repeat->reads.items[0], repeat->makes.items[0], features, count)) {
            steps[pipeline->steps.count++] = repeat->statements.items[0];
        }
    }
    return STATUS_OK;
}

static void warn_of_missing(Call *call, const Result *fit, const Trace *trace) {
    if (trace->foreign_count > 0) {
        report_warn(
            call->report,
            "The model cannot make %s by itself. Before applying it, give the new data "
            "such a column, by the same commands.",
            text_list(call->arena, trace->foreign, trace->foreign_count, "or", NAMES_SHOWN));
    }
    const ColumnList *columns = &fit->space.features->columns;
    for (size_t index = 0; index < columns->count; index++) {
        if (lineage_is_fitted(columns->columns[index])) {
            report_warn(call->report,
                        "The feature %s comes from another result, which is not saved with this "
                        "one. Fit with on= instead, or save both and apply that first, with as=.",
                        columns->columns[index]->name);
            break;
        }
    }
    if (trace->names_people) {
        report_warn(call->report, "One of the saved steps spells out values that name people.");
    }
}

static void tell(Call *call, const Pipeline *pipeline, const char *path) {
    Arena *arena = call->arena;
    Report *report = call->report;
    const char *disclosure = format_disclosure(pipeline, arena);
    report_count(report, "rows", pipeline->rows);
    if (model_is_clustering(pipeline_last(pipeline))) {
        report_sizes(report, "sizes", pipeline->sizes + 1, pipeline_last(pipeline)->outputs);
    }
    report_text(report, "file", path);
    report_texts(report, "names", pipeline->needs.items, pipeline->needs.count);
    report_texts(report, "steps", pipeline->steps.items, pipeline->steps.count);
    report_value(report, value_truth("holds_rows", disclosure != NULL));

    report_say(report, "Saved %s, as fitted to %s, in %s.%s", pipeline->name,
               text_count(arena, pipeline->rows, "row"), path_shown(arena, path),
               disclosure == NULL ? " It holds summaries, and none of those rows." : "");
    if (disclosure != NULL) {
        report_warn(report, "The file holds %s. Share it only as you would the data.", disclosure);
    }
    report_say(report, "New data need %s%s",
               text_list(arena, pipeline->needs.items, pipeline->needs.count, "and", NAMES_SHOWN),
               pipeline->steps.count > 0 ? ", which apply will prepare with:" : ".");
    for (size_t index = 0; index < pipeline->steps.count; index++) {
        BUFFER(line);
        buffer_add(line, "  ");
        text_add_fitted(line, pipeline->steps.items[index], WIDEST_STEP, false);
        report_verbatim(report, buffer_keep(line, arena));
    }
}

static bool has_model(const Result *result) {
    return result->model.type != NULL;
}

static Status choose_fit(Call *call, const Result **fit) {
    if (call_has(call, "columns") || call_has(call, "table")) {
        return FAIL(call->error, "A model is saved whole. Name only the file and of=RESULT.");
    }
    if (call_has(call, "of")) {
        TRY(results_require(call->state, call_text(call, "of"), fit, call->error));
    } else if ((*fit = results_latest(call->state, has_model)) == NULL) {
        return FAIL(call->error, "There is no fit to save yet. Run one first, such as kmeans.");
    }
    if ((*fit)->twin) {
        return FAIL(call->error, "%s was fitted to twin data. Fit it to the real ones.",
                    (*fit)->name);
    }
    call_settle_text(call, "of", (*fit)->name);
    return STATUS_OK;
}

Status pipeline_export(Call *call) {
    SCRATCH(scratch);
    DICTIONARY(names, scratch);
    const char *path = call_text(call, "file");
    const Result *fit;
    Pipeline pipeline;
    Trace trace = {scratch, names};
    TRY(choose_fit(call, &fit));
    TRY(pipeline_of_result(call, fit, scratch, &pipeline));
    TRY(find_steps(call, fit, &trace, &pipeline));
    TRY(follow_renamings(call, first_fit(fit), scratch, &pipeline));

    TRY(pipeline_write(&pipeline, path, call->task));
    tell(call, &pipeline, path);
    warn_of_missing(call, fit, &trace);
    return STATUS_OK;
}
