/* Dendrograms. Merges come in rising order, so the higher a node's number, the nearer the top. */
#include "tree.h"

#include "../layout/fitting.h"
#include "base/macros.h"
#include "base/text.h"

#include <string.h>

typedef struct Folding {
    const TreeLayer *tree;
    Branch *branches; /* from the root, each before its parts */
    size_t branch_count;
    const char **names;
    size_t tips;
    Figure *figure;
} Folding;

double tree_height(const TreeLayer *tree, size_t node) {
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
        add_branch(figure, (Spot){0, place}, (Spot){tree_height(tree, node), place},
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

/* Joins an open branch's parts, and returns its own place. The way to a part that is out of sight
 * runs off the plot. */
static double add_fork(Folding *folding, const Branch *branch) {
    const TreeLayer *tree = folding->tree;
    const double height = tree_height(tree, branch->node);
    double places[2] = {-1, (double)folding->tips};

    for (size_t side = 0; side < 2; side++) {
        if (branch->parts[side] > 0) {
            const Branch *part = &folding->branches[branch->parts[side]];
            places[side] = part->place;
            add_branch(folding->figure, (Spot){tree_height(tree, part->node), part->place},
                       (Spot){height, part->place}, node_ink(tree, part->node), false);
        }
    }
    add_branch(folding->figure, (Spot){height, places[0]}, (Spot){height, places[1]},
               node_ink(tree, branch->node), false);
    return branch->parts[0] == 0   ? places[1]
           : branch->parts[1] == 0 ? places[0]
                                   : (places[0] + places[1]) / 2;
}

/* Gives a branch those of its two parts that are in sight, and returns how many that is. */
static size_t open_branch(Folding *folding, size_t index, PlotList leaves, size_t parts[static 2]) {
    const TreeLayer *tree = folding->tree;
    Branch branch = folding->branches[index];
    const PlotMerge merge = tree->merges[branch.node - tree->leaves];
    const Branch halves[] = {
        {.node = merge.left, .first_leaf = branch.first_leaf},
        {.node = merge.right, .first_leaf = branch.first_leaf + tree->sizes[merge.left]}};
    size_t count = 0;

    for (size_t side = 0; side < 2; side++) {
        const size_t first = halves[side].first_leaf;
        if (first < leaves.end && first + tree->sizes[halves[side].node] > leaves.begin) {
            branch.parts[side] = parts[count++] = folding->branch_count;
            ARENA_APPEND(folding->figure->arena, folding->branches, folding->branch_count,
                         halves[side]);
        }
    }
    branch.open = true;
    folding->branches[index] = branch;
    return count;
}

/* With no slot to spare, a tip can still be opened if one of its parts is out of sight. */
static bool can_open(const TreeLayer *tree, const Branch *tip, PlotList leaves, bool has_slot) {
    if (tip->node < tree->leaves) {
        return false;
    }
    const size_t middle =
        tip->first_leaf + tree->sizes[tree->merges[tip->node - tree->leaves].left];
    return has_slot || middle <= leaves.begin || middle >= leaves.end;
}

/* Opens the highest tips while `slots` hold them, and lists them in `tips` from the top. */
static size_t find_tips(Folding *folding, PlotList leaves, size_t slots, size_t *tips) {
    size_t count = 1;
    while (folding->figure->arena->refused_size == 0) {
        const Branch *branches = folding->branches;
        size_t highest = count;
        for (size_t tip = 0; tip < count; tip++) {
            if (can_open(folding->tree, &branches[tips[tip]], leaves, count < slots) &&
                (highest == count || branches[tips[tip]].node > branches[tips[highest]].node)) {
                highest = tip;
            }
        }
        if (highest == count) {
            break;
        }

        size_t parts[2] = {0};
        const size_t added = open_branch(folding, tips[highest], leaves, parts);
        memmove(tips + highest + added, tips + highest + 1, (count - highest - 1) * sizeof *tips);
        memcpy(tips + highest, parts, added * sizeof *tips);
        count += added - 1;
    }
    return count;
}

/* Draws the tree into the folding's figure. */
static void fold(Folding *folding, PlotList leaves, size_t slots) {
    Arena *arena = folding->figure->arena;
    slots = size_max(size_min(slots, leaves.end - leaves.begin), 1);
    folding->names = ARENA_ARRAY(arena, const char *, slots);
    ARENA_APPEND(arena, folding->branches, folding->branch_count,
                 (Branch){.node = 2 * folding->tree->leaves - 2});
    size_t *tips = ARENA_ARRAY(arena, size_t, slots);
    if (folding->branches == NULL || folding->names == NULL || tips == NULL) {
        return;
    }
    const size_t count = find_tips(folding, leaves, slots, tips);
    if (arena->refused_size != 0) {
        return;
    }

    for (size_t tip = 0; tip < count; tip++) {
        Branch *branch = &folding->branches[tips[tip]];
        branch->place = add_tip(folding, branch->node);
    }
    for (size_t index = folding->branch_count; index-- > 0;) {
        Branch *branch = &folding->branches[index];
        branch->place = branch->open ? add_fork(folding, branch) : branch->place;
    }
}

Figure tree_unfold(const Figure *figure, const TreeLayer *tree, PlotList leaves, size_t slots,
                   Arena *arena) {
    Figure unfolded = figure_without_marks(figure, arena);
    for (size_t index = 0; index < figure->layer_count; index++) {
        figure_add_layer(&unfolded, &figure->layers[index]);
    }
    Folding folding = {.tree = tree, .figure = &unfolded};
    fold(&folding, leaves, slots);
    unfolded.y.names = folding.names;
    unfolded.y.name_count = folding.tips;
    unfolded.y.zoom[0] = unfolded.y.zoom[1] = 0;
    return unfolded;
}

const Branch *tree_branches(const TreeLayer *tree, PlotList leaves, size_t slots, Arena *arena,
                            size_t *count) {
    Figure unused = {.arena = arena};
    Folding folding = {.tree = tree, .figure = &unused};
    fold(&folding, leaves, slots);
    *count = folding.branch_count;
    return folding.branches;
}

size_t figure_count_branches(const Figure *figure) {
    const PlotLayer *layer = figure_layer(figure, LAYER_TREE);
    return layer != NULL ? 2 * layer->tree.leaves - 1 : 0;
}

void figure_flag_branch(const Figure *figure, size_t branch, bool *flags) {
    const TreeLayer *tree = &figure_layer(figure, LAYER_TREE)->tree;
    const size_t top = 2 * tree->leaves - 1 - branch;
    flags[top] = true;
    for (size_t node = top; node >= tree->leaves; node--) {
        const PlotMerge merge = tree->merges[node - tree->leaves];
        flags[merge.left] = flags[merge.right] = flags[node];
    }
}
