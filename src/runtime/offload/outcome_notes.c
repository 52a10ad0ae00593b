#include "runtime/offload/outcome_notes.h"

#include <inttypes.h>
#include <string.h>

#include "base/text.h"
#include "report/recorder.h"
#include "runtime/offload/further_obstacles.h"
#include "runtime/offload/remedies.h"

void outcome_notes_begin(attempt *self)
{
    self->bytes_before = traffic_uncached_bytes(attempt_owner(self)->session);
}

void outcome_notes_add_obstacle(attempt *self, const char *remedy, const char *format, ...)
{
    obstacle added = {.remedy = remedy};
    va_list arguments;
    va_start(arguments, format);
    text_format_list(added.reason, sizeof added.reason, format, arguments);
    va_end(arguments);
    for (size_t i = 0; i < self->obstacle_count; i++) {
        if (strcmp(self->obstacles[i].reason, added.reason) == 0)
            return;
    }
    if (self->obstacle_count < MOST_OBSTACLES)
        self->obstacles[self->obstacle_count++] = added;
}

static const char *use_of(const array_facts *known)
{
    if (known->is_summed)
        return "adds into";
    return !known->is_written ? "reads" : known->is_read ? "updates" : "writes";
}

static void print_sizes(const attempt *self, FILE *out)
{
    const nest_facts *facts = self->facts;
    fprintf(out, "%" PRId64 " iteration%s", facts->iterations, facts->iterations == 1 ? "" : "s");
    for (size_t i = 0; i < facts->nest->arrays.count; i++) {
        if (facts->arrays[i].is_read || facts->arrays[i].is_written) {
            fprintf(out, "; %s ", use_of(&facts->arrays[i]));
            operand_print(&self->frame.arrays[i], out);
        }
    }
}

static void print_reason(const attempt *self, FILE *out)
{
    fputs(self->reason, out);
    if (self->outcome > OUTCOME_SPLIT || !self->facts)
        return;
    const nest_facts *facts =
        self->outcome == OUTCOME_SPLIT ? self->loop->on_devices.plan.facts : self->facts;
    if (self->step_count)
        fputs("; in phases, which go along the rows and keep a partial result for each cell", out);
    else if (facts->serial_reason)
        fprintf(out, "; serial, since %s", facts->serial_reason);
    else
        fprintf(out, "; parallel, in %zu range%s on %zu device%s", self->range_count,
                self->range_count == 1 ? "" : "s", self->device_count, self->device_count == 1 ? "" : "s");
    if (self->completed_share < 1)
        fputs("; the host took over where it left the loop early", out);
}

/* NULL if memory ran out. */
static char *text_of(const attempt *self, void print(const attempt *, FILE *))
{
    char *text = NULL;
    size_t size_bytes;
    FILE *out = open_memstream(&text, &size_bytes);
    if (out) {
        print(self, out);
        fclose(out);
    }
    return text;
}

static void report_kernels(const attempt *self, recorder *events, const char *place)
{
    const nest_plan *plan =
        self->outcome == OUTCOME_SPLIT ? &self->loop->on_devices.plan : &self->loop->whole.plan;
    for (const planned_pass *pass = plan->passes; pass < plan->passes + KERNEL_MODE_COUNT; pass++)
        if (pass->kernel && pass->kernel->symbol)
            recorder_kernel(events, pass->kernel->symbol, place);
}

static void append(words *all, const char *part)
{
    size_t length = strlen(all->text);
    if (part && !strstr(all->text, part))
        text_format(all->text + length, sizeof all->text - length, "%s%s", length ? ". " : "", part);
}

void outcome_notes_join(const loop_note *note, words *reasons, words *remedies)
{
    *reasons->text = *remedies->text = 0;
    VECTOR_EACH (noted, &note->obstacles) {
        append(reasons, noted->reason);
        append(remedies, noted->remedy);
    }
}

/* A note that is being rewritten. */
typedef struct {
    const attempt *from;
    loop_note *note;
} draft_note;

static void keep(const draft_note *draft, const char *reason, const char *remedy)
{
    VECTOR_EACH (known, &draft->note->obstacles) {
        if (strcmp(known->reason, reason) == 0)
            return;
    }
    if (!remedy && draft->from->outcome > OUTCOME_SPLIT)
        remedy = remedy_for_reason(attempt_owner(draft->from)->session, reason);
    noted_obstacle kept = {*reason ? strdup(reason) : NULL, remedy};
    if (kept.reason && !vector_push(&draft->note->obstacles, kept))
        free(kept.reason);
}

