import situ.IntArray;

/** GEMV. */
final class MatrixVector {
    static void run(IntArray matrix, int[] x, IntArray y) {
        for (int row = 0; row < matrix.dim(0); row++) {
            int sum = 0;
            for (int column = 0; column < matrix.dim(1); column++) {
                sum += matrix.get(row, column) * x[column];
            }
            y.set(row, sum);
        }
    }
}
