/* What `auto` comes to, on made-up cgroup folders and under real limits. */
#include <sched.h>

#include "config/machine.h"
#include "tests/support/process.h"

static const struct cgroup_limits UNLIMITED = {UINT64_MAX, UINT64_MAX};

static void a_version_1_quota_is_found_however_its_controllers_are_listed(void **state)
{
    (void)state;
    shell("mkdir -p proc/self sys/fs/cgroup/cpu,cpuacct/job/step && cd sys/fs/cgroup;"
          "ln -s cpu,cpuacct cpu; ln -s cpu,cpuacct cpuacct; cd cpu/job;"
          "echo 150000 > cpu.cfs_quota_us; echo 50000 > cpu.cfs_period_us;"
          "echo -1 > step/cpu.cfs_quota_us; echo 50000 > step/cpu.cfs_period_us");
    for (const char *const *list = WORDS("cpu", "cpu,cpuacct", "cpuacct,cpu", "cpuset,cpu,cpuacct");
         *list; list++) {
        write_file("proc/self/cgroup", text("4:%s:/job/step\n1:name=systemd:/\n", *list));
        assert_int_equal(cgroup_limits(".").cpus, 3);
    }
    write_file("proc/self/cgroup", "4:cpuset:/job/step\n3:cpuacct:/job\n2:cpu:/\n");
    assert_int_equal(cgroup_limits(".").cpus, UINT64_MAX);
}

static void workers_follow_the_affinity_and_the_quota(void **state)
{
    (void)state;
    cpu_set_t all;
    assert_int_equal(sched_getaffinity(0, sizeof all, &all), 0);
    assert_int_equal(automatic_workers(UNLIMITED), CPU_COUNT(&all));
    assert_int_equal(automatic_workers((struct cgroup_limits){.cpus = 1}), 1);

    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET((size_t)sched_getcpu(), &one);
    assert_int_equal(sched_setaffinity(0, sizeof one, &one), 0);
    const uint64_t workers = automatic_workers(UNLIMITED);
    assert_int_equal(sched_setaffinity(0, sizeof all, &all), 0);
    assert_int_equal(workers, 1);
}

static void an_address_limit_is_halved_however_many_workers_share_it(void **state)
{
    (void)state;
    if (sanitized())
        skip();
    write_file("board", "2 2 0\n");
    const char *const limited = "ulimit -v 1048576; \"$DOMINOD\"";
    assert_contains(shell("%s config --workers 16", limited).out, "512M");
    assert_string_equal(shell("%s solve --workers 16 --output judge board", limited).out, "YES\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_version_1_quota_is_found_however_its_controllers_are_listed),
        scratch_test(workers_follow_the_affinity_and_the_quota),
        scratch_test(an_address_limit_is_halved_however_many_workers_share_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
