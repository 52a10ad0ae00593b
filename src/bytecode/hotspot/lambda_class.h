/* No file holds a lambda's class, so this writes one from what JVMTI tells. */
#ifndef SITU_BYTECODE_HOTSPOT_LAMBDA_CLASS_H
#define SITU_BYTECODE_HOTSPOT_LAMBDA_CLASS_H

#include <jvmti.h>

#include "bytecode/classfile/host.h"

situ_status host_rebuild_lambda(jvmtiEnv *jvmti, JNIEnv *env, jclass class, arena *memory,
                                java_definition *out, situ_error *error);

#endif
