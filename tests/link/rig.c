#include "tests/link/rig.h"

#include <stdlib.h>
#include <string.h>

#include "vm/dpu/layout.h"

extern const char driver_text[];

static const uint32_t only_device = 0;

static void load(rig *self, const linker_image *image)
{
    situ_error error;
    void *file;
    size_t size_bytes;
    assert_ok(dpu_program_write(&image->program, &file, &size_bytes, &error), error);
    assert_ok(device_load(self->devices, &only_device, 1, file, size_bytes, &error), error);
    free(file);
}

void rig_open(rig *self, const char *chip)
{
    *self = (rig){0};
    situ_error error;
    device_options options = {.kind = "sim", .count = 1, .chip = chip, .cycle_limit = 2000000000};
    assert_ok(device_set_open(&options, &self->counters, &self->devices, &error), error);
    linker_options layout = {.first_lock = device_set_facts(self->devices)->first_lock,
                             .max_overlays = VM_MAX_OVERLAYS,
                             .unit_data_bytes = 2048,
                             .code_end = VM_CODE_AREA + VM_CODE_BYTES};
    assert_ok(linker_create(&layout, (const char *[]){driver_text, NULL}, &self->code, &error), error);
    load(self, linker_runtime(self->code));
}

void rig_close(rig *self)
{
    linker_destroy(self->code);
    device_set_close(self->devices);
}

const linker_image *rig_add(rig *self, const char *text)
{
    situ_error error;
    const linker_image *image = NULL;
    assert_ok(linker_add_unit(self->code, text, strlen(text), &image, &error), error);
    load(self, image);
    return image;
}

uint32_t rig_address(const linker_image *image, const char *name)
{
    uint32_t address = 0;
    assert_true(linker_address(image, name, &address));
    return address;
}

static void launch(rig *self, vm_order *order, size_t word_count, vm_reply *reply)
{
    situ_error error;
    assert_ok(device_write(self->devices, DEVICE_CONTROL,
                           VM_CONTROL_ADDRESS + offsetof(vm_control_block, order),
                           (1 + word_count) * sizeof(uint32_t), &(device_transfer){0, order}, 1, &error),
              error);
    assert_ok(device_launch(self->devices, &only_device, 1, &error), error);
    assert_ok(device_read(self->devices, DEVICE_CONTROL, VM_CONTROL_ADDRESS, sizeof *reply,
                          &(device_transfer){0, reply}, 1, &error),
              error);
}

uint64_t rig_call(rig *self, uint32_t address, uint64_t first, uint64_t second)
{
    uint64_t before = counter_get(&self->counters, COUNTER_INSTRUCTIONS);
    vm_order order = {VM_ORDER_CALL, 0, {address, first, first >> 32, second, second >> 32}};
    vm_reply reply;
    launch(self, &order, 5, &reply);
    for (order.command = VM_ORDER_ANSWER | VM_RESUME; reply.kind != VM_REPLY_DONE; self->suspensions++)
        launch(self, &order, 0, &reply);
    self->instructions = counter_get(&self->counters, COUNTER_INSTRUCTIONS) - before;
    return (uint64_t)reply.words[1] << 32 | reply.words[0];
}

static uint32_t random_half(uint64_t *seed)
{
    static const uint32_t edges[] = {0, 1, 2, 31, 32, 255, INT32_MAX, 0x80000000, UINT32_MAX - 1, UINT32_MAX};
    uint64_t bits = random_next(seed);
    return bits & 1 ? edges[(bits >> 1) % (sizeof edges / sizeof *edges)] : (uint32_t)(bits >> 32);
}

uint64_t rig_random_value(uint64_t *seed)
{
    uint64_t high = random_half(seed);
    return high << 32 | random_half(seed);
}
