#include "runtime/arrays/array.h"

#include "runtime/arrays/array_state.h"

const char *array_name(const resident_array *array)
{
    return array->name;
}

element_type array_element_type(const resident_array *array)
{
    return array->type;
}

const array_shape *array_shape_of(const resident_array *array)
{
    return &array->shape;
}

array_store *array_store_of(const resident_array *array)
{
    return array->store;
}

uint64_t array_cache_version(const resident_array *array)
{
    array = original_of(array);
    return (array->serial << 32) + cache_get_counters(array_cache(array)->cache)->flushes;
}

draft *array_draft(const resident_array *array)
{
    return array->draft;
}

bool array_is_same(const resident_array *one, const resident_array *other)
{
    const file_part_list *parts = &one->store->files.parts;
    return parts->count && one->type == other->type && shape_equals(&one->shape, &other->shape) &&
           parts_are_same(parts, &other->store->files.parts);
}

bool array_overlaps(const resident_array *one, const resident_array *other)
{
    if (one != other && original_of(one) == original_of(other))
        return true;
    return extents_overlap(&one->store->files.extents, &other->store->files.extents);
}
