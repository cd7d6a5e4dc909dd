/* methods, report and lesson. */
#include "base/macros.h"
#include "support/lab.h"

#include <string.h>
#include <sys/resource.h>

static const char *methods_after(const char *commands) {
    return lab_string(lab_json("open sample:penguins; %s; methods", commands), "text");
}

TEST(methods_accounts_for_the_rows_and_gives_the_results_own_numbers) {
    const char *text =
        methods_after("filter island != \"Torgersen\"; pca n=2; kmeans k=2 seed=7; silhouette");
    json_t *silhouette = lab_json(
        "open sample:penguins; filter island != \"Torgersen\"; kmeans k=2 seed=7; silhouette");

    /* R: 52 of the 344 penguins are from Torgersen, and one of the rest was not measured. */
    assert_contains(text, "344 rows");
    assert_contains(text, "292");
    assert_contains(text, "N = 291");
    assert_contains(text, "z scores");
    assert_contains(text, "seed 7");
    assert_contains(text, arena_format(lab_arena(), "%.3f", lab_number(silhouette, "mean")) + 1);
    assert_contains(text, "asterism, Version 0.");
    assert_contains(strstr(text, "References"), "Rousseeuw, P. J. (1987)");
}

TEST(methods_leaves_out_what_was_undone_is_stale_or_was_a_twin) {
    assert_lacks(methods_after("kmeans k=2; hclust k=5; undo"), "ierarchical");
    assert_lacks(methods_after("hclust k=5; filter row > 9; kmeans k=2"), "ierarchical");
    assert_lacks(methods_after("hclust k=5; open sample:iris; kmeans k=2"), "penguins");
    assert_string_equal(methods_after("kmeans k=2; twin on; gmm k=4; twin off"),
                        methods_after("kmeans k=2"));
    assert_string_equal(methods_after("kmeans k=2; twin on; gmm k=4"), methods_after("kmeans k=2"));
    assert_contains(lab_error("open sample:iris; kmeans k=2; twin on; report twin.html"),
                    "twin off");
}

TEST(methods_names_other_values_tried_and_checks_not_run) {
    const char *text = methods_after("kmeans k=5; kmeans k=4; kmeans k=6; undo; kmeans k=2");
    assert_contains(text, "used k = 5 and k = 4.");
    assert_contains(text, "Stability under resampling was not assessed");
    assert_contains(text, "not evidence of distinct groups");

    text = methods_after("sweep kmeans k=2..3; kmeans k=2; verdict");
    assert_lacks(text, "not evidence of distinct groups");
    assert_contains(text, "peer reviewed");
}

TEST(methods_puts_filters_and_lists_into_words) {
    const char *const cases[][2] = {
        {"body_mass_g >= 3000 and body_mass_g < 6000",
         "body_mass_g was at least 3000 and less than 6000,"},
        {"island in (\"Dream\", \"Biscoe\")",
         "island was \"Biscoe\" or \"Dream\", which excluded 52 rows"},
        {"not is_missing(sex)", "sex was not missing,"},
        {"bill_depth_mm > -1 and sex != \"male\"", "more than -1 and sex was not \"male\","},
        {"bill_depth_mm * 2 > 30", "bill_depth_mm times 2 was more than 30,"},
        {"row < 9 or row > 20 and row < 99",
         "less than 9 or (their position in the file was more than 20 and less than 99),"},
    };
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        assert_contains(methods_after(arena_format(lab_arena(), "filter %s", cases[index][0])),
                        cases[index][1]);
    }
    assert_contains(lab_string(lab_json("open sample:bfi; use A1:A5 C2 C4; pca; methods"), "text"),
                    "seven features: A1 to A5, C2, and C4.");
}

TEST(methods_leaves_out_lifted_filters_and_overwritten_columns) {
    const char *plain = methods_after("kmeans k=2");
    assert_string_equal(methods_after("filter row > 9; filter off; kmeans k=2"), plain);
    assert_string_equal(methods_after("let x = 1; undo; kmeans k=2"), plain);
    assert_lacks(methods_after("filter sex == \"male\"; filter sex == \"female\""), "\"male\"");
    assert_lacks(methods_after("let extra = 17; let extra = 18"), "17");
    assert_contains(methods_after("let extra = 17; let extra = extra + 1"), "17");
    assert_lacks(methods_after("kmeans k=2; name 1 Olds; profile; name 1 News"), "Olds");
    assert_contains(methods_after("score bill bill*; filter row > 9"), "before the selection");
}

TEST(methods_keeps_the_analysis_that_chose_the_rows_or_was_applied) {
    const char *text = methods_after("outliers method=lof; filter outliers.flag == 0; kmeans k=2");
    assert_contains(text, "Breunig et al., 2000");
    assert_lacks(text, "not screened for outliers");

    text = methods_after("filter sex == \"male\"; gmm k=2; filter sex == \"female\"; apply gmm");
    assert_contains(text, "another sample of 168 rows");
    assert_contains(text, "Dempster et al., 1977");
    assert_contains(text, "the present 165 rows");
}

