#include "transcript.h"

#include "../unpack.h"
#include "transcribe.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    PIPE_PIECE = 64 << 10,
    LEAST_SECONDS = 5,
    BYTES_PER_SECOND = 200 << 10, /* far below the slowest honest file */
};

/* None of the parent's signal handlers may run here, and nothing may reach its terminal. */
static _Noreturn void run_child(const Reader *reader, const Source *source, int output) {
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, NULL);
    signal(SIGABRT, SIG_DFL);

    const rlim_t seconds = LEAST_SECONDS + source->size / BYTES_PER_SECOND;
    setrlimit(RLIMIT_CPU, &(struct rlimit){seconds, seconds});
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    FILE *stream = fdopen(fcntl(output, F_DUPFD, STDERR_FILENO + 1), "w");
    Source own = *source;
    own.descriptor = fcntl(source->descriptor, F_DUPFD, STDERR_FILENO + 1);
    close(STDOUT_FILENO);
    close(STDERR_FILENO);

    if (stream != NULL) {
        char room[PIPE_PIECE];
        setvbuf(stream, room, _IOFBF, sizeof room);
        transcribe_file(reader, &own, stream);
        fflush(stream);
    }
    _exit(0);
}

static Status fail_to_start(const Reader *reader, int cause) {
    return FAIL(&reader->task->error,
                "Cannot start the process that reads %s: %s. Close some programs, and try again.",
                reader->name, strerror(cause));
}

Status transcript_make(const Reader *reader, const Source *source, Spool *transcript) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
        return fail_to_start(reader, errno);
    }
    const pid_t child = fork();
    const int cause = errno;
    if (child == 0) {
        close(ends[0]);
        run_child(reader, source, ends[1]);
    }
    close(ends[1]);

    task_stage(reader->task, "reading");
    transcript->is_binary = true;
    const Status status =
        child < 0 ? fail_to_start(reader, cause) : unpack_pipe(reader, ends[0], transcript);
    close(ends[0]);
    if (child > 0 && status != STATUS_OK) {
        kill(child, SIGKILL);
    }
    while (child > 0 && waitpid(child, NULL, 0) < 0 && errno == EINTR) {
    }
    return status;
}
