#include "vm/natives.h"

#include "vm/heap.h"
#include "vm/object.h"
#include "vm/orders.h"
#ifdef VM_RUNS_LOOPS
#include "vm/cpu/loop.h"
#endif

static uint32_t shape_of(vm_header header)
{
    return vm_ask(vm_header_class(header), VM_ASK_SHAPE);
}

static uint32_t mirrored_class(vm_ref mirror)
{
    return vm_high(vm_header_of_present(mirror));
}

static bool is_subtype(uint32_t class, uint32_t ancestor)
{
    return class == ancestor || vm_ask(class, vm_ask(ancestor, VM_ASK_TEST));
}

static void check_write(vm_ref object)
{
    if (VM_TASKLETS > 1 && vm_self()->shared)
        vm_check_write(object);
}

vm_ref vm_native_classOf(vm_ref object)
{
    return vm_ask(vm_header_class(vm_header_of_present(object)), VM_ASK_MIRROR);
}

vm_ref vm_native_componentOf(vm_ref type)
{
    uint32_t class = mirrored_class(type);
    if (!(vm_ask(class, VM_ASK_SHAPE) & VM_SHAPE_OF_REFERENCES))
        return 0;
    return vm_ask(vm_ask(class, VM_ASK_COMPONENT), VM_ASK_MIRROR);
}

int32_t vm_native_isSubtype(vm_ref type, vm_ref ancestor)
{
    return is_subtype(mirrored_class(type), mirrored_class(ancestor));
}

int32_t vm_native_identityHash(vm_ref object)
{
    if (!object)
        return 0;
    vm_header header = vm_header_of(object);
    vm_granule granule = vm_granule_of(object);
    if (vm_header_has_hash(header))
        return (int32_t)vm_load_pair(
            vm_granule_bytes(granule + vm_object_granules(header, shape_of(header))));
#ifdef VM_RUNS_LOOPS
    if (vm_is_worker)
        vm_memory[vm_address_of(object) + VM_FLAGS_OFFSET] |= VM_FLAG_WAS_HASHED;
#endif
    return vm_hash_of_granule(granule, vm_hash_salt);
}

vm_ref vm_native_copy(vm_ref object)
{
    vm_header header = vm_header_of_present(object);
    vm_granule size = vm_object_granules(header, shape_of(header));
    vm_address copy = vm_address_of(vm_heap_allocate(size));
    vm_store_pair(copy, vm_pair(vm_header_class(header), vm_high(header)));
    vm_move(copy + 8, vm_address_of(object) + 8, vm_granule_bytes(size - 1));
    return (vm_ref)(copy >> VM_REF_SHIFT);
}

int32_t vm_native_length(vm_ref object)
{
    vm_header header = vm_header_of_present(object);
    return shape_of(header) & VM_SHAPE_ARRAY ? (int32_t)vm_header_length(header) : -1;
}

vm_ref vm_native_newArray(vm_ref component, int32_t length)
{
    uint32_t class = vm_ask(mirrored_class(component), VM_ASK_ARRAY_OF);
    return vm_new_arrays(class, 1, &length);
}

static bool holds_range(vm_header array, int32_t from, int32_t count)
{
    return (from | count) >= 0 && (uint32_t)from + (uint32_t)count <= vm_header_length(array);
}

static vm_address element_address(vm_ref array, int32_t index, uint32_t shift)
{
    return vm_address_of(array) + VM_ELEMENTS_OFFSET + ((vm_address)index << shift);
}

int32_t vm_native_copyElements(vm_ref source, int32_t from, vm_ref target, int32_t to, int32_t count)
{
    vm_header source_header = vm_header_of_present(source);
    vm_header target_header = vm_header_of_present(target);
    uint32_t shape = shape_of(target_header);
    if (!(shape & VM_SHAPE_ARRAY) || !holds_range(source_header, from, count) ||
        !holds_range(target_header, to, count) ||
        !is_subtype(vm_header_class(source_header), vm_header_class(target_header)))
        return false;
    check_write(target);
    uint32_t shift = shape & VM_SHAPE_SHIFT_MASK;
    vm_move(element_address(target, to, shift), element_address(source, from, shift),
            (vm_address)count << shift);
    return true;
}

int64_t vm_native_load(vm_ref object, int32_t offset, int32_t bytes)
{
    return (int64_t)vm_load_bytes(vm_address_of_present(object) + (uint32_t)offset, (uint32_t)bytes);
}

void vm_native_store(vm_ref object, int32_t offset, int32_t bytes, int64_t bits)
{
    vm_address address = vm_address_of_present(object);
    check_write(object);
    vm_store_bytes(address + (uint32_t)offset, (uint32_t)bytes, (uint64_t)bits);
}

vm_ref vm_native_loadReference(vm_ref object, int32_t offset)
{
    return vm_load_word(vm_address_of_present(object) + (uint32_t)offset);
}

void vm_native_storeReference(vm_ref object, int32_t offset, vm_ref value)
{
    vm_native_store(object, offset, sizeof value, value);
}

int64_t vm_native_addressOf(vm_ref object)
{
    return (int64_t)vm_address_of_present(object);
}

int64_t vm_native_peek(int64_t address, int32_t bytes)
{
    return (int64_t)vm_load_bytes((vm_address)address, (uint32_t)bytes);
}

void vm_native_poke(int64_t address, int32_t bytes, int64_t bits)
{
    vm_be_alone();
    vm_store_bytes((vm_address)address, (uint32_t)bytes, (uint64_t)bits);
}

void vm_native_loadRun(vm_ref array, int64_t offset, int64_t to, int64_t size_bytes)
{
    vm_be_alone();
    vm_move((vm_address)to, element_address(array, 0, 0) + (vm_address)offset, (vm_address)size_bytes);
}

void vm_native_storeRun(vm_ref array, int64_t offset, int64_t from, int64_t size_bytes)
{
    check_write(array);
    vm_move(element_address(array, 0, 0) + (vm_address)offset, (vm_address)from, (vm_address)size_bytes);
}

/* A collection overwrites the exchange area, so the first walk only counts. */
vm_ref vm_native_backtrace(void)
{
    vm_be_alone();
    uint32_t count = vm_write_trace(VM_EXCHANGE_AREA, VM_MAX_TRACE_FRAMES);
    vm_ref array = vm_new_array(VM_CLASS_LONG_ARRAY, (int32_t)count, 3);
    vm_write_trace(vm_address_of(array) + VM_ELEMENTS_OFFSET, count);
    return array;
}

void vm_native_collect(void)
{
    vm_heap_collect(false);
}
