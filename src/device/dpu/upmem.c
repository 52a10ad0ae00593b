/*
 * Real DPUs, through the vendor's libdpu, which is opened only when they are asked for.
 *
 * DPUs come in groups called ranks. A transfer reaches any DPUs in parallel. But a launch starts either a
 * whole rank or one DPU, and single DPUs of one rank run one after another. So to start several DPUs of a
 * rank at once, the whole rank is launched, and the others are parked: their first instruction is `stop` for
 * that launch, and is put back afterwards.
 */
#include <dlfcn.h>
#include <inttypes.h>
#include <pthread.h>

#include "device/dpu/dpus.h"
#include "device/files/host_files.h"
#include "dpu/isa/instruction.h"
#include "dpu/libdpu/include/dpu.h"

_Static_assert(sizeof(struct dpu_set_t) == 24 && sizeof(struct dpu_set_rank_iterator_t) == 48 &&
                   sizeof(struct dpu_set_dpu_iterator_t) == 88,
               "the layouts of the vendor's library");

/* clang-format off */
#define LIBRARY_FUNCTIONS(X) \
    X(dpu_alloc) X(dpu_free) X(dpu_get_nr_dpus) X(dpu_load_from_memory) X(dpu_prepare_xfer) \
    X(dpu_push_xfer_symbol) X(dpu_launch) X(dpu_sync) X(dpu_status) X(dpu_error_to_string) \
    X(dpu_set_rank_iterator_from) X(dpu_set_rank_iterator_next) \
    X(dpu_set_dpu_iterator_from) X(dpu_set_dpu_iterator_next)
/* clang-format on */
#define AS_POINTER(name) __typeof__(name) *(name);
#define AS_BINDING(name) {#name, (void **)&self->name},

static const char profile[] = "backend=hw"; /* without it, the library falls back to a simulator */

typedef struct {
    struct dpu_set_t set;
    uint32_t first;
    uint32_t count;
    uint32_t chosen_count;
    bool has_buffer; /* in the present push */
} rank;

typedef struct {
    struct dpu_set_t set;
    rank *home;
    bool chosen; /* by the present call */
    uint64_t first_instruction;
} member;

typedef struct {
    device_set set;
    LIBRARY_FUNCTIONS(AS_POINTER)
    pthread_mutex_t lock; /* prepared buffers belong to a rank, not to a thread */
    const dpu_chip *chip;
    bool allocated;
    struct dpu_set_t all;
    arena memory;
    member *members;
    rank *ranks;
    uint32_t rank_count;
    device_transfer *parked;
    struct dpu_rank_t **pushed;
} upmem_set;

static situ_status check(const upmem_set *self, dpu_error_t code, const char *action, situ_error *error)
{
    if (code == DPU_OK)
        return SITU_OK;
    const char *text = self->dpu_error_to_string(code);
    situ_error_set(error, SITU_DEVICE_FAULT, "libdpu cannot %s: %s", action, text ? text : "");
    free((void *)text);
    return SITU_DEVICE_FAULT;
}

static void choose(upmem_set *self, const uint32_t *devices, size_t count, bool chosen)
{
    for (size_t i = 0; i < count; i++) {
        member *dpu = &self->members[devices[i]];
        dpu->chosen = chosen;
        dpu->home->chosen_count = chosen ? dpu->home->chosen_count + 1 : 0;
    }
}

static dpu_error_t load_chosen(const upmem_set *self, uint8_t *file, size_t size_bytes)
{
    dpu_error_t code = DPU_OK;
    for (uint32_t i = 0; i < self->set.facts.count && code == DPU_OK; i++) {
        const rank *home = self->members[i].home;
        bool whole = home->chosen_count == home->count;
        if (whole ? i == home->first : self->members[i].chosen)
            code =
                self->dpu_load_from_memory(whole ? home->set : self->members[i].set, file, size_bytes, NULL);
    }
    return code;
}

