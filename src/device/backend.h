/*
 * What each kind of device implements. A kind's own set begins with a device_set, which the kind fills in.
 *
 * dispatch.c has already checked the devices' numbers, and the alignment and range of a transfer to a DPU's
 * DEVICE_MEMORY, and it passes on no empty call. It counts launches, messages and the bytes of transfers; a
 * kind counts the bytes that it loads, and whatever it simulates.
 */
#ifndef SITU_DEVICE_BACKEND_H
#define SITU_DEVICE_BACKEND_H

#include "device/device.h"
#include "device/folder.h"
#include "dpu/sim/sim.h"

/* Of any kind, as many as the simulator can hold. */
enum { DEVICE_LIMIT = SIM_MAX_DPUS };

typedef situ_status device_mover(device_set *set, device_space space, uint64_t address, size_t size_bytes,
                                 const device_transfer *transfers, size_t count, situ_error *error);
typedef situ_status device_file_opener(device_set *set, const device_file_request *request, device_file **out,
                                       situ_error *error);
typedef situ_status device_folder_user(device_set *set, const folder_request *request, folder_result *out,
                                       situ_error *error);

typedef struct {
    situ_status (*load)(device_set *set, const uint32_t *devices, size_t count, const void *program,
                        size_t size_bytes, situ_error *error);
    device_mover *write;
    device_mover *read;
    situ_status (*launch)(device_set *set, const uint32_t *devices, size_t count, situ_error *error);
    void (*close)(device_set *set);
    device_file_opener *open_file;
    void (*open_files)(device_set *set, device_file_attempt *attempts, size_t count); /* may be NULL */
    device_folder_user *use_folder;
    bool has_own_folders; /* each device may see other files than the host does */
} device_operations;

/* A set whose architecture is DEVICE_ARCHITECTURE_CPU has these. */
typedef struct {
    device_operations common;
    situ_status (*symbol)(device_set *set, uint32_t device, const char *symbol, uint64_t *out,
                          situ_error *error);
    situ_status (*run)(device_set *set, const device_call *calls, size_t count, const file_use *files,
                       size_t file_count, situ_error *error);
    /* This one counts its own traffic. */
    situ_status (*move_ranges)(device_set *set, uint32_t device, const range_transfer *transfer,
                               situ_error *error);
    situ_status (*open_workers)(device_set *set, uint32_t threads, uint64_t memory_bytes, device_set **out,
                                situ_error *error);
    void (*link)(device_set *set, double *bytes_per_second, double *round_trip_seconds); /* may be NULL */
} native_operations;

struct device_set {
    const device_operations *operations;
    device_facts facts;
    situ_counters *counters;
    const struct device_watcher *watcher; /* device_set_open sets it */
};

/* Fails unless the bytes are aligned and within the device's own memory. */
situ_status device_check_range(const device_set *set, uint64_t address, size_t size_bytes, situ_error *error);

/* Each kind has one of these, listed in kinds/kinds.c. The options' count is 0 only for nodes. */
typedef situ_status device_opener(const device_options *options, situ_counters *counters, device_set **out,
                                  situ_error *error);

#endif
