#include "device/node_command.h"

#include <inttypes.h>
#include <string.h>

#include "device/node.h"

/* Prints its environment and an empty entry. It succeeds only if a line arrives. */
static const char seat_script[] = "env -0 && printf '\\0' && read -r line";

static const char host_letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-@";

/* Each has a value for nodes on this machine and one for other hosts. NULL leaves it to Open MPI. */
static const struct {
    const char *name, *local, *remote;
} settings[] = {
    {"pml", "ob1", "ob1"},
    {"btl", "self,vader", "self,vader,tcp"},
    {"btl_vader_single_copy_mechanism", "none", "none"}, /* containers often forbid the other ways */
    {"oob_tcp_if_include", "127.0.0.0/8", NULL},
    {"mpi_yield_when_idle", "0", "0"}, /* the transport has its own way to wait */
    {"odls_base_sigkill_timeout", "0", "0"},
    {"plm_rsh_no_tree_spawn", NULL, "1"},       /* only the host needs to log in to the others */
    {"orte_leave_session_attached", NULL, "1"}, /* so that the errors of the other machines come back */
    {"plm_rsh_num_concurrent", NULL, "256"},
    {"oob_tcp_keepalive_time", NULL, "3"}, /* a machine that falls silent is missed within seconds */
    {"oob_tcp_keepalive_intvl", NULL, "1"},
    {"oob_tcp_keepalive_probes", NULL, "5"},
};

#define ADD(command, ...)                             \
    add_words(command, (const char *[]){__VA_ARGS__}, \
              sizeof((const char *[]){__VA_ARGS__}) / sizeof(const char *))

/* A NULL word is a failed allocation. */
static void add_words(node_command *command, const char *const *words, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!words[i] || !vector_push(&command->words, words[i]))
            command->out_of_memory = true;
}

/* What the user has set in the environment stands. */
static void add_settings(node_command *command, bool is_remote)
{
    for (size_t i = 0; i < sizeof settings / sizeof *settings; i++) {
        const char *value = is_remote ? settings[i].remote : settings[i].local;
        const char *variable = arena_format(&command->memory, "OMPI_MCA_%s", settings[i].name);
        command->out_of_memory |= !variable;
        if (value && variable && !getenv(variable))
            ADD(command, "--mca", settings[i].name, value);
    }
}

/* The names reach ssh, so none may look like an option. */
static situ_status split_hosts(node_command *command, const char *list, const char **hosts, uint32_t *count,
                               situ_error *error)
{
    char *rest = arena_copy(&command->memory, list, strlen(list));
    if (!rest)
        return situ_fail_memory(error);
    for (*count = 0; rest;) {
        const char *host = strsep(&rest, ",");
        if (!*host || *host == '-' || host[strspn(host, host_letters)])
            return situ_fail(
                error, SITU_INVALID,
                "hosts are names or IPv4 addresses with commas between them, and '%s' is neither", host);
        if (*count == NODE_LIMIT)
            return situ_fail(error, SITU_LIMIT, "there are at most %d hosts", NODE_LIMIT);
        hosts[(*count)++] = host;
    }
    return SITU_OK;
}

situ_status node_command_build(node_command *command, const device_options *options, const char *node_program,
                               situ_error *error)
{
    const char *hosts[NODE_LIMIT];
    uint32_t host_count;
    SITU_TRY(split_hosts(command, options->hosts ? options->hosts : "localhost", hosts, &host_count, error));
    uint32_t count = options->count ? options->count : host_count;
    if (count > NODE_LIMIT)
        return situ_fail(error, SITU_LIMIT, "the count of nodes is at most %d, not %" PRIu32, NODE_LIMIT,
                         count);
    if (count < host_count)
        return situ_fail(error, SITU_INVALID,
                         "a count of %" PRIu32 " leaves some of the %" PRIu32 " hosts without a node", count,
                         host_count);
    ADD(command, "mpiexec.openmpi", "--allow-run-as-root", "--oversubscribe", "--bind-to", "none");
    add_settings(command, options->hosts != NULL);
    ADD(command, "-n", "1", "--host", "localhost", "/bin/sh", "-c", seat_script);
    for (uint32_t node = 0; node < count; node++)
        ADD(command, ":", "-n", "1", "--host", hosts[node % host_count], node_program);
    if (command->out_of_memory || !vector_push(&command->words, NULL))
        return situ_fail_memory(error);
    return SITU_OK;
}

void node_command_release(node_command *command)
{
    vector_release(&command->words);
    arena_release(&command->memory);
}
