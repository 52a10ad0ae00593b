package situ.internal;

import java.lang.ref.WeakReference;
import java.lang.reflect.Array;
import java.util.Arrays;
import jdk.internal.misc.Unsafe;
import jdk.internal.misc.VM;

/**
 * The objects of one class that the host shares with one device, each with a snapshot: a shallow copy from
 * when the two last agreed. The library asks which have changed since. Through JNI that would cost it tens of
 * nanoseconds for each field. A large array of primitives has no snapshot, since the library has its bytes.
 */
final class Watchlist {
    private static final Unsafe UNSAFE = RawObjects.UNSAFE;
    private static final int LARGE_BYTES = 4096;
    private static final int FIRST_CAPACITY = 8;

    private final int device;
    private final Class<?> type;
    private final int elementBytes;
    private final long elementsOffset;
    private long[] offsets = {};
    private String kinds = "";
    /** Each object, then its snapshot. Null between {@link #weaken} and {@link #restore}. */
    private Object[] pairs = new Object[FIRST_CAPACITY];
    private int count;
    private WeakReference<?>[] probes;

    /** Keeps objects in memory through a collection, but lets weak references to them be cleared. */
    private final class Keeper {
        private Object[] kept = pairs;

        void giveBack() {
            synchronized (Watchlist.this) {
                pairs = kept != null ? kept : pairs;
                kept = null;
            }
        }

        @Override
        @SuppressWarnings({"deprecation", "removal"})
        protected void finalize() {
            giveBack();
        }
    }

    Watchlist(int device, Class<?> type) throws ReflectiveOperationException {
        this.device = device;
        this.type = type;
        elementBytes =
                type.isArray() && type.getComponentType().isPrimitive() ? UNSAFE.arrayIndexScale(type) : 0;
        elementsOffset = type.isArray() ? elementsOffsetOf(type) : 0;
    }

    /** The method gives an int or a long, by the version of the JDK. */
    private static long elementsOffsetOf(Class<?> type) throws ReflectiveOperationException {
        return ((Number) Unsafe.class.getMethod("arrayBaseOffset", Class.class).invoke(UNSAFE, type))
                .longValue();
    }

    void addField(Class<?> owner, String name, char kind) {
        offsets = Arrays.copyOf(offsets, offsets.length + 1);
        offsets[offsets.length - 1] = UNSAFE.objectFieldOffset(owner, name);
        kinds = kinds.concat(String.valueOf(kind));
    }

    /** Gives the snapshot, or the object if it gets none. */
    Object add(Object object, boolean hasOtherReplica) throws InstantiationException {
        if (2 * count == pairs.length) {
            pairs = Arrays.copyOf(pairs, 2 * pairs.length);
        }
        Object snapshot = copyOf(object);
        if (count == 0) {
            SharedClasses.note(device, type, true);
        }
        if (hasOtherReplica) {
            SharedClasses.noteCommon(type);
        }
        pairs[2 * count] = object;
        install(count++, snapshot);
        return snapshot;
    }

    /** The last object takes its place. */
    void remove(int index) {
        if (count == 1) {
            SharedClasses.note(device, type, false);
        }
        count--;
        System.arraycopy(pairs, 2 * count, pairs, 2 * index, 2);
        Arrays.fill(pairs, 2 * count, 2 * count + 2, null);
    }

    Object original(int index) {
        return pairs[2 * index];
    }

    Object snapshot(int index) {
        return pairs[2 * index + 1];
    }

    /** What {@link #add} would give now. It counts only once it is installed. */
    Object copy(int index) throws InstantiationException {
        return copyOf(original(index));
    }

    void install(int index, Object snapshot) {
        pairs[2 * index + 1] = snapshot == original(index) ? null : snapshot;
    }

    /**
     * Stores a device's change in a snapshot, and in its object unless the host has changed that place too.
     * That is one atomic step, so another thread's increment is not lost. The place is a field's number, or
     * an index.
     */
    boolean store(int index, int place, long bits, Object value) {
        Object object = original(index);
        Object snapshot = snapshot(index);
        long offset = type.isArray() ? elementsOffset + (long) place * UNSAFE.arrayIndexScale(type)
                                     : offsets[place];
        char kind = type.isArray() ? 'L' : kinds.charAt(place);
        if (kind == 'L') {
            return UNSAFE.compareAndSetReference(
                    object, offset, UNSAFE.getAndSetReference(snapshot, offset, value), value);
        }
        long agreed = RawObjects.getBits(snapshot, offset, kind);
        RawObjects.putBits(snapshot, offset, kind, bits);
        return switch (kind) {
            case 'Z', 'B' -> UNSAFE.compareAndSetByte(object, offset, (byte) agreed, (byte) bits);
            case 'C', 'S' -> UNSAFE.compareAndSetShort(object, offset, (short) agreed, (short) bits);
            case 'I', 'F' -> UNSAFE.compareAndSetInt(object, offset, (int) agreed, (int) bits);
            default -> UNSAFE.compareAndSetLong(object, offset, agreed, bits);
        };
    }

