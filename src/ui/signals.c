#include "signals.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stddef.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

static int wake_pipe[2] = {-1, -1};
static volatile sig_atomic_t last_ending;

/* A signal leaves no room. The kernel looks at this as the reading begins, whereas the program
 * could be stalled between a test of its own and the call. */
static unsigned char byte_read;
static volatile struct iovec room = {&byte_read, 1};

static void note_signal(int number) {
    const int saved = errno;
    const char byte = (char)number;
    if (number == SIGINT || number == SIGTERM || number == SIGHUP) {
        last_ending = number;
    }
    room.iov_len = 0;
    /* A full pipe has woken the loop already. */
    const ssize_t written = write(wake_pipe[1], &byte, 1);
    (void)written;
    errno = saved;
}

/* A signal that was ignored at the start, as by nohup, stays ignored. */
static void catch_signal(int number) {
    const struct sigaction action = {.sa_handler = note_signal, .sa_flags = SA_RESTART};
    struct sigaction previous;
    if (sigaction(number, NULL, &previous) == 0 && previous.sa_handler != SIG_IGN) {
        sigaction(number, &action, NULL);
    }
}

void signals_catch(bool terminal) {
    if (wake_pipe[0] < 0 && pipe2(wake_pipe, O_CLOEXEC | O_NONBLOCK) != 0) {
        return;
    }
    catch_signal(SIGINT);
    catch_signal(SIGTERM);
    catch_signal(SIGHUP);
    if (terminal) {
        catch_signal(SIGWINCH);
        catch_signal(SIGTSTP);
    }
    /* A file that outgrows its limit is then a failed write, with a message. */
    signal(SIGXFSZ, SIG_IGN);
}

int signals_descriptor(void) {
    return wake_pipe[0];
}

ssize_t signals_read_byte(int descriptor, unsigned char *byte) {
    const ssize_t count = syscall(SYS_readv, descriptor, &room, 1);
    *byte = byte_read;
    if (count == 0 && room.iov_len == 0) {
        errno = EINTR;
        return -1;
    }
    return count;
}

Signals signals_take(void) {
    Signals signals = {0};
    char byte;
    room.iov_len = 1;
    while (read(wake_pipe[0], &byte, 1) == 1) {
        signals.interrupt |= byte == SIGINT;
        signals.terminate |= byte == SIGTERM || byte == SIGHUP;
        signals.resize |= byte == SIGWINCH;
        signals.suspend |= byte == SIGTSTP;
    }
    return signals;
}

void signals_suspend(void) {
    signal(SIGTSTP, SIG_DFL);
    kill(0, SIGTSTP);
    catch_signal(SIGTSTP);
}

void signals_pass_on(void) {
    if (last_ending != 0) {
        signal(last_ending, SIG_DFL);
        raise(last_ending);
    }
}
