package model;

import harness.Check;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import situ.Device;
import situ.Situ;

/** Proxies behave as the objects that they stand for. */
public class Transparency {
    interface Linked {
        Cell grow();

        default Cell growTwice() {
            Cell fresh = new Cell(-1);
            fresh.next = grow();
            return fresh;
        }
    }

    static final class Cell implements Linked {
        private int value;
        final int fixed;
        boolean flag;
        byte small;
        char letter;
        long wide;
        float single;
        double real;
        String text;
        Cell next;

        Cell(int value) {
            this.value = value;
            this.fixed = value;
        }

        @Override
        public Cell grow() {
            next = new Cell(value + 1);
            return next;
        }

        private String describe() {
            return value + " " + flag + " " + small + " " + letter + " " + wide + " " + text;
        }

        double sum(float a, double b, char c, boolean d) {
            return d ? a + b + c + single + real : -0.0;
        }

        long fill(int[] array, Pair pair, Colour colour, Long boxed, Class<?> type) {
            array[1] = pair.cell.value + pair.number + colour.ordinal();
            return type == Cell.class ? boxed : 0;
        }

        int apply(IntUnaryOperator operator) {
            return operator.applyAsInt(value);
        }

        int fail() {
            throw new IllegalStateException("cell " + value);
        }

        @Override
        public boolean equals(Object other) {
            return other != null && other.getClass() == getClass() && ((Cell) other).value == value;
        }

        @Override
        public int hashCode() {
            return value;
        }
    }

    record Pair(Cell cell, int number) {}

    enum Colour { RED, GREEN }

    static final class Stack extends ArrayList<Integer> {
        private static final long serialVersionUID = 1;

        int top() {
            return get(size() - 1);
        }
    }

    static int setting;
    final Device device = Situ.devices().get(1);

    private static List<Object> useFields(Cell cell) {
        cell.value += 5;
        cell.flag = true;
        cell.small = -3;
        cell.letter = '\u20ac';
        cell.wide = Long.MIN_VALUE + cell.fixed;
        cell.single = 1.5f;
        cell.real = -2.25;
        cell.text = "text";
        cell.grow().grow();
        cell.next.next.value *= 2;
        cell.next.next.next = cell;
        return List.of(cell.describe(), cell.sum(1, 2, 'a', true), cell.sum(1, 2, 'a', false), cell.flag,
                cell.small, cell.letter, cell.wide, cell.single, cell.real, cell.text,
                cell.next.next.describe(), cell.next.next.next == cell);
    }

    public void fieldsOfAFinalClass() {
        Check.equal(useFields(new Cell(7)), useFields(device.create(Cell.class, 7)));
    }

    public void identityAndPlace() {
        Cell cell = device.create(Cell.class, 1);
        Check.that(cell.grow() == cell.next, "one proxy for one object");
        Check.equal(Cell.class, cell.getClass());
        Check.equal(Optional.of(device), Situ.deviceOf(cell.next));
        Check.equal(Optional.of(device), Situ.deviceOf(cell.growTwice()));
        Check.equal(Optional.empty(), Situ.deviceOf(new Cell(1)));
        Check.equal(Optional.empty(), Situ.deviceOf(null));
        Check.that(new Cell(1).equals(cell) && cell.hashCode() == 1, "equality sees the remote fields");
    }

    public void nullMessagesSurviveRewriting() {
        Cell cell = device.create(Cell.class, 1);
        Check.fails(NullPointerException.class,
                () -> cell.next.wide = 1, "Cannot assign field \"wide\" because \"cell.next\" is null");
    }

    public void valuesCross() {
        Cell cell = device.create(Cell.class, 30);
        int[] array = {1, 2, 3};
        Check.equal(1L << 40, cell.fill(array, new Pair(cell, 4), Colour.GREEN, 1L << 40, Cell.class));
        Check.equal(new int[] {1, 35, 3}, array);
        int factor = array[2];
        Check.equal(120, cell.apply(n -> n * factor + cell.fixed));
        Pair pair = device.call(() -> new Pair(cell, 9));
        Check.that(pair.cell == cell && pair.number == 9 && Situ.deviceOf(pair).isEmpty(),
                "a record is a value");
        Check.that(device.call(() -> Colour.GREEN) == Colour.GREEN, "an enum keeps its identity");
    }

