import harness.Check;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Random;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import situ.ByteArray;
import situ.DoubleArray;
import situ.FloatArray;
import situ.IntArray;
import situ.LongArray;
import situ.ShortArray;
import situ.SituException;

/** Reads the files of numpy_files.py in the working folder, and writes those that it checks. */
public final class NumpyFiles {
    private static final int[] TABLE = IntStream.range(0, 35).toArray();
    private static final int SAMPLES = 3000;

    private NumpyFiles() {}

    private static long sample(int i) {
        return i * 37 - 1500;
    }

    private static void agree(IntToLongFunction expected, IntToLongFunction found) {
        Check.equal(IntStream.range(0, SAMPLES).mapToLong(expected).toArray(),
                IntStream.range(0, SAMPLES).mapToLong(found).toArray());
    }

    public static void everyTypeInEitherByteOrder() {
        for (String order : new String[] {"little-", "big-"}) {
            agree(i -> sample(i) % 3 == 0 ? 1 : 0, ByteArray.open(Path.of(order + "b1.npy"))::get);
            for (String sign : new String[] {order + "i", order + "u"}) {
                agree(i -> (byte) sample(i), ByteArray.open(Path.of(sign + "1.npy"))::get);
                agree(i -> (short) sample(i), ShortArray.open(Path.of(sign + "2.npy"))::get);
                agree(NumpyFiles::sample, IntArray.open(Path.of(sign + "4.npy"))::get);
                agree(NumpyFiles::sample, LongArray.open(Path.of(sign + "8.npy"))::get);
            }
            FloatArray floats = FloatArray.open(Path.of(order + "f4.npy"));
            double[] doubles = DoubleArray.open(Path.of(order + "f8.npy")).toArray();
            agree(NumpyFiles::sample, i -> (long) floats.get(i));
            agree(NumpyFiles::sample, i -> (long) doubles[i]);
        }
    }

    public static void widerTypesReadUnsignedValues() {
        agree(i -> sample(i) & 0xff, ShortArray.open(Path.of("little-u1.npy"))::get);
        agree(i -> sample(i) & 0xffff, IntArray.open(Path.of("big-u2.npy"))::get);
        long[] whole = LongArray.open(Path.of("big-u4.npy")).toArray();
        agree(i -> sample(i) & 0xffffffffL, i -> whole[i]);
    }

    public static void everyHeaderAndOrderGivesTheSameTable() throws IOException {
        int count = 0;
        try (DirectoryStream<Path> files = Files.newDirectoryStream(Path.of("."), "table-*")) {
            for (Path file : files) {
                checkTable(IntArray.open(file));
                count++;
            }
        }
        Check.equal(10, count);
        checkTable(IntArray.openRaw(Path.of("table.raw"), 5, 7));
        Check.equal(TABLE, IntArray.openRaw(Path.of("table.raw")).toArray());
    }

    private static void checkTable(IntArray array) {
        Check.equal(new long[] {5, 7}, array.shape());
        Check.equal(TABLE, IntStream.range(0, 35).map(i -> array.get(i / 7, i % 7)).toArray());
        Check.equal(TABLE, array.toArray());
        array.close();
    }

    public static void unusualShapes() {
        Check.equal(new double[] {2.5}, DoubleArray.open(Path.of("scalar.npy")).toArray());
        Check.equal(new long[] {0, 3}, FloatArray.open(Path.of("empty.npy")).shape());
        LongArray transposed = LongArray.open(Path.of("transposed.npy"));
        long[] whole = transposed.toArray();
        IntStream.range(0, 120).forEach(n -> {
            long expected = n % 2 * 60 + n / 2 % 3 * 20 + n / 6 % 4 * 5 + n / 24;
            Check.equal(expected, transposed.get(n / 24, n / 6 % 4, n / 2 % 3, n % 2));
            Check.equal(expected, whole[n]);
        });
    }

    public static void membersOfAnArchive() {
        Path archive = Path.of("members.npz");
        DoubleArray x = DoubleArray.open(archive, "x");
        agree(NumpyFiles::sample, i -> (long) x.get(i));
        checkTable(IntArray.open(archive, "table.npy"));
        Check.fails(SituException.class, () -> x.set(0, 1), "'members.npz' (x)", "read-only");
        Check.fails(SituException.class, () -> IntArray.open(archive), "several members", "odd, x, table");
        Check.fails(SituException.class, () -> IntArray.open(archive, "y"), "(y)", "no such member");
    }

    public static void membersAreNamedAsInNumpy() {
        Path archive = Path.of("names.npz");
        String[] names = {"both", "both.npy", "x.npy", "a/\u00e9\ud83d\ude00", "n".repeat(2000), "twice"};
        for (int i = 0; i < names.length; i++) {
            Check.equal(new int[] {i + 1}, IntArray.open(archive, names[i]).toArray());
        }
        Check.fails(SituException.class, () -> IntArray.open(archive, "x"), "no such member");
        Check.equal(new int[] {2}, IntArray.open(Path.of("replaced.npz")).toArray());
    }

