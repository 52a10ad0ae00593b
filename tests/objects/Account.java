import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;

/** An ordinary class with many kinds of member. */
class Account implements Comparable<Account>, Cloneable, Iterable<Integer> {
    record Point(int x, String s) {
        int twice() {
            return 2 * x;
        }
    }

    static class Refusal extends Exception {
        private static final long serialVersionUID = 1;
        final transient Account acc;
        Refusal(String m, Account a, Throwable c) {
            super(m, c);
            acc = a;
        }
    }

    int n;
    volatile long v;
    List<String> names = new ArrayList<>();
    Account next;
    AtomicInteger ai = new AtomicInteger();

    Account(int n) {
        this.n = n;
    }

    int get(int k) {
        return n + k;
    }

    int div(int k) {
        return n / k;
    }

    boolean has(int k) {
        return k % 3 == 0;
    }

    long wide(int k) {
        return (long) k << 33;
    }

    Integer boxed(int k) {
        return k == 77 ? null : k;
    }

    Object obj(int k) {
        return k == 5 ? (Object) 5 : "s" + k;
    }

    int add(int k) {
        return n += k;
    }

    void inc(int k) {
        n += k;
    }

    int fill2(int[] a, int k) {
        return a[0] += k;
    }

    List<Integer> range(int k) {
        List<Integer> l = new ArrayList<>();
        for (int i = 0; i < k; i++) {
            l.add(i);
        }
        return l;
    }

    Point point(int k) {
        return new Point(k, "p" + k);
    }

    Account child(int k) {
        return new Account(k);
    }

    Account self() {
        return this;
    }

    void checked() throws Refusal {
        throw new Refusal("bad", this, new IllegalStateException("cause"));
    }

    @Override
    public int compareTo(Account o) {
        return Integer.compare(n, o.n);
    }

    @Override
    public Account clone() {
        try {
            return (Account) super.clone();
        } catch (CloneNotSupportedException e) {
            throw new AssertionError(e);
        }
    }

    @Override
    public String toString() {
        return "Account" + n;
    }

    class Inner {
        int twice() {
            return 2 * n;
        }
    }

    Inner inner() {
        return new Inner();
    }

    IntSupplier supplier() {
        return () -> ++n;
    }

    @Override
    public Iterator<Integer> iterator() {
        return new Iterator<>() {
            int i;
            @Override
            public boolean hasNext() {
                return i < 3;
            }
            @Override
            public Integer next() {
                return n + i++;
            }
        };
    }

    int sum(int... xs) {
        return Arrays.stream(xs).sum();
    }

    synchronized int sync() {
        return ++n;
    }

    Optional<Account> opt() {
        return Optional.of(this);
    }

    BigInteger big() {
        return BigInteger.TWO.pow(n);
    }

    Map.Entry<String, Integer> entry() {
        return Map.entry("a", n);
    }

    Account[] pair() {
        return new Account[] {this, new Account(2)};
    }

    IntStream stream() {
        return IntStream.range(0, n);
    }
}
