#include "base/limits.h"
#include "base/macros.h"
#include "base/text.h"
#include "shell/call.h"
#include "table/simulation.h"
#include "writeup/prose.h"

enum {
    COLUMNS_PER_FACTOR = 4,
};

/* A kind's defaults; 0 where it has no use for the option. */
typedef struct Usual {
    size_t columns;
    size_t k;
    double separation;
} Usual;

static const Usual usuals[] = {
    [SIMULATION_NOISE] = {4, 0, 0},  [SIMULATION_FACTOR] = {6, 1, 0},
    [SIMULATION_BLOBS] = {4, 3, 6},  [SIMULATION_MOONS] = {2, 0, 10},
    [SIMULATION_RINGS] = {2, 2, 10}, [SIMULATION_LIKERT] = {6, 1, 0},
};

static double settle(Call *call, const char *option, double usual) {
    if (usual == 0) {
        if (call_given(call, option)) {
            report_warn(call->report, "%s= has no effect on %s.", option, call_text(call, "kind"));
        }
        return 0;
    }
    if (!call_has(call, option)) {
        call_settle_number(call, option, usual);
    }
    return call_number(call, option);
}

static Status read_simulation(Call *call, Simulation *simulation) {
    const SimulationKind kind = (SimulationKind)call_choice(call, "kind");
    const bool has_factors = kind == SIMULATION_FACTOR || kind == SIMULATION_LIKERT;
    const bool is_plane = kind == SIMULATION_MOONS || kind == SIMULATION_RINGS;
    const size_t k = size_max((size_t)settle(call, "k", (double)usuals[kind].k), 1);
    const size_t columns = size_max(usuals[kind].columns, has_factors ? COLUMNS_PER_FACTOR * k : 0);
    *simulation = (Simulation){
        .kind = kind,
        .rows = call_size(call, "n"),
        .columns = (size_t)settle(call, "p", (double)columns),
        .k = kind == SIMULATION_MOONS ? 2 : k,
        .separation = settle(call, "separation", usuals[kind].separation),
        .seed = call_seed(call),
    };

    const size_t least_columns = is_plane ? 2 : has_factors ? k : 1;
    if (simulation->columns < least_columns) {
        return FAIL(call->error, "p must be at least %zu, to hold the %s.", least_columns,
                    has_factors ? text_count(call->arena, k, "factor") : call_text(call, "kind"));
    }
    if (simulation->rows < simulation_groups(simulation)) {
        return FAIL(call->error, "n must be at least %zu, to give every group a row.",
                    simulation->k);
    }
    return STATUS_OK;
}

static const char *describe_truth(const Simulation *simulation, Arena *arena) {
    const char *factors = text_count(arena, simulation->k, "independent factor");
    const NumberText gap = number_exact(simulation->separation);
    switch (simulation->kind) {
    case SIMULATION_NOISE:
        return "independent normal noise, without groups";
    case SIMULATION_FACTOR:
        return arena_format(arena, "one normal population with %s, without groups", factors);
    case SIMULATION_LIKERT:
        return arena_format(arena, "answers from 1 to 5 by one population with %s, without groups",
                            factors);
    case SIMULATION_BLOBS:
        if (simulation->k == 1) {
            return "one round normal population, without groups";
        }
        return arena_format(arena, "%s, with neighbouring centres %s SDs apart",
                            text_count(arena, simulation->k, "round normal group"), gap.text);
    case SIMULATION_MOONS:
        return arena_format(arena, "two interlocking half moons, %s SDs of noise apart", gap.text);
    default:
        return arena_format(arena, "%s, %s SDs of noise apart",
                            text_count(arena, simulation->k, "concentric ring"), gap.text);
    }
}

static Status run(Call *call) {
    Simulation simulation;
    Table table;
    TRY(read_simulation(call, &simulation));
    TRY(simulation_make(&simulation, call->arena, &table, call->task));
    state_open(call->state, arena_format(call->arena, "simulated %s", call_text(call, "kind")),
               &table, NULL);

    const ColumnList columns = {table.column_count, table.columns};
    const char **names = column_list_names(call->arena, &columns);
    TRY(arena_check(call->arena, call->error));
    const char *rows = text_count(call->arena, table.rows, "row");
    const char *truth = describe_truth(&simulation, call->arena);

    report_count(call->report, "rows", table.rows);
    report_texts(call->report, "names", names, columns.count);
    report_say(call->report, "Simulated %s of %s: %s.", rows,
               text_count(call->arena, simulation.columns, "column"), truth);
    report_aside(call->report, "The text column group holds the truth, and is not a feature.");
    report_prose(call->report, PROSE_DATA, "The data were %s of %s, simulated with seed %zu as %s.",
                 rows, prose_count(call->arena, simulation.columns, "variable"),
                 (size_t)simulation.seed, truth);
    return STATUS_OK;
}

const Command command_simulate = {
    .name = "simulate",
    .menu = MENU_DATA,
    .question = QUESTION_SOURCE,
    .summary = "Make up data whose truth is known",
    .help = "Replaces the table with made-up data, to see what a method does when the answer is "
            "known. Blobs, moons and rings have groups; noise, factor and likert have none. The "
            "true group is in the text column group, for compare and for color=.",
    .example = "simulate blobs n=300 k=4 separation=5",
    .keys = "rows, names",
    .options =
        (const Option[]){
            {"kind", OPTION_CHOICE, "What to make", .positional = true, .required = true,
             .choices = CHOICES("noise", "factor", "blobs", "moons", "rings", "likert")},
            {"n", OPTION_INTEGER, "Rows", "500", .least = 1, .most = LIMIT_ROWS, .step = 100},
            {"p", OPTION_INTEGER, "Columns", .least = 1, .most = LIMIT_COLUMNS - 1},
            {"k", OPTION_INTEGER, "Blobs or rings; for factor and likert, factors", .least = 1,
             .most = LIMIT_CLUSTERS},
            {"separation", OPTION_NUMBER, "How far apart the groups are, in SDs of their noise",
             .most = 1e6, .step = 0.5},
            OPTION_SEED,
            {0},
        },
    .works_without_data = true,
    .run = run,
};
