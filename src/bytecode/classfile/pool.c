#include "bytecode/classfile/pool.h"

#include <string.h>

pool_tag pool_tag_at(const java_class *class, uint32_t index)
{
    return index < class->pool->count ? class->pool->entries[index].tag : POOL_UNUSED;
}

pool_entry *pool_get(const java_class *class, uint32_t index, pool_tag tag)
{
    return pool_tag_at(class, index) == tag ? &class->pool->entries[index] : NULL;
}

pool_entry *pool_member(const java_class *class, uint32_t index)
{
    pool_tag tag = pool_tag_at(class, index);
    bool is_member = (tag >= POOL_FIELD && tag <= POOL_INTERFACE_METHOD) || tag == POOL_CALL_SITE;
    return is_member ? &class->pool->entries[index] : NULL;
}

const char *pool_owner_name(const java_class *class, const pool_entry *member)
{
    const pool_entry *owner =
        member->tag == POOL_CALL_SITE ? NULL : pool_get(class, member->first, POOL_CLASS);
    return owner ? owner->text : "";
}

const pool_bootstrap *pool_bootstrap_of(const java_class *class, const pool_entry *site)
{
    return site && site->first < class->pool->bootstrap_count ? &class->pool->bootstraps[site->first] : NULL;
}

const pool_entry *pool_bootstrap_method(const java_class *class, const pool_entry *site)
{
    const pool_bootstrap *bootstrap = pool_bootstrap_of(class, site);
    const pool_entry *handle = bootstrap ? pool_get(class, bootstrap->handle, POOL_HANDLE) : NULL;
    return handle ? pool_member(class, handle->second) : NULL;
}

uint16_t pool_bootstrap_argument(const pool_bootstrap *bootstrap, size_t position)
{
    return bootstrap && position < bootstrap->argument_count ? read_u16(bootstrap->arguments + (2 * position))
                                                             : 0;
}

static situ_status parse_text(arena *memory, class_reader *in, pool_entry *entry, situ_error *error)
{
    uint16_t length = reader_u16(in);
    const uint8_t *bytes = reader_take(in, length);
    if (!bytes)
        return reader_check(in, error);
    if (memchr(bytes, 0, length))
        return situ_fail(error, SITU_INVALID, "a text in the constant pool has a zero byte");
    entry->text = arena_copy(memory, bytes, length);
    return entry->text ? SITU_OK : situ_fail_memory(error);
}

static situ_status parse_entry(arena *memory, class_reader *in, pool_entry *entry, situ_error *error)
{
    entry->tag = (pool_tag)reader_u8(in);
    SITU_TRY(reader_check(in, error));
    switch (entry->tag) {
    case POOL_TEXT:
        return parse_text(memory, in, entry, error);
    case POOL_INT:
    case POOL_FLOAT:
        entry->bits = reader_u32(in);
        break;
    case POOL_LONG:
    case POOL_DOUBLE:
        entry->bits = (uint64_t)reader_u32(in) << 32;
        entry->bits |= reader_u32(in);
        break;
    case POOL_CLASS:
    case POOL_STRING:
    case POOL_METHOD_TYPE:
    case POOL_MODULE:
    case POOL_PACKAGE:
        entry->first = reader_u16(in);
        break;
    case POOL_HANDLE:
    case POOL_FIELD:
    case POOL_METHOD:
    case POOL_INTERFACE_METHOD:
    case POOL_NAME_AND_TYPE:
    case POOL_DYNAMIC:
    case POOL_CALL_SITE:
        entry->first = entry->tag == POOL_HANDLE ? reader_u8(in) : reader_u16(in);
        entry->second = reader_u16(in);
        break;
    default:
        return situ_fail(error, SITU_INVALID, "the constant pool has the unknown tag %u", entry->tag);
    }
    return reader_check(in, error);
}

static const char *text_at(const java_class *class, uint16_t index)
{
    const pool_entry *entry = pool_get(class, index, POOL_TEXT);
    return entry ? entry->text : NULL;
}

static bool take_name_and_type(const java_class *class, pool_entry *entry)
{
    const pool_entry *pair = pool_get(class, entry->second, POOL_NAME_AND_TYPE);
    if (!pair)
        return false;
    entry->text = text_at(class, pair->first);
    entry->descriptor = text_at(class, pair->second);
    return entry->text && entry->descriptor;
}

static bool connect_entry(const java_class *class, pool_entry *entry)
{
    switch (entry->tag) {
    case POOL_CLASS:
    case POOL_STRING:
    case POOL_METHOD_TYPE:
        entry->text = text_at(class, entry->first);
        return entry->text;
    case POOL_FIELD:
    case POOL_METHOD:
    case POOL_INTERFACE_METHOD:
        return pool_get(class, entry->first, POOL_CLASS) && take_name_and_type(class, entry);
    case POOL_DYNAMIC:
    case POOL_CALL_SITE:
        return take_name_and_type(class, entry);
    case POOL_HANDLE:
        return pool_member(class, entry->second) && !pool_get(class, entry->second, POOL_CALL_SITE);
    default:
        return true;
    }
}

situ_status pool_parse(java_class *class, class_reader *in, arena *memory, situ_error *error)
{
    java_pool *pool = class->pool;
    uint16_t count = reader_count(in, 1);
    pool->entries = ARENA_NEW(memory, pool_entry, count);
    if (!pool->entries)
        return situ_fail_memory(error);
    pool->count = count;
    for (uint32_t i = 1; i < count; i++) {
        pool_entry *entry = &pool->entries[i];
        SITU_TRY(parse_entry(memory, in, entry, error));
        i += entry->tag == POOL_LONG || entry->tag == POOL_DOUBLE;
    }
    for (uint32_t i = 1; i < count; i++)
        if (!connect_entry(class, &pool->entries[i]))
            return situ_fail(error, SITU_INVALID, "constant %u refers to the wrong kind of constant", i);
    return reader_check(in, error);
}
