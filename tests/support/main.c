/* The linker takes this from the archive for each test program that has no main of its own. */
#include "check.h"

/* An argument is a pattern that picks some tests by name. */
int main(int count, char **words) {
    if (count > 1) {
        cmocka_set_test_filter(words[1]);
    }
    return registry_run(NULL);
}
