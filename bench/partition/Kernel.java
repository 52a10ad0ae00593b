import java.nio.file.Path;
import java.util.Arrays;
import situ.ByteArray;
import situ.DoubleArray;

/** Single kernels, most as PolyBench defines them. The last two do not filter. */
enum Kernel implements Program {
    ATAX(2000),
    BICG(2000),
    MVT(2000),
    GESUMMV(1300),
    FRAMES(400),
    GEMM(400),
    JACOBI(1300);

    private static final int JACOBI_STEPS = 4;

    private final int n;

    Kernel(int n) {
        this.n = n;
    }

    @Override
    public void prepare(Path folder) {
        if (this == FRAMES) {
            Video.write(file(folder, "a"), n, 240, 320, 1);
            return;
        }
        for (String name : new String[] {"a", "b"}) {
            try (DoubleArray matrix = DoubleArray.create(file(folder, name), n, n)) {
                int seed = name.hashCode();
                for (int i = 0; i < n; i++) {
                    for (int j = 0; j < n; j++) {
                        matrix.set(i, j, Program.noise(i, j, seed) / 255.0);
                    }
                }
            }
        }
        DoubleArray.create(file(folder, "c"), n, n).close();
    }

    @Override
    public int run(Path folder, Phases phases) {
        double[] x = new double[n];
        Arrays.setAll(x, i -> 1 + i / (double) n);
        double[] y = new double[n];
        double[] z = new double[n];
        if (this == FRAMES) {
            try (ByteArray video = ByteArray.open(file(folder, "a"))) {
                phases.run("kernel", () -> frameStatistics(video, y, z));
            }
            return Arrays.hashCode(y) ^ Arrays.hashCode(z);
        }
        try (DoubleArray a = DoubleArray.open(file(folder, "a"));
                DoubleArray b = DoubleArray.open(file(folder, "b"));
                DoubleArray c = DoubleArray.open(file(folder, "c"))) {
            phases.run("kernel", switch (this) {
                case ATAX -> () -> atax(a, x, y);
                case BICG -> () -> bicg(a, x, y, z);
                case MVT -> () -> mvt(a, x, y, z);
                case GESUMMV -> () -> gesummv(a, b, x, y);
                case GEMM -> () -> gemm(a, b, c);
                default -> () -> jacobi(a, b, c);
            });
            if (compareTo(GEMM) >= 0) {
                c.copyTo((long) n * (n / 2), y);
            }
        }
        return Arrays.hashCode(y) ^ 31 * Arrays.hashCode(z);
    }

    private Path file(Path folder, String name) {
        return folder.resolve(name() + "-" + name + ".npy");
    }

    private void atax(DoubleArray a, double[] x, double[] y) {
        for (int i = 0; i < n; i++) {
            double product = 0;
            for (int j = 0; j < n; j++) {
                product += a.get(i, j) * x[j];
            }
            for (int j = 0; j < n; j++) {
                y[j] += a.get(i, j) * product;
            }
        }
    }

    private void bicg(DoubleArray a, double[] x, double[] s, double[] q) {
        for (int i = 0; i < n; i++) {
            for (int j = 0; j < n; j++) {
                s[j] += x[i] * a.get(i, j);
                q[i] += a.get(i, j) * x[j];
            }
        }
    }

    private void mvt(DoubleArray a, double[] x, double[] y, double[] z) {
        for (int i = 0; i < n; i++) {
            for (int j = 0; j < n; j++) {
                y[i] += a.get(i, j) * x[j];
            }
        }
        for (int i = 0; i < n; i++) {
            for (int j = 0; j < n; j++) {
                z[i] += a.get(j, i) * x[j];
            }
        }
    }

    private void gesummv(DoubleArray a, DoubleArray b, double[] x, double[] y) {
        for (int i = 0; i < n; i++) {
            double first = 0;
            double second = 0;
            for (int j = 0; j < n; j++) {
                first += a.get(i, j) * x[j];
                second += b.get(i, j) * x[j];
            }
            y[i] = 1.5 * first + 1.2 * second;
        }
    }

    private void frameStatistics(ByteArray video, double[] means, double[] deviations) {
        double pixels = video.dim(1) * video.dim(2);
        for (int t = 0; t < n; t++) {
            long sum = 0;
            long squares = 0;
            for (int y = 0; y < video.dim(1); y++) {
                for (int x = 0; x < video.dim(2); x++) {
                    int value = Video.pixel(video, t, y, x);
                    sum += value;
                    squares += value * value;
                }
            }
            means[t] = sum / pixels;
            deviations[t] = Math.sqrt(squares / pixels - means[t] * means[t]);
        }
    }

    private void gemm(DoubleArray a, DoubleArray b, DoubleArray c) {
        for (int i = 0; i < n; i++) {
            for (int j = 0; j < n; j++) {
                double sum = 0;
                for (int k = 0; k < n; k++) {
                    sum += a.get(i, k) * b.get(k, j);
                }
                c.set(i, j, 1.5 * sum);
            }
        }
    }

    /** It starts from `a` and keeps that, so that every run does the same. */
    private void jacobi(DoubleArray a, DoubleArray b, DoubleArray c) {
        relax(a, c);
        for (int step = 0; step < JACOBI_STEPS; step++) {
            relax(c, b);
            relax(b, c);
        }
    }

    private void relax(DoubleArray from, DoubleArray to) {
        for (int i = 1; i < n - 1; i++) {
            for (int j = 1; j < n - 1; j++) {
                double around =
                        from.get(i, j - 1) + from.get(i, j + 1) + from.get(i - 1, j) + from.get(i + 1, j);
                to.set(i, j, 0.2 * (from.get(i, j) + around));
            }
        }
    }
}
