#include "device/node_command.h"

#include <stdlib.h>

/* Prints its environment and an empty entry. It succeeds only if a line arrives. */
static const char seat_script[] = "env -0 && printf '\\0' && read -r line";

static const struct {
    const char *name, *value;
} settings[] = {
    {"pml", "ob1"},
    {"btl", "self,vader,tcp"},
    {"btl_vader_single_copy_mechanism", "none"}, /* containers often forbid the other ways */
    {"mpi_yield_when_idle", "0"},                /* the transport has its own way to wait */
    {"odls_base_sigkill_timeout", "0"},
    {"plm_rsh_no_tree_spawn", "1"},       /* only the host needs to log in to the others */
    {"orte_leave_session_attached", "1"}, /* so that the errors of the other machines come back */
    {"plm_rsh_num_concurrent", "256"},
    {"oob_tcp_keepalive_time", "3"}, /* a machine that falls silent is missed within seconds */
    {"oob_tcp_keepalive_intvl", "1"},
    {"oob_tcp_keepalive_probes", "5"},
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
static void add_settings(node_command *command)
{
    for (size_t i = 0; i < sizeof settings / sizeof *settings; i++) {
        const char *variable = arena_format(&command->memory, "OMPI_MCA_%s", settings[i].name);
        command->out_of_memory |= !variable;
        if (variable && !getenv(variable))
            ADD(command, "--mca", settings[i].name, settings[i].value);
    }
}

situ_status node_command_build(node_command *command, const node_hosts *hosts, const char *node_program,
                               situ_error *error)
{
    ADD(command, "mpiexec.openmpi", "--allow-run-as-root", "--oversubscribe", "--bind-to", "none");
    add_settings(command);
    ADD(command, "-n", "1", "--host", "localhost", "/bin/sh", "-c", seat_script);
    for (uint32_t node = 0; node < hosts->node_count; node++)
        ADD(command, ":", "-n", "1", "--host", hosts->names[node % hosts->name_count], node_program);
    if (command->out_of_memory || !vector_push(&command->words, NULL))
        return situ_fail_memory(error);
    return SITU_OK;
}

void node_command_release(node_command *command)
{
    vector_release(&command->words);
    arena_release(&command->memory);
}
