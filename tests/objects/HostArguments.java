import harness.Check;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import situ.SituException;

/** The JDK's bulk methods give HotSpot's results when an argument must stay on the host. */
final class HostArguments {
    /** Each function writes to the log, and so cannot cross. */
    interface Step<T> extends BiFunction<T, List<Object>, Object> {}

    private static final List<Integer> NUMBERS = List.of(5, 3, 17, 1, 4);

    private HostArguments() {}

    private static <T> void compare(List<Supplier<T>> makers, List<Step<T>> steps) {
        for (Supplier<T> maker : makers) {
            for (Step<T> step : steps) {
                Check.asOnHost(place -> {
                    T target = place.put(0, maker.get());
                    List<Object> log = new ArrayList<>(List.of(maker.get().getClass(), steps.indexOf(step)));
                    try {
                        log.add(step.apply(target, log));
                    } catch (RuntimeException failure) {
                        log.add(failure instanceof SituException ? failure : failure.getClass());
                    }
                    return log + " " + target;
                });
            }
        }
    }

    private static Object done(Runnable action) {
        action.run();
        return "done";
    }

    public static void collections() {
        List<Supplier<Collection<Integer>>> makers = List.of(()
                                                                     -> new ArrayList<>(NUMBERS),
                ()
                        -> new LinkedList<>(NUMBERS),
                ()
                        -> new HashSet<>(NUMBERS),
                ()
                        -> new ArrayDeque<>(NUMBERS),
                ()
                        -> new TreeSet<>(NUMBERS),
                () -> NUMBERS, () -> Arrays.asList(5, 3, 17, 1, 4), () -> Collections.singletonList(4));
        List<Step<Collection<Integer>>> steps = new ArrayList<>();
        steps.add((all, log) -> all.removeIf(x -> log.add(x) && x > 4));
        steps.add((all, log) -> all.removeIf(x -> log.add(x) && 9 / (x - 4) > 0));
        steps.add((all, log) -> all.addAll(Arrays.asList(33, 3)));
        steps.add((all, log) -> all.removeAll(List.of(3, 8)));
        steps.add((all, log) -> all.retainAll(Set.of(3, 4)));
        steps.add((all, log)
                          -> List.of(all.containsAll(List.of(3)), all.equals(NUMBERS),
                                  all.equals(Set.copyOf(NUMBERS))));
        steps.add((all, log) -> done(() -> all.forEach(log::add)));
        compare(makers, steps);
    }

    public static void lists() {
        List<Supplier<List<Integer>>> makers = List.of(()
                                                               -> new ArrayList<>(NUMBERS),
                ()
                        -> new LinkedList<>(NUMBERS),
                () -> Collections.unmodifiableList(new ArrayList<>(NUMBERS)));
        List<Step<List<Integer>>> steps = new ArrayList<>();
        steps.add((list, log) -> done(() -> list.sort((a, b) -> log.add(a) ? a - b : 0)));
        steps.add((list, log) -> done(() -> list.sort((a, b) -> log.add(9 / (a - 4)) ? a - b : 0)));
        steps.add((list, log) -> done(() -> list.replaceAll(x -> log.add(x) ? 9 / (x - 1) : 0)));
        steps.add((list, log) -> list.addAll(1, List.of(7, 8)));
        steps.add((list, log) -> done(() -> list.forEach(x -> log.add(x == 1 && list.remove(x)))));
        compare(makers, steps);
    }

