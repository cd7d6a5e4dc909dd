#include "call_styles.h"

#include "base/buffer.h"
#include "session/group_styles.h"

#include <string.h>

static Status read_styles(Call *call, GroupStyles *styles) {
    const NumberList colours = call_numbers(call, "colors");
    for (size_t group = 0; group < colours.count; group++) {
        const double colour = colours.values[group];
        if (group >= PALETTE_GROUPS || colour != floor(colour) || colour < 1 ||
            colour > PALETTE_GROUPS || memchr(styles->of, (int)colour, group) != NULL) {
            return FAIL(call->error,
                        "colors= takes different whole numbers from 1 to %d, one for "
                        "each cluster, such as colors=2,1,3.",
                        PALETTE_GROUPS);
        }
        styles->of[group] = (uint8_t)colour;
    }
    *styles = group_styles_completed(*styles);
    return STATUS_OK;
}

static void settle_styles(Call *call, const GroupStyles *styles) {
    size_t count = PALETTE_GROUPS;
    while (count > 0 && group_style(styles, count) == count) {
        count--;
    }
    BUFFER(colours);
    for (size_t group = 1; group <= count; group++) {
        buffer_format(colours, "%s%zu", group > 1 ? "," : "", group_style(styles, group));
    }
    Argument *argument = arguments_find(&call->arguments, "colors");
    *argument = (Argument){0};
    if (count > 0) {
        call_settle_typed(call, "colors", buffer_text(colours));
    }
}

Status call_take_styles(Call *call, const Result *replaced) {
    GroupStyles *styles = &call->result->as.partition.styles;
    if (command_option(call->arguments.command, "colors") == NULL) {
        return STATUS_OK;
    }
    if (!call->live || replaced == NULL || replaced->dataset != call->result->dataset) {
        return read_styles(call, styles);
    }
    *styles = group_styles_carried_over(replaced, call->result);
    settle_styles(call, styles);
    return STATUS_OK;
}
