/* What becomes of a file that a command writes over. */
#include "support/tty.h"

#include "base/file.h"
#include "base/macros.h"
#include "base/text.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <sys/xattr.h>
#include <unistd.h>

static const char theirs[] = "a year's work\n";

static const char *const writers[][2] = {
    {"export", "a.csv"}, {"export", "a.tsv"}, {"export", "a.sav"},  {"export", "a.zsav"},
    {"export", "a.dta"}, {"save", "a.aster"}, {"figure", "a.svg"},  {"figure", "a.pdf"},
    {"figure", "a.png"}, {"figure", "a.txt"}, {"report", "a.html"}, {"report", "a.md"},
};

#define TEXT(...) arena_format(lab_arena(), __VA_ARGS__)

static size_t count_files(const char *pattern) {
    glob_t found = {0};
    glob(lab_path(pattern), 0, NULL, &found);
    const size_t count = found.gl_pathc;
    globfree(&found);
    return count;
}

static Bytes read_bytes(const char *name) {
    Bytes bytes;
    Error error;
    assert_ok(file_read(lab_path(name), SIZE_MAX, lab_arena(), &bytes, &error), &error);
    return bytes;
}

/* As plain cp does, without attributes. */
static void copy_file(const char *from, const char *to) {
    const Bytes bytes = read_bytes(from);
    unlink(lab_path(to));
    lab_write_bytes(to, bytes.data, bytes.size);
}

static mode_t permissions(const char *name) {
    struct stat status;
    assert_int_equal(stat(lab_path(name), &status), 0);
    return status.st_mode & ACCESSPERMS;
}

TEST(every_writer_keeps_a_strangers_file_once) {
    for (size_t index = 0; index < COUNT_OF(writers); index++) {
        const char *name = writers[index][1];
        const char *command = TEXT("%s %s", writers[index][0], name);
        lab_write(name, theirs);
        chmod(lab_path(name), 0600);

        json_t *first = lab_json("open sample:iris; pca; %s", command);
        assert_contains(lab_dump(first, "warnings"), TEXT("kept as %s~,", name));
        assert_contains(lab_string(first, "backups.0"), TEXT("/%s~", name));
        assert_string_equal(lab_dump(lab_json("open sample:wine; pca; %s", command), "warnings"),
                            "[]");
        assert_string_equal(lab_read(TEXT("%s~", name)), theirs);
        assert_int_equal(count_files(TEXT("%s~*", name)), 1);
        assert_int_equal(permissions(name), 0600);
        assert_int_equal(permissions(TEXT("%s~", name)), 0600);
    }
    assert_int_equal(count_files("a-figures/*~"), 0);
}

TEST(an_edited_export_is_kept_and_never_over_an_earlier_backup) {
    lab_write("b.csv~", theirs);
    lab_json("open sample:iris; export b.csv");
    const Bytes exported = read_bytes("b.csv");
    char *edited = ARENA_COPY(lab_arena(), char, exported.data, exported.size + 1);
    edited[exported.size - 2] = 'X';

    for (int turn = 0; turn < 2; turn++) {
        lab_write("b.csv", edited);
        assert_contains(lab_text("open sample:iris; export b.csv"), "b.csv~2~");
    }
    assert_string_equal(lab_read("b.csv~"), theirs);
    assert_string_equal(lab_read("b.csv~2~"), edited);
    assert_int_equal(count_files("b.csv~*"), 2);
}

TEST(output_is_known_in_a_copy_or_under_another_home_but_not_by_another_name) {
    const char *folder = tty_fresh_state();
    mkdir(lab_path("copy"), 0700);
    lab_json("open sample:iris; export c.csv");
    copy_file("c.csv", "copy/c.csv");
    copy_file("c.csv", "final.csv");
    lab_json("open sample:wine; export copy/c.csv; export final.csv");
    assert_null(lab_read("copy/c.csv~"));
    assert_string_equal(lab_read("final.csv~"), lab_read("c.csv"));
    assert_lacks(lab_read(TEXT("%s/asterism/seals", folder)), "csv");
    assert_int_equal(permissions(TEXT("%s/asterism/seals", folder)), 0600);

    setenv("XDG_STATE_HOME", "/dev/null/state", 1);
    const bool has_attributes = setxattr(lab_path("c.csv"), "user.probe", "1", 1, 0) == 0;
    lab_json("open sample:wine; export c.csv");
    assert_int_equal(count_files("c.csv~*"), has_attributes ? 0 : 1);

    copy_file("c.csv", "copy/c.csv");
    lab_json("open sample:wine; export copy/c.csv");
    assert_null(lab_read("copy/c.csv~"));
    copy_file("c.csv", "copy/c.csv");
    lab_json("open sample:iris; export copy/c.csv");
    assert_string_equal(lab_read("copy/c.csv~"), lab_read("c.csv"));
    tty_fresh_state();
}

