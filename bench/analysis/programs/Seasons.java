import java.nio.file.Path;
import java.util.Arrays;
import situ.FloatArray;

/** Climate: the warmest day of the year for each latitude, through a view by year and day. */
public class Seasons {
    public static void main(String[] args) {
        FloatArray temperature = FloatArray.open(Path.of(args[0], "temperature.npy"));
        int rows = temperature.dim(1), columns = temperature.dim(2);
        FloatArray byYear = temperature.reshape(-1, 365, rows, columns);
        int[] warmest = new int[rows];
        for (int y = 0; y < rows; y++) {
            double[] sums = new double[365];
            int[] counts = new int[365];
            for (int year = 0; year < byYear.dim(0); year++) {
                for (int day = 0; day < 365; day++) {
                    for (int x = 0; x < columns; x++) {
                        float value = byYear.get(year, day, y, x);
                        if (!Float.isNaN(value)) {
                            sums[day] += value;
                            counts[day]++;
                        }
                    }
                }
            }
            for (int day = 1; day < 365; day++) {
                if (sums[day] / counts[day] > sums[warmest[y]] / counts[warmest[y]]) {
                    warmest[y] = day;
                }
            }
        }
        System.out.println(Arrays.toString(warmest));
    }
}
