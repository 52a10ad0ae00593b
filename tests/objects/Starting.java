import harness.Check;
import situ.Situ;

/** What starting DPUs costs, when none has run yet and there are many. */
final class Starting {
    private Starting() {}

    public static void aProgramPaysInProportion() {
        Check.device(0).create(Cell.class, 0);
        long bytesForOne = Situ.stats().bytesToDevice();
        Check.atMost(100_000, bytesForOne);
        long launches = Situ.stats().launches();
        Check.device(2559).create(Cell.class, 0);
        long launchesWithStart = Situ.stats().launches() - launches;
        Check.atMost(4 * bytesForOne, Situ.stats().bytesToDevice());

        launches = Situ.stats().launches();
        for (int i = 1; i < 64; i++) {
            Check.device(i).create(Cell.class, 0);
        }
        Check.atMost(63 * (launchesWithStart - 1) + 3, Situ.stats().launches() - launches);
    }
}
