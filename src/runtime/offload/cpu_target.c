/* Native kernels, on cpus and nodes. They run on a device's threads and need nothing of its runtime. */
#include "compiler/kernels/cpu/cost.h"
#include "compiler/kernels/cpu/kernel.h"
#include "runtime/offload/target.h"

/* Rough figures for devices in this process. A link to nodes adds its own. */
static const double cached_bytes_per_second = 1.5e9;
static const double copied_bytes_per_second = 5e9;
static const double wake_seconds = 30e-6;

typedef struct {
    kernel_target base;
    kernel_factory factory;
} cpu_target;

typedef struct {
    planned_kernel base;
    const kernel_request *request;
    compiler_unit *unit; /* once it is named */
} native_kernel;

static situ_status plan(kernel_target *self, const host_thread *user, const kernel_request *request,
                        planned_kernel **out)
{
    (void)self;
    double seconds;
    SITU_TRY(cpu_cost_seconds(request, &seconds, user->error));
    native_kernel *kernel = malloc(sizeof *kernel);
    if (!kernel)
        return situ_fail_memory(user->error);
    uint32_t workers = request->facts->serial_reason ? 1 : user->session->facts.threads;
    *kernel = (native_kernel){.base = {.workers = workers, .seconds = seconds / workers}, .request = request};
    *out = &kernel->base;
    return SITU_OK;
}

static situ_status name(kernel_target *self, const host_thread *user, planned_kernel *planned)
{
    native_kernel *kernel = (native_kernel *)planned;
    if (kernel->unit)
        return SITU_OK;
    SITU_TRY(cpu_kernel_build(&((cpu_target *)self)->factory, kernel->request, &kernel->unit, user->error));
    planned->symbol = kernel->unit->symbol;
    return SITU_OK;
}

static situ_status generate(kernel_target *self, const host_thread *user, planned_kernel *planned,
                            compiler_product **out)
{
    (void)self;
    return cpu_kernel_generate(((native_kernel *)planned)->unit, out, user->error);
}

static void discard(planned_kernel *planned)
{
    native_kernel *kernel = (native_kernel *)planned;
    if (kernel->unit)
        unit_destroy(kernel->unit);
    free(kernel);
}

static situ_status launch(kernel_target *self, const host_thread *user, const kernel_launch *launch)
{
    (void)self;
    size_t count = 0;
    for (size_t i = 0; i < launch->device_count; i++)
        count += launch->range_counts[i];
    if (!count)
        return SITU_OK;
    device_call *calls = calloc(count, sizeof *calls);
    if (!calls)
        return situ_fail_memory(user->error);
    device_call *call = calls;
    for (size_t i = 0; i < launch->device_count; i++) {
        for (size_t range = 0; range < launch->range_counts[i]; range++)
            *call++ = (device_call){launch->devices[i]->number, launch->addresses[i],
                                    VM_BATCH_AREA + range * launch->range_bytes};
    }
    session_unlock(user->session);
    situ_status status =
        device_run(user->session->devices, calls, count, launch->files, launch->file_count, user->error);
    session_lock(user->session);
    free(calls);
    return status;
}

static double rate_through(double link_bytes_per_second, double bytes_per_second)
{
    return link_bytes_per_second ? 1 / (1 / link_bytes_per_second + 1 / bytes_per_second) : bytes_per_second;
}

static void estimate(kernel_target *self, const situ_session *session)
{
    double link_bytes_per_second;
    device_link(session->devices, &link_bytes_per_second, &self->round_trip_seconds);
    self->cached_bytes_per_second = rate_through(link_bytes_per_second, cached_bytes_per_second);
    self->bulk_bytes_per_second = rate_through(link_bytes_per_second, copied_bytes_per_second);
    self->launch_seconds = wake_seconds + self->round_trip_seconds;
    self->miss_seconds = session->facts.is_remote ? self->round_trip_seconds : 0;
}

situ_status target_create_cpu(const host_thread *user, kernel_target **out)
{
    static const target_operations operations = {plan, name, generate, discard, launch, estimate};
    cpu_target *self = ARENA_NEW(&user->session->memory, cpu_target, 1);
    if (!self)
        return situ_fail_memory(user->error);
    self->factory.target = COMPILE_FOR_CPU;
    self->factory.features = user->session->facts.features;
    self->base.operations = &operations;
    estimate(&self->base, user->session);
    *out = &self->base;
    return SITU_OK;
}
