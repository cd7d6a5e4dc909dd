#include "json_tokens.h"

#include "base/macros.h"
#include "base/number.h"
#include "typed.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

static bool is_digit(char character) {
    return character >= '0' && character <= '9';
}

static JsonToken string_at(const char *start) {
    const char *cursor = start + 1;
    while (*(cursor += strcspn(cursor, "\"\\\n")) == '\\') {
        cursor += cursor[1] != '\n' && cursor[1] != '\0' ? 2 : 1;
    }
    return *cursor == '"' ? (JsonToken){JSON_KIND_STRING, start, cursor + 1}
                          : (JsonToken){JSON_KIND_INVALID, start, cursor};
}

static JsonToken word_between(const char *start, const char *end) {
    static const struct {
        const char *text;
        JsonKind kind;
        double number;
    } words[] = {
        {"null", JSON_KIND_NUMBER, (double)NAN},
        {"NaN", JSON_KIND_NUMBER, (double)NAN},
        {"Infinity", JSON_KIND_NUMBER, HUGE_VAL},
        {"-Infinity", JSON_KIND_NUMBER, -HUGE_VAL},
        {"true", JSON_KIND_TRUTH, 1},
        {"false", JSON_KIND_TRUTH, 0},
    };
    const size_t length = (size_t)(end - start);
    for (size_t index = 0; index < COUNT_OF(words); index++) {
        if (strlen(words[index].text) == length && memcmp(words[index].text, start, length) == 0) {
            return (JsonToken){words[index].kind, start, end, words[index].number};
        }
    }
    return (JsonToken){JSON_KIND_INVALID, start, end};
}

static JsonToken bare_at(const char *start) {
    const char *digits = start + (*start == '-');
    const char *end = digits;
    while (is_digit(*end)) {
        end++;
    }
    const char *whole_end = end;
    end += strcspn(end, ",]}: \t\r\n");
    if (whole_end == digits || (*digits == '0' && whole_end > digits + 1)) {
        return word_between(start, end);
    }

    JsonToken token = {JSON_KIND_NUMBER, start, end};
    const bool is_number = number_parse(start, (size_t)(end - start), &token.number);
    if (end == whole_end && (!is_number || fabs(token.number) > (double)TYPED_LARGEST_WHOLE)) {
        token.kind = JSON_KIND_DIGITS;
    } else if (!is_number && !isinf(token.number)) {
        token.kind = JSON_KIND_INVALID;
    }
    return token;
}

JsonToken json_token_at(const char *text) {
    while (*text == ' ' || *text == '\t' || *text == '\r') {
        text++;
    }
    switch (*text) {
    case '\0':
    case '\n':
        return (JsonToken){JSON_KIND_END, text, text};
    case ',':
    case ':':
    case '[':
    case ']':
    case '{':
    case '}':
        return (JsonToken){(JsonKind)*text, text, text + 1};
    case '"':
        return string_at(text);
    default:
        return bare_at(text);
    }
}

static bool add_decoded(const JsonToken *token, bool as_json, Buffer *text) {
    json_error_t fault;
    json_t *string =
        json_loadb(token->start, (size_t)(token->end - token->start), JSON_DECODE_ANY, &fault);
    if (string == NULL) {

        text->failed |= json_error_code(&fault) == json_error_out_of_memory;
        return text->failed;
    }
    char *encoded = as_json ? json_dumps(string, JSON_ENCODE_ANY) : NULL;
    text->failed |= as_json && encoded == NULL;
    buffer_add(text, encoded ?: json_string_value(string));
    free(encoded);
    json_decref(string);
    return true;
}

static bool add(const JsonToken *token, bool as_json, Buffer *text) {
    const size_t length = (size_t)(token->end - token->start);
    if (memchr(token->start, '\\', length) != NULL) {
        return add_decoded(token, as_json, text);
    }
    const size_t quote = as_json ? 0 : 1;
    buffer_append(text, token->start + quote, length - 2 * quote);
    return true;
}

bool json_add_string(const JsonToken *token, Buffer *text) {
    return add(token, false, text);
}

bool json_add_token(const JsonToken *token, Buffer *text) {
    return add(token, true, text);
}
