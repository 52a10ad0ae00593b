/*
 * The transport through a login, with a shell in place of ssh. This same program is the relay, and the nodes,
 * which answer each message with the same bytes.
 */
#include "tests/unit.h"

#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "device/node/children.h"
#include "device/node/login.h"
#include "device/node/program/parent.h"
#include "device/node/program/relay.h"
#include "device/node/via.h"

enum {
    NODES = 3,
    LONG_BYTES = 2 << 20,
    PAST_WINDOW = (FRAME_WINDOW_BYTES / LONG_BYTES) + 4,
    DYING_STATUS = 42
};

static const char order_to_die[] = "die", order_to_hang[] = "hang";
static node_transport *transport;
static uint8_t rooms[NODE_CHANNELS][LONG_BYTES];

static void *echo(void *argument)
{
    node_channel channel = *(node_channel *)argument;
    char *bytes = (char *)rooms[channel];
    for (size_t size_bytes; (size_bytes = transport->receive(transport, 0, channel, bytes, LONG_BYTES));) {
        if (size_bytes == sizeof order_to_die && strcmp(bytes, order_to_die) == 0)
            _exit(DYING_STATUS);
        if (size_bytes == sizeof order_to_hang && strcmp(bytes, order_to_hang) == 0)
            pause();
        transport->send(transport, 0, channel, bytes, size_bytes);
    }
    return NULL;
}

static int be_node(void)
{
    situ_error error;
    pthread_t thread;
    node_channel device = NODE_DEVICE_CHANNEL, file = NODE_FILE_CHANNEL;
    if (parent_join(&transport, &error) != SITU_OK || pthread_create(&thread, NULL, echo, &file) != 0)
        return EXIT_FAILURE;
    echo(&device);
    return pthread_join(thread, NULL);
}

static int start(void **state)
{
    (void)state;
    char self[PATH_MAX];
    situ_error error;
    setenv("SITU_SSH", "sh -c 'for word; do :; done; exec sh -c \"$word\"' sh", true);
    node_hosts hosts = {.list = "localhost", .node_count = NODES};
    return !realpath("/proc/self/exe", self) ||
           via_start("server", &hosts, self, &transport, &error) != SITU_OK;
}

/* No child may be left, not even as a zombie. */
static int finish(void **state)
{
    (void)state;
    via_stop(transport);
    transport->finish(transport);
    return waitpid(-1, NULL, WNOHANG) != -1 || errno != ECHILD;
}

static void send_long(uint32_t rank, node_channel channel, int number)
{
    memset(rooms[channel], number, LONG_BYTES);
    transport->send(transport, rank, channel, rooms[channel], LONG_BYTES - number);
}

static void expect_answer(uint32_t rank, node_channel channel)
{
    char answer[8];
    transport->send(transport, rank, channel, "hello", sizeof "hello");
    assert_int_equal(transport->receive(transport, rank, channel, answer, sizeof answer), sizeof "hello");
    assert_string_equal(answer, "hello");
}

static void long_messages_go_both_ways_with_no_reply_taken(void **state)
{
    (void)state;
    for (int i = 0; i < PAST_WINDOW; i++)
        send_long(1, NODE_DEVICE_CHANNEL, i);
    expect_answer(1, NODE_FILE_CHANNEL);
    expect_answer(2, NODE_DEVICE_CHANNEL);
    for (int i = 0; i < PAST_WINDOW; i++) {
        uint8_t *bytes = rooms[NODE_DEVICE_CHANNEL];
        assert_int_equal(transport->receive(transport, 1, NODE_DEVICE_CHANNEL, bytes, LONG_BYTES),
                         LONG_BYTES - i);
        assert_true(bytes[0] == i && memcmp(bytes, bytes + 1, LONG_BYTES - i - 1) == 0);
    }
}

static void *flood(void *argument)
{
    _Atomic int *sent = argument;
    for (; *sent < 2 * PAST_WINDOW; ++*sent)
        send_long(1, NODE_DEVICE_CHANNEL, 0);
    return NULL;
}

static void a_busy_node_holds_up_only_its_own_channel(void **state)
{
    (void)state;
    transport->send(transport, 1, NODE_DEVICE_CHANNEL, order_to_hang, sizeof order_to_hang);
    _Atomic int sent = 0;
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, flood, (void *)&sent), 0);
    while (sent < FRAME_WINDOW_BYTES / LONG_BYTES)
        usleep(1000);
    for (int i = 0; i < 100; i++) {
        expect_answer(1, NODE_FILE_CHANNEL);
        expect_answer(2, NODE_DEVICE_CHANNEL);
    }
    assert_true(sent < PAST_WINDOW);
    transport->send(transport, 1, NODE_FILE_CHANNEL, order_to_die, sizeof order_to_die);
    assert_int_equal(pthread_join(thread, NULL), 0);
}

static void a_death_stops_only_those_that_work_with_the_node(void **state)
{
    (void)state;
    situ_error error;
    transport->send(transport, 1, NODE_DEVICE_CHANNEL, order_to_hang, sizeof order_to_hang);
    transport->send(transport, 2, NODE_DEVICE_CHANNEL, order_to_die, sizeof order_to_die);
    assert_int_equal(transport->await_all(transport, (uint32_t[]){1, 2}, 2), 2);
    assert_int_equal(transport->check(transport, 2, &error), SITU_DEVICE_FAULT);
    assert_string_equal(error.message, "the node has died with status 42 (via server)");
    assert_int_equal(transport->check(transport, 1, &error), SITU_DEVICE_FAULT);
    assert_non_null(strstr(error.message, "since node 1 died"));
    assert_int_equal(transport->receive(transport, 1, NODE_FILE_CHANNEL, rooms[0], LONG_BYTES), 0);
    expect_answer(3, NODE_DEVICE_CHANNEL);
}

int main(int argc, char **argv)
{
    situ_error error;
    if (argc == 2 && strcmp(argv[1], "--version") == 0)
        return puts("situ-node " NODE_VERSION) < 0;
    if (argc == 2 && strcmp(argv[1], NODE_RELAY_ARGUMENT) == 0)
        return relay_serve(&error) != SITU_OK;
    if (argc == 2 && strcmp(argv[1], NODE_CHILD_ARGUMENT) == 0)
        return be_node();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(long_messages_go_both_ways_with_no_reply_taken, start, finish),
        cmocka_unit_test_setup_teardown(a_busy_node_holds_up_only_its_own_channel, start, finish),
        cmocka_unit_test_setup_teardown(a_death_stops_only_those_that_work_with_the_node, start, finish),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
