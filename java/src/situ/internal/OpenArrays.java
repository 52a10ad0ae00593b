package situ.internal;

import java.lang.ref.WeakReference;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import situ.SituException;
import situ.internal.ArrayHandle.Origin;

/** The resident arrays that are open. One that the program has dropped is closed when another is made. */
public final class OpenArrays {
    private record Entry(WeakReference<ResidentArray> owner, boolean hasFile) {}

    private static final Map<ArrayHandle, Entry> OPEN = new ConcurrentHashMap<>();
    private static final AtomicLong SERIALS = new AtomicLong();
    private static volatile boolean exiting;

    private OpenArrays() {}

    /** Completes the pending writes of all. */
    public static void fence() {
        for (ArrayHandle handle : OPEN.keySet()) {
            handle.fence();
        }
    }

    /** Adds the hits that never reached the library to its counters. */
    public static void reportHits() {
        for (ArrayHandle handle : OPEN.keySet()) {
            handle.reportHits();
        }
    }

    /** Makes writes durable, also those of shutdown hooks that are still to run. */
    static void finish() {
        exiting = true;
        for (Map.Entry<ArrayHandle, Entry> entry : OPEN.entrySet()) {
            if (entry.getValue().hasFile()) {
                reportingLoss(entry.getKey()::syncFromNowOn);
            }
        }
        reportHits();
    }

    static ArrayHandle open(
            ResidentArray owner, ElementType type, Origin origin, Path file, String member, long[] shape) {
        if (file != null && file.getFileSystem() != FileSystems.getDefault()) {
            throw new SituException("'" + file + "' is not in the default file system");
        }
        closeDropped();
        if (file != null) {
            fenceFiles();
        }
        long pointer;
        try {
            pointer = make(type, origin, file, member, shape);
        } catch (SituException failure) {
            System.gc();
            if (!closeDropped()) {
                throw failure;
            }
            pointer = make(type, origin, file, member, shape);
        }
        ArrayHandle handle = new ArrayHandle(pointer, type, SERIALS.incrementAndGet());
        OPEN.put(handle, new Entry(new WeakReference<>(owner), file != null));
        if (exiting && file != null) {
            handle.syncFromNowOn();
        }
        return handle;
    }

    static void close(ArrayHandle handle) {
        try {
            handle.close();
        } finally {
            OPEN.remove(handle);
        }
    }

    private static long make(ElementType type, Origin origin, Path file, String member, long[] shape) {
        return NativeArrays.make(
                Session.id(), origin.ordinal(), type.ordinal(), utf8(file), utf8(member), shape);
    }

    private static byte[] utf8(Object text) {
        return text == null ? null : text.toString().getBytes(StandardCharsets.UTF_8);
    }

    /** The file that is about to be opened may be one of these. */
    private static void fenceFiles() {
        for (Map.Entry<ArrayHandle, Entry> entry : OPEN.entrySet()) {
            if (entry.getValue().hasFile()) {
                entry.getKey().fence();
            }
        }
    }

    private static boolean closeDropped() {
        boolean found = false;
        for (Map.Entry<ArrayHandle, Entry> entry : OPEN.entrySet()) {
            if (entry.getValue().owner().refersTo(null)) {
                reportingLoss(() -> close(entry.getKey()));
                found = true;
            }
        }
        return found;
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
