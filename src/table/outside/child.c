#include "child.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    STREAM_BYTES = 64 << 10,
    PIPE_BYTES = 1 << 20,
    LEAST_SECONDS = 5,
    BYTES_PER_SECOND = 200 << 10, /* far below the slowest honest file */
    POLL_MILLISECONDS = 20,
};

/* None of the parent's signal handlers may run here, and nothing may reach its terminal. */
static _Noreturn void run_child(const ChildWork *work, int output) {
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, NULL);
    signal(SIGABRT, SIG_DFL);
    prctl(PR_SET_PDEATHSIG, SIGKILL);

    const rlim_t seconds = LEAST_SECONDS + work->bytes / BYTES_PER_SECOND;
    setrlimit(RLIMIT_CPU, &(struct rlimit){seconds, seconds});
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    FILE *stream = fdopen(fcntl(output, F_DUPFD, STDERR_FILENO + 1), "w");
    const int file = fcntl(work->file, F_DUPFD, STDERR_FILENO + 1);
    close(STDOUT_FILENO);
    close(STDERR_FILENO);

    if (stream != NULL) {
        char room[STREAM_BYTES];
        setvbuf(stream, room, _IOFBF, sizeof room);
        work->body(work->context, file, stream);
        fflush(stream);
    }
    _exit(0);
}

static Status fail_to_start(int cause, Error *error) {
    return FAIL(error,
                "Cannot start the process that this format needs: %s. Close some programs, and try "
                "again.",
                strerror(cause));
}

Status child_start(Child *child, const ChildWork *work, Error *error) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
        return fail_to_start(errno, error);
    }
    fcntl(ends[0], F_SETPIPE_SZ, PIPE_BYTES);
    const pid_t id = fork();
    const int cause = errno;
    if (id == 0) {
        close(ends[0]);
        run_child(work, ends[1]);
    }
    close(ends[1]);
    if (id < 0) {
        close(ends[0]);
        return fail_to_start(cause, error);
    }
    *child = (Child){id, ends[0]};
    return STATUS_OK;
}

Status child_read(const Child *child, void *room, size_t *size, Task *task) {
    for (size_t done = 0; done < *size;) {
        TRY(task_check(task));
        if (poll(&(struct pollfd){.fd = child->pipe, .events = POLLIN}, 1, POLL_MILLISECONDS) > 0) {
            const ssize_t count = read(child->pipe, (char *)room + done, *size - done);
            done += count > 0 ? (size_t)count : 0;
            *size = count == 0 || (count < 0 && errno != EINTR) ? done : *size;
        }
    }
    return STATUS_OK;
}

void child_end(Child *child) {
    if (child->id > 0) {
        close(child->pipe);
        kill(child->id, SIGKILL);
        while (waitpid(child->id, NULL, 0) < 0 && errno == EINTR) {
        }
    }
    *child = (Child){0};
}

ChildPath child_path(int file) {
    ChildPath path;
    snprintf(path.text, sizeof path.text, "/proc/self/fd/%d", file);
    return path;
}

int child_file_of(const char *bytes, size_t size) {
    const int file = memfd_create("asterism", 0);
    FILE *stream = fdopen(fcntl(file, F_DUPFD, STDERR_FILENO + 1), "w");
    close(file);
    return stream != NULL && fwrite(bytes, 1, size, stream) == size && fflush(stream) == 0
               ? fileno(stream)
               : -1;
}