    public void aRecordCanBeRemote() {
        Pair pair = device.create(Pair.class, device.create(Cell.class, 3), 4);
        Check.equal(List.of(3, 4, 4), List.of(pair.cell.value, pair.number, pair.number()));
    }

    private static List<Object> useMap(Map<String, Integer> map) {
        for (int i = 0; i < 20; i++) {
            map.merge("key" + i % 7, i, (a, b) -> a + b);
        }
        List<Object> seen = new ArrayList<>();
        for (Iterator<Map.Entry<String, Integer>> entries = map.entrySet().iterator(); entries.hasNext();) {
            Map.Entry<String, Integer> entry = entries.next();
            seen.add(entry.getKey() + entry.setValue(1));
            if (entry.getKey().equals("key3")) {
                entries.remove();
            }
        }
        seen.addAll(map.keySet());
        seen.add(map.toString());
        return seen;
    }

    @SuppressWarnings("unchecked")
    public void collectionsThroughInterfaces() {
        Check.equal(useMap(new HashMap<>()), useMap(device.create(HashMap.class)));
        Check.equal(useMap(new TreeMap<>()), useMap(device.copyOf(new TreeMap<>())));
        List<String> fixed = device.call(() -> List.of("a", "b", "c"));
        Check.equal(List.of("a", "b", "c"), new ArrayList<>(fixed));
        Check.fails(UnsupportedOperationException.class, () -> fixed.add("d"));
    }

    public void subclassOfAJdkClass() {
        Stack stack = device.create(Stack.class);
        stack.add(4);
        stack.add(6);
        Check.equal(List.of(6, 2), List.of(stack.top(), stack.size()));
    }

    public void graphsWithCyclesAndDepth() {
        Cell head = new Cell(0);
        Cell last = head;
        for (int i = 0; i < 50_000; i++) {
            last = last.grow();
        }
        last.next = head;
        Cell remote = device.copyOf(head);
        remote.next.value = -5;
        Cell back = Situ.fetch(remote);
        Check.that(Situ.deviceOf(back).isEmpty() && head.next.value == 1 && back.next.value == -5,
                "three separate copies");
        int length = 1;
        for (Cell cell = back.next; cell != back; cell = cell.next) {
            length++;
        }
        Check.equal(50_001, length);
        List<Integer> list = new LinkedList<>(List.of(1, 2, 3));
        Check.equal(list, Situ.fetch(device.copyOf(list)));
    }

    public void exceptionsHaveDeviceFrames() {
        StackTraceElement here = Check.fails(IllegalStateException.class, () -> new Cell(2).fail(), "cell 2")
                                         .getStackTrace()[0];
        Cell cell = device.create(Cell.class, 2);
        StackTraceElement[] there =
                Check.fails(IllegalStateException.class, () -> cell.fail(), "cell 2").getStackTrace();
        Check.equal(here.toString(), there[0].toString());
        Check.contains(there[1].getMethodName(), "exceptionsHaveDeviceFrames");
    }

    public void staticsShowTheHostsValue() {
        for (setting = 1; setting < 4; setting++) {
            Check.equal(setting, device.call(() -> setting));
        }
    }

    public void manyThreads() {
        List<Cell> cells = Situ.map(Situ.devices(), each -> each.create(Cell.class, 100));
        int sum =
                IntStream.range(0, 8)
                        .parallel()
                        .map(thread -> {
                            int[] inputs = IntStream.range(0, 50).toArray();
                            return IntStream.of(Situ.map(inputs, i -> cells.get(i % cells.size()).hashCode()))
                                           .sum()
                                    + cells.get(0).value;
                        })
                        .sum();
        Check.equal(8 * 51 * 100, sum);
    }
}
