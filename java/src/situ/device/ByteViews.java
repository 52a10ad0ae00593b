package situ.device;

/** Substitutes for the views of byte arrays that JDK 21 and later build on variable handles. */
final class ByteViews {
    private ByteViews() {}

    private static int place(byte[] array, int offset, int bytes) {
        if (offset < 0 || offset > array.length - bytes) {
            throw new ArrayIndexOutOfBoundsException(
                    "Index " + offset + " out of bounds for length " + (array.length - bytes + 1));
        }
        return Vm.ELEMENTS + offset;
    }

    static final class OfLittleEndian {
        static void setInt(byte[] array, int offset, int value) {
            Vm.store(array, place(array, offset, Integer.BYTES), Integer.BYTES, value);
        }

        static void setLong(byte[] array, int offset, long value) {
            Vm.store(array, place(array, offset, Long.BYTES), Long.BYTES, value);
        }
    }

    static final class OfBigEndian {
        private static long get(byte[] array, int offset, int bytes) {
            return Long.reverseBytes(Vm.load(array, place(array, offset, bytes), bytes))
                    >>> Long.SIZE - Byte.SIZE * bytes;
        }

        private static void set(byte[] array, int offset, int bytes, long value) {
            Vm.store(array, place(array, offset, bytes), bytes,
                    Long.reverseBytes(value << Long.SIZE - Byte.SIZE * bytes));
        }

        static char getChar(byte[] array, int offset) {
            return (char) get(array, offset, Character.BYTES);
        }

        static void setChar(byte[] array, int offset, char value) {
            set(array, offset, Character.BYTES, value);
        }

        static short getShort(byte[] array, int offset) {
            return (short) get(array, offset, Short.BYTES);
        }

        static void setShort(byte[] array, int offset, short value) {
            set(array, offset, Short.BYTES, value);
        }

        static int getUnsignedShort(byte[] array, int offset) {
            return (int) get(array, offset, Short.BYTES);
        }

        static void setUnsignedShort(byte[] array, int offset, int value) {
            set(array, offset, Short.BYTES, value);
        }

        static int getInt(byte[] array, int offset) {
            return (int) get(array, offset, Integer.BYTES);
        }

        static void setInt(byte[] array, int offset, int value) {
            set(array, offset, Integer.BYTES, value);
        }

        static long getLong(byte[] array, int offset) {
            return get(array, offset, Long.BYTES);
        }

        static void setLong(byte[] array, int offset, long value) {
            set(array, offset, Long.BYTES, value);
        }

        static float getFloat(byte[] array, int offset) {
            return Float.intBitsToFloat((int) get(array, offset, Float.BYTES));
        }

        static void setFloat(byte[] array, int offset, float value) {
            set(array, offset, Float.BYTES, Float.floatToIntBits(value));
        }

        static double getDouble(byte[] array, int offset) {
            return Double.longBitsToDouble(get(array, offset, Double.BYTES));
        }

        static void setDouble(byte[] array, int offset, double value) {
            set(array, offset, Double.BYTES, Double.doubleToLongBits(value));
        }
    }
}
