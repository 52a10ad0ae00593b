/*
 * mpiexec wants to start every rank itself, but the host is running already. So the rank 0 that mpiexec
 * starts is only a placeholder: a shell that prints its environment and waits for a line. This process joins
 * the job with that environment, as a program under a wrapper script would, and so keeps its own standard
 * streams, signals and exit status.
 *
 *     this process (joins as rank 0)
 *       `- mpiexec
 *            |- sh (the placeholder)
 *            `- situ-node, for each of the ranks from 1
 *
 * At a good end the host sends the line, and the placeholder succeeds. If this process goes away first, the
 * placeholder's input ends, it fails, and mpiexec ends the nodes. In the other direction, a thread watches
 * mpiexec, and ends this process if mpiexec goes away unasked.
 */
#include "device/node/launcher.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/process.h"
#include "base/text.h"
#include "device/node/command.h"

enum { START_SECONDS = 30, READ_BYTES = 4096, LOG_BYTES = 8192 };

struct node_launcher {
    pid_t process;
    int stream;          /* the standard input and output of mpiexec */
    int errors;          /* its standard error, which is shown only after a failure */
    VECTOR(char) output; /* up to the end of the placeholder's environment */
    char log[LOG_BYTES];
    size_t log_bytes;
    launcher_reporter *report_loss;
    pthread_t watcher;
    bool is_watched;
    _Atomic bool is_stopping;
};

static void close_if_open(int descriptor)
{
    if (descriptor >= 0)
        close(descriptor);
}

static situ_status start_process(node_launcher *self, const node_command *command, situ_error *error)
{
    int stream[2] = {-1, -1}, errors[2] = {-1, -1};
    bool has_channels =
        socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, stream) == 0 && pipe2(errors, O_CLOEXEC) == 0;
    int failure = has_channels ? process_start(command->words.items, command->environment.items,
                                               (int[]){stream[1], stream[1], errors[1]}, 3, &self->process)
                               : errno;
    self->stream = stream[0];
    self->errors = errors[0];
    close_if_open(stream[1]);
    close_if_open(errors[1]);
    if (!failure)
        return SITU_OK;
    self->process = 0;
    return situ_fail(error, SITU_UNAVAILABLE,
                     "cannot start %s: %s. Nodes on other machines need Open MPI (Debian's openmpi-bin).",
                     command->words.items[0], strerror(failure));
}

/* Keeps the beginning. False at the end of the stream. */
static bool read_log(node_launcher *self)
{
    char text[READ_BYTES];
    ssize_t got = read(self->errors, text, sizeof text);
    for (ssize_t i = 0; i < got && self->log_bytes < sizeof self->log - 1; i++)
        self->log[self->log_bytes++] = text[i];
    return got > 0 || (got < 0 && errno == EINTR);
}

static bool read_environment(node_launcher *self)
{
    if (!vector_reserve(&self->output, self->output.count + READ_BYTES))
        return false;
    ssize_t got = read(self->stream, self->output.items + self->output.count, READ_BYTES);
    self->output.count += got > 0 ? got : 0;
    return got > 0 || (got < 0 && errno == EINTR);
}

/* Reads what mpiexec has written, waiting that long for it. False once mpiexec has gone. */
static bool listen_for(node_launcher *self, int millis, bool (*read_output)(node_launcher *))
{
    struct pollfd streams[] = {{.fd = self->errors, .events = POLLIN},
                               {.fd = self->stream, .events = POLLIN}};
    if (poll(streams, 2, millis) <= 0)
        return true;
    return streams[0].revents ? read_log(self) : read_output(self);
}

/* Open MPI frames its messages with lines of dashes, and breaks their lines. */
static void condense_log(node_launcher *self, char *to, size_t size_bytes)
{
    size_t used = 0;
    *to = '\0';
    for (char *rest = self->log, *line; (line = strsep(&rest, "\r\n")) && used < size_bytes;)
        if (line[strspn(line, "- ")])
            used += snprintf(to + used, size_bytes - used, " %s", line + strspn(line, " "));
}

static char *after_two_zeros(const node_launcher *self, char *from)
{
    char *found = from ? memmem(from, self->output.items + self->output.count - from, "\0", 2) : NULL;
    return found ? found + 2 : NULL;
}

/* NULL until it is whole. What a login prints on another machine may come before it. */
static char *find_environment(const node_launcher *self)
{
    char *entries = after_two_zeros(self, self->output.items);
    return after_two_zeros(self, entries) ? entries : NULL;
}

