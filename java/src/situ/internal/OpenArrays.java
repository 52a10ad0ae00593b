package situ.internal;

import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import situ.SituException;
import situ.internal.ArrayHandle.Origin;

/** The resident arrays that are open. One that the program has dropped is closed when another is made. */
public final class OpenArrays {
    private static final Set<ArrayHandle> OPEN = ConcurrentHashMap.newKeySet();
    private static final AtomicLong SERIALS = new AtomicLong();

    /** Two threads that open one file at once must find each other's array. */
    private static final Object ADOPTION = new Object();

    private static volatile boolean exiting;

    private OpenArrays() {}

    /** Completes the pending writes of all. */
    public static void fence() {
        for (ArrayHandle handle : OPEN) {
            handle.fence();
        }
    }

    /** Brings the hits and writes that have not reached the library into its counters. */
    public static void updateCounters() {
        for (ArrayHandle handle : OPEN) {
            handle.updateCounters();
        }
    }

    /** Makes writes durable, also those of shutdown hooks that are still to run. */
    static void finish() {
        exiting = true;
        for (ArrayHandle handle : OPEN) {
            if (handle.hasFile()) {
                reportingLoss(handle::syncFromNowOn);
            }
        }
        updateCounters();
    }

    static ArrayHandle open(
            ResidentArray user, ElementType type, Origin origin, Path file, String member, long[] shape) {
        closeDropped();
        if (file == null) {
            return add(make(type, origin, null, null, shape), user, type, false);
        }
        if (file.getFileSystem() != FileSystems.getDefault()) {
            throw new SituException("'" + file + "' is not in the default file system");
        }
        synchronized (ADOPTION) {
            ArrayHandle[] others = OPEN.stream().filter(ArrayHandle::hasFile).toArray(ArrayHandle[] ::new);
            // Any of them may have this file, so none is written from its fence until it is compared.
            ArrayLocks locks = new ArrayLocks(others);
            try {
                for (ArrayHandle other : others) {
                    fenceIfPossible(other);
                }
                long pointer = make(type, origin, file, member, shape);
                for (ArrayHandle other : others) {
                    if (other.adopt(pointer, user)) {
                        return other;
                    }
                }
                return add(pointer, user, type, true);
            } finally {
                locks.close();
            }
        }
    }

    static void close(ArrayHandle handle, ResidentArray user) {
        try {
            handle.leave(user);
        } finally {
            forgetIfClosed(handle);
        }
    }

    private static ArrayHandle add(long pointer, ResidentArray user, ElementType type, boolean hasFile) {
        ArrayHandle handle = new ArrayHandle(pointer, user, type, hasFile, SERIALS.incrementAndGet());
        OPEN.add(handle);
        if (exiting && hasFile) {
            handle.syncFromNowOn();
        }
        return handle;
    }

    /** Arrays that the program has dropped may hold the memory or the file descriptor that this one lacks. */
    private static long make(ElementType type, Origin origin, Path file, String member, long[] shape) {
        for (boolean mayRetry = !OPEN.isEmpty();; mayRetry = false) {
            try {
                return NativeArrays.make(
                        Session.id(), origin.ordinal(), type.ordinal(), utf8(file), utf8(member), shape);
            } catch (SituException failure) {
                if (mayRetry) {
                    System.gc();
                }
                if (!mayRetry || !closeDropped()) {
                    throw failure;
                }
            }
        }
    }

    private static byte[] utf8(Object text) {
        return text == null ? null : text.toString().getBytes(StandardCharsets.UTF_8);
    }

    private static boolean closeDropped() {
        boolean found = false;
        for (ArrayHandle handle : OPEN) {
            if (handle.isDropped()) {
                reportingLoss(() -> close(handle, null));
                found = true;
            }
        }
        return found;
    }

    private static void fenceIfPossible(ArrayHandle handle) {
        try {
            handle.fence();
        } catch (SituException failure) {
            // It is that array's failure, which its next write or its close throws again.
        }
    }

    private static void forgetIfClosed(ArrayHandle handle) {
        if (handle.pointer() == 0) {
            OPEN.remove(handle);
        }
    }

    /** For failures that no call of the program is there to receive. */
    private static void reportingLoss(Runnable action) {
        try {
            action.run();
        } catch (SituException failure) {
            System.err.println("situ: writes are lost: " + failure.getMessage());
        }
    }
}
