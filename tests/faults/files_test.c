/* Disks, folders and files that let the user down. */
#include "support/sitting.h"

#include "base/buffer.h"
#include "base/file.h"
#include "base/macros.h"
#include "table/read/delimited/delimited.h"
#include "table/read/labelled/labelled.h"
#include "table/read/workbook/formats.h"

#include <fcntl.h>
#include <glob.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>
#include <zlib.h>

static const char work[] = "open sample:iris; pca; kmeans k=3";
static const char older[] = "what was there before\n";
static const uid_t nobody = 65534;

static const char *const writers[][2] = {
    {"export", "out.csv"},    {"export", "out.sav"},
    {"export", "out.zsav"},   {"export", "out.dta"},
    {"save", "out.aster"},    {"figure", "out.svg"},
    {"figure", "out.pdf"},    {"figure", "out.png"},
    {"figure", "out.txt"},    {"report", "out.html"},
    {"report", "out.md"},     {"report", "out.docx"},
    {"export", "out.csv.gz"}, {"export of=kmeans", "out.model"},
};

static const char *write_command(size_t writer, const char *folder) {
    return arena_format(lab_arena(), "%s %s/%s", writers[writer][0], folder, writers[writer][1]);
}

static const char *older_file(size_t writer, const char *folder) {
    const char *name = arena_format(lab_arena(), "%s/%s", folder, writers[writer][1]);
    mkdir(lab_path(folder), 0755);
    lab_write(name, older);
    return name;
}

static size_t count_temporaries(const char *folder) {
    glob_t found = {0};
    glob(arena_format(lab_arena(), "%s/.asterism-*", lab_path(folder)), 0, NULL, &found);
    const size_t count = found.gl_pathc;
    globfree(&found);
    return count;
}

static void limit_file_size(rlim_t bytes) {
    struct rlimit limit;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &limit), 0);
    limit.rlim_cur = bytes < limit.rlim_max ? bytes : limit.rlim_max;
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &limit), 0);
}

/* A limit on the size of files fails a write part way, as a full disk does. */
TEST(a_disk_that_fills_leaves_the_older_file_and_the_results) {
    Engine *engine = sitting_start(1);
    sitting_run(engine, work);
    const uint64_t before = sitting_state_fingerprint(engine);
    signal(SIGXFSZ, SIG_IGN);

    for (size_t turn = 0; turn < 2 * COUNT_OF(writers); turn++) {
        const char *name = older_file(turn / 2, "full");
        limit_file_size(turn % 2 * 100);
        const Ending ending = sitting_try(engine, write_command(turn / 2, "full"));
        limit_file_size(RLIM_INFINITY);

        assert_fails(ending.status, &ending.error, "Cannot write");
        assert_contains(ending.error.message, "too large");
        assert_string_equal(lab_read(name), older);
        assert_int_equal(count_temporaries("full"), 0);
        assert_int_equal(sitting_state_fingerprint(engine), before);
    }
    engine_destroy(engine);
}

/* Root may write anywhere, so it stands down meanwhile, and the folder is one that all can reach.
 */
TEST(a_read_only_folder_is_named_and_left_alone) {
    Engine *engine = sitting_start(1);
    sitting_run(engine, work);
    const uid_t user = geteuid();
    char folder[] = "/tmp/asterism-locked-XXXXXX";
    assert_non_null(mkdtemp(folder));

    for (size_t writer = 0; writer < COUNT_OF(writers); writer++) {
        const char *name = older_file(writer, folder);
        assert_int_equal(chmod(name, 0666) | chmod(folder, 0555), 0);
        assert_true(user != 0 || seteuid(nobody) == 0);
        const Ending ending = sitting_try(engine, write_command(writer, folder));
        assert_int_equal(seteuid(user), 0);
        assert_int_equal(chmod(folder, 0755), 0);

        assert_fails(ending.status, &ending.error, "Permission denied");
        assert_string_equal(lab_read(name), older);
        assert_int_equal(unlink(name), 0);
    }
    assert_int_equal(rmdir(folder), 0);
    engine_destroy(engine);
}

static void die(int number) {
    (void)number;
    kill(getpid(), SIGKILL);
}

/* The kill comes exactly when the hundredth byte has been written. */
TEST(a_kill_during_a_write_leaves_the_older_file) {
    for (size_t writer = 0; writer < COUNT_OF(writers); writer++) {
        const char *name = older_file(writer, "killed");
        const pid_t child = fork();
        if (child == 0) {
            Engine *engine = sitting_start(1);
            sitting_run(engine, work);
            signal(SIGXFSZ, die);
            limit_file_size(100);
            _exit(sitting_try(engine, write_command(writer, "killed")).status);
        }
        int status;
        assert_int_equal(waitpid(child, &status, 0), child);
        assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL);
        assert_string_equal(lab_read(name), older);
    }
}

