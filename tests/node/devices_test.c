/* Memory, native calls and files: each case runs on cpus and on nodes. */
#include "tests/node/rig.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "device/file.h"
#include "device/node/protocol.h"

enum {
    MEMORY_BYTES = 64 << 20,
    MODEL_BYTES = 3 * NODE_PIECE_BYTES,
    MOST_RANGES = 2 * NODE_PIECE_RANGES + 9,
    PAGE = 4096
};

static char path[] = "/tmp/situ-node-test-XXXXXX";

static struct sigaction bus_handler;

static int on_cpus(void **state)
{
    node_rig *rig = *state = rig_create();
    device_options options = {.kind = "cpu", .count = RIG_DEVICES, .memory_bytes = MEMORY_BYTES};
    return device_set_open(&options, &rig->counters, &rig->set, &rig->error) != SITU_OK;
}

static int on_nodes(void **state)
{
    *state = rig_create();
    return rig_open_nodes(*state, (device_options){.memory_bytes = MEMORY_BYTES}) != SITU_OK;
}

static int tear_down(void **state)
{
    rig_destroy(*state);
    return 0;
}

static device_file *create_file(node_rig *rig, uint64_t size_bytes)
{
    device_file *file;
    unlink(path);
    assert_ok(device_file_open(
                  rig->set, &(device_file_request){path, DEVICE_FILE_SHARED, true, .size_bytes = size_bytes},
                  &file, &rig->error),
              rig->error);
    return file;
}

static uint64_t map_file(node_rig *rig, device_file *file, uint32_t device)
{
    uint64_t address;
    assert_ok(file->operations->map(file, device, &address, &rig->error), rig->error);
    return address;
}

/* A few long ranges, or more short ones than one message takes. They may overlap. */
static size_t choose_ranges(uint64_t *seed, byte_range *ranges, size_t *size_bytes)
{
    size_t count = random_next(seed) % 2 ? 1 + random_next(seed) % 2 : MOST_RANGES;
    *size_bytes = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t length = random_next(seed) % (count == MOST_RANGES ? 20 : MODEL_BYTES / 2);
        ranges[i] = (byte_range){random_next(seed) % (MODEL_BYTES - length), length};
        *size_bytes += length;
    }
    return count;
}

static void follow_model(node_rig *rig, device_file *file)
{
    static uint8_t model[MODEL_BYTES], data[MODEL_BYTES];
    static byte_range ranges[MOST_RANGES];
    memset(model, 0, sizeof model);
    uint64_t seed = 1;
    for (int step = 0; step < 16; step++) {
        size_t size_bytes, count = choose_ranges(&seed, ranges, &size_bytes);
        bool writes = step % 2 == 0;
        for (size_t i = 0; writes && i < size_bytes; i += 5)
            data[i] = (uint8_t)random_next(&seed);
        assert_ok(file     ? file->operations->move(file, &(range_transfer){writes, 0, ranges, count, data},
                                                    &rig->error)
                  : writes ? device_scatter(rig->set, 1, ranges, count, data, &rig->error)
                           : device_gather(rig->set, 1, ranges, count, data, &rig->error),
                  rig->error);
        for (size_t i = 0, done = 0; i < count; done += ranges[i++].size_bytes) {
            if (writes)
                memcpy(model + ranges[i].address, data + done, ranges[i].size_bytes);
            assert_true(memcmp(model + ranges[i].address, data + done, ranges[i].size_bytes) == 0);
        }
    }
    uint64_t address = file ? map_file(rig, file, 1) : 0;
    assert_ok(device_read(rig->set, DEVICE_MEMORY, address, MODEL_BYTES, &(device_transfer){1, data}, 1,
                          &rig->error),
              rig->error);
    assert_true(memcmp(model, data, MODEL_BYTES) == 0);
}

static void ranges_of_memory_follow_a_model(void **state)
{
    follow_model(*state, NULL);
}

static void ranges_of_a_file_follow_a_model(void **state)
{
    device_file *file = create_file(*state, MODEL_BYTES);
    follow_model(*state, file);
    file->operations->close(file);
}

