import java.nio.file.Path;
import java.util.Arrays;
import situ.ShortArray;

/** Speech features by perceptual linear prediction. */
final class Feature implements Program {
    private static final int FRAMES = 5723;
    private static final int SAMPLES = 512;
    private static final int BANDS = 17;
    private static final int ORDER = 8;

    @Override
    public void prepare(Path folder) {
        try (ShortArray speech = ShortArray.create(folder.resolve("speech.npy"), FRAMES, SAMPLES)) {
            for (int f = 0; f < FRAMES; f++) {
                for (int s = 0; s < SAMPLES; s++) {
                    speech.set(f, s, (short) (s % (20 + f % 60) * 90 + 8 * Program.noise(f, s, 0)));
                }
            }
        }
        ShortArray.create(folder.resolve("windowed.npy"), FRAMES, SAMPLES).close();
    }

    @Override
    public int run(Path folder, Phases phases) {
        double[][] bands = new double[FRAMES][BANDS];
        double[][] predictors = new double[FRAMES][];
        try (ShortArray speech = ShortArray.open(folder.resolve("speech.npy"));
                ShortArray windowed = ShortArray.open(folder.resolve("windowed.npy"))) {
            phases.run("window", () -> window(speech, windowed));
            phases.run("bands", () -> measureBands(windowed, bands));
        }
        phases.run("prediction", () -> Arrays.setAll(predictors, f -> predict(bands[f])));
        return Arrays.deepHashCode(predictors);
    }

    private static void window(ShortArray speech, ShortArray windowed) {
        double[] hamming = new double[SAMPLES];
        Arrays.setAll(hamming, s -> 0.54 - 0.46 * StrictMath.cos(2 * Math.PI * s / (SAMPLES - 1)));
        for (int f = 0; f < FRAMES; f++) {
            for (int s = 1; s < SAMPLES; s++) {
                windowed.set(f, s, (short) (hamming[s] * (speech.get(f, s) - 0.97 * speech.get(f, s - 1))));
            }
        }
    }

    /** Goertzel's filter, at frequencies a Bark apart. */
    private static void measureBands(ShortArray windowed, double[][] bands) {
        double[] tuning = new double[BANDS];
        Arrays.setAll(
                tuning, b -> 2 * StrictMath.cos(2 * Math.PI * 600 * StrictMath.sinh((b + 1) / 6.0) / 16000));
        for (int f = 0; f < FRAMES; f++) {
            for (int b = 0; b < BANDS; b++) {
                double last = 0;
                double older = 0;
                for (int s = 0; s < SAMPLES; s++) {
                    double next = windowed.get(f, s) - older + tuning[b] * last;
                    older = last;
                    last = next;
                }
                bands[f][b] = last * last + older * older - tuning[b] * last * older;
            }
        }
    }

    /** Loudness, its autocorrelation, and the recursion of Levinson and Durbin. */
    private static double[] predict(double[] power) {
        double[] correlation = new double[ORDER + 1];
        for (int b = 0; b < BANDS; b++) {
            double loudness = StrictMath.cbrt(power[b] + 1);
            for (int lag = 0; lag <= ORDER; lag++) {
                correlation[lag] += loudness * StrictMath.cos(Math.PI * lag * (b + 0.5) / BANDS);
            }
        }
        double[] weights = new double[ORDER + 1];
        double error = correlation[0];
        for (int k = 1; k <= ORDER; k++) {
            double[] earlier = weights.clone();
            double rest = correlation[k];
            for (int j = 1; j < k; j++) {
                rest -= earlier[j] * correlation[k - j];
            }
            weights[k] = rest / error;
            for (int j = 1; j < k; j++) {
                weights[j] -= weights[k] * earlier[k - j];
            }
            error *= 1 - weights[k] * weights[k];
        }
        return weights;
    }
}
