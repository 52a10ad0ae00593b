import java.util.Arrays;
import java.util.Random;
import situ.ByteArray;
import situ.DoubleArray;
import situ.FloatArray;
import situ.IntArray;
import situ.LongArray;
import situ.ShortArray;

/**
 * Resident arrays of small numbers. They are filled in one call, so that no loop but the case's own is sent.
 */
final class Inputs {
    private Inputs() {}

    private static int[] values(int seed, long length) {
        return new Random(seed).ints(length, -40, 100).toArray();
    }

    private static double fraction(int value) {
        return value == 99 ? Double.NaN : value / 7.0;
    }

    static ByteArray bytes(int seed, int... shape) {
        ByteArray array = ByteArray.allocate(shape);
        int[] values = values(seed, array.length());
        byte[] narrow = new byte[values.length];
        for (int i = 0; i < values.length; i++) {
            narrow[i] = (byte) values[i];
        }
        array.copyFrom(0, narrow);
        return array;
    }

    static ShortArray shorts(int seed, int... shape) {
        ShortArray array = ShortArray.allocate(shape);
        int[] values = values(seed, array.length());
        short[] narrow = new short[values.length];
        for (int i = 0; i < values.length; i++) {
            narrow[i] = (short) (values[i] * 301);
        }
        array.copyFrom(0, narrow);
        return array;
    }

    static IntArray ints(int seed, int... shape) {
        IntArray array = IntArray.allocate(shape);
        array.copyFrom(0, values(seed, array.length()));
        return array;
    }

    static LongArray longs(int seed, int... shape) {
        LongArray array = LongArray.allocate(shape);
        array.copyFrom(0,
                Arrays.stream(values(seed, array.length()))
                        .mapToLong(value -> value * 1_000_000_007L)
                        .toArray());
        return array;
    }

    static FloatArray floats(int seed, int... shape) {
        FloatArray array = FloatArray.allocate(shape);
        int[] values = values(seed, array.length());
        float[] narrow = new float[values.length];
        for (int i = 0; i < values.length; i++) {
            narrow[i] = (float) fraction(values[i]);
        }
        array.copyFrom(0, narrow);
        return array;
    }

    static DoubleArray doubles(int seed, int... shape) {
        DoubleArray array = DoubleArray.allocate(shape);
        array.copyFrom(
                0, Arrays.stream(values(seed, array.length())).mapToDouble(Inputs::fraction).toArray());
        return array;
    }
}
