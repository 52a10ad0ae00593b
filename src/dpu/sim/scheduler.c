/*
 * Runs one launch of a DPU, and times it, without stepping through its cycles.
 *
 * The tasklets that are ready share the pipeline evenly: in a *round* each issues one instruction. A round
 * takes as many cycles as there are ready tasklets, but no fewer than the pipeline's depth, 11 by default. A
 * tasklet runs ahead to its next event (core.h), which is then due in as many rounds as that took
 * instructions. For example, with four tasklets ready, a DMA that is the 20th instruction from now starts in
 * 20 rounds, or 220 cycles.
 *
 * Events are performed in the order in which they are due, so time is reckoned once an event and not once an
 * instruction. A tasklet that starts a DMA leaves the pipeline and queues for the one engine, whose clock is
 * in cycles; the bytes move when the DMA ends. One that spins on a lock is set aside until the lock changes,
 * and its tries are counted then. A burst is short while other tasklets live, since one of them may be
 * polling WRAM.
 */
#include "dpu/sim/scheduler.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "dpu/sim/alu.h"
#include "dpu/sim/executor.h"
#include "dpu/sim/fault.h"
#include "dpu/sim/memories.h"
#include "dpu/sim/profiling.h"

enum {
    FRACTION_BITS = SIM_CYCLE_FRACTION_BITS, /* of rounds and of cycles */
    ID_BITS = 5,
    QUEUE_SLOTS = 1 << ID_BITS,
    ROUND = 1 << (FRACTION_BITS + ID_BITS), /* in a turn */
    RECIPROCAL_BITS = 24,
    SHARED_BURST = 128, /* how far a tasklet may run ahead of another that polls WRAM */
    LONE_BURST = 1 << 16,
    CHECK_CYCLES = 1 << 20,
    RUN_BITS = 64,
};

/* When a tasklet's event is due: the round, then its number, so that no two turns are equal. */
typedef uint64_t turn;

typedef struct {
    uint64_t end;
    uint32_t near_address; /* in WRAM or IRAM */
    uint32_t mram_address;
    uint32_t size_bytes;
    uint32_t id;
} transfer;

/* A tasklet that jumps to the same instruction until a bit changes takes its share, but has no turn. */
typedef struct {
    turn last_try;
    unsigned bit; /* a lock, or DPU_MAX_LOCKS + a run bit */
} spin;

typedef struct {
    sim_dpu *dpu;
    situ_error *error;
    uint64_t now;   /* in cycles */
    uint64_t round; /* the same moment in rounds */
    uint64_t next_check;
    uint64_t engine_free;
    sim_work work; /* counts an instruction when it has run ahead, or got its turn */
    uint64_t run_bits;
    uint32_t live; /* the tasklets that have a turn, spin or wait for a DMA */
    uint32_t spinning;
    uint32_t ready_count;
    uint32_t pipeline_cycles;
    uint64_t dma_setup;
    uint64_t dma_per_kilobyte;
    uint64_t dma_return;
    bool lockstep;
    bool profiled;
    unsigned first_turn, end_turn;
    unsigned first_transfer, end_transfer;
    turn turns[QUEUE_SLOTS]; /* a sorted ring */
    transfer transfers[QUEUE_SLOTS];
    spin spins[DPU_MAX_TASKLETS];
} launch;

SIM_INLINE void add_turn(launch *run, turn due)
{
    unsigned slot = run->end_turn++;
    for (; slot != run->first_turn && run->turns[(slot - 1) % QUEUE_SLOTS] > due; slot--)
        run->turns[slot % QUEUE_SLOTS] = run->turns[(slot - 1) % QUEUE_SLOTS];
    run->turns[slot % QUEUE_SLOTS] = due;
}

SIM_INLINE turn present_turn(const launch *run, uint32_t id)
{
    return run->round << ID_BITS | id;
}

SIM_INLINE bool is_dma(const sim_operation *event)
{
    return event->opcode == DPU_LDMA || event->opcode == DPU_SDMA || event->opcode == DPU_LDMAI;
}

SIM_INLINE uint32_t dma_bytes(const sim_tasklet *tasklet)
{
    return 8 * (1 + (uint8_t)(tasklet->event.immediate + (tasklet->registers[tasklet->event.ra] >> 24)));
}

SIM_INLINE uint32_t round_cycles(const launch *run)
{
    return run->ready_count > run->pipeline_cycles ? run->ready_count : run->pipeline_cycles;
}

/* What a profile charges for cycles that one tasklet takes. */
static uint64_t share_of(const launch *run, uint64_t cycles)
{
    return cycles / (uint64_t)__builtin_popcount(run->live);
}

