#include "runtime/loops/tasks.h"

#include <string.h>

#include "runtime/loops/lessons.h"

/* Two names for one array are treated alike. */
static size_t first_name_of(const loop_round *round, size_t number)
{
    size_t first = 0;
    while (round->arrays.all.items[first].resident != round->arrays.all.items[number].resident)
        first++;
    return first;
}

int64_t tasks_positions_per_count(const loop_round *round, size_t number)
{
    const general_loop *loop = round->loop;
    return loop->writes == WRITES_DENSE && !loop->arrays[first_name_of(round, number)].is_logged
               ? views_positions_per_count(&round->arrays.all.items[number], round->counter_end)
               : 0;
}

static situ_status send_views(const host_thread *self, const loop_round *round, const loop_share *share)
{
    const round_device *device = &round->devices[share->worker / pool_of(self)->threads];
    const general_loop *loop = round->loop;
    vm_array_view *views = calloc(device->views.count + 1, sizeof *views);
    if (!views)
        return situ_fail_memory(self->error);
    for (size_t i = 0; i < device->views.count; i++) {
        views[i] = views_for_worker(pool_of(self), &device->views.items[i], share->worker);
        if (!(views[i].flags & VM_VIEW_WRITABLE))
            continue;
        if (round->shares.count > 1)
            views_cut(&views[i], loop->arrays[first_name_of(round, i)].cut, share->counter);
        views[i].positions_per_count = tasks_positions_per_count(round, i);
    }
    situ_status status = remote_write(self, self->session->remotes[share->worker], VM_LOOP_VIEWS, views,
                                      device->views.count * sizeof *views);
    free(views);
    return status;
}

static vm_loop_task task_for(const host_thread *self, const loop_round *round, const loop_share *share)
{
    const worker_pool *pool = pool_of(self);
    const round_device *device = &round->devices[share->worker / pool->threads];
    const loop_image *image = image_of(self, share->worker);
    bool is_speculative = share != round->shares.items;
    uint64_t sharers = round->shares.count < pool->threads ? round->shares.count : pool->threads;
    uint64_t own_bytes = (pool->heap_bytes - VM_PRIVATE_AREA) / sharers;
    return (vm_loop_task){.heap_bytes = sharers > 1 && own_bytes > VM_PRIVATE_AREA
                                            ? VM_PRIVATE_AREA + own_bytes
                                            : pool->heap_bytes,
                          .first_region = pool->heap_bytes,
                          .region_bytes = pool->region_bytes,
                          .base = pool->workers[image->worker].memory + image->base_address -
                                  pool->workers[share->worker].memory,
                          .most_iterations = share->most_iterations,
                          .most_nanos = round->shares.count > 1 ? UINT64_MAX : round->most_nanos,
                          .most_survivor_bytes = round->most_survivor_bytes,
                          .patience_nanos = round->least_patience_nanos,
                          .counter = round->loop->locals.counter,
                          .view_count = (uint32_t)device->views.count,
                          .counter_step = round->loop->locals.step,
                          .counter_value = share->counter.first,
                          .entry = round->loop->entry,
                          .bits = device->bits,
                          .references = device->references,
                          .is_speculative = is_speculative,
                          .answer_count = (uint32_t)device->answers.count};
}

static situ_status send_task(const host_thread *self, const loop_round *round, const loop_share *share,
                             const lesson_list *lessons)
{
    const round_device *device = &round->devices[share->worker / pool_of(self)->threads];
    size_t lesson_bytes = lessons->count * sizeof *lessons->items;
    size_t size_bytes = sizeof(vm_loop_task) + device->answers.count * sizeof(vm_loop_answer) + lesson_bytes;
    vm_loop_task *task = calloc(1, round_to_words(size_bytes));
    if (!task)
        return situ_fail_memory(self->error);
    *task = task_for(self, round, share);
    task->lesson_count = (uint32_t)lessons->count;
    for (size_t i = 0; i < device->answers.count; i++)
        task->answers[i] = device->answers.items[i];
    memcpy(task->answers + device->answers.count, lessons->items, lesson_bytes);
    situ_status status = remote_write(self, self->session->remotes[share->worker], VM_LOOP_TASK, task,
                                      round_to_words(size_bytes));
    free(task);
    return status;
}

situ_status tasks_send(const host_thread *self, const loop_round *round, const loop_share *share)
{
    SITU_TRY(image_send(self, image_of(self, share->worker)));
    SITU_TRY(send_views(self, round, share));
    lesson_list lessons = {0};
    situ_status status = lessons_take(self, round->loop, share->worker, &lessons);
    if (status == SITU_OK)
        status = send_task(self, round, share, &lessons);
    vector_release(&lessons);
    return status;
}