    /** The first object from there on that may differ from its snapshot, or -1. */
    int nextChanged(int from) {
        for (int index = from; index < count; index++) {
            if (differs(original(index), snapshot(index))) {
                return index;
            }
        }
        return -1;
    }

    /** The first element from there on that is another object, or -1. */
    static int nextDifference(Object[] first, Object[] second, int from) {
        for (int i = from; i < first.length; i++) {
            if (first[i] != second[i]) {
                return i;
            }
        }
        return -1;
    }

    /**
     * Before a collection that is to show which objects the program has dropped. They must outlast it, since
     * their last writes may not have been sent. The caller holds the result only by a weak reference of JNI.
     */
    synchronized Object weaken() {
        if (Arrays.asList(VM.getRuntimeArguments()).contains("--finalization=disabled")) {
            return null;
        }
        WeakReference<?>[] weak = new WeakReference<?>[count];
        Arrays.setAll(weak, index -> new WeakReference<>(original(index)));
        Keeper keeper = new Keeper();
        probes = weak;
        pairs = null;
        return keeper;
    }

    /** Tells for each object whether the program has dropped it. */
    synchronized boolean[] restore(Object keeper) {
        if (keeper != null) {
            ((Keeper) keeper).giveBack();
        }
        WeakReference<?>[] weak = probes;
        probes = null;
        boolean[] dropped = new boolean[count];
        for (int index = 0; weak != null && index < count; index++) {
            dropped[index] = weak[index].get() == null;
        }
        return dropped;
    }

    private boolean differs(Object object, Object snapshot) {
        if (snapshot == null) {
            return true;
        }
        if (elementBytes > 0) {
            return bytesDiffer(object, snapshot, Array.getLength(object) * elementBytes);
        }
        if (type.isArray()) {
            return nextDifference((Object[]) object, (Object[]) snapshot, 0) >= 0;
        }
        for (int i = 0; i < offsets.length; i++) {
            char kind = kinds.charAt(i);
            if (kind == 'L' ? UNSAFE.getReference(object, offsets[i])
                                    != UNSAFE.getReference(snapshot, offsets[i])
                            : RawObjects.getBits(object, offsets[i], kind)
                                    != RawObjects.getBits(snapshot, offsets[i], kind)) {
                return true;
            }
        }
        return false;
    }

    /** By their bits, so that NaN equals itself and no other NaN. */
    private boolean bytesDiffer(Object first, Object second, int size) {
        long start = elementsOffset;
        int done = 0;
        for (; done + Long.BYTES <= size; done += Long.BYTES) {
            if (UNSAFE.getLongUnaligned(first, start + done)
                    != UNSAFE.getLongUnaligned(second, start + done)) {
                return true;
            }
        }
        for (; done < size; done++) {
            if (UNSAFE.getByte(first, start + done) != UNSAFE.getByte(second, start + done)) {
                return true;
            }
        }
        return false;
    }

    private Object copyOf(Object object) throws InstantiationException {
        if (type.isArray()) {
            return copyOfArray(object, Array.getLength(object));
        }
        Object copy = UNSAFE.allocateInstance(type);
        for (int i = 0; i < offsets.length; i++) {
            char kind = kinds.charAt(i);
            if (kind == 'L') {
                UNSAFE.putReference(copy, offsets[i], UNSAFE.getReference(object, offsets[i]));
            } else {
                RawObjects.putBits(copy, offsets[i], kind, RawObjects.getBits(object, offsets[i], kind));
            }
        }
        return copy;
    }

    private Object copyOfArray(Object array, int length) {
        if ((long) length * elementBytes >= LARGE_BYTES) {
            return array;
        }
        Object copy = Array.newInstance(type.getComponentType(), length);
        System.arraycopy(array, 0, copy, 0, length);
        return copy;
    }
}