static uint64_t share_of_round(const launch *run)
{
    return share_of(run, (uint64_t)round_cycles(run) << FRACTION_BITS);
}

static void observe(const launch *run, uint32_t id, uint32_t pc, uint64_t repeats)
{
    const sim_dpu *dpu = run->dpu;
    const sim_options *options = &dpu->model->options;
    if (!options->observer || pc >= dpu->instruction_limit)
        return;
    const sim_tasklet *tasklet = &dpu->tasklets[id];
    uint32_t bytes = tasklet->has_event && is_dma(&tasklet->event) ? dma_bytes(tasklet) : 0;
    options->observer(options->observer_context,
                      &(sim_step){run->now >> FRACTION_BITS, dpu->iram[pc], repeats, id, pc, bytes});
}

/* Lets a ready tasklet run ahead to its next event, or takes it off the pipeline if its run bit is clear. */
SIM_INLINE void proceed(launch *run, uint32_t id)
{
    sim_tasklet *tasklet = &run->dpu->tasklets[id];
    if (!(run->run_bits >> id & 1)) {
        run->live &= ~(1U << id);
        run->ready_count--;
        return;
    }
    uint32_t pc = tasklet->pc;
    uint32_t burst = run->live == 1U << id ? LONE_BURST : SHARED_BURST;
    burst = run->lockstep ? 1 : burst;
    uint64_t count = run->profiled ? sim_profile_execute(run->dpu, tasklet, burst, share_of_round(run))
                                   : sim_execute(run->dpu, tasklet, burst);
    count += tasklet->has_event;
    if (run->lockstep)
        observe(run, id, pc, 1);
    run->work.instructions += count;
    add_turn(run, present_turn(run, id) + (count * ROUND));
}

/* Gives a turn to the spinning tasklet, among `candidates`, that is next to try after `changer`. */
static void end_spin(launch *run, uint32_t candidates, uint32_t changer)
{
    turn first = UINT64_MAX;
    for (; candidates; candidates &= candidates - 1) {
        turn last_try = run->spins[__builtin_ctz(candidates)].last_try;
        turn next = last_try + ((((present_turn(run, changer) + ROUND) - last_try) / ROUND) * ROUND);
        next = next > last_try ? next : last_try + ROUND;
        first = next < first ? next : first;
    }
    if (first == UINT64_MAX)
        return;
    uint32_t id = first % QUEUE_SLOTS;
    uint64_t tries = (first - run->spins[id].last_try) / ROUND;
    observe(run, id, run->dpu->tasklets[id].pc, tries);
    if (run->profiled)
        sim_profile_add(run->dpu, run->dpu->tasklets[id].pc,
                        (sim_work){.instructions = tries, .cycles = tries * share_of_round(run)});
    run->work.instructions += tries;
    run->spinning &= ~(1U << id);
    add_turn(run, first);
}

static void announce_change(launch *run, unsigned bit, uint32_t changer)
{
    uint32_t waiting = 0;
    for (uint32_t rest = run->spinning; rest; rest &= rest - 1)
        waiting |= run->spins[__builtin_ctz(rest)].bit == bit ? rest & -rest : 0;
    end_spin(run, waiting, changer);
}

static void start_tasklet(launch *run, uint32_t id, bool from_zero)
{
    run->run_bits |= UINT64_C(1) << id;
    if (id >= run->dpu->model->chip->tasklets)
        return;
    sim_tasklet *tasklet = &run->dpu->tasklets[id];
    if (from_zero) {
        tasklet->pc = 0;
        tasklet->has_event = false;
    }
    run->dpu->booted |= 1U << id;
    if (run->live >> id & 1)
        return;
    run->live |= 1U << id;
    run->ready_count++;
    tasklet->has_event = false;
    add_turn(run, present_turn(run, id));
}

static void clear_run_bit(launch *run, uint32_t bit, uint32_t changer)
{
    run->run_bits &= ~(UINT64_C(1) << bit);
    announce_change(run, DPU_MAX_LOCKS + bit, changer);
    if (bit < DPU_MAX_TASKLETS)
        end_spin(run, run->spinning & 1U << bit, changer);
}

/* Moves pc on. A tasklet that then proceeds has finished its event. */
static situ_status finish_event(launch *run, uint32_t id, bool jumps)
{
    sim_tasklet *tasklet = &run->dpu->tasklets[id];
    if (jumps && tasklet->event.target >= run->dpu->instruction_limit)
        return sim_explain_fault(run->dpu, tasklet, run->error);
    tasklet->pc = jumps ? tasklet->event.target : tasklet->pc + 1;
    proceed(run, id);
    return SITU_OK;
}

