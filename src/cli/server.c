#include "cli/server.h"

#include <libgen.h>
#include <limits.h>
#include <string.h>

#include "base/clock.h"
#include "device/node/login.h"

enum { ECHOES = 5, NANOS_PER_MILLI = 1000000, FINDING_BYTES = 8192 };

static situ_status log_in(node_login *login, const char *destination, frame_kind kind, const char *subject,
                          situ_error *error)
{
    char self[PATH_MAX] = "", node_program[2 * PATH_MAX];
    (void)!realpath("/proc/self/exe", self);
    snprintf(node_program, sizeof node_program, "%s/situ-node", dirname(self));
    return login_open(login, &(login_request){destination, node_program, kind, 0, subject}, error);
}

static situ_status copy_listing(node_login *login, FILE *to, situ_error *error)
{
    for (node_frame frame;; fwrite(frame.payload, 1, frame.payload_bytes, to)) {
        SITU_TRY(login_receive(login, &frame, error));
        if (frame.kind != FRAME_TEXT)
            return frame.kind == FRAME_DONE ? SITU_OK : login_refuse(login, error);
    }
}

situ_status server_list(const char *destination, const char *path, FILE *to, situ_error *error)
{
    node_login login;
    SITU_TRY(log_in(&login, destination, FRAME_LIST, path, error));
    situ_status status = copy_listing(&login, to, error);
    login_close(&login);
    return status;
}

static situ_status pass_findings(node_login *login, server_finding *report, situ_error *error)
{
    for (;;) {
        node_frame frame;
        SITU_TRY(login_receive(login, &frame, error));
        if (frame.kind != FRAME_USABLE && frame.kind != FRAME_LACKING)
            return frame.kind == FRAME_DONE ? SITU_OK : login_refuse(login, error);
        char text[FINDING_BYTES], *details = text;
        snprintf(text, sizeof text, "%.*s", (int)frame.payload_bytes, (const char *)frame.payload);
        const char *subject = strsep(&details, "\n");
        report(subject, frame.kind == FRAME_USABLE, details);
    }
}

static situ_status time_echoes(node_login *login, server_finding *report, situ_error *error)
{
    uint64_t quickest = UINT64_MAX;
    for (int i = 0; i < ECHOES; i++) {
        uint64_t started = clock_nanos();
        node_frame frame = {.kind = FRAME_ECHO};
        frame_writer_put(login->writer, &frame);
        frame_writer_hurry(login->writer);
        SITU_TRY(login_receive(login, &frame, error));
        uint64_t nanos = clock_nanos() - started;
        quickest = nanos < quickest ? nanos : quickest;
    }
    char details[SITU_MESSAGE_BYTES];
    snprintf(details, sizeof details, "%.1f ms for a round trip to %s", (double)quickest / NANOS_PER_MILLI,
             login->destination);
    report("ssh", true, details);
    return SITU_OK;
}

bool server_check(const char *destination, const char *host_list, server_finding *report)
{
    node_login login;
    situ_error error;
    situ_status status = log_in(&login, destination, FRAME_CHECK, host_list ? host_list : "", &error);
    if (status == SITU_OK) {
        status = pass_findings(&login, report, &error);
        if (status == SITU_OK)
            status = time_echoes(&login, report, &error);
        login_close(&login);
    }
    if (status != SITU_OK)
        report(status == SITU_NOT_FOUND || status == SITU_UNSUPPORTED ? "situ" : "ssh", false, error.message);
    return status == SITU_OK;
}
