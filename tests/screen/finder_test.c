/* The menus, the finder and the walk that names clusters. */
#include "support/tty.h"

#include "base/text.h"
#include "commands/list.h"
#include "shell/menus.h"

#include <string.h>
#include <sys/stat.h>

static const char *script(Tty *tty) {
    remove(lab_path("found.aster"));
    tty_run(tty, "save found.aster");
    return lab_read("found.aster");
}

/* The line under the finder's field. */
static const char *best_match(Tty *tty, const char *letters) {
    const char *screen = tty_press(tty, arena_format(lab_arena(), "\025%s", letters));
    const char *field = arena_format(lab_arena(), "│› %s", letters);
    assert_contains(screen, field);
    const char *line = strchr(strstr(screen, field), '\n') + 1;
    return arena_slice(lab_arena(), line, strcspn(line, "\n"));
}

TEST(every_command_answers_a_question_of_its_own_menu) {
    size_t listed = 0;
    for (Menu menu = 0; menu < MENUS; menu++) {
        const MenuSections sections = menu_sections(commands_language(), menu, lab_arena());
        for (size_t index = 0; index < sections.count; index++) {
            for (size_t place = 0; place < sections.items[index].count; place++) {
                const MenuEntry *entry = &sections.items[index].entries[place];
                listed += entry->line == NULL;
                assert_true(entry->line != NULL || entry->command->menu == menu);
            }
        }
    }
    assert_int_equal(listed, json_array_size(lab_at(lab_json("help"), "commands")));
}

TEST(the_menus_and_help_show_every_question_and_command_whole_at_80_by_24) {
    const char *help = lab_text("help");
    Tty *tty = TTY("sample:iris");
    tty_press(tty, "m");
    for (Menu menu = 0; menu < MENUS; menu++) {
        const MenuSections sections = menu_sections(commands_language(), menu, lab_arena());
        for (size_t index = 0; index < sections.count; index++) {
            const MenuSection *section = &sections.items[index];
            assert_contains(tty_text(tty), section->question);
            assert_lacks(tty_text(tty), section->entries[0].summary);
            assert_lacks(tty_part(tty, 0, 2, 80, 2 + (int)sections.count), "… │");
            assert_contains(help, section->question);
            help = strstr(help, section->question);

            tty_press(tty, "\r");
            for (size_t place = 0; place < section->count; place++) {
                assert_contains(tty_text(tty), section->entries[place].summary);
                assert_contains(help, section->entries[place].summary);
                tty_press(tty, place + 1 < section->count ? DOWN : "");
            }
            for (size_t place = 0; place < section->count; place++) {
                tty_send(tty, UP);
            }
            tty_press(tty, "\r" DOWN);
        }
        tty_press(tty, RIGHT);
    }
    assert_contains(tty_press(tty, RIGHT "\r"), "Principal components");
    assert_contains(strstr(tty_text(tty), "Principal components"), " p │");
    assert_contains(tty_press(tty, "\r"), "› pca");
    tty_quit(tty);
}

TEST(a_few_letters_find_commands_results_plots_columns_and_files) {
    lab_write("field notes.csv", "a,b\n1,2\n3,5\n");
    Tty *tty = TTY("sample:penguins");
    tty_run(tty, "kmeans k=3 as=trio; pca");
    tty_press(tty, ";");
    static const char *const found[][2] = {
        {"kmns", " kmeans "},
        {"k-means", " kmeans "},
        {"LPA", " lpa "},
        {"latent class", " lca "},
        {"real", " verdict "},
        {"unusual", " outliers "},
        {"model save", "export .model"},
        {"trio", "result"},
        {"trio sil", "trio: silhouette"},
        {"bmg", " body_mass_g "},
        {"notes", "field notes.csv"},
        {"usarr", "sample"},
    };
    for (size_t index = 0; index < sizeof found / sizeof *found; index++) {
        assert_contains(best_match(tty, found[index][0]), found[index][1]);
    }
    assert_contains(tty_press(tty, "\025bmg\r"), "body_mass_g: 3750");
    tty_press(tty, ";trio sil\r");
    tty_press(tty, "\020hcl\tk=4\r");
    assert_contains(strstr(script(tty), "\nplot silhouette of=trio"), "\nhclust k=4");
    assert_contains(tty_press(tty, ";notes\r"), "2 rows");
    tty_quit(tty);
}

TEST(the_finder_walks_through_folders_and_takes_any_path_as_typed) {
    mkdir(lab_path("raw data"), 0700);
    lab_write("raw data/wave $1.csv", "a;b\n1;2\n3;5\n4;4\n");
    lab_write("raw data/wave", "a,b\n1,2\n");
    Tty *tty = TTY("sample:iris");
    assert_contains(tty_press(tty, "Oraw\r"), "wave $1.csv");
    assert_contains(tty_press(tty, "\r"), "3 rows");
    assert_contains(tty_press(tty, "Oraw data/wave\r"), " 1 row ");
    assert_contains(tty_press(tty, "Osample:wine\r"), "178 rows");
    assert_contains(tty_press(tty, "O\033[200~raw data/wave\n\033[201~ header=no\r"), " 2 rows ");
    assert_contains(tty_press(tty, "Onowhere/x.csv\r"), "nowhere");
    tty_quit(tty);
}

