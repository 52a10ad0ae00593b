/*
 * The command that ssh runs is the same for every login, and reads alike in sh, csh and fish: it has no line
 * break, backslash or exclamation mark, and one pair of single quotes. All that varies follows as data, and
 * without waiting for an answer, so the task costs no round trip of its own.
 *
 *     host:    the path of its situ-node, as a line | the task's frame | frames
 *     server:  what the login prints | the marker | 'R' | frames, from the relay
 *                                                   'V' | what a situ-node of another version says
 *                                                   'M', if there is none
 */
#include "device/node/login.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

/* The command prints it in two parts, lest a shell that echoes commands print it too. */
#define MARKER_START "situ-4f1c9a"
#define MARKER_END "-relay:"

static const char command[] =
    "exec /bin/sh -c '"
    "IFS= read -r given; answer=M; "
    "for name in \"$given\" situ-node \"$HOME/.local/bin/situ-node\"; do "
    "program=$(command -v \"$name\") || continue; "
    "version=$(\"$program\" --version 2>&1 </dev/null); "
    "if [ \"$version\" = \"situ-node " NODE_VERSION "\" ]; then "
    "printf %s " MARKER_START " " MARKER_END "R; exec \"$program\" " NODE_RELAY_ARGUMENT "; fi; "
    "answer=\"V$program says: $version\"; "
    "done; "
    "printf %s " MARKER_START " " MARKER_END " \"$answer\"'";

static situ_status send_task(node_login *self, const login_request *request, situ_error *error)
{
    const char *path = strchr(request->node_program, '\n') ? "" : request->node_program;
    struct iovec line[] = {{(void *)path, strlen(path)}, {"\n", 1}};
    sendmsg(self->ssh.stream, &(struct msghdr){.msg_iov = line, .msg_iovlen = 2}, MSG_NOSIGNAL);
    SITU_TRY(frame_writer_open(self->ssh.stream, self->ssh.silence_seconds, &self->writer, error));
    char folder[PATH_MAX];
    frame_task task = {self->ssh.silence_seconds, request->node_count,
                       getcwd(folder, sizeof folder) ? folder : "", request->subject};
    node_frame frame;
    SITU_TRY(frame_encode_task(request->kind, &task, &frame, error));
    frame_writer_put(self->writer, &frame); /* if ssh has gone, reading will tell why */
    frame_writer_hurry(self->writer);
    free((void *)frame.payload);
    return SITU_OK;
}

static situ_status refuse_version(node_login *self, situ_error *error)
{
    char said[SITU_MESSAGE_BYTES / 2];
    size_t length = 0;
    for (const uint8_t *next;
         length < sizeof said && frame_reader_take(&self->reader, 1, &next, error) == SITU_OK;)
        said[length++] = (char)(*next < ' ' ? ' ' : *next);
    return situ_fail(
        error, SITU_UNSUPPORTED,
        "the Situ on %s is of a different version, or cannot run: %.*s. The host has version %s; "
        "install the same on both.",
        self->destination, (int)length, said, NODE_VERSION);
}

static situ_status await_relay(node_login *self, const char *node_program, situ_error *error)
{
    const uint8_t *answer;
    if (frame_reader_find(&self->reader, MARKER_START MARKER_END, error) != SITU_OK ||
        frame_reader_take(&self->reader, 1, &answer, error) != SITU_OK)
        return situ_error_prefix(error, "cannot log in to %s", self->destination);
    ssh_mark_logged_in(&self->ssh);
    if (*answer == 'M')
        return situ_fail(error, SITU_NOT_FOUND,
                         "Situ is not installed on %s: situ-node was not found as %s, on the PATH, or in "
                         "~/.local/bin. Install the package situ-node there.",
                         self->destination, node_program);
    if (*answer == 'V')
        return refuse_version(self, error);
    return *answer == 'R' ? SITU_OK : login_refuse(self, error);
}

situ_status login_open(node_login *self, const login_request *request, situ_error *error)
{
    SITU_TRY(ssh_check_destination(request->destination, error));
    *self = (node_login){.destination = strdup(request->destination),
                         .reader = {.source = ssh_read, .context = &self->ssh}};
    if (!self->destination)
        return situ_fail_memory(error);
    if (ssh_start(&self->ssh, self->destination, command, request->kind == FRAME_START, error) != SITU_OK) {
        free(self->destination);
        return situ_error_prefix(error, "cannot log in to %s", request->destination);
    }
    situ_status status = send_task(self, request, error);
    if (status == SITU_OK)
        status = await_relay(self, request->node_program, error);
    if (status != SITU_OK) {
        ssh_stop(&self->ssh);
        login_close(self);
    }
    return status;
}

situ_status login_receive(node_login *self, node_frame *out, situ_error *error)
{
    if (frame_reader_next(&self->reader, out, error) != SITU_OK)
        return situ_error_prefix(error, "the connection to %s was lost", self->destination);
    if (out->kind == FRAME_FAILED)
        return situ_fail(error, SITU_UNAVAILABLE, "on %s: %.*s", self->destination, (int)out->payload_bytes,
                         (const char *)out->payload);
    return SITU_OK;
}

situ_status login_refuse(const node_login *self, situ_error *error)
{
    return situ_fail(error, SITU_DEVICE_FAULT, "what came from %s through ssh is garbled", self->destination);
}

void login_close(node_login *self)
{
    shutdown(self->ssh.stream, SHUT_WR);
    frame_writer_close(self->writer);
    ssh_close(&self->ssh);
    frame_reader_release(&self->reader);
    free(self->destination);
}