static situ_status load(device_set *set, const uint32_t *devices, size_t count, const void *file,
                        size_t size_bytes, situ_error *error)
{
    upmem_set *self = (upmem_set *)set;
    arena memory = {0};
    dpu_program program;
    uint8_t *writable = arena_copy(&memory, file, size_bytes);
    situ_status status =
        writable ? dpu_program_read(file, size_bytes, &memory, &program, error) : situ_fail_memory(error);
    if (status == SITU_OK)
        status = dpu_program_check(&program, self->chip, error);
    if (status == SITU_OK) {
        pthread_mutex_lock(&self->lock);
        choose(self, devices, count, true);
        dpu_error_t code = count == set->facts.count
                               ? self->dpu_load_from_memory(self->all, writable, size_bytes, NULL)
                               : load_chosen(self, writable, size_bytes);
        choose(self, devices, count, false);
        pthread_mutex_unlock(&self->lock);
        counter_add(set->counters, COUNTER_BYTES_TO_DEVICE, count * dpu_program_bytes(&program));
        status = check(self, code, "load the program", error);
    }
    arena_release(&memory);
    return status;
}

/*
 * The ranks of these DPUs and no other: for a rank with no buffer, libdpu returns an uninitialised status
 * from a push to WRAM or IRAM. The set lasts until the next call.
 */
static struct dpu_set_t enclosing_set(const upmem_set *self, const device_transfer *transfers, size_t count)
{
    if (count == 1)
        return self->members[transfers[0].device].set;
    for (size_t i = 0; i < count; i++)
        self->members[transfers[i].device].home->has_buffer = true;
    struct dpu_set_t set = {.kind = DPU_SET_RANKS, .list.ranks = self->pushed};
    for (rank *home = self->ranks; home < self->ranks + self->rank_count; home++) {
        if (home->has_buffer)
            self->pushed[set.list.nr_ranks++] = home->set.list.ranks[0];
        home->has_buffer = false;
    }
    return set;
}

static dpu_error_t push(const upmem_set *self, dpu_xfer_t direction, dpu_memory memory, uint32_t address,
                        size_t size_bytes, const device_transfer *transfers, size_t count)
{
    if (count == 0)
        return DPU_OK;
    struct dpu_symbol_t whole_memory = {dpu_virtual_address(memory, 0), self->chip->memory_bytes[memory]};
    dpu_error_t code = DPU_OK;
    for (size_t i = 0; i < count && code == DPU_OK; i++)
        code = self->dpu_prepare_xfer(self->members[transfers[i].device].set, transfers[i].buffer);
    if (code == DPU_OK)
        code = self->dpu_push_xfer_symbol(enclosing_set(self, transfers, count), direction, whole_memory,
                                          address, size_bytes, DPU_XFER_DEFAULT);
    if (code != DPU_OK)
        self->dpu_prepare_xfer(self->all, NULL);
    return code;
}

static situ_status move(upmem_set *self, dpu_xfer_t direction, device_space space, uint64_t address,
                        size_t size_bytes, const device_transfer *transfers, size_t count, situ_error *error)
{
    SITU_TRY(dpu_chip_check_range(self->chip, dpu_memory_for(space), address, size_bytes, error));
    pthread_mutex_lock(&self->lock);
    dpu_error_t code =
        push(self, direction, dpu_memory_for(space), (uint32_t)address, size_bytes, transfers, count);
    pthread_mutex_unlock(&self->lock);
    return check(self, code, "transfer", error);
}

static situ_status write_memory(device_set *set, device_space space, uint64_t address, size_t size_bytes,
                                const device_transfer *transfers, size_t count, situ_error *error)
{
    return move((upmem_set *)set, DPU_XFER_TO_DPU, space, address, size_bytes, transfers, count, error);
}

static situ_status read_memory(device_set *set, device_space space, uint64_t address, size_t size_bytes,
                               const device_transfer *transfers, size_t count, situ_error *error)
{
    return move((upmem_set *)set, DPU_XFER_FROM_DPU, space, address, size_bytes, transfers, count, error);
}

