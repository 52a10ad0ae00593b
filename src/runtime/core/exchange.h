/*
 * An exchange gives an order to each of some devices, and serves their requests until all have finished. The
 * orders and replies are those of vm/protocol.h. The caller owns the devices, and has no batch
 * (device/batch.h) open.
 */
#ifndef SITU_RUNTIME_CORE_EXCHANGE_H
#define SITU_RUNTIME_CORE_EXCHANGE_H

#include "runtime/core/remote.h"

/* A launch reads so many words of each reply, which is enough for all but host calls. */
enum { EXCHANGE_SHORT_REPLY_WORDS = 3 };

typedef struct {
    /* Prepares the next order of each device. Several come together only if they ask the same question. */
    situ_status (*serve)(const host_thread *self, remote *const *devices, size_t count);
    bool is_in_java_code; /* so the device can give a backtrace there, and throw an exception */
} request_handler;

typedef struct request_handlers {
    request_handler by_kind[VM_REPLY_KIND_COUNT];
    /* After `serve` has failed. For each device it prepares an order that throws, or calls exchange_fail. */
    void (*handle_failure)(const host_thread *self, remote *const *devices, size_t count, bool in_java_code);
    /* NULL, or what to ask of devices in the same batch as each launch. It has no lock on the session. */
    situ_status (*read_ahead)(const host_thread *self, remote *const *devices, size_t count);
} request_handlers;

/* Prepares the next order. It resumes the device if a request waits. */
void exchange_order(remote *device, vm_command command, uint16_t question, const uint32_t *words,
                    size_t count);
void exchange_answer(remote *device, uint64_t value);

/* In place of an order: ends the device's part in the exchange, which leaves it with this failure. */
void exchange_fail(const host_thread *self, remote *device, jthrowable failure);

/* An exchange reads only the first three words of each reply. */
situ_status exchange_read_whole_reply(const host_thread *self, const remote *device, vm_reply *out);

/*
 * Runs the prepared orders in parallel. Afterwards each device has a `failure`, which the caller takes, or a
 * reply of VM_REPLY_DONE or VM_REPLY_THREW. An error means that the devices themselves failed.
 */
situ_status exchange_run_each(const host_thread *self, remote *const *devices, size_t count);
jthrowable exchange_take_failure(const host_thread *self, remote *device);

/* The same, but throws the first failure. */
situ_status exchange_run(const host_thread *self, remote *const *devices, size_t count);

/* Starts those of the owned devices that have not run yet. */
situ_status exchange_start(const host_thread *self, remote *const *devices, size_t count);

/* Acquires the devices, and starts them. */
situ_status exchange_begin(const host_thread *self, remote *const *devices, size_t count);

static inline uint64_t exchange_wide(const uint32_t *words)
{
    return (uint64_t)words[1] << 32 | words[0];
}

#endif
