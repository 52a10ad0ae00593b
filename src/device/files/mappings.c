/*
 * Kernels read and write files in place, through shared mappings. That has two hazards.
 *
 * If the file is cut short or its disk fails, an access raises SIGBUS. So code that touches a mapping runs
 * under mappings_guard, and the signal's handler jumps back there, abandoning the code. A cut inside the last
 * page gives zeros and no signal, so the file's size is checked after each use as well.
 *
 * And each page that was touched counts as this process's memory, which residency.h keeps within bounds.
 *
 * A decoded array gets its pages from the same signal (paging/paging.h).
 *
 * Devices name a file by an address inside it, so the mappings are kept in a tree by address.
 */
#include "device/files/mappings.h"

#include <errno.h>
#include <pthread.h>
#include <search.h>
#include <setjmp.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "device/paging/paging.h"

enum { PADDING = 8 };

struct file_mappings {
    pthread_mutex_t lock;
    void *by_address; /* a tree of tsearch */
};

typedef struct {
    void *to;
    const void *from;
    size_t size_bytes;
} copy_job;

/* A signal's handler belongs to the process. The JVM has one for SIGBUS, which gets all that is not ours. */
static pthread_once_t handler_installed = PTHREAD_ONCE_INIT;
static struct sigaction previous_handler;
static _Thread_local sigjmp_buf *volatile escape;
static _Atomic uintptr_t last_fault;
static _Thread_local situ_error broken_chunk;

static void handle_bus_error(int number, siginfo_t *information, void *context)
{
    if (escape && information->si_code > 0) {
        int saved_errno = errno;
        bool is_supplied = paging_supply((uintptr_t)information->si_addr, &broken_chunk);
        errno = saved_errno;
        if (is_supplied)
            return;
        last_fault = (uintptr_t)information->si_addr;
        siglongjmp(*escape, 1);
    }
    if (previous_handler.sa_flags & SA_SIGINFO) {
        previous_handler.sa_sigaction(number, information, context);
    } else {
        sigaction(number, &previous_handler, NULL);
        raise(number);
    }
}

/* The signal is not blocked in the handler, so leaving it needs no system call to restore a mask. */
static void install_handler(void)
{
    struct sigaction action = {.sa_sigaction = handle_bus_error,
                               .sa_flags = SA_SIGINFO | SA_NODEFER | SA_RESTART};
    sigaction(SIGBUS, &action, &previous_handler);
}

bool mappings_guard(void (*code)(const void *context), const void *context)
{
    sigjmp_buf here;
    paging_begin_use();
    if (sigsetjmp(here, 0)) {
        escape = NULL;
        paging_end_use();
        return false;
    }
    broken_chunk.status = SITU_OK;
    escape = &here;
    code(context);
    escape = NULL;
    paging_end_use();
    return true;
}

bool mappings_met_broken_chunk(void)
{
    return broken_chunk.status != SITU_OK;
}

void mappings_note_abandoned(guard_outcome *outcome)
{
    outcome->is_abandoned = true;
    if (mappings_met_broken_chunk() && !atomic_exchange(&outcome->has_broken_chunk, true))
        outcome->broken_chunk = broken_chunk;
}

static situ_status check_size(const file_mapping *mapping, situ_error *error)
{
    return mapping->check_size ? mapping->check_size(mapping, error) : SITU_OK;
}

static situ_status fail_as(const situ_error *cause, situ_error *error)
{
    *error = *cause;
    return error->status;
}

file_mappings *mappings_create(void)
{
    file_mappings *mappings = malloc(sizeof *mappings);
    if (mappings)
        *mappings = (file_mappings){.lock = PTHREAD_MUTEX_INITIALIZER};
    return mappings;
}

void mappings_destroy(file_mappings *mappings)
{
    if (mappings)
        pthread_mutex_destroy(&mappings->lock);
    free(mappings);
}

static size_t padded_bytes(const file_mapping *mapping)
{
    return mapping->size_bytes ? (mapping->size_bytes + PADDING - 1) / PADDING * PADDING : PADDING;
}

/* The left one is the key, and finds the mapping that it starts in. */
static int compare_places(const void *left, const void *right)
{
    const file_mapping *one = left, *other = right;
    uintptr_t mine = (uintptr_t)one->start, theirs = (uintptr_t)other->start;
    return mine >= theirs ? mine - theirs >= padded_bytes(other) : -1;
}

