/* Containers' limits, on folders laid out as the kernel's cgroup documentation describes. */
#include "support/lab.h"

#include "base/memory.h"
#include "base/system.h"
#include "base/task.h"

#include <math.h>
#include <sched.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>

static const char unified_mount[] =
    "22 1 8:1 / / rw,relatime shared:1 - ext4 /dev/sda1 rw\n"
    "30 24 0:26 / /sys/fs/cgroup rw,nosuid shared:4 - cgroup2 cgroup2 rw,nsdelegate\n";

static void put(const char *root, const char *name, const char *text) {
    const char *path = arena_format(lab_arena(), "%s/%s", root, name);
    for (const char *slash = strchr(path, '/'); slash != NULL; slash = strchr(slash + 1, '/')) {
        mkdir(lab_path(arena_slice(lab_arena(), path, (size_t)(slash - path))), 0700);
    }
    lab_write(path, text);
}

static void put_machine(const char *root, const char *groups, const char *mounts) {
    put(root, "proc/meminfo", "MemTotal:  64000 kB\nMemFree:  10 kB\nMemAvailable:  50000 kB\n");
    put(root, "proc/self/cgroup", groups);
    put(root, "proc/self/mountinfo", mounts);
}

static double room(const char *root) {
    return system_memory_room(lab_path(root));
}

static double cores(const char *root) {
    return system_core_quota(lab_path(root));
}

TEST(without_limits_the_free_memory_counts) {
    assert_true(isinf(room("nothing")) && isinf(cores("nothing")));

    put_machine("free", "0::/user.slice\n", unified_mount);
    put("free", "sys/fs/cgroup/user.slice/memory.max", "max\n");
    put("free", "sys/fs/cgroup/user.slice/cpu.max", "max 100000\n");
    assert_near(room("free"), 50000 * 1024, 0);
    assert_true(isinf(cores("free")));
}

TEST(a_container_has_its_limit_less_what_it_cannot_give_up) {
    put_machine("docker", "0::/\n", unified_mount);
    put("docker", "sys/fs/cgroup/memory.max", "9000\n");
    put("docker", "sys/fs/cgroup/cpu.max", "150000 100000\n");
    assert_near(room("docker"), 9000, 0);
    assert_near(cores("docker"), 1.5, 0);

    put("docker", "sys/fs/cgroup/memory.stat", "anon_thp 7\nanon 1000\nfile 6000\nshmem 500\n");
    assert_near(room("docker"), 7500, 0);
    put("docker", "sys/fs/cgroup/memory.high", "4000\n");
    assert_near(room("docker"), 2500, 0);
}

TEST(the_tightest_of_nested_groups_counts) {
    put_machine("job", "0::/slurm/job_7/step_0\n", unified_mount);
    put("job", "sys/fs/cgroup/slurm/job_7/step_0/memory.max", "8000\n");
    put("job", "sys/fs/cgroup/slurm/job_7/step_0/memory.stat", "anon 100\n");
    put("job", "sys/fs/cgroup/slurm/job_7/step_0/cpu.max", "200000 50000\n");
    put("job", "sys/fs/cgroup/slurm/job_7/memory.max", "max\n");
    put("job", "sys/fs/cgroup/slurm/job_8/memory.max", "1\n");
    put("job", "sys/fs/cgroup/slurm/memory.max", "20000\n");
    put("job", "sys/fs/cgroup/slurm/memory.stat", "anon 15000\n");
    put("job", "sys/fs/cgroup/slurm/cpu.max", "800000 100000\n");
    assert_near(room("job"), 5000, 0);
    assert_near(cores("job"), 4, 0);
}

/* The container sees the host's path to its group, but has only that group mounted. */
TEST(version_one_is_found_wherever_it_is_mounted) {
    put_machine("old", "6:cpuset:/x\n5:cpu,cpuacct:/docker/ab/in\n4:memory:/docker/ab/in\n0::/\n",
                "40 36 0:35 /x /cg/cpuset ro - cgroup cgroup rw,cpuset\n"
                "41 36 0:36 /docker/ab /cg/memory ro master:9 - cgroup cgroup rw,memory\n"
                "42 36 0:37 /docker/ab /cg/cpu,cpuacct ro - cgroup cgroup rw,cpu,cpuacct\n");
    put("old", "cg/memory/memory.limit_in_bytes", "9223372036854771712\n");
    put("old", "cg/cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
    put("old", "cg/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
    assert_near(room("old"), 50000 * 1024, 0);
    assert_true(isinf(cores("old")));

    put("old", "cg/memory/memory.limit_in_bytes", "9000\n");
    put("old", "cg/memory/memory.stat",
        "rss 5\ntotal_rss 2000\ntotal_rss_huge 0\ntotal_shmem 10\n");
    put("old", "cg/cpu,cpuacct/cpu.cfs_quota_us", "300000\n");
    assert_near(room("old"), 6990, 0);
    assert_near(cores("old"), 3, 0);

    put("old", "cg/memory/in/memory.limit_in_bytes", "3000\n");
    put("old", "cg/cpu,cpuacct/in/cpu.cfs_quota_us", "50000\n");
    put("old", "cg/cpu,cpuacct/in/cpu.cfs_period_us", "100000\n");
    assert_near(room("old"), 3000, 0);
    assert_near(cores("old"), 0.5, 0);
}

TEST(threads_follow_the_affinity_mask) {
    cpu_set_t all;
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    assert_int_equal(sched_getaffinity(0, sizeof all, &all), 0);
    assert_in_range(task_default_threads(), 1, CPU_COUNT(&all));

    assert_int_equal(sched_setaffinity(0, sizeof one, &one), 0);
    const size_t threads = task_default_threads();
    assert_int_equal(sched_setaffinity(0, sizeof all, &all), 0);
    assert_int_equal(threads, 1);
}

TEST(memory_follows_each_rlimit) {
    const __rlimit_resource_t resources[] = {RLIMIT_AS, RLIMIT_DATA};
    const char *const keys[] = {"VmSize:", "VmData:"};
    for (size_t index = 0; index < 2; index++) {
        struct rlimit old;
        Error error;
        assert_int_equal(getrlimit(resources[index], &old), 0);
        const struct rlimit tight = {(rlim_t)(system_own_bytes(keys[index]) + 1e8), old.rlim_max};
        assert_int_equal(setrlimit(resources[index], &tight), 0);
        const size_t available = memory_available();
        const Status status = memory_require(2e8, "This", "Ask for less.", &error);
        assert_int_equal(setrlimit(resources[index], &old), 0);

        assert_near((double)available, 1e8, 5e6);
        assert_fails(status, &error, "needs about 0.20 GB");
    }
}
