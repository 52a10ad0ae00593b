import java.util.Arrays;
import java.util.Random;
import situ.AnyOrder;
import situ.ByteArray;
import situ.IntArray;

/**
 * A nest for each path by which a DPU's kernel reaches memory. Each runs `n` iterations and gives a digest.
 */
final class Nests {
    static long map(Data d, int n) {
        for (int i = 0; i < n; i++) {
            d.intsOut.set(i, d.ints.get(i) * 3 + (int) d.longs.get(i));
        }
        return Arrays.hashCode(d.intsOut.toArray());
    }

    static long mapBytes(Data d, int n) {
        for (int i = 0; i < n; i++) {
            d.bytesOut.set(i, (byte) (d.bytes.get(i) + n));
        }
        return Arrays.hashCode(d.bytesOut.toArray());
    }

    static long stencilOfShorts(Data d, int n) {
        for (int i = 0; i < n; i++) {
            int left = i > 0 ? d.bytes.get(i - 1) : 7;
            d.shortsOut.set(i, (short) (left * d.bytes.get(i) + (i + 1 < n ? d.bytes.get(i + 1) : n)));
        }
        return Arrays.hashCode(d.shortsOut.toArray());
    }

    static long updateSomeBackwards(Data d, int n) {
        for (int i = n - 1; i >= 0; i--) {
            if (d.bytes.get(i) > -50) {
                d.bytesOut.set(i, (byte) (d.bytesOut.get(i) ^ i));
            }
        }
        return Arrays.hashCode(d.bytesOut.toArray());
    }

    static long fillBackwards(Data d, int n) {
        for (int i = n - 1; i >= 0; i--) {
            if (i < 2 || i == n - 3) {
                d.bytesOut.set(i, (byte) 1);
            } else if (d.bytes.get(i) > 0) {
                d.bytesOut.set(i, d.bytes.get(i - 2));
            } else {
                d.bytesOut.set(i, (byte) i);
            }
        }
        return Arrays.hashCode(d.bytesOut.toArray());
    }

    /** The branches leave some elements as they were. */
    static long fillMost(Data d, int n, int factor) {
        for (int i = 0; i < n; i++) {
            if (d.bytes.get(i) > 0) {
                d.intsOut.set(i, d.ints.get(i) / factor);
            } else if (d.ints.get(i) > 0) {
                d.intsOut.set(i, factor * d.bytes.get(i) + i % factor);
            }
        }
        return Arrays.hashCode(d.intsOut.toArray());
    }

    static long reduce(Data d, int n) {
        long sum = 5;
        int least = 0;
        long greatest = Long.MIN_VALUE;
        long lowest = 0;
        for (int i = 0; i < n; i++) {
            sum += d.longs.get(i);
            least = Math.min(least, d.ints.get(i));
            long mixed = d.longs.get(i) + d.ints.get(i);
            lowest = Math.min(Math.max(mixed, d.longs.get(i)), lowest);
            if (mixed > greatest) {
                greatest = mixed;
            }
        }
        return (sum * 31 + least) * 31 + greatest ^ lowest;
    }

    static long filterBytes(Data d, int n) {
        int count = 0;
        for (int i = 0; i < n; i++) {
            if (d.bytes.get(i) % 3 != 0) {
                d.bytesOut.set(count++, d.bytes.get(i));
            }
        }
        return Arrays.hashCode(d.bytesOut.toArray()) * 31L + count;
    }

    static long unique(Data d, int n) {
        int count = 0;
        for (int i = 0; i < n; i++) {
            if (i == 0 || d.longs.get(i) != d.longs.get(i - 1)) {
                d.longsOut.set(count++, d.longs.get(i));
            }
        }
        return Arrays.hashCode(d.longsOut.toArray()) * 31L + count;
    }

    static long uniqueByLast(Data d, int n) {
        int count = 0;
        long last = 0;
        for (int i = 0; i < n; i++) {
            if (last != d.longs.get(i)) {
                last = d.longs.get(i);
                d.shortsOut.set(count++, (short) (last + i));
            }
        }
        return (Arrays.hashCode(d.shortsOut.toArray()) * 31L + count) * 31 + last;
    }