TEST(work_goes_on_when_its_data_file_is_cut_or_vanishes) {
    const char *data = "a,b,who\n1,2,x\n2,1,y\n8,9,z\n9,7,x\n";
    lab_write("brief.csv", data);
    Engine *engine = sitting_start(1);
    sitting_run(engine, "open brief.csv; kmeans k=2; export first.csv");
    const uint64_t before = sitting_state_fingerprint(engine);

    lab_write("brief.csv", "");
    assert_int_equal(sitting_try(engine, "open brief.csv").status, STATUS_FAILED);
    assert_int_equal(unlink(lab_path("brief.csv")), 0);
    const Ending ending = sitting_try(engine, "open brief.csv");
    assert_fails(ending.status, &ending.error, "no such file");
    assert_int_equal(sitting_state_fingerprint(engine), before);

    sitting_run(engine, "undo; redo; export second.csv; pca; save brief.aster");
    assert_string_equal(lab_read("second.csv"), lab_read("first.csv"));
    assert_contains(lab_error("source brief.aster"), "no such file");
    engine_destroy(engine);
}

typedef struct Rewriter {
    const char *path;
    const Buffer *text;
    atomic_bool stops;
} Rewriter;

static void *rewrite(void *context) {
    Rewriter *rewriter = context;
    while (!rewriter->stops) {
        const int file = open(rewriter->path, O_WRONLY | O_TRUNC);
        rewriter->stops |= write(file, rewriter->text->bytes, rewriter->text->length) < 0;
        close(file);
        usleep(3000);
    }
    return NULL;
}

TEST(a_file_that_is_rewritten_as_it_is_read_gives_all_its_rows_or_an_error) {
    BUFFER(text);
    buffer_add(text, "a,b\n");
    buffer_repeat(text, "1.5,2.5\n3.5,4.5\n", 20000);
    lab_write("busy.csv", buffer_text(text));
    Rewriter rewriter = {lab_path("busy.csv"), text};
    Engine *engine = sitting_start(2);
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, rewrite, &rewriter), 0);

    size_t garbled = 0;
    for (size_t turn = 0; turn < 40; turn++) {
        if (sitting_try(engine, "open busy.csv").status == STATUS_OK) {
            const Table *table = &engine_session(engine)->state->dataset->table;
            const double *numbers = table->columns[0]->numbers;
            for (size_t row = 0; row + 1 < table->rows; row++) {
                garbled += numbers == NULL || numbers[row] != (row % 2 == 0 ? 1.5 : 3.5);
            }
        }
    }
    rewriter.stops = true;
    pthread_join(thread, NULL);
    engine_destroy(engine);
    assert_int_equal(garbled, 0);
}

static void write_packed(const char *name, size_t rows) {
    gzFile file = gzopen(lab_path(name), "w1");
    gzputs(file, "a,b\n");
    for (size_t row = 0; row < rows; row++) {
        gzputs(file, "1.2500000000,3.7500000000\n");
    }
    assert_int_equal(gzclose(file), Z_OK);
}

static Status read_as(FileFormat format, const Source *source, Task *task) {
    SCRATCH(scratch);
    Reading reading = {.format = format};
    const Reader reader = {"data", &(ReadOptions){0}, scratch, &reading, task};
    return format == FORMAT_DELIMITED ? delimited_read(&reader, source, NULL)
           : format == FORMAT_EXCEL   ? xlsx_read(&reader, source)
                                      : labelled_read(&reader, source);
}

/* Both happen after the file has been opened and measured. */
TEST(a_file_may_vanish_while_it_is_read_but_not_shrink) {
    Bytes book;
    Task task = task_start(2, NULL);
    assert_ok(
        file_read(lab_fixture("files/people.xlsx"), SIZE_MAX, lab_arena(), &book, &task.error),
        &task.error);
    lab_write_bytes("going.xlsx", book.data, book.size);
    lab_text("open sample:iris; export going.csv; export going.sav; export going.dta");

    const char *const names[] = {[FORMAT_DELIMITED] = "going.csv",
                                 [FORMAT_EXCEL] = "going.xlsx",
                                 [FORMAT_SPSS] = "going.sav",
                                 [FORMAT_STATA] = "going.dta"};
    for (FileFormat format = 0; format < COUNT_OF(names); format++) {
        if (names[format] == NULL) {
            continue;
        }
        const int file = open(lab_path(names[format]), O_RDWR);
        const Source source = {.descriptor = file, .size = (size_t)lseek(file, 0, SEEK_END)};
        assert_int_equal(unlink(lab_path(names[format])), 0);
        assert_ok(read_as(format, &source, &task), &task.error);

        assert_int_equal(ftruncate(file, (off_t)source.size / 2), 0);
        assert_fails(read_as(format, &source, &task), &task.error,
                     format == FORMAT_EXCEL ? "cut off" : "changed while it was being read");
        close(file);
    }
}

