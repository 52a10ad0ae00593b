#include "device/batch.h"

#include <stdlib.h>
#include <string.h>

#include "device/backend.h"

static _Thread_local device_batch *current;

device_batch *device_batch_current(void)
{
    return current;
}

void device_batch_begin_closed(device_batch *self)
{
    self->wait = NULL;
    memset(self->used_channels, 0, sizeof self->used_channels);
    self->failure.status = SITU_OK;
    self->watched = NULL;
}

void device_batch_begin(device_batch *self)
{
    device_batch_begin_closed(self);
    if (!current)
        current = self;
}

void device_batch_close(device_batch *self)
{
    if (current == self)
        current = NULL;
}

void device_batch_reopen(device_batch *self)
{
    current = self;
}

static void show_held(device_batch *self)
{
    if (!self->watched)
        return;
    self->watched->watcher->see(self->watched->watcher->context, &self->held);
    free((void *)self->held.items);
    self->watched = NULL;
}

situ_status device_batch_finish(device_batch *self, situ_status status, situ_error *error)
{
    device_batch_close(self);
    if (self->wait)
        self->wait(self);
    show_held(self);
    if (status != SITU_OK || self->failure.status == SITU_OK)
        return status;
    *error = self->failure;
    return error->status;
}

bool device_batch_hold(const device_set *set, const device_event *event)
{
    if (!set->watcher || !current || !current->wait ||
        (current->watched && current->held.action == DEVICE_LAUNCH))
        return false;
    size_t size_bytes = event->count * event->item_bytes;
    void *items = size_bytes ? malloc(size_bytes) : NULL;
    if (!items)
        return false;
    show_held(current);
    current->watched = set;
    current->held = *event;
    current->held.items = memcpy(items, event->items, size_bytes);
    return true;
}
