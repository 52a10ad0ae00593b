/*
 * Stands between Situ's library and its allocators (see --wrap in CMakeLists.txt), for Allocator.java.
 * It counts the bytes that are held, and on request fails each place that allocates, once.
 */
#include <execinfo.h>
#include <jvmti.h>
#include <pthread.h>
#include <search.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/arena.h"

/*
 * A place is a chain of calls, long enough to see past the frames here, that of ASan, and the helpers of
 * src/base.
 */
enum { PLACE_FRAMES = 6, PLACE_SLOTS = 1 << 16 };

typedef struct {
    const void *address;
    size_t size_bytes;
} block;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *blocks; /* a tree for tsearch */
static size_t held_bytes;
static _Atomic bool armed;
static _Atomic int failures;
static _Atomic bool failed_places[PLACE_SLOTS];

void *__real_malloc(size_t size_bytes);
void *__real_calloc(size_t count, size_t element_bytes);
void *__real_realloc(void *old, size_t size_bytes);
void __real_free(void *address);
void *__real_arena_allocate(arena *memory, size_t count, size_t element_bytes);
void *__real_arena_copy(arena *memory, const void *bytes, size_t size_bytes);

__attribute__((noinline)) static bool fails(void)
{
    if (!armed)
        return false;
    void *frames[PLACE_FRAMES] = {0};
    backtrace(frames, PLACE_FRAMES);
    uint64_t hash = 0;
    for (size_t i = 0; i < PLACE_FRAMES; i++)
        hash = (hash + ((uintptr_t)frames[i] - (uintptr_t)fails)) * 0x9e3779b97f4a7c15U;
    if (atomic_exchange(&failed_places[(hash >> 32) % PLACE_SLOTS], true))
        return false;
    armed = false;
    failures++;
    if (getenv("SHOW_FAILED_PLACES"))
        backtrace_symbols_fd(frames, PLACE_FRAMES, 2);
    return true;
}

static int by_address(const void *left, const void *right)
{
    const void *a = ((const block *)left)->address;
    const void *b = ((const block *)right)->address;
    return (a > b) - (a < b);
}

static void *remember(void *address, size_t size_bytes)
{
    if (!address)
        return NULL;
    block *added = __real_malloc(sizeof *added);
    *added = (block){address, size_bytes};
    pthread_mutex_lock(&lock);
    tsearch(added, &blocks, by_address);
    held_bytes += size_bytes;
    pthread_mutex_unlock(&lock);
    return address;
}

/* What the C library allocated itself, as for strdup, is not in the tree. */
static void forget(const void *address)
{
    pthread_mutex_lock(&lock);
    block **node = (block **)tfind(&(block){address, 0}, &blocks, by_address);
    block *found = node ? *node : NULL;
    if (found) {
        held_bytes -= found->size_bytes;
        tdelete(found, &blocks, by_address);
    }
    pthread_mutex_unlock(&lock);
    __real_free(found);
}

#define WRAPPER(result, name, ...)     \
    result __wrap_##name(__VA_ARGS__); \
    result __wrap_##name(__VA_ARGS__)

WRAPPER(void *, malloc, size_t size_bytes)
{
    return fails() ? NULL : remember(__real_malloc(size_bytes), size_bytes);
}

WRAPPER(void *, calloc, size_t count, size_t element_bytes)
{
    return fails() ? NULL : remember(__real_calloc(count, element_bytes), count * element_bytes);
}

WRAPPER(void *, realloc, void *old, size_t size_bytes)
{
    if (fails())
        return NULL;
    forget(old);
    return remember(__real_realloc(old, size_bytes), size_bytes);
}

WRAPPER(void, free, void *address)
{
    forget(address);
    __real_free(address);
}

WRAPPER(void *, arena_allocate, arena *memory, size_t count, size_t element_bytes)
{
    return fails() ? NULL : __real_arena_allocate(memory, count, element_bytes);
}

WRAPPER(void *, arena_copy, arena *memory, const void *bytes, size_t size_bytes)
{
    return fails() ? NULL : __real_arena_copy(memory, bytes, size_bytes);
}

WRAPPER(char *, arena_format, arena *memory, const char *format, ...)
{
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int length = fails() ? -1 : vasprintf(&text, format, arguments);
    va_end(arguments);
    if (length < 0)
        return NULL;
    char *copy = __real_arena_copy(memory, text, (size_t)length);
    __real_free(text);
    return copy;
}

/* As an agent, the library offers its native methods to classes of any loader. */
JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, char *options, void *reserved)
{
    (void)vm, (void)options, (void)reserved;
    return JNI_OK;
}

#define NATIVE(result, name)                                                            \
    JNIEXPORT result JNICALL Java_Allocator_##name(JNIEnv *, jclass);                   \
    JNIEXPORT result JNICALL Java_Allocator_##name(__attribute__((unused)) JNIEnv *env, \
                                                   __attribute__((unused)) jclass declarer)

NATIVE(void, failNextNewPlace)
{
    armed = true;
}

NATIVE(jint, failures)
{
    armed = false;
    return failures;
}

NATIVE(jlong, heldBytes)
{
    pthread_mutex_lock(&lock);
    size_t bytes = held_bytes;
    pthread_mutex_unlock(&lock);
    return (jlong)bytes;
}
