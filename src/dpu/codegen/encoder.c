#include "dpu/codegen/encoder.h"

#include <string.h>

uint64_t step_encode(module *source, const step *each, uint32_t target_place)
{
    dpu_instruction code = each->code;
    int32_t *sum = step_loads(each) || step_stores(each) ? &code.offset : &code.immediate;
    if (each->symbol)
        *sum = (int32_t)((uint32_t)*sum + each->symbol->value);
    if (each->target)
        code.target = target_place;
    uint64_t word = 0;
    if (!dpu_encode(&code, &word))
        module_fail(source, SITU_INVALID, "no form of %s has the operands that the code gives it",
                    dpu_opcode_name(code.opcode));
    return word;
}

void module_encode_data(const module *source, uint8_t *data)
{
    if (!source->data.count)
        return;
    memcpy(data, source->data.items, source->data.count);
    VECTOR_EACH (reference, &source->references) {
        uint32_t word;
        memcpy(&word, data + reference->offset, sizeof word);
        word += reference->symbol->value;
        memcpy(data + reference->offset, &word, sizeof word);
    }
}
