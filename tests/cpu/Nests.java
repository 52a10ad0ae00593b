/**
 * Each method's first loop is a nest for kernel_test.c. Its variables are parameters, which the test sets.
 */
final class Nests {
    private Nests() {}

    static void copy(int i, long[][] to, long[][] from) {
        for (; i < from.length; i++) {
            for (int j = 0; j < from[i].length; j++) {
                to[i][j] = from[i][j];
            }
        }
    }

    static void shift(int i, long[] to, long[] from) {
        for (; i < from.length; i++) {
            to[i] = from[i - 1] + 1;
        }
    }

    static void gather(int i, long[] table, long[] places, long sum) {
        for (; i < places.length; i++) {
            sum += table[(int) places[i]];
        }
    }

    static void divide(int i, long[] left, long[] right, long sum) {
        for (; i < left.length; i++) {
            if (right[i] != 0) {
                sum = sum * 31 + left[i] / right[i] + left[i] % right[i] + (left[i] << right[i]);
            }
        }
    }

    static void findNegative(int i, long[] places, long[][] rows) {
        for (; i < rows.length; i++) {
            long place = -1;
            for (int j = 0; j < rows[i].length; j++) {
                if (rows[i][j] < 0) {
                    place = j;
                    break;
                }
            }
            places[i] = place;
        }
    }

    static void total(int i, double[] values, double sum) {
        for (; i < values.length; i++) {
            sum += values[i];
        }
    }
}
