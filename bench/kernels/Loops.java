import situ.ByteArray;
import situ.DoubleArray;
import situ.IntArray;

/** The nests that KernelSpeed times. loops.c has the same ones, on the same data. */
final class Loops {
    private static final int SIDE = 4096;
    private static final int LENGTH = SIDE * SIDE;
    private static final int SMALL_SIDE = 400;
    private static final int FRAMES = 4;

    private final IntArray left = IntArray.allocate(LENGTH);
    private final IntArray right = IntArray.allocate(LENGTH);
    private final IntArray numbers = IntArray.allocate(LENGTH);
    private final ByteArray frames = ByteArray.allocate(FRAMES, LENGTH);
    private final DoubleArray matrix = DoubleArray.allocate(SIDE, SIDE);
    private final DoubleArray grid = DoubleArray.allocate(SIDE, SIDE);
    private final double[] vector = new double[SIDE];
    private final double[] product = new double[SIDE];
    private final int[] counts = new int[256];

    Loops() {
        for (int i = 0; i < LENGTH; i++) {
            left.set(i, mix(i));
            right.set(i, mix(~i));
        }
        for (int frame = 0; frame < FRAMES; frame++) {
            for (int i = 0; i < LENGTH; i++) {
                frames.set(frame, i, (byte) mix(frame + i * FRAMES));
            }
        }
        for (int i = 0; i < SIDE; i++) {
            vector[i] = mix(-i) / 1e9;
            for (int j = 0; j < SIDE; j++) {
                matrix.set(i, j, mix(i * SIDE + j) / 1e9);
            }
        }
    }

    private static int mix(int number) {
        int mixed = number * 0x9e3779b9;
        mixed = (mixed ^ mixed >>> 15) * 0x85ebca6b;
        return mixed ^ mixed >>> 13;
    }

    /** Of all that the nests write. */
    long checksum() {
        long sum = 0;
        for (int i = 0; i < SIDE; i++) {
            sum = sum * 31 + Double.doubleToRawLongBits(product[i]) + counts[i % counts.length];
            for (int j = 0; j < SIDE; j++) {
                sum += (numbers.get(i * SIDE + j) + Double.doubleToRawLongBits(grid.get(i, j))) * (j + 1);
            }
        }
        return sum;
    }

    long add() {
        for (int i = 0; i < LENGTH; i++) {
            numbers.set(i, left.get(i) + right.get(i));
        }
        return 0;
    }

    long dot() {
        long sum = 0;
        for (int i = 0; i < LENGTH; i++) {
            sum += (long) left.get(i) * right.get(i);
        }
        return sum;
    }

    long statistics() {
        for (int frame = 0; frame < frames.dim(0); frame++) {
            int sum = 0;
            int most = 0;
            int bright = 0;
            for (int i = 0; i < frames.dim(1); i++) {
                int pixel = frames.get(frame, i) & 0xff;
                sum += pixel;
                most = Math.max(most, pixel);
                if (pixel > 200) {
                    bright++;
                }
            }
            counts[frame] = sum ^ most ^ bright;
        }
        return 0;
    }

    long histogram() {
        for (int i = 0; i < LENGTH; i++) {
            counts[left.get(i) >>> 24]++;
        }
        return 0;
    }

    long select() {
        int kept = 0;
        for (int i = 0; i < LENGTH; i++) {
            if (left.get(i) % 10 == 0) {
                numbers.set(kept++, left.get(i));
            }
        }
        return kept;
    }

    long scan() {
        int sum = 0;
        for (int i = 0; i < LENGTH; i++) {
            sum += left.get(i);
            numbers.set(i, sum);
        }
        return sum;
    }

    long gemv() {
        for (int i = 0; i < matrix.dim(0); i++) {
            double sum = 0;
            for (int j = 0; j < matrix.dim(1); j++) {
                sum += matrix.get(i, j) * vector[j];
            }
            product[i] = sum;
        }
        return 0;
    }

    long atax() {
        for (int i = 0; i < matrix.dim(0); i++) {
            double sum = 0;
            for (int j = 0; j < matrix.dim(1); j++) {
                sum += matrix.get(i, j) * vector[j];
            }
            for (int j = 0; j < matrix.dim(1); j++) {
                product[j] += matrix.get(i, j) * sum;
            }
        }
        return 0;
    }

    long triangle() {
        for (int i = 0; i < matrix.dim(0); i++) {
            double sum = 0;
            for (int j = 0; j <= i; j++) {
                sum += Math.sqrt(Math.abs(matrix.get(i, j)));
            }
            product[i] = sum;
        }
        return 0;
    }

    long jacobi() {
        for (int i = 1; i < matrix.dim(0) - 1; i++) {
            for (int j = 1; j < matrix.dim(1) - 1; j++) {
                double across = matrix.get(i, j - 1) + matrix.get(i, j + 1);
                grid.set(i, j, 0.25 * (across + matrix.get(i - 1, j) + matrix.get(i + 1, j)));
            }
        }
        return 0;
    }

    long gemm() {
        for (int i = 0; i < SMALL_SIDE; i++) {
            for (int k = 0; k < SMALL_SIDE; k++) {
                for (int j = 0; j < SMALL_SIDE; j++) {
                    grid.set(i, j, grid.get(i, j) + matrix.get(i, k) * matrix.get(k, j));
                }
            }
        }
        return 0;
    }
}