TEST(methods_tells_how_k_was_chosen_and_counts_no_withheld_verdict_as_a_check) {
    assert_contains(methods_after("sweep kmeans k=2..4; kmeans k=2"), "followed the comparison");
    assert_contains(methods_after("sweep kmeans k=2..4; kmeans k=3"), "favoured k = 2");
    assert_contains(methods_after("sweep kmeans k=2..4; hclust k=2"), "set by the analyst");
    assert_contains(methods_after("kmeans k=2; stability by=seed"), "resampling was not assessed");
    assert_contains(methods_after("kmeans k=101 n_init=1; verdict"),
                    "not evidence of distinct groups");
}

/* "(Lloyd, 1982" and "Ward's (1963" for the reference "Lloyd, S. P. (1982). ...". */
static size_t count_citations(const char *body, const char *reference) {
    Arena *arena = lab_arena();
    const char *year = arena_slice(arena, strchr(reference, '(') + 1, 4);
    const char *authors = arena_slice(arena, reference, strcspn(reference, "("));
    const char *cited = arena_slice(arena, authors, strcspn(authors, ","));
    const char *last = strstr(authors, "& ");
    if (last != NULL) {
        const bool two = strstr(authors, "., ") + 3 == last;
        cited = two ? arena_format(arena, "%s & %.*s", cited, (int)strcspn(last + 2, ","), last + 2)
                    : arena_format(arena, "%s et al.", cited);
    }
    const char *const forms[] = {arena_format(arena, "%s, %s", cited, year),
                                 arena_format(arena, "%s's (%s", cited, year)};
    size_t count = 0;
    for (size_t form = 0; form < COUNT_OF(forms); form++) {
        for (const char *at = strstr(body, forms[form]); at != NULL;
             at = strstr(at + 1, forms[form])) {
            count++;
        }
    }
    return count;
}

/* Years that close a citation, as in "1982)" and "1935;". */
static size_t count_years(const char *body) {
    size_t count = 0;
    for (const char *at = body; *at != '\0'; at++) {
        count += strchr(" (", *at) != NULL && strspn(at + 1, "0123456789") == 4 && at[1] <= '2' &&
                 at[5] != '\0' && strchr(");", at[5]) != NULL;
    }
    return count;
}

static void assert_citations_match(const char *commands) {
    const char *text = lab_string(lab_json("%s; methods", commands), "text");
    const char *list = strstr(text, "\n\nReferences") ?: strchr(text, '\0');
    const char *body = arena_slice(lab_arena(), text, (size_t)(list - text));
    size_t matched = 0;
    for (const char *entry = *list != '\0' ? strstr(list + 2, "\n\n") : NULL; entry != NULL;
         entry = strstr(entry + 2, "\n\n")) {
        const size_t count = count_citations(body, entry + 2);
        assert_string_equal(count > 0 ? "cited" : entry + 2, "cited");
        matched += count;
    }
    assert_string_equal(matched == count_years(body) ? "all listed" : text, "all listed");
    assert_lacks(list, "*");
}

TEST(every_citation_has_its_reference_and_every_reference_is_cited) {
    const char *const others[] = {
        "open sample:iris",
        "open sample:wine",
        "open sample:usarrests; outliers method=lof; outliers method=isolation as=forest",
        "open sample:bfi; use A1:A5; pca n=2 rotate=varimax",
        "open sample:bfi; use A1:A5; factor n=2 correlation=polychoric",
        "open sample:penguins; use bill* sex; kmedoids k=2 metric=gower; outcome body_mass_g",
    };
    for (size_t index = 0; index < COUNT_OF(others); index++) {
        assert_citations_match(others[index]);
    }
    json_t *names = lab_at(lab_json("help"), "commands");
    assert_true(json_array_size(names) > 40);
    for (size_t index = 0; index < json_array_size(names); index++) {
        json_t *help = lab_json("help %s", json_string_value(json_array_get(names, index)));
        const char *example = lab_string(help, "example");
        if (strstr(example, "quit") == NULL) {
            assert_citations_match(arena_format(lab_arena(), "open sample:penguins; %s", example));
        }
    }
}

TEST(a_report_sets_statistics_and_journals_in_italics) {
    lab_json("open sample:penguins; kmeans k=2; outcome island; verdict twins=19 runs=5; report "
             "apa.html; report apa.md");
    assert_contains(lab_read("apa.html"), "\u03c7\u00b2(2, <i>N</i> = 342)");
    assert_contains(lab_read("apa.html"),
                    "<i>IEEE Transactions on Information Theory, 28</i>(2), 129\u2013137.");
    assert_contains(lab_read("apa.md"), "*p* &lt; .001");
    assert_contains(lab_read("apa.md"), "[Script](#script)");
    assert_lacks(lab_read("apa.md"), "Next:");
    assert_lacks(lab_read("apa.md"), lab_folder());
}

