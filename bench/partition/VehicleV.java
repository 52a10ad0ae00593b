import java.nio.file.Path;
import java.util.Arrays;
import situ.ByteArray;

/** Follows a vehicle with a Kalman filter, also while a bridge hides it, and classifies it by its outline. */
final class VehicleV implements Program {
    private static final int FRAMES = 45;
    private static final int HEIGHT = 512;
    private static final int WIDTH = 518;
    private static final int BRIDGE = 200;
    private static final int REACH = 64;
    private static final int EDGE = 60;

    @Override
    public void prepare(Path folder) {
        Video.write(folder.resolve("road.npy"), FRAMES, HEIGHT, WIDTH, 1);
        ByteArray.create(folder.resolve("edges.npy"), FRAMES, HEIGHT, WIDTH).close();
    }

    @Override
    public int run(Path folder, Phases phases) {
        double[] track = new double[FRAMES];
        int[] outline = new int[HEIGHT];
        try (ByteArray road = ByteArray.open(folder.resolve("road.npy"));
                ByteArray edges = ByteArray.open(folder.resolve("edges.npy"))) {
            phases.run("edges", () -> findEdges(road, edges));
            phases.run("tracking", () -> follow(edges, track));
            phases.run("outline", () -> project(edges, outline));
        }
        long height = Arrays.stream(outline).filter(count -> count > FRAMES).count();
        return Arrays.hashCode(track) + (height > 2 * Video.BOX ? "lorry" : "car").hashCode();
    }

    private static void findEdges(ByteArray road, ByteArray edges) {
        for (int t = 0; t < FRAMES; t++) {
            for (int y = 1; y < HEIGHT - 1; y++) {
                for (int x = 1; x < WIDTH - 1; x++) {
                    int across = Video.pixel(road, t, y, x + 1) - Video.pixel(road, t, y, x - 1);
                    int down = Video.pixel(road, t, y + 1, x) - Video.pixel(road, t, y - 1, x);
                    boolean isHidden = x >= BRIDGE && x < BRIDGE + 2 * Video.BOX;
                    edges.set(t, y, x,
                            (byte) (isHidden ? 0 : Math.min(255, Math.abs(across) + Math.abs(down))));
                }
            }
        }
    }

    /** The state is a position and a speed, and the three variances are their covariance matrix. */
    private static void follow(ByteArray edges, double[] track) {
        double position = Video.BOX / 2.0;
        double speed = 0;
        double[] variances = {100, 0, 100};
        for (int t = 0; t < FRAMES; t++) {
            position += speed;
            variances = new double[] {variances[0] + 2 * variances[1] + variances[2] + 1,
                    variances[1] + variances[2], variances[2] + 1};
            double error = locate(edges, t, (int) position) - position;
            if (!Double.isNaN(error)) {
                double gain = variances[0] / (variances[0] + 4);
                double speedGain = variances[1] / (variances[0] + 4);
                position += gain * error;
                speed += speedGain * error;
                variances = new double[] {(1 - gain) * variances[0], (1 - gain) * variances[1],
                        variances[2] - speedGain * variances[1]};
            }
            track[t] = position;
        }
    }

    /** The centre of the edges near the expected place; NaN if there are none. */
    private static double locate(ByteArray edges, int t, int expected) {
        long count = 0;
        long sum = 0;
        for (int y = 0; y < HEIGHT; y++) {
            for (int x = Math.max(0, expected - REACH); x < Math.min(WIDTH, expected + REACH); x++) {
                if (Video.pixel(edges, t, y, x) > EDGE) {
                    count++;
                    sum += x;
                }
            }
        }
        return (double) sum / count;
    }

    private static void project(ByteArray edges, int[] outline) {
        for (int t = 0; t < FRAMES; t++) {
            for (int y = 0; y < HEIGHT; y++) {
                for (int x = 0; x < WIDTH; x++) {
                    outline[y] += Video.pixel(edges, t, y, x) > EDGE ? 1 : 0;
                }
            }
        }
    }
}
