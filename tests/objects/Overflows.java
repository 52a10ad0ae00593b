import harness.Check;
import situ.Situ;

/** A full stack stays a StackOverflowError, even if it fills while Situ analyses a method. */
final class Overflows {
    static final class Box {
        int value = 1;
    }

    private static Box box;
    private static boolean hasRun;
    private static int overflows;

    private Overflows() {}

    /** The clock keeps it on the host, which only its analysis can tell. */
    static long read(Box given) {
        return given.value + given.toString().length() + System.nanoTime();
    }

    /** Tries the method at each depth, from the deepest up, until it has room. */
    private static void descend() {
        try {
            descend();
        } catch (StackOverflowError full) {
            overflows++;
        }
        if (!hasRun) {
            read(box);
            hasRun = true;
        }
    }

    public static void anAnalysisOverflows() {
        box = Situ.devices().get(0).create(Box.class);
        read(box);
        Runnable outdatesTheAnalysis = () -> descend();
        outdatesTheAnalysis.run();
        Check.equal(true, hasRun && overflows > 1);
    }
}
