package situ.device;

/**
 * Unchecked access to the elements of resident arrays where they lie. An address is the device's, and an
 * index counts elements of the width that is read or written. For a cpu, the compiler puts a plain load or
 * store in place of each private method.
 */
final class Stored {
    private Stored() {}

    /** The element's bits, of which the caller keeps its own bytes. */
    static long read(long address, long index, int bytes) {
        return switch (bytes) {
            case Byte.BYTES -> readByte(address, index);
            case Short.BYTES -> readShort(address, index);
            case Integer.BYTES -> readInt(address, index);
            default -> readLong(address, index);
        };
    }

    /** An element of that many bytes, which may be big-endian, extended with zeros. */
    static long readConverted(long address, long index, int bytes, boolean isSwapped) {
        long bits = read(address, index, bytes);
        int unused = Long.SIZE - Byte.SIZE * bytes;
        return (isSwapped ? Long.reverseBytes(bits) : bits << unused) >>> unused;
    }

    static void write(long address, long index, int bytes, long bits) {
        switch (bytes) {
            case Byte.BYTES -> writeByte(address, index, (byte) bits);
            case Short.BYTES -> writeShort(address, index, (short) bits);
            case Integer.BYTES -> writeInt(address, index, (int) bits);
            default -> writeLong(address, index, bits);
        }
    }

    /** These two are neither moved nor left out. */
    static native long readLongInOrder(long address, long index);

    static native void writeLongInOrder(long address, long index, long value);

    private static byte readByte(long address, long index) {
        return (byte) Vm.peek(address + index * Byte.BYTES, Byte.BYTES);
    }

    private static short readShort(long address, long index) {
        return (short) Vm.peek(address + index * Short.BYTES, Short.BYTES);
    }

    private static int readInt(long address, long index) {
        return (int) Vm.peek(address + index * Integer.BYTES, Integer.BYTES);
    }

    private static long readLong(long address, long index) {
        return Vm.peek(address + index * Long.BYTES, Long.BYTES);
    }

    private static void writeByte(long address, long index, byte value) {
        Vm.poke(address + index * Byte.BYTES, Byte.BYTES, value);
    }

    private static void writeShort(long address, long index, short value) {
        Vm.poke(address + index * Short.BYTES, Short.BYTES, value);
    }

    private static void writeInt(long address, long index, int value) {
        Vm.poke(address + index * Integer.BYTES, Integer.BYTES, value);
    }

    private static void writeLong(long address, long index, long value) {
        Vm.poke(address + index * Long.BYTES, Long.BYTES, value);
    }
}
