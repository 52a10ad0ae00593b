/* Every transfer is one address and one size for some DPUs of a set. */
#include <inttypes.h>

#include "dpu/libdpu/allocation.h"

typedef struct {
    sim_direction direction;
    struct dpu_symbol_t symbol;
    uint32_t offset;
    size_t size_bytes;
    bool prepared; /* each DPU has its own buffer */
    void *buffer;
    dpu_xfer_flags_t flags;
} request;

static dpu_error_t find_symbol(struct dpu_set_t set, const char *name, struct dpu_symbol_t *symbol)
{
    span dpus;
    LIBDPU_TRY(span_of(set, &dpus));
    for (uint32_t i = 1; i < dpus.count; i++)
        if (dpus.dpus[i].program != dpus.dpus[0].program)
            return DPU_ERR_DIFFERENT_DPU_PROGRAMS;
    return dpu_get_symbol(dpus.dpus[0].program, name, symbol);
}

static dpu_error_t move(allocation *owner, const request *asked, const sim_transfer *transfers, size_t count)
{
    dpu_memory memory = dpu_memory_of(asked->symbol.address);
    uint64_t address = (uint64_t)(asked->symbol.address - dpu_virtual_address(memory, 0)) + asked->offset;
    situ_error error;
    if (sim_move(owner->system, asked->direction, memory, address, asked->size_bytes, transfers, count,
                 &error) != SITU_OK)
        return libdpu_explain(libdpu_access_error(memory), "%s", error.message);
    counter_add(owner->counters, COUNTER_MESSAGES, 1);
    counter_add(owner->counters,
                asked->direction == SIM_READ ? COUNTER_BYTES_FROM_DEVICE : COUNTER_BYTES_TO_DEVICE,
                count * asked->size_bytes);
    return DPU_OK;
}

/* A transfer's ranks need not be neighbours, so each is a span of its own. */
typedef struct {
    span spans[SIM_MAX_DPUS / DPU_RANK_SIZE];
    size_t count;
} span_list;

static dpu_error_t list_spans(struct dpu_set_t set, span_list *out)
{
    out->count = 1;
    if (set.kind != DPU_SET_RANKS || set.list.nr_ranks <= 1 || !set.list.ranks)
        return span_of(set, out->spans);
    for (out->count = 0; out->count < set.list.nr_ranks; out->count++) {
        span rank;
        LIBDPU_TRY(
            span_of((struct dpu_set_t){DPU_SET_RANKS, .list = {1, &set.list.ranks[out->count]}}, &rank));
        const span *last = out->count ? &out->spans[out->count - 1] : NULL;
        if (last && (rank.owner != last->owner || rank.dpus <= last->dpus))
            return libdpu_explain(DPU_ERR_INVALID_DPU_SET,
                                  "a set's ranks must be of one allocation, in order");
        out->spans[out->count] = rank;
    }
    return DPU_OK;
}

static size_t take_buffers(const span *dpus, const request *asked, sim_transfer *transfers)
{
    size_t count = 0;
    for (struct dpu_t *dpu = dpus->dpus; dpu < dpus->dpus + dpus->count; dpu++) {
        void *buffer = asked->prepared ? dpu->prepared : asked->buffer;
        if (buffer)
            transfers[count++] = (sim_transfer){dpu->number, buffer};
        if (asked->prepared && !(asked->flags & DPU_XFER_NO_RESET))
            dpu->prepared = NULL;
    }
    return count;
}

/* The vendor's library skips a rank with no buffer only for MRAM. Otherwise its status is uninitialised. */
static dpu_error_t move_spans(const span_list *list, const request *asked)
{
    sim_transfer *transfers = malloc(list->count * DPU_RANK_SIZE * sizeof *transfers);
    if (!transfers)
        return DPU_ERR_SYSTEM;
    size_t count = 0;
    bool names_idle_rank = false;
    for (size_t i = 0; i < list->count; i++) {
        size_t taken = take_buffers(&list->spans[i], asked, transfers + count);
        names_idle_rank |= taken == 0;
        count += taken;
    }
    dpu_error_t error =
        names_idle_rank && dpu_memory_of(asked->symbol.address) != DPU_MRAM
            ? libdpu_explain(
                  DPU_ERR_INVALID_MEMORY_TRANSFER,
                  "a transfer of WRAM or IRAM names a rank that has no buffer, which libdpu leaves undefined")
            : move(list->spans[0].owner, asked, transfers, count);
    free(transfers);
    return error;
}

