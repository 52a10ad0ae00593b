import harness.Check;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import situ.ByteArray;
import situ.DoubleArray;
import situ.FloatArray;
import situ.IntArray;
import situ.LongArray;
import situ.ShortArray;
import situ.Situ;
import situ.SituException;

/** Allocated arrays hold what plain arrays would. */
public final class Elements {
    private Elements() {}

    public static void everyTypeKeepsItsExtremes() {
        byte[] bytes = {Byte.MIN_VALUE, -1, 0, Byte.MAX_VALUE, 5};
        short[] shorts = {Short.MIN_VALUE, -1, 0, Short.MAX_VALUE, 5};
        int[] ints = {Integer.MIN_VALUE, -1, 0, Integer.MAX_VALUE, 5};
        long[] longs = {Long.MIN_VALUE, -1, 0, Long.MAX_VALUE, 5};
        float[] floats = {Float.NaN, -0f, Float.MIN_VALUE, Float.NEGATIVE_INFINITY, 5};
        double[] doubles = {Double.NaN, -0d, Double.MIN_VALUE, Double.NEGATIVE_INFINITY, 5};
        try (ByteArray b = ByteArray.copyOf(bytes); ShortArray s = ShortArray.copyOf(shorts);
                IntArray i = IntArray.copyOf(ints); LongArray l = LongArray.copyOf(longs);
                FloatArray f = FloatArray.copyOf(floats); DoubleArray d = DoubleArray.copyOf(doubles)) {
            for (int step = 0; step < 20; step++) {
                int to = step % 5;
                int from = (3 * step + 1) % 5;
                Check.equal(new Object[] {bytes[from], shorts[from], ints[from], longs[from], floats[from],
                                    doubles[from]},
                        new Object[] {b.get(from), s.get(from), i.get(from), l.get(from), f.get(from),
                                d.get(from)});
                b.set(to, bytes[to] = bytes[from]);
                s.set(to, shorts[to] = shorts[from]);
                i.set(to, ints[to] = ints[from]);
                l.set(to, longs[to] = longs[from]);
                f.set(to, floats[to] = floats[from]);
                d.set(to, doubles[to] = doubles[from]);
            }
            Check.equal(new Object[] {bytes, shorts, ints, longs, floats, doubles},
                    new Object[] {
                            b.toArray(), s.toArray(), i.toArray(), l.toArray(), f.toArray(), d.toArray()});
        }
    }

    public static void subscriptsAreRowMajor() {
        int[] values = IntStream.range(0, 210).toArray();
        try (IntArray two = IntArray.allocate(7, 30); IntArray three = IntArray.allocate(7, 2, 15);
                IntArray four = IntArray.allocate(7, 2, 3, 5)) {
            two.copyFrom(0, values);
            three.copyFrom(0, values);
            for (int value : values) {
                Check.equal(value, two.get(value / 30, value % 30));
                Check.equal(value, three.get(value / 30, value / 15 % 2, value % 15));
                four.set(value / 30, value / 15 % 2, value / 5 % 3, value % 5, value);
            }
            Check.equal(values, four.toArray());
            Check.equal(new Object[] {4, 3, 210L}, new Object[] {four.rank(), four.dim(2), four.length()});
        }
    }

    public static void emptyArraysAndScalars() {
        try (IntArray empty = IntArray.allocate(0, 3); IntArray scalar = IntArray.allocate()) {
            Check.equal(new int[0], empty.toArray());
            Check.fails(ArrayIndexOutOfBoundsException.class, () -> empty.get(0, 0), "length 0");
            scalar.set(0, 7);
            Check.equal(new int[] {7}, scalar.toArray());
        }
    }

    /** Bytes share their 8-byte words, and shards of odd sizes end inside one. */
    public static void randomTracesAgreeWithAPlainArray() {
        for (int length : new int[] {1, 3, 7, 1003, 40_001}) {
            try (ByteArray array = ByteArray.allocate(length)) {
                followTrace(array, new byte[length], new Random(length));
            }
        }
    }

