/*
 * A tile holds some bytes of an array, from the address `start`. To reach an address, the code subtracts
 * `start` and makes one unsigned comparison. If the bytes are not all there, a routine of vm/kernels/tile.c
 * moves the tile. A checked access does that each time, and a stream once for each strip.
 *
 * Each tile is told which rows are its range's own, since it must not write back a neighbour's. Addresses are
 * computed modulo 2^32: that of element 0 may lie outside MRAM, if the DPU has only later rows.
 */
#include "compiler/kernels/dpu/tiles.h"

#include <stddef.h>

#include "compiler/kernels/dpu/values.h"
#include "vm/kernels/support.h"

static LLVMValueRef array_word(const dpu_builder *self, size_t array, size_t word)
{
    LLVMValueRef place = dpu_word_place(self, kernel_array_word(self->plan->source, array) + word);
    return LLVMBuildLoad2(self->unit->builder, self->unit->int_type, place, "");
}

static void set_member(const dpu_builder *self, size_t place, LLVMValueRef value)
{
    LLVMBuildStore(self->unit->builder, value, ir_offset(self->unit, self->area, (int64_t)place));
}

static LLVMValueRef row_address(const dpu_builder *self, uint32_t array, LLVMValueRef row)
{
    return dpu_add_product(self, array_word(self, array, KERNEL_ADDRESS), row,
                           self->plan->arrays[array].row_bytes);
}

/* The row that the next append goes to. */
static LLVMValueRef next_row(dpu_builder *self, const dpu_array *array)
{
    return dpu_first_value(self, array->access->operands[0], self->plan->source->loop);
}

static void open_tile(dpu_builder *self, uint32_t number)
{
    compiler_unit *unit = self->unit;
    const dpu_tile *tile = &self->plan->tiles[number];
    const dpu_array *array = &self->plan->arrays[tile->array];
    LLVMValueRef first =
        array->is_appended ? next_row(self, array) : array_word(self, tile->array, KERNEL_FIRST_ROW);
    LLVMValueRef end = array_word(self, tile->array, KERNEL_END_ROW);
    set_member(self, tile->place + offsetof(vm_tile, start), ir_int(unit, 0));
    set_member(self, tile->place + offsetof(vm_tile, low), row_address(self, tile->array, first));
    set_member(self, tile->place + offsetof(vm_tile, high),
               array->is_appended ? ir_int(unit, INT32_MAX) : row_address(self, tile->array, end));
    set_member(self, tile->place + offsetof(vm_tile, size_bytes), ir_int(unit, tile->size_bytes));
    self->starts[number] = ir_frame_slot(unit, unit->int_type);
    LLVMBuildStore(unit->builder, ir_int(unit, 0), self->starts[number]);
}

static void note_summed_rows(const dpu_builder *self, uint32_t array)
{
    size_t place = self->plan->arrays[array].rows_place;
    set_member(self, place + offsetof(vm_summed_rows, low),
               row_address(self, array, array_word(self, array, KERNEL_FIRST_ROW)));
    set_member(self, place + offsetof(vm_summed_rows, high),
               row_address(self, array, array_word(self, array, KERNEL_END_ROW)));
    set_member(self, place + offsetof(vm_summed_rows, origin), array_word(self, array, KERNEL_ADDRESS));
}

static void open_copy(dpu_builder *self, uint32_t number)
{
    compiler_unit *unit = self->unit;
    const dpu_array *array = &self->plan->arrays[number];
    LLVMValueRef mask = ir_int(unit, DPU_GRANULE_BYTES - array->element_bytes);
    LLVMValueRef place =
        LLVMBuildAdd(unit->builder, LLVMBuildAnd(unit->builder, self->origins[number], mask, ""),
                     ir_int(unit, array->copy_place), "");
    self->copies[number] = array->copy == DPU_COPY_PRIVATE
                               ? LLVMBuildGEP2(unit->builder, unit->byte_type, self->area, &place, 1, "")
                               : LLVMBuildIntToPtr(unit->builder, place, unit->pointer_type, "");
    self->origins[number] = ir_int(unit, 0);
    if (array->is_summed)
        note_summed_rows(self, number);
}

void dpu_open_arrays(dpu_builder *self)
{
    compiler_unit *unit = self->unit;
    for (uint32_t i = 0; i < self->plan->source->arrays.count; i++) {
        const dpu_array *array = &self->plan->arrays[i];
        self->lengths[i] = LLVMBuildLoad2(
            unit->builder, unit->long_type,
            dpu_word_place(self, kernel_array_word(self->plan->source, i) + KERNEL_DIMENSIONS), "");
        self->origins[i] = array_word(self, i, KERNEL_ADDRESS);
        if (array->copy != DPU_COPY_NONE)
            open_copy(self, i);
    }
    for (uint32_t i = 0; i < self->plan->tile_count; i++)
        open_tile(self, i);
}

