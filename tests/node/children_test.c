/* The transport to children, which are this same program: each answers a message with the same bytes. */
#include "tests/unit.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "device/node/children.h"
#include "device/node/program/parent.h"
#include "device/node/socket.h"

enum { CHILDREN = 4, LONGEST_BYTES = 2 << 20, DYING_STATUS = 42 };

static const char order_to_die[] = "die", order_to_hang[] = "hang";

typedef struct {
    node_transport *transport;
    node_channel channel;
    bool agrees;
} talker;

static void *echo(void *argument)
{
    talker *self = argument;
    static char rooms[NODE_CHANNELS][LONGEST_BYTES];
    char *bytes = rooms[self->channel];
    for (size_t size_bytes;
         (size_bytes = self->transport->receive(self->transport, 0, self->channel, bytes, LONGEST_BYTES));) {
        if (size_bytes == sizeof order_to_die && strcmp(bytes, order_to_die) == 0)
            _exit(DYING_STATUS);
        if (size_bytes == sizeof order_to_hang && strcmp(bytes, order_to_hang) == 0)
            pause();
        self->transport->send(self->transport, 0, self->channel, bytes, size_bytes);
    }
    return NULL;
}

static bool use_both_channels(node_transport *transport, void *(*talk)(void *))
{
    talker device = {transport, NODE_DEVICE_CHANNEL, true}, file = {transport, NODE_FILE_CHANNEL, true};
    pthread_t thread;
    if (pthread_create(&thread, NULL, talk, &file) != 0)
        return false;
    talk(&device);
    pthread_join(thread, NULL);
    return device.agrees && file.agrees;
}

static int start(void **state)
{
    situ_error error;
    return children_start("/proc/self/exe", CHILDREN, (node_transport **)state, &error) != SITU_OK;
}

/* No child may be left, not even as a zombie. */
static int finish(void **state)
{
    node_transport *transport = *state;
    children_stop(transport);
    transport->finish(transport);
    return waitpid(-1, NULL, WNOHANG) != -1 || errno != ECHILD;
}

/* Every child has its message before the first answer is taken, as in an exchange. */
static void *send_every_size(void *argument)
{
    enum { AHEAD = NODE_SOCKET_AHEAD_BYTES };
    static const size_t sizes[] = {1,     AHEAD - 5,     AHEAD - 4,     AHEAD - 3,
                                   AHEAD, 2 * AHEAD - 4, LONGEST_BYTES, 2};
    static uint64_t rooms[NODE_CHANNELS][2][LONGEST_BYTES / sizeof(uint64_t)];
    talker *self = argument;
    node_transport *transport = self->transport;
    uint64_t *sent = rooms[self->channel][0], *back = rooms[self->channel][1], seed = self->channel;
    for (const size_t *size = sizes; size < sizes + sizeof sizes / sizeof *sizes; size++) {
        for (size_t i = 0; i * sizeof *sent < *size; i++)
            sent[i] = random_next(&seed);
        for (uint32_t rank = 1; rank <= CHILDREN; rank++)
            transport->send(transport, rank, self->channel, sent, *size);
        for (uint32_t rank = 1; rank <= CHILDREN; rank++) {
            memset(back, 0, *size);
            self->agrees &= transport->receive(transport, rank, self->channel, back, *size) == *size &&
                            memcmp(sent, back, *size) == 0;
        }
    }
    return NULL;
}

static void messages_of_any_size_cross_on_both_channels_at_once(void **state)
{
    assert_true(use_both_channels(*state, send_every_size));
}

static void tell(node_transport *transport, uint32_t rank, const char *text)
{
    transport->send(transport, rank, NODE_DEVICE_CHANNEL, text, strlen(text) + 1);
}

static void expect_answer(node_transport *transport, uint32_t rank, const char *text)
{
    char answer[16];
    assert_int_equal(transport->receive(transport, rank, NODE_DEVICE_CHANNEL, answer, sizeof answer),
                     strlen(text) + 1);
    assert_string_equal(answer, text);
}

static void a_message_that_is_too_long_leaves_the_next_whole(void **state)
{
    node_transport *transport = *state;
    static const char longer[3 * NODE_SOCKET_AHEAD_BYTES];
    transport->send(transport, 1, NODE_DEVICE_CHANNEL, longer, sizeof longer);
    tell(transport, 1, "next");
    char byte;
    assert_int_equal(transport->receive(transport, 1, NODE_DEVICE_CHANNEL, &byte, 1), sizeof longer);
    expect_answer(transport, 1, "next");
}

static void expect_lost(node_transport *transport, uint32_t rank, const char *cause)
{
    static char bytes[LONGEST_BYTES];
    for (node_channel channel = 0; channel < NODE_CHANNELS; channel++) {
        transport->send(transport, rank, channel, bytes, sizeof bytes);
        assert_int_equal(transport->receive(transport, rank, channel, bytes, sizeof bytes), 0);
    }
    situ_error error;
    assert_int_equal(transport->check(transport, rank, &error), SITU_DEVICE_FAULT);
    assert_string_equal(error.message, cause);
}

static void a_death_stops_only_those_that_go_on_with_the_same_work(void **state)
{
    node_transport *transport = *state;
    tell(transport, 1, order_to_hang);
    tell(transport, 2, "done");
    tell(transport, 3, order_to_die);
    assert_int_equal(transport->await_all(transport, (uint32_t[]){1, 2, 3}, 3), 3);
    expect_lost(transport, 1, "it was stopped, since node 2 died while they worked together");
    expect_answer(transport, 2, "done");
    expect_lost(transport, 3, "the node has died with status 42");
    tell(transport, 2, "two");
    tell(transport, 4, "four");
    assert_int_equal(transport->await_all(transport, (uint32_t[]){2, 4}, 2), 0);
    expect_answer(transport, 2, "two");
    expect_answer(transport, 4, "four");
}

#define WITH_CHILDREN(test) cmocka_unit_test_setup_teardown(test, start, finish)

int main(int argc, char **argv)
{
    if (argc == 2 && strcmp(argv[1], NODE_CHILD_ARGUMENT) == 0) {
        node_transport *transport;
        situ_error error;
        return parent_join(&transport, &error) != SITU_OK || !use_both_channels(transport, echo);
    }
    const struct CMUnitTest tests[] = {
        WITH_CHILDREN(messages_of_any_size_cross_on_both_channels_at_once),
        WITH_CHILDREN(a_message_that_is_too_long_leaves_the_next_whole),
        WITH_CHILDREN(a_death_stops_only_those_that_go_on_with_the_same_work),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