    static long differences(Data d, int n) {
        int previous = n;
        for (int i = n - 1; i >= 0; i--) {
            d.longsOut.set(i, (long) (d.bytes.get(i) + 100) * (i % 2 == 0 ? previous >>> 15 : previous));
            previous = d.ints.get(i) ^ i;
        }
        return Arrays.hashCode(d.longsOut.toArray()) * 31L + previous;
    }

    /** Rows in a flat array, with or without gaps between them. */
    static long flatRows(Data d, int n, int width, int factor) {
        for (int row = 0; row < n / 7; row++) {
            for (int k = 0; k < width; k++) {
                d.bytesOut.set(row * 7 + k, (byte) (d.ints.get(row * 7 + k) * factor >> 20));
            }
        }
        return Arrays.hashCode(d.bytesOut.toArray());
    }

    static long scan(Data d, int n) {
        long sum = 1;
        for (int i = 0; i < n; i++) {
            d.longsOut.set(i, sum);
            sum += d.ints.get(i);
        }
        return Arrays.hashCode(d.longsOut.toArray()) + sum;
    }

    static long scanFromPrevious(Data d, int n) {
        for (int i = 1; i < n; i++) {
            d.intsOut.set(i, d.intsOut.get(i - 1) + d.bytes.get(i));
        }
        return Arrays.hashCode(d.intsOut.toArray());
    }

    static long narrowScanFromPrevious(Data d, int n) {
        for (int i = 1; i < n; i++) {
            d.bytesOut.set(i, (byte) (d.bytesOut.get(i - 1) / 2 + d.bytesOut.get(i)));
        }
        return Arrays.hashCode(d.bytesOut.toArray());
    }

    /** Copies for each tasklet, one copy under locks, and none. */
    static long histograms(Data d, int n) {
        int[] few = new int[19];
        long[] some = new long[1024];
        int[] many = new int[1 << 14];
        for (int i = 0; i < n; i++) {
            few[(d.ints.get(i) >>> 1) % 19]++;
            some[d.bytes.get(i) & 0x303] += d.longs.get(i);
            many[d.ints.get(i) & 0x3003] -= i;
        }
        return (Arrays.hashCode(few) * 31L + Arrays.hashCode(some)) * 31 + Arrays.hashCode(many);
    }

    /**
     * Small whole numbers add up exactly in any order. The routine that adds them is paged in under a lock.
     */
    @AnyOrder
    static long floatingHistograms(Data d, int n) {
        float[] few = new float[3];
        double[] some = new double[1024];
        for (int i = 0; i < n; i++) {
            few[i % 3] += 1;
            some[d.ints.get(i) & 0x201] += d.bytes.get(i);
        }
        return Arrays.hashCode(few) * 31L + Arrays.hashCode(some);
    }

    static long gather(Data d, int n) {
        char[] small = "gathered from a copy in WRAM, \uffff".toCharArray();
        int[] large = new Random(1).ints(1 << 14).toArray();
        for (int i = 0; i < n; i++) {
            d.intsOut.set(i,
                    small[d.ints.get(i) & 15] + small[30] + large[d.ints.get(i) >>> 18] + d.bytes.get(i / 3));
        }
        return Arrays.hashCode(d.intsOut.toArray());
    }

    static long strides(Data d, int n) {
        for (int i = 0; i < n / 3; i++) {
            d.shortsOut.set(3 * i + 2, (short) (d.shortsOut.get(3 * i) + d.ints.get(n - 1 - 2 * i)));
        }
        return Arrays.hashCode(d.shortsOut.toArray());
    }

    static long rows(Data d, int n) {
        for (int i = 0; i < n; i++) {
            int sum = 0;
            for (int k = Data.COLUMNS - 1; k > 0; k -= 2) {
                sum += d.byteGrid.get(i, k) * d.byteGrid.get(i, k - 1);
                if (sum > 9000) {
                    break;
                }
            }
            d.byteGrid.set(i, 3, (byte) sum);
        }
        return Arrays.hashCode(d.byteGrid.toArray());
    }

    /** All tasklets write bytes of the same rows. */
    static long columns(Data d, int n) {
        for (int k = 0; k < Data.COLUMNS; k++) {
            for (int i = 0; i < Math.min(n, 50); i++) {
                d.byteGrid.set(i, k, (byte) (d.byteGrid.get(i, k) + i * k));
            }
        }
        return Arrays.hashCode(d.byteGrid.toArray());
    }