/* Lists the DPUs that a launch of their rank would start unasked. */
static size_t list_parked(const upmem_set *self)
{
    size_t count = 0;
    for (const rank *home = self->ranks; home < self->ranks + self->rank_count; home++)
        for (uint32_t i = home->first; home->chosen_count > 1 && i < home->first + home->count; i++)
            if (!self->members[i].chosen)
                self->parked[count++].device = i;
    return count;
}

/* With a NULL word, each parked DPU uses its own place for its first instruction. */
static dpu_error_t move_first_instructions(const upmem_set *self, dpu_xfer_t direction, uint64_t *word,
                                           size_t count)
{
    for (size_t i = 0; i < count; i++)
        self->parked[i].buffer = word ? word : &self->members[self->parked[i].device].first_instruction;
    return push(self, direction, DPU_IRAM, 0, DPU_INSTRUCTION_BYTES, self->parked, count);
}

static dpu_error_t first_of(dpu_error_t first, dpu_error_t second)
{
    return first != DPU_OK ? first : second;
}

static dpu_error_t run_chosen(const upmem_set *self)
{
    dpu_error_t code = DPU_OK;
    const rank *end = self->ranks + self->rank_count;
    for (const rank *home = self->ranks; home < end; home++) {
        if (home->chosen_count == 0)
            continue;
        const member *first = &self->members[home->first];
        while (!first->chosen)
            first++;
        code = first_of(code,
                        self->dpu_launch(home->chosen_count == 1 ? first->set : home->set, DPU_ASYNCHRONOUS));
    }
    for (const rank *home = self->ranks; home < end; home++)
        if (home->chosen_count > 0)
            code = first_of(code, self->dpu_sync(home->set));
    return code;
}

static dpu_error_t launch_chosen(const upmem_set *self)
{
    uint64_t stop = 0;
    if (!dpu_encode(&(dpu_instruction){.opcode = DPU_STOP}, &stop))
        return DPU_ERR_INTERNAL;
    size_t parked_count = list_parked(self);
    dpu_error_t code = move_first_instructions(self, DPU_XFER_FROM_DPU, NULL, parked_count);
    if (code != DPU_OK)
        return code;
    code = move_first_instructions(self, DPU_XFER_TO_DPU, &stop, parked_count);
    if (code == DPU_OK)
        code = run_chosen(self);
    return first_of(code, move_first_instructions(self, DPU_XFER_TO_DPU, NULL, parked_count));
}

static situ_status explain_launch(const upmem_set *self, dpu_error_t code, situ_error *error)
{
    for (uint32_t i = 0; i < self->set.facts.count; i++) {
        bool done = false;
        bool fault = false;
        if (self->members[i].home->chosen_count &&
            self->dpu_status(self->members[i].set, &done, &fault) == DPU_OK && fault)
            return situ_fail(error, SITU_DEVICE_FAULT,
                             "DPU %" PRIu32
                             " is in fault until the run ends; libdpu gives no cause, but --device sim may",
                             i);
    }
    return check(self, code, "launch", error);
}

static situ_status launch(device_set *set, const uint32_t *devices, size_t count, situ_error *error)
{
    upmem_set *self = (upmem_set *)set;
    pthread_mutex_lock(&self->lock);
    choose(self, devices, count, true);
    dpu_error_t code = launch_chosen(self);
    situ_status status = code == DPU_OK ? SITU_OK : explain_launch(self, code, error);
    choose(self, devices, count, false);
    pthread_mutex_unlock(&self->lock);
    return status;
}

/* The library stays open, since it may have threads of its own. */
static void close_set(device_set *set)
{
    upmem_set *self = (upmem_set *)set;
    if (self->allocated)
        self->dpu_free(self->all);
    pthread_mutex_destroy(&self->lock);
    arena_release(&self->memory);
    free(self);
}

