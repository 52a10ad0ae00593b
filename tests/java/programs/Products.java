package programs;

/** Products of narrow values, and products and quotients with constants, which a DPU builds from pieces. */
public class Products {
    int[] ints = new int[160];

    public Products() {
        int[] edges = {0, 127, 255, 32767, 65535, 1 << 24, 1000000007, Integer.MAX_VALUE};
        int random = 1;
        for (int i = 0; i < ints.length; i++) {
            random ^= random << 13;
            random ^= random >>> 17;
            random ^= random << 5;
            int edge = edges[i / 8 % edges.length] + i % 4 - 1;
            ints[i] = i >= 64 ? random >> i % 24 : i % 8 < 4 ? edge : -edge;
        }
    }

    public Object narrowFactors() {
        int[][] results = new int[ints.length][];
        for (int i = 0; i < ints.length; i++) {
            int a = ints[i];
            int b = ints[i * 37 % ints.length];
            results[i] = new int[] {a * b, (byte) a * b, a * (b & 255), (byte) a * (byte) b,
                    (a & 255) * (byte) b, (short) a * (short) b, (char) a * (short) b, (char) a * (char) b,
                    (a >> 8) * (b >> 24), (a >>> 7) * (b & 1), ((a & 255) - 200) * (b % 129), (byte) (a * b),
                    ((a & 255) + 1) * (b >>> 24), (a < b ? -128 : 128) * (byte) b, (short) (a * a)};
        }
        return results;
    }

    public Object constantFactors() {
        long[][] results = new long[ints.length][];
        for (int i = 0; i < ints.length; i++) {
            int a = ints[i];
            long b = (long) a << 29 ^ i;
            results[i] = new long[] {a * 7, a * -7, a * 1000, a * 0x55555555, a * 0x9e3779b9, a * 0x7fffffff,
                    a * 0xc0000000, (byte) a * 171, (a & 255) * -21931, b * 10, b * -3, b * Long.MAX_VALUE};
        }
        return results;
    }

    public Object constantDivisors() {
        int[][] results = new int[ints.length][];
        for (int i = 0; i < ints.length; i++) {
            int a = ints[i];
            results[i] = new int[] {a / 3, a / -7, a % 7, a % -10, a / 641, a % 1000000007,
                    a / Integer.MAX_VALUE, (a >>> 1) / 14, (a & 255) / 3, (a & 255) / 1000, (byte) a % 5,
                    (char) a % 60000, Integer.divideUnsigned(a, 7), Integer.remainderUnsigned(a, 10),
                    Integer.divideUnsigned(a, -5), Integer.remainderUnsigned(a, Integer.MAX_VALUE)};
        }
        return results;
    }

    public Object multiples() {
        boolean[][] results = new boolean[3 * ints.length][];
        for (int i = 0; i < results.length; i++) {
            int a = i < ints.length ? ints[i] : ints[i % ints.length] / 53_844 * 53_844 + i / ints.length - 1;
            results[i] = new boolean[] {a % 3 == 0, a % 5 != 0, a % 6 == 0, a % -7 == 0, a % 12 != 0,
                    a % 641 == 0, a % 1282 == 0, a % 1000000007 == 0, a % Integer.MAX_VALUE == 0,
                    a % Integer.MIN_VALUE == 0};
        }
        return results;
    }
}
