/* A line for each class, with 95% intervals. */
#include "base/elementary.h"
#include "base/macros.h"
#include "base/text.h"
#include "latent.h"
#include "num/distribution.h"

#include <math.h>

enum {
    MOST_LETTERS_ACROSS = 72, /* of names, each as long as the longest; more go down the side */
};

/* The share of the room between two names over which the classes stand side by side. */
static const double DODGE = 0.3;

/* A probability's interval is made on the logit scale, so that it stays between 0 and 1. */
static double limit_of(const LatentProfiles *profiles, size_t cell, double side) {
    const double value = profiles->values.values[cell];
    const double reach = side * DISTRIBUTION_NORMAL_975 * profiles->errors.values[cell];
    if (!profiles->are_probabilities) {
        return value + reach;
    }
    return 1 / (1 + (1 - value) / value * real_exp(-reach / (value * (1 - value))));
}

static void add_class(const LatentProfiles *profiles, size_t class, const double *places,
                      const char *name, bool sideways, Figure *figure) {
    const size_t count = profiles->values.columns;
    for (size_t index = 0; profiles->errors.rows > 0 && index < count; index++) {
        figure_add_interval(figure,
                            &(PlotInterval){.at = places[index],
                                            .low = limit_of(profiles, class * count + index, -1),
                                            .high = limit_of(profiles, class * count + index, 1),
                                            .middle = (double)NAN,
                                            .horizontal = sideways,
                                            .ink = palette_group(class + 1)});
    }
    for (size_t first = 0, end = 1; first < count; first = end++) {
        while (end < count && (profiles->breaks == NULL || !profiles->breaks[end])) {
            end++;
        }
        const PlotSeries along = {places + first};
        const PlotSeries values = {matrix_row(&profiles->values, class) + first};
        figure_add_line(figure, &(PlotLine){.count = end - first,
                                            .x = sideways ? values : along,
                                            .y = sideways ? along : values,
                                            .group = class + 1,
                                            .dotted = true,
                                            .name = first == 0 ? name : NULL});
    }
}

static bool fit_across(const char *const *names, size_t count) {
    size_t longest = 0;
    for (size_t index = 0; index < count; index++) {
        longest = size_max(longest, text_width(names[index]));
    }
    return count * (longest + 1) <= MOST_LETTERS_ACROSS;
}

Status latent_draw_profiles(const PlotRequest *request, Figure *figure) {
    Arena *arena = figure->arena;
    const LatentFit *fit = RESULT_DETAIL(request->result, LatentFit);
    const LatentProfiles *profiles = RESULT_DETAIL(request->result, LatentProfiles);
    const PlotGroups groups = scatter_clusters(request->state, request->result, arena);
    const size_t count = profiles->values.columns;
    const size_t classes = size_min(fit->clustering.clusters, PALETTE_GROUPS);
    const bool sideways = !fit_across(profiles->names, count);
    double *places = ARENA_ARRAY(arena, double, count);
    TRY(arena_check(arena, &request->task->error));

    figure->title = arena_format(arena, "%s: %s%s", request->result->name, profiles->title,
                                 profiles->errors.rows > 0 ? ", with 95% intervals" : "");
    *(sideways ? &figure->x : &figure->y) =
        (PlotAxis){.label = profiles->value_label, .high = profiles->are_probabilities};
    figure_name_axis(figure, sideways ? &figure->y : &figure->x, profiles->names, count);

    for (size_t class = 0; class < classes; class ++) {
        const char *name = groups.names != NULL ? groups.names[class + 1] : NULL;
        for (size_t index = 0; index < count; index++) {
            places[index] = (double)index + DODGE * (((double)class + 0.5) / (double)classes - 0.5);
        }
        name = arena_format(arena, "%s (%.0f%%)", name ?: arena_format(arena, "%zu", class + 1),
                            100 * fit->weights[class]);
        add_class(profiles, class, places, name, sideways, figure);
    }
    if (classes < fit->classes) {
        figure_add_note(figure, arena_format(arena, "the first %zu of %zu", classes, fit->classes));
    }
    return STATUS_OK;
}
