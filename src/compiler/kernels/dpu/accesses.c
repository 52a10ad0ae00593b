/*
 * Builds each access by the path that the plan gives it: first its predicate, then the check of its
 * subscripts, then the load or the store in WRAM. In a stream that is at a fixed distance from the tile's
 * position, plus multiples of the loops' counters.
 *
 * A DMA writes a whole granule. So a direct store of a smaller element reads the granule, changes it and
 * writes it back, under a lock if there are several tasklets. An addition to a summed array that tasklets
 * share takes the same lock.
 */
#include "compiler/kernels/dpu/accesses.h"

#include <inttypes.h>
#include <stdio.h>

#include "compiler/ir/dpu_transfer.h"
#include "compiler/kernels/dpu/tiles.h"
#include "compiler/kernels/dpu/values.h"

static LLVMTypeRef stored_type(const compiler_unit *unit, const dpu_array *array)
{
    return array->element_bytes < sizeof(int32_t)
               ? LLVMIntTypeInContext(unit->context, 8 * array->element_bytes)
               : ir_type(unit, array->element);
}

/* Each array gets a type of its own, which tells LLVM that no two overlap. */
static void set_apart(const dpu_builder *self, const nest_node *access, LLVMValueRef instruction)
{
    compiler_unit *unit = self->unit;
    if (dpu_node_of(self->plan, access)->path == DPU_PATH_DIRECT)
        return;
    char name[sizeof "array 4294967295"];
    (void)snprintf(name, sizeof name, "array %" PRIu32, facts_array_of(self->plan->facts, access));
    ir_set_metadata(unit, instruction, "tbaa", ir_alias_set(unit, "arrays", name));
}

static LLVMValueRef load(const dpu_builder *self, const nest_node *access, LLVMValueRef place)
{
    const dpu_array *array = dpu_array_of(self->plan, access);
    LLVMValueRef value = LLVMBuildLoad2(self->unit->builder, stored_type(self->unit, array), place, "");
    set_apart(self, access, value);
    if (array->element_bytes >= sizeof(int32_t))
        return value;
    return LLVMBuildIntCast2(self->unit->builder, value, self->unit->int_type, array->element != JAVA_CHAR,
                             "");
}

static void store(const dpu_builder *self, const nest_node *access, LLVMValueRef place, LLVMValueRef value)
{
    LLVMBuilderRef builder = self->unit->builder;
    value = LLVMBuildTruncOrBitCast(builder, value, stored_type(self->unit, dpu_array_of(self->plan, access)),
                                    "");
    set_apart(self, access, LLVMBuildStore(builder, value, place));
}

static LLVMValueRef in_area(const dpu_builder *self, LLVMValueRef offset)
{
    return LLVMBuildGEP2(self->unit->builder, self->unit->byte_type, self->area, &offset, 1, "");
}

static LLVMValueRef place_in_stream(const dpu_builder *self, const nest_node *access,
                                    const LLVMValueRef *subscripts)
{
    const dpu_node *planned = dpu_node_of(self->plan, access);
    const dpu_stream *stream = &self->plan->streams[planned->stream];
    LLVMValueRef first = in_area(self, self->positions[planned->stream]);
    LLVMValueRef offset = ir_int(self->unit, 0);
    if (!planned->is_linear) {
        offset = dpu_add_product(self, offset, subscripts[0], stream->step);
    } else {
        for (uint32_t depth = stream->loop->depth; depth <= access->loop->depth; depth++)
            offset =
                dpu_add_product(self, offset, self->iterations[depth], planned->address.coefficients[depth]);
        int64_t distance =
            planned->address.constant - dpu_node_of(self->plan, stream->leader)->address.constant;
        offset = LLVMBuildAdd(self->unit->builder, offset, ir_int(self->unit, distance), "");
    }
    return LLVMBuildGEP2(self->unit->builder, self->unit->byte_type, first, &offset, 1, "");
}

static LLVMValueRef granule_of(const dpu_builder *self)
{
    return ir_offset(self->unit, self->area, DPU_GRANULE_PLACE);
}

/* Where in WRAM the element is, once a direct access has fetched its granule. */
static LLVMValueRef place_of(dpu_builder *self, const nest_node *access, LLVMValueRef address)
{
    compiler_unit *unit = self->unit;
    const dpu_node *planned = dpu_node_of(self->plan, access);
    const dpu_array *array = dpu_array_of(self->plan, access);
    if (planned->path == DPU_PATH_CHECKED)
        return in_area(self, dpu_reach(self, planned->tile, address, ir_int(unit, array->element_bytes)));
    if (array->copy != DPU_COPY_NONE)
        return LLVMBuildGEP2(unit->builder, unit->byte_type, self->copies[array - self->plan->arrays],
                             &address, 1, "");
    LLVMValueRef within =
        LLVMBuildAnd(unit->builder, address, ir_int(unit, DPU_GRANULE_BYTES - array->element_bytes), "");
    return LLVMBuildGEP2(unit->builder, unit->byte_type, granule_of(self), &within, 1, "");
}

/* Such an array's loads give zero, and its stores add what they would have stored, under a lock. */
static bool adds_atomically(const dpu_builder *self, const nest_node *access)
{
    const dpu_array *array = dpu_array_of(self->plan, access);
    return array->is_summed && array->copy != DPU_COPY_PRIVATE && self->plan->tasklets > 1;
}

