/* libmagic would not replace this table: it knows neither Arrow nor pickle, takes some delimited
 * text for other things, and cannot say what to do about a format. */
#include "signature.h"

#include "base/macros.h"
#include "base/text.h"

#include <string.h>
#include <strings.h>
#include <unistr.h>

enum {
    JUDGED_BYTES = 512,
};

#define CURE_PANDAS(call)                                                                          \
    "Convert it to CSV, for instance in Python with pandas." call " and to_csv."
#define CURE_R(call) "In R, read it with " call ", and save its table with saveRDS(table, file)."
#define CURE_UNPACK(program) "Unpack it with " program ", and open the file that it holds."
#define CURE_IMAGE "Open the file that holds the data themselves, as CSV or .xlsx."

#define AT(place, literal) .offset = (place), .bytes = (literal), .size = sizeof(literal) - 1

typedef struct Signature {
    size_t offset;
    const char *bytes;
    size_t size;
    const char *what; /* the file is, if we cannot read it */
    const char *cure;
    const char *ending; /* that its name must have too, where the bytes leave doubt */
    FileFormat format;
} Signature;

static const Signature signatures[] = {
    {AT(30, "mimetypeapplication/vnd.oasis.opendocument.spreadsheet"),
     .format = FORMAT_OPEN_DOCUMENT},
    {AT(0, "PK\x03\x04"), .format = FORMAT_OPEN_DOCUMENT, .ending = ".ods"},
    {AT(0, "PK\x03\x04"), .format = FORMAT_EXCEL},
    {AT(0, "$FL2"), .format = FORMAT_SPSS},
    {AT(0, "$FL3"), .format = FORMAT_SPSS},
    {AT(0, "<stata_dta><header><release>12"),
     .what = "a Stata file with alias variables, or in a newer format",
     .cure = "Save it for an earlier version, or as CSV."},
    {AT(0, "<stata_dta>"), .format = FORMAT_STATA},

    {AT(0, "\xd0\xcf\x11\xe0"), .what = "a Word document", .cure = CURE_DOCUMENT, .ending = ".doc"},
    {AT(0, "\xd0\xcf\x11\xe0"), .format = FORMAT_OLD_EXCEL},
    {AT(0, "\x09\0\x04\0"), .what = "a worksheet from before Excel 5", .cure = CURE_SPREADSHEET},
    {AT(0, "\x09\x02\x06\0"), .what = "a worksheet from before Excel 5", .cure = CURE_SPREADSHEET},
    {AT(0, "\x09\x04\x06\0"), .what = "a worksheet from before Excel 5", .cure = CURE_SPREADSHEET},
    {AT(8, "ENCRYPTEDSAV"), .what = "an SPSS file with a password", .cure = CURE_PASSWORD},
    {AT(40, "ASCII SPSS PORT FILE"), .what = "an SPSS portable file (.por)",
     .cure = "Open it in SPSS or PSPP, and save it as .sav."},
    {AT(12, "\xc2\xea\x81\x60"), .format = FORMAT_SAS},
    {AT(12, "\xc2\xea\x81\x63"), .what = "a SAS catalogue of formats",
     .cure = "Open the .sas7bdat file that it belongs to."},
    {AT(0, "**COMPRESSED** **"), .what = "a SAS file from PROC CPORT",
     .cure = "Restore it in SAS with PROC CIMPORT, and open the .sas7bdat file."},
    {AT(0, "HEADER RECORD*******LIB"), .format = FORMAT_SAS_TRANSPORT},

    {AT(0, "PAR1\x15"), .format = FORMAT_PARQUET},
    {AT(0, "PAR1"), .format = FORMAT_PARQUET, .ending = ".parquet"},
    {AT(0, "ARROW1\0\0"), .what = "a Feather (Arrow) file", .cure = CURE_PANDAS("read_feather")},
    {AT(0, "FEA1\0\0\0\0"), .what = "a Feather (Arrow) file", .cure = CURE_PANDAS("read_feather")},
    {AT(0, "\xff\xff\xff\xff"), .what = "an Arrow stream",
     .cure = "Convert it to CSV, for instance in Python with pyarrow.ipc.open_stream."},
    {AT(0, "ORC"), .what = "an ORC file", .cure = CURE_PANDAS("read_orc"), .ending = ".orc"},
    {AT(0, "Obj\x01"), .what = "an Avro file", .cure = CURE_ITS_PROGRAM},
    {AT(0, "\x93NUMPY"), .format = FORMAT_NUMPY},
    {AT(0, "\x80\x02"), .what = "a Python pickle", .cure = CURE_PANDAS("read_pickle")},
    {AT(0, "\x80\x03"), .what = "a Python pickle", .cure = CURE_PANDAS("read_pickle")},
    {AT(0, "\x80\x04"), .what = "a Python pickle", .cure = CURE_PANDAS("read_pickle")},
    {AT(0, "\x80\x05"), .what = "a Python pickle", .cure = CURE_PANDAS("read_pickle")},
    {AT(0, "RDX2\n"), .what = "an R data file (.RData)", .cure = CURE_R("load")},
    {AT(0, "RDX3\n"), .what = "an R data file (.RData)", .cure = CURE_R("load")},
    {AT(0, "RDA2\nA\n"), .what = "an R data file (.RData)", .cure = CURE_R("load")},
    {AT(0, "RDA3\nA\n"), .what = "an R data file (.RData)", .cure = CURE_R("load")},
    {AT(0, "X\n\0\0\0"), .format = FORMAT_R},
    {AT(0, "B\n"), .what = "an .rds file in its machine's byte order", .cure = CURE_R("readRDS"),
     .ending = ".rds"},
    {AT(0, "A\n"), .what = "an .rds file in ASCII", .cure = CURE_R("readRDS"), .ending = ".rds"},
    {AT(0, "MATLAB 5.0 MAT"), .what = "a MATLAB file",
     .cure = "Save its table as CSV, with writetable or writematrix in MATLAB."},
    {AT(0, "MATLAB 7.3 MAT"), .what = "a MATLAB file",
     .cure = "Save its table as CSV, with writetable or writematrix in MATLAB."},
    {AT(0, "\x89HDF"), .what = "an HDF5 file", .cure = CURE_ITS_PROGRAM},
    {AT(0, "CDF\x01"), .what = "a NetCDF file", .cure = CURE_ITS_PROGRAM},
    {AT(0, "CDF\x02"), .what = "a NetCDF file", .cure = CURE_ITS_PROGRAM},
    {AT(0, "SQLite format 3\0"), .what = "an SQLite database",
     .cure = "Save one of its tables as CSV, with sqlite3 -csv -header."},
    {AT(0, "\0\x01\0\0Standard "), .what = "an Access database", .cure = CURE_ITS_PROGRAM},

    {AT(0, "{\n\"format\": \"asterism model\""), .what = "a saved model",
     .cure = "Open the data first, and then give the model to apply."},
    {AT(0, "%PDF-"), .what = "a PDF document", .cure = CURE_DOCUMENT},
    {AT(0, "{\\rtf"), .what = "an RTF document", .cure = CURE_DOCUMENT},
    {AT(0, "\x89PNG"), .what = "a PNG image", .cure = CURE_IMAGE},
    {AT(0, "\xff\xd8\xff"), .what = "a JPEG image", .cure = CURE_IMAGE},
    {AT(0, "GIF87a"), .what = "a GIF image", .cure = CURE_IMAGE},
    {AT(0, "GIF89a"), .what = "a GIF image", .cure = CURE_IMAGE},
    {AT(0, "II*\0"), .what = "a TIFF image", .cure = CURE_IMAGE},
    {AT(0, "MM\0*"), .what = "a TIFF image", .cure = CURE_IMAGE},
    {AT(8, "WEBPVP8"), .what = "a WebP image", .cure = CURE_IMAGE},

    {AT(0, "\x1f\x8b"), .what = "a gzip archive inside another", .cure = CURE_UNPACK("gunzip")},
    {AT(0, "\3757zXZ"), .what = "an xz archive inside another", .cure = CURE_UNPACK("unxz")},
    {AT(0, "\x28\xb5\x2f\xfd"), .what = "a zstd archive", .cure = CURE_UNPACK("unzstd")},
    {AT(0, "\x04\x22\x4d\x18"), .what = "an LZ4 archive", .cure = CURE_UNPACK("unlz4")},
    {AT(4, "1AY&SY"), .what = "a bzip2 archive inside another", .cure = CURE_UNPACK("bunzip2")},
    {AT(0, "7z\xbc\xaf"), .what = "a 7-Zip archive", .cure = CURE_UNPACK("7z")},
    {AT(0, "Rar!\x1a"), .what = "a RAR archive", .cure = CURE_UNPACK("unrar")},
    {AT(257, "ustar\0"), .what = "a tar archive", .cure = CURE_UNPACK("tar")},
    {AT(257, "ustar  \0"), .what = "a tar archive", .cure = CURE_UNPACK("tar")},
};

