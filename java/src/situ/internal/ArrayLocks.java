package situ.internal;

import java.util.Arrays;

/** Holds the locks of several arrays. All threads take them in one order. An array may be named twice. */
final class ArrayLocks implements AutoCloseable {
    private final ArrayHandle[] handles;

    /** Reorders the handles. */
    ArrayLocks(ArrayHandle[] handles) {
        this.handles = handles;
        Arrays.sort(handles);
        for (ArrayHandle handle : handles) {
            handle.lock();
        }
    }

    @Override
    public void close() {
        for (ArrayHandle handle : handles) {
            handle.unlock();
        }
    }
}
