/* Makes arrays, and checks what is stored in them. */
#include "vm/heap.h"
#include "vm/object.h"
#include "vm/orders.h"

static void check_length(int32_t length)
{
    if (length < 0)
        vm_raise(VM_RAISE_NEGATIVE_SIZE, (uint32_t)length, 0);
}

vm_ref vm_new_array(uint32_t class, int32_t length, uint32_t element_shift)
{
    check_length(length);
    vm_ref array = vm_heap_allocate(vm_array_granules((uint32_t)length, element_shift));
    vm_store_pair(vm_address_of(array), vm_pair(class, (uint32_t)length));
    return array;
}

static vm_ref new_array_of_class(uint32_t class, int32_t length)
{
    return vm_new_array(class, length, vm_ask(class, VM_ASK_SHAPE) & VM_SHAPE_SHIFT_MASK);
}

static vm_ref new_rows(uint32_t class, uint32_t dimensions, const int32_t *lengths)
{
    int32_t length = lengths[0];
    vm_ref array = new_array_of_class(class, length);
    for (int32_t i = 0; dimensions > 1 && i < length; i++) {
        vm_ref row = new_rows(vm_ask(class, VM_ASK_COMPONENT), dimensions - 1, lengths + 1);
        vm_store_bytes(vm_address_of(array) + VM_ELEMENTS_OFFSET + (vm_address)i * 4, 4, row);
    }
    return array;
}

vm_ref vm_new_arrays(uint32_t class, uint32_t dimensions, const int32_t *lengths)
{
    for (uint32_t i = 0; i < dimensions; i++)
        check_length(lengths[i]);
    return new_rows(class, dimensions, lengths);
}

void vm_check_store(uint32_t array_class, vm_ref value)
{
    if (array_class == VM_CLASS_OBJECT_ARRAY)
        return;
    uint32_t class = vm_header_class(vm_header_of(value));
    if (!vm_ask(class, vm_ask(array_class, VM_ASK_STORE_TEST)))
        vm_raise(VM_RAISE_ARRAY_STORE, class, 0);
}
