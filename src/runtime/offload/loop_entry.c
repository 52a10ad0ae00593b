/*
 * The agent puts a call before each loop that may use a resident array, and that call offers the loop to the
 * devices. They run as many outer iterations as they can, and the loop's variables are moved past those. The
 * original loop then does the rest: usually nothing, and everything if the offer was refused. So a refusal is
 * never an error, and is only noted with its reason.
 *
 * An attempt lifts the loop's bytecode to a nest (once), binds the nest to this entry's values (frame.c), and
 * decides and runs it (attempt_run.c). If the devices ended only because they had reached a limit on their
 * work, another attempt follows. What cannot run as a nest may still go as a general loop
 * (general_attempt.c). So does a nest that keeps stopping for exceptions which the loop itself catches.
 *
 * An offer takes time too, so each one tells the agent how many entries of the loop to pass over. A loop that
 * can never run on the devices is not offered again, and one that keeps staying on the host is offered ever
 * less often.
 */
#include "runtime/offload/loop_entry.h"

#include <math.h>

#include "runtime/offload/attempt_run.h"
#include "runtime/offload/decoding_notes.h"
#include "runtime/offload/general_attempt.h"
#include "runtime/offload/joining.h"
#include "runtime/offload/outcome_notes.h"

/* A class that a loop uses may be initialised by its first run. */
enum { MOST_LIFTS = 3, MOST_CAUGHT_STOPS = 2 };

/* A loop that keeps staying is offered ever less often, until the offers take a fiftieth of its time. */
enum { FREE_REFUSALS = 32, REFUSALS_PER_SKIP = 4, OFFERS_PER_RUN = 50, MOST_SKIPS = 1 << 20, SKIP_ALL = -1 };
static const double offer_seconds = 30e-6;

static bool touches_resident_array(const nest_frame *frame)
{
    for (size_t i = 0; i < frame->source->arrays.count; i++) {
        if (frame->source->arrays.items[i].is_resident || (frame->arrays && frame->arrays[i].resident))
            return true;
    }
    return false;
}

static bool is_awaited(const offered_loop *loop)
{
    for (size_t i = 0; i < loop->method->region_count; i++) {
        const map_region *region = &loop->method->regions[i];
        if (region->link.consumer == loop_number(loop) &&
            (region->device_copy.resident || region->is_produced))
            return true;
    }
    return false;
}

static situ_status lift(offered_loop *loop, situ_error *error)
{
    if (loop->is_no_nest)
        return situ_fail(error, SITU_UNSUPPORTED, "it is not a numeric nest");
    situ_status status = loop->whole.source ? SITU_OK : loop_lift(loop, &loop->whole.source, error);
    if (status == SITU_UNSUPPORTED)
        loop->is_no_nest = ++loop->failed_lifts >= MOST_LIFTS;
    return status;
}

static bool has_handler(const offered_loop *loop)
{
    const java_method *code = loop->method->code;
    for (const java_handler *handler = code->handlers; handler < code->handlers + code->handler_count;
         handler++)
        if (handler->target >= loop->bytecode.start && handler->target < loop->bytecode.end)
            return true;
    return false;
}

/* A kernel cannot stop just before a broken chunk, as a worker does. */
static bool may_catch_broken_chunk(const attempt *self)
{
    const nest_frame *frame = &self->frame;
    bool is_decoded = false;
    for (size_t i = 0; frame->arrays && i < frame->source->arrays.count; i++)
        is_decoded |= frame->arrays[i].resident && operand_store(&frame->arrays[i])->files.description;
    return is_decoded && has_handler(self->loop) && !kernel_devices_are_dpus(attempt_owner(self)->devices);
}

static situ_status try_loop(attempt *self)
{
    offered_loop *loop = self->loop;
    situ_error *error = self->frame.user->error;
    if (loop_is_stream(loop)) {
        loop->is_no_nest = true;
        return situ_fail(error, SITU_UNSUPPORTED, "it calls the lambdas of a stream");
    }
    if (loop->caught_stops > MOST_CAUGHT_STOPS && general_attempt_is_possible(self))
        return situ_fail(error, SITU_UNSUPPORTED, "it keeps catching exceptions");
    SITU_TRY(lift(loop, error));
    self->frame.source = loop->whole.source;
    self->touches_no_array = !touches_resident_array(&self->frame) && !is_awaited(loop);
    if (attempt_owner(self)->session->options.offload.mode == OFFLOAD_NEVER) {
        loop->is_hopeless = true;
        self->outcome = OUTCOME_HOST;
        snprintf(self->reason, sizeof self->reason, "--offload never");
        return SITU_OK;
    }
    if (!self->touches_no_array) {
        SITU_TRY(nest_frame_bind(&self->frame));
        joining_adopt(self);
    }
    if (may_catch_broken_chunk(self))
        return situ_fail(error, SITU_UNSUPPORTED, "it catches exceptions, and may come to a broken chunk");
    if (touches_resident_array(&self->frame))
        return attempt_run(self);
    loop->is_hopeless = true;
    return situ_fail(error, SITU_UNSUPPORTED, "it touches no resident array");
}

static void set_skips(const attempt *self, const loop_offer *offer, const offered_loop *loop, jint skips)
{
    JNIEnv *env = self->frame.user->env;
    (*env)->SetIntArrayRegion(env, offer->skips, (jsize)loop_number(loop), 1,
                              &(jint){loop->is_hopeless ? SKIP_ALL : skips});
}

