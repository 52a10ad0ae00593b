package situ.internal.batch;

import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinWorkerThread;

/** Tells whether the program has a thread that could be waiting for this one. */
final class OtherThreads {
    private OtherThreads() {}

    /**
     * The JVM's own threads are in the root group, or are of the class that the JDK's cleaners use. Those
     * that a parallel stream has left behind do not count while they have no work.
     */
    static boolean exist() {
        ThreadGroup root = Thread.currentThread().getThreadGroup();
        while (root.getParent() != null) {
            root = root.getParent();
        }
        Thread[] threads = new Thread[root.activeCount() + 1];
        int count = root.enumerate(threads);
        for (int i = 0; i < count; i++) {
            Thread thread = threads[i];
            if (thread != Thread.currentThread() && thread.getThreadGroup() != root
                    && !thread.getClass().getName().equals("jdk.internal.misc.InnocuousThread")
                    && !isIdleWorker(thread)) {
                return true;
            }
        }
        return count == threads.length;
    }

    private static boolean isIdleWorker(Thread thread) {
        return thread instanceof ForkJoinWorkerThread worker && worker.getPool() == ForkJoinPool.commonPool()
                && worker.getPool().isQuiescent();
    }
}
