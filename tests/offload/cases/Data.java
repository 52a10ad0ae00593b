import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Array;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;
import situ.ByteArray;
import situ.DoubleArray;
import situ.FloatArray;
import situ.IntArray;
import situ.LongArray;
import situ.ShortArray;

/** Seeded arrays for one case. It lists what they hold in the end, also after an exception. */
final class Data {
    /** If it is set, all resident arrays are files. */
    private static final boolean USES_FILES = Boolean.getBoolean("files");
    private static final String SHARD = Boolean.getBoolean("shards") ? "{node}" : "";

    private final Random random = new Random(1);
    private final List<Supplier<Object>> contents = new ArrayList<>();
    private final List<Runnable> closers = new ArrayList<>();
    private Path folder;
    private int fileCount;

    static String describe(Object value) {
        Object[] wrapped = {value};
        boolean isShort = value == null || !value.getClass().isArray()
                || (value instanceof int[] || value instanceof long[]) && Array.getLength(value) < 10;
        return isShort ? Arrays.deepToString(wrapped)
                       : "#" + Integer.toHexString(Arrays.deepHashCode(wrapped));
    }

    String finish() throws IOException {
        StringBuilder text = new StringBuilder();
        contents.forEach(each -> text.append(' ').append(describe(each.get())));
        closers.forEach(Runnable::run);
        if (folder != null) {
            try (Stream<Path> files = Files.list(folder)) {
                for (Path file : files.toList()) {
                    Files.delete(file);
                }
            }
            Files.delete(folder);
        }
        return text.toString();
    }

    void watch(Supplier<Object> content, Runnable closer) {
        contents.add(content);
        closers.add(closer);
    }

    <T> T watch(T hostArray) {
        contents.add(() -> hostArray);
        return hostArray;
    }

    int[] hostInts(int least, int most, int length) {
        return watch(random.ints(length, least, most + 1).toArray());
    }

    double[] hostDoubles(int length) {
        return watch(random.doubles(length).toArray());
    }

    ByteArray bytes(int least, int most, int... shape) {
        ByteArray array = USES_FILES ? ByteArray.create(file(SHARD), shape) : ByteArray.allocate(shape);
        byte[] values = new byte[(int) array.length()];
        for (int i = 0; i < values.length; i++) {
            values[i] = (byte) next(least, most);
        }
        array.copyFrom(0, values);
        watch(array::toArray, () -> array.close());
        return array;
    }

    ShortArray shorts(int least, int most, int... shape) {
        ShortArray array = USES_FILES ? ShortArray.create(file(SHARD), shape) : ShortArray.allocate(shape);
        short[] values = new short[(int) array.length()];
        for (int i = 0; i < values.length; i++) {
            values[i] = (short) next(least, most);
        }
        array.copyFrom(0, values);
        watch(array::toArray, () -> array.close());
        return array;
    }

    IntArray ints(int least, int most, int... shape) {
        IntArray array = USES_FILES ? IntArray.create(file(SHARD), shape) : IntArray.allocate(shape);
        int[] values = new int[(int) array.length()];
        for (int i = 0; i < values.length; i++) {
            values[i] = next(least, most);
        }
        array.copyFrom(0, values);
        watch(array::toArray, () -> array.close());
        return array;
    }

    LongArray longs(int least, int most, int... shape) {
        LongArray array = USES_FILES ? LongArray.create(file(SHARD), shape) : LongArray.allocate(shape);
        long[] values = new long[(int) array.length()];
        for (int i = 0; i < values.length; i++) {
            values[i] = next(least, most) * 0x100000001L;
        }
        array.copyFrom(0, values);
        watch(array::toArray, () -> array.close());
        return array;
    }

    FloatArray floats(int least, int most, int... shape) {
        FloatArray array = USES_FILES ? FloatArray.create(file(SHARD), shape) : FloatArray.allocate(shape);
        float[] values = new float[(int) array.length()];
        for (int i = 0; i < values.length; i++) {
            values[i] = next(least, most) / 7f;
        }
        array.copyFrom(0, values);
        watch(array::toArray, () -> array.close());
        return array;
    }

    DoubleArray doubles(int least, int most, int... shape) {
        DoubleArray array = USES_FILES ? DoubleArray.create(file(SHARD), shape) : DoubleArray.allocate(shape);
        double[] values = new double[(int) array.length()];
        for (int i = 0; i < values.length; i++) {
            values[i] = next(least, most) / 7.0;
        }
        array.copyFrom(0, values);
        watch(array::toArray, () -> array.close());
        return array;
    }

    private int next(int least, int most) {
        return least + random.nextInt(most - least + 1);
    }

    /** A new name, with that text in it. */
    Path file(String part) {
        try {
            folder = folder == null ? Files.createTempDirectory("situ-nests") : folder;
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        return folder.resolve(fileCount++ + "-" + part + ".npy");
    }
}