/* Formats that are text, by their first word in any letter case. */
static const struct {
    const char *word;
    const char *what;
    const char *cure;
} openings[] = {
    {"<!DOCTYPE html", "a web page (HTML)", CURE_DOCUMENT},
    {"<html", "a web page (HTML)", CURE_DOCUMENT},
    {"<table", "a web page (HTML)", CURE_DOCUMENT},
    {"<?xml", "an XML document", CURE_PANDAS("read_xml")},
    {"%%MatrixMarket", "a Matrix Market file",
     "Convert it to CSV, for instance in Python with scipy.io.mmread."},
    {"version https://git-lfs", "a Git LFS pointer to the data", "Fetch them with git lfs pull."},
};

static bool matches(const Signature *signature, Bytes start, const char *name) {
    return signature->offset + signature->size <= start.size &&
           memcmp(start.data + signature->offset, signature->bytes, signature->size) == 0 &&
           (signature->ending == NULL || text_ends_with(name, signature->ending));
}

/* Before version 13, a Stata file starts with a release number, a byte order and a 1. */
static bool is_old_stata(const char *start) {
    return start[0] >= 104 && start[0] <= 116 && (start[1] == 1 || start[1] == 2) && start[2] == 1;
}

static Signature find_signature(Bytes start, const char *name) {
    for (size_t index = 0; index < COUNT_OF(signatures); index++) {
        if (matches(&signatures[index], start, name)) {
            return signatures[index];
        }
    }
    return (Signature){.format = is_old_stata(start.data) ? FORMAT_STATA : FORMAT_DELIMITED};
}

