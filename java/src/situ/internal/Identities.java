package situ.internal;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import jdk.internal.misc.Unsafe;

/** What the library asks of the JVM so that an object stays itself when it crosses. */
final class Identities {
    private Identities() {}

    /** Where HotSpot keeps the identity hash in an object's first word, which differs between versions. */
    private static final class Header {
        static final long HASH_MASK = Integer.MAX_VALUE;
        static final int HASH_SHIFT = findShift();

        private static int findShift() {
            Object probe = new Object();
            int hash = System.identityHashCode(probe);
            long word = RawObjects.UNSAFE.getLong(probe, 0);
            int shift = 0;
            while (shift < Long.SIZE && (word >>> shift & HASH_MASK) != hash) {
                shift++;
            }
            return shift;
        }
    }

    private static final class StaticFields extends ClassValue<Field[]> {
        static final StaticFields OF_CLASS = new StaticFields();

        @Override
        protected Field[] computeValue(Class<?> type) {
            try {
                return Arrays.stream(type.getDeclaredFields())
                        .filter(field
                                -> Modifier.isStatic(field.getModifiers()) && !field.getType().isPrimitive())
                        .toArray(Field[] ::new);
            } catch (LinkageError missingType) {
                return new Field[0];
            }
        }
    }

    /**
     * Gives a new object, which no other thread has seen, the identity hash that it has on its device. A hash
     * table that holds it then works on both sides.
     */
    static void giveHash(Object object, int hash) {
        if (Header.HASH_SHIFT == Long.SIZE) {
            return;
        }
        long word = RawObjects.UNSAFE.getLong(object, 0);
        boolean isPlain = (word & 0b111) == 1 && (word >>> Header.HASH_SHIFT & Header.HASH_MASK) == 0;
        if (isPlain) {
            RawObjects.UNSAFE.compareAndSetLong(object, 0, word, word | (long) hash << Header.HASH_SHIFT);
        }
    }

    /** Whether a static field of the application holds this very object. */
    static boolean isInStaticField(Object object) {
        Unsafe unsafe = RawObjects.UNSAFE;
        for (Class<?> type : Jvm.instrumentation().getAllLoadedClasses()) {
            if (type.isArray() || !Jvm.isApplication(type)) {
                continue;
            }
            for (Field field : StaticFields.OF_CLASS.get(type)) {
                if (unsafe.getReference(unsafe.staticFieldBase(field), unsafe.staticFieldOffset(field))
                        == object) {
                    return true;
                }
            }
        }
        return false;
    }
}