/* Gives the instruction's result, which is 0 unless the bit was already as wanted (or, when read, is set). */
static bool change_bit(launch *run, uint32_t id, dpu_opcode opcode, uint32_t bit)
{
    bool *locks = run->dpu->locks;
    bool was_set = opcode == DPU_ACQUIRE || opcode == DPU_RELEASE ? locks[bit] : run->run_bits >> bit & 1;
    if (opcode == DPU_ACQUIRE) {
        locks[bit] = true;
    } else if (opcode == DPU_RELEASE) {
        locks[bit] = false;
        announce_change(run, bit, id);
        return !was_set;
    } else if (opcode == DPU_CLR_RUN) {
        clear_run_bit(run, bit, id);
    } else if (opcode != DPU_READ_RUN && !was_set) {
        start_tasklet(run, bit, opcode == DPU_BOOT);
    }
    return was_set;
}

static situ_status perform_bit_operation(launch *run, uint32_t id)
{
    sim_tasklet *tasklet = &run->dpu->tasklets[id];
    const sim_operation *event = &tasklet->event;
    sim_outcome outcome = {.a = tasklet->registers[event->ra], .previous_tested = tasklet->last_result};
    uint32_t sum = outcome.a + event->immediate;
    bool is_lock = event->opcode == DPU_ACQUIRE || event->opcode == DPU_RELEASE;
    uint32_t bit = (sum ^ sum >> 8) % (is_lock ? DPU_MAX_LOCKS : RUN_BITS);
    const dpu_chip *chip = run->dpu->model->chip;
    if (event->opcode == DPU_ACQUIRE &&
        bit >= chip->locks) /* the vendor's start-up code releases one too many */
        return sim_fault(run->dpu, tasklet, run->error,
                         "lock %" PRIu32 " is past the %" PRIu32 " of a %s chip", bit, chip->locks,
                         chip->name);
    tasklet->last_result = outcome.result = change_bit(run, id, event->opcode, bit);
    bool waits = event->opcode == DPU_ACQUIRE || event->opcode == DPU_BOOT || event->opcode == DPU_RESUME;
    if (waits && outcome.result && event->condition == DPU_IF_NZ && event->target == tasklet->pc &&
        (run->run_bits >> id & 1)) {
        run->spinning |= 1U << id;
        run->spins[id] = (spin){present_turn(run, id), is_lock ? bit : DPU_MAX_LOCKS + bit};
        return SITU_OK;
    }
    return finish_event(run, id, sim_holds(event->condition, &outcome));
}

/* The instructions that have issued by now: without those that ran ahead, and with those that spin. */
static uint64_t issued_instructions(const launch *run)
{
    uint64_t count = run->work.instructions;
    for (unsigned slot = run->first_turn; slot != run->end_turn; slot++)
        count -= ((run->turns[slot % QUEUE_SLOTS] >> ID_BITS) - run->round) >> FRACTION_BITS;
    for (uint32_t rest = run->spinning; rest; rest &= rest - 1)
        count += (run->round - (run->spins[__builtin_ctz(rest)].last_try >> ID_BITS)) >> FRACTION_BITS;
    return count;
}

static uint64_t counted_in_launch(const launch *run)
{
    if (run->dpu->count_mode == SIM_COUNT_NOTHING)
        return 0;
    return run->dpu->count_mode == SIM_COUNT_CYCLES ? run->now >> FRACTION_BITS : issued_instructions(run);
}

static situ_status perform_time(launch *run, uint32_t id)
{
    sim_dpu *dpu = run->dpu;
    sim_tasklet *tasklet = &dpu->tasklets[id];
    const sim_operation *event = &tasklet->event;
    uint64_t counter = dpu->count_base + counted_in_launch(run);
    if (event->opcode == DPU_TIME_CFG) {
        uint32_t setting = tasklet->registers[event->rb];
        uint32_t mode = setting >> 1 & 3;
        dpu->count_mode = mode ? mode - 1 : dpu->count_mode;
        dpu->count_base = (setting & 1 ? 0 : counter) - counted_in_launch(run);
    }
    sim_deliver(&tasklet->registers[event->rc], event->extension, (uint32_t)(counter >> 4));
    return finish_event(run, id, event->condition == DPU_IF_TRUE);
}

