#include "support/check.h"

#include "base/buffer.h"
#include "session/script.h"
#include "shell/stepping.h"

#include <string.h>

static const char *statements(Arena *arena, const char *text) {
    BUFFER(found);
    const char *start;
    size_t length;
    for (size_t line = 1; words_next_statement(&text, &line, &start, &length);) {
        buffer_format(found, "%zu<%.*s>", line, (int)length, start);
    }
    return buffer_keep(found, arena);
}

static const char *split(Arena *arena, const char *text) {
    BUFFER(found);
    Words words;
    Error error;
    assert_ok(words_split(text, arena, &words, &error), &error);
    for (size_t index = 0; index < words.count; index++) {
        buffer_format(found, "%s<%s>", words.items[index].name ?: "",
                      words_unquote(arena, words.items[index].typed));
    }
    return buffer_keep(found, arena);
}

TEST(statements_end_at_lines_semicolons_and_comments_outside_quotes) {
    SCRATCH(arena);
    assert_string_equal(statements(arena, " a ;; b # c; d\r\n\n#e\nf"), "1<a>1<b>4<f>");
    assert_string_equal(statements(arena, "a \"x;\\\"#\" `;#` ';'; b"),
                        "1<a \"x;\\\"#\" `;#` ';'>1<b>");
    assert_string_equal(statements(arena, "open Bob's.csv; name 1 it's"),
                        "1<open Bob's.csv>1<name 1 it's>");
    assert_string_equal(statements(arena, "open f delimiter=; decimal=,; b"),
                        "1<open f delimiter=; decimal=,>1<b>");
    assert_string_equal(statements(arena, "open f missing=#N/A,#NULL! # c"),
                        "1<open f missing=#N/A,#NULL!>");
    assert_string_equal(statements(arena, "a \"open\nb"), "1<a \"open>2<b>");
}

TEST(words_forgive_spaces_where_people_type_them) {
    SCRATCH(arena);
    assert_string_equal(split(arena, "k = 3 seed= 1 x"), "k<3>seed<1><x>");
    assert_string_equal(split(arena, "order=a, b, \"c d\" n=1"), "order<a, b, c d>n<1>");
    assert_string_equal(split(arena, "decimal=, file Q{1, 2}A"), "decimal<,><file><Q{1, 2}A>");
    assert_string_equal(split(arena, "\"a=b\" `c``d` \"\\t\\x41\\q\""), "<a=b><c`d><\tA\\q>");
}

TEST(any_text_survives_quoting) {
    static const char alphabet[] = "ab \"'`\\;#=,$\n\t\033x{}.\xc3\xa9";
    SCRATCH(arena);
    Random random = random_stream(1, 0);
    for (int trial = 0; trial < 3000; trial++) {
        char text[9] = "";
        for (size_t index = random_below(&random, sizeof text); index-- > 0;) {
            text[index] = alphabet[random_below(&random, sizeof alphabet - 1)];
        }
        const char *line = arena_format(arena, "name=%s next", script_quote(arena, text));
        assert_string_equal(statements(arena, line), arena_format(arena, "1<%s>", line));
        assert_string_equal(split(arena, line), arena_format(arena, "name<%s><next>", text));
    }
}

TEST(ranges_give_the_values_as_they_would_be_typed) {
    SCRATCH(arena);
    NumberList list;
    Error error;
    assert_ok(argument_parse_numbers("k", "-99,2..4,0.1..0.3..0.1", arena, &list, &error), &error);
    const double expected[] = {-99, 2, 3, 4, 0.1, 0.2, 0.3};
    assert_int_equal(list.count, 7);
    assert_memory_equal(list.values, expected, sizeof expected);
    assert_fails(argument_parse_numbers("k", "5..2", arena, &list, &error), &error, "backwards");
    assert_fails(argument_parse_numbers("k", "1..1e300", arena, &list, &error), &error, "limit");
    assert_fails(argument_parse_numbers("k", "1..2..0", arena, &list, &error), &error, "ranges");
}

static const char *stepped(Arena *arena, Option option, const char *typed, int steps) {
    Command command = {.name = "test", .options = (Option[]){option, {0}}};
    Argument argument = {0};
    Error error;
    if (typed != NULL) {
        assert_ok(argument_parse(&option, typed, NULL, arena, &argument, &error), &error);
    }
    Arguments arguments = {&command, &argument};
    const Dials dials = stepping_dials(NULL, &arguments, arena);
    stepping_apply(&dials, 0, steps, NULL, NULL, arena);
    return argument.typed ?: "none";
}

TEST(arrows_step_to_round_values_within_the_range) {
    SCRATCH(arena);
    Option count = {"k", OPTION_INTEGER, "", "8", .least = 1, .most = 10};
    Option radius = {"eps", OPTION_NUMBER, "", .above_least = true};
    Option choice = {"by", OPTION_CHOICE, "", .choices = CHOICES("a", "b")};
    assert_string_equal(stepped(arena, count, "3", 10), "10");
    assert_string_equal(stepped(arena, count, "1", -1), "1");
    assert_string_equal(stepped(arena, radius, "0.4371", 1), "0.44");
    assert_string_equal(stepped(arena, radius, "1", -1), "0.95");
    assert_string_equal(stepped(arena, radius, "0.95", 2), "1.1");
    assert_string_equal(stepped(arena, choice, NULL, 1), "a");
    assert_string_equal(stepped(arena, choice, "b", 1), "b");
    assert_string_equal(stepped(arena, choice, "a", -1), "none");
}

TEST(arrows_move_the_end_of_a_range_by_its_step) {
    SCRATCH(arena);
    Option counts = {"k", OPTION_NUMBERS, "", .least = 1, .most = 12};
    assert_string_equal(stepped(arena, counts, "1..10", 1), "1..11");
    assert_string_equal(stepped(arena, counts, "1..10", 10), "1..12");
    assert_string_equal(stepped(arena, counts, "2..10", -10), "2..3");
    assert_string_equal(stepped(arena, counts, "1..1.7..0.1", 2), "1..1.9..0.1");
}
