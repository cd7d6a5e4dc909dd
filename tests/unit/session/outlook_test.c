/* What the screen's header says of the features. */
#include "session/space.h"
#include "support/sitting.h"

static Outlook outlook_after(const char *commands) {
    Engine *engine = sitting_start(1);
    sitting_run(engine, commands);
    Outlook outlook;
    Error error;
    assert_ok(space_outlook(engine_session(engine)->state, lab_arena(), &outlook, &error), &error);
    engine_destroy(engine);
    return outlook;
}

/* `same` never varies, `late` only in the incomplete row, and `c` only until the filter. */
TEST(it_counts_the_features_that_analyses_read) {
    lab_write("flat.csv", "a,b,c,same,late\n1,2,0,7,0\n2,5,0,7,0\n4,3,1,7,0\n,1,0,7,3\n");
    const char *open =
        arena_format(lab_arena(), "open %s; use * transform=rank", lab_path("flat.csv"));
    assert_int_equal(outlook_after(open).columns.count, 3);
    assert_string_equal(outlook_after(open).words, "ranked and z-scored");
    assert_int_equal(
        outlook_after(arena_format(lab_arena(), "%s; filter a < 3", open)).columns.count, 2);
}
