/* Loading and launching programs. */
#include "dpu/libdpu/allocation.h"
#include "dpu/sim/vendor_runtime.h"

static dpu_error_t explain_reading(const situ_error *error)
{
    static const dpu_error_t codes[SITU_INTERNAL + 1] = {
        [SITU_NO_MEMORY] = DPU_ERR_SYSTEM,
        [SITU_NOT_FOUND] = DPU_ERR_ELF_NO_SUCH_SECTION,
        [SITU_UNAVAILABLE] = DPU_ERR_ELF_NO_SUCH_FILE,
    };
    return libdpu_explain(codes[error->status] ? codes[error->status] : DPU_ERR_ELF_INVALID_FILE, "%s",
                          error->message);
}

static dpu_error_t code_for_misfit(const dpu_program *program, const dpu_chip *chip)
{
    for (size_t i = 0; i < program->segment_count; i++) {
        situ_error ignored;
        if (dpu_program_check(&(dpu_program){.segments = &program->segments[i], .segment_count = 1}, chip,
                              &ignored) != SITU_OK)
            return libdpu_access_error(program->segments[i].memory);
    }
    return DPU_ERR_TOO_MANY_TASKLETS;
}

static dpu_error_t install(const span *dpus, struct dpu_program_t *program)
{
    allocation *owner = dpus->owner;
    situ_error error;
    if (sim_load(owner->system, dpus->numbers, dpus->count, &program->contents, &error) != SITU_OK)
        return libdpu_explain(code_for_misfit(&program->contents, sim_chip(owner->system)), "%s",
                              error.message);
    counter_add(owner->counters, COUNTER_MESSAGES, 1);
    counter_add(owner->counters, COUNTER_BYTES_TO_DEVICE,
                dpus->count * dpu_program_bytes(&program->contents));
    for (uint32_t i = 0; i < dpus->count; i++)
        libdpu_hold_program(&dpus->dpus[i], program);
    return DPU_OK;
}

/* From the path if there is one, else from the bytes. */
static dpu_error_t load(struct dpu_set_t set, const char *path, const void *file, size_t size_bytes,
                        struct dpu_program_t **out)
{
    span dpus;
    LIBDPU_TRY(span_of(set, &dpus));
    struct dpu_program_t *program = calloc(1, sizeof *program);
    if (!program)
        return DPU_ERR_SYSTEM;
    program->holders = 1;
    situ_error error;
    situ_status status =
        path ? dpu_program_read_path(path, &program->memory, &program->contents, &error)
             : dpu_program_read(file, size_bytes, &program->memory, &program->contents, &error);
    dpu_error_t code = status == SITU_OK ? install(&dpus, program) : explain_reading(&error);
    if (out && code == DPU_OK)
        *out = program;
    libdpu_release_program(program);
    return span_complete(&dpus, true, code);
}

dpu_error_t dpu_load(struct dpu_set_t set, const char *path, struct dpu_program_t **program)
{
    return path ? load(set, path, NULL, 0, program) : DPU_ERR_ELF_NO_SUCH_FILE;
}

dpu_error_t dpu_load_from_memory(struct dpu_set_t set, uint8_t *file, size_t size,
                                 struct dpu_program_t **program)
{
    return file ? load(set, NULL, file, size, program) : DPU_ERR_ELF_INVALID_FILE;
}

dpu_error_t dpu_get_symbol(struct dpu_program_t *program, const char *name, struct dpu_symbol_t *symbol)
{
    if (!program)
        return DPU_ERR_NO_PROGRAM_LOADED;
    const dpu_symbol *found = dpu_program_symbol(&program->contents, name);
    if (!found || found->hidden)
        return libdpu_explain(
            DPU_ERR_UNKNOWN_SYMBOL,
            found ? "the symbol '%s' is not declared __host" : "the program has no symbol '%s'", name);
    *symbol = (struct dpu_symbol_t){dpu_virtual_address(found->memory, found->address), found->size_bytes};
    return DPU_OK;
}

/* Hardware ends such a launch without an error, so this only warns. */
static void warn_of_sleepers(const span *dpus)
{
    situ_error error;
    for (const struct dpu_t *dpu = dpus->dpus; dpu < dpus->dpus + dpus->count; dpu++) {
        if (dpu->program && sim_check_finished(dpus->owner->system, dpu->number, &dpu->program->contents,
                                               &error) != SITU_OK) {
            libdpu_explain(DPU_OK, "%s", error.message);
            return;
        }
    }
}

static bool any_faulted(const span *dpus)
{
    for (uint32_t i = 0; i < dpus->count; i++)
        if (dpus->dpus[i].faulted)
            return true;
    return false;
}

static dpu_error_t launch(const span *dpus)
{
    if (any_faulted(dpus))
        return libdpu_explain(DPU_ERR_DPU_FAULT, "a DPU stays in fault until dpu_free");
    counter_add(dpus->owner->counters, COUNTER_LAUNCHES, 1);
    situ_error error;
    if (sim_launch(dpus->owner->system, dpus->numbers, dpus->count, &error) == SITU_OK) {
        warn_of_sleepers(dpus);
        return DPU_OK;
    }
    for (uint32_t i = 0; i < dpus->count; i++) {
        uint32_t pc;
        dpus->dpus[i].faulted = sim_faulted(dpus->owner->system, dpus->numbers[i], &pc);
    }
    return libdpu_explain(DPU_ERR_DPU_FAULT, "%s", error.message);
}

dpu_error_t dpu_launch(struct dpu_set_t set, dpu_launch_policy_t policy)
{
    span dpus;
    LIBDPU_TRY(span_of(set, &dpus));
    if (policy != DPU_SYNCHRONOUS && policy != DPU_ASYNCHRONOUS)
        return DPU_ERR_INVALID_LAUNCH_POLICY;
    return span_complete(&dpus, policy == DPU_SYNCHRONOUS, launch(&dpus));
}

dpu_error_t dpu_sync(struct dpu_set_t set)
{
    span dpus;
    LIBDPU_TRY(span_of(set, &dpus));
    return span_complete(&dpus, true, DPU_OK);
}

dpu_error_t dpu_status(struct dpu_set_t set, bool *done, bool *fault)
{
    span dpus;
    LIBDPU_TRY(span_of(set, &dpus));
    (void)span_complete(&dpus, true, DPU_OK); /* the vendor's drops this error too */
    *done = true;
    *fault = any_faulted(&dpus);
    return DPU_OK;
}

dpu_error_t dpu_log_read(struct dpu_set_t set, FILE *stream)
{
    if (set.kind != DPU_SET_DPU || !set.dpu)
        return DPU_ERR_INVALID_DPU_SET;
    const struct dpu_t *dpu = set.dpu;
    if (!dpu->program)
        return DPU_ERR_NO_PROGRAM_LOADED;
    if (!sim_has_log(&dpu->program->contents))
        return DPU_ERR_LOG_CONTEXT_MISSING;
    (void)fprintf(stream, "=== DPU#0x%x ===\n", dpu->number);
    situ_error error;
    if (sim_print_log(dpu->owner->system, dpu->number, &dpu->program->contents, stream, &error) == SITU_OK)
        return DPU_OK;
    return libdpu_explain(error.status == SITU_LIMIT ? DPU_ERR_LOG_BUFFER_TOO_SMALL : DPU_ERR_LOG_FORMAT,
                          "%s", error.message);
}
