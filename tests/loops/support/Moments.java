/** An accumulator whose result depends on the order of its values. */
class Moments {
    long count;
    double mean;
    int[] bins = new int[4];

    Moments add(double value) {
        if (Math.abs(value) < 1e9) {
            mean += (value - mean) / (Math.abs(++count) + 1.0);
            bins[(int) value & 3]++;
        }
        return this;
    }

    /** So that calls of add have two targets. */
    static final class Peaks extends Moments {
        float highest;

        @Override
        Moments add(double value) {
            highest = Math.max(highest, (float) value);
            return super.add(value / 2);
        }
    }
}
