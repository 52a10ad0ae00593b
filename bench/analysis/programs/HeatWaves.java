import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import situ.FloatArray;

/** Climate: each run of at least four hot days in a grid cell. */
public class HeatWaves {
    record Wave(int row, int column, int firstDay, int days, double peak) {}

    public static void main(String[] args) {
        List<Wave> waves = new ArrayList<>();
        try (FloatArray temperature = FloatArray.open(Path.of(args[0], "temperature.npy"))) {
            for (int y = 0; y < temperature.dim(1); y++) {
                for (int x = 0; x < temperature.dim(2); x++) {
                    int day = 0;
                    while (day < temperature.dim(0)) {
                        int first = day;
                        double peak = 0;
                        while (day < temperature.dim(0) && temperature.get(day, y, x) > 34) {
                            peak = Math.max(peak, temperature.get(day++, y, x));
                        }
                        if (day - first >= 4) {
                            waves.add(new Wave(y, x, first, day - first, peak));
                        }
                        day++;
                    }
                }
            }
        }
        waves.sort(Comparator.comparingInt(Wave::days).thenComparingDouble(Wave::peak).reversed());
        System.out.println(waves.size() + " heat waves");
        waves.stream().limit(5).forEach(System.out::println);
    }
}
