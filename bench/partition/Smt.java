import java.nio.file.Path;
import java.util.Arrays;
import java.util.zip.CRC32;
import situ.ByteArray;

/** Smooths a video in time, plans an even rate for it, and sends it. */
final class Smt implements Program {
    private static final int FRAMES = 130;
    private static final int SIDE = 256;
    private static final int BUFFERED_FRAMES = 12;

    @Override
    public void prepare(Path folder) {
        Video.write(folder.resolve("film.npy"), FRAMES, SIDE, SIDE, 1);
        ByteArray.create(folder.resolve("smooth.npy"), FRAMES, SIDE, SIDE).close();
    }

    @Override
    public int run(Path folder, Phases phases) {
        long[] sizes = new long[FRAMES];
        long[] rates = new long[FRAMES];
        CRC32 client = new CRC32();
        try (ByteArray film = ByteArray.open(folder.resolve("film.npy"));
                ByteArray smooth = ByteArray.open(folder.resolve("smooth.npy"))) {
            phases.run("smoothing", () -> smooth(film, smooth));
            phases.run("sizes", () -> estimateSizes(smooth, sizes));
            phases.run("schedule", () -> schedule(sizes, rates));
            phases.run("sending", () -> Video.send(smooth, client));
        }
        return Arrays.hashCode(rates) ^ (int) client.getValue();
    }

    private static void smooth(ByteArray film, ByteArray smooth) {
        for (int t = 1; t < FRAMES - 1; t++) {
            for (int y = 0; y < SIDE; y++) {
                for (int x = 0; x < SIDE; x++) {
                    int sum = Video.pixel(film, t - 1, y, x) + 2 * Video.pixel(film, t, y, x)
                            + Video.pixel(film, t + 1, y, x);
                    smooth.set(t, y, x, (byte) (sum / 4));
                }
            }
        }
    }

    /** The bits that each frame's differences from the one before would take. */
    private static void estimateSizes(ByteArray video, long[] sizes) {
        for (int t = 1; t < FRAMES; t++) {
            for (int y = 0; y < SIDE; y++) {
                for (int x = 0; x < SIDE; x++) {
                    int change = Math.abs(Video.pixel(video, t, y, x) - Video.pixel(video, t - 1, y, x));
                    sizes[t] += 1 + 2 * (Integer.SIZE - Integer.numberOfLeadingZeros(change));
                }
            }
        }
    }

    /** Each frame's bits are spread over the slots in which the client may buffer it. */
    private static void schedule(long[] sizes, long[] rates) {
        for (int t = 0; t < FRAMES; t++) {
            int first = Math.max(0, t - BUFFERED_FRAMES);
            for (int slot = first; slot <= t; slot++) {
                rates[slot] += sizes[t] / (t - first + 1);
            }
        }
    }
}
