#include "runtime/offload/verdict.h"

#include <inttypes.h>

#include "base/clock.h"
#include "base/text.h"
#include "runtime/offload/blame.h"
#include "runtime/offload/loop_words.h"
#include "runtime/offload/outcome_notes.h"
#include "runtime/offload/remedies.h"

/* The summary names a cause of at least that many bytes, if all such causes have that share of the run's. */
enum { MANY_BYTES = 1000000, LEAST_SHARE_DIVISOR = 10 };

/* Round trips that bring less than this each are a worse cost than their bytes. */
enum { BYTES_PER_ROUND_TRIP = 100000 };

enum { LOCK_WAIT_NANOS = 200000000 };

static void report(const situ_session *session, const blamed *cause)
{
    words place = cause->loop ? words_of_loop(cause->loop) : words_of_place(cause->place);
    words reason, remedy;
    if (cause->loop) {
        outcome_notes_join(blame_note_of(cause->loop), &reason, &remedy);
    } else {
        text_format(reason.text, sizeof reason.text, "a call of %s", cause->call);
        text_format(remedy.text, sizeof remedy.text, "%s", remedy_for_call(cause->call));
    }
    recorder_blame(session->recorder, &(recorded_nest){.place = place.text,
                                                       .reason = reason.text,
                                                       .remedy = remedy.text,
                                                       .bytes_moved = cause->bytes});
}

/* Among the causes inside that loop, or with NULL among those inside none. */
static const blamed *find_largest(const blame_list *causes, const offered_loop *outer)
{
    const blamed *largest = NULL;
    VECTOR_EACH (cause, causes) {
        if (cause->outer == outer && (!largest || cause->bytes > largest->bytes))
            largest = cause;
    }
    return largest;
}

static words describe_stay(const offered_loop *loop)
{
    words out;
    text_format(out.text, sizeof out.text, "the %s at %s stayed on the host: %s", loop_noun(loop),
                words_of_place(loop_place(loop)).text, blame_note_of(loop)->obstacles.items->reason);
    return out;
}

static const char *hint_for(const situ_session *session)
{
    return session->options.offload.explained_path ? "" : "; 'situ explain' has remedies";
}

static verdict describe(const situ_session *session, const blame_list *causes, const blamed *cause,
                        bool by_round_trips)
{
    verdict out;
    words amount;
    if (by_round_trips)
        text_format(amount.text, sizeof amount.text, "%" PRIu64 " round trips were made for scattered reads",
                    cause->round_trips);
    else
        text_format(amount.text, sizeof amount.text, "%s crossed", words_of_bytes(cause->bytes).text);
    const char *hint = hint_for(session);
    if (!cause->loop) {
        text_format(out.text, sizeof out.text, "%s because %s calls %s on the host%s", amount.text,
                    words_of_place(cause->place).text, cause->call, hint);
        return out;
    }
    const blamed *inner = find_largest(causes, cause->loop);
    bool names_inner = inner && inner->bytes > cause->bytes / 2;
    text_format(out.text, sizeof out.text, "%s because %s%s%s%s", amount.text,
                describe_stay(cause->loop).text, names_inner ? "; inside it, " : "",
                names_inner ? describe_stay(inner->loop).text : "", hint);
    return out;
}

static const blamed *find_most_waiting(const blame_list *causes)
{
    const blamed *most = NULL;
    VECTOR_EACH (cause, causes) {
        if (!cause->outer && cause->bytes / BYTES_PER_ROUND_TRIP < cause->round_trips &&
            (!most || cause->round_trips > most->round_trips))
            most = cause;
    }
    return most;
}

static uint64_t departures_of(const offered_loop *loop)
{
    return loop ? loop->notes[OUTCOME_DEVICES].count : 0;
}

static const offered_loop *find_most_sent(const offloader *owner)
{
    const offered_loop *most = NULL;
    VECTOR_EACH (method, &owner->methods) {
        for (size_t i = 0; i < (*method)->loop_count; i++)
            most = departures_of(&(*method)->loops[i]) > departures_of(most) ? &(*method)->loops[i] : most;
    }
    return most;
}

/* They are due to the host's reads, or to a loop that is entered often. It is empty if they are few. */
static verdict describe_round_trips(const situ_session *session, const blame_list *causes)
{
    verdict out = {""};
    const blamed *reader = find_most_waiting(causes);
    const offered_loop *sent = session->offloader ? find_most_sent(session->offloader) : NULL;
    uint64_t all = counter_get(&session->counters, COUNTER_ROUND_TRIPS);
    uint64_t reads = reader ? reader->round_trips : 0, departures = departures_of(sent);
    uint64_t most = reads > departures ? reads : departures;
    if (most < BLAME_MANY_ROUND_TRIPS || most < all / LEAST_SHARE_DIVISOR)
        return out;
    if (reader && reads == most)
        return describe(session, causes, reader, true);
    text_format(out.text, sizeof out.text,
                "at least %" PRIu64
                " round trips were made because the %s at %s went to its data that often, "
                "and no loop around it did%s",
                departures, loop_noun(sent), words_of_place(loop_place(sent)).text, hint_for(session));
    return out;
}

verdict verdict_reach(situ_session *session)
{
    verdict out = {""};
    struct timespec deadline = clock_deadline(LOCK_WAIT_NANOS);
    bool is_remote = session->facts.is_remote;
    if ((!traffic_sources(session) && !is_remote) || pthread_mutex_timedlock(&session->lock, &deadline) != 0)
        return out;
    blame_list causes = {0};
    blame_find(session, &causes);
    uint64_t blamed_bytes = 0;
    VECTOR_EACH (cause, &causes) {
        if (cause->outer)
            continue;
        blamed_bytes += cause->bytes;
        report(session, cause);
    }
    const blamed *largest = find_largest(&causes, NULL);
    if (is_remote)
        out = describe_round_trips(session, &causes);
    if (!*out.text && largest && largest->bytes >= MANY_BYTES &&
        blamed_bytes >= traffic_all_bytes(session) / LEAST_SHARE_DIVISOR)
        out = describe(session, &causes, largest, false);
    session_unlock(session);
    vector_release(&causes);
    return out;
}
