import harness.Check;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntSupplier;
import java.util.function.IntUnaryOperator;

/** Ordinary classes and static methods behave on proxies as they do on the host. */
final class Shapes {
    static final List<Integer> LOG = new ArrayList<>();

    static final int[] COUNT = {0};

    static final AtomicInteger HITS = new AtomicInteger();

    static class Plain {
        int x;
    }

    static class Base {
        int x = 1;
        int who() {
            return 1;
        }
    }

    static class Derived extends Base {
        int x = 2;
        int who() {
            return super.who() + 10;
        }
    }

    static class Copy {
        int n;
        Copy(Account a) {
            n = a.n;
        }
    }

    static int depth(Account a) {
        return a == null ? 0 : 1 + depth(a.next);
    }

    static <T extends Comparable<T>> T max(T a, T b) {
        return a.compareTo(b) > 0 ? a : b;
    }

    static int viaCallback(Account a, IntUnaryOperator f) {
        return f.applyAsInt(a.n);
    }

    static int viaHostList(Account a, List<Integer> out) {
        out.add(a.n);
        return 1;
    }

    static void logIt(Account a) {
        LOG.add(a.n);
    }

    static void countIt(Account a) {
        COUNT[0] += a.n;
    }

    static void hitIt(Account a) {
        HITS.addAndGet(a.n);
    }

    static StringBuilder describe(Account a) {
        return new StringBuilder().append(a.n);
    }

    static List<Integer> collect(Account a) {
        List<Integer> l = new ArrayList<>();
        l.add(a.n);
        return l;
    }

    private Shapes() {}

    public static void innerClassesAndLambdas() {
        Check.asOnHost(place -> {
            Account a = place.put(0, new Account(4));
            return List.of(a.inner().twice(), a.new Inner().twice());
        });
        Check.asOnHost(place -> {
            Account a = place.put(0, new Account(4));
            IntSupplier s = a.supplier();
            s.getAsInt();
            return s.getAsInt() + " " + a.n;
        });
        Check.asOnHost(place -> {
            Account a = place.put(0, new Account(4));
            int s = 0;
            for (int x : a) {
                s += x;
            }
            return s;
        });
        Check.asOnHost(place -> {
            Account a = place.put(0, new Account(4));
            List<Integer> l = new ArrayList<>();
            a.forEach(l::add);
            return l;
        });
    }

    public static void methodsOfObject() {
        Check.asOnHost(place -> {
            Account a = place.put(0, new Account(4));
            Account b = a.clone();
            b.n++;
            return a + " " + b;
        });
        Check.asOnHost(place -> {
            Plain p = place.put(0, new Plain());
            Set<Plain> s = new HashSet<>();
            s.add(p);
            return s.contains(p) + " " + p.equals(p) + " " + p.toString().startsWith("Shapes$Plain@");
        });
        Check.asOnHost(place -> {
            List<Account> l = new ArrayList<>();
            for (int i : new int[] {3, 1, 2}) {
                l.add(place.put(0, new Account(i)));
            }
            Collections.sort(l);
            return l;
        });
        Check.asOnHost(place -> {
            List<Account> l = new ArrayList<>();
            for (int i : new int[] {3, 1, 2}) {
                l.add(place.put(i, new Account(i)));
            }
            l.sort(Comparator.comparingInt(a -> a.n));
            return l;
        });
        Check.asOnHost(place -> {
            Account.Point p = place.put(0, new Account.Point(1, "a"));
            return List.of(p.equals(new Account.Point(1, "a")), new Account.Point(1, "a").equals(p),
                    p.hashCode() == new Account.Point(1, "a").hashCode(), p.toString(), p.twice());
        });
    }

    public static void fields() {
        Check.asOnHost(place -> {
            Account a = place.put(0, new Account(4));
            a.v += 1L << 40;
            a.v++;
            return a.v;
        });
        Check.asOnHost(place -> {
            Account a = place.put(0, new Account(4));
            a.names.add("x");
            return a.names + " " + a.names.size();
        });
        Check.asOnHost(place -> {
            Derived d = place.put(0, new Derived());
            ((Base) d).x = 7;
            return d.x + " " + ((Base) d).x + " " + d.who();
        });
        Check.asOnHost(place -> new Copy(place.put(0, new Account(4))).n);
    }

    public static void resultsAndExceptions() {
        Check.asOnHost(place -> place.put(0, new Account(4)).sum(1, 2, 3));
        Check.asOnHost(place -> {
            Account a = place.put(0, new Account(4));
            try {
                a.checked();
                return 0;
            } catch (Account.Refusal e) {
                return e + " " + e.getCause() + " " + (e.acc == a) + e.getStackTrace()[0];
            }
        });
        Check.asOnHost(place -> {
            Account a = place.put(0, new Account(4));
            return a.opt().get() == a;
        });
        Check.asOnHost(place -> place.put(0, new Account(80)).pair());
        Check.asOnHost(place -> place.put(0, new Account(80)).big().add(BigInteger.ONE));
        Check.asOnHost(place -> BigInteger.ONE.add(place.put(0, new Account(80)).big()));
    }

    public static void staticMethods() {
        Check.asOnHost(place -> {
            Account a = new Account(1);
            a.next = new Account(2);
            Account h = new Account(0);
            h.next = place.put(0, a);
            return depth(h);
        });
        Check.asOnHost(place -> max(place.put(0, new Account(1)), place.put(0, new Account(2))));
        Check.asOnHost(place -> max(new Account(1), place.put(0, new Account(2))));
        Check.asOnHost(place -> {
            List<Integer> l = new ArrayList<>();
            viaCallback(place.put(0, new Account(1)), x -> {
                l.add(x);
                return x;
            });
            viaHostList(place.put(0, new Account(2)), l);
            return l;
        });
        Check.asOnHost(place -> describe(place.put(0, new Account(1))).append("x"));
        Check.asOnHost(place -> {
            List<Integer> l = collect(place.put(0, new Account(1)));
            l.addAll(collect(place.put(1, new Account(2))));
            return l;
        });
    }

    public static void aWriteToAStaticsObjectStaysOnTheHost() {
        Check.asOnHost(place -> {
            LOG.clear();
            logIt(place.put(0, new Account(1)));
            return LOG.toString();
        });
        Check.asOnHost(place -> {
            COUNT[0] = 0;
            countIt(place.put(0, new Account(1)));
            return COUNT[0];
        });
        Check.asOnHost(place -> {
            HITS.set(0);
            hitIt(place.put(0, new Account(1)));
            return HITS.get();
        });
    }
}
