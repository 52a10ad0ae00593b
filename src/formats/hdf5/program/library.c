#include "formats/hdf5/program/library.h"

#include <sys/resource.h>
#include <sys/time.h>

#include "base/text.h"

/* docs/limits.md states these. */
enum { STEP_SECONDS = 5, BYTES_PER_SECOND = 4 << 20 };
static const rlim_t most_memory_bytes = (rlim_t)4 << 30;

static struct {
    char cause[SITU_MESSAGE_BYTES], noted[SITU_MESSAGE_BYTES], external[SITU_MESSAGE_BYTES];
    bool is_spoiled;
    hid_t link_access;
} library;

void library_close(hid_t *handle)
{
    if (*handle > 0)
        H5Idec_ref(*handle);
    *handle = H5I_INVALID_HID;
}

/* The first entry is the innermost. */
static herr_t keep_cause(unsigned position, const H5E_error2_t *entry, void *context)
{
    (void)context;
    if (position == 0)
        text_format(library.cause, sizeof library.cause, "libhdf5 says: %s", entry->desc ? entry->desc : "");
    return 0;
}

/* Any later call, such as one that closes a handle, clears the library's own record. */
static herr_t hear_of_failure(hid_t stack, void *context)
{
    if (*library.noted)
        text_format(library.cause, sizeof library.cause, "%s", library.noted);
    else
        H5Ewalk2(stack, H5E_WALK_UPWARD, keep_cause, context);
    *library.noted = '\0';
    return 0;
}

void library_note_cause(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    text_format_list(library.noted, sizeof library.noted, format, arguments);
    va_end(arguments);
}

void library_describe_failure(situ_error *error, const char *what)
{
    library.is_spoiled = true;
    situ_error_set(error, SITU_INVALID, "%s cannot be read: %s", what,
                   *library.cause ? library.cause : "it is corrupt");
}

bool library_is_spoiled(void)
{
    return library.is_spoiled;
}

void library_allow_time(uint64_t size_bytes)
{
    struct itimerval limit = {.it_value.tv_sec = STEP_SECONDS + (time_t)(size_bytes / BYTES_PER_SECOND)};
    setitimer(ITIMER_PROF, &limit, NULL);
}

static herr_t refuse_external_link(const char *own_file, const char *own_group, const char *file,
                                   const char *object, unsigned *flags, hid_t access, void *context)
{
    (void)own_file, (void)own_group, (void)flags, (void)access, (void)context;
    text_format(library.external, sizeof library.external, "'%.300s' in '%.300s'", object, file);
    return -1;
}

hid_t library_open(hid_t group, const char *name, const char **external)
{
    *library.external = '\0';
    hid_t object = H5Oopen(group, name, library.link_access);
    *external = object < 0 && *library.external ? library.external : NULL;
    return object;
}

haddr_t library_address(hid_t object)
{
    H5O_info_t facts;
    return H5Oget_info2(object, &facts, H5O_INFO_BASIC) < 0 ? HADDR_UNDEF : facts.addr;
}

/* A virtual dataset keeps all of its sources open. A sanitizer's own memory is far past the limit. */
static void set_limits(void)
{
    struct rlimit limit;
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){limit.rlim_max, limit.rlim_max});
    bool is_sanitized = __has_feature(address_sanitizer) | __has_feature(thread_sanitizer);
    if (!is_sanitized && getrlimit(RLIMIT_DATA, &limit) == 0 && limit.rlim_cur > most_memory_bytes)
        setrlimit(RLIMIT_DATA, &(struct rlimit){most_memory_bytes, most_memory_bytes});
}

/* The environment could name plugins, and other folders for the sources of virtual datasets. */
bool library_start(void)
{
    clearenv();
    set_limits();
    H5dont_atexit();
    library.link_access = H5Pcreate(H5P_LINK_ACCESS);
    return H5Eset_auto2(H5E_DEFAULT, hear_of_failure, NULL) >= 0 && H5PLset_loading_state(0) >= 0 &&
           H5Pset_elink_cb(library.link_access, refuse_external_link, NULL) >= 0;
}
