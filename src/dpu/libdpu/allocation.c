/* Allocating DPUs, and listing those of a set. */
#include "dpu/libdpu/allocation.h"

#include <inttypes.h>
#include <signal.h>
#include <string.h>

#include "base/number.h"

/* Host programs allocate many times and need not free, so the counters outlive allocations. */
static situ_counters counters;

static dpu_error_t read_setting(const char *name, uint64_t greatest, uint64_t *value)
{
    const char *text = getenv(name);
    if (text && (!number_parse(text, value) || *value > greatest))
        return libdpu_explain(DPU_ERR_INVALID_PROFILE,
                              "%s must be a whole number up to %" PRIu64 ", not '%s'", name, greatest, text);
    return DPU_OK;
}

static dpu_error_t choose_options(uint64_t wanted, const char *profile, sim_options *options)
{
    uint64_t as_hardware = 0;
    uint64_t lockstep = 0;
    uint64_t available = wanted == DPU_ALLOCATE_ALL ? DPU_RANK_SIZE : SIM_MAX_DPUS;
    *options = (sim_options){.chip = getenv("SITU_DPU_CHIP"), .timing_path = getenv("SITU_DPU_TIMING")};
    LIBDPU_TRY(read_setting("SITU_DPU_AS_HARDWARE", 1, &as_hardware));
    LIBDPU_TRY(read_setting("SITU_DPU_LOCKSTEP", 1, &lockstep));
    LIBDPU_TRY(read_setting("SITU_DPU_COUNT", SIM_MAX_DPUS, &available));
    LIBDPU_TRY(read_setting("SITU_DPU_CYCLE_LIMIT", UINT64_MAX, &options->cycle_limit));
    if (profile && strstr(profile, "backend=hw") && !as_hardware)
        return libdpu_explain(DPU_ERR_ALLOCATION, "the program asks for hardware, and this library only "
                                                  "simulates; SITU_DPU_AS_HARDWARE=1 lets it go on");
    wanted = wanted == DPU_ALLOCATE_ALL ? available : wanted;
    if (wanted < 1 || wanted > available)
        return libdpu_explain(DPU_ERR_ALLOCATION, "cannot allocate %" PRIu64 " DPUs of %" PRIu64, wanted,
                              available);
    options->lockstep = lockstep;
    options->garbage = as_hardware;
    options->count = (uint32_t)wanted;
    return DPU_OK;
}

static uint32_t count_ranks(const allocation *owner)
{
    return (owner->count + DPU_RANK_SIZE - 1) / DPU_RANK_SIZE;
}

static void link_handles(allocation *owner)
{
    for (uint32_t number = 0; number < owner->count; number++) {
        owner->numbers[number] = number;
        owner->dpus[number] = (struct dpu_t){.owner = owner, .number = number};
        owner->ranks[number / DPU_RANK_SIZE].count++;
    }
    for (uint32_t rank = 0; rank < count_ranks(owner); rank++) {
        owner->ranks[rank].first = &owner->dpus[rank * DPU_RANK_SIZE];
        owner->rank_list[rank] = &owner->ranks[rank];
    }
}

static struct dpu_set_t set_of_ranks(struct dpu_rank_t **ranks, uint32_t count)
{
    return (struct dpu_set_t){.kind = DPU_SET_RANKS, .list = {count, ranks}};
}

static dpu_error_t allocate(uint64_t wanted, const char *profile, struct dpu_set_t *set)
{
    sim_options options;
    LIBDPU_TRY(choose_options(wanted, profile, &options));
    allocation *owner = calloc(1, sizeof *owner + (options.count * sizeof *owner->dpus));
    if (!owner)
        return DPU_ERR_SYSTEM;
    situ_error error;
    if (sim_create(&options, &counters, &owner->system, &error) != SITU_OK) {
        free(owner);
        return libdpu_explain(error.status == SITU_INVALID ? DPU_ERR_INVALID_PROFILE : DPU_ERR_SYSTEM, "%s",
                              error.message);
    }
    owner->counters = &counters;
    owner->count = options.count;
    link_handles(owner);
    *set = set_of_ranks(owner->rank_list, count_ranks(owner));
    return DPU_OK;
}

dpu_error_t dpu_alloc(uint32_t dpu_count, const char *profile, struct dpu_set_t *set)
{
    return allocate(dpu_count, profile, set);
}

dpu_error_t dpu_alloc_ranks(uint32_t rank_count, const char *profile, struct dpu_set_t *set)
{
    return allocate(rank_count == DPU_ALLOCATE_ALL ? rank_count : (uint64_t)rank_count * DPU_RANK_SIZE,
                    profile, set);
}

/* Under `ulimit -f` the write must fail, and not end the host program. */
static dpu_error_t write_statistics(void)
{
    const char *path = getenv("SITU_DPU_STATS");
    if (!path)
        return DPU_OK;
    struct sigaction programs_own;
    sigaction(SIGXFSZ, &(struct sigaction){.sa_handler = SIG_IGN}, &programs_own);
    situ_error error;
    situ_status status = counters_write_json(&counters, path, &error);
    sigaction(SIGXFSZ, &programs_own, NULL);
    return status == SITU_OK ? DPU_OK : libdpu_explain(DPU_ERR_SYSTEM, "%s", error.message);
}

