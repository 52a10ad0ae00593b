import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import situ.ByteArray;
import situ.FloatArray;

/** Machine learning: the vote of a query's fifteen nearest rows, for two metrics behind one interface. */
public class Neighbours {
    interface Metric {
        double between(float[] a, float[] b);
    }

    record Neighbour(int row, byte label, double distance) {}

    public static void main(String[] args) {
        FloatArray features = FloatArray.open(Path.of(args[0], "features.npy"));
        ByteArray labels = ByteArray.open(Path.of(args[0], "labels.npy"));
        float[] query = new float[features.dim(1)];
        features.copyTo(0, query);
        Metric manhattan =
                (a, b) -> IntStream.range(0, a.length).mapToDouble(i -> Math.abs(a[i] - b[i])).sum();
        Metric chebyshev = (a, b) -> {
            double most = 0;
            for (int i = 0; i < a.length; i++) {
                most = Math.max(most, Math.abs(a[i] - b[i]));
            }
            return most;
        };
        for (Metric metric : List.of(manhattan, chebyshev)) {
            PriorityQueue<Neighbour> nearest =
                    new PriorityQueue<>(Comparator.comparingDouble(Neighbour::distance).reversed());
            for (int row = 1; row < features.dim(0); row++) {
                float[] other = new float[query.length];
                features.copyTo((long) row * other.length, other);
                nearest.offer(new Neighbour(row, labels.get(row), metric.between(query, other)));
                if (nearest.size() > 15) {
                    nearest.poll();
                }
            }
            Map<Byte, Long> votes =
                    nearest.stream().collect(Collectors.groupingBy(Neighbour::label, Collectors.counting()));
            System.out.println(votes + " within " + nearest.peek());
        }
    }
}
