#include "base/path.h"

#include "base/text.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* The kernel's own limit. */
static const int most_links = 40;

const char *path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash != NULL ? slash + 1 : path;
}

const char *path_folder(Arena *arena, const char *path) {
    const size_t length = (size_t)(path_name(path) - path);
    if (length <= 1) {
        return length == 0 ? "." : "/";
    }
    return arena_slice(arena, path, length - 1);
}

static const char *home_folder(void) {
    const char *home = getenv("HOME");
    return home != NULL && home[0] == '/' ? home : NULL;
}

static const char *join(Arena *arena, const char *folder, const char *name) {
    return arena_format(arena, "%s/%s", text_equal(folder, "/") ? "" : folder, name);
}

const char *path_resolve(Arena *arena, const char *folder, const char *path) {
    char real[PATH_MAX];
    const char *home = home_folder();

    if (text_starts_with(path, "~/") && home != NULL) {
        path = join(arena, home, path + 2);
    } else if (path[0] != '/' && realpath(folder != NULL ? folder : ".", real) != NULL) {
        path = join(arena, real, path);
    } else if (path[0] != '/' && folder != NULL) {
        /* A script's folder that has gone must not turn into the working folder. */
        path = join(arena, folder, path);
    }

    /* Links such as a data folder's are kept, so that scripts keep the names that users know. Only
     * dots are resolved, and through the file system, since a link's parent is not its name's. */
    const bool has_dots = strstr(path, "/../") != NULL || strstr(path, "/./") != NULL;
    if (has_dots && realpath(path_folder(arena, path), real) != NULL) {
        return join(arena, real, path_name(path));
    }
    return arena_text(arena, path);
}

const char *path_follow_links(Arena *arena, const char *path) {
    char target[PATH_MAX];
    ssize_t length;
    for (int links = 0; links < most_links && (length = readlink(path, target, PATH_MAX - 1)) > 0;
         links++) {
        target[length] = '\0';
        path = target[0] == '/' ? arena_text(arena, target)
                                : join(arena, path_folder(arena, path), target);
    }
    return path_resolve(arena, NULL, path);
}

const char *path_working_folder(Arena *arena) {
    char real[PATH_MAX];
    return realpath(".", real) != NULL ? arena_text(arena, real) : "/";
}

const char *path_shown(Arena *arena, const char *path) {
    const char *target = path_follow_links(arena, path);
    const char *here = join(arena, path_working_folder(arena), "");
    return text_starts_with(target, here) ? target + strlen(here) : target;
}

/* The length of the home folder's name and its slash, if `path` begins with them; otherwise 0. */
static size_t home_length(Arena *arena, const char *path) {
    char real[PATH_MAX];
    const char *home = home_folder();
    if (home == NULL || realpath(home, real) == NULL) {
        return 0;
    }
    const char *start = join(arena, text_starts_with(path, real) ? real : home, "");
    return text_starts_with(path, start) ? strlen(start) : 0;
}

const char *path_relative(Arena *arena, const char *folder, const char *path) {
    char real[PATH_MAX];
    const char *base = join(arena, folder, "");
    if (!text_starts_with(path, base) && realpath(folder, real) != NULL) {
        base = join(arena, real, "");
    }

    size_t shared = 0;
    for (size_t index = 0; base[index] != '\0' && base[index] == path[index]; index++) {
        if (base[index] == '/') {
            shared = index + 1;
        }
    }
    /* The way into the home folder would give its owner's name to whoever reads the script. */
    const size_t home = home_length(arena, path);
    if (home > shared) {
        return join(arena, "~", path + home);
    }
    /* Climbing to the root would only make the name harder to read. */
    if (shared <= 1 && base[shared] != '\0') {
        return path;
    }

    BUFFER(relative);
    for (const char *cursor = base + shared; *cursor != '\0'; cursor++) {
        buffer_add(relative, *cursor == '/' ? "../" : "");
    }
    const bool seems_home = relative->length == 0 && text_starts_with(path + shared, "~/");
    buffer_format(relative, "%s%s", seems_home ? "./" : "", path + shared);
    return buffer_keep(relative, arena);
}

static bool is_named(const char *folder, const char *name) {
    return name != NULL && text_equal_ignoring_case(path_name(folder), name);
}

bool path_shows_owner(Arena *arena, const char *folder, const char *path) {
    const char *way = path_relative(arena, folder, path);
    const bool climbs = text_starts_with(way, "../");
    if (way[0] == '/') {
        return true;
    }
    const char *home = home_folder();
    const char *user = home != NULL ? path_name(path_resolve(arena, NULL, home)) : NULL;
    const char *outer = path_folder(arena, path);
    while (text_starts_with(way, "../") || text_starts_with(way, "~/")) {
        way = strchr(way, '/') + 1;
    }
    /* Each folder that the way enters, from the innermost. */
    for (const char *slash = strchr(way, '/'); slash != NULL; slash = strchr(slash + 1, '/')) {
        const char *entered = outer;
        outer = path_folder(arena, entered);
        if (is_named(entered, user) || is_named(outer, "home") || is_named(outer, "users")) {
            return true;
        }
    }
    return climbs && strchr(outer + 1, '/') == NULL;
}

const char *path_state_folder(Arena *arena) {
    const char *state = getenv("XDG_STATE_HOME");
    const char *home = home_folder();
    if (state == NULL || state[0] != '/') {
        if (home == NULL) {
            return NULL;
        }
        state = join(arena, home, ".local/state");
    }

    const char *folder = join(arena, state, "asterism");
    for (const char *slash = folder; *slash != '\0';) {
        slash = strchrnul(slash + 1, '/');
        mkdir(arena_slice(arena, folder, (size_t)(slash - folder)), S_IRWXU);
    }
    return access(folder, W_OK) == 0 ? folder : NULL;
}
