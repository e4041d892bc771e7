#include "core/base/sink.h"
#include "tests/support/random.h"
#include "tests/support/testing.h"

enum {
    ROOM = 1 << 16
};

struct tank {
    char contents[ROOM];
    size_t size;
    int calls;
    enum status answer;
};

static enum status fill_tank(void *context, struct bytes bytes)
{
    struct tank *tank = context;
    assert_in_range(bytes.size, 1, ROOM - tank->size);
    memcpy(tank->contents + tank->size, bytes.data, bytes.size);
    tank->size += bytes.size;
    tank->calls++;
    return tank->answer;
}

static void write_sample(struct sink *sink)
{
    static const char filler[2 * SINK_MIN_CAPACITY] = "filler";
    struct random random = {1};
    for (int round = 0; round < 8; round++) {
        sink_write(sink, filler, random_below(&random, sizeof filler));
        for (int word = 0; word < 50; word++) {
            sink_number(sink, random_next(&random) >> word);
            sink_text(sink, " and ");
        }
        sink_format(sink, "%d\n", round);
    }
}

static void drain_gets_what_memory_would_hold(void **state)
{
    (void)state;
    static char memory[ROOM];
    struct sink kept = sink_to_memory(memory, sizeof memory);
    write_sample(&kept);
    assert_int_equal(sink_flush(&kept), STATUS_OK);

    char buffer[SINK_MIN_CAPACITY];
    struct tank tank = {0};
    struct sink sink = sink_to_drain(buffer, sizeof buffer, sink_size(&kept), fill_tank, &tank);
    write_sample(&sink);
    assert_int_equal(sink_flush(&sink), STATUS_OK);
    assert_true(tank.calls > 4);
    assert_int_equal(tank.size, sink_contents(&kept).size);
    assert_memory_equal(tank.contents, memory, tank.size);
}

static void numbers_are_decimal(void **state)
{
    (void)state;
    char memory[2 * SINK_MIN_CAPACITY];
    struct sink sink = sink_to_memory(memory, sizeof memory);
    const uint64_t numbers[] = {0, 9, 10, 99, 100, 1048576, UINT64_MAX};
    for (size_t index = 0; index < sizeof numbers / sizeof *numbers; index++) {
        sink_number(&sink, numbers[index]);
        sink_text(&sink, " ");
    }
    sink_write(&sink, "", 1);
    assert_string_equal(memory, "0 9 10 99 100 1048576 18446744073709551615 ");
}

static void drain_never_gets_more_than_the_limit(void **state)
{
    (void)state;
    for (uint64_t limit = 0; limit < 20000; limit += 1021) {
        char buffer[SINK_MIN_CAPACITY];
        struct tank tank = {0};
        struct sink sink = sink_to_drain(buffer, sizeof buffer, limit, fill_tank, &tank);
        write_sample(&sink);
        assert_int_equal(sink_flush(&sink), STATUS_OUTPUT_LIMIT);
        assert_true(tank.size <= limit);
    }
}

static void full_memory_is_a_limit_and_no_overflow(void **state)
{
    (void)state;
    char memory[SINK_MIN_CAPACITY + 100];
    struct sink sink = sink_to_memory(memory, sizeof memory);
    write_sample(&sink);
    assert_int_equal(sink_status(&sink), STATUS_OUTPUT_LIMIT);
}

static void output_that_is_known_to_be_too_long_is_refused_ahead(void **state)
{
    (void)state;
    char memory[SINK_MIN_CAPACITY + 10];
    struct sink sink = sink_to_memory(memory, sizeof memory);
    sink_text(&sink, "four");
    sink_expect(&sink, 6);
    assert_int_equal(sink_status(&sink), STATUS_OK);
    sink_expect(&sink, 7);
    assert_int_equal(sink_status(&sink), STATUS_OUTPUT_LIMIT);
}

static void first_failure_sticks(void **state)
{
    (void)state;
    char buffer[SINK_MIN_CAPACITY];
    struct tank tank = {.answer = STATUS_WRITE_FAILED};
    struct sink sink = sink_to_drain(buffer, sizeof buffer, 20000, fill_tank, &tank);
    write_sample(&sink);
    sink_fail(&sink, STATUS_CANCELLED);
    assert_int_equal(sink_flush(&sink), STATUS_WRITE_FAILED);
    assert_int_equal(tank.calls, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(drain_gets_what_memory_would_hold),
        cmocka_unit_test(numbers_are_decimal),
        cmocka_unit_test(drain_never_gets_more_than_the_limit),
        cmocka_unit_test(full_memory_is_a_limit_and_no_overflow),
        cmocka_unit_test(output_that_is_known_to_be_too_long_is_refused_ahead),
        cmocka_unit_test(first_failure_sticks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
