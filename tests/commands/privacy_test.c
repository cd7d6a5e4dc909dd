/* A report names nobody unless it was asked to. */
#include "support/lab.h"

#include "base/buffer.h"

#include <string.h>

/* Two groups of 12, and one far off. Each of the 25 has an address and a number, and five tutors
 * have five each. */
static const char *open_people(void) {
    BUFFER(text);
    buffer_add(text, "email,id,tutor_surname,group,x,y\n");
    for (int row = 0; row < 25; row++) {
        buffer_format(text, "p%d@example.org,%d,Zz%c,%s,%g,%d\n", row, 70100 + row, 'a' + row % 5,
                      row < 12 ? "left" : "right",
                      row == 24 ? 987.25 : (row < 12 ? 0.0 : 20.0) + row % 4, row % 7);
    }
    lab_write("people.csv", buffer_text(text));
    return "open people.csv; use x y";
}

static const char *report_of(const char *commands) {
    lab_json("%s; %s; report r.md", open_people(), commands);
    return lab_read("r.md");
}

TEST(no_table_sentence_or_script_names_anybody) {
    static const char *const sessions[] = {
        "kmeans k=2; profile *",
        "kmeans k=2; profile email tutor_surname",
        "profile x of=email",
        "count email; count tutor_surname; count group tutor_surname",
        "kmeans k=2; compare kmeans id",
        "kmeans k=2; outcome tutor_surname",
        "silhouette of=tutor_surname noise=Zza",
        "nearest 3; outliers; kmedoids k=2; describe",
        "use email x; kmedoids k=2 metric=gower; name 1 One; profile",
        "filter email != \"p3@example.org\" and id not in (70105, 70106); pca",
        "filter 70105 != id; drop id; pca",
        "let odd = tutor_surname == \"Zzb\"; recode x = if(id == 70101, 0, .); pca",
        "missing email codes=p3@example.org; mark where=\"id == 70103\"; pca",
        "levels tutor_surname order=Zza,Zzb,Zzc,Zzd,Zze; count tutor_surname",
        "label email; nearest 3; label off",
        "label group; kmeans k=2; profile email",
    };
    for (size_t index = 0; index < sizeof sessions / sizeof *sessions; index++) {
        const char *report = report_of(sessions[index]);
        assert_lacks(report, "example.org");
        assert_lacks(report, "7010");
        assert_lacks(report, "Zz");
    }
}

TEST(a_figure_with_names_is_left_out) {
    const char *start = "pca; plot histogram x";
    const double usual =
        lab_number(lab_json("%s; %s; report r.html", open_people(), start), "figures");
    json_t *asked =
        lab_json("%s; %s; plot scatter of=pca color=tutor_surname; plot histogram email; "
                 "plot box x color=tutor_surname; report r.html",
                 open_people(), start);
    assert_near(lab_number(asked, "figures"), usual, 0);
    assert_contains(lab_read("r.html"), "A figure is left out");
}

TEST(what_names_nobody_stays) {
    const char *report =
        report_of("filter group != \"up\" and x < 900; count group; kmeans k=2; profile *");
    assert_contains(report, "group=left");
    assert_contains(report, "filter group != \"up\" and x < 900");
    assert_lacks(report, "withheld");
    assert_contains(report_of("kmeans k=2; profile email"), "One further result is left out");
}

TEST(label_asks_for_names) {
    assert_contains(report_of("nearest p3@example.org"), "Nearest to p3");
    const char *report = report_of("label email; filter email != \"p9@example.org\"; nearest 3");
    assert_contains(report, "filter email != \"p9@example.org\"");
    assert_contains(report, "Nearest to p2");
}

static void keep_script(const char *report) {
    const char *start = strstr(report, "# asterism script");
    lab_write_bytes("again.aster", start, (size_t)(strstr(start, "report r.md") - start));
}

TEST(the_script_stops_unless_it_is_given_what_was_withheld) {
    keep_script(report_of("filter email != \"p3@example.org\""));
    assert_contains(LAB_CALL("--batch", "again.aster").errors, "$PERSON1 has no value");
    assert_contains(LAB_CALL("--batch", "again.aster", "PERSON1=p3@example.org").output,
                    "Keeping 24 of 25");
}

TEST(the_script_does_not_give_a_lone_row_away_as_a_centre) {
    keep_script(report_of("use x scale=none; kmeans k=3; name 3 Odd; filter kmeans != 3; pca"));
    assert_lacks(lab_read("again.aster"), "987");
    const Run run = LAB_CALL("--batch", "again.aster");
    assert_int_equal(run.status, 0);
    assert_contains(run.output, "3 Odd");
}
