/*
 * The places of units in a DPU's memory for code. All DPUs start in one space. One that finds its space full
 * moves to a new one, which starts with only the units that it may be running, at the addresses they had.
 */
#ifndef SITU_RUNTIME_ENGINE_CODE_SPACE_H
#define SITU_RUNTIME_ENGINE_CODE_SPACE_H

#include "base/vector.h"
#include "device/device.h"
#include "dpu/link/linker.h"

typedef struct {
    uint32_t number; /* the loader's */
    const char *text;
    size_t text_bytes;
    const linker_image *image;
    void *file;
    size_t file_bytes;
} placed_unit;

typedef struct {
    linker *code;
    uint32_t generation;         /* greater than that of any earlier space */
    size_t device_count;         /* the owner keeps it */
    VECTOR(placed_unit *) units; /* in the linker's order */
    table unit_of_number;
    arena memory;
} code_space;

/* The texts are as for linker_create. */
situ_status code_space_create(const linker_options *options, const char *const *texts, uint32_t generation,
                              code_space **out, situ_error *error);
void code_space_destroy(code_space *self);

/* NULL if the unit has no place here. */
const placed_unit *code_space_find(const code_space *self, uint32_t number);

/*
 * Takes the model's number and text, which must outlive the space, and the addresses of its image if it has
 * one.
 */
situ_status code_space_place(code_space *self, const placed_unit *model, situ_error *error);

/*
 * Sets the flag of each unit, in this space's order, that the stopped DPU may return to or be about to call.
 */
situ_status code_space_find_running(const code_space *self, device_set *devices, uint32_t device,
                                    bool *running, situ_error *error);

/* Makes stopped DPUs forget every code address that they know, and what their IRAM holds. */
situ_status code_space_enter(const code_space *self, device_set *devices, const uint32_t *entering,
                             size_t count, situ_error *error);

#endif
