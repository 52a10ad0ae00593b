import harness.Check;
import java.util.ArrayList;
import java.util.List;
import situ.SituException;

/** What a device sees of static fields. */
final class Statics {
    static final List<String> NAMES = new ArrayList<>(List.of("first"));
    static final Object[] ALIASES = {NAMES};
    static long scale = 1;
    static String label;
    static int[] table = {1};
    static int counter;
    static Cell own = new Cell(0);
    static Cell onHost = new Cell(1);

    static boolean announced;

    static final class Announcer {
        static int value = 1;

        static {
            announced = true;
        }

        private Announcer() {}
    }

    private Statics() {}

    public static void anInitialiserIsSeenWithinTheCall() {
        Check.equal(true, Check.device(0).call(() -> !announced && Announcer.value == 1 && announced));
    }

    public static void valuesFollowTheHost() {
        for (int i = 0; i < 3; i++) {
            scale = -i;
            label = i == 1 ? null : "round" + i;
            table[0] = i;
            Check.equal(new Object[] {scale, label, i},
                    Check.device(0).call(() -> new Object[] {scale, label, table[0]}));
        }
    }

    public static void finalsAreCopiedAtFirstUse() {
        Check.equal(true, Check.device(1).call(() -> NAMES.size() == 1 && ALIASES[0] == NAMES));
        NAMES.add("second");
        Check.equal(1, Check.device(1).call(() -> NAMES.size()));
        Check.equal(2, Check.device(2).call(() -> NAMES.size()));
    }

    public static void aWriteStaysOnItsDevice() {
        Check.equal(1, Check.device(0).call(() -> ++counter));
        Check.equal(2, Check.device(0).call(() -> ++counter));
        Check.equal(1, Check.device(1).call(() -> ++counter));
        Check.equal(0, counter);
        Check.device(0).call(() -> (own = new Cell(8)).number);
        Check.equal("cell 8", Check.device(0).call(() -> "cell ".concat(own.describe(""))));
    }

    public static void anObjectOfTheHostIsRefused() {
        Check.fails(SituException.class, () -> Check.device(3).call(() -> onHost.number), "Statics.onHost");
        onHost = Check.device(3).create(Cell.class, 5);
        Check.equal(5, Check.device(3).call(() -> onHost.number));
    }

    public static void aStaticThatStopsCrossingHarmsOnlyItsReaders() {
        Cell cell = Check.device(2).create(Cell.class, 5);
        Cell before = onHost;
        onHost = cell;
        Check.equal(5, Check.device(2).call(() -> onHost.number));
        onHost = new Cell(6);
        Check.equal(5, cell.add(0));
        Check.fails(SituException.class, () -> Check.device(2).call(() -> onHost.number), "Statics.onHost");
        onHost = before;
    }
}
