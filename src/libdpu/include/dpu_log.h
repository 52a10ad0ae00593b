/* Host programs include this for dpu_log_read. */
#include "dpu.h"
