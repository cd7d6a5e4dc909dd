/* How many keys a newcomer needs, who presses only what the screen offers. */
#include "support/tty.h"

#include "base/text.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>

enum {
    KEYS_TO_A_VERDICT = 8,
    KEYS_TO_SAVED_WORK = 25,
    SHOPS = 90,
};

typedef struct Newcomer {
    Tty *tty;
    size_t keys;
} Newcomer;

/* Three kinds of shop, far apart: 40 small, 30 busy and 20 large, with an ID, text and a blank. */
static size_t kind_of(size_t shop) {
    return shop < 40 ? 0 : shop < 70 ? 1 : 2;
}

static void write_shops(const char *name) {
    static const double centres[][3] = {{10, 10, 10}, {10, 40, 20}, {40, 20, 40}};
    const Matrix noise = made_blobs(lab_arena(), SHOPS, 3, 1, 0, 7);
    BUFFER(text);
    buffer_add(text, "shop_id,town,floor_area,visitors,staff\n");
    for (size_t shop = 0; shop < SHOPS; shop++) {
        buffer_format(text, "%zu,%s", 1000 + shop, shop % 2 == 0 ? "North" : "South");
        for (size_t feature = 0; feature < 3; feature++) {
            buffer_format(text, ",%.2f",
                          centres[kind_of(shop)][feature] + matrix_row(&noise, shop)[feature]);
        }
        buffer_add(text, "\n");
    }
    buffer_add(text, "2000,North,,,\n");
    lab_write(name, buffer_text(text));
}

static const char *press(Newcomer *newcomer, const char *keys) {
    newcomer->keys += strlen(keys);
    return tty_press(newcomer->tty, keys);
}

/* Presses the key that the bottom line gives for these words. */
static const char *follow(Newcomer *newcomer, const char *words) {
    const char *line = tty_part(newcomer->tty, 0, 23, 80, 24);
    const char *padded = arena_format(lab_arena(), " %s ", words);
    assert_contains(line, padded);
    const char *end = strstr(line, padded);
    const char *start = end;
    while (start[-1] != ' ') {
        start--;
    }
    const char *key = arena_slice(lab_arena(), start, (size_t)(end - start));
    assert_true(strlen(key) == 1 || text_equal(key, "Enter"));
    return press(newcomer, strlen(key) == 1 ? key : "\r");
}

static Newcomer arrive(void) {
    tty_fresh_state();
    return (Newcomer){TTY(NULL)};
}

static void reach_a_verdict(Newcomer *newcomer) {
    assert_contains(follow(newcomer, "cluster"), "40, 30 and 20");
    follow(newcomer, "verdict");
    assert_contains(tty_text(newcomer->tty), "› verdict");
    assert_lacks(tty_text(newcomer->tty), "v verdict");
}

TEST(a_named_exported_and_saved_result_takes_at_most_25_keys) {
    static const char *const names[] = {"Small shops", "Busy, but cheap", "Bob's \"$big\" ones"};
    static const char *const traits[] = {"visitors", "visitors", "floor_area"};
    write_shops("shops.csv");
    Newcomer newcomer = arrive();
    assert_contains(tty_text(newcomer.tty), "shops.csv");
    follow(&newcomer, "open");
    reach_a_verdict(&newcomer);
    assert_true(newcomer.keys <= KEYS_TO_A_VERDICT);

    follow(&newcomer, "name");
    for (size_t cluster = 0; cluster < 3; cluster++) {
        const char *card = strstr(tty_text(newcomer.tty), "Call cluster");
        assert_contains(card, arena_format(lab_arena(), "cluster %zu (%zu rows)", cluster + 1,
                                           40 - 10 * cluster));
        /* The trait that sets it furthest apart comes first. */
        const char *first = strchr(strstr(card, "overall"), '\n');
        assert_contains(arena_slice(lab_arena(), first, 20), traits[cluster]);
        tty_press(newcomer.tty, names[cluster]);
        follow(&newcomer, "names it");
    }
    assert_contains(follow(&newcomer, "export"), "Enter runs: export shops-results.csv");
    assert_contains(press(&newcomer, "\r"), "Wrote 91 rows");
    assert_contains(follow(&newcomer, "save"), "Enter runs: save shops.aster");
    assert_contains(press(&newcomer, "\r"), "Saved");
    assert_true(newcomer.keys <= KEYS_TO_SAVED_WORK);
    print_message("%zu keys\n", newcomer.keys);
    tty_quit(newcomer.tty);

    const char *exported = lab_read("shops-results.csv");
    assert_contains(exported, "Small shops");
    assert_contains(exported, "Busy, but cheap");
    assert_contains(exported, "Bob's \"\"$big\"\" ones");
    lab_write("shops-results.csv", "old");
    assert_contains(LAB_CALL("--batch", "shops.aster").output, "separated");
    assert_string_equal(lab_read("shops-results.csv"), exported);
}

TEST(a_verdict_on_a_file_among_many_takes_at_most_8_keys) {
    write_shops("outlets.csv");
    const struct timespec long_ago[] = {{1000}, {1000}};
    assert_int_equal(utimensat(AT_FDCWD, lab_path("outlets.csv"), long_ago, 0), 0);
    for (int week = 1; week <= 40; week++) {
        lab_write(arena_format(lab_arena(), "week-%d.csv", week), "a,b\n1,2\n");
    }
    Newcomer newcomer = arrive();
    assert_lacks(tty_text(newcomer.tty), "outlets.csv");
    assert_contains(follow(&newcomer, "file"), "Type a few letters");
    press(&newcomer, "out");
    assert_contains(follow(&newcomer, "chooses"), "91 rows");
    reach_a_verdict(&newcomer);
    assert_true(newcomer.keys <= KEYS_TO_A_VERDICT);
    print_message("%zu keys\n", newcomer.keys);
    tty_quit(newcomer.tty);
}

TEST(each_example_on_the_start_page_answers_its_question) {
    static const char *const commands[] = {"discover", "verdict", "lca",
                                           "factor",   "umap",    "outliers"};
    for (size_t index = 0; index < 6; index++) {
        Newcomer newcomer = arrive();
        press(&newcomer, "Gk\r");
        for (size_t step = 0; step < index; step++) {
            press(&newcomer, "j");
        }
        assert_contains(press(&newcomer, "\r"),
                        arena_format(lab_arena(), " 2 %s ", commands[index]));
        tty_quit(newcomer.tty);
    }
}
