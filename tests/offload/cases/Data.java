import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import situ.ByteArray;
import situ.DoubleArray;
import situ.FloatArray;
import situ.IntArray;
import situ.LongArray;
import situ.ShortArray;

/** Seeded arrays for one case. It lists what they hold in the end, also after an exception. */
final class Data {
    /** If it is set, the resident arrays are files there. */
    private static final String FOLDER = System.getProperty("files");

    private final Random random = new Random(1);
    private final List<Supplier<Object>> contents = new ArrayList<>();
    private final List<Runnable> closers = new ArrayList<>();

    static String describe(Object value) {
        String text = Arrays.deepToString(new Object[] {value});
        return text.length() < 100 || text.contains("situ.") ? text
                                                             : "#" + Integer.toHexString(text.hashCode());
    }

    String finish() {
        StringBuilder text = new StringBuilder();
        contents.forEach(each -> text.append(' ').append(describe(each.get())));
        closers.forEach(Runnable::run);
        return text.toString();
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
        ByteArray array = FOLDER == null ? ByteArray.allocate(shape) : ByteArray.create(file(), shape);
        byte[] values = new byte[(int) array.length()];
        for (int i = 0; i < values.length; i++) {
            values[i] = (byte) next(least, most);
        }
        array.copyFrom(0, values);
        contents.add(array::toArray);
        closers.add(() -> array.close());
        return array;
    }

    ShortArray shorts(int least, int most, int... shape) {
        ShortArray array = FOLDER == null ? ShortArray.allocate(shape) : ShortArray.create(file(), shape);
        short[] values = new short[(int) array.length()];
        for (int i = 0; i < values.length; i++) {
            values[i] = (short) next(least, most);
        }
        array.copyFrom(0, values);
        contents.add(array::toArray);
        closers.add(() -> array.close());
        return array;
    }

    IntArray ints(int least, int most, int... shape) {
        IntArray array = FOLDER == null ? IntArray.allocate(shape) : IntArray.create(file(), shape);
        int[] values = new int[(int) array.length()];
        for (int i = 0; i < values.length; i++) {
            values[i] = next(least, most);
        }
        array.copyFrom(0, values);
        contents.add(array::toArray);
        closers.add(() -> array.close());
        return array;
    }

    LongArray longs(int least, int most, int... shape) {
        LongArray array = FOLDER == null ? LongArray.allocate(shape) : LongArray.create(file(), shape);
        long[] values = new long[(int) array.length()];
        for (int i = 0; i < values.length; i++) {
            values[i] = next(least, most) * 0x100000001L;
        }
        array.copyFrom(0, values);
        contents.add(array::toArray);
        closers.add(() -> array.close());
        return array;
    }

    FloatArray floats(int least, int most, int... shape) {
        FloatArray array = FOLDER == null ? FloatArray.allocate(shape) : FloatArray.create(file(), shape);
        float[] values = new float[(int) array.length()];
        for (int i = 0; i < values.length; i++) {
            values[i] = next(least, most) / 7f;
        }
        array.copyFrom(0, values);
        contents.add(array::toArray);
        closers.add(() -> array.close());
        return array;
    }

    DoubleArray doubles(int least, int most, int... shape) {
        DoubleArray array = FOLDER == null ? DoubleArray.allocate(shape) : DoubleArray.create(file(), shape);
        double[] values = new double[(int) array.length()];
        for (int i = 0; i < values.length; i++) {
            values[i] = next(least, most) / 7.0;
        }
        array.copyFrom(0, values);
        contents.add(array::toArray);
        closers.add(() -> array.close());
        return array;
    }

    private int next(int least, int most) {
        return least + random.nextInt(most - least + 1);
    }

    private Path file() {
        return Path.of(FOLDER, closers.size() + ".npy");
    }
}
