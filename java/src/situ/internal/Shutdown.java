package situ.internal;

/**
 * Work at the JVM's end that needs locks or devices, which a thread in an endless call may hold. A normal
 * exit waits for it. After Ctrl-C or another signal it gets a short time.
 */
final class Shutdown {
    private static final long POLL_MILLIS = 100;
    private static final int POLLS_AFTER_SIGNAL = 15;

    private Shutdown() {}

    /** Gives false if the work was abandoned. */
    static boolean run(Runnable work) {
        Thread worker = new Thread(work, "situ-shutdown");
        worker.start();
        for (int polls = 0; polls < POLLS_AFTER_SIGNAL; polls += wasSignalled() ? 1 : 0) {
            try {
                worker.join(POLL_MILLIS);
            } catch (InterruptedException interruption) {
                // This is the thread that called exit, and the interruption was meant for its own work.
            }
            if (!worker.isAlive()) {
                return true;
            }
        }
        return false;
    }

    /** The JDK handles a signal on a thread of such a name, which then waits for the shutdown hooks. */
    private static boolean wasSignalled() {
        for (Thread thread : Thread.getAllStackTraces().keySet()) {
            if (thread.getName().matches("SIG[A-Z]+ handler")) {
                return true;
            }
        }
        return false;
    }
}
