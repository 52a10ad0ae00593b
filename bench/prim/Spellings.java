import situ.ByteArray;
import situ.IntArray;
import situ.LongArray;
import situ.ShortArray;

/** The same workloads written in other ways. Each gives the same result as its model, unless it says so. */
final class Spellings {
    static void addInWhileLoop(IntArray a, IntArray b, IntArray sum) {
        int i = 0;
        int length = a.dim(0);
        while (i != length) {
            sum.set(i, plus(b.get(i), a.get(i)));
            i += 1;
        }
    }

    private static int plus(int left, int right) {
        return left + right;
    }

    static void addBackwards(IntArray a, IntArray b, IntArray sum) {
        for (int i = a.dim(0) - 1; i >= 0; i--) {
            sum.set(i, a.get(i) + b.get(i));
        }
    }

    static void addInBranches(IntArray a, IntArray b, IntArray sum) {
        for (int i = 0; i < a.length(); i++) {
            int first = a.get(i);
            if (first == 0) {
                sum.set(i, b.get(i));
            } else {
                sum.set(i, first + b.get(i));
            }
        }
    }

    /** Another operator and type. */
    static void xorShorts(ShortArray a, ShortArray b, ShortArray result) {
        for (int i = 0; i < a.length(); i++) {
            result.set(i, (short) (a.get(i) ^ b.get(i)));
        }
    }

    static long sumWithLongIndex(LongArray values) {
        long sum = 0;
        long i = 0;
        while (i < values.length()) {
            sum = values.get(i++) + sum;
        }
        return sum;
    }

    /** Another operator. */
    static long greatest(LongArray values) {
        long greatest = Long.MIN_VALUE;
        for (int i = 0; i < values.length(); i++) {
            greatest = Math.max(greatest, values.get(i));
        }
        return greatest;
    }

    /** Another type, with a bin for each value. */
    static int[] countBytes(ByteArray pixels) {
        int[] counts = new int[256];
        for (int i = 0; i < pixels.length(); i++) {
            int bin = pixels.get(i) & 0xff;
            counts[bin] = counts[bin] + 1;
        }
        return counts;
    }

    static void multiplyInPlace(IntArray matrix, int[] x, IntArray y) {
        for (int row = 0; row < matrix.dim(0); row++) {
            y.set(row, 0);
            for (int column = 0; column < x.length; column++) {
                y.set(row, y.get(row) + x[column] * matrix.get(row, column));
            }
        }
    }

    static int selectWithHelper(LongArray values, LongArray odd) {
        int count = 0;
        for (int i = 0; i < values.length(); i++) {
            long value = values.get(i);
            if (isEven(value)) {
                continue;
            }
            odd.set(count, value);
            count = count + 1;
        }
        return count;
    }

    private static boolean isEven(long value) {
        return (value & 1) == 0;
    }

    static int uniqueFromSecond(LongArray values, LongArray unique) {
        unique.set(0, values.get(0));
        int count = 1;
        for (int i = 1; i < values.length(); i++) {
            if (values.get(i - 1) != values.get(i)) {
                unique.set(count++, values.get(i));
            }
        }
        return count;
    }

    static int uniqueByLast(LongArray values, LongArray unique) {
        int count = 0;
        long last = -1;
        for (int i = 0; i < values.length(); i++) {
            long value = values.get(i);
            if (value != last) {
                unique.set(count++, value);
                last = value;
            }
        }
        return count;
    }

    static void scanFromPrevious(LongArray values, LongArray sums) {
        sums.set(0, values.get(0));
        for (int i = 1; i < values.length(); i++) {
            sums.set(i, sums.get(i - 1) + values.get(i));
        }
    }

    static void searchByHalving(long[] keys, LongArray queries, IntArray places) {
        for (int i = 0; i < queries.length(); i++) {
            long key = queries.get(i);
            int low = 0;
            int high = keys.length;
            while (low < high) {
                int middle = (low + high) >>> 1;
                if (keys[middle] < key) {
                    low = middle + 1;
                } else {
                    high = middle;
                }
            }
            places.set(i, low < keys.length && keys[low] == key ? low : -1);
        }
    }
}
