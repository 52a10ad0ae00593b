package situ.internal.array;

import java.lang.ref.ReferenceQueue;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import situ.SituException;
import situ.internal.Native;
import situ.internal.Session;
import situ.internal.Shutdown;

/**
 * The resident arrays that are open. Each has an {@link ArrayUse}, which holds it weakly, so one that the
 * program has dropped is closed when another is made. If there is no room for a new array, the garbage
 * collector is run once to find more of those.
 *
 * <p>An array of a file takes the handle of an open one with the same elements, if there is one. Otherwise it
 * joins the group of those that it overlaps. As the JVM ends, the writes to all files are made durable.
 */
public final class OpenArrays {
    private static final Set<ArrayUse> USES = ConcurrentHashMap.newKeySet();
    private static final ReferenceQueue<ResidentArray> DROPPED = new ReferenceQueue<>();

    /** Its lock makes threads that open one file at once find each other's arrays. */
    private static final Overlaps OVERLAPS = new Overlaps();

    /** The latest array with those elements. */
    private static final Map<String, ArrayHandle> BY_ELEMENTS = new ConcurrentHashMap<>();

    static {
        // A lambda would cost a short program the start-up of java.lang.invoke.
        Shutdown.setFileWork(new Consumer<>() {
            @Override
            public void accept(List<?> filesToDelete) {
                finish();
                finishDraftsAt(filesToDelete);
            }
        });
    }

    private OpenArrays() {}

    /** Completes the pending writes of all, and then throws the first failure. */
    public static void fence() {
        SituException first = fenceEach(UnfencedArrays.all());
        if (first != null) {
            throw first;
        }
    }

    /** Brings the hits and writes that have not reached the library into its counters. */
    public static void updateCounters() {
        for (ArrayUse use : USES) {
            use.handle().updateCounters();
        }
    }

    public static long totalBytes() {
        long total = 0;
        for (ArrayUse use : USES) {
            total += use.handle().sizeBytes();
        }
        return total;
    }

    public static long bytesOf(ResidentArray array) {
        return array.handle().sizeBytes();
    }

    /** Makes writes durable. The files that were created and not closed then wait for the exit's status. */
    private static void finish() {
        for (ArrayUse use : USES) {
            if (use.handle().hasFile()) {
                reportingLoss(use::syncForExit);
            }
        }
        Native.noteExit(Native.ExitEvent.COMPLETED.ordinal());
        updateCounters();
    }

    /** A created file that is to be deleted takes its name first, or it would appear afterwards. */
    private static void finishDraftsAt(List<?> filesToDelete) {
        for (Object name : filesToDelete) {
            try {
                NativeArrays.finishDraftAt(ArraySource.bytesOf(Path.of((String) name)));
            } catch (InvalidPathException | SituException failure) {
                // No array has that name, or its file is gone already.
            }
        }
    }

    /** Arrays that the program has dropped may hold the memory or the mappings that this one lacks. */
    static ArrayUse open(ResidentArray user, ElementType type, ArraySource source) {
        closeDropped();
        ArrayUse use = tryOpen(user, type, source, true);
        if (use == null) {
            NativeArrays.collectDevices(Session.id());
            System.gc();
            USES.stream().filter(each -> each.refersTo(null)).forEach(OpenArrays::drop);
            use = tryOpen(user, type, source, false);
        }
        USES.add(use);
        return use;
    }

    /** One more user of an open handle. */
    static ArrayUse share(ResidentArray user, ArrayHandle handle) {
        handle.addUser();
        ArrayUse use = new ArrayUse(user, DROPPED, handle, 0);
        USES.add(use);
        closeDropped();
        return use;
    }

    /** Ends a loan, which may be the handle's last user. */
    static void takeBack(ArrayHandle handle, boolean mayBeWritten) {
        try {
            handle.takeBack(mayBeWritten);
        } finally {
            forgetIfClosed(handle);
        }
    }

    private static void closeDropped() {
        for (Object dropped = DROPPED.poll(); dropped != null; dropped = DROPPED.poll()) {
            drop((ArrayUse) dropped);
        }
    }

    static void close(ArrayUse use, ArrayUse.Closing closing) {
        try {
            use.close(closing);
        } finally {
            forget(use);
        }
    }

    /** For failures that no call of the program is there to receive. */
    static void reportingLoss(Runnable action) {
        try {
            action.run();
        } catch (RuntimeException | Error failure) {
            Native.noteExit(Native.ExitEvent.LOSS.ordinal());
            System.err.println("situ: writes are lost: " + failure.getMessage());
        }
    }

    /** Null for a lack of room, if it may be tried again. */
    private static ArrayUse tryOpen(
            ResidentArray user, ElementType type, ArraySource source, boolean mayRetry) {
        if (!source.hasFile()) {
            long pointer = source.make(type, mayRetry);
            return pointer == 0 ? null
                                : new ArrayUse(user, DROPPED, new ArrayHandle(pointer, type, false), 0);
        }
        synchronized (OVERLAPS) {
            // Any of them may hold the header that is about to be read. Their failures stay their own.
            fenceEach(UnfencedArrays.withFiles());
            long pointer = source.make(type, mayRetry);
            if (pointer == 0) {
                return null;
            }
            long draft = NativeArrays.draft(pointer);
            ArrayHandle handle = null;
            try {
                handle = admit(new ArrayHandle(pointer, type, true), mayRetry);
            } finally {
                if (handle == null && draft != 0) {
                    NativeArrays.discardDraft(draft);
                }
            }
            return handle == null ? null : new ArrayUse(user, DROPPED, handle, draft);
        }
    }

    /** Gives the handle to use, which is an older one if that has the same elements; or null, as above. */
    private static ArrayHandle admit(ArrayHandle opened, boolean mayRetry) {
        ArrayHandle admitted = null;
        try {
            ArrayHandle same = BY_ELEMENTS.get(opened.elements());
            if (same != null && same.reserveFor(opened)) {
                admitted = adopt(same, opened, mayRetry);
            } else {
                OVERLAPS.add(opened);
                admitted = opened.load(mayRetry) ? opened : null;
                BY_ELEMENTS.put(opened.elements(), opened);
            }
            return admitted;
        } finally {
            if (admitted != opened) {
                release(opened);
            }
        }
    }

    private static ArrayHandle adopt(ArrayHandle same, ArrayHandle opened, boolean mayRetry) {
        boolean isAdopted = false;
        try {
            isAdopted = same.adopt(opened, mayRetry);
            return isAdopted ? same : null;
        } finally {
            if (!isAdopted) {
                release(same);
            }
        }
    }

    private static void release(ArrayHandle handle) {
        try {
            handle.leave();
        } finally {
            forgetIfClosed(handle);
        }
    }

    private static void drop(ArrayUse use) {
        reportingLoss(use::drop);
        forget(use);
    }

    private static void forget(ArrayUse use) {
        if (USES.remove(use)) {
            forgetIfClosed(use.handle());
        }
    }

    /** Gives the first failure, or null. An array's next write or its close throws its failure again. */
    private static SituException fenceEach(List<ArrayHandle> handles) {
        SituException first = null;
        for (ArrayHandle handle : handles) {
            try {
                handle.fence();
            } catch (SituException failure) {
                first = first == null ? failure : first;
            }
        }
        return first;
    }

    private static void forgetIfClosed(ArrayHandle handle) {
        if (handle.hasFile() && handle.pointer() == 0) {
            BY_ELEMENTS.remove(handle.elements(), handle);
            OVERLAPS.noteClosed(handle.group());
        }
    }
}
