import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import situ.FloatArray;

/** Climate: statistics of wet cells for each month, and the wettest day, from a folder of daily files. */
public class RainByMonth {
    public static void main(String[] args) throws IOException {
        List<Path> files;
        try (Stream<Path> listing = Files.list(Path.of(args[0], "rain"))) {
            files = listing.sorted().toList();
        }
        Map<String, DoubleSummaryStatistics> months = new TreeMap<>();
        String wettest = null;
        double most = 0;
        for (Path file : files) {
            String date = file.getFileName().toString().replace(".npy", "");
            DoubleSummaryStatistics month =
                    months.computeIfAbsent(date.substring(0, 7), key -> new DoubleSummaryStatistics());
            double total = 0;
            try (FloatArray rain = FloatArray.open(file)) {
                for (int y = 0; y < rain.dim(0); y++) {
                    for (int x = 0; x < rain.dim(1); x++) {
                        float millimetres = rain.get(y, x);
                        total += millimetres;
                        if (millimetres >= 1) {
                            month.accept(millimetres);
                        }
                    }
                }
            }
            if (total > most) {
                most = total;
                wettest = date;
            }
        }
        months.forEach(
                (name, month)
                        -> System.out.println(name + " " + month.getCount() + " " + month.getAverage()));
        System.out.println("wettest: " + wettest + " " + most);
    }
}
