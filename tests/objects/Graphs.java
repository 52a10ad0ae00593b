import harness.Check;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import situ.Situ;
import situ.SituException;

/** Device.copyOf and Situ.fetch. */
final class Graphs {
    static final class Chain {
        static final Chain END = new Chain(null);
        final Chain next;

        Chain(Chain next) {
            this.next = next;
        }

        int length() {
            return this == END ? 0 : 1 + next.length();
        }
    }

    private Graphs() {}

    public static void aLongRingGoesThereAndBack() {
        int length = 50_000;
        Cell first = new Cell(0);
        Cell last = first;
        for (int i = 1; i < length; i++) {
            last = last.grow();
        }
        last.next = first;
        first.held = last.held = new long[] {7};
        Cell remote = Check.device(0).copyOf(first);
        remote.next.add(10);
        Cell copy = Situ.fetch(remote);
        Check.equal(11, copy.next.number);
        Cell end = copy;
        while (end.next != copy) {
            end = end.next;
        }
        Check.equal(length - 1, end.number);
        Check.that(end.held == copy.held && Situ.deviceOf(end).isEmpty() && first.next.number == 1);
    }

    public static void sentinelsStayThemselves() {
        Set<String> set = Check.device(1).copyOf(new HashSet<>(Set.of("a", "b")));
        Check.that(set.remove("a") && set.add("c"));
        Set<String> copy = Situ.fetch(set);
        Check.that(copy.remove("b") && copy.remove("c") && copy.isEmpty());
        Chain chain = Check.device(1).copyOf(new Chain(new Chain(Chain.END)));
        Check.equal(2, chain.length());
        Check.that(Situ.fetch(chain).next.next == Chain.END);
    }

    @SuppressWarnings("unchecked")
    public static void keysWithIdentityHashesAreStillFound() {
        Cell key = new Cell(1);
        key.held = new HashMap<>(Map.of(key, "cell", Values.Colour.RED, "red"));
        Cell remote = Check.device(2).copyOf(key);
        Map<Object, String> map = (Map<Object, String>) remote.held;
        Check.equal("cell red", map.get(remote) + " " + map.get(Values.Colour.RED));
        Cell copy = Situ.fetch(remote);
        Check.equal("cell", ((Map<Object, String>) copy.held).get(copy));
    }

    public static void aProxyIsCopiedToAnotherDevice() {
        Cell cell = Check.device(0).create(Cell.class, 4);
        cell.grow();
        Cell moved = Check.device(1).copyOf(cell);
        Check.equal(5, moved.next.number);
        Check.equal(1, Situ.deviceOf(moved.next).orElseThrow().id());
    }

    public static void whatCannotBeCopiedIsNamed() {
        Cell cell = new Cell(0);
        cell.grow().held = Thread.currentThread().getThreadGroup();
        Check.fails(SituException.class,
                () -> Check.device(0).copyOf(cell), "java.lang.ThreadGroup", "held by a Cell");
        Check.fails(SituException.class, () -> Check.device(0).copyOf(new int[1]), "array of int");
    }
}
