/*
 * Puts machine code on devices, and knows which device has what. Not thread-safe.
 *
 * Code comes in units: RV32 assembly text for DPUs, an object file for a cpu. A unit refers to nothing
 * outside itself but the runtime, and may be installed while a device is suspended. The addresses that a
 * loader gives are what device code calls through. A DPU whose memory for code is full drops the units that
 * it is not running, so an address holds only until the next `install` there; the device then asks for it
 * again.
 */
#ifndef SITU_RUNTIME_ENGINE_LOADER_H
#define SITU_RUNTIME_ENGINE_LOADER_H

#include <stdio.h>

#include "device/device.h"

typedef struct loader loader;

/* Stands for the runtime, which `start` installs, when asking for an address. */
#define LOADER_RUNTIME_UNIT UINT32_MAX

typedef struct {
    const char *dump_folder; /* NULL, or where each DPU program that is loaded goes */
    uint64_t code_bytes;     /* if not 0, a DPU has no more room for overlays than this: for tests */
    bool host_loads_overlays;
    bool interpreter; /* the runtime includes the interpreter, and there is little room for units */
} loader_options;

typedef struct {
    /* Loads the runtime: once for each device, before VM_ORDER_START. */
    situ_status (*start)(loader *self, const uint32_t *devices, size_t count, situ_error *error);
    /* Copies the code. Units are numbered from 0. Global symbols of different units differ. */
    situ_status (*add)(loader *self, const void *code, size_t size_bytes, uint32_t *unit, situ_error *error);
    /* Does nothing for a device that has the unit. It may be in a batch (device/batch.h), but `address` not.
     */
    situ_status (*install)(loader *self, uint32_t unit, const uint32_t *devices, size_t count,
                           situ_error *error);
    situ_status (*address)(loader *self, uint32_t unit, const char *symbol, uint32_t device, uint64_t *out,
                           situ_error *error);
    /*
     * The site of the instruction before the address is the line that the unit's debug information gives it.
     * False if there is none. On a cpu only calls have one.
     */
    bool (*site)(loader *self, uint32_t device, uint64_t return_address, uint32_t *unit, uint32_t *site);

    /* Serves VM_REPLY_PAGE. */
    situ_status (*page)(loader *self, uint32_t device, uint32_t overlay, situ_error *error);

    void (*destroy)(loader *self);

    /* The rest is NULL on a cpu. The name, which is NULL for no function, lives until the next `install`. */
    const char *(*function_name)(loader *self, uint32_t device, uint64_t address);

    /* The code address at a DPU's program counter, given its WRAM. Any thread may ask at any time. */
    uint32_t (*locate)(loader *self, const uint8_t *wram, uint32_t pc);
} loader_operations;

struct loader {
    const loader_operations *operations;

    /* An engine may set these, to have a comment printed before each site's code in a listing. */
    void (*describe_site)(void *describer, uint32_t unit, uint32_t site, FILE *stream);
    void *describer;
};

situ_status loader_create_dpu(device_set *devices, const loader_options *options, loader **out,
                              situ_error *error);
situ_status loader_create_cpu(device_set *devices, loader **out, situ_error *error);

#endif
