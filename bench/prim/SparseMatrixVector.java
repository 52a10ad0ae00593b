import situ.FloatArray;
import situ.IntArray;

/** SpMV, with compressed rows. */
final class SparseMatrixVector {
    static void run(IntArray rowStarts, IntArray columns, FloatArray values, float[] x, FloatArray y) {
        for (int row = 0; row < y.length(); row++) {
            float sum = 0;
            for (int k = rowStarts.get(row); k < rowStarts.get(row + 1); k++) {
                sum += values.get(k) * x[columns.get(k)];
            }
            y.set(row, sum);
        }
    }
}
