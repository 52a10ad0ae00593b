/*
 * What is special to nodes: greetings, the count of bytes, garbled messages, and the line that starts them.
 */
#include "tests/node/rig.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "device/batch.h"
#include "device/file.h"
#include "device/node/command.h"
#include "device/node/packing.h"

static int set_up(void **state)
{
    *state = rig_create();
    return 0;
}

static int tear_down(void **state)
{
    rig_destroy(*state);
    return 0;
}

static void a_node_that_does_not_match_is_named(void **state)
{
    node_rig *rig = *state;
    assert_refused(rig, rig_open_nodes(rig, (device_options){.count = 5}), "the MPI job has 3 nodes");
    assert_refused(rig, rig_open_nodes(rig, (device_options){.memory_bytes = 1}), "MB of memory");
    strcpy(rig->greetings[2].name, "attic");
    strcpy(rig->greetings[2].processor.triple, "m68k-linux");
    assert_refused(rig, rig_open_nodes(rig, (device_options){0}),
                   "node 2 on attic: it runs code for m68k-linux");
    strcpy(rig->greetings[1].name, "cellar");
    strcpy(rig->greetings[1].version, "0.0.1-1");
    assert_refused(
        rig, rig_open_nodes(rig, (device_options){0}),
        "node 1 on cellar: it has version 0.0.1-1 of Situ, but the host has version " NODE_VERSION);
}

static void the_facts_are_those_of_the_least_node(void **state)
{
    node_rig *rig = *state;
    for (uint32_t device = 0; device < RIG_DEVICES; device++)
        rig->greetings[device].cores = 8;
    strcpy(rig->greetings[1].machine, "another");
    strcpy(rig->greetings[1].processor.features, "");
    rig->greetings[2].memory_bytes = 64 << 20;
    assert_ok(rig_open_nodes(rig, (device_options){0}), rig->error);
    const device_facts *facts = device_set_facts(rig->set);
    assert_int_equal(facts->machines, 2);
    assert_int_equal(facts->threads, 4);
    assert_int_equal(facts->memory_bytes, 64 << 20);
    assert_null(strchr(facts->features, '+'));

    char features[] = "+avx,+avx2,-sha,+sse";
    processor_restrict(features, "+sse,+sha,-avx,+avx2");
    assert_string_equal(features, "-avx,+avx2,-sha,+sse");
}

static void use_every_request(node_rig *rig, const char *path)
{
    device_file *file;
    uint64_t words[4] = {0}, address;
    device_transfer transfers[] = {{0, words}, {2, words + 2}};
    byte_range ranges[] = {{1, 3}, {9, 5}};
    situ_error *error = &rig->error;
    unlink(path);
    assert_ok(device_file_open(rig->set,
                               &(device_file_request){path, DEVICE_FILE_SHARED, true, .size_bytes = 99},
                               &file, error),
              *error);
    assert_true(file->operations->is_coherent(file, 2));
    assert_false(file->operations->is_coherent(file, 1));
    assert_ok(file->operations->move(file, &(range_transfer){true, 0, ranges, 2, words}, error), *error);
    assert_ok(file->operations->move(file, &(range_transfer){false, 0, ranges, 2, words}, error), *error);
    assert_ok(file->operations->map(file, 0, &address, error), *error);
    assert_ok(device_write(rig->set, DEVICE_MEMORY, 0, 16, transfers, 2, error), *error);
    assert_ok(device_write(rig->set, DEVICE_MEMORY, address, 16, transfers, 1, error), *error);
    assert_ok(device_read(rig->set, DEVICE_MEMORY, 0, 16, transfers, 2, error), *error);
    assert_ok(device_scatter(rig->set, 1, ranges, 2, words, error), *error);
    assert_refused(rig, device_symbol(rig->set, 1, "absent", &address, error), "absent");
    assert_refused(rig, device_launch(rig->set, (uint32_t[]){1, 2}, 2, error), "node 1");
    file->operations->close(file);
}

static void every_byte_that_crosses_is_counted(void **state)
{
    node_rig *rig = *state;
    strcpy(rig->greetings[1].machine, "another");
    assert_ok(rig_open_nodes(rig, (device_options){0}), rig->error);
    double rate, round_trip;
    device_link(rig->set, &rate, &round_trip);
    assert_true(rate > 0 && round_trip > 0);
    rig->bytes_to_nodes = rig->bytes_from_nodes = 0;
    char path[] = "/tmp/situ-node-test-XXXXXX";
    close(mkstemp(path));
    use_every_request(rig, path);
    unlink(path);
    assert_int_equal(counter_get(&rig->counters, COUNTER_BYTES_TO_DEVICE), rig->bytes_to_nodes);
    assert_int_equal(counter_get(&rig->counters, COUNTER_BYTES_FROM_DEVICE), rig->bytes_from_nodes);
}

static uint64_t round_trips(const node_rig *rig)
{
    return counter_get(&rig->counters, COUNTER_ROUND_TRIPS);
}

