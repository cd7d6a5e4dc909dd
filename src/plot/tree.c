/* Dendrograms. Merges come in rising order, so the last few of them are the top of the tree. */
#include "fitting.h"

#include "base/macros.h"
#include "base/text.h"

typedef struct Folding {
    const TreeLayer *tree;
    size_t first_open; /* nodes from this one on show their two parts */
    double *places;    /* of the open nodes' parts, two for each */
    const char **names;
    size_t tips;
    Figure *figure;
} Folding;

static double node_height(const TreeLayer *tree, size_t node) {
    return node < tree->leaves ? 0 : tree->merges[node - tree->leaves].height;
}

static Ink node_ink(const TreeLayer *tree, size_t node) {
    const int32_t group = tree->groups[node];
    return group == TREE_MIXED ? INK_TEXT : palette_group((size_t)group);
}

static void add_branch(Figure *figure, Spot from, Spot to, Ink ink, bool folded) {
    const PlotLayer layer = {
        .kind = LAYER_BRANCH,
        .extent = {RANGE_EMPTY, RANGE_EMPTY, RANGE_EMPTY},
        .segment = {
            .x0 = from.x, .y0 = from.y, .x1 = to.x, .y1 = to.y, .ink = ink, .dashed = folded}};
    figure_add_layer(figure, &layer);
}

/* Gives a leaf or a folded branch the next place down the side. */
static double add_tip(Folding *folding, size_t node) {
    const TreeLayer *tree = folding->tree;
    Figure *figure = folding->figure;
    const double place = (double)folding->tips;
    const int32_t group = tree->groups[node];

    if (node >= tree->leaves) {
        folding->names[folding->tips++] = text_count(figure->arena, tree->sizes[node], "row");
        add_branch(figure, (Spot){0, place}, (Spot){node_height(tree, node), place},
                   node_ink(tree, node), true);
    } else {
        folding->names[folding->tips++] = tree->labels != NULL ? tree->labels[node] : "1 row";
    }
    if (group != TREE_MIXED) {
        const PlotLine tip = {.count = 1,
                              .x = {&(double){0}, 1},
                              .y = {&place, 1},
                              .group = (size_t)group,
                              .ink = INK_NOISE,
                              .dotted = true};
        figure_add_line(figure, &tip);
    }
    return place;
}

/* Joins an open node's parts, and returns its own place. */
static double add_fork(Folding *folding, size_t node) {
    const TreeLayer *tree = folding->tree;
    const PlotMerge merge = tree->merges[node - tree->leaves];
    const double *places = folding->places + 2 * (node - folding->first_open);
    const size_t parts[] = {merge.left, merge.right};

    for (size_t part = 0; part < 2; part++) {
        add_branch(folding->figure, (Spot){node_height(tree, parts[part]), places[part]},
                   (Spot){merge.height, places[part]}, node_ink(tree, parts[part]), false);
    }
    add_branch(folding->figure, (Spot){merge.height, places[0]}, (Spot){merge.height, places[1]},
               node_ink(tree, node), false);
    return (places[0] + places[1]) / 2;
}

typedef struct Visit {
    size_t node;
    size_t parts_done;
} Visit;

/* Depth first, on a stack of its own, since a chain of merges is as deep as it is long. */
static void walk(Folding *folding, Visit *stack) {
    const TreeLayer *tree = folding->tree;
    size_t depth = 0;
    stack[depth++] = (Visit){2 * tree->leaves - 2, 0};

    while (depth > 0) {
        const Visit visit = stack[depth - 1];
        const bool open = visit.node >= folding->first_open;
        if (open && visit.parts_done < 2) {
            const PlotMerge merge = tree->merges[visit.node - tree->leaves];
            stack[depth++] = (Visit){visit.parts_done == 0 ? merge.left : merge.right, 0};
            continue;
        }

        const double place = open ? add_fork(folding, visit.node) : add_tip(folding, visit.node);
        if (--depth > 0) {
            Visit *parent = &stack[depth - 1];
            folding->places[2 * (parent->node - folding->first_open) + parent->parts_done++] =
                place;
        }
    }
}

Figure tree_unfold(const Figure *figure, const TreeLayer *tree, size_t slots, Arena *arena) {
    slots = size_max(size_min(slots, tree->leaves), 1);
    Figure unfolded = figure_without_marks(figure, arena);
    for (size_t index = 0; index < figure->layer_count; index++) {
        figure_add_layer(&unfolded, &figure->layers[index]);
    }

    Folding folding = {.tree = tree,
                       .first_open = 2 * tree->leaves - slots,
                       .places = ARENA_ARRAY(arena, double, 2 * slots),
                       .names = ARENA_ARRAY(arena, const char *, slots),
                       .figure = &unfolded};
    Visit *stack = ARENA_ARRAY(arena, Visit, slots);
    if (folding.places != NULL && folding.names != NULL && stack != NULL) {
        walk(&folding, stack);
        unfolded.y.names = folding.names;
        unfolded.y.name_count = folding.tips;
    }
    return unfolded;
}
