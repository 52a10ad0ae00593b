#include "device/node/command.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/text.h"

/*
 * Prints its environment between two empty entries, and a line's end, since Open MPI 5 forwards only whole
 * lines. It succeeds only if a line arrives.
 */
static const char placeholder_script[] = "printf '\\0\\0' && env -0 && printf '\\0\\n' && read -r line";

static const char *const settings[] = {
    "OMPI_MCA_pml=ob1",
    "OMPI_MCA_btl=self,vader,tcp",
    "OMPI_MCA_btl_vader_single_copy_mechanism=none", /* containers often forbid the other ways */
    "OMPI_MCA_smsc=^cma",                            /* the same for version 5 */
    "OMPI_MCA_mpi_yield_when_idle=0",                /* the transport has its own way to wait */
    "OMPI_MCA_opal_abort_delay=5", /* version 5 aborts on a broken connection, before mpiexec has said why */
    "PMIX_MCA_gds=hash",           /* the others make files that `ulimit -f` may forbid */
    "OMPI_MCA_odls_base_sigkill_timeout=0",
    "OMPI_MCA_plm_rsh_no_tree_spawn=1",       /* only the host needs to log in to the others */
    "OMPI_MCA_orte_leave_session_attached=1", /* so that the errors of the other machines come back */
    "OMPI_MCA_plm_rsh_num_concurrent=256",
    "OMPI_MCA_oob_tcp_keepalive_time=3", /* a machine that falls silent is missed within seconds */
    "OMPI_MCA_oob_tcp_keepalive_intvl=1",
    "OMPI_MCA_oob_tcp_keepalive_probes=5",
};

/* Open MPI 5's launcher is PRRTE, which has names of its own. The first beginning that fits counts. */
static const struct {
    const char *in_four, *in_five;
} beginnings[] = {
    {"OMPI_MCA_plm_rsh_", "PRTE_MCA_plm_ssh_"},
    {"OMPI_MCA_oob_tcp_if_", "PRTE_MCA_prte_if_"},
    {"OMPI_MCA_oob_tcp_", "PRTE_MCA_oob_tcp_"},
    {"OMPI_MCA_orte_", "PRTE_MCA_prte_"},
};

#define ADD(command, ...)                             \
    add_words(command, (const char *[]){__VA_ARGS__}, \
              sizeof((const char *[]){__VA_ARGS__}) / sizeof(const char *))

static void add_words(node_command *command, const char *const *words, size_t count)
{
    for (size_t i = 0; i < count; i++)
        command->out_of_memory |= !vector_push(&command->words, words[i]);
}

/* A variable keeps its first value. A NULL entry is a failed allocation. */
static void add_variable(node_command *command, const char *entry)
{
    size_t name_bytes = entry ? strcspn(entry, "=") + 1 : 0;
    for (size_t i = 0; entry && i < command->environment.count; i++)
        if (strncmp(command->environment.items[i], entry, name_bytes) == 0)
            return;
    command->out_of_memory |= !entry || !vector_push(&command->environment, entry);
}

static void add_for_version_five(node_command *command, const char *entry)
{
    for (size_t i = 0; i < sizeof beginnings / sizeof *beginnings; i++) {
        if (text_starts_with(entry, beginnings[i].in_four)) {
            const char *rest = entry + strlen(beginnings[i].in_four);
            add_variable(command, arena_format(&command->memory, "%s%s", beginnings[i].in_five, rest));
            return;
        }
    }
}

/* What the user has set stands, under either version's name. */
static void add_environment(node_command *command)
{
    for (char **entry = environ; *entry; entry++)
        command->out_of_memory |= !vector_push(&command->environment, *entry);
    for (size_t i = 0; i < sizeof settings / sizeof *settings; i++)
        add_variable(command, settings[i]);
    for (size_t i = 0, count = command->environment.count; i < count; i++)
        add_for_version_five(command, command->environment.items[i]);
    command->out_of_memory |= !vector_push(&command->environment, NULL);
}

situ_status node_command_build(node_command *command, const node_hosts *hosts, const char *node_program,
                               situ_error *error)
{
    ADD(command, "mpiexec.openmpi", "--allow-run-as-root", "--oversubscribe", "--bind-to", "none");
    add_environment(command);
    ADD(command, "-n", "1", "--host", "localhost", "/bin/sh", "-c", placeholder_script);
    for (uint32_t node = 0; node < hosts->node_count; node++)
        ADD(command, ":", "-n", "1", "--host", hosts->names[node % hosts->name_count], node_program);
    if (command->out_of_memory || !vector_push(&command->words, NULL))
        return situ_fail_memory(error);
    return SITU_OK;
}

void node_command_release(node_command *command)
{
    vector_release(&command->words);
    vector_release(&command->environment);
    arena_release(&command->memory);
}
