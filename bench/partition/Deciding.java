import java.util.function.IntConsumer;
import situ.DoubleArray;
import situ.Situ;

/**
 * What a decision costs. The nests are too small to be sent, so the time of an entry bounds that of deciding.
 * Usage: situ run --device cpu [--offload elements --filter-ratio 1e9] Deciding.java
 */
public final class Deciding {
    private static final int N = 12;
    private static final DoubleArray A = DoubleArray.allocate(N, N);
    private static final DoubleArray B = DoubleArray.allocate(N, N);
    private static final DoubleArray C = DoubleArray.allocate(N, N);

    private Deciding() {}

    private static void rowSums(int n) {
        double[] sums = new double[n];
        for (int i = 0; i < n; i++) {
            for (int j = 0; j < n; j++) {
                sums[i] += A.get(i, j);
            }
        }
    }

    private static void gemm(int n) {
        for (int i = 0; i < n; i++) {
            for (int j = 0; j < n; j++) {
                for (int k = 0; k < n; k++) {
                    C.set(i, j, C.get(i, j) + A.get(i, k) * B.get(k, j));
                }
            }
        }
    }

    private static void jacobi(int n) {
        for (int i = 1; i < n - 1; i++) {
            for (int j = 1; j < n - 1; j++) {
                B.set(i, j, A.get(i - 1, j) + A.get(i + 1, j) + A.get(i, j - 1) + A.get(i, j + 1));
            }
        }
    }

    private static void stridedTriangle(int n) {
        for (int i = 0; i < n; i += 2) {
            for (int j = 0; j <= i; j += 3) {
                A.set(i, j, A.get(j, i) + B.get(i - j, j));
            }
        }
    }

    private static double milliseconds(IntConsumer nest, int n) {
        long start = System.nanoTime();
        nest.accept(n);
        return (System.nanoTime() - start) / 1e6;
    }

    private static void measure(String name, IntConsumer nest) {
        System.out.printf("%-18s %8.2f %12.2f %12.2f%n", name, milliseconds(nest, N - 1),
                milliseconds(nest, N), milliseconds(nest, N));
    }

    public static void main(String[] arguments) {
        A.set(0, 0, B.get(0, 0) + C.get(0, 0) + A.get(0, 0));
        System.out.printf("%-18s %8s %12s %12s%n", "ms for an entry", "first", "other sizes", "same sizes");
        measure("row sums", Deciding::rowSums);
        measure("gemm", Deciding::gemm);
        measure("Jacobi", Deciding::jacobi);
        measure("strided triangle", Deciding::stridedTriangle);
        if (Situ.stats().offloadedNests() != 0) {
            throw new IllegalStateException("a nest was sent, so its time holds more than the decision");
        }
    }
}
