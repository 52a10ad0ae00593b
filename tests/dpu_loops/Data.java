import java.util.Arrays;
import java.util.Random;
import situ.ByteArray;
import situ.DoubleArray;
import situ.IntArray;
import situ.LongArray;
import situ.ShortArray;

/** Seeded arrays of one length. Outputs start with noise too, so that a stray or a lost write shows. */
final class Data implements AutoCloseable {
    static final int COLUMNS = 11;

    final int length;
    final IntArray ints;
    final LongArray longs;
    final ByteArray bytes;
    final ByteArray byteGrid;
    final IntArray intsOut;
    final LongArray longsOut;
    final ByteArray bytesOut;
    final ShortArray shortsOut;
    final DoubleArray doublesOut;

    private final Random random;

    Data(int length) {
        this.length = length;
        random = new Random(length);
        ints = IntArray.copyOf(random.ints(length).toArray());
        longs = LongArray.copyOf(random.longs(length, -3, 3).map(value -> value * 0x7654321fedcL).toArray());
        bytes = ByteArray.copyOf(noise(length));
        byteGrid = ByteArray.allocate(length, COLUMNS);
        byteGrid.copyFrom(0, noise(length * COLUMNS));
        intsOut = IntArray.copyOf(random.ints(length).toArray());
        longsOut = LongArray.copyOf(random.longs(length).toArray());
        bytesOut = ByteArray.copyOf(noise(length));
        short[] shorts = new short[length];
        Arrays.fill(shorts, (short) 0x5aa5);
        shortsOut = ShortArray.copyOf(shorts);
        doublesOut = DoubleArray.copyOf(random.doubles(length).toArray());
    }

    private byte[] noise(int count) {
        byte[] noise = new byte[count];
        random.nextBytes(noise);
        return noise;
    }

    @Override
    public void close() {
        ints.close();
        longs.close();
        bytes.close();
        byteGrid.close();
        intsOut.close();
        longsOut.close();
        bytesOut.close();
        shortsOut.close();
        doublesOut.close();
    }
}
