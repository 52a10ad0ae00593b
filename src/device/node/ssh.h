/* The user's ssh, or what SITU_SSH names in its place, as a child that runs one command on a server. */
#ifndef SITU_DEVICE_NODE_SSH_H
#define SITU_DEVICE_NODE_SSH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

#include "base/error.h"

enum { SSH_SAID_BYTES = 600 };

typedef struct {
    pid_t process; /* 0 once it is reaped */
    int stream;    /* a socket for the command's standard input and output */
    int errors;    /* the standard error of both, or -1 after its end */
    uint32_t silence_seconds;
    uint32_t login_seconds; /* that the login may take; 0 once it has succeeded */
    uint64_t started_nanos;
    bool has_terminal;
    char said[SSH_SAID_BYTES]; /* the end of what came on standard error */
    size_t said_bytes;
} ssh_client;

/* Refuses a name that ssh could take for an option, or that a ProxyCommand's shell could misread. */
situ_status ssh_check_destination(const char *destination, situ_error *error);

/*
 * The user's shell on the server reads the command. On a terminal, ssh may ask its questions. If it
 * `outlives_interrupt`, Ctrl-C reaches only this process, which must then end through `exit`.
 */
situ_status ssh_start(ssh_client *self, const char *destination, const char *command, bool outlives_interrupt,
                      situ_error *error);

/* The command has answered. From now on a silence is a failure, and what ssh has said so far is no cause. */
void ssh_mark_logged_in(ssh_client *self);

/* A frame_source, with the client as its context. After a failure, ssh has ended. */
situ_status ssh_read(void *context, void *bytes, size_t most_bytes, size_t *size_bytes, situ_error *error);

/* Ends ssh now, and with it every use of the stream. */
void ssh_stop(ssh_client *self);

/* Ends the command's input, and gives ssh a few seconds to end by itself. */
void ssh_close(ssh_client *self);

#endif