static const char *skip_space(const char *text) {
    return text + strspn(text, " \t\r\n");
}

static bool starts_with_word(const char *text, const char *word) {
    return strncasecmp(text, word, strlen(word)) == 0;
}

static bool is_arff(const char *text) {
    while (*text == '%') {
        text = skip_space(text + strcspn(text, "\r\n"));
    }
    return starts_with_word(text, "@relation ") || starts_with_word(text, "@relation\t");
}

/* A header may well start with [id] or [0-9]. */
static bool is_json(const char *text, const char *name) {
    if (*text != '{' && *text != '[') {
        return false;
    }
    const char next = *skip_space(text + 1);
    return next == '"' || next == '{' || next == '[' || text_ends_with(name, ".json") ||
           text_ends_with(name, ".jsonl");
}

/* Without its ending, it is known by an object on the first line and another on the next. */
static bool is_json_lines(const char *text, const char *name) {
    const char *next = skip_space(text + strcspn(text, "\n"));
    const bool may_go_on =
        *next == '\0' && strlen(text) > SIGNATURE_SIZE / 2 && !text_ends_with(name, ".json");
    if (text_ends_with(name, ".jsonl") || text_ends_with(name, ".ndjson")) {
        return true;
    }
    return *text == '{' && text[1 + strspn(text + 1, " ")] == '"' && (*next == '{' || may_go_on);
}

