package situ.internal.batch;

/** Tells whether the program has a thread that could be waiting for this one. */
final class OtherThreads {
    private OtherThreads() {}

    /** The JVM's own threads are in the root group, or are of the class that the JDK's cleaners use. */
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
                    && !thread.getClass().getName().equals("jdk.internal.misc.InnocuousThread")) {
                return true;
            }
        }
        return count == threads.length;
    }
}
