import harness.Check;
import java.nio.file.Path;
import situ.ByteArray;
import situ.Situ;
import situ.SituException;

/** No write is dropped silently among the files of with_bad_disk.sh. */
public final class BadDisk {
    private static final int PAST_THE_ROOM = 40 << 20;

    private BadDisk() {}

    public static void aReadOnlyFileRefusesTheWriteItself() {
        try (ByteArray array = ByteArray.openRaw(Path.of("read-only.raw"))) {
            Check.fails(SituException.class, () -> array.set(0, (byte) 1), "read-only.raw", "read-only file");
            Check.equal((byte) '1', array.get(0));
        }
    }

    public static void createTakesItsRoomAtOnce() {
        Check.fails(SituException.class,
                () -> ByteArray.create(Path.of("new.npy"), PAST_THE_ROOM), "new.npy", "too large");
    }

    public static void everyLaterUseRepeatsAFailedWrite() {
        ByteArray array = ByteArray.openRaw(Path.of("sparse.raw"));
        array.set(PAST_THE_ROOM, (byte) 1);
        Check.fails(SituException.class, Situ::fence, "sparse.raw", "too large");
        Check.fails(SituException.class, () -> array.set(0, (byte) 1), "sparse.raw", "too large");
        ByteArray.openRaw(Path.of("read-only.raw")).close();
        Check.fails(SituException.class, array::close, "sparse.raw", "too large");
    }

    public static void theExitReportsAPendingOne() {
        ByteArray.openRaw(Path.of("unclosed.raw")).set(PAST_THE_ROOM, (byte) 1);
    }
}
