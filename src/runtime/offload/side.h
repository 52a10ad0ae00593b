/* A session's devices as a place where kernels run: their code, and scratch memory for staged rows. */
#ifndef SITU_RUNTIME_OFFLOAD_SIDE_H
#define SITU_RUNTIME_OFFLOAD_SIDE_H

#include "runtime/arrays/array.h"
#include "runtime/offload/target.h"

/* It lasts as long as the session, whose lock guards it. */
typedef struct {
    situ_session *session;
    kernel_target *target;
    remote **devices;     /* all */
    array_shard *scratch; /* the first `scratch_count` devices each have `scratch_bytes` */
    size_t scratch_count;
    uint64_t scratch_bytes;
    bool borrows_stacks; /* for the running nest, whose scratch memory is then the idle stack area of each DPU
                          */
    table units;         /* by a kernel's symbol */
} kernel_side;

situ_status side_open(const host_thread *self, kernel_side **out);

static inline host_thread side_thread(const kernel_side *side, const host_thread *user)
{
    return (host_thread){side->session, user->env, user->error};
}

/* These take the session's lock and all devices, and give them back. */
situ_status side_enter(kernel_side *side, const host_thread *user);
void side_leave(kernel_side *side, const host_thread *user);

/* Starts the devices and gives each that much scratch memory. SITU_UNSUPPORTED if a heap has no room, or a
 * DPU is in the middle of a call. */
situ_status side_prepare(kernel_side *side, const host_thread *user, remote *const *devices, size_t count,
                         uint64_t scratch_bytes);

static inline uint64_t side_scratch_address(const kernel_side *side, uint32_t device)
{
    return side->borrows_stacks ? VM_STACK_AREA : side->scratch[device].address;
}

static inline bool side_has_dpus(const kernel_side *side)
{
    return side->session->facts.architecture == DEVICE_ARCHITECTURE_DPU;
}

/* Gives the kernel's address on each device. It is generated once, whichever nests share it. */
situ_status side_install(kernel_side *side, const host_thread *user, planned_kernel *kernel,
                         remote *const *devices, size_t count, uint64_t *addresses);

#endif
