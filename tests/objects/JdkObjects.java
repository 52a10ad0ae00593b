import harness.Check;
import java.util.AbstractList;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/** The JDK's classes work through their proxies, also when the JDK's own code is given one. */
final class JdkObjects {
    static class Recent extends LinkedHashMap<Integer, Integer> {
        private static final long serialVersionUID = 1;

        @Override
        protected boolean removeEldestEntry(Map.Entry<Integer, Integer> e) {
            return size() > 2;
        }
    }

    static class Squares extends AbstractList<Integer> {
        int n = 3;

        @Override
        public Integer get(int i) {
            return i * i;
        }

        @Override
        public int size() {
            return n;
        }
    }

    private JdkObjects() {}

    public static void finalMethods() {
        Check.asOnHost(place -> {
            Account a = place.put(0, new Account(4));
            return a.ai.incrementAndGet();
        });
        Check.asOnHost(place -> {
            PriorityQueue<Integer> q = place.put(0, new PriorityQueue<>(List.of(3, 1, 2)));
            return List.of(new PriorityQueue<>(q).poll(), new PriorityQueue<>((Collection<Integer>) q).size(),
                    q.poll());
        });
    }

    public static void fieldsOfAnotherInstance() {
        Check.asOnHost(place -> {
            BitSet b = new BitSet();
            b.set(3);
            BitSet r = place.put(0, b);
            BitSet c = new BitSet();
            c.or(r);
            return c;
        });
        Check.asOnHost(place -> {
            BitSet b = new BitSet();
            b.set(3);
            return b.equals(place.put(0, b));
        });
        Check.asOnHost(place -> {
            EnumMap<TimeUnit, Integer> m = new EnumMap<>(TimeUnit.class);
            m.put(TimeUnit.DAYS, 1);
            return new EnumMap<>(place.put(0, m));
        });
        Check.asOnHost(place -> {
            Set<TimeUnit> m = place.put(0, EnumSet.of(TimeUnit.DAYS));
            return EnumSet.copyOf(m);
        });
    }

    public static void copiesOnTheHost() {
        Check.asOnHost(place -> {
            List<Integer> l = place.put(0, new Account(1)).range(3);
            return List.of(new ArrayList<>(List.of(0, 1, 2)).equals(l), List.of(0, 1, 2).equals(l));
        });
        Check.asOnHost(place -> {
            List<Integer> l = place.put(0, new Account(1)).range(3);
            List<Integer> c = new ArrayList<>(l);
            c.addAll(l);
            return List
                    .of(c, List.copyOf(l), new HashSet<>(l), new TreeSet<>(l), new ArrayDeque<>(l),
                            l.toArray(new Integer[0]), l.toArray(Integer[] ::new).length, String.valueOf(l),
                            l.hashCode())
                    .toArray();
        });
        Check.asOnHost(place -> {
            Map<String, Integer> m = place.put(0, new HashMap<>(Map.of("a", 1, "b", 2)));
            return List.of(new HashMap<>(m), new TreeMap<>(m), Map.of("a", 1, "b", 2).equals(m), m.values(),
                    m.getOrDefault("z", 0));
        });
        Check.asOnHost(place -> {
            TreeMap<String, Integer> m = place.put(0, new TreeMap<>(Map.of("a", 1, "b", 2)));
            return List.of(new TreeMap<>(m), m.firstEntry(), m.descendingMap(), m.headMap("b"), m.clone());
        });
    }

    public static void argumentsThatCannotCross() {
        Check.asOnHost(place -> place.put(0, new Account(80)).entry().equals(Map.entry("a", 80)));
        Check.asOnHost(place -> place.put(0, new Account(1)).range(3).equals(List.of(0, 1, 2)));
        Check.asOnHost(place -> {
            List<Integer> l = place.put(0, new Account(1)).range(3);
            List<Integer> c = new ArrayList<>();
            l.forEach(c::add);
            return c;
        });
        Check.asOnHost(place -> {
            List<Integer> l = place.put(0, new Account(1)).range(5);
            l.sort(Comparator.reverseOrder());
            return l;
        });
        Check.asOnHost(place -> {
            List<Integer> l = place.put(0, new Account(1)).range(2);
            l.addAll(List.of(7, 8));
            l.addAll(new ArrayList<>(List.of(9)));
            return l;
        });
        Check.asOnHost(place -> {
            Map<String, Integer> m = place.put(0, new TreeMap<>(Map.of("a", 1, "b", 2)));
            StringBuilder b = new StringBuilder();
            m.forEach((k, v) -> b.append(k + v));
            return b;
        });
        Check.asOnHost(place -> {
            Map<Integer, Integer> m = place.put(0, new TreeMap<>());
            m.putAll(Map.of(1, 2, 3, 4));
            List<Integer> l = new ArrayList<>(List.of(5));
            m.computeIfAbsent(7, k -> l.remove(0));
            m.keySet().retainAll(Set.of(3, 7));
            return m + " " + l + m.equals(Map.of(3, 4, 7, 5));
        });
    }

    public static void argumentsThatCross() {
        Check.asOnHost(place -> {
            List<Integer> l = place.put(0, new Account(1)).range(3);
            int[] s = {0};
            l.forEach(x -> s[0] += x);
            return s;
        });
        Check.asOnHost(place -> {
            List<Integer> l = place.put(0, new Account(1)).range(5);
            l.sort(Comparator.comparing(x -> - x));
            Collections.swap(l, 0, 1);
            Collections.reverse(l);
            l.removeIf(x -> x == 2);
            l.replaceAll(x -> x + 1);
            return l + " " + Collections.max(l) + l.subList(1, 3);
        });
        Check.asOnHost(place -> {
            Map<String, List<Integer>> m = place.put(0, new HashMap<>());
            m.computeIfAbsent("a", k -> new ArrayList<>()).add(1);
            return m;
        });
        Check.asOnHost(place -> {
            List<Integer> l = place.put(0, new Account(1)).range(3);
            for (int x : l) {
                l.add(x);
            }
            return l;
        });
        Check.asOnHost(place -> place.put(0, new Random(4)).nextInt(100));
    }

    public static void streams() {
        Check.asOnHost(place -> place.put(0, new Account(8)).stream().map(x -> x * x).sum());
        Check.asOnHost(place -> {
            List<Integer> seen = new ArrayList<>();
            place.put(0, new Account(4)).stream().map(x -> x * x).forEach(seen::add);
            return seen;
        });
        Check.asOnHost(place
                -> place.put(0, new Account(1))
                        .range(5)
                        .stream()
                        .filter(x -> x > 1)
                        .map(x -> "v" + x)
                        .collect(Collectors.toList()));
        Check.asOnHost(
                place -> place.put(0, new Account(1)).range(5).stream().mapToInt(Integer::intValue).sum());
        Check.asOnHost(place
                -> place.put(0, new Account(1))
                        .range(5)
                        .stream()
                        .map(String::valueOf)
                        .collect(Collectors.joining(",")));
    }

    public static void subclasses() {
        Check.asOnHost(place -> {
            Recent m = place.put(0, new Recent());
            for (int i = 0; i < 5; i++) {
                m.put(i, i);
            }
            return m;
        });
        Check.asOnHost(place -> {
            Squares m = place.put(0, new Squares());
            return m + " " + m.contains(4) + new ArrayList<>(m);
        });
    }
}
