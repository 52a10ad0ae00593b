/*
 * A stream has no boundaries, so a message is framed by its size. Reads fill a small buffer, which mostly
 * brings the size and a short message in one system call; a long message is read straight into its place. The
 * calls never block: a wait first yields the core and tries again, and sleeps in poll only after that.
 */
#include "device/node/socket.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <sys/socket.h>

#include "device/node/yield.h"

/* To wake a thread takes longer than most answers do, so a wait begins with a few more tries. */
enum { EAGER_NANOS = 100000 };

int node_socket_pair(int ends[2])
{
    return socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0 ? 0 : errno;
}

/* Follows a call that failed. False if another try is of no use. */
static bool await(const node_socket *self, short events, uint64_t started_nanos)
{
    if (errno != EAGAIN)
        return errno == EINTR;
    if (self->waits_asleep || clock_nanos() - started_nanos > EAGER_NANOS || !node_yield())
        poll(&(struct pollfd){.fd = self->descriptor, .events = events}, 1, -1);
    return true;
}

static void advance(struct iovec *parts, size_t size_bytes)
{
    for (struct iovec *part = parts; size_bytes; part++) {
        size_t step = size_bytes < part->iov_len ? size_bytes : part->iov_len;
        *part = (struct iovec){(char *)part->iov_base + step, part->iov_len - step};
        size_bytes -= step;
    }
}

bool node_socket_send(node_socket *self, const void *bytes, size_t size_bytes)
{
    uint32_t size = (uint32_t)size_bytes;
    struct iovec parts[] = {{&size, sizeof size}, {(void *)bytes, size_bytes}};
    struct msghdr message = {.msg_iov = parts, .msg_iovlen = 2};
    while (parts[0].iov_len || parts[1].iov_len) {
        ssize_t sent;
        for (uint64_t started = clock_nanos();
             (sent = sendmsg(self->descriptor, &message, MSG_DONTWAIT | MSG_NOSIGNAL)) < 0;)
            if (!await(self, POLLOUT, started))
                return false;
        advance(parts, sent);
    }
    return true;
}

/* Gives 0 at the end of the stream. */
static size_t read_some(const node_socket *self, void *bytes, size_t most_bytes)
{
    ssize_t got;
    for (uint64_t started = clock_nanos();
         (got = recv(self->descriptor, bytes, most_bytes, MSG_DONTWAIT)) < 0;)
        if (!await(self, POLLIN, started))
            return 0;
    return got;
}

/* Gives 0 at the end of the stream. With NULL the bytes are dropped. */
static size_t take_some(node_socket *self, void *bytes, size_t most_bytes)
{
    if (self->taken_bytes == self->ahead_bytes) {
        if (bytes && most_bytes >= sizeof self->ahead)
            return read_some(self, bytes, most_bytes);
        self->taken_bytes = 0;
        self->ahead_bytes = read_some(self, self->ahead, sizeof self->ahead);
    }
    size_t left = self->ahead_bytes - self->taken_bytes;
    size_t step = left < most_bytes ? left : most_bytes;
    if (bytes)
        memcpy(bytes, self->ahead + self->taken_bytes, step);
    self->taken_bytes += step;
    return step;
}

static bool take(node_socket *self, void *bytes, size_t size_bytes)
{
    for (size_t done = 0, step; done < size_bytes; done += step) {
        step = take_some(self, bytes ? (char *)bytes + done : NULL, size_bytes - done);
        if (!step)
            return false;
    }
    return true;
}

bool node_socket_receive(node_socket *self, void *bytes, size_t capacity_bytes, size_t *size_bytes)
{
    uint32_t size;
    if (!take(self, &size, sizeof size))
        return false;
    *size_bytes = size;
    size_t kept_bytes = size < capacity_bytes ? size : capacity_bytes;
    return take(self, bytes, kept_bytes) && take(self, NULL, size - kept_bytes);
}
