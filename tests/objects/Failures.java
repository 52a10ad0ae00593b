import harness.Check;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.Arrays;
import java.util.List;
import situ.SituException;
import situ.Task;

/** Exceptions arrive as HotSpot would throw them, and leave the device usable. */
final class Failures {
    static final class Refusal extends IOException {
        private static final long serialVersionUID = 1;
        final int code;

        Refusal(int code, Throwable cause) {
            super("refused", cause);
            this.code = code;
        }
    }

    static final class Strict {
        void refuse() throws Refusal {
            Refusal refusal = new Refusal(42, new IllegalStateException("why"));
            refusal.addSuppressed(new Error("also"));
            throw refusal;
        }

        int descend(int depth) {
            return descend(depth + 1) + descend(depth + 2);
        }

        void startThread() {
            try {
                new Thread().start();
            } catch (RuntimeException hidden) {
                return;
            }
        }
    }

    static final class Broken {
        static int value = Integer.parseInt("none");

        private Broken() {}
    }

    static final class Reentrant {
        static int value = Check.device(0).create(Cell.class, 1).number;

        private Reentrant() {}
    }

    private Failures() {}

    public static void implicitExceptionsMatchHotSpot() {
        int[] none = new int[0];
        Cell missing = null;
        Object text = "text";
        Object[] texts = {"text"};
        List<Task<Object>> tasks = List.of(()
                                                   -> none[-1],
                ()
                        -> 1 / none.length,
                ()
                        -> new long[none.length - 1],
                () -> missing.number, () -> (Integer) text, () -> (Cell[]) texts, () -> {
                    Object[] strings = new String[1];
                    strings[0] = none;
                    return strings;
                });
        for (Task<Object> task : tasks) {
            RuntimeException expected = thrownBy(task::get);
            RuntimeException actual = thrownBy(() -> Check.device(0).call(task));
            Check.equal(expected.toString(), actual.toString());
            Check.equal(expected.getStackTrace()[0].toString(), actual.getStackTrace()[0].toString());
        }
    }

    public static void anExceptionKeepsItsParts() {
        Strict strict = Check.device(1).create(Strict.class);
        Refusal refusal = Check.fails(Refusal.class, strict::refuse, "refused");
        Check.equal(42, refusal.code);
        Check.equal("java.lang.IllegalStateException: why", refusal.getCause().toString());
        Check.equal("[java.lang.Error: also]", Arrays.toString(refusal.getSuppressed()));
        Check.equal("refuse", refusal.getStackTrace()[0].getMethodName());
        Check.that(Arrays.toString(refusal.getStackTrace()).contains("anExceptionKeepsItsParts"));
        refusal.getCause().addSuppressed(new Error());
        Check.equal(1, refusal.getCause().getSuppressed().length);
    }

    public static void endlessRecursionOverflows() {
        Strict strict = Check.device(1).create(Strict.class);
        Check.equal("descend",
                Check.fails(StackOverflowError.class, () -> strict.descend(0))
                        .getStackTrace()[1]
                        .getMethodName());
        Check.fails(Refusal.class, strict::refuse);
    }

    public static void unsupportedCodeCannotBeCaughtThere() {
        Strict strict = Check.device(1).create(Strict.class);
        Check.fails(SituException.class, strict::startThread, "Strict.startThread(Failures.java:", "Thread");
        Check.fails(Refusal.class, strict::refuse);
    }

    public static void aFailedInitialiserIsThrownOnTheDevice() {
        Check.equal("java.lang.NumberFormatException", Check.device(0).call(() -> {
            try {
                return "read " + Broken.value;
            } catch (ExceptionInInitializerError failure) {
                return failure.getCause().getClass().getName();
            }
        }));
        Check.fails(NoClassDefFoundError.class, () -> Check.device(2).call(() -> Broken.value), "Broken");
    }

    public static void anInitialiserCannotUseTheDeviceThatWaitsForIt() {
        Throwable failure = Check.fails(
                ExceptionInInitializerError.class, () -> Check.device(0).call(() -> Reentrant.value));
        Check.that(failure.getCause().getMessage().contains("device 0 cannot be used here"));
        Check.equal(3, Check.device(0).create(Cell.class, 3).number);
    }

    public static void aDeadlockThroughADeviceIsAnException() throws InterruptedException {
        Cell cell = Check.device(3).create(Cell.class, 1);
        Thread printer = new Thread(() -> Check.device(3).call(() -> {
            System.out.println("from the device");
            return null;
        }));
        PrintStream original = System.out;
        Object lock = new Object();
        System.setOut(new PrintStream(new OutputStream() {
            @Override
            public void write(int character) {
                synchronized (lock) {
                    lock.notifyAll();
                }
            }
        }));
        try {
            synchronized (lock) {
                printer.start();
                while (!Arrays.toString(printer.getStackTrace()).contains("OutputStream.write")) {
                    Thread.sleep(1);
                }
                Check.fails(SituException.class, () -> cell.add(1), "a lock that this thread holds");
            }
            printer.join();
        } finally {
            System.setOut(original);
        }
        Check.equal(2, cell.add(1));
    }

    private static RuntimeException thrownBy(Runnable action) {
        try {
            action.run();
        } catch (RuntimeException failure) {
            return failure;
        }
        throw new AssertionError("nothing was thrown");
    }
}
