package situ.device;

import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;

/** Substitutes for the JDK's raw and atomic access to memory. A call that writes has its device to itself. */
final class JdkInternals {
    private JdkInternals() {}

    /** Translates the offsets that the host has put in objects, such as a field updater's. */
    private static final class FieldOffsets {
        /** Each device fills its own copy. */
        private static final Map<Class<?>, Map<Long, Integer>> KNOWN = new IdentityHashMap<>();

        static int onDevice(Object object, long offset) {
            if (object == null) {
                throw Refused.rawAccess();
            }
            Class<?> type = object.getClass();
            if (!KNOWN.containsKey(type)) {
                KNOWN.put(type, new HashMap<>());
            }
            Map<Long, Integer> offsets = KNOWN.get(type);
            if (!offsets.containsKey(offset)) {
                offsets.put(offset, find(type, offset));
            }
            return offsets.get(offset);
        }

        private static int find(Class<?> type, long offset) {
            for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
                String name = Host.fieldAt(owner, offset);
                if (name != null) {
                    return Host.fieldOffset(owner, name);
                }
            }
            throw Refused.rawAccess();
        }
    }

    static final class OfUnsafe {
        /** src/bytecode/classfile/substitutes.c sets this bit in the offsets that it has translated. */
        private static final long DEVICE_OFFSET_MARK = 1L << 40;

        private static native long arrayByteBaseOffset();

        private static native long arrayLongBaseOffset();

        private static native long arrayObjectBaseOffset();

        private static native long arrayObjectIndexScale();

        /** The JDK has worked its offsets out for HotSpot's layout. */
        private static int place(Object object, long offset) {
            if (object instanceof byte[]) {
                return Vm.ELEMENTS + (int) (offset - arrayByteBaseOffset());
            }
            if (offset >= DEVICE_OFFSET_MARK && object != null) {
                return (int) offset;
            }
            if (object instanceof Object[]) {
                return Vm.ELEMENTS
                        + (int) (offset - arrayObjectBaseOffset()) / (int) arrayObjectIndexScale() * 4;
            }
            if (object == null || Vm.length(object) < 0) {
                return FieldOffsets.onDevice(object, offset);
            }
            boolean wide = object instanceof long[] || object instanceof double[];
            return Vm.ELEMENTS + (int) (offset - (wide ? arrayLongBaseOffset() : arrayByteBaseOffset()));
        }

        static byte getByte(Object self, Object object, long offset) {
            return (byte) Vm.load(object, place(object, offset), Byte.BYTES);
        }

        static void putByte(Object self, Object object, long offset, byte value) {
            Vm.store(object, place(object, offset), Byte.BYTES, value);
        }

        static short getShort(Object self, Object object, long offset) {
            return (short) Vm.load(object, place(object, offset), Short.BYTES);
        }

        static void putShort(Object self, Object object, long offset, short value) {
            Vm.store(object, place(object, offset), Short.BYTES, value);
        }

        static char getChar(Object self, Object object, long offset) {
            return (char) Vm.load(object, place(object, offset), Character.BYTES);
        }

        static void putChar(Object self, Object object, long offset, char value) {
            Vm.store(object, place(object, offset), Character.BYTES, value);
        }

        static int getInt(Object self, Object object, long offset) {
            return (int) Vm.load(object, place(object, offset), Integer.BYTES);
        }

        static void putInt(Object self, Object object, long offset, int value) {
            Vm.store(object, place(object, offset), Integer.BYTES, value);
        }

        static long getLong(Object self, Object object, long offset) {
            return Vm.load(object, place(object, offset), Long.BYTES);
        }

        static void putLong(Object self, Object object, long offset, long value) {
            Vm.store(object, place(object, offset), Long.BYTES, value);
        }

        static Object getReference(Object self, Object object, long offset) {
            return Vm.loadReference(object, place(object, offset));
        }

        static void putReference(Object self, Object object, long offset, Object value) {
            Vm.storeReference(object, place(object, offset), value);
        }

        static int compareAndExchangeInt(Object self, Object object, long offset, int expected, int value) {
            int found = getInt(self, object, offset);
            if (found == expected) {
                putInt(self, object, offset, value);
            }
            return found;
        }

        static boolean compareAndSetInt(Object self, Object object, long offset, int expected, int value) {
            return compareAndExchangeInt(self, object, offset, expected, value) == expected;
        }

        static long compareAndExchangeLong(
                Object self, Object object, long offset, long expected, long value) {
            long found = getLong(self, object, offset);
            if (found == expected) {
                putLong(self, object, offset, value);
            }
            return found;
        }

        static boolean compareAndSetLong(Object self, Object object, long offset, long expected, long value) {
            return compareAndExchangeLong(self, object, offset, expected, value) == expected;
        }

        static Object compareAndExchangeReference(
                Object self, Object object, long offset, Object expected, Object value) {
            Object found = getReference(self, object, offset);
            if (found == expected) {
                putReference(self, object, offset, value);
            }
            return found;
        }

        static boolean compareAndSetReference(
                Object self, Object object, long offset, Object expected, Object value) {
            return compareAndExchangeReference(self, object, offset, expected, value) == expected;
        }

        static void copyMemory0(Object self, Object source, long from, Object target, long to, long bytes) {
            int first = place(source, from);
            int second = place(target, to);
            for (int i = 0; i < bytes; i++) {
                int step = second > first ? (int) bytes - 1 - i : i;
                Vm.store(target, second + step, 1, Vm.load(source, first + step, 1));
            }
        }

        static void loadFence(Object self) {}

        static void storeFence(Object self) {}

        static void fullFence(Object self) {}
    }

    static final class OfAtomicBoolean {
        static boolean compareAndSet(AtomicBoolean self, boolean expected, boolean value) {
            return self.get() == expected && getAndSet(self, value) == expected;
        }

        static boolean getAndSet(AtomicBoolean self, boolean value) {
            boolean found = self.get();
            self.set(value);
            return found;
        }
    }

    static final class OfAtomicReference {
        static boolean compareAndSet(AtomicReference<Object> self, Object expected, Object value) {
            return self.get() == expected && getAndSet(self, value) == expected;
        }

        static boolean weakCompareAndSet(AtomicReference<Object> self, Object expected, Object value) {
            return compareAndSet(self, expected, value);
        }

        static Object getAndSet(AtomicReference<Object> self, Object value) {
            Object found = self.get();
            self.set(value);
            return found;
        }
    }
}
