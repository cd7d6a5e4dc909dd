#include "base/limits.h"
#include "base/text.h"
#include "shell/call.h"

#define SWITCH CHOICES("off", "on", "false", "true", "no", "yes")

static const char *const graphics_names[] = {"auto", "cells", "kitty", "sixel", NULL};

static void take_switch(const Call *call, const char *name, bool *setting) {
    if (call_has(call, name)) {
        *setting = call_choice(call, name) % 2 == 1;
    }
}

static void take_size(const Call *call, const char *name, size_t *setting) {
    if (call_has(call, name)) {
        *setting = call_size(call, name);
    }
}

static void report_settings(Report *report, const Settings *settings) {
    const char *background = settings->light_background ? "light" : "dark";
    report_count(report, "threads", settings->threads);
    report_value(report, value_truth("ascii", settings->ascii));
    report_value(report, value_truth("color", settings->color));
    report_text(report, "background", background);
    report_text(report, "graphics", graphics_names[settings->graphics]);
    report_value(report, value_truth("mouse", settings->mouse));
    report_count(report, "width", settings->width);
    report_count(report, "height", settings->height);
    report_say(
        report,
        "threads=%zu ascii=%s color=%s background=%s graphics=%s mouse=%s width=%zu height=%zu",
        settings->threads, settings->ascii ? "on" : "off", settings->color ? "on" : "off",
        background, graphics_names[settings->graphics], settings->mouse ? "on" : "off",
        settings->width, settings->height);
}

/* `set ascii on` means `set ascii=on`. */
static Status run_spelled_apart(Call *call) {
    Call inner;
    const char *value = call_has(call, "value") ? call_text(call, "value") : "on";
    TRY(call_nest(call, arena_format(call->arena, "set %s=%s", call_text(call, "setting"), value),
                  &inner));
    TRY(call_run(&inner));
    call->settings = inner.settings;
    return STATUS_OK;
}

static Status run(Call *call) {
    Settings *settings = &call->settings;
    if (call_has(call, "setting")) {
        TRY(run_spelled_apart(call));
    }
    take_size(call, "threads", &settings->threads);
    take_switch(call, "ascii", &settings->ascii);
    take_switch(call, "color", &settings->color);
    take_switch(call, "background", &settings->light_background);
    settings->background_named |= call_has(call, "background");
    if (call_has(call, "graphics")) {
        settings->graphics = (Graphics)call_choice(call, "graphics");
    }
    take_switch(call, "mouse", &settings->mouse);
    take_size(call, "width", &settings->width);
    take_size(call, "height", &settings->height);
    report_settings(call->report, settings);
    return STATUS_OK;
}

const Command command_set = {
    .name = "set",
    .menu = MENU_SESSION,
    .question = QUESTION_SETTING,
    .shortcuts =
        (const Shortcut[]){
            {QUESTION_SETTING, "set mouse=on", "Click, drag and scroll with the mouse"},
            {0},
        },
    .summary = "Show or change preferences",
    .help = "Changes how things look and how many threads run. No setting can change a result, so "
            "scripts do not record them.",
    .example = "set ascii=on",
    .keys = "threads, ascii, color, background, graphics, mouse, width, height",
    .options =
        (const Option[]){
            {"setting", OPTION_CHOICE, "A setting, to give its value as the next word",
             .positional = true,
             .choices = CHOICES("threads", "ascii", "color", "background", "graphics", "mouse",
                                "width", "height")},
            {"value", OPTION_TEXT, "Its value", .positional = true},
            {"threads", OPTION_INTEGER, "How many threads to use", .least = 1,
             .most = LIMIT_THREADS},
            {"ascii", OPTION_CHOICE, "Draw without braille or other Unicode", .choices = SWITCH},
            {"color", OPTION_CHOICE, "Use colour", .choices = SWITCH},
            {"background", OPTION_CHOICE, "The terminal's background, if it does not tell",
             .choices = CHOICES("dark", "light")},
            {"graphics", OPTION_CHOICE, "Draw plots in characters, or in pixels by either protocol",
             .choices = graphics_names},
            {"mouse", OPTION_CHOICE, "Take clicks and the wheel on the full screen",
             .choices = SWITCH},
            {"width", OPTION_INTEGER, "Columns of printed text and plots, or 0 to fit",
             .most = 1000},
            {"height", OPTION_INTEGER, "Lines of printed plots, or 0 to fit", .most = 1000},
            {0},
        },
    .effect = EFFECT_NONE,
    .works_without_data = true,
    .is_preference = true,
    .run = run,
};
