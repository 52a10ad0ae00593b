package situ.internal.array;

import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import situ.SituException;

/**
 * What a Java array has open, which must be ended even if the program drops it: a handle, and maybe a draft.
 * A <i>draft</i> is a created file that does not have its name yet. It is ended once, after its writes are
 * complete. A close finishes it, a close by an exception abandons it, and discard removes it. That of an
 * array which is dropped or still open at the end is left to the library, which decides by the exit status.
 */
final class ArrayUse extends WeakReference<ResidentArray> {
    /** How the program closes an array: as it planned, on an exception's way out, or to be rid of it. */
    enum Closing { FINISH, ABANDON, DISCARD }

    private final ArrayHandle handle;

    /**
     * The unfinished files of a created array (src/runtime/arrays/files/draft.h); 0 if there are none, or no
     * more.
     */
    private long draft;

    private boolean isEnded;

    ArrayUse(ResidentArray user, ReferenceQueue<ResidentArray> dropped, ArrayHandle handle, long draft) {
        super(user, dropped);
        this.handle = handle;
        this.draft = draft;
    }

    ArrayHandle handle() {
        return handle;
    }

    synchronized void close(Closing closing) {
        if (draft == 0) {
            leaveHandle();
        } else if (closing == Closing.FINISH) {
            NativeArrays.finishDraft(takeDraftAfter(this::leaveHandle));
        } else if (closing == Closing.ABANDON) {
            NativeArrays.abandonDraft(takeDraftAfter(this::leaveHandle));
        } else {
            discard();
        }
    }

    private void discard() {
        try {
            NativeArrays.discardDraft(takeDraftAfter(this::leaveHandle));
        } catch (SituException failure) {
            // The draft is gone all the same, and nobody wants its writes.
        }
    }

    /** When a dropped array is freed is chance, so its draft waits for the exit like that of an open one. */
    synchronized void drop() {
        leave(takeDraftAfter(this::leaveHandle));
    }

    /** It waits for a thread that is closing the array. */
    synchronized void syncForExit() {
        leave(takeDraftAfter(handle::sync));
    }

    private void leaveHandle() {
        if (!isEnded) {
            isEnded = true;
            handle.leave();
        }
    }

    private static void leave(long unfinished) {
        if (unfinished != 0) {
            NativeArrays.leaveDraft(unfinished);
        }
    }

    /** A draft whose writes cannot be completed is discarded. */
    private long takeDraftAfter(Runnable completion) {
        long unfinished = draft;
        draft = 0;
        boolean isComplete = false;
        try {
            completion.run();
            isComplete = true;
        } finally {
            if (!isComplete && unfinished != 0) {
                NativeArrays.discardDraft(unfinished);
            }
        }
        return unfinished;
    }
}
