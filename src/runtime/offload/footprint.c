/*
 * An access reads runs of adjoining elements, and each run wastes about a cache line. But the waste of one
 * entry into a loop may be what the next entries read, as when each takes the next column of a table. If the
 * cache can keep it until then, each entry really costs only the bytes by which it has moved on.
 *
 * Nobody knows how many entries will follow. So the rest is spread over as many as have followed each other
 * so far: the loop comes home once its launches have cost about what one fetch would.
 *
 * On far nodes, each launch of a small nest is a round trip, while the cache may fetch for hundreds of
 * entries in one if they follow a pattern. Only running them on the host tells. So after some entries the
 * host gets a *trial*, in which its round trips count as free. That lasts while the cache sends fewer
 * messages than the launches would, with some credit for learning. After a failure the next trial comes much
 * later.
 */
#include "runtime/offload/footprint.h"

#include <math.h>
#include <stdlib.h>

#include "compiler/nests/sets.h"
#include "runtime/arrays/access.h"

static const double line_bytes = 64; /* the least that the cache fetches */

enum { ENTRIES_BEFORE_TRIAL = 8, TRIAL_CREDIT = 24, MOST_TRIAL_BYTES = 64 << 10 };

typedef struct {
    const nest_node *access;
    double first_byte, span_bytes; /* nothing outside is fetched */
    double runs, bytes;
} footprint;

static bool moves_by_one(const nest_range *subscript)
{
    for (size_t depth = 0; subscript->is_linear && depth < NEST_MAX_DEPTH; depth++) {
        if (llabs(subscript->form.coefficients[depth]) == 1)
            return true;
    }
    return false;
}

static footprint footprint_of(const nest_facts *facts, const array_operand *array, const nest_node *access)
{
    const nest_range *subscripts = facts->nodes[access->number].subscripts;
    double element_bytes = array->layout.size_bytes, elements = sets_estimate(facts, access);
    double first = 0, span = 0, run = 1;
    for (uint32_t i = 0; i < access->operand_count; i++) {
        double reach = fmax(0, (double)facts_extent(facts, access, i) - 1);
        first = first * (double)array->dimensions[i] + fmax(0, (double)subscripts[i].least);
        span = span * (double)array->dimensions[i] + reach;
        run = moves_by_one(&subscripts[i]) ? reach + 1 : 1;
    }
    double span_bytes = (span + 1) * element_bytes;
    return (footprint){access, first * element_bytes, span_bytes, elements / run,
                       fmin(span_bytes, elements * (element_bytes + line_bytes / run))};
}

static footprint largest_footprint(const nest_facts *facts, const array_operand *array, size_t number)
{
    footprint largest = {0};
    VECTOR_EACH (node, &facts->nest->nodes) {
        if (!nest_is_access(*node) || !facts->nodes[(*node)->number].is_needed ||
            facts_array_of(facts, *node) != number)
            continue;
        footprint own = footprint_of(facts, array, *node);
        largest = own.bytes > largest.bytes ? own : largest;
    }
    return largest;
}

double footprint_bytes(const nest_facts *facts, const array_operand *array, size_t number)
{
    return largest_footprint(facts, array, number).bytes;
}

bool footprint_is_strided(const nest_facts *facts, const array_operand *array, const nest_node *access)
{
    const nest_range *subscripts = facts->nodes[access->number].subscripts;
    double step = 0;
    for (uint32_t i = 0; i < access->operand_count; i++) {
        if (subscripts[i].is_linear)
            step += (double)subscripts[i].form.coefficients[access->loop->depth] *
                    (double)operand_stride(array, i);
    }
    return fabs(step) * array->layout.size_bytes >= line_bytes;
}

/* By some elements along the diagonal of what the access may touch. */
static double cached_share(const nest_facts *facts, const array_operand *array, const nest_node *access)
{
    enum { SAMPLES = 8 };
    const nest_range *subscripts = facts->nodes[access->number].subscripts;
    int found = 0;
    for (int sample = 0; sample < SAMPLES && access->operand_count == array->rank; sample++) {
        uint64_t position = 0;
        for (uint32_t i = 0; i < array->rank; i++) {
            index_span inside =
                span_within(range_span(&subscripts[i]), span_between(0, array->dimensions[i]));
            position += (uint64_t)span_middle(span_part(inside, sample, SAMPLES)) * operand_stride(array, i);
        }
        found += array_has_cached(array->resident, position);
    }
    return (double)found / SAMPLES;
}

static host_trial continue_trial(host_trial trial, uint64_t messages, double entries)
{
    double full_credit = ldexp(TRIAL_CREDIT, trial.failures);
    if (trial.is_under_way) {
        trial.credit = fmin(trial.credit + entries - (double)(messages - trial.messages), full_credit);
        if (trial.credit < 0)
            trial = (host_trial){.failures = trial.failures + 1};
    } else {
        trial.waited += entries;
        trial.is_under_way = trial.waited >= ldexp(ENTRIES_BEFORE_TRIAL, 3 * trial.failures);
        trial.credit = full_credit;
    }
    trial.messages = messages;
    return trial;
}

void footprint_visit(array_visit *visit, const nest_facts *facts, const array_operand *array, size_t number,
                     const cache_options *caching, double entries)
{
    footprint now = largest_footprint(facts, array, number);
    double block_bytes = (double)caching->block_bytes;
    double blocks = fmin(now.span_bytes / block_bytes, now.runs + now.bytes / block_bytes);
    if (!now.access || !caching->enabled || blocks > (double)caching->block_count) {
        *visit = (array_visit){0};
        return;
    }
    uint64_t version = array_cache_version(array->resident);
    double fresh_bytes = now.runs * fabs(now.first_byte - visit->first_byte) / entries;
    bool goes_on = visit->cache_version == version && fresh_bytes < now.bytes;
    double streak = goes_on ? visit->streak + entries : 0;
    double reused_share = goes_on ? (1 - fresh_bytes / now.bytes) * streak / (streak + 1) : 0;
    bool may_try = caching->is_far && caching->readahead && visit->cache_version == version &&
                   now.bytes <= MOST_TRIAL_BYTES;
    *visit = (array_visit){
        version, now.first_byte, streak, fmax(reused_share, cached_share(facts, array, now.access)),
        may_try ? continue_trial(visit->trial, array_cache_messages(array->resident), entries)
                : (host_trial){0}};
}
