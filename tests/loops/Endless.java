import situ.IntArray;
import situ.Situ;

/**
 * A daemon's endless loop on a device keeps neither another thread from its array nor the JVM from ending.
 */
public final class Endless {
    private static final int LENGTH = 300_000;
    private static final int MILLISECONDS_BETWEEN_LOOKS = 200;

    private Endless() {}

    private static void count(IntArray a) {
        while (true) {
            a.set(0, a.get(new int[] {1}[0]) + 1);
        }
    }

    public static void main(String[] arguments) throws InterruptedException {
        IntArray a = IntArray.allocate(LENGTH);
        long launches = Situ.stats().launches();
        Thread daemon = new Thread(() -> count(a));
        daemon.setDaemon(true);
        daemon.start();
        while (a.get(0) == 0) {
            Thread.sleep(MILLISECONDS_BETWEEN_LOOKS);
        }
        if (Situ.stats().launches() == launches) {
            throw new AssertionError("the loop stayed on the host");
        }
    }
}