TEST(a_report_leaves_out_a_count_that_is_out_of_date) {
    lab_json("open sample:penguins; count island; filter row > 9; count sex; report counts.md");
    assert_contains(lab_read("counts.md"), "each value of sex");
    assert_lacks(lab_read("counts.md"), "each value of island");
}

TEST(a_report_has_a_study_for_each_table_that_was_analysed) {
    const char *work = "open sample:iris; pca n=2; kmeans k=3; open sample:penguins; describe; "
                       "open sample:wine; filter row <= 100; kmeans k=2";
    lab_json("%s; report both.md; report last.md studies=last", work);
    const char *both = lab_read("both.md");
    assert_contains(both, "# An analysis of iris and wine\n");
    assert_contains(both, "Study 1 covers all 150 rows of iris");
    assert_contains(both, "Study 2 covers 100 of the 178 rows of wine");
    assert_contains(both, "[Study 2: Method](#study-2-method)");
    assert_lacks(both, "not reported above");

    const char *second = strstr(both, "## Study 2: Data");
    const char *first = arena_slice(lab_arena(), both, (size_t)(second - both));
    assert_contains(strstr(first, "## Study 1: Data"), "| Sepal.Length | 150 |");
    assert_contains(strstr(first, "## Study 1: Results"), "three clusters");
    assert_lacks(strstr(first, "## Study 1: Data"), "wine");
    assert_contains(second, "The rows by cluster");
    assert_lacks(strstr(strstr(second, "## References"), "Lloyd, S.") + 1, "Lloyd, S.");

    assert_lacks(lab_read("last.md"), "Study");
    assert_contains(lab_read("last.md"), "not reported above");
    assert_contains(lab_text("%s; methods", work), "report also writes up the earlier tables");
}

TEST(a_file_that_is_opened_again_is_reported_once_but_each_sheet_is_a_study) {
    lab_write("codes.csv", "a,b\n1,2\n2,-99\n4,1\n3,5\n");
    lab_json("open codes.csv; pca; open codes.csv missing=-99; pca; report again.md");
    assert_lacks(lab_read("again.md"), "Study");

    const char *book = lab_fixture("files/people.xlsx");
    lab_json("open %s; kmeans k=2; open %s sheet=Other; report sheets.md", book, book);
    assert_contains(lab_read("sheets.md"), "Study 2");
}

TEST(the_script_in_a_report_makes_the_same_report) {
    lab_json(
        "open sample:penguins; pca; kmeans k=2; verdict; plot color=sex of=pca; report again.html");
    const char *page = lab_read("again.html");
    const char *start = strstr(page, "# asterism script");
    lab_write("again.aster", arena_slice(lab_arena(), start, strstr(start, "</pre>") - start));
    lab_write("again.html", "");
    assert_int_equal(LAB_CALL("--batch", "again.aster").status, 0);
    assert_true(strcmp(lab_read("again.html"), page) == 0);

    const char *const parts[] = {">Summary</h2>", ">Data</h2>", ">Analyses</h2>", "separated",
                                 ">Method</h2>",  "<svg",       "<table>"};
    for (size_t index = 0; index < 7; index++) {
        assert_non_null(strstr(page, parts[index]));
    }
    assert_null(strstr(page, "href=\"http"));
    assert_null(strstr(page, "src="));
}

static const char odd_table[] =
    "name,<script>alert(1)</script>,[x](http://a.b)|*y*\033[2J,kind\n"
    "Zebedee,1,2,<b>\nYolanda,2,1,<b>\nXerxes,8,9,a|b\nWinifred,9,7,a|b\nVirgil,5,4,a|b\n";

TEST(users_text_stays_text_in_a_report) {
    lab_write("odd.csv", odd_table);
    lab_json("open odd.csv; count kind; pca; kmeans k=2; name 1 \"<img src=x>```\"; profile; "
             "report odd.html; report odd.md");
    const char *const pages[] = {lab_read("odd.html"), lab_read("odd.md")};
    assert_null(strstr(pages[0], "<script"));
    assert_null(strstr(pages[0], "<img"));
    assert_null(strstr(pages[0], "<b>"));
    assert_non_null(strstr(pages[0], "&#60;script&#62;alert(1)"));
    assert_null(strchr(pages[0], '\033'));
    assert_null(strchr(pages[1], '\033'));

    const char *prose =
        arena_slice(lab_arena(), pages[1], strstr(pages[1], "## Script") - pages[1]);
    assert_lacks(prose, "<script");
    assert_lacks(prose, "[x](");
    assert_contains(prose, "| a\\|b |");
    assert_contains(pages[1], "\n````\n# asterism script");
    assert_contains(pages[1], "](odd-figures/figure-1.png)");
    assert_contains(lab_read("odd-figures/figure-1.png"), "PNG");
}