static void a_batch_is_one_round_trip_and_keeps_its_own_failure(void **state)
{
    node_rig *rig = *state;
    situ_error *error = &rig->error;
    assert_ok(rig_open_nodes(rig, (device_options){0}), *error);
    assert_int_equal(round_trips(rig), 1);
    uint64_t words[RIG_DEVICES] = {0}, address, later = 0;
    device_batch batch;
    device_batch_begin(&batch);
    for (uint32_t device = 0; device < RIG_DEVICES; device++) {
        assert_ok(device_write(rig->set, DEVICE_MEMORY, 8, 8,
                               &(device_transfer){device, &(uint64_t){7 + device}}, 1, error),
                  *error);
        assert_ok(device_symbol(rig->set, device, device == 1 ? "absent" : "vm_memory", &address, error),
                  *error);
        assert_ok(
            device_read(rig->set, DEVICE_MEMORY, 8, 8, &(device_transfer){device, &words[device]}, 1, error),
            *error);
    }
    device_batch_close(&batch);
    assert_ok(device_read(rig->set, DEVICE_MEMORY, 8, 8, &(device_transfer){1, &later}, 1, error), *error);
    assert_refused(rig, device_batch_finish(&batch, SITU_OK, error), "absent");
    assert_true(words[0] == 7 && words[1] == 8 && words[2] == 9 && later == 8);
    assert_int_equal(round_trips(rig), 2);
}

/* Neither end may block on a long message while the other does. */
static void long_transfers_are_under_way_together_and_packed_on_a_late_link(void **state)
{
    enum { WORDS = 3 * NODE_PIECE_BYTES / 8 + 1, BYTES = 8 * WORDS };
    node_rig *rig = *state;
    situ_error *error = &rig->error;
    rig->is_late = true;
    assert_ok(rig_open_nodes(rig, (device_options){0}), *error);
    uint64_t *sent = malloc(BYTES), *back = malloc(BYTES), seed = 1;
    assert_true(sent && back);
    for (int is_random = 0; is_random <= 1; is_random++) {
        for (size_t i = 0; i < WORDS; i++)
            sent[i] = is_random ? random_next(&seed) << 32 ^ random_next(&seed) : i % 1000;
        uint64_t trips = round_trips(rig);
        device_batch batch;
        device_batch_begin(&batch);
        for (int turn = 0; turn < 2; turn++) {
            assert_ok(device_write(rig->set, DEVICE_MEMORY, 0, BYTES, &(device_transfer){0, sent}, 1, error),
                      *error);
            assert_ok(device_read(rig->set, DEVICE_MEMORY, 0, BYTES, &(device_transfer){0, back}, 1, error),
                      *error);
        }
        assert_ok(device_batch_finish(&batch, SITU_OK, error), *error);
        assert_memory_equal(sent, back, BYTES);
        assert_int_equal(round_trips(rig) - trips, 2);
        assert_true(is_random || rig->bytes_to_nodes + rig->bytes_from_nodes < BYTES / 100);
    }
    free(sent);
    free(back);
}

static void a_packed_message_that_is_cut_or_too_long_is_refused(void **state)
{
    (void)state;
    uint8_t message[5003] = {1};
    size_t size_bytes = node_pack(message, sizeof message);
    assert_in_range(size_bytes, 2, 100);
    assert_false(node_unpack(message, &(size_t){size_bytes - 1}, sizeof message));
    assert_false(node_unpack(message, &(size_t){size_bytes}, sizeof message - 1));
    assert_true(node_unpack(message, &size_bytes, sizeof message));
    assert_int_equal(size_bytes, sizeof message);
    assert_memory_equal(message, (uint8_t[sizeof message]){1}, sizeof message);
}

/* Mostly zeros and small numbers, so that many pass the first checks. */
static void decoders_stay_within_any_message(void **state)
{
    (void)state;
    uint64_t seed = 1;
    size_t accepted = 0;
    for (int round = 0; round < 20000; round++) {
        size_t size_bytes = 1 + random_next(&seed) % 64;
        uint8_t *bytes = malloc(size_bytes);
        assert_non_null(bytes);
        for (size_t i = 0; i < size_bytes; i++)
            bytes[i] = i && random_next(&seed) % 8 ? 0 : random_next(&seed) % (NODE_KIND_COUNT + 1);
        situ_error error;
        node_request request;
        const void *result;
        if (node_request_decode(bytes, size_bytes, &request, &error) == SITU_OK) {
            assert_true(request.header.kind < NODE_KIND_COUNT);
            assert_int_equal(sizeof(node_header) + request.header.range_count * sizeof(byte_range) +
                                 request.payload_bytes,
                             size_bytes);
            accepted++;
        }
        assert_int_equal(node_reply_decode(bytes, size_bytes, 8, &result, &error) == SITU_OK,
                         size_bytes == 9 && !*bytes);
        assert_int_not_equal(node_greeting_decode(bytes, size_bytes, &(node_greeting){0}, &error), SITU_OK);
        free(bytes);
    }
    assert_in_range(accepted, 500, 15000);
}

