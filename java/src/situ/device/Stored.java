package situ.device;

/**
 * Unchecked access to the elements of resident arrays where they lie, for compiled code on a cpu. An address
 * is the device's, and an index counts elements of the width that is read or written.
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

    private static native byte readByte(long address, long index);

    private static native short readShort(long address, long index);

    private static native int readInt(long address, long index);

    private static native long readLong(long address, long index);

    private static native void writeByte(long address, long index, byte value);

    private static native void writeShort(long address, long index, short value);

    private static native void writeInt(long address, long index, int value);

    private static native void writeLong(long address, long index, long value);
}
