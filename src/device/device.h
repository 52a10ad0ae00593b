/*
 * The one interface to every kind of device: load, write, launch, read. dispatch.c carries out the calls, but
 * for device_set_open, which is with the list of kinds in kinds/kinds.c.
 *
 * A call that names several devices acts on them in parallel and counts once. Calls on different devices may
 * come from different threads at once; the caller keeps two threads off one device. Each call adds its
 * traffic and its simulated time to the counters. Memory that was never written holds anything.
 */
#ifndef SITU_DEVICE_DEVICE_H
#define SITU_DEVICE_DEVICE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/counters.h"
#include "base/error.h"
#include "base/range.h"

typedef struct device_set device_set;

typedef enum { DEVICE_ARCHITECTURE_DPU, DEVICE_ARCHITECTURE_CPU } device_architecture;

typedef enum {
    DEVICE_MEMORY,  /* MRAM: addresses and sizes are multiples of 8 */
    DEVICE_CONTROL, /* WRAM: multiples of 4. On a cpu, only the control block of vm/protocol.h is there. */
} device_space;

/* A zero or NULL member takes the default. */
typedef struct {
    const char *kind; /* "sim", "upmem", "cpu" or "node" */
    uint32_t count;
    const char *chip;        /* "v1A" or "v1B" */
    const char *timing_path; /* overrides constants of the time model */
    uint64_t cycle_limit;    /* for one launch of a simulated DPU */
    uint64_t memory_bytes;   /* of each cpu or node */
    const char *hosts;       /* with commas between; the nodes are dealt out over them in turn */
    const char *via;         /* [USER@]HOST: the nodes are on that server, or on hosts behind it */

    const struct device_watcher *watcher; /* watch.h */
} device_options;

typedef struct {
    device_architecture architecture;
    uint32_t count;
    uint64_t memory_bytes;
    bool simulated;
    bool is_remote;       /* nodes that a network leads to, so a round trip may take long */
    uint32_t rank_size;   /* DPUs that start in the time of one; 0 for other devices */
    uint32_t first_lock;  /* the lowest lock bit that the vendor uses on this chip; 56 or more follow */
    uint32_t threads;     /* of each cpu or node, for device_run: a machine's cores are shared out */
    uint32_t machines;    /* on which the cpus or nodes run */
    const char *features; /* that all nodes' processors have, as LLVM spells them; NULL for the host's */
} device_facts;

typedef struct {
    uint32_t device;
    void *buffer;
} device_transfer;

/* A native `void code(uint64_t argument)`, whose address comes from device_symbol. */
typedef struct {
    uint32_t device;
    uint64_t code;
    uint64_t argument;
} device_call;

/* Names a file that is mapped on a device, by any address inside it. */
typedef struct {
    uint32_t device;
    uint64_t address;
} file_use;

/* The counters must outlive the set. */
situ_status device_set_open(const device_options *options, situ_counters *counters, device_set **out,
                            situ_error *error);
void device_set_close(device_set *set);
const device_facts *device_set_facts(const device_set *set);

/* A DPU takes an ELF executable, whose segments alone are written. A cpu adds an object file to its code. */
situ_status device_load(device_set *set, const uint32_t *devices, size_t count, const void *program,
                        size_t size_bytes, situ_error *error);

/* Where a global symbol of the code that was loaded lies, on a cpu or node. */
situ_status device_symbol(device_set *set, uint32_t device, const char *symbol, uint64_t *out,
                          situ_error *error);

/*
 * One address and one size for all, as the hardware demands. On a cpu or node, DEVICE_MEMORY takes in the
 * files that are mapped there, at any alignment.
 */
situ_status device_write(device_set *set, device_space space, uint64_t address, size_t size_bytes,
                         const device_transfer *transfers, size_t count, situ_error *error);
situ_status device_read(device_set *set, device_space space, uint64_t address, size_t size_bytes,
                        const device_transfer *transfers, size_t count, situ_error *error);

/* One message to a cpu or node. Ranges have any alignment and apply in order; their data lies end to end. */
situ_status device_gather(device_set *set, uint32_t device, const byte_range *ranges, size_t count, void *to,
                          situ_error *error);
situ_status device_scatter(device_set *set, uint32_t device, const byte_range *ranges, size_t count,
                           const void *from, situ_error *error);

/* Starts the devices and waits until all have stopped. */
situ_status device_launch(device_set *set, const uint32_t *devices, size_t count, situ_error *error);

/*
 * Makes the calls in parallel on the threads of cpus or nodes, as one launch. A device may have any number of
 * them. `files` are those that the calls use in place: the run fails if one is shorter than it was.
 */
situ_status device_run(device_set *set, const device_call *calls, size_t count, const file_use *files,
                       size_t file_count, situ_error *error);

enum { DEVICE_MOST_WORKERS = 64 };

/*
 * Gives each cpu or node that many workers (vm/cpu/loop_protocol.h), which share its process and so its
 * files. They are a set of their own, numbered device by device, that has no files and no device_run. It
 * counts with this set, and is closed first.
 */
situ_status device_open_workers(device_set *set, uint32_t threads, uint64_t memory_bytes, device_set **out,
                                situ_error *error);

/* The link to nodes: fixed figures for this machine's, and estimates for others. 0 for other devices. */
void device_link(device_set *set, double *bytes_per_second, double *round_trip_seconds);

#endif
