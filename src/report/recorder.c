#include "report/recording.h"

#include <stdio.h>
#include <string.h>

static nest_row *find_nest(recorder *self, const recorded_nest *nest)
{
    table *rows = &self->nest_of_place[nest->offloaded];
    size_t length = strlen(nest->place);
    nest_row *row = table_get(rows, nest->place, length);
    if (row)
        return row;
    row = ARENA_NEW(&self->memory, nest_row, 1);
    const char *place = arena_copy(&self->memory, nest->place, length);
    if (!row || !place || !vector_reserve(&self->nests, self->nests.count + 1) ||
        !table_put(rows, place, length, row))
        return NULL;
    *row = (nest_row){.place = place, .offloaded = nest->offloaded};
    self->nests.items[self->nests.count++] = row;
    return row;
}

void recorder_nest(recorder *self, const recorded_nest *nest)
{
    if (!self)
        return;
    pthread_mutex_lock(&self->lock);
    nest_row *row = find_nest(self, nest);
    if (row) {
        (void)snprintf(row->reason, sizeof row->reason, "%s", nest->reason);
        row->runs++;
        row->bytes_on_host += nest->bytes_on_host;
        row->bytes_offloaded += nest->bytes_offloaded;
    }
    self->incomplete |= !row;
    pthread_mutex_unlock(&self->lock);
}
