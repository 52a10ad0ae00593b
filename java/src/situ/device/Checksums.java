package situ.device;

/** Substitutes for the checksums that the JDK takes from zlib. Their callers have checked the ranges. */
final class Checksums {
    private Checksums() {}

    static final class OfCrc32 {
        private static final int POLYNOMIAL = 0xedb88320;
        private static final int[] REMAINDERS = new int[1 << Byte.SIZE];

        static {
            for (int i = 0; i < REMAINDERS.length; i++) {
                int remainder = i;
                for (int bit = 0; bit < Byte.SIZE; bit++) {
                    remainder = remainder >>> 1 ^ -(remainder & 1) & POLYNOMIAL;
                }
                REMAINDERS[i] = remainder;
            }
        }

        static int update(int sum, int value) {
            return ~(REMAINDERS[(~sum ^ value) & 0xff] ^ ~sum >>> Byte.SIZE);
        }

        static int updateBytes0(int sum, byte[] bytes, int from, int count) {
            for (int i = from; i < from + count; i++) {
                sum = update(sum, bytes[i]);
            }
            return sum;
        }
    }

    static final class OfAdler32 {
        private static final int MODULUS = 65521;

        /** A DPU divides slowly, and the sum is below twice the modulus. */
        private static int add(int first, int second) {
            int sum = first + second;
            return sum < MODULUS ? sum : sum - MODULUS;
        }

        static int update(int sum, int value) {
            int low = add(sum & 0xffff, value & 0xff);
            return add(sum >>> Short.SIZE, low) << Short.SIZE | low;
        }

        static int updateBytes(int sum, byte[] bytes, int from, int count) {
            for (int i = from; i < from + count; i++) {
                sum = update(sum, bytes[i]);
            }
            return sum;
        }
    }
}
