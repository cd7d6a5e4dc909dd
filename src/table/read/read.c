#include "table/read.h"

#include "base/macros.h"
#include "base/ranks.h"
#include "base/text.h"
#include "bytes/signature.h"
#include "bytes/unpack.h"
#include "delimited/delimited.h"
#include "delimited/detection/encoding.h"
#include "delimited/triangle.h"
#include "labelled/labelled.h"
#include "typed/formats.h"
#include "workbook/formats.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static Status read_text(const Reader *reader, const Source *source) {
    SPOOL(converted);
    Source text = *source;
    if (reader->options->encoding != NULL) {
        TRY(encoding_convert(reader, source, converted));
        TRY(spool_finish(reader, converted, &text));
    }
    return reader->reading->format == FORMAT_JSON_LINES ? json_lines_read(reader, &text)
                                                        : delimited_read(reader, &text, NULL);
}

typedef enum Arrangement {
    ARRANGED_FREELY,
    ARRANGED_IN_SHEETS,
    ARRANGED_BY_FORMAT, /* so it has no title, header or footer to be found */
} Arrangement;

static const struct {
    const char *name;
    Status (*read)(const Reader *reader, const Source *source);
    Arrangement arrangement;
} formats[] = {
    [FORMAT_DELIMITED] = {"Delimited text", read_text, ARRANGED_FREELY},
    [FORMAT_TRIANGLE] = {"Read as a triangle of numbers", triangle_read, ARRANGED_FREELY},
    [FORMAT_EXCEL] = {"Excel", xlsx_read, ARRANGED_IN_SHEETS},
    [FORMAT_OLD_EXCEL] = {"Excel 97-2003", xls_read, ARRANGED_IN_SHEETS},
    [FORMAT_OPEN_DOCUMENT] = {"OpenDocument", ods_read, ARRANGED_IN_SHEETS},
    [FORMAT_SPSS] = {"SPSS file", labelled_read, ARRANGED_BY_FORMAT},
    [FORMAT_STATA] = {"Stata file", labelled_read, ARRANGED_BY_FORMAT},
    [FORMAT_SAS] = {"SAS data set", labelled_read, ARRANGED_BY_FORMAT},
    [FORMAT_SAS_TRANSPORT] = {"SAS transport file", labelled_read, ARRANGED_BY_FORMAT},
    [FORMAT_JSON_LINES] = {"JSON lines", read_text, ARRANGED_BY_FORMAT},
    [FORMAT_NUMPY] = {"NumPy array", numpy_read, ARRANGED_BY_FORMAT},
    [FORMAT_PARQUET] = {"Parquet file", parquet_read, ARRANGED_BY_FORMAT},
    [FORMAT_R] = {"R data", rds_read, ARRANGED_BY_FORMAT},
};

const char *read_format_name(FileFormat format) {
    return formats[format].name;
}

bool read_format_has_sheets(FileFormat format) {
    return formats[format].arrangement == ARRANGED_IN_SHEETS;
}

static Status check_options(const Reader *reader, FileFormat format) {
    const ReadOptions *options = reader->options;
    if (options->sheet != NULL && !read_format_has_sheets(format)) {
        return FAIL(&reader->task->error,
                    "%s is not a workbook, so it has no sheets. Leave sheet= out.", reader->name);
    }
    if (formats[format].arrangement == ARRANGED_BY_FORMAT &&
        (options->skip.count > 0 || options->footer.count > 0 ||
         (options->header.known && options->header.count != 1))) {
        return FAIL(&reader->task->error,
                    "%s says itself where its data are. Leave skip=, header= and footer= out.",
                    reader->name);
    }
    return STATUS_OK;
}

static Status fetch_start(const Reader *reader, const Source *source, Window *start) {
    return source_fetch(reader, source, 0, size_min(source->size, SIGNATURE_SIZE), start);
}

