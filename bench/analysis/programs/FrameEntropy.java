import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import situ.ByteArray;

/** Imaging: the frame with the most information, through a class that wraps the film. */
public class FrameEntropy {
    static class Film {
        private final ByteArray pixels;

        Film(Path file) {
            pixels = ByteArray.open(file);
        }

        int[] histogram(int frame) {
            int[] bins = new int[256];
            for (int y = 0; y < pixels.dim(1); y++) {
                for (int x = 0; x < pixels.dim(2); x++) {
                    bins[Byte.toUnsignedInt(pixels.get(frame, y, x))]++;
                }
            }
            return bins;
        }

        double entropy(int frame) {
            double bits = 0;
            for (int count : histogram(frame)) {
                double share = (double) count / (pixels.dim(1) * pixels.dim(2));
                bits -= count == 0 ? 0 : share * Math.log(share) / Math.log(2);
            }
            return bits;
        }
    }

    public static void main(String[] args) {
        Film film = new Film(Path.of(args[0], "film.npy"));
        List<Double> entropies = new ArrayList<>();
        for (int frame = 0; frame < film.pixels.dim(0); frame++) {
            entropies.add(film.entropy(frame));
        }
        double most = Collections.max(entropies);
        System.out.println("frame " + entropies.indexOf(most) + " has " + most + " bits a pixel");
    }
}
