/*
 * The recording has calls by method, and the simulator's work by code address. Here both get their names, and
 * are summed into one row for each name, with the work of each source line. The code of a kernel is shown
 * under the loop nest that it was made from.
 */
#include "report/methods.h"

#include <string.h>

typedef struct {
    int32_t line;
    sim_work work;
} line_row;

typedef struct {
    code_place place;
    uint64_t single_calls;
    uint64_t batched_calls;
    VECTOR(line_row) lines;
} method_row;

typedef struct {
    arena memory;
    table row_of_name;
    VECTOR(method_row *) rows;
} method_rows;

code_place methods_name(const recording *run, const called_method *method)
{
    code_place place = {0};
    run->names.name_method(run->names.context, method->method, &place);
    return place;
}

static method_row *find_row(method_rows *all, const code_place *place)
{
    size_t length = strlen(place->method);
    method_row *row = table_get(&all->row_of_name, place->method, length);
    if (row)
        return row;
    row = ARENA_NEW(&all->memory, method_row, 1);
    if (!row || !table_put(&all->row_of_name, place->method, length, row) || !vector_push(&all->rows, row))
        return NULL;
    row->place = *place;
    return row;
}

static bool add_calls(method_rows *all, const recording *run)
{
    VECTOR_EACH (method, &run->methods) {
        code_place place = methods_name(run, *method);
        method_row *row = find_row(all, &place);
        if (!row)
            return false;
        row->single_calls += (*method)->single_calls;
        row->batched_calls += (*method)->batched_calls;
    }
    return true;
}

static code_place name_code(const recording *run, uint32_t device, uint32_t address)
{
    code_place place = {0};
    run->names.name_code(run->names.context, device, address, &place);
    const char *nest = NULL;
    for (const char *end = place.method; !nest && *end;) {
        end = strchrnul(end + 1, '.');
        nest = table_get(&run->place_of_kernel, place.method, (size_t)(end - place.method));
    }
    if (nest) {
        (void)snprintf(place.method, sizeof place.method, "loop in %s", nest);
        place.is_java = true;
    }
    return place;
}

static bool add_cost(method_rows *all, const recording *run, uint32_t address, const code_cost *cost)
{
    code_place place = name_code(run, cost->device, address);
    method_row *row = find_row(all, &place);
    if (!row)
        return false;
    VECTOR_EACH (line, &row->lines) {
        if (line->line == place.line) {
            sim_work_add(&line->work, &cost->work);
            return true;
        }
    }
    return vector_push(&row->lines, (line_row){place.line, cost->work});
}

static bool add_profile(method_rows *all, const recording *run)
{
    for (uint32_t number = 0; number < RECORDING_CODE_PAGES; number++) {
        const code_cost *page = run->code_pages[number];
        for (uint32_t i = 0; page && i < RECORDING_PAGE_ADDRESSES; i++)
            if (page[i].work.instructions &&
                !add_cost(all, run, (number * RECORDING_PAGE_ADDRESSES) + i, &page[i]))
                return false;
    }
    return true;
}

static json_t *describe_line(const line_row *line)
{
    const sim_work *work = &line->work;
    uint64_t cycles = ((work->cycles >> (SIM_CYCLE_FRACTION_BITS - 1)) + 1) / 2;
    return json_pack("{si so so so so}", "line", line->line, "cycles", value_count(cycles), "instructions",
                     value_count(work->instructions), "dma_count", value_count(work->dma_count), "dma_bytes",
                     value_count(work->dma_bytes));
}

static json_t *describe_row(const method_row *row)
{
    json_t *lines = json_array();
    VECTOR_EACH (line, &row->lines)
        lines = value_append(lines, describe_line(line));
    return json_pack("{so so sb so so so}", "name", value_text(row->place.method), "file",
                     value_text(row->place.file), "is_java", row->place.is_java, "single_calls",
                     value_count(row->single_calls), "batched_calls", value_count(row->batched_calls),
                     "lines", lines);
}

json_t *methods_describe(const recording *run)
{
    method_rows all = {0};
    json_t *array = add_calls(&all, run) && add_profile(&all, run) ? json_array() : NULL;
    VECTOR_EACH (row, &all.rows) {
        array = value_append(array, describe_row(*row));
        vector_release(&(*row)->lines);
    }
    vector_release(&all.rows);
    table_release(&all.row_of_name);
    arena_release(&all.memory);
    return array;
}