    public static void maps() {
        Map<Integer, Integer> some = new TreeMap<>(Map.of(1, 10, 2, 20));
        Map<Integer, Integer> many = new TreeMap<>();
        IntStream.range(0, 12).forEach(i -> many.put(7 * i, i));
        List<Supplier<Map<Integer, Integer>>> makers = List.of(HashMap::new,
                ()
                        -> new HashMap<>(some),
                ()
                        -> new TreeMap<>(some),
                ()
                        -> new ConcurrentHashMap<>(some),
                () -> Collections.unmodifiableMap(new LinkedHashMap<>(some)), JdkObjects.Recent::new);
        List<Step<Map<Integer, Integer>>> steps = new ArrayList<>();
        steps.add((map, log) -> done(() -> map.putAll(many)));
        steps.add((map, log) -> map.computeIfAbsent(17, k -> log.add(k) ? 1000 : 0));
        steps.add((map, log) -> map.compute(33, (k, v) -> log.add(v) ? k : 0));
        steps.add((map, log) -> map.computeIfPresent(1, (k, v) -> log.add(v) ? null : v));
        steps.add((map, log) -> map.merge(2, 1000, (a, b) -> log.add(a) ? a + b : 0));
        steps.add((map, log) -> done(() -> map.replaceAll((k, v) -> log.add(k) ? v + 1 : 0)));
        steps.add((map, log) -> map.entrySet().removeIf(entry -> log.add(entry.getKey()) && log.size() == 3));
        steps.add((map, log) -> List.of(map.equals(some), map.entrySet().equals(some.entrySet())));
        compare(makers, steps);
        Check.asOnHost(place -> {
            Map<Integer, Integer> map = place.put(0, new HashMap<>());
            List<Integer> log = new ArrayList<>();
            return map.computeIfAbsent(1, k -> map.computeIfAbsent(2, j -> log.size()));
        });
    }

    public static void listsAsKeys() {
        Check.asOnHost(place -> {
            Map<List<Integer>, Integer> map = place.put(0, new HashMap<>(Map.of(List.of(1, 2), 3)));
            return List.of(map.get(List.of(1, 2)), map.containsKey(Arrays.asList(2, 1)),
                    map.keySet().remove(new ArrayList<>(List.of(1, 2))), map);
        });
    }

    public static void mergesOfSeveralThreadsAreAtomic() throws InterruptedException {
        Map<String, Integer> counts = Check.device(0).copyOf(new ConcurrentHashMap<>());
        List<Integer> log = Collections.synchronizedList(new ArrayList<>());
        Runnable work = () -> {
            for (int i = 0; i < 100; i++) {
                counts.merge("key", 1, (a, b) -> log.add(a) ? a + b : 0);
            }
        };
        Thread other = new Thread(work);
        other.start();
        work.run();
        other.join();
        Check.equal(List.of(200, 199), List.of(counts.get("key"), log.size()));
    }

    public static void streams() {
        List<Step<List<Integer>>> steps = new ArrayList<>();
        steps.add((list, log) -> list.stream().peek(log::add).count());
        steps.add((list, log) -> list.stream().sorted().peek(log::add).filter(x -> x > 3).findFirst());
        steps.add((list, log) -> list.stream().mapToLong(x -> x).peek(log::add).limit(2).sum());
        steps.add((list, log) -> Stream.concat(Stream.of(0), list.stream()).collect(Collectors.toList()));
        steps.add((list, log) -> Stream.of(1, 2).flatMap(x -> list.stream()).limit(7).toList());
        steps.add((list, log) -> {
            try (Stream<Integer> first = list.stream()) {
                first.map(x -> x + 1)
                        .onClose(() -> log.add("a"))
                        .peek(log::add)
                        .onClose(() -> log.add("b"))
                        .toList();
            }
            return null;
        });
        steps.add((list, log) -> {
            Stream<Integer> first = list.stream();
            first.onClose(() -> log.add("a"));
            first.filter(log::add).close();
            first.close();
            return first.count();
        });
        compare(List.of(() -> new ArrayList<>(NUMBERS)), steps);
    }

    public static void aRefusalNamesTheCaller() {
        List<Object> list = Check.device(0).copyOf(new ArrayList<>());
        Check.fails(SituException.class, () -> list.add(new Object()), "(HostArguments.java:", "copyOf");
        Check.fails(SituException.class,
                () -> list.addAll(List.of(new Object())), "(HostArguments.java:", "copyOf");
    }
}
