package programs;

import java.util.Arrays;

/** Loops that a DPU runs through windows on their arrays, with every overlap and around every edge. */
public class Tiles {
    int[] lengths = {0, 1, 2, 7, 15, 16, 17, 31, 32, 33, 63, 64, 65, 127, 128, 129, 257, 1021};
    int seed = 7;
    int touched;

    private int next() {
        seed = seed * 1103515245 + 12345;
        return seed >>> 8;
    }

    private int[] ints(int length) {
        int[] made = new int[length];
        for (int i = 0; i < length; i++) {
            made[i] = next() % 1000;
        }
        return made;
    }

    private static int hash(int[] values) {
        int sum = 0;
        for (int value : values) {
            sum = sum * 31 + value;
        }
        return sum;
    }

    private static void add(int[] to, int[] left, int[] right, int shift) {
        for (int i = 0; i < to.length - shift; i++) {
            to[i + shift] = left[i] + 3 * right[i + shift];
        }
    }

    public int[] everyOverlapOfThreeArrays() {
        int[] hashes = new int[lengths.length];
        for (int k = 0; k < lengths.length; k++) {
            int[][] arrays = {ints(lengths[k]), ints(lengths[k]), ints(lengths[k])};
            for (int choice = 0; choice < 27; choice++) {
                add(arrays[choice % 3], arrays[choice / 3 % 3], arrays[choice / 9], choice * 7 % 40);
            }
            hashes[k] = hash(arrays[0]) ^ hash(arrays[1]) * 3 ^ hash(arrays[2]) * 5;
        }
        return hashes;
    }

    public Object neighboursOfNarrowArraysAreUntouched() {
        int[] hashes = new int[lengths.length];
        for (int k = 0; k < lengths.length; k++) {
            byte[] bytes = new byte[lengths[k]];
            Tiles between = new Tiles();
            short[] shorts = new short[lengths[k]];
            long[] longs = new long[lengths[k]];
            for (int i = bytes.length - 1; i >= 0; i--) {
                bytes[i] = (byte) next();
                between.touched += bytes[i];
                shorts[bytes.length - 1 - i] = (short) (between.touched * 9);
                longs[i] = (long) seed << i;
            }
            hashes[k] = between.touched + Arrays.hashCode(bytes) + Arrays.hashCode(shorts)
                    + Arrays.hashCode(longs);
        }
        return hashes;
    }

    private static void count(int[] counts, int[] values) {
        for (int i = 0; i < values.length; i++) {
            counts[values[i] % counts.length]++;
        }
    }

    private static void gather(int[] to, int[] from) {
        for (int i = 0; i < to.length; i++) {
            to[i] = from[(to[i] + i) % from.length];
        }
    }

    public Object scatteredAccessesMeetAWindow() {
        int[] values = ints(300);
        int[] other = ints(70);
        count(other, values);
        count(values, values);
        gather(values, other);
        gather(values, values);
        return new int[][] {values, other};
    }

    private static void mix(int[] to, int[] from, byte[] bytes, short[] shorts, long[] longs, char[] chars) {
        for (int i = 0; i < to.length; i++) {
            to[i] += from[i] + bytes[i] + shorts[i] + (int) longs[i] + chars[i];
        }
    }

    public Object everyWindowAtOnce() {
        int[] to = ints(lengths[15]);
        long[] longs = new long[to.length];
        char[] chars = new char[to.length];
        for (int i = 0; i < to.length; i++) {
            longs[i] = next();
            chars[i] = (char) next();
        }
        mix(to, ints(to.length), new byte[to.length], new short[to.length], longs, chars);
        return to;
    }

    private static int sumBelow(Object holder, int[][] rows, int row, int count) {
        int sum = 0;
        for (int i = 0; i < count; i++) {
            if (holder instanceof Tiles tiles) {
                sum += tiles.lengths[i];
            }
            if (row < rows.length && rows[row] != null) {
                sum += rows[row][i];
            }
        }
        return sum;
    }

    public int[] guardedLoadsDoNoHarm() {
        int[][] rows = {ints(5), null};
        Object[] holders = {null, this, new long[] {-1, -1}, Long.valueOf(-1)};
        int[] sums = new int[16];
        for (int i = 0; i < sums.length; i++) {
            sums[i] = sumBelow(holders[i % 4], rows, i / 4 == 3 ? Integer.MAX_VALUE / 5 : i / 4, lengths[2]);
        }
        return sums;
    }

    public Object inPlace() {
        int[] values = ints(lengths[16]);
        for (int i = 0, j = values.length - 1; i < j; i++, j--) {
            int kept = values[i];
            values[i] = values[j];
            values[j] = kept;
        }
        int kept = 0;
        for (int i = 1; i < values.length - 1; i++) {
            if (values[i - 1] < values[i + 1]) {
                values[kept++] = values[i];
            }
        }
        for (int i = 1; i < kept; i++) {
            int value = values[i];
            int j = i;
            for (; j > 0 && values[j - 1] > value; j--) {
                values[j] = values[j - 1];
            }
            values[j] = value;
        }
        return values;
    }

    public Object rowsThatRepeat() {
        int[] twice = ints(lengths[9]);
        int[][] rows = {ints(3), twice, ints(70), twice, ints(1), twice, twice, ints(5)};
        for (int i = 1; i < rows.length; i++) {
            for (int j = 0; j < rows[i].length; j++) {
                rows[i][j] += rows[i - 1][j % rows[i - 1].length] + twice[i];
            }
        }
        return rows;
    }

    private static void divide(int[] to, int[] by, int count) {
        for (int i = 0; i < count; i++) {
            to[i] = 5000 / by[i];
            if (to[i] == 5000) {
                throw new IllegalStateException("after " + hash(to));
            }
        }
    }

    public Object storesBeforeAnExceptionStay() {
        Object[] outcomes = new Object[6];
        for (int fault = 0; fault < 3; fault++) {
            int[] by = new int[100];
            Arrays.fill(by, lengths[3]);
            by[45] = fault;
            int[] to = new int[75];
            try {
                divide(to, by, by.length);
            } catch (RuntimeException failure) {
                outcomes[fault] = failure.getMessage();
            }
            outcomes[3 + fault] = to;
        }
        return outcomes;
    }

    public Object constantsArriveInMidLoop() {
        int[] values = ints(lengths[12]);
        for (int i = 0; i < values.length; i++) {
            values[i] += (i < 40 ? "made when it is first needed" : "and so is this, some time later")
                                 .charAt(i % 28);
        }
        return values;
    }
}