TEST(a_disk_that_fills_while_a_file_is_unpacked_leaves_the_results) {
    write_packed("packed.csv.gz", 200000);
    Engine *engine = sitting_start(1);
    sitting_run(engine, work);
    const uint64_t before = sitting_state_fingerprint(engine);
    signal(SIGXFSZ, SIG_IGN);

    limit_file_size(1 << 20);
    const Ending ending = sitting_try(engine, "open packed.csv.gz");
    limit_file_size(RLIM_INFINITY);
    assert_fails(ending.status, &ending.error, "set TMPDIR to another folder");
    assert_int_equal(sitting_state_fingerprint(engine), before);

    sitting_run(engine, "open packed.csv.gz; expect rows 200000");
    engine_destroy(engine);
}

TEST(a_damaged_file_cannot_take_the_work_down) {
    static const char *const names[] = {
        "files/people.sav",      "files/people.zsav",       "files/people.dta",
        "files/people.xlsx",     "formats/trial.xls",       "formats/trial.ods",
        "formats/people.xpt",    "formats/people.sas7bdat", "formats/kinds.rds",
        "formats/people_xz.rds", "formats/records.npy",     "formats/pandas.jsonl",
        "formats/types.parquet"};
    const size_t turns = strtoul(getenv("DAMAGES") ?: "15", NULL, 10);
    Engine *engine = sitting_start(1);
    sitting_run(engine, work);
    const uint64_t before = sitting_state_fingerprint(engine);

    for (size_t turn = 0; turn < turns * COUNT_OF(names); turn++) {
        SCRATCH(scratch);
        Random random = random_stream(1, turn);
        const char *fixture = names[turn % COUNT_OF(names)];
        const char *name = strchr(fixture, '/') + 1;
        Bytes whole;
        Error error;
        assert_ok(file_read(lab_fixture(fixture), SIZE_MAX, scratch, &whole, &error), &error);
        char *damaged = ARENA_COPY(scratch, char, whole.data, whole.size);
        for (size_t wound = random_below(&random, 4); wound < 4; wound++) {
            damaged[random_below(&random, whole.size)] = (char)random_below(&random, 256);
        }
        lab_write_bytes(name, damaged,
                        turn % 7 == 0 ? random_below(&random, whole.size) : whole.size);

        const Ending ending = sitting_try(engine, arena_format(scratch, "open %s", name));
        if (ending.status == STATUS_OK) {
            sitting_run(engine, "describe; undo");
        } else {
            assert_contains(ending.error.message, name);
        }
        assert_int_equal(sitting_state_fingerprint(engine), before);
    }
    engine_destroy(engine);
}

TEST(a_script_cannot_overwrite_data_before_it_reads_them) {
    static const char *const scripts[] = {
        "export survey.csv; open survey.csv",
        "export survey.csv; pca; join ./survey.csv by=row",
        "export linked.csv; open survey.csv",
        "export survey.csv; source reads.aster",
        "source writes.aster; open survey.csv",
        "pca; export survey.csv of=pca; open survey.csv",
        "plot; figure linked.txt; open survey.csv",
    };
    const char *survey = "id,a,b\n1,4,5\n2,3,1\n3,3,2\n";
    lab_write("survey.csv", survey);
    lab_write("reads.aster", "open survey.csv\nsource reads.aster\n");
    lab_write("writes.aster", "export survey.csv\n");
    assert_int_equal(symlink("survey.csv", lab_path("linked.csv")), 0);
    assert_int_equal(symlink("survey.csv", lab_path("linked.txt")), 0);

    for (size_t index = 0; index < COUNT_OF(scripts); index++) {
        assert_contains(lab_error("open sample:iris; %s", scripts[index]), "goes on to read");
    }
    assert_int_equal(
        LAB_CALL("-c", "open sample:iris; export $DATA; open $DATA", "DATA=survey.csv").status, 1);
    assert_string_equal(lab_read("survey.csv"), survey);
}

TEST(a_script_that_reads_its_own_exports_runs_again) {
    for (int turn = 0; turn < 2; turn++) {
        lab_json("open sample:iris; pca; export own.csv; export own.sav; export own.dta; "
                 "export loadings.csv of=pca; open own.csv; open own.sav; open own.dta; "
                 "open loadings.csv");
    }
}
