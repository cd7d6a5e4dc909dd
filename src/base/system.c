#include "system.h"

#include <limits.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOUNT_FIELDS = 5, /* up to the mount point */
};

/* A hierarchy of control groups. Figures that a system does not keep are NaN, which fmin and fmax
 * pass over. */
typedef struct Hierarchy {
    const char *type;       /* of its file system */
    const char *controller; /* "" in version 2, which has them all in one */
    double (*measure)(const char *folder);
} Hierarchy;

static void close_file(FILE **file) {
    if (*file != NULL) {
        fclose(*file);
    }
}

#define CLOSED_AT_END __attribute__((cleanup(close_file)))

static FILE *open_file(const char *folder, const char *name) {
    char path[PATH_MAX];
    const int length = snprintf(path, sizeof path, "%s/%s", folder, name);
    return length < PATH_MAX ? fopen(path, "re") : NULL;
}

/* The number at `position` (from 0) after `key`, which starts a line ("" for the first line). */
static double read_number(const char *folder, const char *name, const char *key, size_t position) {
    FILE *file CLOSED_AT_END = open_file(folder, name);
    for (char line[LINE_MAX]; file != NULL && fgets(line, sizeof line, file) != NULL;) {
        if (strncmp(line, key, strlen(key)) != 0) {
            continue;
        }
        char *cursor = line + strlen(key);
        double value = 0;
        for (size_t index = 0; index <= position && !isnan(value); index++) {
            const char *start = cursor;
            value = strtod(start, &cursor);
            value = cursor > start ? value : (double)NAN;
        }
        return value;
    }
    return (double)NAN;
}

static bool lists(char *list, const char *word) {
    while (list != NULL) {
        if (strcmp(strsep(&list, ","), word) == 0) {
            return true;
        }
    }
    return false;
}

/* Lines read NUMBER:CONTROLLERS:GROUP. */
static bool find_group(const char *root, const Hierarchy *hierarchy, char group[static PATH_MAX]) {
    FILE *file CLOSED_AT_END = open_file(root, "proc/self/cgroup");
    for (char line[PATH_MAX]; file != NULL && fgets(line, sizeof line, file) != NULL;) {
        char *rest = line;
        strsep(&rest, ":");
        if (lists(strsep(&rest, ":"), hierarchy->controller) && rest != NULL) {
            snprintf(group, PATH_MAX, "%s", strsep(&rest, "\n"));
            return true;
        }
    }
    return false;
}

/* A line of mountinfo reads ID PARENT DEVICE TOP POINT ... - TYPE SOURCE OPTIONS. In a container,
 * TOP may be a group far down, whose folder is then the mount point itself. */
static bool parse_mount(char *line, const Hierarchy *hierarchy, const char **top,
                        const char **point) {
    char *kind = strstr(line, " - ");
    if (kind == NULL) {
        return false;
    }
    *kind = '\0';
    kind += strlen(" - ");
    const char *type = strsep(&kind, " ");
    strsep(&kind, " ");

    for (size_t field = 0; field < MOUNT_FIELDS; field++) {
        *top = *point;
        *point = strsep(&line, " ");
    }
    return *point != NULL && strcmp(type, hierarchy->type) == 0 &&
           (hierarchy->controller[0] == '\0' || lists(strsep(&kind, "\n"), hierarchy->controller));
}

/* What is left of a group's path below `top`; "" if it is not there. */
static const char *path_below(const char *group, const char *top) {
    const size_t length = strcmp(top, "/") == 0 ? 0 : strlen(top);
    return strncmp(group, top, length) == 0 && group[length] == '/' ? group + length : "";
}

/* The least that is measured in the process's group and in those above it that it can see. */
static double least_in(const char *root, const Hierarchy *hierarchy) {
    char group[PATH_MAX];
    FILE *mounts CLOSED_AT_END =
        find_group(root, hierarchy, group) ? open_file(root, "proc/self/mountinfo") : NULL;
    double least = HUGE_VAL;

    for (char line[PATH_MAX]; mounts != NULL && fgets(line, sizeof line, mounts) != NULL;) {
        const char *top = NULL;
        const char *point = NULL;
        if (!parse_mount(line, hierarchy, &top, &point)) {
            continue;
        }
        char folder[3 * PATH_MAX];
        snprintf(folder, sizeof folder, "%s%s%s/", root, point, path_below(group, top));
        char *const below = folder + strlen(root) + strlen(point);
        for (char *slash = strrchr(below, '/'); slash != NULL; slash = strrchr(below, '/')) {
            *slash = '\0';
            least = fmin(least, hierarchy->measure(folder));
        }
    }
    return least;
}

/* Cached files count as used too, but the kernel gives them up when asked. */
static double room_under(double limit, const char *folder, const char *own, const char *shared) {
    if (!(limit < 0x1p62)) {
        return HUGE_VAL;
    }
    return limit - fmax(read_number(folder, "memory.stat", own, 0), 0) -
           fmax(read_number(folder, "memory.stat", shared, 0), 0);
}

/* Past memory.high a process is not killed, but slowed almost to a halt. */
static double group_room(const char *folder) {
    const double limit =
        fmin(read_number(folder, "memory.max", "", 0), read_number(folder, "memory.high", "", 0));
    return room_under(limit, folder, "anon ", "shmem ");
}

static double older_group_room(const char *folder) {
    return room_under(read_number(folder, "memory.limit_in_bytes", "", 0), folder, "total_rss ",
                      "total_shmem ");
}

double system_memory_room(const char *root) {
    const double groups = fmin(least_in(root, &(Hierarchy){"cgroup2", "", group_room}),
                               least_in(root, &(Hierarchy){"cgroup", "memory", older_group_room}));
    return fmin(groups, 1024 * read_number(root, "proc/meminfo", "MemAvailable:", 0));
}

static double group_cores(const char *folder) {
    return read_number(folder, "cpu.max", "", 0) / read_number(folder, "cpu.max", "", 1);
}

/* Version 1 writes -1 for no quota. */
static double older_group_cores(const char *folder) {
    const double quota = read_number(folder, "cpu.cfs_quota_us", "", 0);
    return quota > 0 ? quota / read_number(folder, "cpu.cfs_period_us", "", 0) : HUGE_VAL;
}

double system_core_quota(const char *root) {
    return fmin(least_in(root, &(Hierarchy){"cgroup2", "", group_cores}),
                least_in(root, &(Hierarchy){"cgroup", "cpu", older_group_cores}));
}

double system_own_bytes(const char *key) {
    return 1024 * read_number("", "proc/self/status", key, 0);
}
