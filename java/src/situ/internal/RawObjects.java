package situ.internal;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Map;
import java.util.Set;
import jdk.internal.misc.Unsafe;
import situ.SituException;

/** What reflection cannot do for proxies: skip constructors, and write the final fields of records. */
public final class RawObjects {
    public static final Unsafe UNSAFE = unsafe();

    private static final ClassValue<Field[]> OWN_FIELDS = new ClassValue<>() {
        @Override
        protected Field[] computeValue(Class<?> type) {
            return Arrays.stream(type.getDeclaredFields())
                    .filter(field -> !Modifier.isStatic(field.getModifiers()))
                    .toArray(Field[] ::new);
        }
    };

    private RawObjects() {}

    /** How often the JVM has redefined or retransformed the class. */
    static int redefinitions(Class<?> type) {
        return UNSAFE.getIntVolatile(type, UNSAFE.objectFieldOffset(Class.class, "classRedefinedCount"));
    }

    public static Object allocate(Class<?> type) {
        try {
            return UNSAFE.allocateInstance(type);
        } catch (InstantiationException failure) {
            throw new SituException("cannot make a proxy of " + type.getName(), failure);
        }
    }

    /** The offset of an instance field of the class or of an ancestor. */
    public static long offset(Class<?> type, String name) {
        return UNSAFE.objectFieldOffset(field(type, name));
    }

    static Field field(Class<?> type, String name) {
        for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
            for (Field field : owner.getDeclaredFields()) {
                if (field.getName().equals(name)) {
                    return field;
                }
            }
        }
        throw new SituException(type.getName() + " has no field " + name);
    }

    /** The elements of an array, or the values of the fields that an object's own class declares. */
    public static Object[] partsOf(Object object) {
        if (object instanceof Object[] elements) {
            return elements;
        }
        return Arrays.stream(OWN_FIELDS.get(object.getClass())).map(field -> partOf(object, field)).toArray();
    }

    /** The value of an instance field. A primitive comes as its bits, in a Long. */
    public static Object partOf(Object object, Field field) {
        long offset = UNSAFE.objectFieldOffset(field);
        Class<?> type = field.getType();
        return type.isPrimitive() ? (Object) getBits(object, offset, type.descriptorString().charAt(0))
                                  : get(object, offset);
    }

    public static Object get(Object object, long offset) {
        return UNSAFE.getReference(object, offset);
    }

    /** Of a field for references. It starts no initialiser, and sees what a running one has stored. */
    public static Object getStatic(Field field) {
        return get(UNSAFE.staticFieldBase(field), UNSAFE.staticFieldOffset(field));
    }

    /** The same, but null while its class is not initialised. */
    static Object staticValue(Field field) {
        return UNSAFE.shouldBeInitialized(field.getDeclaringClass()) ? null : getStatic(field);
    }

    public static void put(Object object, long offset, Object value) {
        UNSAFE.putReferenceVolatile(object, offset, value);
    }

    /** The kind is the first letter of the field's descriptor. */
    public static long getBits(Object object, long offset, char kind) {
        return switch (kind) {
            case 'Z', 'B' -> UNSAFE.getByte(object, offset);
            case 'C' -> UNSAFE.getChar(object, offset);
            case 'S' -> UNSAFE.getShort(object, offset);
            case 'I', 'F' -> UNSAFE.getInt(object, offset);
            default -> UNSAFE.getLong(object, offset);
        };
    }

    public static void putBits(Object object, long offset, char kind, long bits) {
        switch (kind) {
            case 'Z', 'B' -> UNSAFE.putByte(object, offset, (byte) bits);
            case 'C', 'S' -> UNSAFE.putShort(object, offset, (short) bits);
            case 'I', 'F' -> UNSAFE.putInt(object, offset, (int) bits);
            default -> UNSAFE.putLong(object, offset, bits);
        }
    }

    /** Situ is on the boot class path, so the application gains no access by this. */
    private static Unsafe unsafe() {
        Map<String, Set<Module>> exports = Map.of("jdk.internal.misc", Set.of(RawObjects.class.getModule()));
        Jvm.instrumentation().redefineModule(
                Object.class.getModule(), Set.of(), exports, Map.of(), Set.of(), Map.of());
        return Unsafe.getUnsafe();
    }
}
