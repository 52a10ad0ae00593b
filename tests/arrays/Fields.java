import harness.Check;
import java.util.Random;
import situ.Situ;

/** Fields of proxies go through the cache, and are never stale. */
public final class Fields {
    static final class Link {
        byte small;
        short medium;
        long large;
        volatile int flag;
        Object held;
        Link next;

        Link(int more) {
            for (Link last = this; more > 0; more--) {
                last = last.next = new Link(0);
            }
        }

        long total() {
            long sum = 0;
            for (Link link = this; link != null; link = link.next) {
                sum = sum * 31 + link.small + 3 * link.medium + 7 * link.large + 11 * link.flag
                        + (link.held == null ? 0 : link.held.hashCode());
            }
            return sum;
        }

        void stir() {
            for (Link link = this; link != null; link = link.next) {
                link.medium += link.small++;
            }
        }
    }

    private Fields() {}

    public static void randomTracesAgreeWithHostObjects() {
        Link[] roots = {new Link(40), Check.device(1).create(Link.class, 40)};
        for (int seed = 0; seed < 1500; seed++) {
            Check.equal(step(roots[0], new Random(seed * 7919L)), step(roots[1], new Random(seed * 7919L)));
        }
    }

    private static Object step(Link root, Random random) {
        Link link = root;
        for (int hops = random.nextInt(40); hops > 0 && link.next != null; hops--) {
            link = link.next;
        }
        switch (random.nextInt(14)) {
            case 0, 1 -> link.small = (byte) random.nextInt();
            case 2, 3 -> link.medium = (short) random.nextInt();
            case 4, 5 -> link.large = random.nextLong();
            case 6 -> link.flag += 3;
            case 7 -> link.held = random.nextBoolean() ? "text " + random.nextInt() : null;
            case 8 -> link.next = link.next == null || random.nextInt(4) > 0 ? link.next : link.next.next;
            case 9 -> link.stir();
            case 10 -> link.large = root.total();
            case 11 -> link.large = Situ.fetch(root).total();
            default -> {
                return link.small + " " + link.medium + " " + link.large + " " + link.held;
            }
        }
        return null;
    }
}
