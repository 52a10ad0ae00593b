/* Starts and ends a child process, such as a node, mpiexec or ssh. */
#ifndef SITU_BASE_PROCESS_H
#define SITU_BASE_PROCESS_H

#include <stdint.h>
#include <sys/types.h>

enum { PROCESS_SAME_DESCRIPTOR = -1, PROCESS_MOST_DESCRIPTORS = 8, PROCESS_UNKNOWN_END = -1 };

/*
 * The child has these descriptors as 0, 1 and so on, and no others. It is in a session of its own, so that
 * Ctrl-C does not reach it before the host has completed its writes. Gives 0 or an errno.
 */
int process_start(const char *const *words, const char *const *environment, const int *descriptors, int count,
                  pid_t *out);

/* The same, but in this process's group, so that the child can use the terminal. */
int process_start_in_group(const char *const *words, const char *const *environment, const int *descriptors,
                           int count, pid_t *out);

/* Tells a child that is not reaped yet to end, and the processes below it. */
void process_end_tree(pid_t process);

/* The time, by clock_nanos, that a child which was told to end now has for it. */
uint64_t process_deadline(void);

/* Waits for the child, and kills it at the deadline. Gives the status of waitpid, or PROCESS_UNKNOWN_END. */
int process_reap(pid_t process, uint64_t deadline_nanos);

#endif
