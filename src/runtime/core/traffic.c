/*
 * A stack trace costs far more than a cache miss, so stacks are sampled. Each cache charges what it moves to
 * the stack of its last sample, and takes another once it has moved a small share of the run's bytes so far.
 * So the total is exact, a line's part of it is off by at most that share for each time that the program goes
 * over to another line, and a bulk copy of any weight is always seen.
 *
 * A write leaves the cache later than it was made, often when the array is closed. So writes have a sample of
 * their own, which only a stack that is writing replaces.
 */
#include "runtime/core/traffic.h"

#include <string.h>

enum { SAMPLES_PER_TOTAL = 64, LEAST_INTERVAL_BYTES = 4096, MOST_INTERVAL_BYTES = 1 << 20 };

/* A write that stays in the cache brings the next sample this much nearer. */
enum { BYTES_PER_WRITE = 256 };

/* And so does a round trip to another machine, however little it brings. */
enum { BYTES_PER_ROUND_TRIP = 64 << 10 };

/* A recursive program has stacks without end. Past this much text, new ones count as the sample before. */
enum { MOST_KEPT_BYTES = 8 << 20 };

enum { FIELDS_PER_FRAME = 5 };

static bool is_true(const char *field)
{
    return strcmp(field, "true") == 0;
}

static traffic_frame parse_frame(char **rest)
{
    traffic_frame frame = {.calls_stream = is_true(strsep(rest, "\n"))};
    frame.place.class_name = strsep(rest, "\n");
    frame.place.method_name = strsep(rest, "\n");
    frame.place.file_name = strsep(rest, "\n");
    frame.place.line = (int32_t)strtol(strsep(rest, "\n"), NULL, 10);
    return frame;
}

/* The Java class ProgramFrames describes the text. NULL if memory ran out. */
static traffic_source *parse_source(arena *memory, const char *text)
{
    size_t field_count = 0;
    for (const char *letter = text; *letter; letter++)
        field_count += *letter == '\n';
    char *rest = arena_format(memory, "%s", text);
    traffic_source *source = ARENA_NEW(memory, traffic_source, 1);
    traffic_frame *frames = ARENA_NEW(memory, traffic_frame, field_count / FIELDS_PER_FRAME + 1);
    if (!rest || !source || !frames || field_count < 2)
        return NULL;
    source->call = strsep(&rest, "\n");
    source->frames = frames;
    while (source->frame_count < (field_count - 2) / FIELDS_PER_FRAME)
        frames[source->frame_count++] = parse_frame(&rest);
    source->is_stream_worker = is_true(strsep(&rest, "\n"));
    return source;
}

/* The traffic's lock is held. Workers of two streams may have one stack, so the later gets a new source. */
static traffic_source *find_source(struct session_traffic *all, const char *text)
{
    size_t length = strlen(text);
    const void *stream = all->last_stream;
    traffic_source *source = table_get(&all->source_of_text, text, length);
    if (source && (!source->is_stream_worker || source->last_stream == stream))
        return source;
    if (all->kept_bytes > MOST_KEPT_BYTES)
        return source;
    source = parse_source(&all->memory, text);
    if (!source || !table_put(&all->source_of_text, text, length, source))
        return NULL;
    all->kept_bytes += length + sizeof *source;
    source->last_stream = stream;
    source->next = all->sources;
    all->sources = source;
    return source;
}

/* NULL if the JVM has no room for a stack trace. */
static traffic_source *sample(const host_thread *self)
{
    JNIEnv *env = self->env;
    const bridge *java = &self->session->java;
    struct session_traffic *all = &self->session->traffic;
    if ((*env)->ExceptionCheck(env))
        return NULL;
    jstring stack = (*env)->CallStaticObjectMethod(env, java->program_frames, java->describe_frames);
    const char *text = (*env)->ExceptionCheck(env) ? NULL : (*env)->GetStringUTFChars(env, stack, NULL);
    traffic_source *source = NULL;
    if (text) {
        pthread_mutex_lock(&all->lock);
        source = find_source(all, text);
        pthread_mutex_unlock(&all->lock);
        (*env)->ReleaseStringUTFChars(env, stack, text);
    }
    (*env)->ExceptionClear(env);
    host_thread_drop(self, stack);
    return source;
}

static bool is_due(const situ_session *session, const traffic_direction *way)
{
    uint64_t share = session->traffic.cached_bytes / SAMPLES_PER_TOTAL;
    return !way->source || way->unsampled_bytes >= MOST_INTERVAL_BYTES ||
           (way->unsampled_bytes >= share && way->unsampled_bytes >= LEAST_INTERVAL_BYTES);
}

static bool is_writing(const traffic_source *source)
{
    return strcmp(source->call, "set") == 0 || strcmp(source->call, "copyFrom") == 0;
}

static void charge(const host_thread *self, traffic_direction *way, uint64_t bytes, uint64_t write_count,
                   bool is_write)
{
    if (!bytes && !write_count)
        return;
    const session_options *options = &self->session->options;
    way->seen_bytes += bytes;
    way->unsampled_bytes += bytes + write_count * BYTES_PER_WRITE;
    if ((options->summary || options->report_path || options->offload.explained_path) &&
        is_due(self->session, way)) {
        traffic_source *source = sample(self);
        if (source && (!is_write || !way->source || is_writing(source)))
            way->source = source;
        way->unsampled_bytes = 0;
    }
    if (bytes)
        self->session->traffic.cached_bytes += bytes;
    if (bytes && way->source)
        way->source->bytes += bytes;
}

void traffic_measure(const host_thread *self, traffic_meter *meter, const cache_counters *counts)
{
    uint64_t read_bytes = counts->bytes_read - meter->reads.seen_bytes;
    uint64_t round_trips =
        read_bytes && self->session->facts.is_remote ? counts->messages - meter->seen_messages : 0;
    meter->seen_messages = counts->messages;
    meter->reads.unsampled_bytes += round_trips * BYTES_PER_ROUND_TRIP;
    charge(self, &meter->reads, read_bytes, 0, false);
    if (round_trips && meter->reads.source)
        meter->reads.source->round_trips += round_trips;
    charge(self, &meter->writes, counts->bytes_written - meter->writes.seen_bytes,
           counts->writes - meter->seen_writes, true);
    meter->seen_writes = counts->writes;
}

void traffic_note_stream(situ_session *session, const void *stream)
{
    session->traffic.last_stream = stream;
}

const traffic_source *traffic_sources(const situ_session *session)
{
    return session->traffic.sources;
}

uint64_t traffic_all_bytes(const situ_session *session)
{
    return counter_get(&session->counters, COUNTER_BYTES_TO_DEVICE) +
           counter_get(&session->counters, COUNTER_BYTES_FROM_DEVICE);
}

/* A cache may count bytes that cross no link, so only differences of this mean anything. */
uint64_t traffic_uncached_bytes(const situ_session *session)
{
    return traffic_all_bytes(session) - session->traffic.cached_bytes;
}
