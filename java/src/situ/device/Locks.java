package situ.device;

import java.util.concurrent.locks.LockSupport;

/**
 * Substitutes for waiting. Locks, semaphores, latches and blocking queues run their own code until they would
 * wait. No other call can run on the device meanwhile, so a wait without a time limit is refused. That
 * happens before the thread joins a queue of waiters, where it would be in the way of all later ones.
 */
final class Locks {
    private Locks() {}

    private static void requireAtOnce(boolean isAcquired) {
        if (!isAcquired) {
            throw Refused.waiting();
        }
    }

    private static void checkInterrupt() throws InterruptedException {
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
    }

    static final class OfSynchronizer {
        private static native boolean tryAcquire(Object self, int amount);

        private static native int tryAcquireShared(Object self, int amount);

        static void acquire(Object self, int amount) {
            requireAtOnce(tryAcquire(self, amount));
        }

        static void acquireShared(Object self, int amount) {
            requireAtOnce(tryAcquireShared(self, amount) >= 0);
        }

        static void acquireInterruptibly(Object self, int amount) throws InterruptedException {
            checkInterrupt();
            acquire(self, amount);
        }

        static void acquireSharedInterruptibly(Object self, int amount) throws InterruptedException {
            checkInterrupt();
            acquireShared(self, amount);
        }

        private static native boolean isHeldExclusively(Object self);

        private static native int getState(Object self);

        private static native boolean release(Object self, int amount);
    }

    static final class OfLongSynchronizer {
        private static native boolean tryAcquire(Object self, long amount);

        private static native long tryAcquireShared(Object self, long amount);

        static void acquire(Object self, long amount) {
            requireAtOnce(tryAcquire(self, amount));
        }

        static void acquireShared(Object self, long amount) {
            requireAtOnce(tryAcquireShared(self, amount) >= 0);
        }

        static void acquireInterruptibly(Object self, long amount) throws InterruptedException {
            checkInterrupt();
            acquire(self, amount);
        }

        static void acquireSharedInterruptibly(Object self, long amount) throws InterruptedException {
            checkInterrupt();
            acquireShared(self, amount);
        }
    }

    static final class OfCondition {
        /** The field this$0, which holds the lock. */
        private static native Object this0(Object self);

        static void await(Object self) throws InterruptedException {
            checkInterrupt();
            awaitUninterruptibly(self);
        }

        /** A refusal runs no finally block, so the lock is given up here. */
        static void awaitUninterruptibly(Object self) {
            Object lock = this0(self);
            if (!OfSynchronizer.isHeldExclusively(lock)) {
                throw new IllegalMonitorStateException();
            }
            OfSynchronizer.release(lock, OfSynchronizer.getState(lock));
            throw Refused.waiting();
        }
    }

    static final class OfLockSupport {
        @SuppressWarnings("deprecation") // The successor of getId came with Java 19.
        static long getThreadId(Thread thread) {
            return thread.getId();
        }

        static void setCurrentBlocker(Object blocker) {}

        static void parkNanos(Object blocker, long nanos) {
            LockSupport.parkNanos(nanos);
        }

        static void parkUntil(Object blocker, long deadline) {
            LockSupport.parkUntil(deadline);
        }
    }
}
