import java.io.ByteArrayOutputStream;
import java.nio.file.Path;
import java.util.Arrays;
import situ.ByteArray;
import situ.ShortArray;

/** A wavelet coder for a grey-scale image. */
final class ImgComp implements Program {
    private static final int HEIGHT = 1280;
    private static final int WIDTH = 1282;

    @Override
    public void prepare(Path folder) {
        Video.write(folder.resolve("image.npy"), 1, HEIGHT, WIDTH, 1);
        ShortArray.create(folder.resolve("rows.npy"), HEIGHT, WIDTH).close();
        ShortArray.create(folder.resolve("wavelets.npy"), HEIGHT, WIDTH).close();
    }

    @Override
    public int run(Path folder, Phases phases) {
        long[][] magnitudes = new long[2][2];
        int[] histogram = new int[256];
        ByteArrayOutputStream code = new ByteArrayOutputStream();
        try (ByteArray image = ByteArray.open(folder.resolve("image.npy"));
                ShortArray rows = ShortArray.open(folder.resolve("rows.npy"));
                ShortArray wavelets = ShortArray.open(folder.resolve("wavelets.npy"))) {
            phases.run("transform", () -> transform(image, rows, wavelets));
            phases.run("subbands", () -> measureSubbands(wavelets, magnitudes));
            int step = 1 + (int) (8 * magnitudes[1][1] / wavelets.length());
            phases.run("symbols", () -> countSymbols(wavelets, step, histogram));
            phases.run("coding", () -> encode(wavelets, step, commonest(histogram), code));
        }
        return Arrays.hashCode(code.toByteArray());
    }

    /** Haar's, along the rows and then the columns. Sums are at even places, and differences at odd ones. */
    private static void transform(ByteArray image, ShortArray rows, ShortArray wavelets) {
        for (int y = 0; y < HEIGHT; y++) {
            for (int x = 0; x < WIDTH; x += 2) {
                rows.set(y, x, (short) (Video.pixel(image, 0, y, x) + Video.pixel(image, 0, y, x + 1)));
                rows.set(y, x + 1, (short) (Video.pixel(image, 0, y, x) - Video.pixel(image, 0, y, x + 1)));
            }
        }
        for (int y = 0; y < HEIGHT; y += 2) {
            for (int x = 0; x < WIDTH; x++) {
                wavelets.set(y, x, (short) (rows.get(y, x) + rows.get(y + 1, x)));
                wavelets.set(y + 1, x, (short) (rows.get(y, x) - rows.get(y + 1, x)));
            }
        }
    }

    private static void measureSubbands(ShortArray wavelets, long[][] magnitudes) {
        for (int y = 0; y < HEIGHT; y++) {
            for (int x = 0; x < WIDTH; x++) {
                magnitudes[y & 1][x & 1] += Math.abs(wavelets.get(y, x));
            }
        }
    }

    private static void countSymbols(ShortArray wavelets, int step, int[] histogram) {
        for (int y = 0; y < HEIGHT; y++) {
            for (int x = 0; x < WIDTH; x++) {
                histogram[wavelets.get(y, x) / step & 0xff]++;
            }
        }
    }

    private static int commonest(int[] histogram) {
        int best = 0;
        for (int symbol = 1; symbol < histogram.length; symbol++) {
            best = histogram[symbol] > histogram[best] ? symbol : best;
        }
        return best;
    }

    /** Runs of the commonest symbol become their lengths. */
    private static void encode(ShortArray wavelets, int step, int common, ByteArrayOutputStream code) {
        int run = 0;
        for (int y = 0; y < HEIGHT; y++) {
            for (int x = 0; x < WIDTH; x++) {
                int symbol = wavelets.get(y, x) / step & 0xff;
                if (symbol != common || ++run == 255) {
                    code.write(run);
                    code.write(symbol);
                    run = 0;
                }
            }
        }
    }
}
