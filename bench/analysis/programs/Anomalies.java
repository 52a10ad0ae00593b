import java.nio.file.Path;
import situ.FloatArray;

/** Climate: each day's departure from a slowly moving average, written to a new file. */
public class Anomalies {
    public static void main(String[] args) {
        try (FloatArray in = FloatArray.open(Path.of(args[0], "temperature.npy"));
                FloatArray out = FloatArray.create(Path.of(args[0], "out-anomalies.npy"), in.shape())) {
            int cells = in.dim(1) * in.dim(2);
            float[] map = new float[cells];
            float[] average = new float[cells];
            double squares = 0;
            for (int day = 0; day < in.dim(0); day++) {
                in.copyTo((long) day * cells, map);
                for (int cell = 0; cell < cells; cell++) {
                    float value = Float.isNaN(map[cell]) ? average[cell] : map[cell];
                    average[cell] += (value - average[cell]) / Math.min(day + 1, 30);
                    map[cell] = value - average[cell];
                    squares += map[cell] * map[cell];
                }
                out.copyFrom((long) day * cells, map);
            }
            System.out.println("root mean square: " + Math.sqrt(squares / in.length()));
            System.out.println("samples: " + out.get(100, 10, 20) + " " + out.get(in.dim(0) - 1, 50, 7));
        }
    }
}
