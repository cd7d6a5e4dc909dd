/* Parquet: a child decodes it (parquet_scan.h) while its messages are placed here. The child may
 * have sent anything before it died, so each message is checked. */
#include "../../../outside/child.h"
#include "../../types/vectors.h"
#include "../formats.h"
#include "../typed.h"
#include "base/limits.h"
#include "base/text.h"
#include "parquet_scan.h"

#include <unistr.h>

typedef struct Receiving {
    const Reader *reader;
    const Child *child;
    Window *window; /* holds what follows the message */
    Drafts *drafts;
    size_t columns; /* the file's own */
} Receiving;

static Status fail_broken(const Reader *reader) {
    return reader_fail_damaged(reader, "reading it broke off");
}

static Status receive_bytes(const Receiving *receiving, void *room, size_t size) {
    size_t received = size;
    TRY(child_read(receiving->child, room, &received, receiving->reader->task));
    return received == size ? STATUS_OK : fail_broken(receiving->reader);
}

static Status receive(const Receiving *receiving, Message *message) {
    TRY(receive_bytes(receiving, message, sizeof *message));
    if (message->size > LIMIT_UNPACKED_BYTES) {
        return reader_fail_unpacked_size(receiving->reader);
    }
    TRY(window_reserve(receiving->reader, message->size, receiving->window));
    return receive_bytes(receiving, receiving->window->text, message->size);
}

static bool holds_numbers(const Message *message, size_t count) {
    const PackedType type = message->type;
    const bool is_known =
        type.size == sizeof(double) || (type.size == sizeof(float) && type.kind == PACKED_FLOAT);
    return is_known && count <= message->size && message->size == message->rows * count * type.size;
}

static Status place_lists(const Receiving *receiving, const Message *message) {
    Drafts *drafts = receiving->drafts;
    Draft *own = &drafts->items[message->column];
    const size_t size = message->type.size;
    for (size_t row = message->first_row; row < message->first_row + message->rows; row++) {
        own->cells[row] = draft_word_cell(0);
        for (size_t element = message->length; element < own->spread.length; element++) {
            drafts->items[own->spread.first + element].cells[row] = draft_word_cell(0);
        }
    }
    if (message->length == 0) {
        return STATUS_OK;
    }
    if (!holds_numbers(message, message->length)) {
        return fail_broken(receiving->reader);
    }

    TRY(vectors_expect(receiving->reader, drafts, message->column, message->length,
                       message->first_row + 1, message->first_row));
    Draft *elements = &drafts->items[drafts->items[message->column].spread.first];
    PackedRun run = {message->type, receiving->window->text, message->length * size, message->rows};
    if (packed_set_plain_rows(&run, message->length, elements, message->first_row)) {
        return STATUS_OK;
    }
    for (size_t element = 0; element < message->length; element++, run.bytes += size) {
        packed_set(&run, &elements[element], message->first_row);
    }
    return STATUS_OK;
}

static Status place_texts(const Receiving *receiving, const Message *message, Draft *draft) {
    const char *bytes = receiving->window->text;
    size_t left = message->size;
    for (size_t row = message->first_row; row < message->first_row + message->rows; row++) {
        uint32_t length;
        if (left < sizeof length) {
            return fail_broken(receiving->reader);
        }
        memcpy(&length, bytes, sizeof length);
        bytes += sizeof length;
        left -= sizeof length;
        if (length > left || u8_check((const uint8_t *)bytes, length) != NULL) {
            return fail_broken(receiving->reader);
        }
        TRY(typed_set_text(receiving->reader, draft, row, bytes, length));
        bytes += length;
        left -= length;
    }
    return STATUS_OK;
}

static Status place(const Receiving *receiving, const Message *message) {
    const Reader *reader = receiving->reader;
    const size_t rows = receiving->drafts->rows;
    const char *bytes = receiving->window->text;
    if (message->column >= receiving->columns || message->first_row > rows ||
        message->rows > rows - message->first_row) {
        return fail_broken(reader);
    }
    TRY(task_progress(reader->task, message->first_row, rows));

    Draft *draft = &receiving->drafts->items[message->column];
    if (message->kind == MESSAGE_NAME || message->kind == MESSAGE_TEXT_NAME) {
        draft->name = arena_text(reader->arena, bytes);
        draft->declared = message->kind == MESSAGE_NAME ? DECLARED_NOTHING : DECLARED_STRING;
        return u8_check((const uint8_t *)bytes, message->size) == NULL ? STATUS_OK
                                                                       : fail_broken(reader);
    }
    if (message->kind == MESSAGE_NUMBERS && holds_numbers(message, 1)) {
        packed_set(&(PackedRun){message->type, bytes, message->type.size, message->rows}, draft,
                   message->first_row);
        return STATUS_OK;
    }
    return message->kind == MESSAGE_LISTS   ? place_lists(receiving, message)
           : message->kind == MESSAGE_TEXTS ? place_texts(receiving, message, draft)
                                            : fail_broken(reader);
}

/* DuckDB's words, with the file's name for the path that it was given. */
static Status fail_as_told(const Reader *reader, const char *words) {
    static const char stand_in[] = "/proc/self/fd/";
    const char *path = strstr(words, stand_in);
    if (strstr(words, "Out of Memory") != NULL || strstr(words, "bad_alloc") != NULL) {
        return reader_fail_memory(reader);
    }
    if (path != NULL) {
        const char *number = path + strlen(stand_in);
        words = arena_format(reader->arena, "%.*s%s%s", (int)(path - words), words, reader->name,
                             number + strspn(number, "0123456789"));
    }
    return reader_fail_damaged(reader, arena_format(reader->arena, "DuckDB: %s", words));
}

static Status receive_table(const Reader *reader, const Source *source, Drafts *drafts) {
    CHILD(child);
    WINDOW(window);
    Receiving receiving = {reader, child, window, drafts};
    /* A small file may unpack to any size, so its own says nothing of the time. */
    const ChildWork work = {parquet_scan, &(ParquetFile){reader, source}, source->descriptor,
                            LIMIT_UNPACKED_BYTES};
    TRY(child_start(child, &work, &reader->task->error));

    for (Message message;;) {
        TRY(receive(&receiving, &message));
        if (message.kind == MESSAGE_END) {
            return drafts->rows > 0 && message.first_row == drafts->rows
                       ? STATUS_OK
                       : reader_fail_damaged(reader, "it has fewer rows than it says");
        }
        if (message.kind == MESSAGE_REFUSAL) {
            return FAIL(&reader->task->error, "Cannot open %s. %s", reader->name, window->text);
        }
        if (message.kind == MESSAGE_DAMAGE) {
            return fail_as_told(reader, window->text);
        }
        if (message.kind == MESSAGE_SHAPE && drafts->rows == 0) {
            TRY(typed_create(reader, message.column, message.rows, drafts));
            receiving.columns = message.column;
        } else {
            TRY(place(&receiving, &message));
        }
    }
}

Status parquet_read(const Reader *reader, const Source *source) {
    DRAFTS(drafts);
    TRY(receive_table(reader, source, drafts));
    return typed_assemble(reader, drafts);
}