TEST(links_stay_links_and_an_empty_file_needs_no_backup) {
    mkdir(lab_path("far"), 0700);
    lab_write("far/real.dat", theirs);
    lab_write("empty.csv", "");
    assert_int_equal(symlink("far/real.dat", lab_path("soft.csv")), 0);
    assert_int_equal(symlink("far/new.csv", lab_path("dangling.csv")), 0);
    assert_int_equal(symlink("/dev/null", lab_path("device.csv")), 0);
    assert_int_equal(symlink("loop.csv", lab_path("loop.csv")), 0);
    assert_int_equal(link(lab_path("far/real.dat"), lab_path("hard.txt")), 0);

    assert_contains(lab_text("open sample:iris; export soft.csv; export soft.csv Species; "
                             "export dangling.csv; export empty.csv"),
                    "far/real.dat~");
    assert_string_equal(lab_read("far/real.dat~"), theirs);
    assert_string_equal(lab_read("hard.txt"), theirs);
    assert_contains(lab_read("far/real.dat"), "row,Species\n");
    assert_string_equal(lab_read("far/new.csv"), lab_read("empty.csv"));
    assert_int_equal(count_files("far/*~") + count_files("empty.csv~"), 1);
    assert_contains(lab_error("open sample:iris; export device.csv"), "not a regular file");
    assert_contains(lab_error("open sample:iris; export loop.csv"), "Cannot write");
}

TEST(a_file_that_cannot_be_kept_is_not_replaced) {
    BUFFER(name);
    buffer_repeat(name, "n", 251);
    buffer_add(name, ".csv");
    lab_write(buffer_text(name), theirs);
    assert_contains(lab_error("open sample:iris; export %s", buffer_text(name)), "cannot be kept");
    assert_string_equal(lab_read(buffer_text(name)), theirs);
    assert_int_equal(count_files(".asterism-*"), 0);
}

static Status write_in_two_steps(const char *name, Task *task, const char *meanwhile,
                                 bool cancels) {
    OUTPUT(output);
    TRY(output_open(output, lab_path(name), &task->error));
    fputs("new", output->stream);
    TRY(output_finish(output, task));
    lab_write(name, meanwhile);
    assert_true(!cancels || task_abandon(task->monitor));
    return output_commit(output, task);
}

TEST(a_late_change_is_kept_and_a_late_cancel_leaves_no_trace) {
    TaskMonitor monitor = {0};
    Task task = task_start(1, &monitor);
    assert_int_equal(write_in_two_steps("late.txt", &task, theirs, true), STATUS_CANCELLED);
    assert_string_equal(lab_read("late.txt"), theirs);
    assert_int_equal(count_files("late.txt~*") + count_files(".asterism-*"), 0);

    task = task_start(1, NULL);
    assert_ok(write_in_two_steps("raced.txt", &task, theirs, false), &task.error);
    assert_string_equal(lab_read("raced.txt~"), theirs);
}

TEST(line_mode_asks_for_each_file_and_a_pipe_does_not) {
    lab_write("d.csv", theirs);
    lab_write("e.csv", theirs);
    Tty *tty = tty_open((TtySetup){{"--repl", "sample:iris"}, .line_mode = true});
    tty_send(tty, "export d.csv; export e.csv\r");
    tty_wait_for(tty, "d.csv exists. Replace it?");
    tty_send(tty, "y\r");
    tty_wait_for(tty, "e.csv exists. Replace it?");
    tty_send(tty, "\r");
    tty_wait_for(tty, "left as it is.");
    tty_send(tty, "help quit\r");
    tty_wait_for(tty, "Example");
    tty_quit(tty);
    assert_string_equal(lab_read("d.csv~"), theirs);
    assert_string_equal(lab_read("e.csv"), theirs);

    const Run run = lab_call("open sample:iris\nexport e.csv\n", (const char *[]){"--repl", NULL});
    assert_int_equal(run.status, 0);
    assert_string_equal(lab_read("e.csv~"), theirs);
}

