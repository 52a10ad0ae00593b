/*
 * The static native methods of situ.device.Vm. Java's NAME is the function vm_native_NAME, which takes a
 * reference as a vm_ref and a boolean as an int32_t. A null argument raises NullPointerException unless a
 * comment says otherwise.
 */
#ifndef SITU_VM_NATIVES_H
#define SITU_VM_NATIVES_H

#include "vm/runtime.h"

/* Class<?> classOf(Object object) */
vm_ref vm_native_classOf(vm_ref object);

/* Class<?> componentOf(Class<?> type): null unless it is a class of arrays of references. */
vm_ref vm_native_componentOf(vm_ref type);

/* boolean isSubtype(Class<?> type, Class<?> ancestor) */
int32_t vm_native_isSubtype(vm_ref type, vm_ref ancestor);

/* int identityHash(Object object): 0 for null. */
int32_t vm_native_identityHash(vm_ref object);

/* Object copy(Object object): a shallow copy of an instance or an array, Cloneable or not. */
vm_ref vm_native_copy(vm_ref object);

/* int length(Object object): -1 if it is no array. */
int32_t vm_native_length(vm_ref object);

/* Object newArray(Class<?> component, int length): the component may be primitive, but not void. */
vm_ref vm_native_newArray(vm_ref component, int32_t length);

/*
 * boolean copyElements(Object source, int from, Object target, int to, int count)
 *
 * System.arraycopy, if both are arrays, the ranges lie inside them and the source's class is a subtype of the
 * target's. Otherwise it copies nothing and gives false: the caller checks each element, or throws.
 */
int32_t vm_native_copyElements(vm_ref source, int32_t from, vm_ref target, int32_t to, int32_t count);

/*
 * long load(Object object, int offset, int bytes)
 * void store(Object object, int offset, int bytes, long bits)
 *
 * Unchecked: 1 to 8 bytes, little-endian and zero-extended, at any offset in the object (vm/protocol.h).
 */
int64_t vm_native_load(vm_ref object, int32_t offset, int32_t bytes);
void vm_native_store(vm_ref object, int32_t offset, int32_t bytes, int64_t bits);

/*
 * Object loadReference(Object object, int offset)
 * void storeReference(Object object, int offset, Object value)
 */
vm_ref vm_native_loadReference(vm_ref object, int32_t offset);
void vm_native_storeReference(vm_ref object, int32_t offset, vm_ref value);

/*
 * long addressOf(Object object)
 * long peek(long address, int bytes)
 * void poke(long address, int bytes, long bits)
 *
 * As load and store, but anywhere in the device's memory or in a file that it has mapped. On a cpu they touch
 * no other byte.
 */
int64_t vm_native_addressOf(vm_ref object);
int64_t vm_native_peek(int64_t address, int32_t bytes);
void vm_native_poke(int64_t address, int32_t bytes, int64_t bits);

/*
 * void loadRun(Object array, long offset, long to, long sizeBytes)
 * void storeRun(Object array, long offset, long from, long sizeBytes)
 *
 * Unchecked: copies between an array's elements, from that many bytes on, and such an address.
 */
void vm_native_loadRun(vm_ref array, int64_t offset, int64_t to, int64_t size_bytes);
void vm_native_storeRun(vm_ref array, int64_t offset, int64_t from, int64_t size_bytes);

/* long[] backtrace(): the words that VM_ORDER_TRACE would give here. */
vm_ref vm_native_backtrace(void);

/* void collect() */
void vm_native_collect(void);

#endif
