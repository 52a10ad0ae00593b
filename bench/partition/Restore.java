import java.nio.file.Path;
import java.util.Arrays;
import situ.FloatArray;

/** Sharpens a blurred image by an iteration of second order. */
final class Restore implements Program {
    private static final int N = 1718;
    private static final int ROUNDS = 24;

    @Override
    public void prepare(Path folder) {
        try (FloatArray blurred = FloatArray.create(folder.resolve("blurred.npy"), N, N)) {
            for (int y = 0; y < N; y++) {
                for (int x = 0; x < N; x++) {
                    blurred.set(y, x,
                            Math.abs(x % 200 - 100) + Math.abs(y % 90 - 45) + Program.noise(y, x, 0) / 64f);
                }
            }
        }
        FloatArray.create(folder.resolve("even.npy"), N, N).close();
        FloatArray.create(folder.resolve("odd.npy"), N, N).close();
    }

    @Override
    public int run(Path folder, Phases phases) {
        float[][] residuals = new float[ROUNDS][N];
        try (FloatArray blurred = FloatArray.open(folder.resolve("blurred.npy"));
                FloatArray even = FloatArray.open(folder.resolve("even.npy"));
                FloatArray odd = FloatArray.open(folder.resolve("odd.npy"))) {
            phases.run("start", () -> start(blurred, even, odd));
            for (int round = 0; round < ROUNDS; round++) {
                FloatArray latest = round % 2 == 0 ? even : odd;
                FloatArray older = round % 2 == 0 ? odd : even;
                float[] residual = residuals[round];
                phases.run("update", () -> update(blurred, latest, older));
                phases.run("residual", () -> measure(blurred, older, residual));
            }
        }
        return Arrays.deepHashCode(residuals);
    }

    private static float error(FloatArray blurred, FloatArray image, int y, int x) {
        float around = image.get(y - 1, x) + image.get(y + 1, x) + image.get(y, x - 1) + image.get(y, x + 1);
        return blurred.get(y, x) - 0.6f * image.get(y, x) - 0.1f * around;
    }

    private static void start(FloatArray blurred, FloatArray even, FloatArray odd) {
        for (int y = 0; y < N; y++) {
            for (int x = 0; x < N; x++) {
                even.set(y, x, blurred.get(y, x));
                odd.set(y, x, blurred.get(y, x));
            }
        }
    }

    private static void update(FloatArray blurred, FloatArray latest, FloatArray older) {
        for (int y = 1; y < N - 1; y++) {
            for (int x = 1; x < N - 1; x++) {
                float momentum = 0.15f * (latest.get(y, x) - older.get(y, x));
                older.set(y, x, latest.get(y, x) + error(blurred, latest, y, x) + momentum);
            }
        }
    }

    private static void measure(FloatArray blurred, FloatArray image, float[] residual) {
        for (int y = 1; y < N - 1; y++) {
            for (int x = 1; x < N - 1; x++) {
                residual[y] += Math.abs(error(blurred, image, y, x));
            }
        }
    }
}