static situ_status fail_dma(const launch *run, const transfer *dma, dpu_memory near)
{
    bool far = (uint64_t)dma->mram_address + dma->size_bytes > DPU_MRAM_BYTES;
    return sim_fault(run->dpu, &run->dpu->tasklets[dma->id], run->error,
                     "the DMA of %" PRIu32 " bytes at 0x%" PRIx32 " is outside %s", dma->size_bytes,
                     far ? dma->mram_address : dma->near_address, dpu_memory_name(far ? DPU_MRAM : near));
}

SIM_INLINE situ_status begin_dma(launch *run, uint32_t id)
{
    sim_dpu *dpu = run->dpu;
    const sim_tasklet *tasklet = &dpu->tasklets[id];
    transfer *dma = &run->transfers[run->end_transfer % QUEUE_SLOTS];
    dma->near_address = tasklet->registers[tasklet->event.ra] & 0xfffff8;
    dma->mram_address = tasklet->registers[tasklet->event.rb] & ~7U;
    dma->size_bytes = dma_bytes(tasklet);
    dma->id = id;
    bool fills_iram = tasklet->event.opcode == DPU_LDMAI;
    uint32_t near_bytes = fills_iram ? dpu->instruction_limit * DPU_INSTRUCTION_BYTES : dpu->wram_bytes;
    if (dma->near_address + dma->size_bytes > near_bytes ||
        dma->mram_address > DPU_MRAM_BYTES - dma->size_bytes)
        return fail_dma(run, dma, fills_iram ? DPU_IRAM : DPU_WRAM);
    __builtin_prefetch(dpu->mram + dma->mram_address);
    uint64_t start = run->now > run->engine_free ? run->now : run->engine_free;
    run->engine_free = start + run->dma_setup + (run->dma_per_kilobyte * dma->size_bytes / 1024);
    dma->end = run->engine_free + run->dma_return;
    if (run->profiled)
        sim_profile_add(dpu, tasklet->pc,
                        (sim_work){0, 1, dma->size_bytes, share_of(run, dma->end - run->now)});
    run->end_transfer++;
    run->ready_count--;
    run->work.dma_count++;
    run->work.dma_bytes += dma->size_bytes;
    return SITU_OK;
}

/* Most DMAs are of a few words, for which calling memcpy costs more than the copy. */
SIM_INLINE void copy_words(uint8_t *to, const uint8_t *from, uint32_t size_bytes)
{
    if (size_bytes == 8) {
        memcpy(to, from, 8);
    } else if (size_bytes <= 32) {
        memcpy(to, from, 16);
        memcpy(to + size_bytes - 16, from + size_bytes - 16, 16);
    } else {
        memcpy(to, from, size_bytes);
    }
}

/* Gives the tasklet, which is ready again. */
SIM_INLINE uint32_t end_dma(launch *run)
{
    sim_dpu *dpu = run->dpu;
    const transfer *dma = &run->transfers[run->first_transfer++ % QUEUE_SLOTS];
    sim_tasklet *tasklet = &dpu->tasklets[dma->id];
    uint8_t *far = dpu->mram + dma->mram_address;
    if (tasklet->event.opcode == DPU_LDMA)
        copy_words(dpu->wram + dma->near_address, far, dma->size_bytes);
    else if (tasklet->event.opcode == DPU_SDMA)
        copy_words(far, dpu->wram + dma->near_address, dma->size_bytes);
    else
        sim_dpu_write(dpu, DPU_IRAM, dma->near_address, far, dma->size_bytes);
    tasklet->pc += tasklet->has_event; /* which a boot meanwhile has cancelled */
    run->ready_count++;
    return dma->id;
}

static situ_status perform_event(launch *run, uint32_t id)
{
    const sim_tasklet *tasklet = &run->dpu->tasklets[id];
    switch (tasklet->event.unknown ? SIM_ILLEGAL : tasklet->event.opcode) {
    case DPU_ACQUIRE:
    case DPU_RELEASE:
    case DPU_BOOT:
    case DPU_RESUME:
    case DPU_CLR_RUN:
    case DPU_READ_RUN:
        return perform_bit_operation(run, id);
    case DPU_STOP:
        clear_run_bit(run, id, id);
        return finish_event(run, id, tasklet->event.condition == DPU_IF_TRUE);
    case DPU_TIME:
    case DPU_TIME_CFG:
        return perform_time(run, id);
    default:
        return sim_explain_fault(run->dpu, tasklet, run->error);
    }
}

