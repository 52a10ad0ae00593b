import java.nio.file.Path;
import java.util.Arrays;
import situ.FloatArray;
import situ.ShortArray;

/** Astronomy: one image from many exposures, without the cosmic rays, written to a new file. */
public class StackExposures {
    public static void main(String[] args) {
        ShortArray exposures = ShortArray.open(Path.of(args[0], "exposures.npy"));
        int height = exposures.dim(1), width = exposures.dim(2);
        long rejected = 0;
        try (FloatArray image = FloatArray.create(Path.of(args[0], "out-stack.npy"), height, width)) {
            for (int y = 0; y < height; y++) {
                float[] line = new float[width];
                for (int x = 0; x < width; x++) {
                    int[] counts = new int[exposures.dim(0)];
                    for (int i = 0; i < counts.length; i++) {
                        counts[i] = exposures.get(i, y, x);
                    }
                    Arrays.sort(counts);
                    int median = counts[counts.length / 2], kept = 0;
                    for (int count : counts) {
                        if (count <= median + 5 * Math.sqrt(median)) {
                            line[x] += count;
                            kept++;
                        }
                    }
                    line[x] /= kept;
                    rejected += counts.length - kept;
                }
                image.copyFrom((long) y * width, line);
            }
            System.out.println(
                    rejected + " rejected; " + image.get(0, 0) + " " + image.get(height - 1, width / 2));
        }
    }
}
