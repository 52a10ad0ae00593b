/*
 * Each sampled stack (runtime/core/traffic.h) is matched with the loops that stayed on the host. A frame is
 * in a loop if it has the loop's class and method, and one of its lines. The bytes go to the outermost such
 * loop.
 *
 * That loop may have stayed only because it prints a result now and then, while the bytes are due to one
 * inside it that could not go either. So the innermost loop with an obstacle of its own is named too.
 *
 * A stream's frame is at its terminal operation, so it is taken for the nearest stream that starts a few
 * lines above. A parallel stream's other threads have no such frame. There a lambda's line serves, or if
 * there is no lambda, the stream that last stayed.
 */
#include "runtime/offload/blame.h"

#include "base/text.h"
#include "bytecode/classfile/members.h"
#include "runtime/offload/loop_words.h"

enum { MOST_STREAM_LINES = 24 };

/* A call outside any loop that moved less is not worth a word. */
enum { LEAST_CALL_BYTES = 100000 };

/* What a stack is in, as far as it has been followed inwards. */
typedef struct {
    const offered_loop *outermost, *innermost;
    const offered_loop *stepping; /* one that offers the loops inside it, and is blamed only if none stayed */
} suspects;

const loop_note *blame_note_of(const offered_loop *loop)
{
    static const loop_outcome outcomes[] = {OUTCOME_UNABLE, OUTCOME_HOST, OUTCOME_INSIDE};
    for (size_t i = 0; i < sizeof outcomes / sizeof *outcomes; i++) {
        const loop_note *note = &loop->notes[outcomes[i]];
        if (note->obstacles.count && !note->is_trivial)
            return note;
    }
    return NULL;
}

static bool is_same_class(const char *one, const char *other)
{
    for (; *one && (*one == *other || (strchr("./", *one) && *other && strchr("./", *other))); one++)
        other++;
    return !*one && !*other;
}

static bool has_line(const offered_loop *loop, int32_t line)
{
    const java_method *code = loop->method->code;
    for (uint32_t offset = loop->bytecode.start; offset < loop->bytecode.end;
         offset = java_decode(code, offset).next) {
        if (java_method_line(code, offset) == line)
            return true;
    }
    return false;
}

static bool shares_obstacle(const offered_loop *outer, const offered_loop *inner)
{
    const char *reason = blame_note_of(inner)->obstacles.items->reason;
    return strcmp(blame_note_of(outer)->obstacles.items->reason, reason) == 0;
}

static void suspect(suspects *found, const offered_loop *loop)
{
    const loop_note *note = loop ? blame_note_of(loop) : NULL;
    if (!note)
        return;
    if (note == &loop->notes[OUTCOME_INSIDE])
        found->stepping = found->stepping ? found->stepping : loop;
    else if (!found->outermost)
        found->outermost = found->innermost = loop;
    else if (note == &loop->notes[OUTCOME_UNABLE] && !shares_obstacle(found->innermost, loop))
        found->innermost = loop;
}

/* Loops are in the order of their starts, so outer ones come first. */
static void suspect_loops(suspects *found, const offloader *owner, const program_place *place)
{
    VECTOR_EACH (item, &owner->methods) {
        const offered_method *method = *item;
        if (method->stream.class_name || strcmp(method->code->name, place->method_name) != 0 ||
            !is_same_class(method->code->owner->name, place->class_name))
            continue;
        for (const offered_loop *loop = method->loops; loop < method->loops + method->loop_count; loop++) {
            if (blame_note_of(loop) && has_line(loop, place->line))
                suspect(found, loop);
        }
    }
}

static bool is_lambda(const program_place *place)
{
    return text_starts_with(place->method_name, "lambda$");
}

/* A place may have several methods, one for each type of stream. */
static void suspect_stream(suspects *found, const offloader *owner, const program_place *place)
{
    int32_t nearest = INT32_MIN;
    const offered_loop *chosen = NULL;
    VECTOR_EACH (item, &owner->methods) {
        const program_place *start = &(*item)->stream;
        if (!start->class_name || !is_same_class(start->class_name, place->class_name) ||
            (!is_lambda(place) && strcmp(start->method_name, place->method_name) != 0) ||
            start->line > place->line || start->line < place->line - MOST_STREAM_LINES ||
            start->line < nearest)
            continue;
        chosen = start->line > nearest ? NULL : chosen;
        nearest = start->line;
        for (size_t i = 0; !chosen && i < (*item)->loop_count; i++)
            chosen = blame_note_of(&(*item)->loops[i]) ? &(*item)->loops[i] : NULL;
    }
    suspect(found, chosen);
}

static suspects find_suspects(const offloader *owner, const traffic_source *source)
{
    suspects found = {0};
    const program_place *outermost =
        source->frame_count ? &source->frames[source->frame_count - 1].place : NULL;
    if (source->is_stream_worker && outermost && is_lambda(outermost))
        suspect_stream(&found, owner, outermost);
    else if (source->is_stream_worker)
        suspect(&found, source->last_stream);
    for (size_t i = source->frame_count; i-- > 0;) {
        suspect_loops(&found, owner, &source->frames[i].place);
        if (source->frames[i].calls_stream)
            suspect_stream(&found, owner, &source->frames[i].place);
    }
    if (!found.outermost)
        found.outermost = found.innermost = found.stepping;
    return found;
}

static bool is_same_cause(const blamed *one, const blamed *other)
{
    if (one->loop || other->loop)
        return one->loop == other->loop && one->outer == other->outer;
    return one->place.line == other->place.line && strcmp(one->call, other->call) == 0 &&
           strcmp(one->place.method_name, other->place.method_name) == 0 &&
           strcmp(one->place.class_name, other->place.class_name) == 0;
}

static void add(blame_list *list, blamed cause)
{
    VECTOR_EACH (known, list) {
        if (is_same_cause(known, &cause)) {
            known->bytes += cause.bytes;
            known->round_trips += cause.round_trips;
            return;
        }
    }
    (void)vector_push(list, cause);
}

static void drop_small_calls(blame_list *list)
{
    size_t kept = 0;
    VECTOR_EACH (cause, list) {
        if (cause->loop || cause->bytes >= LEAST_CALL_BYTES || cause->round_trips >= BLAME_MANY_ROUND_TRIPS)
            list->items[kept++] = *cause;
    }
    list->count = kept;
}

void blame_find(const situ_session *session, blame_list *out)
{
    for (const traffic_source *source = traffic_sources(session); source; source = source->next) {
        uint64_t bytes = source->bytes, trips = source->round_trips;
        if (!bytes)
            continue;
        suspects found = session->offloader ? find_suspects(session->offloader, source) : (suspects){0};
        if (found.outermost)
            add(out, (blamed){.loop = found.outermost, .bytes = bytes, trips});
        else if (source->frame_count)
            add(out, (blamed){.place = source->frames->place, .call = source->call, .bytes = bytes, trips});
        if (found.innermost != found.outermost)
            add(out, (blamed){.loop = found.innermost, .outer = found.outermost, .bytes = bytes, trips});
    }
    drop_small_calls(out);
}
