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
        /** HotSpot too squares by multiplying. */
        static double pow(double base, double exponent) {
            return exponent == 2 ? base * base : Host.pow(base, exponent);
        }
    }

    static final class OfStrictMath {
        private static final int FRACTION_BITS = 52;
        private static final long LEADING_BIT = 1L << FRACTION_BITS;

        /** One bit of the root in each round. A root is never halfway between two doubles. */
        static double sqrt(double value) {
            if (!(value > 0) || value == Double.POSITIVE_INFINITY) {
                return value < 0 ? (value - value) / 0.0 : value;
            }
            long bits = Double.doubleToRawLongBits(value);
            int exponent = Math.max((int) (bits >> FRACTION_BITS), 1) - Double.MAX_EXPONENT;
            long rest = bits < LEADING_BIT ? bits : bits & (LEADING_BIT - 1) | LEADING_BIT;
            while (rest < LEADING_BIT || (exponent & 1) != 0) {
                rest <<= 1;
                exponent--;
            }
            long twiceRoot = 0;
            for (long bit = LEADING_BIT << 1; bit != 0; bit >>= 1) {
                rest <<= 1;
                if (twiceRoot + bit <= rest) {
                    rest -= twiceRoot + bit;
                    twiceRoot += bit << 1;
                }
            }
            long rounded = (twiceRoot + 2) >> 2;
            return Double.longBitsToDouble(
                    ((long) (exponent / 2 + Double.MAX_EXPONENT - 1) << FRACTION_BITS) + rounded);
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
