package situ.internal.array;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import situ.SituException;
import situ.internal.Session;

/**
 * An array of the library, with the {@link Pages} and {@link HeldWrites} that Java keeps for it. It serves
 * each access that misses the pages, and keeps them true: the library gets the held writes before it reads
 * their elements, and pages are forgotten when the library or a loop writes theirs.
 *
 * <p>The lock of its {@link ArrayGroup} keeps all threads but one off it. Java arrays that open the same
 * elements of a file, or are reshaped from one another, share one handle, and so keep their speed; the last
 * of them closes it.
 */
final class ArrayHandle {
    private final long session = Session.id();
    private final String elements;
    private final Layout layout;
    private final long length;
    private final int elementBytes;
    private final long refusedBits;
    private final boolean isCached;
    private final Pages pages;
    private final HeldWrites held;
    private final SoleWriter soleWriter = new SoleWriter();

    /** 0 once it is closed. */
    private volatile long pointer;

    /** It changes only under the locks of the old group and the new. */
    private volatile ArrayGroup group = new ArrayGroup(this);

    private int userCount = 1;
    private int loanCount;
    private int leaseCount; // a general loop may open an array that it has leased
    private boolean isUnfenced;

    /** Why held writes had to be given up, if they were. */
    private SituException loss;

    ArrayHandle(long pointer, ElementType type, boolean hasFile) {
        this.pointer = pointer;
        String name = new String(NativeArrays.name(pointer), StandardCharsets.UTF_8);
        long[] shape = NativeArrays.shape(pointer);
        elements = hasFile ? type + Arrays.toString(shape) + Arrays.toString(NativeArrays.extents(pointer))
                           : null;
        long product = 1;
        for (long dimension : shape) {
            product *= dimension;
        }
        length = product;
        layout = new Layout(name, shape, length, NativeArrays.isFortranOrder(pointer));
        elementBytes = type.bytes();
        refusedBits = NativeArrays.refusedBits(pointer);
        isCached = NativeArrays.isCached(session);
        pages = new Pages(length, elementBytes);
        held = new HeldWrites(pages, elementBytes);
    }

    long sizeBytes() {
        return length * elementBytes;
    }

    boolean hasFile() {
        return elements != null;
    }

    /** Of an array with a file: equal for two that are the same. */
    String elements() {
        return elements;
    }

    ArrayGroup group() {
        return group;
    }

    void moveTo(ArrayGroup other) {
        group = other;
    }

    /** As {@link NativeArrays#load}. Another array of its group may have been written since it joined. */
    boolean load(boolean mayRetry) {
        lock();
        try {
            if (group.sharesCache()) {
                complete(false);
            }
            return NativeArrays.load(session, pointer, mayRetry);
        } finally {
            unlock();
        }
    }

    /**
     * Counts one more user if the other is the same array, opened again, and no write to this one has
     * failed.
     */
    boolean reserveFor(ArrayHandle opened) {
        lock();
        try {
            if (pointer == 0 || !NativeArrays.isSame(pointer, opened.pointer)) {
                return false;
            }
            complete(true);
            userCount++;
            return true;
        } catch (SituException failure) {
            return false; // Its next write or its close throws it again.
        } finally {
            unlock();
        }
    }

    /**
     * Takes the other's array of the library in place of its own, since the file may have changed; but not
     * while a device has addresses in its own.
     */
    boolean adopt(ArrayHandle opened, boolean mayRetry) {
        lock();
        try {
            complete(true);
            if (loanCount > 0 || leaseCount > 0) {
                return true;
            }
            if (!NativeArrays.load(session, opened.pointer, mayRetry)) {
                return false;
            }
            if (group.sharesCache()) {
                NativeArrays.share(session, opened.pointer, pointer);
            }
            long old = pointer;
            pointer = opened.pointer;
            opened.pointer = 0;
            forgetPages();
            NativeArrays.close(session, old);
            return true;
        } finally {
            unlock();
        }
    }

    /** Counts a reshaped array as a user. */
    void addUser() {
        lock();
        try {
            openPointer();
            userCount++;
        } finally {
            unlock();
        }
    }

    /** The last user closes it. */
    void leave() {
        ifOpen(() -> {
            if (--userCount == 0) {
                close();
            } else {
                complete(true);
            }
        });
    }

    /**
     * Its writes are complete, unless they have failed. Those would be sent from pages that are about to go.
     */
    void shareCacheWith(ArrayHandle other) {
        ifOpen(() -> {
            try {
                held.sendAll(pointer);
            } catch (SituException failure) {
                held.discard();
                loss = failure;
            }
            forgetPages();
            NativeArrays.share(session, pointer, other.pointer);
        });
    }

