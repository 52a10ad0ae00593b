package situ.internal;

import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;
import situ.SituException;

/**
 * Under `situ run`, devices that cannot be opened are a fault of the command line and not of the program. If
 * the program does not catch the exception, the run ends with its message in place of a stack trace.
 */
public final class OpenFailures implements Thread.UncaughtExceptionHandler {
    private static final Set<Throwable> EXPECTED =
            Collections.synchronizedSet(Collections.newSetFromMap(new IdentityHashMap<>()));

    private OpenFailures() {}

    /** Any other JVM is not Situ's to end. */
    public static boolean mayEndRun() {
        return System.getProperty("situ.summary") != null;
    }

    public static void endRun(Throwable failure) {
        System.err.println("situ: " + failure.getMessage());
        System.exit(1);
    }

    static void expect(SituException failure) {
        if (mayEndRun()) {
            EXPECTED.add(failure);
            if (Thread.getDefaultUncaughtExceptionHandler() == null) {
                Thread.setDefaultUncaughtExceptionHandler(new OpenFailures());
            }
        }
    }

    @Override
    public void uncaughtException(Thread thread, Throwable failure) {
        Set<Throwable> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        for (Throwable cause = failure; cause != null && seen.add(cause); cause = cause.getCause()) {
            if (EXPECTED.contains(cause)) {
                endRun(cause);
            }
        }
        System.err.print("Exception in thread \"" + thread.getName() + "\" ");
        failure.printStackTrace();
    }
}
