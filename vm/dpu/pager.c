/*
 * Loads overlays (layout.h) into the IRAM after the resident code, which it fills as a ring: each goes behind
 * the last, and those that it would overwrite, which are the oldest, are evicted. To evict one is only to
 * point its entry of the table at the sled. Stacks and registers hold code addresses, so nothing but running
 * code knows a place in IRAM, and a return into an evicted overlay just loads it again.
 *
 * An overlay's own jumps are absolute. So it is read into WRAM, its place is added to each, and it is written
 * to the staging area in MRAM. From there a DMA brings it to IRAM, or the host does, if the settings say so.
 *
 * Only tasklet 0 loads, and only while no other runs, for another might be in the code that is overwritten.
 * Any other that lacks an overlay notes which, and pauses (tasklets.c). The pager itself is resident.
 */
#include "vm/dpu/kernel.h"

enum { QUEUE_LENGTH = 256, KEPT_ORDER_WORDS = 1 + VM_RESUME_WORDS };

/* The overlays in IRAM, oldest first. The indices wrap by themselves. */
static uint16_t queue[QUEUE_LENGTH];

/* The host zeroes this when it has given the overlays new places. */
struct {
    _Alignas(4) uint8_t oldest;
    uint8_t newest;
} vm_overlay_queue;

static uint32_t free_place = VM_IRAM_INSTRUCTIONS;

__attribute__((always_inline)) static inline uint32_t place_of(uint32_t address)
{
    return vm_overlay_table[address >> VM_OVERLAY_SHIFT] + address;
}

__attribute__((always_inline)) static inline void map(uint32_t overlay, uint32_t place)
{
    vm_overlay_table[overlay] = place - (overlay << VM_OVERLAY_SHIFT);
}

VM_RESIDENT __attribute__((noinline)) static void evict(uint32_t count)
{
    for (; vm_overlay_queue.oldest != vm_overlay_queue.newest; vm_overlay_queue.oldest++) {
        uint32_t overlay = queue[vm_overlay_queue.oldest];
        if (place_of(overlay << VM_OVERLAY_SHIFT) - free_place >= count &&
            (uint8_t)(vm_overlay_queue.newest + 1) != vm_overlay_queue.oldest)
            break;
        map(overlay, (uintptr_t)vm_miss_sled);
    }
}

VM_RESIDENT static void stage(const vm_overlay *overlay, uint32_t place)
{
    static _Alignas(8) uint16_t code[VM_OVERLAY_INSTRUCTIONS][DPU_INSTRUCTION_BYTES / 2];
    static _Alignas(8) uint8_t jumps[VM_OVERLAY_INSTRUCTIONS];
    uint32_t size_bytes = overlay->instruction_count * DPU_INSTRUCTION_BYTES;
    uint32_t count = overlay->jump_count;
    vm_read(code, overlay->address, size_bytes);
    if (count) {
        vm_read(jumps, overlay->address + size_bytes, (count + 7) & ~7U);
        do
            code[jumps[--count]][0] += place;
        while (count);
    }
    vm_write(VM_STAGING_AREA, code, size_bytes);
}

/* The runtime may be in the middle of reading its order or of writing its reply. */
VM_RESIDENT static void ask_host(uint32_t request)
{
    static uint32_t kept[KEPT_ORDER_WORDS];
    volatile uint32_t *order = (uint32_t *)&vm_control.order;
    uint32_t kind = vm_control.reply.kind;
    uint32_t word = vm_control.reply.words[0];
    for (uint32_t i = 0; i < KEPT_ORDER_WORDS; i++)
        kept[i] = order[i];
    vm_control.reply.kind = VM_REPLY_PAGE;
    vm_control.reply.words[0] = request;
    vm_suspend();
    for (uint32_t i = 0; i < KEPT_ORDER_WORDS; i++)
        order[i] = kept[i];
    vm_control.reply.kind = kind;
    vm_control.reply.words[0] = word;
}

VM_RESIDENT __attribute__((noinline)) static void load(uint32_t number)
{
    static vm_overlay overlay;
    vm_read_overlay(&overlay, number);
    uint32_t count = overlay.instruction_count;
    if (free_place + count > VM_IRAM_INSTRUCTIONS) {
        evict(count);
        free_place = vm_settings.resident_instructions;
    }
    evict(count);
    uint32_t place = free_place;
    stage(&overlay, place);
    if (vm_settings.host_loads_overlays)
        ask_host(VM_PAGE_REQUEST(place, count));
    else
        VM_DMA("dpu.ldmai", place * DPU_INSTRUCTION_BYTES, VM_STAGING_AREA, count * DPU_INSTRUCTION_BYTES);
    free_place = place + count;
    queue[vm_overlay_queue.newest++] = number;
    map(number, place);
}

/* Gives the place in IRAM of a code address. */
VM_RESIDENT uint32_t vm_find_code(uint32_t address)
{
    uint32_t overlay = address >> VM_OVERLAY_SHIFT;
    if (!overlay)
        __builtin_trap();
    while (place_of(address) < vm_settings.resident_instructions) {
        if (vm_self() == &vm_lone_tasklet) {
            load(overlay);
        } else {
            vm_platform_of(vm_self())->waiting = overlay;
            vm_someone_paused = 1;
            vm_suspend();
        }
    }
    return place_of(address);
}