    /** Rows that are longer than any tile, so that the inner loops run in strips. */
    static long longRows(Data d, int n) {
        try (IntArray sums = IntArray.allocate(17, 1021); ByteArray marks = ByteArray.allocate(17, 2999)) {
            for (int row = 0; row < 17; row++) {
                for (int i = row; i < Math.min(n, 1021); i++) {
                    sums.set(row, i, d.ints.get(i) + row);
                }
                for (int i = 0; i < 2999; i++) {
                    marks.set(row, i, (byte) (sums.get(row, i / 3) + i));
                }
            }
            return Arrays.hashCode(sums.toArray()) * 31L + Arrays.hashCode(marks.toArray());
        }
    }

    /** Rows of a sparse matrix, some of them empty. The starts change, and at last are not in order. */
    static long compressedRows(Data d, int n) {
        int[] values = new Random(n).ints(n / 2 + 1, 0, n + 1).map(start -> start / 5 * 5).sorted().toArray();
        try (IntArray starts = IntArray.copyOf(values)) {
            long digest = sumRows(d, starts);
            starts.set(values.length - 1, n);
            digest = digest * 31 + sumRows(d, starts);
            starts.set(values.length / 2, 0);
            return digest * 31 + sumRows(d, starts);
        }
    }

    private static long sumRows(Data d, IntArray starts) {
        for (int row = 0; row < starts.dim(0) - 1; row++) {
            long sum = row;
            for (int k = starts.get(row); k < starts.get(row + 1); k++) {
                sum += d.bytes.get(k) * d.longs.get(k);
            }
            d.longsOut.set(row, sum);
        }
        return Arrays.hashCode(d.longsOut.toArray());
    }

    static long openLoop(Data d, int n) {
        for (int i = 0; i < n; i++) {
            int k = i;
            while (k < n - 1 && d.bytes.get(k) > 0) {
                k++;
            }
            d.bytesOut.set(i, (byte) (k - i));
        }
        return Arrays.hashCode(d.bytesOut.toArray());
    }

    static long floatingPoint(Data d, int n) {
        for (int i = 0; i < n; i++) {
            double value = d.doublesOut.get(i);
            d.doublesOut.set(i, value < 0.5 ? Math.sqrt(value) / d.bytes.get(i) : (float) value % 0.3f);
        }
        return Arrays.hashCode(d.doublesOut.toArray());
    }

    static long failMidway(Data d, int n) {
        int[] table = new int[250];
        try {
            for (int i = 0; i < n; i++) {
                d.shortsOut.set(i, (short) (i + table[d.bytes.get(i) + 128]));
            }
        } catch (ArrayIndexOutOfBoundsException e) {
            return Arrays.hashCode(d.shortsOut.toArray()) * 31L + e.getMessage().hashCode();
        }
        return Arrays.hashCode(d.shortsOut.toArray());
    }

    /** Operands of every size and sign, since each has a way of its own. */
    static long quotients(Data d, int n, int divisor) {
        for (int i = 0; i < n; i++) {
            int narrow = d.ints.get(i) >> i;
            long wide = ((long) d.ints.get(i) << 32 ^ d.longs.get(i)) >> i;
            wide = i == 3 ? Long.MIN_VALUE : wide;
            d.intsOut.set(i, narrow / divisor + narrow % divisor * 5 + (wide % 3 == 0 ? 1 : 0));
            d.longsOut.set(i, wide % divisor ^ wide / divisor ^ Math.abs(wide) ^ wide * d.bytes.get(i));
        }
        return Arrays.hashCode(d.intsOut.toArray()) + Arrays.hashCode(d.longsOut.toArray());
    }

    /** More divisors than get kernels of their own. */
    static long manyQuotients(Data d, int n) {
        int[] divisors = {3, 1, -1, 10, 8191, 8193, 65535, Integer.MAX_VALUE, -7, 64, 70_000};
        return Arrays.stream(divisors)
                .mapToLong(each -> quotients(d, n, each))
                .reduce(0, (a, b) -> a * 31 + b);
    }
}