situ_status mappings_add(file_mappings *mappings, file_mapping *mapping, situ_error *error)
{
    pthread_once(&handler_installed, install_handler);
    pthread_mutex_lock(&mappings->lock);
    bool is_listed = tsearch(mapping, &mappings->by_address, compare_places) != NULL;
    pthread_mutex_unlock(&mappings->lock);
    return is_listed ? SITU_OK : situ_fail_memory(error);
}

void mappings_remove(file_mappings *mappings, file_mapping *mapping)
{
    pthread_mutex_lock(&mappings->lock);
    tdelete(mapping, &mappings->by_address, compare_places);
    pthread_mutex_unlock(&mappings->lock);
}

situ_status mappings_map(file_mappings *mappings, file_mapping *mapping, situ_error *error)
{
    void *start =
        mmap(mapping->start, padded_bytes(mapping), PROT_READ | (mapping->writable ? PROT_WRITE : 0),
             MAP_SHARED | (mapping->start ? MAP_FIXED : 0), mapping->descriptor, 0);
    if (start == MAP_FAILED)
        return situ_fail(error, SITU_UNAVAILABLE, "cannot map the file: %s", strerror(errno));
    if (mapping->start)
        return SITU_OK;
    mapping->start = start;
    if (mappings_add(mappings, mapping, error) == SITU_OK) {
        mapping->range = (mapped_range){.start = start, .size_bytes = padded_bytes(mapping)};
        residency_add(&mapping->range);
        return SITU_OK;
    }
    munmap(start, padded_bytes(mapping));
    mapping->start = NULL;
    return error->status;
}

void mappings_unmap(file_mappings *mappings, file_mapping *mapping)
{
    mappings_remove(mappings, mapping);
    residency_remove(&mapping->range);
    munmap(mapping->start, padded_bytes(mapping));
    mapping->start = NULL;
}

static situ_status fail_abandoned(const char *path, situ_error *error)
{
    return situ_fail(error, SITU_UNAVAILABLE, "%s could not be read or written: its disk is full or faulty",
                     path);
}

static void copy(const void *context)
{
    const copy_job *job = context;
    memcpy(job->to, job->from, job->size_bytes);
}

/* The mapping that holds those bytes, or NULL. */
static const file_mapping *find(file_mappings *mappings, uintptr_t place, size_t size_bytes)
{
    pthread_mutex_lock(&mappings->lock);
    file_mapping *const *entry = (file_mapping *const *)tfind(&(file_mapping){.start = (uint8_t *)place},
                                                              &mappings->by_address, compare_places);
    const file_mapping *mapping = entry ? *entry : NULL;
    pthread_mutex_unlock(&mappings->lock);
    return mapping && size_bytes <= padded_bytes(mapping) - (place - (uintptr_t)mapping->start) ? mapping
                                                                                                : NULL;
}

situ_status mappings_copy(file_mappings *mappings, uintptr_t place, void *buffer, size_t size_bytes,
                          bool writes, situ_error *error)
{
    const file_mapping *mapping = find(mappings, place, size_bytes);
    if (!mapping)
        return situ_fail(error, SITU_INVALID, "%zu bytes lie past the device's memory, and in no mapped file",
                         size_bytes);
    if (writes && !mapping->writable)
        return situ_fail(error, SITU_INVALID, "%s: the file is not open for writing", mapping->path);
    uint8_t *mapped = mapping->start + (place - (uintptr_t)mapping->start);
    bool completed =
        mappings_guard(copy, &(copy_job){writes ? mapped : buffer, writes ? buffer : mapped, size_bytes});
    if (mappings_met_broken_chunk())
        return fail_as(&broken_chunk, error);
    SITU_TRY(check_size(mapping, error));
    return completed ? SITU_OK : fail_abandoned(mapping->path, error);
}

situ_status mappings_check(file_mappings *mappings, uintptr_t place, situ_error *error)
{
    const file_mapping *mapping = find(mappings, place, 1);
    return mapping ? check_size(mapping, error)
                   : situ_fail(error, SITU_INVALID, "no file is mapped at that address");
}

situ_status mappings_settle(file_mappings *mappings, const guard_outcome *outcome, situ_error *error)
{
    residency_trim();
    paging_end_loop();
    if (!outcome->is_abandoned)
        return SITU_OK;
    if (outcome->has_broken_chunk)
        return fail_as(&outcome->broken_chunk, error);
    const file_mapping *faulty = find(mappings, last_fault, 1);
    if (faulty)
        SITU_TRY(check_size(faulty, error));
    return fail_abandoned(faulty ? faulty->path : "an array's file", error);
}
