#include "vm/dpu/kernel.h"
#include "vm/kernels/support.h"
#include "vm/sharing.h"

enum {
    CALLS_BYTES = 192, /* the frames above a kernel's, and those below that check the stack */
    TASKLET_BYTES = sizeof(vm_tasklet) + VM_RED_ZONE_BYTES + VM_KERNEL_FRAME_BYTES + CALLS_BYTES,
    LONE_STACK_BYTES = VM_RED_ZONE_BYTES + 256,
};

static struct {
    uint32_t tasklets, word_count, count_word;
    uint32_t areas, area_bytes;
    vm_kernel *kernel;
    uint32_t zeroed_bytes;
} job;

typedef struct {
    uint32_t origin; /* the address that a copy's first byte stands for */
    uint32_t low, high;
} array_span;

static struct {
    array_span rows;
    uint32_t place, element_shift;
} sum;

static uint8_t *workspace(void)
{
    return (uint8_t *)vm_settings.stack_end;
}

static uint64_t *words_of(uint32_t tasklet)
{
    return (uint64_t *)workspace() + tasklet * job.word_count;
}

static uint8_t *area_of(uint32_t tasklet)
{
    return workspace() + job.areas + tasklet * job.area_bytes;
}

static bool is_idle(const uint64_t *words)
{
    return !(uint32_t)words[job.count_word];
}

void vm_report_workspace(void)
{
    vm_control.report.words[0] =
        (VM_WRAM_BYTES - LONE_STACK_BYTES - VM_KERNEL_TASKLETS * TASKLET_BYTES - vm_settings.stack_end) &
        ~15U;
}

__attribute__((noinline)) static void transfer(uint8_t *near, uint32_t far, uint32_t size_bytes, bool out)
{
    for (uint32_t done = 0, piece; done < size_bytes; done += piece) {
        piece = vm_minimum(size_bytes - done, VM_MOST_DMA_BYTES);
        if (out)
            vm_write(far + done, near + done, piece);
        else
            vm_read(near + done, far + done, piece);
    }
}

static void transfer_words(bool out)
{
    transfer(workspace(), VM_BATCH_AREA, job.tasklets * job.word_count * 8, out);
}

void vm_kernel_begin(uint32_t tasklets, uint32_t word_count, uint32_t count_word, uint32_t areas,
                     uint32_t area_bytes)
{
    job.tasklets = tasklets;
    job.word_count = word_count;
    job.count_word = count_word;
    job.areas = areas;
    job.area_bytes = area_bytes;
    transfer_words(false);
}

void vm_kernel_end(void)
{
    transfer_words(true);
}

/* Whole granules around the rows of all stretches. */
static array_span find_all_rows(uint32_t word, uint32_t rank, uint32_t element_shift)
{
    int32_t first = INT32_MAX;
    int32_t end = 0;
    const uint64_t *array = NULL;
    const uint64_t *words = words_of(0);
    for (uint32_t tasklet = 0; tasklet < job.tasklets; tasklet++, words += job.word_count) {
        int32_t own_first = vm_array_row(words + word, rank, false);
        int32_t own_end = vm_array_row(words + word, rank, true);
        if (is_idle(words) || own_end <= own_first)
            continue;
        array = words + word;
        first = own_first < first ? own_first : first;
        end = own_end > end ? own_end : end;
    }
    if (!array)
        return (array_span){0};
    return (array_span){(uint32_t)array[0] & ~7U, vm_row_address(array, element_shift, first) & ~7U,
                        (vm_row_address(array, element_shift, end) + 7) & ~7U};
}

void vm_kernel_keep(uint32_t word, uint32_t rank, uint32_t element_shift, uint32_t place)
{
    array_span rows = find_all_rows(word, rank, element_shift);
    transfer(workspace() + place + (rows.low - rows.origin), rows.low, rows.high - rows.low, false);
}

static void run_stretch(uint32_t tasklet)
{
    uint64_t *words = words_of(tasklet);
    uint8_t *area = area_of(tasklet);
    for (uint64_t *zero = (uint64_t *)area; zero < (uint64_t *)(area + job.zeroed_bytes); zero++)
        *zero = 0;
    if (!is_idle(words))
        job.kernel(words, area, workspace());
}

static void share(void (*work)(uint32_t tasklet))
{
    vm_run_shared(work, job.tasklets, job.areas + job.tasklets * job.area_bytes);
    if (vm_sharing_stopped)
        __builtin_trap(); /* The host has left room for the stacks. */
}

void vm_kernel_run(vm_kernel *kernel, uint32_t zeroed_bytes)
{
    job.kernel = kernel;
    job.zeroed_bytes = zeroed_bytes;
    share(run_stretch);
}

#define ADD_ALL(type)                                                           \
    for (uint32_t i = 0; i < size_bytes / sizeof(type); i++) {                  \
        type total = ((type *)totals)[i];                                       \
        for (const uint8_t *copy = copies; copy != end; copy += job.area_bytes) \
            total += ((const type *)copy)[i];                                   \
        ((type *)totals)[i] = total;                                            \
    }

static void add_copies(uint8_t *totals, const uint8_t *copies, uint32_t size_bytes)
{
    const uint8_t *end = copies + job.tasklets * job.area_bytes;
    if (sum.element_shift == 0)
        ADD_ALL(uint8_t)
    else if (sum.element_shift == 1)
        ADD_ALL(uint16_t)
    else if (sum.element_shift == 2)
        ADD_ALL(uint32_t)
    else
        ADD_ALL(uint64_t)
}

static void sum_pieces(uint32_t tasklet)
{
    enum { PIECE_BYTES = 64 };
    uint8_t *totals = vm_self()->buffers;
    for (uint32_t at = sum.rows.low + tasklet * PIECE_BYTES; at < sum.rows.high;
         at += job.tasklets * PIECE_BYTES) {
        uint32_t piece = vm_minimum(sum.rows.high - at, PIECE_BYTES);
        vm_read(totals, at, piece);
        add_copies(totals, area_of(0) + sum.place + (at - sum.rows.origin), piece);
        vm_write(at, totals, piece);
    }
}

void vm_kernel_sum(uint32_t word, uint32_t rank, uint32_t element_shift, uint32_t place)
{
    sum.rows = find_all_rows(word, rank, element_shift);
    sum.place = place;
    sum.element_shift = element_shift;
    share(sum_pieces);
}
