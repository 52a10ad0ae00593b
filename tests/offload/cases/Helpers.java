import situ.IntArray;

/** Methods that generated nests call. */
final class Helpers {
    private final int scale;

    Helpers(int scale) {
        this.scale = scale;
    }

    static long clamp(long value, long most) {
        if (value < 0) {
            return 0;
        }
        return value > most ? most : value;
    }

    static long greatestCommonDivisor(long one, long other) {
        long larger = one;
        for (long smaller = other; smaller != 0;) {
            long rest = larger % smaller;
            larger = smaller;
            smaller = rest;
        }
        return larger;
    }

    /** The distance to the next larger element, if there is one within a few. */
    static int distanceToLarger(IntArray values, long place) {
        for (int step = 1; step < 6 && place + step < values.length(); step++) {
            if (values.get(place + step) > values.get(place)) {
                return step;
            }
        }
        return -1;
    }

    long scaled(long value) {
        return value * scale;
    }
}