static void transfers_out_of_bounds_fail_at_once(void **state)
{
    node_rig *rig = *state;
    uint64_t words[2] = {7, 8};
    device_transfer transfer = {2, words};
    assert_refused(rig,
                   device_write(rig->set, DEVICE_MEMORY, MEMORY_BYTES - 8, 16, &transfer, 1, &rig->error),
                   "go past");
    assert_refused(rig, device_write(rig->set, DEVICE_MEMORY, 4, 8, &transfer, 1, &rig->error),
                   "multiples of 8");
    assert_refused(rig, device_write(rig->set, DEVICE_CONTROL, 0, 8, &transfer, 1, &rig->error),
                   "has no program");
    assert_refused(rig, device_gather(rig->set, 2, &(byte_range){MEMORY_BYTES - 1, 2}, 1, words, &rig->error),
                   "in no mapped file");
    assert_ok(device_write(rig->set, DEVICE_MEMORY, MEMORY_BYTES - 16, 16, &transfer, 1, &rig->error),
              rig->error);
    assert_ok(device_read(rig->set, DEVICE_MEMORY, MEMORY_BYTES - 8, 8, &transfer, 1, &rig->error),
              rig->error);
    assert_int_equal(words[0], 8);
}

static void increment(uint64_t place)
{
    atomic_fetch_add((_Atomic uint32_t *)place, 1);
}

static void each_call_of_a_run_is_made_once(void **state)
{
    node_rig *rig = *state;
    enum { CALLS = 50 };
    _Atomic uint32_t made[CALLS] = {0};
    device_call calls[CALLS];
    for (uint32_t i = 0; i < CALLS; i++)
        calls[i] = (device_call){i * i % RIG_DEVICES, (uintptr_t)increment, (uintptr_t)&made[i]};
    assert_ok(device_run(rig->set, calls, CALLS, NULL, 0, &rig->error), rig->error);
    for (uint32_t i = 0; i < CALLS; i++)
        assert_int_equal(made[i], 1);
    assert_int_equal(counter_get(&rig->counters, COUNTER_LAUNCHES), 1);
    assert_true(device_set_facts(rig->set)->threads >= 1);
}

static void a_mapping_becomes_writable_in_place(void **state)
{
    node_rig *rig = *state;
    device_file *file = create_file(rig, 5);
    file->operations->close(file);
    assert_ok(device_file_open(rig->set, &(device_file_request){.path = path, .device = DEVICE_FILE_SHARED},
                               &file, &rig->error),
              rig->error);
    byte_range mapped = {map_file(rig, file, 2) + 3, 2};
    assert_refused(rig, device_scatter(rig->set, 2, &mapped, 1, "ab", &rig->error), "not open for writing");
    assert_ok(file->operations->make_writable(file, &rig->error), rig->error);
    assert_ok(device_scatter(rig->set, 2, &mapped, 1, "ab", &rig->error), rig->error);
    char text[3] = "";
    assert_ok(
        file->operations->move(file, &(range_transfer){false, 3, &(byte_range){0, 2}, 1, text}, &rig->error),
        rig->error);
    assert_string_equal(text, "ab");
    file->operations->close(file);
}

/* The run touches a mapping of the test's own, since only a kernel knows where a device's memory lies. */
static void a_file_cut_short_is_an_error(void **state)
{
#if __has_feature(thread_sanitizer)
    skip(); /* TSan holds a lock of its own during the atomic access that faults, and again in the handler. */
#endif
    node_rig *rig = *state;
    device_file *file = create_file(rig, 4 * PAGE);
    byte_range mapped = {map_file(rig, file, 0) + 2 * PAGE, 1};
    FILE *stream = fopen(path, "r+");
    assert_non_null(stream);
    char *pages = mmap(NULL, 4 * PAGE, PROT_READ | PROT_WRITE, MAP_SHARED, fileno(stream), 0);
    fclose(stream);
    assert_int_equal(truncate(path, 10), 0);
    sigaction(SIGBUS, &bus_handler, NULL);
    char byte;
    device_call call = {0, (uintptr_t)increment, (uintptr_t)pages + 2 * PAGE};
    file_use used = {0, mapped.address};
    assert_refused(rig, device_run(rig->set, &call, 1, &used, 1, &rig->error),
                   "cut short, from 16384 bytes to 10");
    device_call elsewhere = {0, (uintptr_t)increment, (uintptr_t)pages};
    assert_ok(device_run(rig->set, &elsewhere, 1, NULL, 0, &rig->error), rig->error);
    assert_refused(rig, device_gather(rig->set, 0, &mapped, 1, &byte, &rig->error), path);
    assert_refused(rig,
                   file->operations->move(file, &(range_transfer){false, PAGE, &(byte_range){0, 1}, 1, &byte},
                                          &rig->error),
                   "cut short");
    file->operations->close(file);
    assert_refused(rig, device_run(rig->set, &call, 1, NULL, 0, &rig->error), "could not be read or written");
    assert_ok(device_run(rig->set, &elsewhere, 1, NULL, 0, &rig->error), rig->error);
    munmap(pages, 4 * PAGE);
}

