/*
 * A thread wakes ten times a second. Once the ticks at which work was under way add up to a second, it draws
 * the line, but only if no work has begun or ended since the last tick: between short pieces of work the
 * program may be printing. Work that ends erases the line before it returns, and takes the lock only if the
 * line is shown.
 */
#include "base/progress.h"

#include <inttypes.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "base/clock.h"

#define SAVE_CURSOR "\0337\033[?7l" /* and do not wrap, which would scroll the saved place away */
#define RESTORE_CURSOR "\033[?7h\0338"
#define ERASE_TO_THE_RIGHT "\033[K"

enum { TICKS_PER_SECOND = 10 };

struct progress {
    const situ_counters *counters;
    _Atomic unsigned working;
    _Atomic uint64_t events; /* the line appears only if this has stood still for a tick */
    _Atomic bool shown;
    pthread_mutex_t lock; /* for the terminal, and `closing` */
    pthread_cond_t closed;
    bool closing;
    pthread_t thread;
};

static void draw(const progress *self, uint64_t seconds)
{
    fprintf(stderr,
            SAVE_CURSOR " situ: working for %" PRIu64 " s; %" PRIu64 " calls, %" PRIu64
                        " launches and %" PRIu64 " MB moved so far" ERASE_TO_THE_RIGHT RESTORE_CURSOR,
            seconds, counter_get(self->counters, COUNTER_CALLS),
            counter_get(self->counters, COUNTER_LAUNCHES),
            (counter_get(self->counters, COUNTER_BYTES_TO_DEVICE) +
             counter_get(self->counters, COUNTER_BYTES_FROM_DEVICE)) /
                1000000);
}

/* `shown` is set before `events` is read, so that work which ends meanwhile comes to erase the line. */
static void draw_if_unchanged(progress *self, uint64_t events, uint64_t seconds)
{
    pid_t foreground = tcgetpgrp(STDERR_FILENO);
    if (foreground > 0 && foreground != getpgrp())
        return;
    bool was_shown = atomic_exchange(&self->shown, true);
    if (self->working && self->events == events)
        draw(self, seconds);
    else
        self->shown = was_shown;
}

/* Gives false when it is time to close. */
static bool wait_a_tick(progress *self)
{
    struct timespec due = timespec_from_nanos(clock_nanos() + NANOS_PER_SECOND / TICKS_PER_SECOND);
    while (!self->closing && pthread_cond_clockwait(&self->closed, &self->lock, CLOCK_MONOTONIC, &due) == 0)
        continue;
    return !self->closing;
}

static void *watch(void *argument)
{
    progress *self = argument;
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, NULL);
    pthread_mutex_lock(&self->lock);
    for (uint64_t busy_ticks = 0, events = self->events; wait_a_tick(self); events = self->events) {
        busy_ticks += self->working > 0;
        if (busy_ticks >= TICKS_PER_SECOND)
            draw_if_unchanged(self, events, busy_ticks / TICKS_PER_SECOND);
    }
    pthread_mutex_unlock(&self->lock);
    return NULL;
}

progress *progress_create(const situ_counters *counters)
{
    const char *terminal = getenv("TERM");
    if (!isatty(STDERR_FILENO) || !terminal || strcmp(terminal, "dumb") == 0)
        return NULL;
    progress *self = malloc(sizeof *self);
    if (!self)
        return NULL;
    *self = (progress){
        .counters = counters, .lock = PTHREAD_MUTEX_INITIALIZER, .closed = PTHREAD_COND_INITIALIZER};
    if (pthread_create(&self->thread, NULL, watch, self) == 0)
        return self;
    free(self);
    return NULL;
}

void progress_stop(progress *self)
{
    if (!self)
        return;
    pthread_mutex_lock(&self->lock);
    self->closing = true;
    pthread_cond_signal(&self->closed);
    pthread_mutex_unlock(&self->lock);
    progress_erase(self);
}

void progress_destroy(progress *self)
{
    if (!self)
        return;
    progress_stop(self);
    pthread_join(self->thread, NULL);
    free(self);
}

void progress_begin(progress *self)
{
    if (!self)
        return;
    self->events++;
    self->working++;
}

void progress_end(progress *self)
{
    if (!self)
        return;
    self->working--;
    progress_erase(self);
}

void progress_erase(progress *self)
{
    if (!self)
        return;
    self->events++;
    if (!self->shown)
        return;
    pthread_mutex_lock(&self->lock);
    if (atomic_exchange(&self->shown, false))
        fputs(ERASE_TO_THE_RIGHT, stderr);
    pthread_mutex_unlock(&self->lock);
}