    public static void whatCannotBeUsedInPlaceIsDecoded() {
        checkTable(IntArray.open(Path.of("compressed.npz")));
        checkTable(IntArray.open(Path.of("record.npy"), "count"));
        checkTable(IntArray.open(Path.of("records.npz"), "r/count"));
        Check.that(FloatArray.open(Path.of("half.npy")).get(4, 6) == 8.5f);
        Check.fails(SituException.class, () -> IntArray.open(Path.of("record.npy"), "label"), "strings");
    }

    public static void badFilesAreNamedWithTheirCause() {
        String[][] causes = {{"missing.npy", "No such file"}, {".", "it is a folder"},
                {"table.raw", "not a .npy"}, {"cut.npy", "needs 140 bytes of elements, and it has 139"},
                {"cut-header.npy", "cut short"}, {"cut.npz", "cut short"},
                {"zarr.zip", "Zarr store in a ZIP"}, {"objects.npy", "pickle"},
                {"pickle.npy", "Python pickle"}, {"huge-header.npy", "limit is 1048576"},
                {"version4.npy", "version 4.0"}, {"complex.npy", "complex n"}, {"date.npy", "dates"},
                {"text.npy", "strings"}, {"record.npy", "flag, count, label"},
                {"little-i8.npy", "int64; open it with LongArray"}, {"big-f4.npy", "FloatArray"}};
        for (String[] cause : causes) {
            Check.fails(SituException.class, () -> IntArray.open(Path.of(cause[0])), cause);
        }
        Check.fails(
                SituException.class, () -> IntArray.openRaw(Path.of("table.raw"), 6, 7), "needs 168 bytes");
        Check.fails(SituException.class, () -> LongArray.openRaw(Path.of("table.raw")), "cut short");
        Check.fails(
                SituException.class, () -> IntArray.create(Path.of("no/a.npy"), 1), "no/a.npy", "No such");
    }

    public static void readingChangesNothing() throws IOException {
        Path file = Path.of("table-v1.npy");
        Files.setLastModifiedTime(file, FileTime.fromMillis(0));
        checkTable(IntArray.open(file));
        Check.equal(0L, Files.getLastModifiedTime(file).toMillis());
    }

    public static void createsEveryType() {
        try (ByteArray b = ByteArray.create(Path.of("created-byte.npy"), 2, 3);
                ShortArray s = ShortArray.create(Path.of("created-short.npy"), 2, 3);
                IntArray i = IntArray.create(Path.of("created-int.npy"), 2, 3);
                LongArray l = LongArray.create(Path.of("created-long.npy"), 2, 3);
                FloatArray f = FloatArray.create(Path.of("created-float.npy"), 2, 3);
                DoubleArray d = DoubleArray.create(Path.of("created-double.npy"), 2, 3)) {
            b.copyFrom(2, new byte[] {-5, 7});
            s.copyFrom(2, new short[] {-5, 7});
            i.copyFrom(2, new int[] {-5, 7});
            l.copyFrom(2, new long[] {-5, 7});
            f.copyFrom(2, new float[] {-5, 7});
            d.set(0, 2, -5);
            d.set(1, 0, 7);
        }
        IntArray.create(Path.of("created-scalar.npy")).close();
        IntArray.create(Path.of("created-empty.npy"), 0, 2).close();
    }

    public static void writesKeepTheFilesForm() {
        try (IntArray array = IntArray.open(Path.of("changed.npy"))) {
            array.set(1, 2, 65535);
            Check.fails(SituException.class, () -> array.set(0, 0, 65536), "changed.npy", "65536", "uint16");
            Check.fails(SituException.class, () -> array.copyFrom(0, new int[] {1, -1}), "-1 does not fit");
        }
    }

    public static void whatALoopWritesReachesTheFile() {
        try (IntArray array = IntArray.create(Path.of("by-a-loop.npy"), 1003)) {
            Check.equal(0, array.get(7) + array.get(8) + array.get(9));
            for (int i = 0; i < 1003; i++) {
                array.set(i, 3 * i);
            }
            Check.equal(21, array.get(7));
        }
    }

    public static void anExitCompletesWrites() {
        IntArray array = IntArray.create(Path.of("unclosed.npy"), 3);
        array.set(0, 1);
        array.set(1, 2);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> array.set(2, 3)));
    }

    public static void aFileThatIsOpenTwiceIsNeverStale() {
        IntArray first = IntArray.create(Path.of("twice.npy"), 3);
        first.set(0, 1);
        try (IntArray second = IntArray.open(Path.of("./twice.npy"))) {
            Check.equal(1, second.get(0) + second.get(1) + second.get(2));
            first.set(1, 2);
            Check.equal(2, second.get(1));
            first.close();
            Check.fails(IllegalStateException.class, () -> first.get(1), "is closed");
            second.set(2, 3);
        }
        Check.equal(new int[] {1, 2, 3}, IntArray.open(Path.of("twice.npy")).toArray());
    }

    public static void randomTracesReachTheFile() {
        byte[] model = new byte[20_011];
        try (ByteArray array = ByteArray.create(Path.of("trace.npy"), model.length)) {
            Elements.followTrace(array, model, new Random(5));
        }
        Check.equal(model, ByteArray.open(Path.of("trace.npy")).toArray());
    }
}
