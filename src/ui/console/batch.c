#include "ui/ui.h"

#include "../launch.h"
#include "../signals.h"
#include "base/text.h"
#include "console.h"
#include "print.h"

static ExitStatus run(const Launch *launch, bool is_script) {
    const bool from_input = is_script && launch->file != NULL && text_equal(launch->file, "-");
    SCRATCH(scratch);
    Submission script;
    Error error;
    if (!from_input &&
        launch_submission(launch, is_script, scratch, &script, &error) != STATUS_OK) {
        print_failure("asterism", 0, error.message);
        return EXIT_WRONG_CALL;
    }

    Console console;
    if (!console_start(&console, launch, NULL)) {
        return EXIT_COMMAND_FAILED;
    }
    if (from_input) {
        console_run_input(&console, true);
    } else {
        console_run(&console, &script);
    }
    engine_stop(console.engine);
    signals_pass_on();
    return console_end(&console);
}

ExitStatus batch_run(const Launch *launch) {
    return run(launch, true);
}

ExitStatus batch_show(const Launch *launch) {
    return run(launch, false);
}
