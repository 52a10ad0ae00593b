#include "runtime/offload/array_operand.h"

enum { LONG_ROW_BYTES = 256 << 10 };

#include <inttypes.h>

static void measure_rows(array_operand *array)
{
    array->row_bytes = array->layout.size_bytes;
    for (uint32_t i = 1; i < array->rank; i++)
        array->row_bytes *= (uint64_t)array->dimensions[i];
}

void operand_describe_host(array_operand *array)
{
    array->layout = (element_layout){.size_bytes = (uint8_t)(1U << java_kind_shift(array->element)),
                                     .is_unsigned = array->element == JAVA_CHAR,
                                     .adjacent_dimension = (uint8_t)(array->rank - 1)};
    measure_rows(array);
}

static bool is_converted(const array_operand *array)
{
    return array->layout.size_bytes != 1U << java_kind_shift(array->element);
}

situ_status operand_describe_resident(const host_thread *self, array_operand *array)
{
    const array_shape *shape = array_shape_of(array->resident);
    const char *name = array_name(array->resident);
    if (shape->rank != array->rank)
        return situ_fail(self->error, SITU_UNSUPPORTED,
                         "it gives %u subscripts to %s, which has %zu dimensions", array->rank, name,
                         shape->rank);
    for (uint32_t i = 0; i < array->rank; i++)
        array->dimensions[i] = (int64_t)shape->dimensions[i];
    array->layout = (element_layout){
        .size_bytes = shape->form.size_bytes,
        .is_swapped = shape->form.big_endian && shape->form.size_bytes > 1,
        .adjacent_dimension = (uint8_t)(shape->fortran_order ? 0 : array->rank - 1),
    };
    array->layout.is_unsigned = is_converted(array);
    array->layout.needs_row_order = operand_store(array)->files.description &&
                                    shape_row_bytes(operand_store(array)->shape) > LONG_ROW_BYTES;
    measure_rows(array);
    if (operand_is_transposed(array) && operand_shard_count(array))
        return situ_fail(self->error, SITU_UNSUPPORTED, "%s is in Fortran order and split among devices",
                         name);
    if (self->session->facts.architecture == DEVICE_ARCHITECTURE_DPU &&
        (array->layout.is_swapped || is_converted(array)))
        return situ_fail(self->error, SITU_UNSUPPORTED, "DPUs do not convert the elements of %s", name);
    return SITU_OK;
}

situ_status operand_check_writes(const array_operand *array, bool is_summed, situ_error *error)
{
    if (!array->resident)
        return SITU_OK;
    if (is_converted(array) || array_shape_of(array->resident)->form.kind == FORM_BOOLEAN)
        return situ_fail(error, SITU_UNSUPPORTED, "each value that it stores must be checked to fit %s",
                         array_name(array->resident));
    if (is_summed && (array->layout.is_swapped || operand_is_transposed(array)))
        return situ_fail(error, SITU_UNSUPPORTED, "it adds into %s, which is big-endian or in Fortran order",
                         array_name(array->resident));
    return SITU_OK;
}

element_type operand_element_type(java_kind element)
{
    if (java_kind_is_floating(element))
        return element == JAVA_FLOAT ? ELEMENT_FLOAT : ELEMENT_DOUBLE;
    return ELEMENT_BYTE + java_kind_shift(element);
}

size_t operand_shard_of(const array_operand *array, int64_t row)
{
    return store_shard_of(operand_store(array), (uint64_t)row);
}

static store_rows rows_in_store(index_span rows)
{
    return (store_rows){(uint64_t)rows.first, (uint64_t)rows.end};
}

bool operand_is_on(const array_operand *array, uint32_t device, index_span rows)
{
    return array->resident &&
           (!span_count(rows) || store_has_rows(operand_store(array), device, rows_in_store(rows)));
}

situ_status operand_pin(const array_operand *array, uint32_t device, index_span rows, pinned_rows *out,
                        situ_error *error)
{
    return store_pin(operand_store(array), device, rows_in_store(rows), out, error);
}

uint64_t operand_stride(const array_operand *array, uint32_t dimension)
{
    uint64_t stride = 1;
    for (uint32_t i = 0; i < array->rank; i++) {
        if (operand_is_transposed(array) ? i < dimension : i > dimension)
            stride *= (uint64_t)array->dimensions[i];
    }
    return stride;
}

void operand_print(const array_operand *array, FILE *out)
{
    static const char *const names[] = {
        [JAVA_BYTE] = "byte", [JAVA_CHAR] = "char",   [JAVA_SHORT] = "short",  [JAVA_INT] = "int",
        [JAVA_LONG] = "long", [JAVA_FLOAT] = "float", [JAVA_DOUBLE] = "double"};
    fprintf(out, "%s %s", array->resident ? "resident" : "host", names[array->element]);
    for (uint32_t i = 0; i < array->rank; i++)
        fprintf(out, "[%" PRId64 "]", array->dimensions[i]);
}
