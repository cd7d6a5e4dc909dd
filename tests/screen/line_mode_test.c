/* Ctrl-C at line mode's prompt. */
#include "support/tty.h"

#include "base/buffer.h"

#include <regex.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

static Tty *open_line_mode(void) {
    Tty *tty = tty_open((TtySetup){{"--repl"}, .line_mode = true});
    tty_wait_for(tty, "asterism>");
    return tty;
}

/* Until the screen ends in an empty prompt, below a line that begins as `above` says. It gives up
 * after some seconds, since Ctrl-C may throw away output too. */
static void wait_for_prompt(Tty *tty, const char *above) {
    regex_t ending;
    const char *pattern = arena_format(lab_arena(), "\n(%s)[^\n]*[ \n]*\nasterism>[ \n]*$", above);
    assert_int_equal(regcomp(&ending, pattern, REG_EXTENDED | REG_NOSUB), 0);
    for (int turn = 0; turn < 300 && regexec(&ending, tty_text(tty), 0, NULL, 0) != 0; turn++) {
        tty_drain(tty, 10);
    }
    regfree(&ending);
}

/* The command would fail without its first letter. */
static void assert_next_command_is_whole(Tty *tty, int round) {
    wait_for_prompt(tty, "[^\n]*asterism>|x");
    tty_send(tty, arena_format(lab_arena(), "simulate noise n=%d\r", 100 + round));
    tty_wait_for(tty, arena_format(lab_arena(), "Simulated %d rows", 100 + round));
    wait_for_prompt(tty, ".?");
}

static void leave(Tty *tty) {
    tty_send(tty, "quit\r");
    assert_int_equal(tty_end(tty, false), 0);
}

/* The terminal throws away unread input at Ctrl-C, perhaps after it has been seen to be there. */
TEST(ctrl_c_with_unread_input_swallows_no_key) {
    Tty *tty = open_line_mode();
    BUFFER(typed);
    buffer_repeat(typed, "x", 1000);
    for (int round = 0; round < 40; round++) {
        tty_send(tty, buffer_text(typed));
        tty_drain(tty, 0);
        tty_send(tty, "\003");
        assert_next_command_is_whole(tty, round);
    }
    leave(tty);
}

/* The terminal turns Ctrl-C into a signal in its own time. */
static void wait_for_interrupt(Tty *tty) {
    const char *path = arena_format(lab_arena(), "/proc/%d/status", tty->child);
    for (unsigned long pending = 0; (pending & 1UL << (SIGINT - 1)) == 0; tty_drain(tty, 1)) {
        char line[256];
        FILE *status = fopen(path, "r");
        assert_non_null(status);
        while (fgets(line, sizeof line, status) != NULL) {
            pending = strncmp(line, "ShdPnd:", 7) == 0 ? strtoul(line + 7, NULL, 16) : pending;
        }
        fclose(status);
    }
}

/* It is stopped at any point in its reading, and finds the signal and the next line together. */
TEST(ctrl_c_while_the_program_is_stalled_swallows_no_key) {
    Tty *tty = open_line_mode();
    BUFFER(typed);
    buffer_repeat(typed, "x", 1000);
    for (int round = 0; round < 40; round++) {
        tty_send(tty, buffer_text(typed));
        usleep(50 * (useconds_t)round);
        assert_int_equal(kill(tty->child, SIGSTOP), 0);
        assert_int_equal(waitpid(tty->child, NULL, WUNTRACED), tty->child);
        tty_send(tty, arena_format(lab_arena(), "\003simulate noise n=%d\r", 100 + round));
        wait_for_interrupt(tty);
        assert_int_equal(kill(tty->child, SIGCONT), 0);
        tty_wait_for(tty, arena_format(lab_arena(), "Simulated %d rows", 100 + round));
        wait_for_prompt(tty, ".?");
    }
    leave(tty);
}

/* From the inquiry on, an answer may come at any moment. */
TEST(the_terminal_never_echoes_between_the_inquiry_and_the_first_prompt) {
    for (int round = 0; round < 10; round++) {
        Tty *tty = tty_open(
            (TtySetup){{"--repl"}, .kind = TTY_SILENT, .unprompted = true, .line_mode = true});
        bool was_hushed = false;
        while (strstr(tty_text(tty), "asterism>") == NULL && tty_drain(tty, 0)) {
            struct termios modes;
            assert_int_equal(tcgetattr(tty->descriptor, &modes), 0);
            const bool echoes = (modes.c_lflag & ECHO) != 0;
            assert_false(was_hushed && echoes);
            was_hushed = !echoes;
        }
        tty_send(tty, "qui");
        tty_wait_for(tty, "asterism> qui");
        tty_send(tty, "t\r");
        assert_int_equal(tty_end(tty, false), 0);
    }
}

TEST(ctrl_c_in_a_paste_or_a_key_of_several_bytes_swallows_no_key) {
    static const char *const begun[] = {"\033[200~half a pas", "\033[", "\026", "caf\xc3"};
    Tty *tty = open_line_mode();
    for (int round = 0; round < 4; round++) {
        tty_send(tty, begun[round]);
        tty_drain(tty, 100);
        tty_send(tty, "\003");
        assert_next_command_is_whole(tty, round);
    }
    leave(tty);
}