/* No model knows where a search will end, so `auto` learns it. Only that mode has a cost on the devices. */
static jint skips_after_run(const attempt *self)
{
    enum { FREE_EARLY_STOPS = 2, MOST_DOUBLINGS = 10 };
    offered_loop *loop = self->loop;
    bool was_wasted =
        self->completed_share < 1 && self->completed_share * self->on_host.seconds < self->on_devices.seconds;
    loop->refusals = 0;
    loop->early_stops = was_wasted ? loop->early_stops + (loop->early_stops < MOST_DOUBLINGS) : 0;
    return loop->early_stops > FREE_EARLY_STOPS ? 1 << loop->early_stops : 0;
}

static jint back_off(const attempt *self)
{
    offered_loop *loop = self->loop;
    if (self->outcome <= OUTCOME_SPLIT)
        return skips_after_run(self);
    if (self->facts && !self->facts->iterations && loop->notes[OUTCOME_DEVICES].count)
        return 0;
    double enough = fmin(OFFERS_PER_RUN * offer_seconds / fmax(self->on_host.seconds, 1e-9), MOST_SKIPS);
    double earned = loop->refusals < FREE_REFUSALS ? 0 : loop->refusals / (double)REFUSALS_PER_SKIP;
    jint skips = (jint)fmin(enough, earned);
    if (loop->refusals < INT32_MAX)
        loop->refusals += (uint32_t)skips + 1;
    return skips;
}

static void tell_agent(const attempt *self, const loop_offer *offer, const general_verdict *general)
{
    offered_loop *loop = self->loop;
    const offered_method *method = loop->method;
    JNIEnv *env = self->frame.user->env;
    bool is_settled = general->skips || general->is_repeated || general->is_pending;
    bool may_go_on =
        self->outcome == OUTCOME_DEVICES && self->facts && self->completed_share < 1 && has_handler(loop);
    loop->caught_stops += may_go_on && loop->caught_stops <= MOST_CAUGHT_STOPS;
    set_skips(self, offer, loop, is_settled ? general->skips : back_off(self));
    (*env)->SetBooleanArrayRegion(env, offer->repeated, (jsize)loop_number(loop), 1,
                                  &(jboolean){general->is_repeated || may_go_on});
    bool holds_inner = self->outcome == OUTCOME_HOST;
    for (const offered_loop *inner = loop + 1;
         holds_inner != loop->holds_inner && inner < method->loops + method->loop_count &&
         inner->bytecode.start < loop->bytecode.end;
         inner++)
        set_skips(self, offer, inner, holds_inner ? SKIP_ALL : 0);
    loop->holds_inner = holds_inner;
    for (size_t i = 0; i < method->region_count; i++) {
        uint32_t consumer = method->regions[i].link.consumer;
        (*env)->SetBooleanArrayRegion(env, offer->awaited, (jsize)consumer, 1,
                                      &(jboolean){is_awaited(&method->loops[consumer])});
    }
}

static void add_to_totals(const attempt *self)
{
    offloader *owner = attempt_owner(self);
    session_lock(owner->session);
    owner->nests.count++;
    owner->nests.host_seconds += self->on_host.seconds;
    owner->nests.host_bytes += self->on_host.bytes;
    owner->nests.moved_bytes += self->on_devices.bytes;
    session_unlock(owner->session);
}

/* Workers take their locks in another order, so the frame must let go of its arrays. */
static situ_status try_general(attempt *self, const loop_offer *offer, general_verdict *out)
{
    offered_loop *loop = self->loop;
    if (self->outcome != OUTCOME_UNABLE || loop->is_hopeless || (self->facts && !self->facts->iterations))
        return SITU_OK;
    nest_frame_release(&self->frame);
    self->frame = (nest_frame){self->frame.user, self->frame.java, .bits = offer->bits,
                               .references = offer->references};
    self->facts = NULL;
    SITU_TRY(general_attempt_make(self, offer->distance, out));
    loop->is_hopeless = out->is_hopeless && loop->is_no_nest;
    return SITU_OK;
}

static situ_status make_attempt(attempt *self, const loop_offer *offer)
{
    const host_thread *user = self->frame.user;
    offered_loop *decoding_before = decoding_notes_begin(self);
    outcome_notes_begin(self);
    situ_status status = try_loop(self);
    if (status == SITU_UNSUPPORTED) {
        self->outcome = OUTCOME_UNABLE;
        snprintf(self->reason, sizeof self->reason, "%.*s", REASON_BYTES - 1, user->error->message);
        status = SITU_OK;
    }
    if (status == SITU_OK)
        status = joining_settle(self);
    general_verdict general = {0};
    if (status == SITU_OK && self->outcome <= OUTCOME_SPLIT)
        add_to_totals(self);
    if (status == SITU_OK)
        status = try_general(self, offer, &general);
    if (status == SITU_OK && !general.is_pending)
        outcome_notes_take(self);
    if (status == SITU_OK)
        tell_agent(self, offer, &general);
    decoding_notes_end(self, decoding_before);
    nest_frame_release(&self->frame);
    return status == SITU_OK ? host_thread_check(user) : status;
}

situ_status loop_entry_offer(const host_thread *user, offered_loop *loop, const loop_offer *offer)
{
    const nest_frame unbound = {user, &loop->method->owner->java, .bits = offer->bits,
                                .references = offer->references};
    attempt self = {.loop = loop, .frame = unbound};
    SITU_TRY(make_attempt(&self, offer));
    while (self.is_unfinished) {
        self = (attempt){.loop = loop,
                         .frame = unbound,
                         .is_resumed = true,
                         .earlier_iterations = self.earlier_iterations};
        SITU_TRY(make_attempt(&self, offer));
    }
    return SITU_OK;
}