/* The placeholder starts only when every host has been reached. */
static situ_status await_placeholder(node_launcher *self, const char *hosts, situ_error *error)
{
    uint64_t deadline = clock_nanos() + (uint64_t)START_SECONDS * NANOS_PER_SECOND;
    bool is_running = true;
    while (is_running && !find_environment(self) && clock_nanos() < deadline)
        is_running = listen_for(self, 1000, read_environment);
    if (find_environment(self))
        return SITU_OK;
    char *advice =
        strstr(self->log, "\n---"); /* after ssh has given the cause, Open MPI lists all possible ones */
    if (advice && *self->log != '-')
        *advice = '\0';
    char said[SITU_MESSAGE_BYTES / 2];
    condense_log(self, said, sizeof said);
    if (is_running)
        return situ_fail(error, SITU_UNAVAILABLE, "cannot start the nodes on %s: no answer in %d seconds.%s",
                         hosts, START_SECONDS, said);
    return situ_fail(error, SITU_UNAVAILABLE, "cannot start the nodes on %s:%s", hosts, said);
}

static bool skip_output(node_launcher *self)
{
    char text[READ_BYTES];
    ssize_t got = read(self->stream, text, sizeof text);
    return got > 0 || (got < 0 && errno == EINTR);
}

static void *watch(void *argument)
{
    node_launcher *self = argument;
    while (listen_for(self, -1, skip_output))
        continue;
    if (self->is_stopping)
        return NULL;
    char said[LOG_BYTES];
    condense_log(self, said, sizeof said);
    self->report_loss(said);
    _exit(EXIT_FAILURE);
}

static situ_status start(node_launcher *self, const node_hosts *hosts, const char *node_program,
                         situ_error *error)
{
    node_command command = {0};
    situ_status status = node_command_build(&command, hosts, node_program, error);
    if (status == SITU_OK)
        status = start_process(self, &command, error);
    node_command_release(&command);
    SITU_TRY(status);
    SITU_TRY(await_placeholder(self, hosts->list, error));
    self->is_watched = pthread_create(&self->watcher, NULL, watch, self) == 0;
    return self->is_watched ? SITU_OK
                            : situ_fail(error, SITU_UNAVAILABLE, "cannot start a thread to watch the nodes");
}

situ_status launcher_start(const node_hosts *hosts, const char *node_program, launcher_reporter *report_loss,
                           node_launcher **out, situ_error *error)
{
    node_launcher *self = calloc(1, sizeof *self);
    if (!self)
        return situ_fail_memory(error);
    self->stream = self->errors = -1;
    self->report_loss = report_loss;
    situ_status status = start(self, hosts, node_program, error);
    if (status != SITU_OK) {
        launcher_stop(self, false);
        return status;
    }
    *out = self;
    return SITU_OK;
}

static bool is_for_mpi(const char *entry)
{
    return (text_starts_with(entry, "OMPI_") || text_starts_with(entry, "PMIX_")) && strchr(entry, '=');
}

/* The new variables are taken back afterwards, lest the program's own children pass for rank 0. */
node_transport *launcher_join(node_launcher *self, node_mpi_joiner *join)
{
    VECTOR(const char *) added = {0};
    bool is_set = true;
    for (char *entry = find_environment(self), *next; is_set && *entry; entry = next) {
        next = entry + strlen(entry) + 1;
        if (!is_for_mpi(entry))
            continue;
        const char *name = strsep(&entry, "=");
        is_set = (getenv(name) || vector_push(&added, name)) && setenv(name, entry, true) == 0;
    }
    node_transport *transport = is_set ? join() : NULL;
    VECTOR_EACH (name, &added)
        unsetenv(*name);
    vector_release(&added);
    return transport;
}

static void end_process(node_launcher *self, bool finished)
{
    if (finished)
        send(self->stream, "\n", 1, MSG_NOSIGNAL);
    else
        kill(self->process, SIGTERM);
    process_reap(self->process, process_deadline());
}

void launcher_stop(node_launcher *self, bool finished)
{
    self->is_stopping = true;
    if (self->process)
        end_process(self, finished);
    if (self->is_watched) {
        shutdown(self->stream, SHUT_RDWR);
        pthread_join(self->watcher, NULL);
    }
    close_if_open(self->stream);
    close_if_open(self->errors);
    vector_release(&self->output);
    free(self);
}
