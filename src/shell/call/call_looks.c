#include "call_looks.h"

#include "base/buffer.h"
#include "session/looks.h"

#include <string.h>

static Status read_looks(Call *call, Looks *looks) {
    const NumberList colours = call_numbers(call, "colors");
    for (size_t group = 0; group < colours.count; group++) {
        const double colour = colours.values[group];
        if (group >= PALETTE_GROUPS || colour != floor(colour) || colour < 1 ||
            colour > PALETTE_GROUPS || memchr(looks->of, (int)colour, group) != NULL) {
            return FAIL(call->error,
                        "colors= takes different whole numbers from 1 to %d, one for "
                        "each cluster, such as colors=2,1,3.",
                        PALETTE_GROUPS);
        }
        looks->of[group] = (uint8_t)colour;
    }
    *looks = looks_completed(*looks);
    return STATUS_OK;
}

static void settle_looks(Call *call, const Looks *looks) {
    size_t count = PALETTE_GROUPS;
    while (count > 0 && looks_group(looks, count) == count) {
        count--;
    }
    BUFFER(colours);
    for (size_t group = 1; group <= count; group++) {
        buffer_format(colours, "%s%zu", group > 1 ? "," : "", looks_group(looks, group));
    }
    Argument *argument = arguments_find(&call->arguments, "colors");
    *argument = (Argument){0};
    if (count > 0) {
        call_settle_typed(call, "colors", buffer_text(colours));
    }
}

Status call_take_looks(Call *call, const Result *replaced) {
    Looks *looks = &call->result->as.partition.looks;
    if (command_option(call->arguments.command, "colors") == NULL) {
        return STATUS_OK;
    }
    if (!call->live || replaced == NULL || replaced->dataset != call->result->dataset) {
        return read_looks(call, looks);
    }
    *looks = looks_carried_over(replaced, call->result);
    settle_looks(call, looks);
    return STATUS_OK;
}