static situ_status check_limits(launch *run)
{
    const sim_options *options = &run->dpu->model->options;
    const sim_tasklet *tasklet = &run->dpu->tasklets[run->live ? __builtin_ctz(run->live) : 0];
    uint64_t cycles = run->now >> FRACTION_BITS;
    if (options->interrupted && *options->interrupted)
        return sim_fault(run->dpu, tasklet, run->error, "interrupted after %" PRIu64 " cycles", cycles);
    if (options->cycle_limit && cycles > options->cycle_limit)
        return sim_fault(run->dpu, tasklet, run->error, "still running at the limit of %" PRIu64 " cycles",
                         options->cycle_limit);
    bool limit_is_near = options->cycle_limit && options->cycle_limit - cycles < CHECK_CYCLES;
    run->next_check = (limit_is_near ? options->cycle_limit + 1 : cycles + CHECK_CYCLES) << FRACTION_BITS;
    return SITU_OK;
}

static situ_status fail_deadlock(const launch *run)
{
    unsigned id = (unsigned)__builtin_ctz(run->spinning);
    unsigned bit = run->spins[id].bit;
    return sim_fault(run->dpu, &run->dpu->tasklets[id], run->error,
                     "deadlock: it waits for %s %u%s, and no other tasklet can go on",
                     bit < DPU_MAX_LOCKS ? "lock" : "tasklet", bit % DPU_MAX_LOCKS,
                     bit < DPU_MAX_LOCKS ? "" : " to stop");
}

#define RECIPROCALS_4(n)                                                                                  \
    (1 << RECIPROCAL_BITS) / (n), (1 << RECIPROCAL_BITS) / ((n) + 1), (1 << RECIPROCAL_BITS) / ((n) + 2), \
        (1 << RECIPROCAL_BITS) / ((n) + 3)
#define RECIPROCALS_16(n) \
    RECIPROCALS_4(n), RECIPROCALS_4((n) + 4), RECIPROCALS_4((n) + 8), RECIPROCALS_4((n) + 12)

static situ_status run_events(launch *run)
{
    static const uint32_t reciprocals[] = {0, RECIPROCALS_16(1), RECIPROCALS_16(17), RECIPROCALS_16(33),
                                           RECIPROCALS_16(49)};
    while (run->first_turn != run->end_turn || run->first_transfer != run->end_transfer) {
        uint64_t period = round_cycles(run);
        turn next = run->turns[run->first_turn % QUEUE_SLOTS];
        uint64_t due = run->first_turn == run->end_turn
                           ? UINT64_MAX
                           : run->now + (((next >> ID_BITS) - run->round) * period);
        uint64_t dma_end = run->first_transfer == run->end_transfer
                               ? UINT64_MAX
                               : run->transfers[run->first_transfer % QUEUE_SLOTS].end;
        if (dma_end < due) {
            run->round += (dma_end - run->now) * reciprocals[period] >> RECIPROCAL_BITS;
            run->now = dma_end;
            proceed(run, end_dma(run));
            continue;
        }
        run->round = next >> ID_BITS;
        run->now = due;
        run->first_turn++;
        if (run->now >= run->next_check)
            SITU_TRY(check_limits(run));
        uint32_t id = next % QUEUE_SLOTS;
        const sim_tasklet *tasklet = &run->dpu->tasklets[id];
        if (!tasklet->has_event)
            proceed(run, id);
        else
            SITU_TRY(is_dma(&tasklet->event) ? begin_dma(run, id) : perform_event(run, id));
    }
    return run->spinning ? fail_deadlock(run) : SITU_OK;
}

static uint64_t to_fixed_point(double cycles)
{
    return (uint64_t)llround(cycles * (1 << FRACTION_BITS));
}

situ_status sim_dpu_run(sim_dpu *dpu, situ_error *error)
{
    const sim_model *model = dpu->model;
    launch run = {
        .dpu = dpu,
        .error = error,
        .pipeline_cycles = (uint32_t)model->timing.pipeline_cycles,
        .dma_setup = to_fixed_point(model->timing.dma_setup_cycles),
        .dma_per_kilobyte = to_fixed_point(model->timing.dma_cycles_per_byte * 1024),
        .dma_return = to_fixed_point(model->timing.dma_return_cycles),
        .lockstep = model->options.lockstep || model->options.observer,
        .profiled = model->options.profiler != NULL,
    };
    dpu->booted = 0;
    start_tasklet(&run, 0, true);
    situ_status status = run_events(&run);
    dpu->count_base += counted_in_launch(&run);
    dpu->work = run.work;
    dpu->work.cycles = (run.now + to_fixed_point(0.5)) >> FRACTION_BITS;
    if (run.profiled)
        sim_profile_flush(dpu, &dpu->work);
    dpu->faulted = status != SITU_OK;
    if (dpu->faulted)
        memset(dpu->locks, 0, sizeof dpu->locks);
    return status;
}