void dpu_close_arrays(dpu_builder *self)
{
    const dpu_plan *plan = self->plan;
    for (const dpu_tile *tile = plan->tiles; tile < plan->tiles + plan->tile_count; tile++) {
        const dpu_array *array = &plan->arrays[tile->array];
        if (array->is_appended)
            set_member(self, tile->place + offsetof(vm_tile, high),
                       row_address(self, tile->array, next_row(self, array)));
        if (array->is_written)
            ir_call(self->unit, "vm_tile_close", self->unit->void_type,
                    IR_VALUES(ir_offset(self->unit, self->area, tile->place)));
    }
}

LLVMValueRef dpu_address_of(const dpu_builder *self, const nest_node *access, const LLVMValueRef *subscripts)
{
    LLVMValueRef offset = self->origins[facts_array_of(self->plan->facts, access)];
    int64_t stride = dpu_array_of(self->plan, access)->row_bytes;
    for (uint32_t i = 0; i < access->operand_count && stride; i++) {
        if (i)
            stride /= self->plan->facts->binding.arrays[access->index].dimensions[i];
        offset = dpu_add_product(self, offset, subscripts[i], stride);
    }
    return offset;
}

static const char *mover_of(const dpu_array *array)
{
    if (array->filling)
        return array->filling > 0 ? "vm_tile_fill_up" : "vm_tile_fill_down";
    return array->is_written ? "vm_tile_update" : "vm_tile_read";
}

LLVMValueRef dpu_reach(dpu_builder *self, uint32_t number, LLVMValueRef address, LLVMValueRef size_bytes)
{
    compiler_unit *unit = self->unit;
    LLVMBuilderRef builder = unit->builder;
    const dpu_tile *tile = &self->plan->tiles[number];
    const dpu_array *array = &self->plan->arrays[tile->array];
    LLVMValueRef within = LLVMBuildSub(builder, address, dpu_read_slot(self, self->starts[number]), "");
    LLVMValueRef last = LLVMBuildSub(builder, ir_int(unit, tile->size_bytes), size_bytes, "");
    ir_merge after = ir_merge_new(unit, unit->int_type);
    LLVMBasicBlockRef here = ir_here(unit);
    LLVMAddIncoming(after.value, &within, &here, 1);
    ir_branch_mostly_if(unit, LLVMBuildICmp(builder, LLVMIntULE, within, last, ""), after.block);

    LLVMValueRef start = ir_call(unit, mover_of(array), unit->int_type,
                                 IR_VALUES(ir_offset(unit, self->area, tile->place), address, size_bytes));
    LLVMBuildStore(builder, start, self->starts[number]);
    within = ir_merge_finish(unit, &after, LLVMBuildSub(builder, address, start, ""));
    return LLVMBuildAdd(builder, within, ir_int(unit, tile->place + (int64_t)sizeof(vm_tile)), "");
}

static void begin_stream(dpu_builder *self, uint32_t number, LLVMValueRef count)
{
    compiler_unit *unit = self->unit;
    LLVMBuilderRef builder = unit->builder;
    const dpu_stream *stream = &self->plan->streams[number];
    LLVMValueRef subscripts[NEST_MAX_RANK] = {0};
    for (uint32_t i = 0; i < stream->leader->operand_count; i++)
        subscripts[i] = dpu_first_value(self, stream->leader->operands[i], stream->loop);
    LLVMValueRef first = dpu_address_of(self, stream->leader, subscripts);
    LLVMValueRef steps = LLVMBuildSub(builder, count, ir_int(unit, 1), "");
    LLVMValueRef below =
        dpu_add_product(self, ir_int(unit, stream->low), steps, stream->step < 0 ? stream->step : 0);
    LLVMValueRef size_bytes =
        dpu_add_product(self, ir_int(unit, stream->high - stream->low), steps, llabs(stream->step));
    LLVMValueRef place = dpu_reach(self, stream->tile, LLVMBuildAdd(builder, first, below, ""), size_bytes);
    place = LLVMBuildSub(builder, place, below, "");
    bool is_appended = dpu_array_of(self->plan, stream->leader)->is_appended;
    self->positions[number] = dpu_add_product(
        self, place, is_appended ? subscripts[0] : self->iterations[stream->loop->depth], -stream->step);
}

void dpu_begin_strip(dpu_builder *self, const nest_loop *loop, LLVMValueRef count)
{
    for (uint32_t i = 0; i < self->plan->stream_count; i++) {
        if (self->plan->streams[i].loop == loop)
            begin_stream(self, i, count);
    }
}
