import harness.Check;
import situ.ByteArray;
import situ.LongArray;
import situ.SituException;

/** Arrays that fill four devices of 64 MiB. */
public final class Capacity {
    private static final int MEBIBYTE = 1 << 20;

    private Capacity() {}

    public static void oneThatDoesNotFitNamesTheCountThatWould() {
        Check.fails(SituException.class,
                ()
                        -> LongArray.allocate(1000, MEBIBYTE / 8),
                "LongArray[1000, 131072]", "1048576000 bytes", "--count 21 would do");
    }

    /** Each takes all that the advice above counts on. */
    public static void closedAndDroppedOnesMakeRoom() {
        for (int i = 0; i < 3; i++) {
            ByteArray array = ByteArray.allocate(1, 50 * MEBIBYTE - 32768);
            Check.equal((byte) 0, array.get(0, 12345));
            array.set(0, 12345, (byte) 1);
            if (i != 1) {
                array.close();
            }
            array = null;
        }
    }
}
