package situ.internal.array;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * Holds the locks of several groups of arrays. All threads take them in one order. One may be named twice.
 */
final class ArrayLocks implements AutoCloseable {
    private final List<ArrayGroup> groups;

    ArrayLocks(List<ArrayGroup> wanted) {
        groups = new ArrayList<>(wanted);
        Collections.sort(groups);
        for (ArrayGroup group : groups) {
            group.lock().lock();
        }
    }

    /** An array may move to another group while the lock of its old one is awaited. */
    static ArrayLocks of(ResidentArray[] arrays) {
        for (;;) {
            List<ArrayGroup> groups = groupsOf(arrays);
            ArrayLocks locks = new ArrayLocks(groups);
            if (groups.equals(groupsOf(arrays))) {
                return locks;
            }
            locks.close();
        }
    }

    private static List<ArrayGroup> groupsOf(ResidentArray[] arrays) {
        List<ArrayGroup> groups = new ArrayList<>(arrays.length);
        for (ResidentArray array : arrays) {
            groups.add(array.handle().group());
        }
        return groups;
    }

    @Override
    public void close() {
        for (ArrayGroup group : groups) {
            group.lock().unlock();
        }
    }
}
