/* One cluster's rows and their mean on a radar, in the columns' own units. */
#include "members_radar.h"

#include "base/macros.h"
#include "base/text.h"
#include "commands/scatter.h"
#include "plot/charts.h"

enum {
    MOST_MEMBERS = 40,
    FEWEST_SPOKES = 3,
};

/* The profile's columns of numbers, which leaves out its categories. */
static Status find_spokes(const PlotRequest *request, const Profile *profile, Arena *arena,
                          ColumnList *columns, RadarMembers *radar) {
    const Column **found = ARENA_ARRAY(arena, const Column *, profile->means.columns);
    const char **names = ARENA_ARRAY(arena, const char *, profile->means.columns);
    double *means = ARENA_ARRAY(arena, double, profile->means.columns);
    TRY(arena_check(arena, &request->task->error));

    size_t count = 0;
    for (size_t index = 0; index < profile->means.columns; index++) {
        const size_t position = table_position(request->table, profile->names[index]);
        if (position < request->table->column_count &&
            request->table->columns[position]->numbers != NULL) {
            found[count] = request->table->columns[position];
            names[count] = profile->names[index];
            means[count++] = matrix_row(&profile->means, request->cluster - 1)[index];
        }
    }
    if (count < FEWEST_SPOKES) {
        return FAIL(&request->task->error,
                    "A radar of members needs three columns of numbers. Try plot box.");
    }
    *columns = (ColumnList){count, found};
    *radar = (RadarMembers){.spokes = count, .names = names, .means = means};
    return STATUS_OK;
}

static void find_ranges(const ColumnList *columns, RowSet rows, PlotBand *ranges) {
    for (size_t spoke = 0; spoke < columns->count; spoke++) {
        ranges[spoke] = (PlotBand){HUGE_VAL, -HUGE_VAL};
        for (size_t index = 0; index < rows.count; index++) {
            const double value = columns->columns[spoke]->numbers[rows.rows[index]];
            ranges[spoke].low = value < ranges[spoke].low ? value : ranges[spoke].low;
            ranges[spoke].high = value > ranges[spoke].high ? value : ranges[spoke].high;
        }
    }
}

/* The kept rows that `labels` gives this name. */
static Status find_members(const PlotRequest *request, const Column *labels, const char *name,
                           Arena *arena, RowSet *members) {
    const RowSet kept = request->state->kept->rows;
    PlotPoints points = {.count = kept.count, .rows = kept.rows};
    uint32_t *rows = ARENA_ARRAY(arena, uint32_t, kept.count);
    TRY(arena_check(arena, &request->task->error));
    TRY(scatter_colour(request, labels, &(Figure){.arena = arena}, &points));

    size_t group = points.groups.count;
    while (group > 0 && !text_equal(points.groups.names[group], name)) {
        group--;
    }
    size_t count = 0;
    for (size_t index = 0; group > 0 && index < kept.count; index++) {
        rows[count] = kept.rows[index];
        count += (size_t)points.groups.labels[index] == group;
    }
    *members = (RowSet){count, rows};
    return STATUS_OK;
}

Status members_radar_draw(const PlotRequest *request, const Profile *profile, const Column *labels,
                          const char *name, Figure *figure) {
    SCRATCH(scratch);
    ColumnList columns;
    RadarMembers radar;
    RowSet members;
    TRY(find_spokes(request, profile, scratch, &columns, &radar));
    TRY(find_members(request, labels, name, scratch, &members));
    const Matrix values =
        matrix_create(scratch, size_min(members.count, MOST_MEMBERS), columns.count);
    PlotBand *ranges = ARENA_ARRAY(scratch, PlotBand, columns.count);
    TRY(arena_check(scratch, &request->task->error));

    find_ranges(&columns, request->state->kept->rows, ranges);
    for (size_t member = 0; member < values.rows; member++) {
        const uint32_t row = members.rows[(2 * member + 1) * members.count / (2 * values.rows)];
        for (size_t spoke = 0; spoke < columns.count; spoke++) {
            matrix_row(&values, member)[spoke] = columns.columns[spoke]->numbers[row];
        }
    }
    radar.ranges = ranges;
    radar.members = values.values;
    radar.member_count = values.rows;
    radar.group = request->cluster;

    figure->title = arena_format(figure->arena, "Cluster %s: the means of its %s", name,
                                 text_count(scratch, members.count, "row"));
    chart_radar_members(figure, &radar);
    return arena_check(figure->arena, &request->task->error);
}