/* A process that used no DPU, such as a tool that a host program starts, leaves the file alone. */
__attribute__((destructor)) static void write_last_statistics(void)
{
    if (counter_get(&counters, COUNTER_MESSAGES) > 0)
        (void)write_statistics();
}

void libdpu_release_program(struct dpu_program_t *program)
{
    if (program && --program->holders == 0) {
        arena_release(&program->memory);
        free(program);
    }
}

void libdpu_hold_program(struct dpu_t *dpu, struct dpu_program_t *program)
{
    if (program)
        program->holders++;
    libdpu_release_program(dpu->program);
    dpu->program = program;
}

dpu_error_t dpu_free(struct dpu_set_t set)
{
    span all;
    LIBDPU_TRY(span_of(set, &all));
    if (set.kind != DPU_SET_RANKS || all.count != all.owner->count)
        return libdpu_explain(DPU_ERR_INVALID_DPU_SET, "only a whole allocation can be freed");
    dpu_error_t error = write_statistics();
    for (uint32_t i = 0; i < all.count; i++)
        libdpu_hold_program(&all.dpus[i], NULL);
    sim_destroy(all.owner->system);
    free(all.owner);
    return error;
}

dpu_error_t span_of(struct dpu_set_t set, span *out)
{
    struct dpu_t *first = NULL;
    uint32_t count = 0;
    if (set.kind == DPU_SET_DPU) {
        first = set.dpu;
        count = 1;
    } else if (set.kind == DPU_SET_RANKS && set.list.nr_ranks > 0 && set.list.ranks) {
        first = set.list.ranks[0]->first;
        for (uint32_t i = 0; i < set.list.nr_ranks; i++) {
            if (set.list.ranks[i]->first != first + count)
                return libdpu_explain(DPU_ERR_INVALID_DPU_SET,
                                      "a set's ranks must be neighbours in one allocation");
            count += set.list.ranks[i]->count;
        }
    }
    if (!first)
        return DPU_ERR_INVALID_DPU_SET;
    *out = (span){first->owner, first, &first->owner->numbers[first->number], count};
    return DPU_OK;
}

dpu_error_t span_complete(const span *dpus, bool synchronous, dpu_error_t error)
{
    struct dpu_rank_t *first = &dpus->owner->ranks[dpus->numbers[0] / DPU_RANK_SIZE];
    struct dpu_rank_t *last = &dpus->owner->ranks[dpus->numbers[dpus->count - 1] / DPU_RANK_SIZE];
    for (struct dpu_rank_t *rank = first; rank <= last; rank++) {
        if (synchronous && rank->deferred != DPU_OK)
            error = (dpu_error_t)(rank->deferred | DPU_ERR_ASYNC_JOBS);
        if (synchronous || rank->deferred == DPU_OK)
            rank->deferred = synchronous ? DPU_OK : error;
    }
    return synchronous ? error : DPU_OK;
}

dpu_error_t dpu_get_nr_dpus(struct dpu_set_t set, uint32_t *count)
{
    span dpus;
    LIBDPU_TRY(span_of(set, &dpus));
    *count = dpus.count;
    return DPU_OK;
}

dpu_error_t dpu_get_nr_ranks(struct dpu_set_t set, uint32_t *count)
{
    *count = set.kind == DPU_SET_RANKS ? set.list.nr_ranks : 0;
    return DPU_OK;
}

static void place_rank(struct dpu_set_rank_iterator_t *iterator)
{
    const struct dpu_set_t *set = iterator->set;
    iterator->has_next = set->kind == DPU_SET_RANKS && iterator->count < set->list.nr_ranks;
    if (iterator->has_next)
        iterator->next = set_of_ranks(&set->list.ranks[iterator->count], 1);
}

struct dpu_set_rank_iterator_t dpu_set_rank_iterator_from(struct dpu_set_t *set)
{
    struct dpu_set_rank_iterator_t iterator = {.set = set};
    place_rank(&iterator);
    return iterator;
}

void dpu_set_rank_iterator_next(struct dpu_set_rank_iterator_t *iterator)
{
    iterator->count++;
    place_rank(iterator);
}

/* next_idx holds the size of the set. */
struct dpu_set_dpu_iterator_t dpu_set_dpu_iterator_from(struct dpu_set_t *set)
{
    span dpus = {0};
    bool valid = span_of(*set, &dpus) == DPU_OK;
    return (struct dpu_set_dpu_iterator_t){
        .next_idx = dpus.count, .has_next = valid, .next = {.kind = DPU_SET_DPU, .dpu = dpus.dpus}};
}

void dpu_set_dpu_iterator_next(struct dpu_set_dpu_iterator_t *iterator)
{
    iterator->has_next = ++iterator->count < iterator->next_idx;
    if (iterator->has_next)
        iterator->next.dpu++;
}
