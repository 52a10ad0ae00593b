#include "device/node/process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdbool.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"

static const uint64_t patience_nanos = 5000000000;

static int spawn(const char *const *words, const char *const *environment,
                 const posix_spawn_file_actions_t *actions, pid_t *out)
{
    posix_spawnattr_t attributes;
    sigset_t none, all;
    sigemptyset(&none);
    sigfillset(&all);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes,
                             POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setsigdefault(&attributes, &all);
    int failure =
        posix_spawnp(out, words[0], actions, &attributes, (char *const *)words, (char *const *)environment);
    posix_spawnattr_destroy(&attributes);
    return failure;
}

/* The descriptors go by way of copies with higher numbers, lest one be overwritten before its turn. */
int process_start(const char *const *words, const char *const *environment, const int *descriptors, int count,
                  pid_t *out)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    int copies[PROCESS_MOST_DESCRIPTORS], copy_count = 0, failure = 0;
    for (int i = 0; i < count && !failure; i++) {
        if (descriptors[i] == PROCESS_SAME_DESCRIPTOR)
            continue;
        int copy = fcntl(descriptors[i], F_DUPFD_CLOEXEC, count);
        failure = copy < 0 ? errno : posix_spawn_file_actions_adddup2(&actions, copy, i);
        if (copy >= 0)
            copies[copy_count++] = copy;
    }
    if (!failure)
        failure = posix_spawn_file_actions_addclosefrom_np(&actions, count);
    if (!failure)
        failure = spawn(words, environment, &actions, out);
    while (copy_count)
        close(copies[--copy_count]);
    posix_spawn_file_actions_destroy(&actions);
    return failure;
}

uint64_t process_deadline(void)
{
    return clock_nanos() + patience_nanos;
}

/* A program that ignores SIGCHLD has no status to wait for. */
static bool has_ended(pid_t process, uint64_t deadline_nanos, int *status)
{
    while (waitpid(process, status, WNOHANG) == 0) {
        if (clock_nanos() >= deadline_nanos)
            return false;
        poll(NULL, 0, 1);
    }
    return true;
}

int process_reap(pid_t process, uint64_t deadline_nanos)
{
    int status = PROCESS_UNKNOWN_END;
    if (!has_ended(process, deadline_nanos, &status)) {
        kill(process, SIGKILL);
        has_ended(process, process_deadline(), &status);
    }
    return status;
}
