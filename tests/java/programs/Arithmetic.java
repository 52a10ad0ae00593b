package programs;

/** Every integer operator and conversion at the edges of its range. */
public class Arithmetic {
    int[] ints = {Integer.MIN_VALUE, Integer.MIN_VALUE + 1, -65536, -7, -1, 0, 1, 3, 255, 65535, 0x12345678,
            Integer.MAX_VALUE};
    long[] longs = {Long.MIN_VALUE, Long.MIN_VALUE + 1, -(1L << 32), Integer.MIN_VALUE, -7, -1, 0, 1, 3,
            0xffffffffL, 1L << 32, 0x123456789abcdefL, Long.MAX_VALUE};
    int[] distances = {0, 1, 5, 31, 32, 33, 63, 64, 65, -1, -32, Integer.MIN_VALUE};
    byte[] bytes = {-128, -56, -1, 0, 1, 127};

    public Object intOperators() {
        int[][] results = new int[ints.length * ints.length][];
        int next = 0;
        for (int a : ints) {
            for (int b : ints) {
                results[next++] = new int[] {a + b, a - b, a * b, b == 0 ? 0 : a / b, b == 0 ? 0 : a % b,
                        a & b, a | b, a ^ b, -a, ~a, a < b ? 1 : 0, a <= b ? 1 : 0, a == b ? 1 : 0,
                        Math.min(a, b), Math.max(a, b), Math.abs(a)};
            }
        }
        return results;
    }

    public Object longOperators() {
        long[][] results = new long[longs.length * longs.length][];
        int next = 0;
        for (long a : longs) {
            for (long b : longs) {
                results[next++] = new long[] {a + b, a - b, a * b, b == 0 ? 0 : a / b, b == 0 ? 0 : a % b,
                        a & b, a | b, a ^ b, -a, ~a, a < b ? 1 : 0, a >= b ? 1 : 0, a != b ? 1 : 0,
                        Math.min(a, b), Math.max(a, b), Math.abs(a)};
            }
        }
        return results;
    }

    public Object constantOperands() {
        long[][] results = new long[longs.length][];
        for (int i = 0; i < longs.length; i++) {
            long a = longs[i];
            int b = ints[i % ints.length];
            results[i] = new long[] {a / 2, a / -1, a / 10, a % 8, a % 1000003, a * 31,
                    a * 0x9e3779b97f4a7c15L, a + 0xffffffffL, b / 2, b / -1, b / 7, b % -1, b % 10, b * 31,
                    b * -65537, b / Integer.MIN_VALUE, (long) b * b};
        }
        return results;
    }

    public Object shifts() {
        long[][] results = new long[longs.length * distances.length][];
        int next = 0;
        for (long a : longs) {
            int b = (int) (a ^ a >>> 32);
            for (int n : distances) {
                results[next++] = new long[] {a << n, a >> n, a >>> n, b << n, b >> n, b >>> n,
                        Long.rotateLeft(a, n), Integer.rotateRight(b, n)};
            }
        }
        return results;
    }

    public Object constantShifts() {
        long[][] results = new long[longs.length][];
        for (int i = 0; i < longs.length; i++) {
            long a = longs[i];
            int b = (int) a;
            results[i] = new long[] {a << 31, a << 32, a << 63, a << 64, a << -1, a >> 31, a >> 32, a >> 63,
                    a >> 64, a >> -1, a >>> 31, a >>> 32, a >>> 63, a >>> 64, a >>> -1, b << 31, b << 32,
                    b >> 63, b >>> 64, b >>> -1};
        }
        return results;
    }

    public Object narrowingAndWidening() {
        long[][] results = new long[longs.length][];
        for (int i = 0; i < longs.length; i++) {
            long a = longs[i];
            byte b = bytes[i % bytes.length];
            char c = (char) a;
            c += (char) 60000;
            short s = (short) a;
            s >>>= 3;
            results[i] = new long[] {
                    (int) a, (short) a, (char) a, (byte) a, (b & 0xFF) - 200, (char) b, b >>> 4, c, s};
        }
        return results;
    }

    public Object bitCounts() {
        long[][] results = new long[longs.length][];
        for (int i = 0; i < longs.length; i++) {
            long a = longs[i];
            int b = (int) a;
            results[i] = new long[] {Long.bitCount(a), Long.numberOfLeadingZeros(a),
                    Long.numberOfTrailingZeros(a), Long.reverseBytes(a), Integer.bitCount(b),
                    Integer.numberOfLeadingZeros(b), Integer.numberOfTrailingZeros(b), Integer.reverse(b),
                    Integer.compareUnsigned(b, 5), Long.divideUnsigned(a, 7), Math.floorMod(b, 7),
                    Math.multiplyHigh(a, a)};
        }
        return results;
    }

    public int intDivisionByZero() {
        return ints[0] / distances[0];
    }

    public long longRemainderByZero() {
        return longs[0] % distances[0];
    }

    public int exactOverflow() {
        return Math.addExact(ints[0], -1);
    }
}
