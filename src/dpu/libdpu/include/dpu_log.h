/* Host programs include this for dpu_log_read, or for its older form. */
#ifndef SITU_LIBDPU_DPU_LOG_H
#define SITU_LIBDPU_DPU_LOG_H

#include "dpu.h"

static inline dpu_error_t dpulog_read_for_dpu(struct dpu_t *dpu, FILE *stream)
{
    struct dpu_set_t set;
    set.kind = DPU_SET_DPU;
    set.dpu = dpu;
    return dpu_log_read(set, stream);
}

#endif
