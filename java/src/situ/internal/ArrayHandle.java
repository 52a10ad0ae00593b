package situ.internal;

import java.lang.ref.WeakReference;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.ReentrantLock;
import situ.SituException;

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
    private final int elementBytes;
    private final long refusedBits;
    private final boolean isCached;
    private final Pages pages;
    private final HeldWrites held;
    private final SoleWriter soleWriter = new SoleWriter();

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
        elementBytes = type.bytes();
        refusedBits = NativeArrays.refusedBits(pointer);
        isCached = NativeArrays.isCached(session);
        pages = new Pages(length, elementBytes);
        held = new HeldWrites(pages, elementBytes);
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
            held.discard();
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
                complete(true);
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

    SoleWriter soleWriter() {
        return soleWriter;
    }

    /** A value with any of these does not fit the file's elements. */
    long refusedBits() {
        return refusedBits;
    }

    long pointer() {
        return pointer;
    }

    void lock() {
        lock.lock();
        boolean isReady = false;
        try {
            soleWriter.dismissIfOther();
            isReady = true;
        } finally {
            if (!isReady) {
                lock.unlock();
            }
        }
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
            if (Page.holds(pages.at(position), position, elementBytes)) {
                return Page.read(pages.at(position), position, elementBytes);
            }
            held.sendFor(array, position);
            long bits = NativeArrays.get(session, array, position);
            long[] page = pages.missed(array, position);
            if (page != null) {
                held.install(array, Page.slot(position, elementBytes), page);
            }
            return bits;
        } finally {
            unlock();
        }
    }

    void set(long position, long bits) {
        if ((bits & refusedBits) == 0 && soleWriter.tryEnter()) {
            try {
                if (held.tryLog(position, bits)) {
                    return;
                }
            } finally {
                soleWriter.leave();
            }
        }
        lock();
        try {
            if ((bits & refusedBits) == 0 && held.isAccepting()) {
                held.add(openPointer(), position, bits);
            } else {
                setInLibrary(position, bits);
            }
        } finally {
            unlock();
        }
    }

    private void setInLibrary(long position, long bits) {
        NativeArrays.set(session, upToDate(), position, bits);
        if (Page.holds(pages.at(position), position, elementBytes)) {
            Page.update(pages.at(position), position, bits, elementBytes);
        }
        wrote();
        if (isCached && !writesThrough) {
            held.accept();
            soleWriter.claim();
        }
    }

    /** The library's array, once it has had every write. */
    private long upToDate() {
        long array = openPointer();
        held.sendAll(array);
        return array;
    }

    private void complete(boolean durably) {
        NativeArrays.fence(session, upToDate(), durably);
    }

    void read(long first, Object values, boolean rowMajor) {
        lock();
        try {
            NativeArrays.read(session, upToDate(), first, values, rowMajor);
        } finally {
            unlock();
        }
    }

    void write(long first, Object values, int count) {
        lock();
        try {
            long array = upToDate();
            pages.forget(first, count);
            NativeArrays.write(session, array, first, values);
            wrote();
        } finally {
            unlock();
        }
    }

    /** The caller holds the lock. */
    void lend(boolean writes) {
        long array = upToDate();
        if (writes) {
            pages.forget(0, length);
        }
        NativeArrays.lend(session, array, writes);
    }

    /** Follows each write. The caller holds the lock. */
    void wrote() {
        if (writesThrough) {
            complete(true);
        }
    }

    void fence() {
        ifOpen(() -> complete(false));
    }

    void syncFromNowOn() {
        ifOpen(() -> {
            writesThrough = true;
            wrote();
        });
    }

    /** The held writes are sent too, or their traffic would be counted with whatever comes next. */
    void updateCounters() {
        ifOpen(() -> {
            NativeArrays.countHits(session, pages.takeHits());
            try {
                held.sendAll(pointer);
            } catch (SituException failure) {
                // The next write, fence or close throws it again.
            }
        });
    }

    void close() {
        ifOpen(() -> {
            long array = pointer;
            try {
                if (hasFile) {
                    held.sendAll(array);
                }
            } finally {
                pointer = 0;
                held.discard();
                pages.forget(0, length);
                NativeArrays.countHits(session, pages.takeHits());
                NativeArrays.close(session, array);
            }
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