static Status read_source(const Reader *reader, const Source *stored) {
    WINDOW(start);
    SPOOL(unpacked);
    Source source = *stored;
    Reading *reading = reader->reading;
    *reading = (Reading){.decided = *reader->options};

    TRY(fetch_start(reader, &source, start));
    const Unpack unpack = unpack_for((Bytes){start->text, size_min(source.size, SIGNATURE_SIZE)});
    if (unpack != NULL) {
        TRY(unpack(reader, stored, unpacked));
        TRY(spool_finish(reader, unpacked, &source));
        TRY(fetch_start(reader, &source, start));
    }
    if (source.size == 0) {
        return FAIL(&reader->task->error, "%s is empty. Check that it was saved or sent whole.",
                    reader->name);
    }
    TRY(signature_recognise(reader, (Bytes){start->text, size_min(source.size, SIGNATURE_SIZE)},
                            &reading->format));
    if (reading->format == FORMAT_DELIMITED && triangle_recognise(reader->options, start->text)) {
        reading->format = FORMAT_TRIANGLE;
    }
    TRY(check_options(reader, reading->format));

    /* Last unless it has a say, so that a refusal does not wait for a pass over the whole file. */
    const bool is_saved = reader->options->checksum != 0;
    TRY(is_saved ? source_checksum(reader, stored, &reading->checksum) : STATUS_OK);
    TRY(formats[reading->format].read(reader, &source));
    TRY(is_saved ? STATUS_OK : source_checksum(reader, stored, &reading->checksum));
    return arena_check(reader->arena, &reader->task->error);
}

Status read_bytes(const char *name, Bytes bytes, const ReadOptions *options, Arena *arena,
                  Reading *reading, Task *task) {
    const Reader reader = {name, options, arena, reading, task};
    return read_source(&reader, &(Source){.data = bytes.data, .size = bytes.size});
}

static Status read_regular_file(const Reader *reader, int descriptor, const struct stat *before) {
    const Status status =
        read_source(reader, &(Source){.descriptor = descriptor, .size = (size_t)before->st_size});
    struct stat after;
    if (fstat(descriptor, &after) == 0 &&
        (after.st_size != before->st_size || after.st_mtim.tv_sec != before->st_mtim.tv_sec ||
         after.st_mtim.tv_nsec != before->st_mtim.tv_nsec)) {
        return reader_fail_changed(reader);
    }
    return status;
}

static Status read_pipe(const Reader *reader, int descriptor) {
    SPOOL(bytes);
    Source source;
    task_stage(reader->task, "waiting for data");
    TRY(unpack_pipe(reader, descriptor, bytes));
    TRY(spool_finish(reader, bytes, &source));
    TRY(read_source(reader, &source));
    reader->reading->was_piped = true;
    return STATUS_OK;
}

static Status read_descriptor(const Reader *reader, int descriptor) {
    struct stat facts;
    if (fstat(descriptor, &facts) != 0) {
        return file_fail_to_read(reader->name, errno, &reader->task->error);
    }
    if (S_ISCHR(facts.st_mode) || S_ISBLK(facts.st_mode) || S_ISDIR(facts.st_mode)) {
        return FAIL(&reader->task->error, "%s is a %s. Name a file, or pipe the data in.",
                    reader->name, S_ISDIR(facts.st_mode) ? "folder" : "terminal or another device");
    }
    return S_ISREG(facts.st_mode) && descriptor != STDIN_FILENO
               ? read_regular_file(reader, descriptor, &facts)
               : read_pipe(reader, descriptor);
}

Status read_file(const char *path, const ReadOptions *options, Arena *arena, Reading *reading,
                 Task *task) {
    if (text_equal(path, "-") || text_equal(path, "/dev/stdin")) {
        TRY(ranks_share_input(&task->error));
        return read_descriptor(&(Reader){"Standard input", options, arena, reading, task},
                               STDIN_FILENO);
    }
    /* Without waiting, since a named pipe may have no writer yet. */
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (descriptor < 0) {
        return file_fail_to_read(path, errno, &task->error);
    }
    const Status status =
        read_descriptor(&(Reader){path, options, arena, reading, task}, descriptor);
    close(descriptor);
    return status;
}