TEST(a_report_names_no_row_that_the_user_did_not_list_or_label) {
    lab_write("odd.csv", odd_table);
    lab_json("open odd.csv; describe; count name; outliers method=lof; plot reasons; kmedoids k=2; "
             "hclust k=2; report private.md");
    lab_json("open odd.csv; label name; kmedoids k=2; hclust k=2; report named.md");
    const char *const names[] = {"Zebedee", "Yolanda", "Xerxes", "Winifred", "Virgil"};
    for (size_t index = 0; index < 5; index++) {
        assert_lacks(lab_read("private.md"), names[index]);
    }

    /* The same table under other names gives the same pictures, unless the rows were labelled. */
    char *renamed = (char *)arena_text(lab_arena(), odd_table);
    memset(strstr(renamed, "Zebedee"), 'Q', 7);
    lab_write("odd.csv", renamed);
    lab_json("open odd.csv; describe; kmedoids k=2; hclust k=2; report private.html");
    const char *first = lab_read("private.html");
    lab_write("odd.csv", odd_table);
    lab_json("open odd.csv; describe; kmedoids k=2; hclust k=2; report private.html");
    assert_memory_equal(first, lab_read("private.html"), strstr(first, ">Script</h2>") - first);

    lab_json("open odd.csv; nearest Virgil n=1; report listed.md");
    assert_contains(lab_read("listed.md"), "Virgil");
}

TEST(a_failed_report_leaves_the_older_one_whole) {
    struct rlimit before;
    lab_json("open sample:iris; pca; report older.md");
    const char *older = lab_read("older.md");
    assert_contains(lab_error("open sample:iris; report missing/older.md"), "folder");

    getrlimit(RLIMIT_FSIZE, &before);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){20000, before.rlim_max});
    Run run = LAB_CALL("-c", "open sample:iris; kmeans k=2; report older.md");
    setrlimit(RLIMIT_FSIZE, &before);
    assert_int_equal(run.status, 1);
    assert_contains(run.errors, "Cannot write");
    assert_string_equal(lab_read("older.md"), older);
}

TEST(a_lecturers_script_is_a_lesson) {
    lab_write("own.aster",
              "# Mine\n\n# First\n# words.\nopen sample:iris\nexpect rows 1\n# Notice this.\n\n"
              "# Second.\nfilter row <= 10\n\n# Third.\npca\n");
    const char *text = lab_text("lesson own.aster");
    assert_contains(text, "Mine: step 1 of 3\nFirst words.\n> open sample:iris");
    assert_contains(text, "Notice this.");
    assert_lacks(text, "Second");

    assert_near(
        lab_number(lab_json("lesson own.aster; lesson next; lesson back; use Sepal*"), "rows"), 150,
        0);
    assert_contains(lab_dump(lab_json("lesson own.aster pace=all; history"), "lines"), "\"pca ");
    assert_int_equal(json_array_size(lab_at(lab_json("lesson"), "lessons")), 9);
    assert_contains(lab_error("lesson kmean"), "kmeans");
    assert_contains(lab_error("lesson next"), "lesson 1");
}

TEST(analyses_of_other_features_are_written_up_apart) {
    const char *work = "open sample:bfi; score agree A2:A5; use A1:A5 missing=median; pca n=2; "
                       "kmeans k=2 on=pca; use A4:C3; hclust k=2";
    const char *text = lab_string(lab_json("%s; methods", work), "text");
    assert_contains(text, "Analysis 1. This part of the analysis used five features");
    assert_contains(text, "replaced by the median");
    assert_contains(text, "the scores on two principal components");
    assert_contains(text, "Analysis 2.");

    lab_json("%s; report apart.md", work);
    const char *page = lab_read("apart.md");
    assert_contains(page, "With missing values filled in (Analysis 1)");
    assert_contains(page, "Complete on the features (Analysis 2)");
    assert_contains(page, "the agree score");
}

TEST(a_report_leaves_out_tables_and_plots_that_no_longer_fit) {
    lab_json("simulate blobs n=200 p=130 k=30; count group group; report wide.md");
    assert_contains(lab_read("wide.md"), "too wide for a page");
    assert_contains(lab_read("wide.md"), "of 130 lines are shown");

    json_t *with = lab_json("open sample:iris; plot histogram x=Petal.Width; report with.md");
    json_t *without = lab_json(
        "open sample:iris; plot histogram x=Petal.Width; drop Petal.Width; report without.md");
    assert_near(lab_number(with, "figures"), 1, 0);
    assert_near(lab_number(without, "figures"), 0, 0);
}