static situ_status open_library(upmem_set *self, situ_error *error)
{
    const char *path = getenv("SITU_LIBDPU");
    path = path && *path ? path : "libdpu.so";
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return situ_fail(error, SITU_UNAVAILABLE,
                         "cannot open UPMEM's library (%s); install the UPMEM SDK, name its libdpu.so in "
                         "SITU_LIBDPU, or use --device sim",
                         dlerror());
    const struct {
        const char *name;
        void **pointer;
    } bindings[] = {LIBRARY_FUNCTIONS(AS_BINDING)};
    for (size_t i = 0; i < sizeof bindings / sizeof *bindings; i++) {
        *bindings[i].pointer = dlsym(library, bindings[i].name);
        if (!*bindings[i].pointer)
            return situ_fail(error, SITU_UNAVAILABLE,
                             "%s has no %s; Situ needs the libdpu of UPMEM SDK 2023.1 or later", path,
                             bindings[i].name);
    }
    return SITU_OK;
}

static situ_status explain_allocation(const upmem_set *self, situ_error *error)
{
    struct dpu_set_t all;
    uint32_t available = 0;
    if (self->dpu_alloc(DPU_ALLOCATE_ALL, profile, &all) == DPU_OK) {
        self->dpu_get_nr_dpus(all, &available);
        self->dpu_free(all);
    }
    if (available == 0)
        return situ_fail(error, SITU_UNAVAILABLE,
                         "libdpu finds no free UPMEM hardware; check that its driver is loaded and that you "
                         "may open /dev/dpu_rank*, or use --device sim");
    return situ_fail(error, SITU_UNAVAILABLE,
                     "cannot have %" PRIu32 " DPUs: %" PRIu32 " are free; lower --count",
                     self->set.facts.count, available);
}

static situ_status list_members(upmem_set *self, situ_error *error)
{
    uint32_t wanted = self->set.facts.count;
    uint32_t count = 0;
    for (struct dpu_set_rank_iterator_t ranks = self->dpu_set_rank_iterator_from(&self->all);
         ranks.has_next && count < wanted; self->dpu_set_rank_iterator_next(&ranks)) {
        rank *home = &self->ranks[self->rank_count];
        *home = (rank){.set = ranks.next, .first = count};
        for (struct dpu_set_dpu_iterator_t dpus = self->dpu_set_dpu_iterator_from(&home->set);
             dpus.has_next && count < wanted; self->dpu_set_dpu_iterator_next(&dpus))
            self->members[count++] = (member){.set = dpus.next, .home = home};
        home->count = count - home->first;
        self->rank_count += home->count > 0;
    }
    if (count < wanted)
        return situ_fail(error, SITU_UNAVAILABLE,
                         "libdpu lists %" PRIu32 " of the %" PRIu32 " DPUs that it allocated", count, wanted);
    return SITU_OK;
}

static situ_status allocate(upmem_set *self, situ_error *error)
{
    uint32_t count = self->set.facts.count;
    self->members = ARENA_NEW(&self->memory, member, count);
    self->ranks = ARENA_NEW(&self->memory, rank, count);
    self->parked = ARENA_NEW(&self->memory, device_transfer, count);
    self->pushed = ARENA_NEW(&self->memory, struct dpu_rank_t *, count);
    if (!self->members || !self->ranks || !self->parked || !self->pushed)
        return situ_fail_memory(error);
    SITU_TRY(open_library(self, error));
    self->allocated = self->dpu_alloc(count, profile, &self->all) == DPU_OK;
    return self->allocated ? list_members(self, error) : explain_allocation(self, error);
}

situ_status device_open_upmem(const device_options *options, situ_counters *counters, device_set **out,
                              situ_error *error)
{
    static const device_operations operations = {.load = load,
                                                 .write = write_memory,
                                                 .read = read_memory,
                                                 .launch = launch,
                                                 .close = close_set,
                                                 .open_file = host_files_open,
                                                 .use_folder = host_files_use_folder};
    const dpu_chip *chip = NULL;
    SITU_TRY(dpu_chip_find(options->chip, &chip, error));
    upmem_set *self = calloc(1, sizeof *self);
    if (!self)
        return situ_fail_memory(error);
    self->set = (device_set){&operations, dpu_facts(chip, options->count, false), counters, NULL};
    self->chip = chip;
    pthread_mutex_init(&self->lock, NULL);
    situ_status status = allocate(self, error);
    if (status != SITU_OK) {
        close_set(&self->set);
        return status;
    }
    *out = &self->set;
    return SITU_OK;
}