static void keep_further(void *draft, const char *reason)
{
    keep(draft, reason, NULL);
}

/* The search may load classes, so a run that only has a summary goes without. */
static bool wants_further_obstacles(const attempt *self)
{
    const situ_session *session = attempt_owner(self)->session;
    return (session->recorder || session->options.offload.explained_path) &&
           self->outcome == OUTCOME_UNABLE && !self->loop->whole.source && !loop_is_stream(self->loop) &&
           remedy_is_limited_to_nests(session);
}

static bool is_trivial(const attempt *self)
{
    return self->facts && !self->facts->iterations;
}

static void rewrite(const attempt *self, loop_note *note)
{
    VECTOR_EACH (old, &note->obstacles)
        free(old->reason);
    note->obstacles.count = 0;
    free(note->sizes);
    note->sizes = *self->sizes ? strdup(self->sizes) : self->facts ? text_of(self, print_sizes) : NULL;
    note->work = self->on_host.seconds;
    note->is_trivial = is_trivial(self);
    draft_note draft = {self, note};
    char *reason = text_of(self, print_reason);
    keep(&draft, reason ? reason : "", NULL);
    free(reason);
    for (size_t i = 0; i < self->obstacle_count; i++)
        keep(&draft, self->obstacles[i].reason, self->obstacles[i].remedy);
    if (wants_further_obstacles(self))
        further_obstacles_find(self->loop, keep_further, &draft);
    if (!note->obstacles.count)
        keep(&draft, self->outcome <= OUTCOME_SPLIT ? "it can run there" : "no reason is known", NULL);
}

/* An obstacle may pass, as that of a class which is not initialised yet does, so the latest one counts. */
static bool is_more_telling(const attempt *self, const loop_note *note)
{
    if (!note->obstacles.count || is_trivial(self))
        return !note->obstacles.count;
    if (self->outcome != OUTCOME_UNABLE)
        return self->on_host.seconds > note->work;
    return strcmp(*self->reason ? self->reason : self->obstacles->reason, note->obstacles.items->reason) != 0;
}

static bool is_shown(const attempt *self)
{
    const situ_session *session = attempt_owner(self)->session;
    return (session->recorder || session->options.summary || session->options.offload.explained_path) &&
           !self->touches_no_array && strcmp(self->reason, "it touches no resident array") != 0;
}

static void report(const attempt *self, const loop_note *note, uint64_t bytes, recorder *events)
{
    words place = words_of_loop(self->loop), reasons, remedies;
    outcome_notes_join(note, &reasons, &remedies);
    recorder_nest(events, &(recorded_nest){place.text, self->outcome <= OUTCOME_SPLIT, reasons.text,
                                           (uint64_t)self->on_host.bytes, (uint64_t)self->on_devices.bytes,
                                           remedies.text, bytes});
    if (self->outcome <= OUTCOME_SPLIT && self->facts)
        report_kernels(self, events, place.text);
}

/* The writes that a cache gives up before the loop starts are those of an earlier line. */
static uint64_t bytes_moved(const attempt *self)
{
    int64_t bytes = (int64_t)(traffic_uncached_bytes(attempt_owner(self)->session) - self->bytes_before);
    return self->outcome <= OUTCOME_SPLIT && bytes > 0 ? (uint64_t)bytes : 0;
}

void outcome_notes_take(const attempt *self)
{
    situ_session *session = attempt_owner(self)->session;
    loop_note *note = &self->loop->notes[self->outcome];
    uint64_t bytes = bytes_moved(self);
    if (loop_is_stream(self->loop) && self->outcome > OUTCOME_SPLIT)
        traffic_note_stream(session, self->loop);
    session_lock(session);
    note->count += !self->is_resumed || !note->count;
    note->bytes += bytes;
    if (is_shown(self) && is_more_telling(self, note))
        rewrite(self, note);
    if (is_shown(self) && session->recorder)
        report(self, note, bytes, session->recorder);
    session_unlock(session);
}

void outcome_notes_drop_refusal(offered_loop *loop)
{
    situ_session *session = loop->method->owner->session;
    loop_note *note = &loop->notes[OUTCOME_UNABLE];
    session_lock(session);
    if (note->count == 1 && !loop->notes[OUTCOME_DEVICES].count) {
        VECTOR_EACH (old, &note->obstacles)
            free(old->reason);
        note->obstacles.count = note->count = 0;
    }
    session_unlock(session);
}
