#include "support/capped.h"

#include "base/buffer.h"
#include "base/path.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static const rlim_t most_seconds = 20;

const char *capped_run(size_t megabytes, const char *commands) {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
    /* A sanitizer reserves terabytes of address space. */
    skip();
#endif
    const char *program = path_resolve(lab_arena(), NULL, getenv("ASTERISM") ?: "build/asterism");
    lab_write("capped.in", commands);
    lab_write("capped.out", "");
    const pid_t child = fork();
    if (child == 0) {
        dup2(open(lab_path("capped.in"), O_RDONLY), STDIN_FILENO);
        dup2(open(lab_path("capped.out"), O_WRONLY), STDOUT_FILENO);
        dup2(STDOUT_FILENO, STDERR_FILENO);
        setrlimit(RLIMIT_CPU, &(struct rlimit){most_seconds, most_seconds});
        setrlimit(RLIMIT_AS, &(struct rlimit){megabytes * 1000000, megabytes * 1000000});
        _exit(chdir(lab_folder()) || execl(program, program, "--threads=8", "--repl", NULL));
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    if (!WIFEXITED(status)) {
        check_fail(__FILE__, __LINE__, "Signal %d from: %.200s", WTERMSIG(status), commands);
    }
    return lab_read("capped.out");
}

const char *capped_repeat(const char *before, const char *part, size_t times, const char *after) {
    BUFFER(text);
    buffer_add(text, before);
    buffer_repeat(text, part, times);
    buffer_add(text, after);
    return buffer_keep(text, lab_arena());
}
