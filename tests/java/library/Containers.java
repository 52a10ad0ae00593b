package library;

import java.lang.ref.WeakReference;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The JDK's arrays, collections and streams. */
public class Containers {
    record Colliding(int id) implements Comparable<Colliding> {
        @Override
        public boolean equals(Object other) {
            return other instanceof Colliding that && id == that.id;
        }

        @Override
        public int hashCode() {
            return id % 2;
        }

        @Override
        public int compareTo(Colliding other) {
            return Integer.compare(id, other.id);
        }
    }

    public String randomRepeatsItsSeed() {
        Random random = new Random(42);
        return random.nextInt() + " " + random.nextInt(1000) + " " + random.nextLong() + random.nextBoolean()
                + Double.doubleToLongBits(random.nextDouble())
                + Double.doubleToLongBits(random.nextGaussian());
    }

    public String arraysSortSearchAndCompare() {
        Random random = new Random(1);
        int[] values = new int[300];
        Arrays.setAll(values, i -> random.nextInt(1000) - 500);
        int[] sorted = values.clone();
        Arrays.sort(sorted);
        int[] changed = Arrays.copyOf(sorted, 301);
        changed[77]++;
        String[][] table = {{"b", "a"}, null};
        Arrays.sort(table[0]);
        return Arrays.hashCode(sorted) + " " + Arrays.binarySearch(sorted, values[0])
                + Arrays.equals(values, sorted) + Arrays.mismatch(sorted, changed)
                + Arrays.deepToString(Arrays.copyOfRange(table, 0, 3))
                + Arrays.compare("abcdefghijk".toCharArray(), "abcdefghijz".toCharArray())
                + Arrays.equals(new long[] {1, 2, 3}, new long[] {1, 2, 3});
    }

    public Object arraysOfARuntimeType() {
        return new Object[] {Array.newInstance(long.class, 2, 3), Array.newInstance(String[].class, 2, 0, 4)};
    }

    public String weakReferences() {
        Map<String, Integer> weak = new WeakHashMap<>(Map.of("kept", 1));
        WeakReference<String> cleared = new WeakReference<>("cleared");
        cleared.clear();
        System.gc();
        return weak + " " + cleared.get();
    }

    public String lists() {
        List<Integer> list = new ArrayList<>();
        for (int i = 0; i < 70; i++) {
            list.add(i / 2, i * 37 % 101);
        }
        Collections.shuffle(list, new Random(3));
        list.removeIf(value -> value % 3 == 0);
        list.subList(2, 9).clear();
        list.sort(Comparator.reverseOrder());
        LinkedList<Integer> linked = new LinkedList<>(list);
        linked.addFirst(linked.removeLast());
        return linked + " " + list.hashCode() + list.equals(linked) + list.toArray(new Integer[0]).length;
    }

    private static String exercise(Map<Integer, Integer> map) {
        Random random = new Random(5);
        for (int i = 0; i < 200; i++) {
            map.merge(random.nextInt(60) * 17, 1, Integer::sum);
            map.remove(random.nextInt(200) * 17);
        }
        map.entrySet().removeIf(entry -> entry.getValue() == 2);
        return map + " " + map.hashCode() + map.getOrDefault(-1, -2);
    }

    public String maps() {
        TreeMap<Integer, Integer> tree = new TreeMap<>();
        return exercise(new HashMap<>()) + exercise(new LinkedHashMap<>(4, 0.5f, true)) + exercise(tree)
                + tree.floorKey(500) + tree.headMap(300, true).descendingMap();
    }

    public String collidingKeysBecomeTrees() {
        Set<Colliding> set = new HashSet<>();
        for (int i = 0; i < 60; i++) {
            set.add(new Colliding(i * 7 % 50));
        }
        return set.remove(new Colliding(8)) + " " + set.contains(new Colliding(8)) + set;
    }

    public String identityAndImmutables() {
        Map<Object, Integer> identities = new IdentityHashMap<>();
        Object key = new Object();
        identities.put(key, 1);
        identities.put(new Object(), 2);
        return identities.get(key) + " " + (key.hashCode() == System.identityHashCode(key))
                + Set.of(1, 2, 3).contains(2) + Map.of("a", 1, "b", 2).get("b") + List.of(1, "x") + List.of();
    }

    public String atomics() {
        AtomicInteger count = new AtomicInteger(5);
        AtomicBoolean flag = new AtomicBoolean();
        AtomicReference<String> text = new AtomicReference<>("a");
        return count.incrementAndGet() + " " + count.compareAndSet(5, 0) + count.getAndSet(-1) + count
                + flag.compareAndSet(false, true) + flag.compareAndSet(false, true)
                + text.updateAndGet(old -> old + "b") + exercise(new ConcurrentHashMap<>());
    }

    public String streams() {
        return IntStream.range(0, 30).filter(i -> i % 3 > 0).map(i -> i * i).sum() + " "
                + Stream.of("pear", "fig", "plum", "fig").distinct().sorted().map(String::length).toList()
                + Stream.iterate(1, i -> i * 3)
                          .limit(8)
                          .collect(Collectors.groupingBy(i -> i % 5, Collectors.counting()))
                + List.of("a", "b").stream().flatMap(s -> Stream.of(s, s)).collect(Collectors.joining("+"));
    }
}