TEST(a_command_that_needs_words_asks_for_them_from_lists) {
    Tty *tty = TTY("sample:penguins");
    assert_contains(tty_press(tty, ";use\r_mm\001\025mass\t"), "✓ body_mass_g");
    tty_press(tty, "\r");
    tty_press(tty, ";lpa\r");
    tty_press(tty, ";outcome\risl\t\025sex\t\r");
    tty_press(tty, ";predictors\rsex\r");
    tty_press(tty, ";compare\rspec\r");
    tty_press(tty, ";model save\r");
    tty_press(tty, ";apply\rpenguins.m\r");
    tty_press(tty, ";group\rspec\t\025isl\t\rbill\001\r");
    tty_press(tty, ";pivot\rspec\risl\rlength\r\r");

    static const char *const lines[] = {
        "\nuse bill_length_mm bill_depth_mm flipper_length_mm body_mass_g",
        "\nlpa k=3",
        "\noutcome island sex",
        "\npredictors sex",
        "\ncompare species lpa",
        "\nexport penguins.model",
        "\napply penguins.model",
        "\ngroup species island mean=bill_length_mm,bill_depth_mm",
        "\npivot species names=island values=bill_length_mm_mean",
    };
    const char *rest = script(tty);
    for (size_t index = 0; index < sizeof lines / sizeof *lines; index++) {
        assert_contains(rest, lines[index]);
        rest = strstr(rest, lines[index]);
    }
    assert_contains(tty_press(tty, ";missing\rspec\r"), ": missing species codes=");
    tty_press(tty, ESCAPE);
    assert_contains(tty_press(tty, ";recode\rDream\r"), ": recode Dream = ");
    tty_press(tty, ESCAPE);
    tty_quit(tty);
}

TEST(a_command_that_failed_is_offered_back_to_be_mended) {
    Tty *tty = TTY("sample:penguins");
    assert_lacks(tty_text(tty), "! mend it");
    assert_contains(tty_press(tty, ";pivot\risl\rspec\rmass\r\r"), "! mend it");
    assert_contains(tty_press(tty, "!"), ": pivot island names=species values=body_mass_g");
    assert_contains(tty_press(tty, " combine=mean\r"), "3 rows");
    assert_lacks(tty_text(tty), "! mend it");
    tty_quit(tty);
}

TEST(a_sweep_leads_on_to_its_own_method_and_categories_are_not_led_to_kmeans) {
    Tty *tty = TTY("sample:penguins");
    assert_lacks(tty_run(tty, "use species island sex"), "c cluster");
    assert_contains(tty_text(tty), "D discover");

    const char *const sweep = "use *_mm; pca n=2; sweep gmm k=1..4 covariance=tied n_init=4 on=pca";
    assert_contains(tty_run(tty, sweep), "Y fit as suggested");
    assert_contains(tty_press(tty, "Y"), "v verdict");
    const double suggested = lab_number(lab_json("open sample:penguins; %s", sweep), "suggested");
    const char *fit = strstr(script(tty), "\ngmm ");
    assert_contains(fit,
                    arena_format(lab_arena(), "gmm k=%.0f covariance=tied n_init=4", suggested));
    assert_contains(fit, " on=pca");
    tty_quit(tty);
}

TEST(the_walk_keeps_changes_and_clears_names_and_says_when_it_cannot_begin) {
    Tty *tty = TTY("sample:penguins");
    assert_contains(tty_press(tty, "W"), "no fresh clusters");
    tty_run(tty, "kmeans k=3; name 2 Gentoo like");
    assert_contains(tty_press(tty, "W" UP), "Call cluster 3 (87 rows)");
    tty_press(tty, "Long bills" UP);
    /* The means of the 123 Gentoos and of all 342 penguins, as pandas gives them. */
    assert_contains(tty_text(tty), "(123 rows): Gentoo like");
    assert_contains(strstr(tty_text(tty), "Call cluster"), "5076     4202");
    tty_press(tty, "\025" UP "not kept" ESCAPE);
    const char *saved = script(tty);
    assert_contains(saved, "\nname 3 \"Long bills\" of=kmeans");
    assert_contains(saved, "\nname 2 \"\" of=kmeans");
    assert_lacks(saved, "not kept");

    tty_press(tty, "t");
    assert_lacks(tty_press(tty, "W"), "Call cluster");
    tty_quit(tty);
}

TEST(the_walk_names_factors_by_their_loadings) {
    Tty *tty = TTY("sample:bfi");
    tty_run(tty, "use N1:N5 C1:C5; factor n=2");
    assert_contains(strstr(tty_press(tty, "W"), "Call factor 1"), "N1");
    assert_contains(tty_press(tty, "Nervous\r"), "1 Nervous");
    tty_press(tty, "Careful\r");
    assert_contains(script(tty), "\nname 2 Careful of=factor");
    tty_quit(tty);
}

TEST(a_file_that_is_given_no_name_is_named_after_the_data_and_spares_them) {
    static const char data[] = "a,b\n1,2\n3,5\n4,4\n";
    lab_write("tiny.csv", data);
    Tty *tty = TTY("tiny.csv");
    tty_press(tty, "p");
    assert_contains(tty_press(tty, "E\r"), "to tiny-results.csv");
    assert_contains(tty_press(tty, "E.sav\r"), "to tiny.sav");
    assert_contains(tty_press(tty, "F\r"), "tiny-results.svg");
    assert_contains(tty_run(tty, "report"), "tiny-results.html");
    assert_contains(tty_press(tty, "E\r"), "Replace it?");
    tty_press(tty, "nE.csv\ry");
    tty_quit(tty);
    assert_string_equal(lab_read("tiny.csv"), data);
}

TEST(a_setting_and_the_finder_leave_lca_its_own_default_features) {
    Tty *tty = TTY("sample:habits");
    tty_press(tty, "2" RIGHT);
    tty_press(tty, ";lca\r");
    assert_contains(script(tty), "\nuse age wellbeing scale=z ");
    assert_contains(script(tty), " goes_out scale=z missing=drop transform=none\nlca k=");
    tty_quit(tty);
}
