import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.IntStream;
import situ.ShortArray;

/** Imaging: a film of a quarter the width, in which each pixel is the median of sixteen. */
public class Thumbnails {
    static short median(ShortArray film, int frame, int top, int left) {
        short[] block = new short[16];
        for (int i = 0; i < block.length; i++) {
            block[i] = film.get(frame, top + i / 4, left + i % 4);
        }
        Arrays.sort(block);
        return (short) ((block[7] + block[8]) / 2);
    }

    public static void main(String[] args) {
        ShortArray film = ShortArray.open(Path.of(args[0], "film.npy"));
        int frames = film.dim(0), height = film.dim(1) / 4, width = film.dim(2) / 4;
        try (ShortArray small =
                        ShortArray.create(Path.of(args[0], "out-thumbnails.npy"), frames, height, width)) {
            IntStream.range(0, frames).parallel().forEach(frame -> {
                for (int y = 0; y < height; y++) {
                    for (int x = 0; x < width; x++) {
                        small.set(frame, y, x, median(film, frame, 4 * y, 4 * x));
                    }
                }
            });
            long light = 0;
            for (int frame = 0; frame < frames; frame++) {
                for (int i = 0; i < height * width; i++) {
                    light += small.get(frame, i / width, i % width);
                }
            }
            System.out.println("mean brightness: " + (double) light / small.length());
        }
    }
}
