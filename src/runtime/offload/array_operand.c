#include "runtime/offload/array_operand.h"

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
    const array_shape *shape = &array->resident->shape;
    const char *name = array->resident->name;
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
    measure_rows(array);
    if (operand_is_transposed(array) && operand_has_shards(array))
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
    if (is_converted(array) || array->resident->shape.form.kind == FORM_BOOLEAN)
        return situ_fail(error, SITU_UNSUPPORTED, "each value that it stores must be checked to fit %s",
                         array->resident->name);
    if (is_summed && (array->layout.is_swapped || operand_is_transposed(array)))
        return situ_fail(error, SITU_UNSUPPORTED, "it adds into %s, which is big-endian or in Fortran order",
                         array->resident->name);
    return SITU_OK;
}

element_type operand_element_type(java_kind element)
{
    if (nest_is_floating(element))
        return element == JAVA_FLOAT ? ELEMENT_FLOAT : ELEMENT_DOUBLE;
    return ELEMENT_BYTE + java_kind_shift(element);
}

uint32_t operand_shard_of(const array_operand *array, int64_t row)
{
    size_t low = 0;
    for (size_t high = array->resident->shard_count - 1; low < high;) {
        size_t middle = (low + high) / 2;
        if (row < shard_rows(&array->resident->shards[middle]).end)
            high = middle;
        else
            low = middle + 1;
    }
    return (uint32_t)low;
}

bool operand_is_on(const array_operand *array, uint32_t device, index_span rows)
{
    if (!operand_has_shards(array) || !span_count(rows))
        return array->resident != NULL;
    const array_shard *shard = &array->resident->shards[operand_shard_of(array, rows.first)];
    return shard->device->number == device && span_holds(shard_rows(shard), rows);
}

situ_status operand_address(const array_operand *array, uint32_t device, index_span rows, uint64_t *out,
                            situ_error *error)
{
    if (operand_has_shards(array)) {
        const array_shard *shard = &array->resident->shards[operand_shard_of(array, rows.first)];
        *out = shard->address - shard->first_row * array->row_bytes;
        return SITU_OK;
    }
    SITU_TRY(file_address(array->resident->file, device, out, error));
    *out += array->resident->file_offset;
    return SITU_OK;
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
