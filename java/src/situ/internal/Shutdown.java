package situ.internal;

import java.util.List;
import java.util.function.Consumer;
import situ.SituException;

/**
 * Ends the session when the JVM ends, after the program's own shutdown hooks. It takes three steps:
 *
 * <ol>
 *   <li>the writes to files are made durable, if the program had resident arrays;
 *   <li>the explanation of `situ explain` is printed, if one was asked for;
 *   <li>the library writes its counters and reports.
 * </ol>
 *
 * <p>The packages above this one supply the first two. Those need locks or devices, which a thread in an
 * endless call may hold, so they run on a thread of their own. A normal exit waits for that thread. After
 * Ctrl-C or another signal it gets a second and a half, and is then abandoned. No caller is left to catch a
 * failure, so one is printed, and the library then keeps the exit status from being 0.
 */
public final class Shutdown extends LastShutdownHook {
    private static final long POLL_MILLIS = 100;
    private static final int POLLS_AFTER_SIGNAL = 15;

    private static volatile Consumer<List<?>> fileWork;
    private static volatile Runnable explanation;

    private final long session;

    Shutdown(long session) {
        this.session = session;
    }

    /** The work is given the names of the files that the JDK is about to delete. */
    public static void setFileWork(Consumer<List<?>> work) {
        fileWork = work;
    }

    public static void setExplanation(Runnable work) {
        explanation = work;
    }

    @Override
    void work(List<?> filesToDelete) {
        if (!awaitUnlessSignalled(() -> reportingFailure(() -> completeWork(filesToDelete)))) {
            Session.warn(
                    "the run was interrupted while devices were busy, so the last writes to files may be lost");
        }
        reportingFailure(() -> Native.finish(session));
    }

    private static void completeWork(List<?> filesToDelete) {
        if (fileWork != null) {
            fileWork.accept(filesToDelete);
        }
        if (explanation != null) {
            explanation.run();
        }
    }

    private static void reportingFailure(Runnable action) {
        try {
            action.run();
        } catch (SituException failure) {
            System.err.println("situ: " + failure.getMessage());
            Native.noteExit(Native.ExitEvent.LOSS.ordinal());
        }
    }

    /** Gives false if the work was abandoned. */
    private static boolean awaitUnlessSignalled(Runnable work) {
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