static dpu_error_t transfer(struct dpu_set_t set, const request *asked)
{
    span_list list;
    LIBDPU_TRY(list_spans(set, &list));
    if (asked->offset > asked->symbol.size || asked->size_bytes > asked->symbol.size - asked->offset)
        return libdpu_explain(DPU_ERR_INVALID_SYMBOL_ACCESS,
                              "%zu bytes at offset %" PRIu32 " go past a symbol of %" PRIu32,
                              asked->size_bytes, asked->offset, asked->symbol.size);
    dpu_error_t error = move_spans(&list, asked);
    dpu_error_t result = DPU_OK;
    for (size_t i = 0; i < list.count; i++) {
        dpu_error_t completed = span_complete(&list.spans[i], !(asked->flags & DPU_XFER_ASYNC), error);
        result = result == DPU_OK || completed & DPU_ERR_ASYNC_JOBS ? completed : result;
    }
    return result;
}

dpu_error_t dpu_prepare_xfer(struct dpu_set_t set, void *buffer)
{
    span dpus;
    LIBDPU_TRY(span_of(set, &dpus));
    for (uint32_t i = 0; i < dpus.count; i++)
        dpus.dpus[i].prepared = buffer;
    return DPU_OK;
}

dpu_error_t dpu_push_xfer_symbol(struct dpu_set_t set, dpu_xfer_t direction, struct dpu_symbol_t symbol,
                                 uint32_t offset, size_t size, dpu_xfer_flags_t flags)
{
    if (direction != DPU_XFER_TO_DPU && direction != DPU_XFER_FROM_DPU)
        return DPU_ERR_INVALID_MEMORY_TRANSFER;
    return transfer(set, &(request){direction == DPU_XFER_TO_DPU ? SIM_WRITE : SIM_READ, symbol, offset, size,
                                    true, NULL, flags});
}

dpu_error_t dpu_broadcast_to_symbol(struct dpu_set_t set, struct dpu_symbol_t symbol, uint32_t offset,
                                    const void *from, size_t size, dpu_xfer_flags_t flags)
{
    return transfer(set, &(request){SIM_BROADCAST, symbol, offset, size, false, (void *)from, flags});
}

dpu_error_t dpu_copy_to_symbol(struct dpu_set_t set, struct dpu_symbol_t symbol, uint32_t offset,
                               const void *from, size_t size)
{
    return dpu_broadcast_to_symbol(set, symbol, offset, from, size, DPU_XFER_DEFAULT);
}

dpu_error_t dpu_copy_from_symbol(struct dpu_set_t set, struct dpu_symbol_t symbol, uint32_t offset, void *to,
                                 size_t size)
{
    uint32_t count = 0;
    LIBDPU_TRY(dpu_get_nr_dpus(set, &count));
    if (count != 1)
        return libdpu_explain(DPU_ERR_INVALID_DPU_SET, "dpu_copy_from takes one DPU, not %" PRIu32, count);
    return transfer(set, &(request){SIM_READ, symbol, offset, size, false, to, DPU_XFER_DEFAULT});
}

dpu_error_t dpu_push_xfer(struct dpu_set_t set, dpu_xfer_t direction, const char *name, uint32_t offset,
                          size_t size, dpu_xfer_flags_t flags)
{
    struct dpu_symbol_t symbol;
    LIBDPU_TRY(find_symbol(set, name, &symbol));
    return dpu_push_xfer_symbol(set, direction, symbol, offset, size, flags);
}

dpu_error_t dpu_broadcast_to(struct dpu_set_t set, const char *name, uint32_t offset, const void *from,
                             size_t size, dpu_xfer_flags_t flags)
{
    struct dpu_symbol_t symbol;
    LIBDPU_TRY(find_symbol(set, name, &symbol));
    return dpu_broadcast_to_symbol(set, symbol, offset, from, size, flags);
}

dpu_error_t dpu_copy_to(struct dpu_set_t set, const char *name, uint32_t offset, const void *from,
                        size_t size)
{
    return dpu_broadcast_to(set, name, offset, from, size, DPU_XFER_DEFAULT);
}

dpu_error_t dpu_copy_from(struct dpu_set_t set, const char *name, uint32_t offset, void *to, size_t size)
{
    struct dpu_symbol_t symbol;
    LIBDPU_TRY(find_symbol(set, name, &symbol));
    return dpu_copy_from_symbol(set, symbol, offset, to, size);
}
