/*
 * ssh asks for passwords on the terminal, which it may read only from the foreground's process group. But
 * Ctrl-C goes to that whole group, and the host needs the connection afterwards to complete its writes. So
 * there ssh starts with the keyboard's signals ignored, which a wrapper script hands on, and blocked, for
 * the client of a ControlMaster, which catches them regardless. Without a terminal, or in the background, it
 * has a session of its own and cannot ask.
 */
#include "device/node/ssh.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>
#include <wordexp.h>

#include "base/clock.h"
#include "base/number.h"
#include "base/process.h"
#include "base/text.h"
#include "device/node/frame.h"

enum {
    SILENCE_SECONDS = 20,
    LOGIN_SECONDS = 10,   /* on top of the silence */
    TYPING_SECONDS = 160, /* the same on a terminal */
};

static const char *const shield[] = {"/usr/bin/env", "--ignore-signal=INT,QUIT", "--block-signal=INT,QUIT"};

/* These undo what an ssh_config may ask for logins by hand or for tunnels. All else in it applies. */
static const char *const options[] = {
    "-T", "-x",
    "-o", "RemoteCommand=none",
    "-o", "ClearAllForwardings=yes",
    "-o", "SessionType=default",
    "-o", "StdinNull=no",
    "-o", "ForkAfterAuthentication=no",
};

static const char advice[] = "Install OpenSSH's client (Debian's openssh-client), or set SITU_SSH.";

/* A shielded ssh that may be asking a question, and would go on asking after this process has ended. */
static _Atomic pid_t asking;

situ_status ssh_check_destination(const char *destination, situ_error *error)
{
    static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-+@:%/";
    if (*destination && *destination != '-' && !destination[strspn(destination, letters)] &&
        !strstr(destination, "@-") && !strstr(destination, "/-"))
        return SITU_OK;
    return situ_fail(error, SITU_INVALID,
                     "a server is [USER@]HOST, with a name, an address or an alias from ssh_config, and '%s' "
                     "is none of these",
                     destination);
}

static situ_status read_silence(uint32_t *out, situ_error *error)
{
    const char *text = getenv("SITU_SSH_TIMEOUT");
    uint64_t seconds = SILENCE_SECONDS;
    if (text && *text &&
        (!number_parse(text, &seconds) || seconds == 0 || seconds > FRAME_LONGEST_SILENCE_SECONDS))
        return situ_fail(error, SITU_INVALID, "SITU_SSH_TIMEOUT must be from 1 to %d seconds, not '%s'",
                         FRAME_LONGEST_SILENCE_SECONDS, text);
    *out = (uint32_t)seconds;
    return SITU_OK;
}

static situ_status split_program(wordexp_t *out, situ_error *error)
{
    const char *text = getenv("SITU_SSH");
    int failure = wordexp(text && text[strspn(text, " \t")] ? text : "ssh", out, WRDE_NOCMD);
    if (!failure && out->we_wordc)
        return SITU_OK;
    if (!failure || failure == WRDE_NOSPACE)
        wordfree(out);
    return situ_fail(
        error, SITU_INVALID,
        "SITU_SSH must be a command and its arguments, with closed quotes and none of |&;<>(){}` "
        "outside them, not '%s'",
        text ? text : "");
}

static bool is_in_foreground(void)
{
    int terminal = open("/dev/tty", O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (terminal < 0)
        return false;
    bool is_ours = tcgetpgrp(terminal) == getpgrp();
    close(terminal);
    return is_ours;
}

/* Gives 0 or an errno. */
static int start_process(ssh_client *self, const char *const *words)
{
    int stream[2], errors[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, stream) != 0)
        return errno;
    int failure = pipe2(errors, O_CLOEXEC) == 0 ? 0 : errno;
    if (!failure) {
        failure = (self->has_terminal ? process_start_in_group : process_start)(
            words, (const char *const *)environ, (int[]){stream[1], stream[1], errors[1]}, 3, &self->process);
        close(errors[1]);
        if (failure)
            close(errors[0]);
        self->errors = errors[0];
    }
    close(stream[1]);
    if (failure)
        close(stream[0]);
    self->stream = stream[0];
    return failure;
}

/* With its own keepalives, ssh also ends when this process was killed while the network was away. */
static situ_status start_program(ssh_client *self, const wordexp_t *program, const char *destination,
                                 const char *command, bool is_shielded, situ_error *error)
{
    char keepalive[64];
    snprintf(keepalive, sizeof keepalive, "ServerAliveInterval=%" PRIu32, self->silence_seconds);
    const char *const last[] = {"-o", keepalive, destination, command, NULL};
    size_t program_bytes = program->we_wordc * sizeof(char *);
    void *words = malloc(sizeof shield + program_bytes + sizeof options + sizeof last);
    if (!words)
        return situ_fail_memory(error);
    void *end = mempcpy(words, (const void *)shield, is_shielded ? sizeof shield : 0);
    end = mempcpy(end, (const void *)program->we_wordv, program_bytes);
    memcpy(mempcpy(end, (const void *)options, sizeof options), (const void *)last, sizeof last);
    int failure = start_process(self, (const char *const *)words);
    free(words);
    if (failure)
        return situ_fail(error, SITU_UNAVAILABLE, "cannot start %s: %s. %s", program->we_wordv[0],
                         strerror(failure), advice);
    return SITU_OK;
}

static void end_question(void)
{
    pid_t process = asking;
    if (!process)
        return;
    process_end_tree(process);
    process_reap(process, process_deadline()); /* it gives the terminal its echo back first */
}

static void end_question_at_exit(void)
{
    atexit(end_question);
}

