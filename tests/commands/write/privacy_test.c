/* A report names nobody unless it was asked to. */
#include "support/lab.h"

#include "base/buffer.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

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

/* Forty visits. Every phone number begins with 4122, every record number with 8877 and every zip
 * code with 152. */
static const char *visits_report(const char *options, const char *commands) {
    BUFFER(text);
    buffer_add(text, "phone,mrn,zip,doctor_name,seen_by,species_name,x,y,item\n");
    for (int row = 0; row < 40; row++) {
        buffer_format(text, "%lld,%d,%d,Zz%c,Dr Zz%c,%s,%g,%d,%d\n", 4122539008 + 1013LL * row,
                      887701 + row * 7 % 20, 15213 + row % 4, 'a' + row % 3, 'a' + row % 4,
                      row % 2 == 0 ? "Felis catus" : "Canis lupus",
                      row == 39 ? 987.25 : (row < 20 ? 0.0 : 20.0) + row % 4, row % 7,
                      row % 9 == 0 ? 99 : row % 5);
    }
    lab_write("visits.csv", buffer_text(text));
    lab_json("open visits.csv %s; use x y; %s; report r.md", options, commands);
    return lab_read("r.md");
}

static void assert_names_nobody(const char *text) {
    static const char *const parts[] = {"41225", "4,122", "4.12e", "8877", "887,7", "1521", "Zz"};
    for (size_t index = 0; index < sizeof parts / sizeof *parts; index++) {
        assert_lacks(text, parts[index]);
    }
}

TEST(numbers_and_repeated_names_are_withheld_too) {
    static const char *const sessions[] = {
        "filter phone != 4122539008 and mrn not in (887701, 887702) and zip != 15213; pca",
        "filter phone > 4122539008; pca",
        "filter abs(phone - 4122539008) > 0; let far = phone - 4122540021; use x far; pca",
        "missing phone codes=4122539008; missing * codes=887701..887703; pca",
        "recode phone = if(. == 4122539008, 0, .); pca",
        "use phone mrn zip x",
        "use phone x; kmeans k=3; profile; correlate",
        "kmeans k=3; profile *; count zip; count doctor_name seen_by",
        "kmeans k=3; profile phone",
        "kmeans k=3; profile doctor_name",
        "kmeans k=3; profile seen_by",
        "kmeans k=3; outcome phone",
        "kmeans k=3; compare kmeans zip",
        "filter doctor_name != \"Zza\" and seen_by != \"Dr Zzb\"; pca",
    };
    for (size_t index = 0; index < sizeof sessions / sizeof *sessions; index++) {
        assert_names_nobody(visits_report("", sessions[index]));
        assert_names_nobody(
            lab_string(lab_json("open visits.csv; use x y; %s; methods", sessions[index]), "text"));
    }
}

TEST(a_figure_of_such_numbers_is_left_out) {
    assert_lacks(visits_report("", "use phone x; plot histogram; plot pairs"), "![Figure");
    assert_lacks(visits_report("", "pcr phone"), "![Figure");
    assert_contains(visits_report("", "plot histogram"), "![Figure");
}

TEST(codes_bounds_and_categories_stay_beside_them) {
    const char *report = visits_report(
        "missing=-9,9999", "missing * codes=99,-1; filter phone > 0 and zip < 20000; kmeans k=2; "
                           "profile *");
    assert_contains(report, "codes=99,-1");
    assert_contains(report, "filter phone > 0 and zip < 20000");
    assert_contains(report, "Felis catus");
    assert_lacks(report, "withheld");
    assert_contains(visits_report("", "label phone; filter phone != 4122539008"), "4122539008");
}

TEST(the_options_of_open_name_nobody) {
    keep_script(visits_report("missing=4122539008,zza,99,987.25", "describe; pca"));
    const char *script = lab_read("again.aster");
    assert_contains(script, "missing=\"$PERSON1\",\"$PERSON2\",99,987.25");
    assert_lacks(lab_read("r.md"), "41225");
    assert_int_equal(LAB_CALL("--batch", "again.aster", "PERSON1=4122539008", "PERSON2=zza").status,
                     0);

    assert_names_nobody(visits_report("words=Zza:1,Zzb:2,Zzc:3,\"Dr Zza:1\"", "pca"));
}

static void make_folders(const char *const *folders) {
    for (; *folders != NULL; folders++) {
        assert_int_equal(mkdir(lab_path(*folders), S_IRWXU), 0);
    }
}

TEST(the_script_names_nobodys_folder) {
    make_folders((const char *[]){"Users", "Users/zzanna", "data", "out", NULL});
    lab_write("Users/zzanna/my data.csv", "x,y\n1,2\n2,1\n4,4\n");
    lab_write("data/b.csv", "x,y\n1,2\n2,1\n4,5\n");
    lab_json("open data/b.csv; open \"Users/zzanna/my data.csv\"; export Users/zzanna/e.csv; "
             "report out/r.md");
    const char *report = lab_read("out/r.md");
    assert_lacks(report, "zzanna");
    assert_contains(report, "open ../data/b.csv");
    assert_contains(report, "export \"$FOLDER1/e.csv\"");

    keep_script(report);
    assert_int_equal(rename(lab_path("again.aster"), lab_path("out/again.aster")), 0);
    assert_contains(LAB_CALL("--batch", "out/again.aster").errors, "$FOLDER1 has no value");
    assert_contains(LAB_CALL("--batch", "out/again.aster", "FOLDER1=../Users/zzanna").output,
                    "Opened my data.csv");
}
