/* Turns an invokedynamic call site into a static method with the same descriptor and plain bytecode. */
#ifndef SITU_BYTECODE_CLASSFILE_DESUGAR_H
#define SITU_BYTECODE_CLASSFILE_DESUGAR_H

#include "bytecode/classfile/pool.h"

/* The classes whose methods link the call sites that javac emits. */
#define JAVA_LAMBDA_FACTORY "java/lang/invoke/LambdaMetafactory"
#define JAVA_CONCATENATION_FACTORY "java/lang/invoke/StringConcatFactory"
#define JAVA_RECORD_FACTORY "java/lang/runtime/ObjectMethods"
#define JAVA_SWITCH_FACTORY "java/lang/runtime/SwitchBootstraps"

situ_status java_desugar(java_class *from, const pool_entry *site, java_method **out, situ_error *error);

#endif
