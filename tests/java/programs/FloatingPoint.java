package programs;

/** Floats and doubles, bit for bit. Java leaves only the bits of a NaN open. */
public class FloatingPoint {
    double[] doubles = {Double.NaN, Double.NEGATIVE_INFINITY, -Double.MAX_VALUE, -0x1p63, -2.5,
            -Double.MIN_VALUE, -0.0, 0.0, Double.MIN_VALUE, 0x0.fffffffffffffp-1022, Double.MIN_NORMAL,
            0x1p-149, 0.1, 1, 1 + 0x1p-52, 3, 0x1p31, 0x1p63, 1e300, Double.POSITIVE_INFINITY};
    float[] floats = {Float.NaN, Float.NEGATIVE_INFINITY, -0x1p31f, -2.5f, -Float.MIN_VALUE, -0.0f, 0.0f,
            Float.MIN_VALUE, 0x0.fffffep-126f, Float.MIN_NORMAL, 0.1f, 1, 1 + 0x1p-23f, 3, 0x1p31f, 0x1p63f,
            Float.MAX_VALUE, Float.POSITIVE_INFINITY};
    long[] longs = {Long.MIN_VALUE, -1, 0, (1 << 24) + 1, (1 << 24) + 3, Integer.MAX_VALUE, (1L << 53) + 1,
            (1L << 60) + (1L << 36) + 1, Long.MAX_VALUE};

    public Object doubleOperators() {
        double[][] results = new double[doubles.length * doubles.length][];
        int next = 0;
        for (double a : doubles) {
            for (double b : doubles) {
                results[next++] = new double[] {a + b, a - b, a * b, a / b, a % b, -a, a * b + a,
                        Math.min(a, b), Math.max(a, b),
                        (a < b ? 1 : 0) + (a <= b ? 2 : 0) + (a == b ? 4 : 0) + (a > b ? 8 : 0)
                                + (a >= b ? 16 : 0),
                        Double.compare(a, b)};
            }
        }
        return results;
    }

    public Object floatOperators() {
        float[][] results = new float[floats.length * floats.length][];
        int next = 0;
        for (float a : floats) {
            for (float b : floats) {
                results[next++] = new float[] {a + b, a - b, a * b, a / b, a % b, -a, a * b + a,
                        Math.min(a, b), Math.max(a, b),
                        (a < b ? 1 : 0) + (a <= b ? 2 : 0) + (a != b ? 4 : 0) + (a > b ? 8 : 0)
                                + (a >= b ? 16 : 0),
                        Float.compare(a, b)};
            }
        }
        return results;
    }

    public Object conversions() {
        long[][] results = new long[doubles.length][];
        for (int i = 0; i < doubles.length; i++) {
            double d = doubles[i];
            float f = floats[i % floats.length];
            long n = longs[i % longs.length];
            results[i] = new long[] {(long) d, (int) d, (char) d, (long) f, (int) f, (byte) f,
                    Float.floatToIntBits((float) d), Double.doubleToLongBits(f), Float.floatToIntBits(n),
                    Float.floatToIntBits((int) n), Double.doubleToLongBits(n),
                    Double.doubleToLongBits((int) n)};
        }
        return results;
    }

    public Object rounding() {
        double[][] results = new double[doubles.length][];
        for (int i = 0; i < doubles.length; i++) {
            double d = doubles[i];
            results[i] = new double[] {Math.sqrt(d), Math.abs(d), Math.floor(d), Math.ceil(d), Math.rint(d),
                    Math.round(d), Math.signum(d)};
        }
        return results;
    }

    public Object strictFunctions() {
        double x = doubles[12];
        return new double[] {
                StrictMath.exp(x), StrictMath.pow(x, 2.5), StrictMath.log(x), StrictMath.sin(x * 100)};
    }

    public double sumKeepsItsOrder() {
        double sum = 0;
        for (int i = 1; i < 500; i++) {
            sum += (i % 3 == 0 ? 1e15 : doubles[12]) / (i % 2 == 0 ? i : -i);
        }
        return sum;
    }
}
