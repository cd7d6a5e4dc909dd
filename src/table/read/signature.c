#include "signature.h"

#include "base/macros.h"
#include "base/text.h"

/* What a file's first bytes give away. */
typedef struct Signature {
    const char *bytes;
    FileFormat format;
    const char *unreadable; /* what the file is, if we cannot read it */
} Signature;

static const Signature signatures[] = {
    {"PK\x03\x04", FORMAT_EXCEL, NULL},
    {"$FL2", FORMAT_SPSS, NULL},
    {"$FL3", FORMAT_SPSS, NULL},
    {"<stata_dta>", FORMAT_STATA, NULL},
    {.bytes = "\xd0\xcf\x11\xe0", .unreadable = "an old .xls workbook, or one with a password"},
    {.bytes = "PAR1\x15", .unreadable = "a Parquet file"},
    {.bytes = "\x93NUMPY", .unreadable = "a NumPy file"},
    {.bytes = "RDX2\n", .unreadable = "an R data file"},
    {.bytes = "RDX3\n", .unreadable = "an R data file"},
    {.bytes = "%PDF-", .unreadable = "a PDF document"},
    {.bytes = "\xfd"
              "7zXZ",
     .unreadable = "an xz archive"},
    {.bytes = "\x28\xb5\x2f\xfd", .unreadable = "a zstd archive"},
    {.bytes = "BZh91AY", .unreadable = "a bzip2 archive"},
    {.bytes = "<!DOCTYPE html", .unreadable = "a web page"},
    {.bytes = "<?xml", .unreadable = "an XML document"},
    {.bytes = "[{\"", .unreadable = "JSON"},
    {.bytes = "{\"", .unreadable = "JSON"},
};

/* Before version 13, a Stata file starts with a release number, a byte order and a 1. */
static bool is_old_stata(const char *start) {
    return start[0] >= 104 && start[0] <= 116 && (start[1] == 1 || start[1] == 2) && start[2] == 1;
}

static Signature find_signature(const char *start) {
    for (size_t index = 0; index < COUNT_OF(signatures); index++) {
        if (text_starts_with(start, signatures[index].bytes)) {
            return signatures[index];
        }
    }
    return (Signature){.format = is_old_stata(start) ? FORMAT_STATA : FORMAT_DELIMITED};
}

bool signature_is_gzip(const char *start) {
    return text_starts_with(start, "\x1f\x8b");
}

bool signature_is_text(const char *start) {
    return !signature_is_gzip(start) && find_signature(start).format == FORMAT_DELIMITED;
}

Status signature_recognise(const Reader *reader, const char *start, FileFormat *format) {
    const Signature signature = find_signature(start);
    if (signature.unreadable != NULL) {
        return FAIL(&reader->task->error,
                    "%s is %s, which cannot be opened. Save it as CSV, .xlsx, .sav or .dta.",
                    reader->name, signature.unreadable);
    }
    *format = signature.format;

    static const char *const endings[] = {".xlsx", ".sav", ".zsav", ".dta"};
    for (size_t index = 0; *format == FORMAT_DELIMITED && index < COUNT_OF(endings); index++) {
        if (text_ends_with(reader->name, endings[index])) {
            return FAIL(&reader->task->error,
                        "%s does not start as %s files do. It is damaged, or has the wrong ending; "
                        "if it is text, rename it to .csv.",
                        reader->name, endings[index]);
        }
    }
    return STATUS_OK;
}
