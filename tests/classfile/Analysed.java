/** Methods for the tests of src/bytecode/analysis. */
final class Analysed {
    static final Box SHARED = new Box();
    static int[] table = {1};

    private Analysed() {}

    interface Shape {
        int area();
    }

    static final class Square implements Shape {
        @Override
        public int area() {
            return 1;
        }
    }

    static final class Counted implements Shape {
        int uses;

        @Override
        public int area() {
            return ++uses;
        }
    }

    static final class Box {
        int total;
        int[] values;

        void add(int amount) {
            total += amount;
        }

        Object get(int key) {
            return key;
        }

        boolean has(int key) {
            return key > 0;
        }
    }

    static int addsToNew(int amount) {
        Box box = new Box();
        box.add(amount);
        return box.total;
    }

    static void addsToEither(Box given, boolean isNew) {
        Box box = new Box();
        for (int i = 0; i < 2; i++) {
            box.add(1);
            box = isNew ? new Box() : given;
        }
    }

    static void addsInHandler(Box given, int divisor) {
        Box box = new Box();
        try {
            box = given;
            box = 1 / divisor > 0 ? new Box() : new Box();
        } catch (ArithmeticException failure) {
            box.add(1);
        }
    }

    static void addsToShared() {
        SHARED.add(1);
    }

    static int catchesAll(int divisor) {
        try {
            return 1 / divisor;
        } catch (Throwable failure) {
            return 0;
        }
    }

    static int measures(Shape shape) {
        return shape.area();
    }

    static void copies(long[] from, double[] to) {
        to[0] = from[0] + table[0];
    }

    static String returnsCast(Box box) {
        Object found = box.get(1);
        return (String) found;
    }

    static Object returnsBoxedConjunction(Box box, int key) {
        return key > 1 && box.has(key);
    }

    static Object returnsInTry(Box box) {
        try {
            return box.get(1);
        } catch (IllegalStateException failure) {
            return null;
        }
    }

    static int usesHelper(Box box) {
        return returnsCast(box).length();
    }

    static int reads(int[] values) {
        return values[0];
    }

    static void writesLater(int[] values) {
        int[] target = new int[1];
        for (int i = 0; i < 2; i++) {
            target[0] = 1;
            target = values;
        }
    }

    static void keeps(int[] values) {
        SHARED.values = values;
    }

    static final class Holder {
        long[] owned = {1};
        short[] given;
        final char[] returned = new char[1];
        final float[] merged = new float[1];
        double[] twice;
        double[] twin;

        Holder(short[] values) {
            given = values;
            twice = new double[1];
            twin = twice;
        }

        char[] returned() {
            return returned;
        }
    }

    static void writesOwned(Holder holder) {
        long[] old = holder.owned;
        long[] larger = new long[old.length + 1];
        System.arraycopy(old, 0, larger, 0, old.length);
        holder.owned = larger;
        holder.owned[0]++;
    }

    static void writesUnowned(Holder holder, float[] other) {
        holder.given[0]++;
        holder.returned[0]++;
        holder.twice[0]++;
        (other == null ? holder.merged : other)[0]++;
    }
}