TEST(a_running_script_is_not_lost_to_a_save) {
    const char *script = "# Mine\nopen sample:iris\nsave self.aster\n";
    mkdir(lab_path("sub"), 0700);
    lab_write("sub/self.aster", script);
    lab_write("outer.aster", "source sub/inner.aster\n");
    lab_write("sub/inner.aster", "open sample:iris\nsave ../outer.aster\n");

    assert_contains(LAB_CALL("--batch", "sub/self.aster").errors, "script that is running");
    assert_contains(lab_error("source sub/self.aster"), "script that is running");
    assert_contains(lab_error("lesson sub/self.aster"), "script that is running");
    assert_contains(LAB_CALL("--batch", "outer.aster").errors, "script that is running");
    assert_string_equal(lab_read("sub/self.aster"), script);
    assert_string_equal(lab_read("outer.aster"), "source sub/inner.aster\n");

    /* The lab keeps a program's standard input in this file. */
    assert_int_equal(symlink(".input", lab_path("self.aster")), 0);
    assert_contains(lab_call(script, (const char *[]){"--batch", "-", NULL}).errors,
                    "never overwritten");
}

TEST(data_are_protected_though_reading_them_failed) {
    static const char *const failures[] = {"open f.csv encoding=none", "open f.csv delimter=tab",
                                           "join by=absent file=f.csv"};
    lab_write("f.csv", "a,b\n1,2\n");
    for (size_t index = 0; index < COUNT_OF(failures); index++) {
        const Run run = lab_call(TEXT("open sample:iris\n%s\nexport f.csv\n", failures[index]),
                                 (const char *[]){"--repl", NULL});
        assert_contains(run.errors, "-:2: ");
        assert_contains(run.errors, "-:3: f.csv is a data file");
    }
    assert_string_equal(lab_read("f.csv"), "a,b\n1,2\n");

    lab_call("open g.csv\nopen sample:iris\nexport g.csv\n", (const char *[]){"--repl", NULL});
    assert_non_null(lab_read("g.csv"));
}

TEST(raw_data_with_a_column_row_are_no_export) {
    lab_write("seats.csv", "row,x\n1,5\n2,6\n");
    assert_contains(lab_error("open sample:iris; export seats.csv; open seats.csv"),
                    "goes on to read");
    assert_string_equal(lab_read("seats.csv"), "row,x\n1,5\n2,6\n");
    lab_json("open sample:iris; export again.csv; open again.csv");
    lab_json("open sample:wine; export again.csv; open again.csv; expect rows 178");
}

static size_t write_report(const char *work, const char *name) {
    return (size_t)lab_number(lab_json("open sample:iris; %s; report %s", work, name), "figures");
}

TEST(a_report_removes_its_old_figures_and_no_others) {
    const size_t many = write_report("pca; kmeans k=2; hclust k=2", "lab.md");
    const char *last = TEXT("lab-figures/figure-%zu.png", many);
    const char *next = TEXT("lab-figures/figure-%zu.png", many + 1);
    copy_file("lab-figures/figure-1.png", "lab-figures/figure-77.png");
    lab_write(last, theirs);
    lab_write("lab-figures/notes.txt", theirs);
    lab_json("open sample:iris; pca; figure %s dpi=150", next);

    write_report("pca", "lab.html");
    assert_int_equal(count_files("lab-figures/*"), many + 3);
    const size_t few = write_report("pca", "lab.md");
    assert_true(few + 1 < many);
    assert_int_equal(count_files("lab-figures/*"), few + 4);
    assert_string_equal(lab_read(last), theirs);
    assert_non_null(lab_read(next));
    assert_contains(lab_text("open sample:iris; pca; report lab.md"), "figure-77.png");
}

TEST(figures_without_seals_are_known_by_their_report) {
    const size_t many = write_report("pca; kmeans k=2; hclust k=2", "old.md");
    copy_file("old.md", "old.md");
    for (size_t number = 1; number <= many; number++) {
        const char *name = TEXT("old-figures/figure-%zu.png", number);
        const Bytes bytes = read_bytes(name);
        unlink(lab_path(name));
        lab_write_bytes(name, bytes.data, bytes.size + (number == many));
    }
    tty_fresh_state();

    const size_t few = write_report("use Sepal*; pca", "old.md");
    assert_true(few + 1 < many);
    assert_int_equal(count_files("old-figures/*"), few + 1);
    assert_non_null(lab_read(TEXT("old-figures/figure-%zu.png", many)));
}