/* It has no zero, and its surrogates come in pairs. */
static bool may_be_utf16(const char *bytes, size_t size, bool is_swapped) {
    uint16_t units[JUDGED_BYTES / 2 + 1] = {0};
    const size_t count = size / 2;
    memcpy(units, bytes, 2 * count);
    for (size_t index = 0; is_swapped && index < count; index++) {
        units[index] = __builtin_bswap16(units[index]);
    }
    const uint16_t *invalid = u16_check(units, count);
    return u16_strlen(units) == count && (invalid == NULL || invalid == units + count - 1);
}

/* Text that zeros have overwritten is damaged, and is told so later, with its line. */
static bool is_binary(Bytes start) {
    const size_t size = size_min(start.size, JUDGED_BYTES);
    size_t zeros = 0;
    size_t controls = 0;
    for (size_t index = 0; index < size; index++) {
        zeros += start.data[index] == 0;
        controls += (unsigned char)start.data[index] < '\b';
    }
    const bool is_text_and_zeros =
        controls == zeros && u8_check((const uint8_t *)start.data, size) == NULL;
    return controls > 1 && !is_text_and_zeros && !text_starts_with(start.data, "\xff\xfe") &&
           !may_be_utf16(start.data, size, false) && !may_be_utf16(start.data, size, true);
}

static const char *first_word(const char *text) {
    static const char order_mark[] = "\xef\xbb\xbf";
    return skip_space(text + (text_starts_with(text, order_mark) ? strlen(order_mark) : 0));
}

static Status refuse_other_text(const Reader *reader, const char *text) {
    for (size_t index = 0; index < COUNT_OF(openings); index++) {
        if (starts_with_word(text, openings[index].word)) {
            return signature_refuse(reader, openings[index].what, openings[index].cure);
        }
    }
    if (is_arff(text)) {
        return signature_refuse(
            reader, "an ARFF file",
            "Save it as CSV in Weka, or in R with foreign::read.arff and write.csv.");
    }
    return is_json(text, reader->name) ? signature_refuse(reader, "JSON in one piece", CURE_JSON)
                                       : STATUS_OK;
}

static Status refuse_wrong_ending(const Reader *reader) {
    static const char *const endings[] = {".xlsx", ".sav",     ".zsav", ".dta",      ".ods",
                                          ".npy",  ".parquet", ".rds",  ".sas7bdat", ".xpt"};
    for (size_t index = 0; index < COUNT_OF(endings); index++) {
        if (text_ends_with(reader->name, endings[index])) {
            return FAIL(&reader->task->error,
                        "%s does not start as %s files do. It is damaged, or has the wrong ending; "
                        "if it is text, rename it to .csv.",
                        reader->name, endings[index]);
        }
    }
    return STATUS_OK;
}

bool signature_is_text(Bytes start) {
    const Signature signature = find_signature(start, "");
    return signature.format == FORMAT_DELIMITED && signature.what == NULL;
}

Status signature_refuse(const Reader *reader, const char *what, const char *cure) {
    return FAIL(&reader->task->error, "%s is %s, which cannot be opened. %s", reader->name, what,
                cure);
}

Status signature_recognise(const Reader *reader, Bytes start, FileFormat *format) {
    const Signature signature = find_signature(start, reader->name);
    *format = signature.format;
    if (signature.what != NULL) {
        return signature_refuse(reader, signature.what, signature.cure);
    }
    if (*format != FORMAT_DELIMITED) {
        return STATUS_OK;
    }

    if (is_json_lines(first_word(start.data), reader->name)) {
        *format = FORMAT_JSON_LINES;
        return STATUS_OK;
    }

    /* Whoever says where the table starts knows what is above it. */
    if (!reader->options->skip.known) {
        TRY(refuse_other_text(reader, first_word(start.data)));
    }
    TRY(refuse_wrong_ending(reader));
    if (reader->options->encoding == NULL && is_binary(start)) {
        return signature_refuse(reader, "a binary file of an unknown format", CURE_ITS_PROGRAM);
    }
    return STATUS_OK;
}
