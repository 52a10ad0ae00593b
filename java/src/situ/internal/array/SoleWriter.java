package situ.internal.array;

import jdk.internal.misc.Unsafe;
import jdk.internal.vm.annotation.ForceInline;
import situ.internal.RawObjects;

/**
 * Spares an array that one thread writes the cost of being safe for several. The first thread that writes it
 * needs no memory fence and no lock, until another thread takes the array's lock. That one pays instead,
 * once: it clears the claim, has the operating system put a fence into every running thread, and waits until
 * the writer is outside.
 *
 * <p>The writer announces itself and then checks its claim again. After the fence, either the other thread
 * sees the announcement or the writer sees that its claim is gone. The claim is never given again.
 */
final class SoleWriter {
    private static final Unsafe UNSAFE = RawObjects.UNSAFE;
    private static final long IS_INSIDE = UNSAFE.objectFieldOffset(SoleWriter.class, "isInside");

    private volatile Thread thread;
    private volatile boolean isInside;
    private boolean wasClaimed;

    /** If so, the next other thread to take the lock will see all that this one has stored so far. */
    @ForceInline
    boolean isCurrent() {
        return thread == Thread.currentThread();
    }

    /** If it gives true, the caller has the rights of the lock until it leaves, and must not wait. */
    @ForceInline
    boolean tryEnter() {
        if (!isCurrent()) {
            return false;
        }
        UNSAFE.putBooleanOpaque(this, IS_INSIDE, true);
        if (isCurrent()) {
            return true;
        }
        leave();
        return false;
    }

    @ForceInline
    void leave() {
        UNSAFE.putBooleanRelease(this, IS_INSIDE, false);
    }

    /** The caller holds the lock. */
    void claim() {
        if (!wasClaimed && NativeArrays.fenceAllThreads(true)) {
            thread = Thread.currentThread();
        }
        wasClaimed = true;
    }

    /** The caller has just taken the lock. */
    void dismissIfOther() {
        Thread other = thread;
        if (other == null || other == Thread.currentThread()) {
            return;
        }
        thread = null;
        while (other.isAlive() && !NativeArrays.fenceAllThreads(false)) {
            Thread.yield(); // Only a passing lack of memory fails it.
        }
        while (isInside && other.isAlive()) {
            Thread.yield();
        }
    }
}
