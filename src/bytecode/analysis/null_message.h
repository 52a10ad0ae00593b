/* The messages that HotSpot gives a NullPointerException (JEP 358). */
#ifndef SITU_BYTECODE_ANALYSIS_NULL_MESSAGE_H
#define SITU_BYTECODE_ANALYSIS_NULL_MESSAGE_H

#include "bytecode/classfile/class.h"

/* For one at that instruction. False if it would have none. */
bool java_null_message(const java_method *method, uint32_t offset, char *text, size_t size_bytes);

#endif
