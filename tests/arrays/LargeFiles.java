import harness.Check;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import situ.ByteArray;
import situ.SituException;

/** Sparse files of more than 2^32 elements, for devices that read files. */
public final class LargeFiles {
    private static final int SIDE = 100_003;

    private LargeFiles() {}

    public static void positionsPassThirtyTwoBits() throws IOException {
        long length = (long) SIDE * SIDE;
        try (RandomAccessFile file = new RandomAccessFile("large.raw", "rw")) {
            file.setLength(length);
            try (ByteArray square = ByteArray.openRaw(Path.of("large.raw"), SIDE, SIDE)) {
                square.set(SIDE - 1, SIDE - 2, (byte) 9);
                Check.equal(length, square.length());
                Check.fails(SituException.class, square::toArray, "large.raw", "too many");
            }
            file.seek(length - 2);
            Check.equal(9, file.read());
        }
        try (ByteArray line = ByteArray.openRaw(Path.of("large.raw"))) {
            Messages.repeat(4, () -> line.get(length - 2 - (1L << 32)));
            Check.equal((byte) 9, line.get(length - 2));
            Check.fails(SituException.class, () -> line.dim(0), "too large for an int");
        }
    }

    public static void aFileThatIsCutWhileOpenIsNamed() throws IOException {
        try (RandomAccessFile file = new RandomAccessFile("shrinks.raw", "rw")) {
            file.setLength(1 << 20);
            try (ByteArray array = ByteArray.openRaw(Path.of("shrinks.raw"))) {
                file.setLength(100);
                Check.fails(SituException.class, () -> array.get(500_000), "shrinks.raw");
            }
        }
    }

    public static void noDiskHoldsAnExabyte() {
        Check.fails(SituException.class,
                () -> ByteArray.create(Path.of("vast.npy"), 1 << 30, 1 << 30), "vast.npy");
        Check.that(!Path.of("vast.npy").toFile().exists());
    }
}
