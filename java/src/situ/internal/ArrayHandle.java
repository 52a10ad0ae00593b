package situ.internal;

import java.lang.ref.WeakReference;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.ReentrantLock;

/**
 * An array of the library, with the lock that keeps all threads but one off it, and its pages. Java arrays
 * that open the same elements of a file share one, so that neither is stale.
 */
final class ArrayHandle implements Comparable<ArrayHandle> {
    /** In the order of src/jni/arrays.c. */
    enum Origin { ALLOCATED, CREATED, RAW, OPENED }

    private final ReentrantLock lock = new ReentrantLock();
    private final long session = Session.id();
    private final List<WeakReference<ResidentArray>> users = new CopyOnWriteArrayList<>();
    private final long serial;
    private final boolean hasFile;
    private final String name;
    private final long[] shape;
    private final long length;
    private final boolean isFortranOrder;
    private final Pages pages;

    /** 0 once it is closed. */
    private volatile long pointer;

    /** Set when the JVM shuts down, after which nothing else would complete a write. */
    private boolean writesThrough;

    ArrayHandle(long pointer, ResidentArray user, ElementType type, boolean hasFile, long serial) {
        users.add(new WeakReference<>(user));
        this.hasFile = hasFile;
        this.pointer = pointer;
        this.serial = serial;
        name = new String(NativeArrays.name(pointer), StandardCharsets.UTF_8);
        shape = NativeArrays.shape(pointer);
        isFortranOrder = NativeArrays.isFortranOrder(pointer);
        long product = 1;
        for (long dimension : shape) {
            product *= dimension;
        }
        length = product;
        pages = new Pages(length, type.bytes());
    }

    /** Threads that take several locks take them in this order. */
    @Override
    public int compareTo(ArrayHandle other) {
        return Long.compare(serial, other.serial);
    }

    boolean hasFile() {
        return hasFile;
    }

    boolean isDropped() {
        for (WeakReference<ResidentArray> user : users) {
            if (!user.refersTo(null)) {
                return false;
            }
        }
        return true;
    }

    /** If it is the same array, opened again, it takes the old one's place: the file may have changed. */
    boolean adopt(long opened, ResidentArray user) {
        lock();
        try {
            long old = pointer;
            if (old == 0 || !NativeArrays.isSame(old, opened)) {
                return false;
            }
            users.add(new WeakReference<>(user));
            pointer = opened;
            pages.forget(0, length);
            NativeArrays.close(session, old);
            return true;
        } finally {
            unlock();
        }
    }

    /** The last user closes it. */
    void leave(ResidentArray user) {
        ifOpen(() -> {
            users.removeIf(known -> known.refersTo(user));
            if (isDropped()) {
                close();
            } else {
                NativeArrays.fence(session, pointer, true);
            }
        });
    }

    IllegalStateException closed() {
        return new IllegalStateException(name + " is closed");
    }

    String name() {
        return name;
    }

    long[] shape() {
        return shape;
    }

    long length() {
        return length;
    }

    boolean isFortranOrder() {
        return isFortranOrder;
    }

    long[][] slots() {
        return pages.slots();
    }

    long pointer() {
        return pointer;
    }

    void lock() {
        lock.lock();
    }

    void unlock() {
        lock.unlock();
    }

    private long openPointer() {
        long array = pointer;
        if (array == 0) {
            throw closed();
        }
        return array;
    }

    long get(long position) {
        lock();
        try {
            long array = openPointer();
            long bits = NativeArrays.get(session, array, position);
            pages.missed(array, position);
            return bits;
        } finally {
            unlock();
        }
    }

    void set(long position, long bits) {
        lock();
        try {
            NativeArrays.set(session, openPointer(), position, bits);
            pages.update(position, bits);
            wrote();
        } finally {
            unlock();
        }
    }

    void read(long first, Object values, boolean rowMajor) {
        lock();
        try {
            NativeArrays.read(session, openPointer(), first, values, rowMajor);
        } finally {
            unlock();
        }
    }

    void write(long first, Object values, int count) {
        lock();
        try {
            pages.forget(first, count);
            NativeArrays.write(session, openPointer(), first, values);
            wrote();
        } finally {
            unlock();
        }
    }

    /** The caller holds the lock. */
    void lend(boolean writes) {
        if (writes) {
            pages.forget(0, length);
        }
        NativeArrays.lend(session, openPointer(), writes);
    }

    /** Follows each write. The caller holds the lock. */
    void wrote() {
        if (writesThrough) {
            NativeArrays.fence(session, pointer, true);
        }
    }

    void fence() {
        ifOpen(() -> NativeArrays.fence(session, pointer, false));
    }

    void syncFromNowOn() {
        ifOpen(() -> {
            writesThrough = true;
            wrote();
        });
    }

    void reportHits() {
        ifOpen(() -> NativeArrays.countHits(session, pages.takeHits()));
    }

    void close() {
        ifOpen(() -> {
            long array = pointer;
            pointer = 0;
            pages.forget(0, length);
            NativeArrays.countHits(session, pages.takeHits());
            NativeArrays.close(session, array);
        });
    }

    private void ifOpen(Runnable action) {
        lock();
        try {
            if (pointer != 0) {
                action.run();
            }
        } finally {
            unlock();
        }
    }
}
