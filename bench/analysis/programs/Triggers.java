import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import situ.IntArray;

/** Seismology: arrivals at each station, where the short-term energy exceeds the long-term one. */
public class Triggers {
    static class MovingMean {
        private final double[] ring;
        private double sum;
        private int count;

        MovingMean(int length) {
            ring = new double[length];
        }

        double add(double value) {
            int slot = count++ % ring.length;
            sum += value - ring[slot];
            ring[slot] = value;
            return sum / Math.min(count, ring.length);
        }
    }

    public static void main(String[] args) {
        IntArray traces = IntArray.open(Path.of(args[0], "traces.npy"));
        Map<String, List<Integer>> picks = new LinkedHashMap<>();
        for (int station = 0; station < traces.dim(0); station++) {
            MovingMean shortTerm = new MovingMean(50), longTerm = new MovingMean(2000);
            boolean triggered = false;
            for (int sample = 0; sample < traces.dim(1); sample++) {
                double counts = traces.get(station, sample);
                double ratio = shortTerm.add(counts * counts) / longTerm.add(counts * counts);
                if (!triggered && ratio > 5) {
                    picks.computeIfAbsent("ST" + station, name -> new ArrayList<>()).add(sample);
                }
                triggered = ratio > (triggered ? 1.5 : 5);
            }
        }
        System.out.println(
                picks.size() + " stations; ST7 " + picks.get("ST7") + "; hash " + picks.hashCode());
    }
}