typedef struct {
    device_set *set;
    uint32_t device;
    bool agrees;
} caller;

static void *call_often(void *argument)
{
    caller *self = argument;
    situ_error error;
    device_file *file;
    self->agrees =
        device_file_open(self->set, &(device_file_request){.path = path, .device = DEVICE_FILE_SHARED}, &file,
                         &error) == SITU_OK;
    if (!self->agrees)
        return NULL;
    for (uint64_t round = 0; self->agrees && round < 100; round++) {
        uint64_t sent = round << 8 | self->device, back = 0, zero = 1;
        self->agrees =
            device_write(self->set, DEVICE_MEMORY, 0, 8, &(device_transfer){self->device, &sent}, 1,
                         &error) == SITU_OK &&
            file->operations->move(file, &(range_transfer){false, 0, &(byte_range){0, 8}, 1, &zero},
                                   &error) == SITU_OK &&
            device_read(self->set, DEVICE_MEMORY, 0, 8, &(device_transfer){self->device, &back}, 1, &error) ==
                SITU_OK &&
            back == sent && zero == 0;
    }
    file->operations->close(file);
    return NULL;
}

static void threads_call_at_once(void **state)
{
    node_rig *rig = *state;
    device_file *file = create_file(rig, 8);
    caller callers[RIG_DEVICES];
    pthread_t threads[RIG_DEVICES];
    for (uint32_t i = 0; i < RIG_DEVICES; i++) {
        callers[i] = (caller){rig->set, i, false};
        assert_int_equal(pthread_create(&threads[i], NULL, call_often, &callers[i]), 0);
    }
    for (uint32_t i = 0; i < RIG_DEVICES; i++)
        pthread_join(threads[i], NULL);
    file->operations->close(file);
    for (uint32_t i = 0; i < RIG_DEVICES; i++)
        assert_true(callers[i].agrees);
}

/* The first mapping installs Situ's handler, which cmocka replaces with its own for each case. */
static int remember_bus_handler(void)
{
    void *rig;
    if (on_cpus(&rig) != 0)
        return 1;
    device_file *file = create_file(rig, 1);
    map_file(rig, file, 0);
    file->operations->close(file);
    sigaction(SIGBUS, NULL, &bus_handler);
    return tear_down(&rig);
}

#define ON_BOTH(test)                                      \
    {#test " on cpus", test, on_cpus, tear_down, NULL},    \
    {                                                      \
        #test " on nodes", test, on_nodes, tear_down, NULL \
    }

int main(void)
{
    close(mkstemp(path));
    const struct CMUnitTest tests[] = {
        ON_BOTH(ranges_of_memory_follow_a_model),
        ON_BOTH(ranges_of_a_file_follow_a_model),
        ON_BOTH(transfers_out_of_bounds_fail_at_once),
        ON_BOTH(each_call_of_a_run_is_made_once),
        ON_BOTH(a_mapping_becomes_writable_in_place),
        ON_BOTH(a_file_cut_short_is_an_error),
        ON_BOTH(threads_call_at_once),
    };
    int failures = remember_bus_handler() + cmocka_run_group_tests(tests, NULL, NULL);
    unlink(path);
    return failures;
}
