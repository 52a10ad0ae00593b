/*
 * What is decoded belongs to the loop that was offered last, or to the outermost one of its method around it.
 * So a loop is charged alike whether it runs on the devices, offers the loops inside it, or reads through the
 * host's cache. A chunk counts as new again for each loop.
 */
#include "runtime/offload/decoding_notes.h"

#include <inttypes.h>
#include <pthread.h>

#include "base/text.h"
#include "runtime/arrays/decoding_tally.h"

/* Chunks at the borders of threads' ranges are decoded twice. */
static const double about_once = 1.15;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static offered_loop *charged;

static offered_loop *charge(const situ_session *session, offered_loop *next)
{
    if (!session->options.offload.explained_path)
        return NULL;
    pthread_mutex_lock(&lock);
    offered_loop *before = charged;
    decoding_counts counts = next != before ? decoding_tally_take() : (decoding_counts){0};
    if (before)
        decoding_counts_add(&before->decoded, counts);
    charged = next;
    pthread_mutex_unlock(&lock);
    return before;
}

static offered_loop *outermost(const offered_loop *loop)
{
    offered_loop *outer = loop->method->loops;
    while (outer < loop && (outer->bytecode.end < loop->bytecode.end || !outer->locals))
        outer++;
    return outer;
}

offered_loop *decoding_notes_begin(const attempt *self)
{
    return charge(attempt_owner(self)->session, outermost(self->loop));
}

void decoding_notes_end(const attempt *self, offered_loop *before)
{
    bool is_over = self->outcome == OUTCOME_DEVICES && self->loop == outermost(self->loop) &&
                   !self->is_unfinished && !self->loop->is_half_run;
    if (self->touches_no_array || is_over)
        charge(attempt_owner(self)->session, is_over ? NULL : before);
}

void decoding_notes_finish(const situ_session *session)
{
    charge(session, NULL);
}

words decoding_notes_describe(const offered_loop *loop, const char **remedy)
{
    const decoding_counts *counts = &loop->decoded;
    words out = {""}, often = {"once each"}, scratch = {""};
    *remedy = NULL;
    if (!counts->chunk_count)
        return out;
    double times = (double)counts->decode_count / (double)counts->chunk_count;
    bool is_crowded = 2 * counts->crowded_count > counts->decode_count - counts->chunk_count;
    int tenths = (int)(10 * times + 0.5); /* %f would take the locale's decimal point */
    if (times > about_once) {
        text_format(often.text, sizeof often.text, "%d.%d times each, since %s", tenths / 10, tenths % 10,
                    is_crowded ? "it has more of them under way than memory and scratch space hold"
                               : "it comes back to elements that have left memory");
        *remedy = is_crowded ? "raise --decode-memory or --scratch, or finish each chunk before the next"
                             : "raise --decode-memory, or do all of the work on a row in one visit";
    } else if (times > 1) {
        often = (words){"about once each"};
    }
    if (counts->scratch_bytes)
        text_format(scratch.text, sizeof scratch.text, "; %s went through a scratch file",
                    words_of_bytes(counts->scratch_bytes).text);
    text_format(out.text, sizeof out.text, "%" PRIu64 " chunk%s, %s%s", counts->chunk_count,
                counts->chunk_count == 1 ? "" : "s", often.text, scratch.text);
    return out;
}
