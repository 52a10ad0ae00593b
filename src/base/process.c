#include "base/process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"

static const uint64_t patience_nanos = 5000000000;

static int spawn(const char *const *words, const char *const *environment,
                 const posix_spawn_file_actions_t *actions, short flags, pid_t *out)
{
    posix_spawnattr_t attributes;
    sigset_t none, all;
    sigemptyset(&none);
    sigfillset(&all);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, (short)(flags | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF));
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setsigdefault(&attributes, &all);
    int failure =
        posix_spawnp(out, words[0], actions, &attributes, (char *const *)words, (char *const *)environment);
    posix_spawnattr_destroy(&attributes);
    return failure;
}

/* The descriptors go by way of copies with higher numbers, lest one be overwritten before its turn. */
static int start(const char *const *words, const char *const *environment, const int *descriptors, int count,
                 short flags, pid_t *out)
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
        failure = spawn(words, environment, &actions, flags, out);
    while (copy_count)
        close(copies[--copy_count]);
    posix_spawn_file_actions_destroy(&actions);
    return failure;
}

int process_start(const char *const *words, const char *const *environment, const int *descriptors, int count,
                  pid_t *out)
{
    return start(words, environment, descriptors, count, POSIX_SPAWN_SETSID, out);
}

int process_start_in_group(const char *const *words, const char *const *environment, const int *descriptors,
                           int count, pid_t *out)
{
    return start(words, environment, descriptors, count, 0, out);
}

/* The children are listed first, since the end of their parent gives them another. */
void process_end_tree(pid_t process)
{
    char path[64], children[1024] = "";
    snprintf(path, sizeof path, "/proc/%d/task/%d/children", process, process);
    int list = open(path, O_RDONLY | O_CLOEXEC);
    if (list >= 0) {
        (void)!read(list, children, sizeof children - 1);
        close(list);
    }
    kill(process, SIGTERM);
    char *next = children;
    for (long child; (child = strtol(next, &next, 10)) > 0 && *next == ' ';)
        process_end_tree((pid_t)child);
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