situ_status ssh_start(ssh_client *self, const char *destination, const char *command, bool outlives_interrupt,
                      situ_error *error)
{
    *self = (ssh_client){.has_terminal = is_in_foreground(), .started_nanos = clock_nanos()};
    SITU_TRY(ssh_check_destination(destination, error));
    SITU_TRY(read_silence(&self->silence_seconds, error));
    self->login_seconds = self->silence_seconds + (self->has_terminal ? TYPING_SECONDS : LOGIN_SECONDS);
    wordexp_t program = {0};
    SITU_TRY(split_program(&program, error));
    bool is_shielded = self->has_terminal && outlives_interrupt;
    situ_status status = start_program(self, &program, destination, command, is_shielded, error);
    wordfree(&program);
    if (status == SITU_OK && is_shielded) {
        static pthread_once_t once = PTHREAD_ONCE_INIT;
        pthread_once(&once, end_question_at_exit);
        asking = self->process;
    }
    return status;
}

void ssh_mark_logged_in(ssh_client *self)
{
    asking = 0;
    self->login_seconds = 0;
    self->said_bytes = 0;
}

/* Keeps the end, on one line and without a terminal's control characters. */
static void remember(ssh_client *self, const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        bool is_space = (unsigned char)text[i] <= ' ' || text[i] == '\177';
        if (is_space && (self->said_bytes == 0 || self->said[self->said_bytes - 1] == ' '))
            continue;
        if (self->said_bytes == sizeof self->said)
            memmove(self->said, self->said + 1, --self->said_bytes);
        self->said[self->said_bytes++] = (char)(is_space ? ' ' : text[i]);
    }
}

/* A login may tell its user there what to do next, such as to touch a key or to confirm on a telephone. */
static void read_errors(ssh_client *self)
{
    char text[4096];
    ssize_t got = read(self->errors, text, sizeof text);
    if (got == 0 || (got < 0 && errno != EINTR)) {
        close(self->errors);
        self->errors = -1;
    }
    if (got <= 0)
        return;
    remember(self, text, got);
    if (self->login_seconds && self->has_terminal && isatty(STDERR_FILENO))
        fwrite(text, 1, got, stderr);
}

/* A process that ssh has left behind may keep its standard error open, so this takes only what is there. */
static int reap(ssh_client *self)
{
    enum { MOST_READS = 32 };
    asking = 0;
    int status = self->process ? process_reap(self->process, process_deadline()) : PROCESS_UNKNOWN_END;
    self->process = 0;
    for (int i = 0; i < MOST_READS && poll(&(struct pollfd){self->errors, POLLIN, 0}, 1, 0) > 0; i++)
        read_errors(self);
    self->said_bytes -= self->said_bytes && self->said[self->said_bytes - 1] == ' ';
    return status;
}

void ssh_stop(ssh_client *self)
{
    shutdown(self->stream, SHUT_RDWR);
    if (self->process)
        process_end_tree(self->process);
    reap(self);
}

static situ_status fail_with_words(const ssh_client *self, const char *cause, situ_error *error)
{
    return situ_fail(error, SITU_UNAVAILABLE, "%s%s%.*s", cause, self->said_bytes ? ", after it said: " : "",
                     (int)self->said_bytes, self->said);
}

static situ_status fail_ended(ssh_client *self, situ_error *error)
{
    shutdown(self->stream, SHUT_RDWR);
    int status = reap(self);
    char cause[128] = "ssh has ended";
    if (status != PROCESS_UNKNOWN_END && WIFSIGNALED(status))
        snprintf(cause, sizeof cause, "ssh has died of signal %d (%s)", WTERMSIG(status),
                 strsignal(WTERMSIG(status)));
    else if (status != PROCESS_UNKNOWN_END)
        snprintf(cause, sizeof cause, "ssh has ended with status %d", WEXITSTATUS(status));
    if (self->login_seconds && self->has_terminal && text_starts_with(self->said, shield[0]))
        return situ_fail(error, SITU_UNAVAILABLE, "cannot start ssh: %.*s. %s", (int)self->said_bytes,
                         self->said, advice);
    return fail_with_words(self, cause, error);
}

static situ_status fail_silent(ssh_client *self, situ_error *error)
{
    char cause[128];
    snprintf(cause, sizeof cause, "ssh got no answer in %" PRIu32 " seconds (SITU_SSH_TIMEOUT)",
             self->login_seconds ? self->login_seconds : self->silence_seconds);
    situ_status status = fail_with_words(self, cause, error);
    ssh_stop(self);
    return status;
}

/* The stream is looked at before the clock, since this process may have been stopped for a while. */
situ_status ssh_read(void *context, void *bytes, size_t most_bytes, size_t *size_bytes, situ_error *error)
{
    ssh_client *self = context;
    uint64_t deadline = self->login_seconds
                            ? self->started_nanos + ((uint64_t)self->login_seconds * NANOS_PER_SECOND)
                            : clock_nanos() + ((uint64_t)self->silence_seconds * NANOS_PER_SECOND);
    for (uint64_t now; (now = clock_nanos()) < deadline;) {
        struct pollfd ends[] = {{self->stream, POLLIN, 0}, {self->errors, POLLIN, 0}};
        struct timespec patience = timespec_from_nanos(deadline - now);
        ppoll(ends, 2, &patience, NULL);
        if (ends[1].revents)
            read_errors(self);
        ssize_t got = recv(self->stream, bytes, most_bytes, MSG_DONTWAIT);
        if (got > 0) {
            *size_bytes = got;
            return SITU_OK;
        }
        if (got == 0 || (errno != EAGAIN && errno != EINTR))
            return fail_ended(self, error);
    }
    return fail_silent(self, error);
}

void ssh_close(ssh_client *self)
{
    shutdown(self->stream, SHUT_WR);
    reap(self);
    close(self->stream);
    if (self->errors >= 0)
        close(self->errors);
}