TEST(a_file_given_from_outside_is_named_from_the_callers_folder) {
    mkdir(lab_path("tools"), 0700);
    lab_write("in put.csv", "x\n1\n2\n9\n");
    lab_write("tools/run.aster", "open $IN\nkmeans k=$K\nexport \"$OUT\"\nexport clusters-$K.csv\n"
                                 "export $STEM.csv\nsave file=$SCRIPT\n");
    const Run run = LAB_CALL("--batch", "tools/run.aster", "IN=in put.csv", "K=2", "OUT=seg.csv",
                             "STEM=stem", "SCRIPT=tools/made.aster");
    assert_int_equal(run.status, 0);
    assert_string_equal(lab_read("seg.csv"), "row,x,kmeans\n1,1,1\n2,2,1\n3,9,2\n");
    assert_non_null(lab_read("tools/clusters-2.csv"));
    assert_non_null(lab_read("tools/stem.csv"));
    assert_contains(lab_read("tools/made.aster"), "open \"../in put.csv\" ");
    assert_contains(lab_read("tools/made.aster"), "export ../seg.csv ");

    lab_write("tools/rash.aster", "open sample:iris\nexport $IN\nopen $IN\n");
    assert_contains(LAB_CALL("--batch", "tools/rash.aster", "IN=in put.csv").errors,
                    "goes on to read");
}

TEST(a_script_does_not_name_the_home_folder) {
    const char *home = TEXT("%s", getenv("HOME") ?: "/");
    mkdir(lab_path("alice"), 0700);
    lab_write("alice/h.csv", "x\n1\n2\n9\n");
    setenv("HOME", lab_path("alice"), 1);
    lab_json("open alice/h.csv; save shared.aster; save alice/own.aster; report shared.html");
    lab_json("source shared.aster");
    setenv("HOME", home, 1);
    assert_contains(lab_read("shared.aster"), "open \"~/h.csv\" ");
    assert_contains(lab_read("alice/own.aster"), "open h.csv ");
    assert_lacks(lab_read("shared.html"), "alice");
}

TEST(an_export_has_no_name_twice) {
    static const char *const endings[] = {"csv", "tsv", "sav", "dta"};
    lab_write("hall.csv", "x,row\n1,30\n2,10\n9,20\n");
    for (size_t index = 0; index < COUNT_OF(endings); index++) {
        lab_json("open hall.csv; let y = 2 * x; export hall2.%s y", endings[index]);
        assert_string_equal(lab_dump(lab_json("open hall2.%s", endings[index]), "names"),
                            "[\"row_number\",\"row\",\"y\"]");
        lab_json("open hall.csv; join hall2.%s by=row; filter y == 2 * x; expect rows 3",
                 endings[index]);
    }
    assert_string_equal(lab_read("hall2.csv"), "row_number,row,y\n1,30,2\n2,10,4\n3,20,18\n");

    lab_write("taken.csv", "x,row,row_number\n1,3,7\n2,1,7\n9,2,7\n");
    lab_json("open taken.csv; use x; kmeans k=2; let kmeans_stale = 0; filter x > 1; "
             "kmeans k=2 as=b; export taken2.csv");
    assert_contains(lab_read("taken2.csv"),
                    "row_number_2,x,row,row_number,kmeans_stale,kmeans_stale_2,b\n2,2,1,7,0,1,");

    lab_json("open taken.csv; use x row; kmedoids k=2; export medoids.csv table=medoids");
    assert_contains(lab_read("medoids.csv"), "cluster,row,x,row_2\n");

    /* SPSS does not tell capitals from small letters. */
    lab_write("cases.csv", "x,X,Row\n1,4,7\n2,5,9\n3,6,8\n");
    lab_json("open cases.csv; export cases.sav");
    json_t *opened = lab_json("open cases.sav");
    assert_int_equal(json_array_size(lab_at(opened, "names")), 3);
    assert_false(text_equal_ignoring_case(lab_string(opened, "names.1"), "x"));
    assert_false(text_equal_ignoring_case(lab_string(opened, "names.2"), "row"));
}
