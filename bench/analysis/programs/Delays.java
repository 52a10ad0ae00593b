import java.nio.file.Path;
import java.util.Arrays;
import situ.IntArray;

/** Seismology: each station's delay behind the first, by cross-correlation of tapered envelopes. */
public class Delays {
    static double[] envelope(IntArray traces, int station) {
        int[] trace = new int[traces.dim(1)];
        traces.copyTo((long) station * trace.length, trace);
        double[] envelope = new double[trace.length / 10];
        for (int i = 0; i < 10 * envelope.length; i++) {
            envelope[i / 10] += Math.abs(trace[i]);
        }
        for (int i = 0; i < envelope.length; i++) {
            envelope[i] *= Math.sin(Math.PI * i / envelope.length);
        }
        return envelope;
    }

    public static void main(String[] args) {
        IntArray traces = IntArray.open(Path.of(args[0], "traces.npy"));
        double[] reference = envelope(traces, 0);
        int[] delays = new int[traces.dim(0)];
        for (int station = 1; station < delays.length; station++) {
            double[] other = envelope(traces, station);
            double best = Double.NEGATIVE_INFINITY;
            for (int lag = 0; lag < 100; lag++) {
                double correlation = 0;
                for (int i = 0; i + lag < other.length; i++) {
                    correlation += reference[i] * other[i + lag];
                }
                if (correlation > best) {
                    best = correlation;
                    delays[station] = 10 * lag;
                }
            }
        }
        System.out.println(Arrays.toString(Arrays.copyOf(delays, 12)) + " " + Arrays.hashCode(delays));
    }
}
