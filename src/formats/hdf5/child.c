#include "formats/hdf5/child.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/process.h"

static const char program_name[] = "situ-hdf5";

/* What dladdr itself says of an executable is only its first argument. */
static const char *own_library(void)
{
    Dl_info facts;
    struct link_map *object;
    bool is_known = dladdr1(program_name, &facts, (void **)&object, RTLD_DL_LINKMAP);
    return is_known && *object->l_name ? object->l_name : NULL;
}

/* The program is in lib/situ. So is the library; an executable is in bin, or among the tests of a build. */
static situ_status locate(char path[PATH_MAX], situ_error *error)
{
    static const char *const ways[] = {"", "../lib/situ/", "../../lib/situ/", "../../../lib/situ/"};
    const char *library = own_library();
    char folder[PATH_MAX];
    if (!realpath(library ? library : "/proc/self/exe", folder))
        return situ_fail(error, SITU_UNAVAILABLE, "cannot find %s, which reads HDF5: %s", program_name,
                         strerror(errno));
    *strrchr(folder, '/') = '\0';
    size_t count = library ? 1 : strcmp(basename(folder), "bin") == 0 ? 2 : sizeof ways / sizeof *ways;
    for (size_t i = library ? 0 : 1; i < count; i++)
        if (snprintf(path, PATH_MAX, "%s/%s%s", folder, ways[i], program_name) < PATH_MAX &&
            access(path, X_OK) == 0)
            return SITU_OK;
    return situ_fail(error, SITU_UNAVAILABLE, "reading HDF5 needs lib/situ/%s, which is not found from %s",
                     program_name, folder);
}

/* Gives 0 or an errno. */
static int spawn_with(const char *path, int socket, int shared_memory, pid_t *out)
{
    int nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
    if (nothing < 0)
        return errno;
    int descriptors[] = {nothing, nothing,
                         nothing, [HDF5_SOCKET] = socket, [HDF5_SHARED_MEMORY] = shared_memory};
    int failure = process_start((const char *[]){path, NULL}, (const char *const *)environ, descriptors,
                                sizeof descriptors / sizeof *descriptors, out);
    close(nothing);
    return failure;
}

situ_status hdf5_child_start(hdf5_child *self, int shared_memory, situ_error *error)
{
    char path[PATH_MAX];
    SITU_TRY(locate(path, error));
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return situ_fail(error, SITU_UNAVAILABLE, "cannot start %s: %s", path, strerror(errno));
    pid_t process = 0;
    int failure = spawn_with(path, ends[1], shared_memory, &process);
    close(ends[1]);
    if (failure) {
        close(ends[0]);
        return situ_fail(error, SITU_UNAVAILABLE, "cannot start %s: %s", path, strerror(failure));
    }
    *self = (hdf5_child){process, ends[0]};
    return SITU_OK;
}

static bool send_question(const hdf5_child *self, const hdf5_question *question)
{
    struct iovec parts[] = {{(void *)&question->request, sizeof question->request},
                            {(void *)question->path, strlen(question->path) + 1},
                            {(void *)question->name, strlen(question->name) + 1}};
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int))] = {0};
    struct msghdr message = {.msg_iov = parts,
                             .msg_iovlen = sizeof parts / sizeof *parts,
                             .msg_control = control,
                             .msg_controllen = sizeof control};
    struct cmsghdr *header = (struct cmsghdr *)control;
    *header = (struct cmsghdr){.cmsg_len = CMSG_LEN(sizeof(int)), SOL_SOCKET, SCM_RIGHTS};
    memcpy(CMSG_DATA(header), &question->descriptor, sizeof(int));
    return TEMP_FAILURE_RETRY(sendmsg(self->socket, &message, MSG_NOSIGNAL)) > 0;
}

bool hdf5_child_ask(const hdf5_child *self, const hdf5_question *question, hdf5_reply *reply)
{
    return send_question(self, question) &&
           TEMP_FAILURE_RETRY(recv(self->socket, reply, sizeof *reply, 0)) == sizeof *reply;
}

/* If the packet finds no room, the file stays open until others push it out of the child's cache. */
void hdf5_child_close_file(const hdf5_child *self, uint64_t file)
{
    hdf5_request request = {.action = HDF5_CLOSE, .file = file};
    send(self->socket, &request, offsetof(hdf5_request, area), MSG_NOSIGNAL | MSG_DONTWAIT);
}

/* A program that ignores SIGCHLD has no status to wait for, and the number may be another's by now. */
int hdf5_child_end(hdf5_child *self)
{
    int status = -1;
    if (self->process && waitpid(self->process, &status, WNOHANG) == 0) {
        kill(self->process, SIGKILL);
        TEMP_FAILURE_RETRY(waitpid(self->process, &status, 0));
    }
    self->process = 0;
    return status;
}

bool hdf5_child_ran_out_of_time(int wait_status)
{
    return wait_status != -1 && WIFSIGNALED(wait_status) && WTERMSIG(wait_status) == SIGPROF;
}

situ_status hdf5_child_explain_end(int wait_status, situ_error *error)
{
    enum { LOADER_FAILURE = 127 };
    if (wait_status == -1)
        return situ_fail(error, SITU_UNAVAILABLE, "%s died while it read the file", program_name);
    if (hdf5_child_ran_out_of_time(wait_status))
        return situ_fail(error, SITU_INVALID,
                         "it seems corrupt: libhdf5 ran past its limit of processor time, and was stopped");
    if (WIFEXITED(wait_status))
        return situ_fail(error, SITU_UNAVAILABLE, "%s ended with status %d%s", program_name,
                         WEXITSTATUS(wait_status),
                         WEXITSTATUS(wait_status) == LOADER_FAILURE ? ": is libhdf5 installed?" : "");
    int cause = WTERMSIG(wait_status);
    if (cause == SIGSEGV || cause == SIGBUS || cause == SIGABRT || cause == SIGFPE || cause == SIGILL)
        return situ_fail(error, SITU_INVALID, "it seems corrupt: libhdf5 crashed on it with signal %d (%s)",
                         cause, strsignal(cause));
    return situ_fail(error, SITU_UNAVAILABLE, "%s died of signal %d (%s) while it read the file",
                     program_name, cause, strsignal(cause));
}
