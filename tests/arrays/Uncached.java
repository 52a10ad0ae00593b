import harness.Check;
import situ.LongArray;
import situ.Stats;

/** With --no-cache, each access is a message. */
public final class Uncached {
    private Uncached() {}

    public static void eachAccessIsAMessage() {
        Fields.Link link = Check.device(0).create(Fields.Link.class, 0);
        try (LongArray array = LongArray.allocate(100)) {
            Stats cost = Messages.costOf(() -> Messages.repeat(10, () -> {
                array.set(3, link.large + 1);
                return link.large = array.get(3);
            }));
            Check.equal(new long[] {40, 0, 10}, new long[] {cost.messages(), cost.cacheHits(), link.large});
        }
    }
}
