import harness.Check;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;
import situ.Situ;

/** An array that both sides reach is one array, and a value that crosses stays itself. */
final class SharedArrays {
    record Pair(String name, int[] numbers) {}

    record Point(int x, int y) {}

    static final class Box {
        int[] values = new int[3];
        Object held;

        int[] values() {
            return values;
        }

        int[] copy() {
            return values.clone();
        }

        void keep(int[] array) {
            values = array;
        }

        int set(int index, int value) {
            int old = values[index];
            values[index] = value;
            return old;
        }

        boolean areOne(int[] first, Pair second) {
            first[0]++;
            return first == second.numbers();
        }

        int[] publishThenWrite() {
            int[] made = new int[1];
            ((Object[]) held)[0] = made;
            System.out.print("");
            made[0] = 7;
            return made;
        }
    }

    private SharedArrays() {}

    public static void throughAFieldAndAGetter() {
        Box box = Check.device(0).create(Box.class);
        int[] values = box.values;
        box.values[0] = 5;
        box.values()[1] = 6;
        Check.that(values == box.values(), "one array");
        Check.equal(5, box.set(0, 8));
        Check.equal(new int[] {8, 6, 0}, values);
        box.copy()[0] = 9;
        Check.equal(8, box.set(0, 0));
    }

    public static void keptByTwoDevices() {
        Box first = Check.device(0).create(Box.class);
        Box second = Check.device(1).create(Box.class);
        int[] values = new int[3000];
        first.keep(values);
        second.values = values;
        for (int i = 1; i < 4; i++) {
            values[2999] = -i;
            Check.equal(-i, first.set(2999, i));
            Check.equal(i, second.set(2999, 10 * i));
            Check.equal(10 * i, values[2999]);
        }
    }

    public static void aWriteOfTheOldValueIsSeen() {
        Box box = Check.device(0).create(Box.class);
        int[] values = new int[3000];
        box.keep(values);
        box.set(1, 1);
        values[7] = 5;
        Check.equal(5, box.set(7, 0));
        Check.equal(0, values[7]);
    }

    public static void insideValues() {
        Box box = Check.device(0).create(Box.class);
        int[] numbers = {1};
        box.held = Optional.of(new Pair("a", numbers));
        numbers[0] = 2;
        Check.equal(2, Check.device(0).call(() -> ((Pair) ((Optional<?>) box.held).get()).numbers()[0]++));
        Check.equal(3, numbers[0]);
        int[] both = {1};
        Check.that(box.areOne(both, new Pair("b", both)), "an argument and a part of another");
        Check.equal(2, both[0]);
    }

    public static void inMapsAndStreams() {
        Map<String, int[]> counts = Check.device(1).copyOf(new HashMap<>());
        for (int i = 0; i < 3; i++) {
            counts.computeIfAbsent("a", key -> new int[1])[0]++;
        }
        Check.equal(3, Situ.fetch(counts).get("a")[0]);
        int[] source = {1, 2};
        IntStream stream = Check.device(1).call(() -> Arrays.stream(source));
        source[1] = 40;
        Check.equal(41, stream.sum());
    }

    public static void rowsAreReplacedOnBothSides() {
        Box box = Check.device(2).create(Box.class);
        double[][] rows = new double[40][40];
        box.held = rows;
        for (int i = 0; i < 3; i++) {
            int row = i;
            rows[row] = new double[] {Double.NaN, row};
            Check.device(2).call(() -> {
                double[][] own = (double[][]) box.held;
                own[39 - row] = own[row].clone();
                return own[20][row] = row + 1;
            });
            Check.equal(new double[] {Double.NaN, row}, rows[39 - row]);
            Check.equal(row + 1.0, rows[20][row]);
        }
    }

    public static void sharedInTheMiddleOfTheCallThatMakesIt() {
        Box box = Check.device(3).create(Box.class);
        Object[] holder = new Object[1];
        box.held = holder;
        Check.that(box.publishThenWrite() == holder[0], "one array");
        Check.equal(new int[] {7}, holder[0]);
    }

    public static void valuesStayThemselves() {
        AtomicReference<Object> held = Check.device(0).copyOf(new AtomicReference<>(new Point(1, 2)));
        int id = 3;
        IntSupplier lambda = () -> id;
        for (Object next :
                List.of(lambda, new String("text"), 1000L, new Point(3, 4), new Error("kept"), 5)) {
            Check.that(held.compareAndSet(held.get(), next), "the old value is the same");
            Check.that(held.get() == next, "the new value is the same");
        }
        List<IntSupplier> listeners = Check.device(1).copyOf(new ArrayList<>(List.of(lambda)));
        Check.that(listeners.remove(lambda), "a copy keeps its lambdas");
    }

    public static void fixedCollectionsAreArguments() {
        Cell cell = Check.device(2).create(Cell.class, 0);
        for (Object fixed : List.of(List.of(1), List.of(1, 2, 3), Set.of("a"), Set.of("a", "b", "c"),
                     Map.of(1, 2, 3, 4), Collections.emptyList(), Collections.singleton(5))) {
            Check.that(cell.echo(fixed) == fixed, "it comes back as itself");
            Check.equal(fixed + " " + fixed.hashCode(),
                    Check.device(2).call(() -> fixed + " " + fixed.hashCode()));
        }
    }

    public static void aReplayedFunctionGetsItsOwnObjectsBack() {
        Cell cell = Check.device(2).create(Cell.class, 0);
        Check.equal(List.of(1, 2, 3), Situ.map(List.of(1, 2, 3), key -> {
            Point point = new Point(key, 0);
            return cell.echo(point) == point ? key : 0;
        }));
        Check.equal(List.of(55, 55, 55), Situ.map(List.of(1, 2, 3), key -> {
            Map<Object, Integer> unordered = new HashMap<>();
            for (int i = 1; i <= 5; i++) {
                unordered.put(new Object(), i);
            }
            int sum = 0;
            for (int value : unordered.values()) {
                sum += value * (Integer) cell.echo(value);
            }
            return sum;
        }));
    }

    public static void identityHashesAgree() {
        Box box = Check.device(1).create(Box.class);
        Object point = Check.device(1).call(() -> box.held = new Point(1, 2));
        for (Object object : List.of(box, box.values, point, new long[1], new String("sent"),
                     Check.device(1).call(() -> "made" + box.values.length), new Point(5, 6))) {
            Check.equal(System.identityHashCode(object),
                    Check.device(1).call(() -> System.identityHashCode(object)));
        }
    }
}
