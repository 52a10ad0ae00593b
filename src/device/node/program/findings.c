#include "device/node/program/findings.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/process.h"
#include "device/node/hosts.h"
#include "device/node/mpi.h"
#include "device/node/protocol.h"
#include "formats/codecs/libraries.h"
#include "formats/source/scratch.h"

enum { TEXT_BYTES = 8 * SITU_MESSAGE_BYTES, STATUS_NOT_LOADED = 127, BYTES_PER_MEGABYTE = 1000000 };

static void tell(findings_reporter *report, const char *subject, bool is_usable, const char *details)
{
    char text[TEXT_BYTES];
    snprintf(text, sizeof text, "%s\n%s", subject, details);
    report(is_usable, text);
}

/* Whether the system finds the program and the libraries that it links. */
static situ_status try_program(const char *program, situ_error *error)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC | O_NONBLOCK) != 0)
        return situ_fail(error, SITU_UNAVAILABLE, "cannot make a pipe: %s", strerror(errno));
    pid_t process;
    int failure = process_start((const char *[]){program, "--version", NULL}, (const char *const *)environ,
                                (int[]){PROCESS_SAME_DESCRIPTOR, ends[1], ends[1]}, 3, &process);
    int status = failure ? 0 : process_reap(process, process_deadline());
    char said[SITU_MESSAGE_BYTES / 2] = "";
    (void)!read(ends[0], said, sizeof said - 1);
    close(ends[0]);
    close(ends[1]);
    if (failure)
        return situ_fail(error, SITU_UNAVAILABLE, "cannot start %s: %s", program, strerror(failure));
    if (!WIFEXITED(status) || WEXITSTATUS(status) == STATUS_NOT_LOADED)
        return situ_fail(error, SITU_UNAVAILABLE, "%s cannot run: %s", program, said);
    return SITU_OK;
}

static void check_program(findings_reporter *report, const char *subject, const char *program,
                          const char *advice)
{
    situ_error error;
    char details[2 * SITU_MESSAGE_BYTES] = "";
    bool is_usable = try_program(program, &error) == SITU_OK;
    if (!is_usable)
        snprintf(details, sizeof details, "%s\n%s", error.message, advice);
    tell(report, subject, is_usable, details);
}

static void check_situ(findings_reporter *report, const char *program)
{
    processor own;
    processor_describe(&own);
    char details[TEXT_BYTES];
    snprintf(details, sizeof details, "version %s for %s (%s)", NODE_VERSION, own.triple, program);
    tell(report, "situ", true, details);
}

static void check_codecs(findings_reporter *report)
{
#define AS_PACKAGE(name, file, package) package,
    static const char *const packages[] = {CODEC_LIBRARIES(AS_PACKAGE)};
    char details[SITU_MESSAGE_BYTES] = "some compressed files need: apt install";
    bool is_usable = true;
    for (codec_library library = 0; library < LIBRARY_COUNT; library++) {
        const codec_functions *functions;
        situ_error error;
        if (codec_library_load(library, &functions, &error) == SITU_OK)
            continue;
        snprintf(details + strlen(details), sizeof details - strlen(details), " %s", packages[library]);
        is_usable = false;
    }
    tell(report, "codecs", is_usable, is_usable ? "" : details);
}

static void check_scratch(findings_reporter *report)
{
    situ_error error;
    int descriptor;
    if (scratch_open(&descriptor, &error) != SITU_OK) {
        tell(report, "disk", false, error.message);
        return;
    }
    unsigned long long megabytes = scratch_room_bytes(descriptor) / BYTES_PER_MEGABYTE;
    close(descriptor);
    char details[SITU_MESSAGE_BYTES];
    snprintf(details, sizeof details, "%llu MB of scratch space for decoded data%s", megabytes,
             megabytes ? "" : "; set TMPDIR on the server to a folder on a disk with room");
    tell(report, "disk", megabytes > 0, details);
}

static void check_mpi(findings_reporter *report, const char *host_list)
{
    arena memory = {0};
    node_hosts hosts;
    situ_error error = {0};
    node_mpi_joiner *join;
    if (node_hosts_parse(&(device_options){.hosts = host_list}, &memory, &hosts, &error) == SITU_OK &&
        node_hosts_are_local(&hosts))
        tell(report, "mpi", true, "not needed, since each of the hosts is the server itself");
    else if (error.status != SITU_OK || node_mpi_load(NODE_MPI_FROM_PROGRAM, &join, &error) != SITU_OK)
        tell(report, "mpi", false, error.message);
    else
        check_program(report, "mpi", "mpiexec.openmpi", "--hosts needs: apt install openmpi-bin");
    arena_release(&memory);
}

void findings_gather(const char *host_list, findings_reporter *report)
{
    char program[PATH_MAX] = "", reader[2 * PATH_MAX];
    (void)!realpath("/proc/self/exe", program);
    check_situ(report, program);
    check_codecs(report);
    snprintf(reader, sizeof reader, "%s/lib/situ/situ-hdf5", dirname(dirname(program)));
    check_program(report, "hdf5", reader,
                  "HDF5 and NetCDF-4 need the whole package situ-node, and: apt install libhdf5-103-1");
    check_scratch(report);
    if (*host_list)
        check_mpi(report, host_list);
}
