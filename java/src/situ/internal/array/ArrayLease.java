package situ.internal.array;

import java.lang.ref.Reference;

/** Keeps other threads off some resident arrays while code on the devices uses them. */
public final class ArrayLease implements AutoCloseable {
    private final ResidentArray[] arrays;
    private final ArrayLocks locks;

    /** Takes the arrays' locks. An array may be named twice. */
    public ArrayLease(ResidentArray[] arrays) {
        this.arrays = arrays;
        locks = ArrayLocks.of(arrays);
        count(1);
    }

    private void count(int more) {
        for (ResidentArray array : arrays) {
            array.handle().countLeases(more);
        }
    }

    /** Each array's resident_array; 0 for one that is closed. */
    public long[] pointers() {
        long[] pointers = new long[arrays.length];
        for (int i = 0; i < arrays.length; i++) {
            pointers[i] = arrays[i].isClosed() ? 0 : arrays[i].handle().pointerFor(arrays[i].layout());
        }
        return pointers;
    }

    /** Completes the host's writes, and forgets what it has cached of the arrays that may be written. */
    public void lease(boolean[] mayBeWritten) {
        for (int i = 0; i < arrays.length; i++) {
            arrays[i].handle().lease(mayBeWritten[i]);
        }
        for (int i = 0; i < arrays.length; i++) {
            if (mayBeWritten[i]) {
                arrays[i].handle().expectWrites();
            }
        }
    }

    @Override
    public void close() {
        count(-1);
        locks.close();
        Reference.reachabilityFence(arrays);
    }
}
