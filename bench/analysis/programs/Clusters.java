import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import situ.FloatArray;

/** Machine learning: k-means, until the centres rest or five rounds are done. */
public class Clusters {
    static double distance(float[] point, double[] centre) {
        double sum = 0;
        for (int i = 0; i < point.length; i++) {
            sum += (point[i] - centre[i]) * (point[i] - centre[i]);
        }
        return sum;
    }

    public static void main(String[] args) {
        FloatArray points = FloatArray.open(Path.of(args[0], "features.npy"));
        int k = 6, size = points.dim(1), round = 0;
        Random random = new Random(7);
        double[][] centres = new double[k][], previous;
        Arrays.setAll(centres, c -> random.doubles(size, -1, 1).toArray());
        int[] members = new int[k];
        do {
            previous = centres;
            centres = new double[k][size];
            Arrays.fill(members, 0);
            float[] point = new float[size];
            for (int row = 0; row < points.dim(0); row++) {
                points.copyTo((long) row * size, point);
                int nearest = 0;
                for (int c = 1; c < k; c++) {
                    nearest = distance(point, previous[c]) < distance(point, previous[nearest]) ? c : nearest;
                }
                members[nearest]++;
                for (int i = 0; i < size; i++) {
                    centres[nearest][i] += (point[i] - centres[nearest][i]) / members[nearest];
                }
            }
        } while (++round < 5 && !Arrays.deepEquals(centres, previous));
        System.out.println(round + " rounds: " + Arrays.toString(members) + " " + centres[0][0]);
    }
}