    /** The caller holds the lock. */
    boolean tryUnshare() {
        try {
            NativeArrays.unshare(session, pointer);
            return true;
        } catch (SituException failure) {
            return false; // If it lost writes, its next write or its close throws it again.
        }
    }

    /** The caller holds the lock, and no write is held. */
    void forgetPages() {
        pages.forget(0, length);
    }

    Layout layout() {
        return layout;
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

    /** The library's array with that layout, or 0 if this is closed. The caller holds the lock. */
    long pointerFor(Layout wanted) {
        return wanted == layout || pointer == 0
                ? pointer
                : NativeArrays.reshape(pointer, wanted.shape, wanted.isFortranOrder);
    }

    private void lock() {
        ArrayGroup locked = group;
        locked.lock().lock();
        while (locked != group) {
            locked.lock().unlock();
            locked = group;
            locked.lock().lock();
        }
        boolean isReady = false;
        try {
            soleWriter.dismissIfOther();
            isReady = true;
        } finally {
            if (!isReady) {
                unlock();
            }
        }
    }

    private void unlock() {
        group.lock().unlock();
    }

    private long openPointer() {
        long array = pointer;
        if (array == 0) {
            throw layout.closed();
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
            long[] page = group.allowsPage(this) ? pages.missed(array, position) : null;
            if (page != null) {
                held.install(array, pages.slot(position), page);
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
        NativeArrays.set(session, forWriting(), position, bits);
        if (Page.holds(pages.at(position), position, elementBytes)) {
            Page.update(pages.at(position), position, bits, elementBytes);
        }
        if (isCached && group.size() == 1 && !group.sharesCache()) {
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

    /** The same, for a caller that is about to write it. */
    private long forWriting() {
        long array = upToDate();
        group.expectWrite();
        throwIfLost();
        if (!isUnfenced) {
            UnfencedArrays.add(this);
            isUnfenced = true;
        }
        return array;
    }

    private void throwIfLost() {
        if (loss != null) {
            throw new SituException(loss.getMessage(), loss);
        }
    }

    private void complete(boolean durably) {
        throwIfLost();
        NativeArrays.fence(session, upToDate(), durably);
        noteFenced();
    }

    private void noteFenced() {
        if (isUnfenced) {
            UnfencedArrays.remove(this);
            isUnfenced = false;
        }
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
            long array = forWriting();
            pages.forget(first, count);
            NativeArrays.write(session, array, first, values);
        } finally {
            unlock();
        }
    }

    /** The caller holds the lock. */
    void lease(boolean writes) {
        soleWriter.dismissIfOther();
        long array = writes ? forWriting() : upToDate();
        if (writes) {
            forgetPages();
        }
        NativeArrays.lease(session, array, writes);
    }

    /** Follows the leasing of all arrays of a loop that may write this one. */
    void expectWrites() {
        NativeArrays.expectWrites(session, pointer);
    }

    /** Begins a loan, which counts as a user, and gives its terms. */
    long[] lend(int device, boolean writes) {
        lock();
        try {
            lease(writes);
            long[] terms = NativeArrays.terms(session, pointer, device);
            if (writes) {
                expectWrites();
            }
            userCount++;
            loanCount++;
            return terms;
        } finally {
            unlock();
        }
    }

    /**
     * Other threads may have read or fenced the array meanwhile, so the device's writes are announced again.
     */
    void takeBack(boolean mayBeWritten) {
        lock();
        try {
            loanCount--;
            if (mayBeWritten) {
                expectWrites();
                lease(true);
                expectWrites();
            }
        } finally {
            try {
                if (--userCount == 0) {
                    close();
                }
            } finally {
                unlock();
            }
        }
    }

    void fence() {
        ifOpen(() -> complete(false));
    }

    void sync() {
        ifOpen(() -> complete(true));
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

    /** The caller has the lock. */
    void countLeases(int more) {
        leaseCount += more;
    }

    Map<String, Object> attributes() {
        lock();
        try {
            return Descriptions.attributes(openPointer());
        } finally {
            unlock();
        }
    }

    List<String> dimensionNames(Layout view) {
        lock();
        try {
            return Descriptions.dimensionNames(openPointer(), view.shape.length, view != layout);
        } finally {
            unlock();
        }
    }

    private void close() {
        long array = pointer;
        try {
            if (hasFile()) {
                throwIfLost();
                held.sendAll(array);
            }
        } finally {
            pointer = 0;
            held.discard();
            forgetPages();
            noteFenced();
            NativeArrays.countHits(session, pages.takeHits());
            try {
                NativeArrays.close(session, array);
            } finally {
                group.remove(this);
            }
        }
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
