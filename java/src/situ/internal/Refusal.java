package situ.internal;

import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;
import situ.SituException;

/**
 * Under `situ run`, devices that cannot be opened are a fault of the command line and not of the program. If
 * the program does not catch the exception, the run ends with its message in place of a stack trace.
 */
public final class Refusal implements Thread.UncaughtExceptionHandler {
    private static final Set<Throwable> REFUSALS =
            Collections.synchronizedSet(Collections.newSetFromMap(new IdentityHashMap<>()));

    private Refusal() {}

    /** Any other JVM is not Situ's to end. */
    public static boolean mayEndRun() {
        return System.getProperty("situ.summary") != null;
    }

    public static void endRun(Throwable refusal) {
        System.err.println("situ: " + refusal.getMessage());
        System.exit(1);
    }

    static void expect(SituException refusal) {
        if (mayEndRun()) {
            REFUSALS.add(refusal);
            if (Thread.getDefaultUncaughtExceptionHandler() == null) {
                Thread.setDefaultUncaughtExceptionHandler(new Refusal());
            }
        }
    }

    @Override
    public void uncaughtException(Thread thread, Throwable failure) {
        Set<Throwable> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        for (Throwable cause = failure; cause != null && seen.add(cause); cause = cause.getCause()) {
            if (REFUSALS.contains(cause)) {
                endRun(cause);
            }
        }
        System.err.print("Exception in thread \"" + thread.getName() + "\" ");
        failure.printStackTrace();
    }
}
