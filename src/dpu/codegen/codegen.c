#include "dpu/codegen/codegen.h"

#include <string.h>

#include "dpu/codegen/frames.h"
#include "dpu/codegen/optimizer.h"
#include "dpu/codegen/reader.h"

situ_status codegen_frame_bytes(const char *text, size_t size_bytes, const char *name, uint32_t *out,
                                situ_error *error)
{
    module source = {.error = error};
    module_read(&source, text, size_bytes);
    module_optimize(&source);
    module_find_frames(&source);
    const function *found = source.status == SITU_OK ? source.functions : NULL;
    while (found && strcmp(found->name->name, name) != 0)
        found = found->next;
    if (!found)
        module_fail(&source, SITU_NOT_FOUND, "the assembly text has no function %s", name);
    else
        *out = found->frame_bytes;
    module_release(&source);
    return source.status;
}
