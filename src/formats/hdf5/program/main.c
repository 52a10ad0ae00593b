/* situ-hdf5 serves the process that started it, and ends when the socket closes, as it does with that
 * process. */
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "formats/hdf5/program/cuts.h"
#include "formats/hdf5/program/driver.h"
#include "formats/hdf5/program/server.h"

/* False once the parent has gone. The texts last until the next call. */
static bool receive(hdf5_question *out)
{
    static char texts[2 * PATH_MAX + HDF5_MOST_NAME_BYTES + 2];
    struct iovec parts[] = {{&out->request, sizeof out->request}, {texts, sizeof texts - 2}};
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int))];
    struct msghdr message = {.msg_iov = parts,
                             .msg_iovlen = sizeof parts / sizeof *parts,
                             .msg_control = control,
                             .msg_controllen = sizeof control};
    if (TEMP_FAILURE_RETRY(recvmsg(HDF5_SOCKET, &message, 0)) <= 0)
        return false;
    const struct cmsghdr *header = CMSG_FIRSTHDR(&message);
    out->descriptor = -1;
    if (header)
        memcpy(&out->descriptor, CMSG_DATA(header), sizeof(int));
    out->path = texts;
    out->name = texts + strlen(texts) + 1;
    return true;
}

static void answer(const hdf5_question *question)
{
    hdf5_reply reply;
    situ_error error;
    memset(&reply, 0, sizeof reply);
    reply.status = server_answer(question, &reply, &error);
    reply.is_spoiled = library_is_spoiled();
    if (reply.status != SITU_OK)
        snprintf(reply.message, sizeof reply.message, "%s", error.message);
    send(HDF5_SOCKET, &reply, sizeof reply, MSG_NOSIGNAL);
}

int main(void)
{
    int kind;
    if (getsockopt(HDF5_SOCKET, SOL_SOCKET, SO_TYPE, &kind, &(socklen_t){sizeof kind}) != 0) {
        fputs("situ-hdf5 reads HDF5 files for Situ, which starts it. To look into a file, use `situ info`.\n",
              stderr);
        return 2;
    }
    if (!library_start() || !driver_start() || !cuts_start())
        return 1;
    for (hdf5_question question; receive(&question);) {
        library_allow_time(0);
        if (question.request.action == HDF5_CLOSE)
            server_close_file(question.request.file);
        else
            answer(&question);
        if (question.descriptor >= 0)
            close(question.descriptor);
    }
    _exit(0);
}