static void store_at(dpu_builder *self, const nest_node *access, LLVMValueRef address)
{
    compiler_unit *unit = self->unit;
    const dpu_array *array = dpu_array_of(self->plan, access);
    bool is_direct = dpu_node_of(self->plan, access)->path == DPU_PATH_DIRECT;
    bool adds = adds_atomically(self, access);
    bool changes_granule = adds || (is_direct && array->element_bytes < DPU_GRANULE_BYTES);
    LLVMValueRef value = dpu_value(self, access->stored);
    LLVMValueRef lock = changes_granule && self->plan->tasklets > 1
                            ? ir_call(unit, "vm_granule_lock", unit->int_type, &address, 1)
                            : NULL;
    if (is_direct && changes_granule)
        dpu_transfer(unit, false, granule_of(self), address, DPU_GRANULE_BYTES);
    LLVMValueRef place = place_of(self, access, address);
    if (adds)
        value = LLVMBuildBinOp(unit->builder, java_kind_is_floating(array->element) ? LLVMFAdd : LLVMAdd,
                               load(self, access, place), value, "");
    store(self, access, place, value);
    if (is_direct)
        dpu_transfer(unit, true, granule_of(self), address, DPU_GRANULE_BYTES);
    if (lock)
        ir_call(unit, "vm_granule_unlock", unit->void_type, &lock, 1);
}

/* Gives NULL unless it is a load. */
static LLVMValueRef move_element(dpu_builder *self, const nest_node *access, const LLVMValueRef *subscripts)
{
    dpu_path path = dpu_node_of(self->plan, access)->path;
    if (path == DPU_PATH_STREAM) {
        LLVMValueRef place = place_in_stream(self, access, subscripts);
        if (access->operation == NEST_LOAD)
            return load(self, access, place);
        store(self, access, place, dpu_value(self, access->stored));
        return NULL;
    }
    LLVMValueRef address = dpu_address_of(self, access, subscripts);
    if (access->operation == NEST_STORE) {
        store_at(self, access, address);
        return NULL;
    }
    if (adds_atomically(self, access))
        return LLVMConstNull(kernel_type(self->unit, access->kind));
    if (path == DPU_PATH_DIRECT)
        dpu_transfer(self->unit, false, granule_of(self), address, DPU_GRANULE_BYTES);
    return load(self, access, place_of(self, access, address));
}

/* What the subscript must be below, as an unsigned number of its own type. */
static LLVMValueRef bound_of(const dpu_builder *self, const nest_node *access, uint32_t subscript)
{
    const nest_facts *facts = self->plan->facts;
    java_kind kind = access->operands[subscript]->kind;
    int64_t dimension = facts->binding.arrays[access->index].dimensions[subscript];
    if (kind == JAVA_INT && dimension > INT32_MAX)
        return ir_int(self->unit, INT32_MIN);
    return subscript ? ir_bits(self->unit, kind, (uint64_t)dimension)
                     : kernel_from_word(self->unit, self->lengths[facts_array_of(facts, access)], kind);
}

static void check(dpu_builder *self, const nest_node *access, const LLVMValueRef *subscripts)
{
    compiler_unit *unit = self->unit;
    const nest_facts *facts = self->plan->facts;
    for (uint32_t i = 0; i < access->operand_count; i++) {
        const nest_range *range = &facts->nodes[access->number].subscripts[i];
        int64_t dimension = facts->binding.arrays[access->index].dimensions[i];
        if (range->least >= 0 && range->most < dimension)
            continue;
        LLVMValueRef length = bound_of(self, access, i);
        dpu_stop_if(self, LLVMBuildICmp(unit->builder, LLVMIntUGE, subscripts[i], length, ""),
                    self->iterations[0]);
    }
}

static void check_rows(dpu_builder *self, const nest_node *access, const LLVMValueRef *subscripts)
{
    LLVMValueRef words = dpu_word_place(self, kernel_array_word(self->plan->source, access->index));
    dpu_stop_if(self, kernel_is_stray(self->unit, words, subscripts, access->operand_count),
                ir_int(self->unit, INT32_MAX));
}

static LLVMValueRef build_unconditional(dpu_builder *self, const nest_node *access)
{
    LLVMValueRef subscripts[NEST_MAX_RANK] = {0};
    for (uint32_t i = 0; i < access->operand_count; i++)
        subscripts[i] = dpu_value(self, access->operands[i]);
    if (kernel_checks(self->plan->request, access))
        check(self, access, subscripts);
    if (!dpu_moves_element(self->plan, access))
        return NULL;
    if (self->plan->request->checks_rows)
        check_rows(self, access, subscripts);
    return move_element(self, access, subscripts);
}

/*
 * A stream's tile holds the element whatever the predicate says, and nothing uses a load whose predicate is
 * false.
 */
static bool needs_predicate(const dpu_builder *self, const nest_node *access)
{
    bool is_harmless = access->operation == NEST_LOAD && !kernel_checks(self->plan->request, access) &&
                       !self->plan->request->checks_rows &&
                       dpu_node_of(self->plan, access)->path == DPU_PATH_STREAM;
    return !nest_is_true(access->predicate) && !is_harmless;
}

void dpu_build_access(dpu_builder *self, const nest_node *access)
{
    compiler_unit *unit = self->unit;
    LLVMValueRef *value = &self->nodes[access->number].value;
    if (!needs_predicate(self, access)) {
        *value = build_unconditional(self, access);
        return;
    }
    bool gives_value = access->operation == NEST_LOAD && dpu_moves_element(self->plan, access);
    ir_merge after = ir_merge_new(unit, gives_value ? kernel_type(unit, access->kind) : unit->void_type);
    LLVMBasicBlockRef skipping = ir_new_block(unit);
    dpu_leave_unless(self, access->predicate, skipping);
    ir_merge_add(unit, &after, build_unconditional(self, access));
    ir_go_to(unit, skipping);
    *value = ir_merge_finish(unit, &after, gives_value ? LLVMConstNull(LLVMTypeOf(after.value)) : NULL);
}
