package model;

import harness.Check;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import situ.Situ;

/** Situ.map and Situ.batch give what a plain loop gives, in few launches. */
public class Batching {
    static class Counter {
        int total = 1;

        int add(int amount) {
            total = total * 31 + amount;
            return total;
        }

        void put(int amount) {
            total = total * 31 + 1000 / amount;
        }

        int divide(int by) {
            return total * 1000 / by;
        }

        int scaled(int n) {
            return n * scale;
        }

        byte low(int n) {
            return (byte) n;
        }

        String name(int n) {
            return n % 5 == 0 ? null : n % 2 == 0 ? "even" : "odd";
        }
    }

    interface Scenario {
        IntUnaryOperator over(Counter[] counters);
    }

    static final int[] INPUTS = IntStream.rangeClosed(1, 400).toArray();
    static final int FEW_LAUNCHES = 12;
    static int scale;
    static int visits;

    private static Counter[] local() {
        return new Counter[] {new Counter(), new Counter(), new Counter()};
    }

    private static Counter[] remote() {
        return new Counter[] {create(0), create(1), create(1)};
    }

    private static Counter create(int device) {
        return Situ.devices().get(device).create(Counter.class);
    }

    /**
     * Compares two runs with the plain loop, and gives the launches of the second, when all code is there.
     */
    private static long launches(Scenario scenario) {
        IntUnaryOperator plain = scenario.over(local());
        IntUnaryOperator batched = scenario.over(remote());
        Runnable compare =
                () -> Check.equal(IntStream.of(INPUTS).map(plain).toArray(), Situ.map(INPUTS, batched));
        compare.run();
        return Check.cost(compare).launches();
    }

    private static void isBatched(Scenario scenario) {
        Check.equal("", Check.warnings(() -> Check.atMost(FEW_LAUNCHES, launches(scenario), "launches")));
    }

    public void returnedResultsAreQueuedInOrder() {
        isBatched(counters -> n -> n % 7 == 0 ? -n : counters[n % 3].add(n));
        isBatched(counters -> counters[0] ::add);
        isBatched(counters -> new IntUnaryOperator() {
            @Override
            public int applyAsInt(int n) {
                counters[1].put(n);
                return counters[2].add(n);
            }
        });
    }

    public void hostEffectsHappenOnce() {
        List<Integer> log = new ArrayList<>();
        isBatched(counters -> n -> {
            log.add(n);
            return counters[n % 3].add(n);
        });
        Check.equal(4 * INPUTS.length, log.size());
    }

    public void aCallSeesTheStaticsOfItsMoment() {
        launches(counters -> n -> {
            scale = n / 10;
            return counters[n % 3].scaled(n);
        });
        isBatched(counters -> n -> {
            visits++;
            return counters[n % 3].scaled(n);
        });
    }

    public void pureFunctionsAreReplayed() {
        isBatched(counters -> n -> counters[0].divide(n) + counters[1].divide(counters[2].low(n) | 1));
        isBatched(counters -> n -> counters[n % 3].low(n));
        isBatched(counters -> n -> ("is " + counters[n % 3].name(n)).length());
    }

    public void otherFunctionsRunPlainlyAndSayWhyOnce() {
        String said =
                Check.warnings(() -> launches(counters -> n -> counters[n % 3].add(n) + counters[0].add(1)));
        Check.contains(said, "Batching.java", "Counter.add", "writes the field total");
        Check.equal(1L, said.lines().count());
    }

    public void resultsChangedInsideTheJdkAreNotDeferred() {
        Check.warnings(() -> launches(counters -> {
            IntUnaryOperator composed = ((IntUnaryOperator) counters[0] ::add).andThen(n -> n + 1);
            return n -> composed.applyAsInt(n);
        }));
    }

    private static int plusOne(Counter[] counters, int n) {
        return counters[1].add(n) + 1;
    }

    public void oneMethodBothReturnedAndUsed() {
        Check.warnings(
                ()
                        -> Check.atMost(FEW_LAUNCHES,
                                launches(counters
                                        -> n -> n % 150 == 0 ? plusOne(counters, n) : counters[1].add(n)),
                                "launches"));
    }

    public void aHandlerInTheFunctionSeesItsException() {
        Check.warnings(() -> launches(counters -> n -> {
            try {
                return counters[n % 3].divide(n % 100);
            } catch (ArithmeticException failure) {
                return -1;
            }
        }));
    }

    public void listsOfBoxesAndObjects() {
        List<Integer> inputs = IntStream.of(INPUTS).boxed().toList();
        Counter here = new Counter();
        Counter there = create(2);
        Check.equal(inputs.stream().map(here::name).toList(), Situ.map(inputs, there::name));
        Check.equal(inputs.stream().map(here::add).toList(), Situ.map(inputs, n -> there.add(n)));
        Check.equal(inputs.stream().map(n -> (long) here.low(n)).toList(),
                Situ.map(inputs, n -> (long) there.low(n)));
        Map<Integer, String> map = Situ.devices().get(0).copyOf(new TreeMap<>(Map.of(1, "one", 3, "three")));
        Check.equal("",
                Check.warnings(
                        () -> Check.equal(List.of("three", "one"), Situ.map(List.of(3, 1), map::get))));
        Check.equal(List.of(), Situ.map(List.<Integer>of(), there::name));
    }

    public void devicesRunInParallel() {
        List<Counter> counters = Situ.map(Situ.devices(), device -> device.create(Counter.class));
        Check.equal(Situ.devices(), counters.stream().map(Situ::deviceOf).map(Optional::get).toList());
        Runnable askAll = () -> Check.equal(List.of(0, 1, 2, 3), Situ.map(Situ.devices(), device -> {
            int id = device.id();
            return device.call(() -> id);
        }));
        askAll.run();
        Check.atMost(Situ.devices().size() - 1, Check.cost(askAll).launches(), "launches");
    }

    private static List<Integer> putAll(Counter[] counters) {
        List<Integer> seen = new ArrayList<>();
        Situ.batch(() -> {
            for (int n : INPUTS) {
                counters[n % 3].put(n);
                if (n % 190 == 0) {
                    seen.add(n < 200 ? counters[1].total : counters[2].add(0));
                    Situ.batch(() -> counters[0].put(7));
                }
            }
        });
        seen.add(counters[0].total);
        return seen;
    }

    public void readsCompleteTheQueue() {
        Check.equal(putAll(local()), putAll(remote()));
        Counter[] counters = remote();
        Check.atMost(FEW_LAUNCHES, Check.cost(() -> putAll(counters)).launches(), "launches");
    }

    public void anExceptionInTheMiddle() {
        Counter[] counters = remote();
        Check.fails(ArithmeticException.class,
                () -> Situ.map(INPUTS, n -> counters[n % 3].divide(n - 200)), "/ by zero");
        Check.fails(ArithmeticException.class,
                () -> Situ.map(INPUTS, n -> counters[n % 3].divide(n - 200) + 1), "/ by zero");
        Check.fails(ArithmeticException.class, () -> Situ.batch(() -> {
            counters[0].put(1000);
            counters[0].put(0);
            throw new IllegalStateException("this comes later");
        }));
        Check.equal(List.of(32, 1), List.of(counters[0].total, counters[1].total));
        Check.equal(1000, counters[2].divide(1));
    }
}
