import situ.IntArray;

/**
 * TS: where a series is most like a query, given the mean and the deviation of each window and of the query.
 */
final class TimeSeries {
    static int run(
            IntArray series, IntArray means, IntArray deviations, int[] query, int mean, int deviation) {
        try (IntArray distances = IntArray.allocate(means.dim(0))) {
            for (int i = 0; i < distances.length(); i++) {
                int product = 0;
                for (int k = 0; k < query.length; k++) {
                    product += series.get(i + k) * query[k];
                }
                int covariance = product - query.length * means.get(i) * mean;
                distances.set(i, 2 * (query.length - covariance / (deviations.get(i) * deviation)));
            }
            int least = Integer.MAX_VALUE;
            int place = -1;
            for (int i = 0; i < distances.length(); i++) {
                if (distances.get(i) < least) {
                    least = distances.get(i);
                    place = i;
                }
            }
            return place;
        }
    }
}
