/* What running a kernel takes on each architecture. Calls are made with the session locked. */
#ifndef SITU_RUNTIME_OFFLOAD_TARGET_H
#define SITU_RUNTIME_OFFLOAD_TARGET_H

#include "compiler/ir/product.h"
#include "compiler/kernels/request.h"
#include "runtime/core/remote.h"

typedef struct kernel_target kernel_target;

/* A target extends it with what it needs. */
typedef struct {
    uint32_t workers;   /* the iteration ranges that one device runs at once */
    bool shares_sums;   /* they add to one copy of a summed array */
    double seconds;     /* an estimate for one outer iteration, with all workers busy */
    const char *symbol; /* set by `name` */
} planned_kernel;

/* The words of a device's ranges lie one after another at VM_BATCH_AREA, for all `workers`. */
typedef struct {
    remote *const *devices;
    const uint32_t *range_counts; /* for each device; the words after those have a count of 0 */
    const uint64_t *addresses;    /* of the kernel, on each device */
    size_t device_count;
    size_t range_bytes;
    const file_use *files; /* that the kernel uses in place, in the order of the devices */
    size_t file_count;
} kernel_launch;

typedef struct {
    /* Quick. The request outlives the kernel. SITU_UNSUPPORTED says why there is none. */
    situ_status (*plan)(kernel_target *self, const host_thread *user, const kernel_request *request,
                        planned_kernel **out);
    /* Kernels with the same symbol have the same code. */
    situ_status (*name)(kernel_target *self, const host_thread *user, planned_kernel *kernel);
    /* Slow. Gives the code of the named kernel, for the caller to free. */
    situ_status (*generate)(kernel_target *self, const host_thread *user, planned_kernel *kernel,
                            compiler_product **out);
    void (*discard)(planned_kernel *kernel);
    /* The devices are owned and have the code. */
    situ_status (*launch)(kernel_target *self, const host_thread *user, const kernel_launch *launch);
    /* NULL, or brings the figures up to date. The round trip of a network is the quickest so far. */
    void (*estimate)(kernel_target *self, const situ_session *session);
} target_operations;

/* Its figures only guide decisions. */
struct kernel_target {
    const target_operations *operations;
    double cached_bytes_per_second; /* between the host's cache and an array */
    double bulk_bytes_per_second;   /* of a transfer to or from all devices */
    double launch_seconds;          /* with the words each way */
    double round_trip_seconds;      /* of a read from a device, beyond its bytes */
    double miss_seconds;            /* of a fetch by the host's cache, where its rate does not cover that */
};

/* A target lasts as long as its session. */
situ_status target_create_cpu(const host_thread *user, kernel_target **out);
situ_status target_create_dpu(const host_thread *user, kernel_target **out);

#endif
