package programs;

/** Arrays, and the aliasing that a copy of memory in a buffer could get wrong. */
public class ArrayAccess {
    static final class Holder {
        final int[] values;

        Holder(int[] values) {
            this.values = values;
        }
    }

    int one = 1;
    int two = 2;
    int[] values = {1, 2, 3, 4, 5, 6, 7, 8, 9};

    public Object rotation() {
        for (int i = 0; i + 2 < values.length; i++) {
            int a = values[i];
            int b = values[i + 1];
            int c = values[i + 2];
            values[i] = b;
            values[i + 1] = c;
            values[i + 2] = a;
        }
        return values;
    }

    public Object indexesEqualOnlyAtRunTime() {
        int i = one + one;
        values[i] = 10;
        values[two] += 5;
        int seen = values[i];
        values[i] ^= values[two];
        return new int[] {seen, values[two], values[i + 1]};
    }

    public Object oneArrayInTwoObjects() {
        Holder[] holders = {new Holder(values), new Holder(values), new Holder(values.clone())};
        Holder reader = holders[one - 1];
        Holder writer = holders[one];
        for (int i = 1; i < values.length; i++) {
            writer.values[i] = reader.values[i - 1] * 2 + reader.values[i];
        }
        return new int[][] {reader.values, holders[two].values};
    }

    public Object raggedRows() {
        int[][] rows = {values, null, new int[0], values, new int[two]};
        for (int[] row : rows) {
            for (int i = 0; row != null && i < row.length; i++) {
                row[i] += i + one;
            }
        }
        return rows;
    }

    public Object everyElementType() {
        int length = 11 * one;
        boolean[] booleans = new boolean[length];
        byte[] bytes = new byte[length];
        char[] chars = new char[length];
        short[] shorts = new short[length];
        long[] longs = new long[length];
        float[] floats = new float[length];
        double[] doubles = new double[length];
        for (int i = one; i < length; i += two) {
            booleans[i] = true;
            bytes[i] = (byte) (i * 50);
            chars[i] = (char) ('a' + i);
            shorts[i] = (short) (i * 9000);
            longs[i] = bytes[i] + ((long) shorts[i] << 33);
            floats[i] = chars[i] / 4f;
            doubles[i] = booleans[i - 1] ? 0 : floats[i];
        }
        return new Object[] {booleans, bytes, chars, shorts, longs, floats, doubles};
    }

    public Object severalDimensions() {
        long[][][] cube = new long[two][3][two];
        String[][][] partial = new String[two][one][];
        cube[1][2][one] = -1;
        partial[one][0] = new String[] {"leaf"};
        return new Object[] {cube, partial, new int[0][two], new byte[two][0][3]};
    }

    public long longerThanAnyBuffer() {
        int[] large = new int[5000 * one];
        for (int i = 0; i < large.length; i++) {
            large[i] = i * i + (i > 700 ? large[i - 700] : 0);
        }
        long sum = 0;
        for (int i = large.length - 1; i >= 0; i -= 3) {
            sum = sum * 3 + large[i] + large[(i * 31) % large.length];
        }
        return sum;
    }

    public Object overlappingCopies() {
        byte[] bytes = new byte[40];
        for (int i = 0; i < bytes.length; i++) {
            bytes[i] = (byte) i;
        }
        System.arraycopy(bytes, one, bytes, 4, 29);
        System.arraycopy(bytes, 11, bytes, two, 27);
        System.arraycopy(values, 0, values, one, 7);
        return new Object[] {bytes, values};
    }

    public Object storesBeforeAFailureRemain() {
        try {
            for (int i = 3; i < 20; i++) {
                values[i] = -i;
            }
        } catch (ArrayIndexOutOfBoundsException failure) {
            return new Object[] {failure.getMessage(), values};
        }
        return null;
    }

    public int negativeIndex() {
        return values[-one];
    }

    public Object negativeSize() {
        return new int[two][-one];
    }

    public void wrongStore() {
        Object[] strings = new String[two];
        strings[one] = two;
    }

    public void copyOutOfRange() {
        System.arraycopy(values, 5, values, 0, 5 * one);
    }
}
