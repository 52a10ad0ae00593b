import java.nio.file.Path;
import java.util.Arrays;
import situ.FloatArray;

/** Climate: the median and the 95th percentile of each grid cell's temperatures. */
public class CellPercentiles {
    public static void main(String[] args) {
        FloatArray temperature = FloatArray.open(Path.of(args[0], "temperature.npy"));
        int days = temperature.dim(0), rows = temperature.dim(1), columns = temperature.dim(2);
        float[][] median = new float[rows][columns];
        float[][] high = new float[rows][columns];
        float[] series = new float[days];
        for (int y = 0; y < rows; y++) {
            for (int x = 0; x < columns; x++) {
                int valid = 0;
                for (int day = 0; day < days; day++) {
                    float value = temperature.get(day, y, x);
                    if (!Float.isNaN(value)) {
                        series[valid++] = value;
                    }
                }
                Arrays.sort(series, 0, valid);
                median[y][x] = series[valid / 2];
                high[y][x] = series[(int) Math.round(0.95 * (valid - 1))];
            }
        }
        System.out.println("at the equator: " + median[rows / 2][0] + " and " + high[rows / 2][0]);
        System.out.println("maps: " + Arrays.deepHashCode(median) + " " + Arrays.deepHashCode(high));
    }
}