    static void followTrace(ByteArray array, byte[] model, Random random) {
        for (int step = 0; step < 3000; step++) {
            int at = random.nextInt(model.length);
            byte[] run = new byte[random.nextInt(Math.min(model.length - at, step % 9 == 0 ? 9000 : 20) + 1)];
            switch (random.nextInt(24)) {
                case 0 -> {
                    random.nextBytes(run);
                    array.copyFrom(at, run);
                    System.arraycopy(run, 0, model, at, run.length);
                }
                case 1 -> {
                    array.copyTo(at, run);
                    Check.equal(Arrays.copyOfRange(model, at, at + run.length), run);
                }
                case 2 -> Situ.fence();
                case 3, 4, 5, 6, 7, 8, 9, 10, 11 -> array.set(at, model[at] = (byte) random.nextInt());
                default -> {
                    for (int i = at; i < at + run.length; i++) {
                        Check.that(model[i] == array.get(i));
                    }
                }
            }
        }
        Check.equal(model, array.toArray());
    }

    public static void threadsShareAnArray() {
        int length = 20_000;
        try (ShortArray array = ShortArray.allocate(length)) {
            for (int round = 0; round < 3; round++) {
                IntStream.range(0, length)
                        .parallel()
                        .map(i -> i * 7919 % length)
                        .forEach(i -> array.set(i, (short) (array.get(i) + i % 100)));
            }
            short[] found = array.toArray();
            Check.that(IntStream.range(0, length).allMatch(i -> found[i] == i % 100 * 3));
        }
    }

    public static void survivesCollectionsOnTheDevice() {
        int[] values = new Random(1).ints(5000).toArray();
        try (IntArray array = IntArray.copyOf(values)) {
            Check.equal(40, Check.device(0).call(() -> {
                int total = 0;
                for (int i = 0; i < 40; i++) {
                    total += new long[][] {new long[100_000]}.length;
                }
                return total;
            }));
            Check.equal(values, array.toArray());
        }
    }

    public static void badSubscriptsNameTheArray() {
        IntArray array = IntArray.allocate(3, 4);
        array.get(0, 0);
        array.get(0, 0);
        Check.fails(ArrayIndexOutOfBoundsException.class,
                () -> array.get(0, 4), "Index 4", "dimension 1", "IntArray[3, 4]");
        Check.fails(ArrayIndexOutOfBoundsException.class, () -> array.set(-1, 0, 1), "Index -1", "length 3");
        Check.fails(ArrayIndexOutOfBoundsException.class, () -> array.copyTo(10, new int[3]), "length 12");
        Check.fails(IllegalArgumentException.class, () -> array.get(1), "IntArray[3, 4] has rank 2");
        Check.fails(IndexOutOfBoundsException.class, () -> array.dim(2), "no dimension 2");
        array.close();
        array.close();
        Check.fails(IllegalStateException.class, () -> array.get(0, 0), "IntArray[3, 4] is closed");
        Check.fails(IllegalStateException.class, () -> array.set(0, 0, 1), "is closed");
        Check.fails(IllegalStateException.class, array::toArray, "is closed");
    }

    public static void cachedPagesHideNoBadSubscript() {
        try (IntArray line = IntArray.allocate(5000); IntArray square = IntArray.allocate(100, 100)) {
            IntStream.range(0, 10_000).forEach(i -> Check.equal(0, line.get(i / 2) + square.get(i / 100, 0)));
            for (long i : new long[] {5000, -1, 1L << 21, 1L << 32, Long.MIN_VALUE, Long.MIN_VALUE + 4999}) {
                Check.fails(ArrayIndexOutOfBoundsException.class, () -> line.get(i), "Index " + i);
            }
            Check.fails(IllegalArgumentException.class, () -> square.get(0), "rank 2");
        }
    }

    public static void badShapesAreRefused() {
        int most = Integer.MAX_VALUE;
        Check.fails(NegativeArraySizeException.class, () -> IntArray.allocate(2, -1), "[2, -1]");
        Check.fails(SituException.class, () -> IntArray.allocate(most, most, most), "2^62");
        Check.fails(SituException.class, () -> IntArray.allocate(new int[65]), "limit of 64");
        Check.fails(SituException.class, () -> LongArray.allocate(2, most, 8), "no --count would do");
    }
}