static void ranges_must_add_up_to_their_data(void **state)
{
    node_rig *rig = *state;
    struct {
        node_header header;
        byte_range ranges[2];
        char data[8];
    } message = {{.kind = NODE_SCATTER, .range_count = 2, .size_bytes = 8}, {{0, 3}, {0, 5}}, ""};
    node_request request;
    assert_ok(node_request_decode(&message, sizeof message, &request, &rig->error), rig->error);
    assert_refused(rig, node_request_decode(&message, sizeof message - 1, &request, &rig->error), "garbled");
    message.ranges[0].size_bytes = UINT64_MAX;
    message.ranges[1].size_bytes = 9;
    assert_refused(rig, node_request_decode(&message, sizeof message, &request, &rig->error), "garbled");
}

static situ_status build(node_rig *rig, const char *hosts, uint32_t count, char placed[64])
{
    node_command command = {0};
    node_hosts parsed;
    situ_status status = node_hosts_parse(&(device_options){.hosts = hosts, .count = count}, &command.memory,
                                          &parsed, &rig->error);
    if (status == SITU_OK)
        status = node_command_build(&command, &parsed, "node", &rig->error);
    for (size_t i = 1; status == SITU_OK && command.words.items[i]; i++)
        if (strcmp(command.words.items[i], "node") == 0)
            placed = stpcpy(placed, command.words.items[i - 1]);
    node_command_release(&command);
    return status;
}

static void nodes_are_dealt_out_over_the_hosts(void **state)
{
    node_rig *rig = *state;
    char placed[64];
    assert_ok(build(rig, "a,b,c", 0, placed), rig->error);
    assert_string_equal(placed, "abc");
    assert_ok(build(rig, "a,b", 5, placed), rig->error);
    assert_string_equal(placed, "ababa");
    assert_refused(rig, build(rig, "a,b", 1, placed), "without a node");
    assert_refused(rig, build(rig, NULL, 257, placed), "at most 256");
    assert_refused(rig, build(rig, "a,,b", 0, placed), "'' is neither");
    assert_refused(rig, build(rig, "-v", 0, placed), "'-v' is neither");
    assert_refused(rig, build(rig, "a b", 0, placed), "'a b' is neither");
}

static const char *value_in(const node_command *command, const char *name)
{
    const char *value = "";
    for (const char **entry = command->environment.items; *entry; entry++) {
        if (strncmp(*entry, name, strlen(name)) != 0 || (*entry)[strlen(name)] != '=')
            continue;
        assert_string_equal(value, "");
        value = *entry + strlen(name) + 1;
    }
    return value;
}

static void the_settings_reach_both_versions_of_open_mpi(void **state)
{
    node_rig *rig = *state;
    setenv("OMPI_MCA_plm_rsh_agent", "log in=now", true);
    setenv("OMPI_MCA_oob_tcp_if_include", "eth1", true);
    setenv("OMPI_MCA_oob_tcp_keepalive_time", "60", true);
    setenv("PRTE_MCA_oob_tcp_keepalive_probes", "9", true);
    node_command command = {0};
    assert_ok(node_command_build(&command, &(node_hosts){"a", {"a"}, 1, 1}, "node", &rig->error), rig->error);
    assert_string_equal(value_in(&command, "PRTE_MCA_plm_ssh_agent"), "log in=now");
    assert_string_equal(value_in(&command, "PRTE_MCA_prte_if_include"), "eth1");
    assert_string_equal(value_in(&command, "OMPI_MCA_oob_tcp_keepalive_time"), "60");
    assert_string_equal(value_in(&command, "PRTE_MCA_oob_tcp_keepalive_time"), "60");
    assert_string_equal(value_in(&command, "PRTE_MCA_oob_tcp_keepalive_probes"), "9");
    assert_string_equal(value_in(&command, "PRTE_MCA_prte_leave_session_attached"), "1");
    node_command_release(&command);
}

#define WITH_RIG(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_RIG(a_node_that_does_not_match_is_named),
        WITH_RIG(the_facts_are_those_of_the_least_node),
        WITH_RIG(every_byte_that_crosses_is_counted),
        WITH_RIG(a_batch_is_one_round_trip_and_keeps_its_own_failure),
        WITH_RIG(long_transfers_are_under_way_together_and_packed_on_a_late_link),
        cmocka_unit_test(a_packed_message_that_is_cut_or_too_long_is_refused),
        WITH_RIG(ranges_must_add_up_to_their_data),
        WITH_RIG(nodes_are_dealt_out_over_the_hosts),
        cmocka_unit_test(decoders_stay_within_any_message),
        WITH_RIG(the_settings_reach_both_versions_of_open_mpi),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
