/* One simulated DPU with the platform and device/driver.c, to which a test adds units. */
#ifndef SITU_TESTS_LINK_RIG_H
#define SITU_TESTS_LINK_RIG_H

#include "device/device.h"
#include "dpu/link/linker.h"
#include "tests/unit.h"

extern const char kernels_text[];
extern const char platform_text[];

typedef struct {
    situ_counters counters;
    device_set *devices;
    linker *code;
    uint32_t suspensions;
    uint64_t instructions; /* of the last call */
} rig;

void rig_open(rig *self, const char *chip);
void rig_close(rig *self);
const linker_image *rig_add(rig *self, const char *text);
uint32_t rig_address(const linker_image *image, const char *name);

/* Resumes the DPU each time that it suspends. */
uint64_t rig_call(rig *self, uint32_t address, uint64_t first, uint64_t second);

/* Often a value at an edge of 32 or 64 bits. */
uint64_t rig_random_value(uint64_t *seed);

#endif
