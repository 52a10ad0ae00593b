/* One thread does the task, while another listens to the host, and so ends the process when that goes away.
 */
#include "device/node/program/relay.h"

#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "device/node/program/findings.h"
#include "device/node/program/forwarding.h"
#include "device/node/program/uplink.h"
#include "formats/kinds/listing.h"

static void *listen_to_host(void *argument)
{
    (void)argument;
    for (;;) {
        node_frame frame = uplink_receive();
        situ_error error;
        if (frame.kind == FRAME_ECHO)
            uplink_send(&frame);
        else if (forwarding_accept(&frame, &error) != SITU_OK)
            uplink_fail(error.message);
    }
}

static ssize_t send_listed(void *cookie, const char *text, size_t size_bytes)
{
    (void)cookie;
    for (size_t done = 0, step; done < size_bytes; done += step) {
        step = size_bytes - done < NODE_PIECE_BYTES ? size_bytes - done : NODE_PIECE_BYTES;
        uplink_send(&(node_frame){.kind = FRAME_TEXT, .payload = text + done, .payload_bytes = step});
    }
    return (ssize_t)size_bytes;
}

static situ_status list(const char *path, situ_error *error)
{
    FILE *to = fopencookie(NULL, "w", (cookie_io_functions_t){.write = send_listed});
    if (!to)
        return situ_fail(error, SITU_NO_MEMORY, "out of memory");
    situ_status status = listing_print(path, to, error);
    fclose(to);
    SITU_TRY(status);
    uplink_send(&(node_frame){.kind = FRAME_DONE});
    return SITU_OK;
}

static void send_finding(bool is_usable, const char *text)
{
    uplink_send_text(is_usable ? FRAME_USABLE : FRAME_LACKING, 0, text);
}

/* The host times some echoes afterwards, and then goes away. */
static situ_status check(const char *host_list, pthread_t listener)
{
    findings_gather(host_list, send_finding);
    uplink_send(&(node_frame){.kind = FRAME_DONE});
    pthread_join(listener, NULL);
    return SITU_OK;
}

static situ_status enter_folder(const char *folder, situ_error *error)
{
    const char *home = getenv("HOME");
    if (chdir(folder) == 0 || (home && chdir(home) == 0) || chdir("/") == 0)
        return SITU_OK;
    return situ_fail(error, SITU_UNAVAILABLE, "there is no folder to work in");
}

static situ_status perform(frame_kind kind, const frame_task *task, situ_error *error)
{
    if (kind == FRAME_START && task->node_count)
        SITU_TRY(forwarding_prepare(task->node_count, error));
    else if (kind != FRAME_LIST && kind != FRAME_CHECK)
        return situ_fail(error, SITU_INVALID, "the host's task is garbled");
    pthread_t listener;
    int failure = pthread_create(&listener, NULL, listen_to_host, NULL);
    if (failure)
        return situ_fail(error, SITU_UNAVAILABLE, "cannot start a thread: %s", strerror(failure));
    SITU_TRY(enter_folder(task->folder, error));
    if (kind == FRAME_START)
        return forwarding_run(task->subject, error);
    return kind == FRAME_LIST ? list(task->subject, error) : check(task->subject, listener);
}

situ_status relay_serve(situ_error *error)
{
    signal(SIGPIPE, SIG_IGN); /* MPI may write to a rank that has died, before mpiexec has said so */
    frame_kind kind;
    frame_task task;
    SITU_TRY(uplink_open(&kind, &task, error));
    if (perform(kind, &task, error) != SITU_OK)
        uplink_fail(error->message);
    uplink_drain();
    return SITU_OK;
}
