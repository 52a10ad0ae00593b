package situ.internal;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;

/** Tells the library when waiting for a device would never end. */
final class Deadlocks {
    private Deadlocks() {}

    /**
     * Whether the thread needs a lock that the caller holds, or a class (if any) that the caller
     * initialises.
     */
    @SuppressWarnings("deprecation") // The successor of getId came with Java 19.
    static boolean waitsForCaller(Thread thread, Class<?> initialized) {
        if (initialized != null && isInitializing(initialized)) {
            return true;
        }
        ThreadInfo state = ManagementFactory.getThreadMXBean().getThreadInfo(thread.getId());
        return state != null && state.getLockOwnerId() == Thread.currentThread().getId();
    }

    private static boolean isInitializing(Class<?> type) {
        return StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE)
                .walk(frames
                        -> frames.anyMatch(frame
                                -> frame.getMethodName().equals("<clinit>")
                                        && frame.getDeclaringClass().isAssignableFrom(type)));
    }
}
