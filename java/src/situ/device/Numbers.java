package situ.device;

/**
 * Substitutes for floating point. The compiler has its own code for the conversions between bits and
 * numbers.
 */
final class Numbers {
    private Numbers() {}

    static final class OfFloat {
        static int floatToRawIntBits(float value) {
            return (int) Vm.load(new float[] {value}, Vm.ELEMENTS, Float.BYTES);
        }

        static float intBitsToFloat(int bits) {
            float[] cell = new float[1];
            Vm.store(cell, Vm.ELEMENTS, Float.BYTES, bits);
            return cell[0];
        }
    }

    static final class OfDouble {
        static long doubleToRawLongBits(double value) {
            return Vm.load(new double[] {value}, Vm.ELEMENTS, Double.BYTES);
        }

        static double longBitsToDouble(long bits) {
            double[] cell = new double[1];
            Vm.store(cell, Vm.ELEMENTS, Double.BYTES, bits);
            return cell[0];
        }
    }

    static final class OfMath {
        /** Only where Math is not strict. HotSpot too squares by multiplying. */
        static double pow(double base, double exponent) {
            return exponent == 2 ? base * base : Host.pow(base, exponent);
        }

        /**
         * The product is exact as a double. A sum that is not is given an odd last bit, so that it cannot
         * seem to lie halfway between two floats.
         */
        static float fma(float left, float right, float addend) {
            double product = (double) left * right;
            double sum = product + addend;
            double added = sum - product;
            double lost = (product - (sum - added)) + (addend - added);
            long bits = Double.doubleToRawLongBits(sum);
            long towardsZero = bits - ((bits ^ Double.doubleToRawLongBits(lost)) >>> (Long.SIZE - 1));
            return (float) (Math.abs(lost) > 0 ? Double.longBitsToDouble(towardsZero | 1) : sum);
        }
    }

    /** The JDK keeps one buffer for each thread. */
    static final class OfFloatingDecimal {
        static Object getBinaryToASCIIBuffer() {
            return OfDigitBuffer.construct();
        }
    }

    static final class OfFormattedFloatingDecimal {
        private static final int MAX_DIGITS = 20;

        static char[] getBuffer() {
            return new char[MAX_DIGITS];
        }
    }

    static final class OfDigitBuffer {
        static native Object construct();
    }
}
