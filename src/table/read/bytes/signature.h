/* Knowing a file's format by its first bytes, which must be followed by a zero byte. */
#pragma once

#include "../reader.h"

enum {
    SIGNATURE_SIZE = 64 << 10, /* an ARFF file may start with pages of comments */
};

/* Ways out that several formats share. */
#define CURE_SPREADSHEET "Open it in a spreadsheet, and save it as .xlsx or CSV."
#define CURE_DOCUMENT "Copy its table into a spreadsheet, and save that as .xlsx or CSV."
#define CURE_NUMPY "Unpack it with unzip, and open one of the .npy files that it holds."
#define CURE_JSON                                                                                  \
    "Save it as .jsonl, with an object on each line: by jq -c '.[]', or in Python by "             \
    "pandas.read_json and to_json(orient='records', lines=True)."
#define CURE_PASSWORD "Open it with its password, and save a copy that has none."
#define CURE_ITS_PROGRAM "Export it as CSV from the program that made it."

bool signature_is_text(Bytes start);

/* Fails for a format that cannot be read, and for text under another format's ending. */
MUST_CHECK Status signature_recognise(const Reader *reader, Bytes start, FileFormat *format);

/* Fails with what the file is, and a sentence that gives the way out. */
MUST_CHECK Status signature_refuse(const Reader *reader, const char *what, const char *cure);
