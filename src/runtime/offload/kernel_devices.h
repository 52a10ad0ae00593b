/* A session's devices as a place where kernels run: their code, and scratch memory for staged rows. */
#ifndef SITU_RUNTIME_OFFLOAD_KERNEL_DEVICES_H
#define SITU_RUNTIME_OFFLOAD_KERNEL_DEVICES_H

#include "runtime/arrays/stores/heap_blocks.h"
#include "runtime/offload/target.h"

/* It lasts as long as the session, whose lock guards it. */
typedef struct {
    situ_session *session;
    kernel_target *target;
    remote **remotes;    /* all */
    heap_block *scratch; /* the first `scratch_count` devices each have `scratch_bytes` */
    size_t scratch_count;
    uint64_t scratch_bytes;
    bool uses_stacks; /* of DPUs, as the scratch memory of the running nest */
    table units;      /* by a kernel's symbol */
} kernel_devices;

situ_status kernel_devices_open(const host_thread *self, kernel_devices **out);

static inline host_thread kernel_devices_thread(const kernel_devices *devices, const host_thread *user)
{
    return (host_thread){devices->session, user->env, user->error};
}

/* These take the session's lock and all devices, and give them back. */
situ_status kernel_devices_enter(kernel_devices *devices, const host_thread *user);
void kernel_devices_leave(kernel_devices *devices, const host_thread *user);

/*
 * Starts the devices and gives each that much scratch memory. SITU_UNSUPPORTED if a heap has no room, or a
 * DPU is in the middle of a call.
 */
situ_status kernel_devices_prepare(kernel_devices *devices, const host_thread *user, remote *const *used,
                                   size_t count, uint64_t scratch_bytes);

static inline uint64_t kernel_devices_scratch_address(const kernel_devices *devices, uint32_t device)
{
    return devices->uses_stacks ? VM_STACK_AREA : devices->scratch[device].address;
}

static inline bool kernel_devices_are_dpus(const kernel_devices *devices)
{
    return devices->session->facts.architecture == DEVICE_ARCHITECTURE_DPU;
}

/* Gives the kernel's address on each device. It is generated once, whichever nests share it. With NULL for
 * the addresses it may be in a batch (device/batch.h). */
situ_status kernel_devices_install(kernel_devices *devices, const host_thread *user, planned_kernel *kernel,
                                   remote *const *used, size_t count, uint64_t *addresses);

#endif
