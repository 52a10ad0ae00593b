#include "runtime/offload/verdict.h"

#include "base/clock.h"
#include "base/text.h"
#include "runtime/offload/blame.h"
#include "runtime/offload/loop_words.h"
#include "runtime/offload/outcome_notes.h"
#include "runtime/offload/remedies.h"

/* The summary names a cause of at least that many bytes, if all such causes have that share of the run's. */
enum { MANY_BYTES = 1000000, LEAST_SHARE_DIVISOR = 10 };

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

static verdict describe(const situ_session *session, const blame_list *causes, const blamed *cause)
{
    verdict out;
    words amount = words_of_bytes(cause->bytes);
    const char *hint = session->options.offload.explained_path ? "" : "; 'situ explain' has remedies";
    if (!cause->loop) {
        text_format(out.text, sizeof out.text, "%s crossed because %s calls %s on the host%s", amount.text,
                    words_of_place(cause->place).text, cause->call, hint);
        return out;
    }
    const blamed *inner = find_largest(causes, cause->loop);
    bool names_inner = inner && inner->bytes > cause->bytes / 2;
    text_format(out.text, sizeof out.text, "%s crossed because %s%s%s%s", amount.text,
                describe_stay(cause->loop).text, names_inner ? "; inside it, " : "",
                names_inner ? describe_stay(inner->loop).text : "", hint);
    return out;
}

verdict verdict_reach(situ_session *session)
{
    verdict out = {""};
    struct timespec deadline = clock_deadline(LOCK_WAIT_NANOS);
    if (!traffic_sources(session) || pthread_mutex_timedlock(&session->lock, &deadline) != 0)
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
    if (largest && largest->bytes >= MANY_BYTES &&
        blamed_bytes >= traffic_all_bytes(session) / LEAST_SHARE_DIVISOR)
        out = describe(session, &causes, largest);
    session_unlock(session);
    vector_release(&causes);
    return out;
}
