import harness.Check;
import java.math.BigInteger;
import java.text.MessageFormat;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import situ.Situ;

/** A static method or a lambda does the same wherever Situ chooses to run it. */
final class MovedCode {
    static final class Link {
        int value = 4;
        Link next;
    }

    static final int[] COUNT = {0};
    static final long[] POWERS = {1, 10, 100};
    static final List<Link> ELSEWHERE = new ArrayList<>();
    static int appended;

    private MovedCode() {}

    private static void bump(int[] counter) {
        counter[0]++;
    }

    static Link count(Link link) {
        bump(COUNT);
        return new Link();
    }

    static int addOther(Link link) {
        return link.value + ELSEWHERE.get(0).value++;
    }

    static String describe(Link link) {
        return MessageFormat.format("{0,number,percent}", link.value);
    }

    static List<Object> listOf(Link link) {
        return new ArrayList<>(List.of(link.value));
    }

    static void append(Link link) {
        appended++;
        link.next = new Link();
    }

    static long weigh(Link link) {
        return BigInteger.valueOf(POWERS[link.value % 3]).pow(link.next.value).longValue();
    }

    static int last(Link link, int length) {
        long[] room = new long[length];
        room[length - 1] = link.value;
        return (int) room[length - 1];
    }

    public static void aWriterOfSharedStateStays() {
        Check.that(Situ.deviceOf(count(Check.device(0).create(Link.class))).isEmpty());
        Check.equal(1, COUNT[0]);
    }

    public static void whatADeviceCannotDoStays() {
        Check.asOnHost(place -> {
            Link link = place.put(0, new Link());
            ELSEWHERE.add(0, place.put(1, new Link()));
            List<Object> made = listOf(link);
            made.add(new StringBuilder("of the host"));
            return List.of(addOther(link), describe(link), made, made.getClass());
        });
    }

    public static void aMethodThatDoesNotFitRunsOnTheHost() {
        Check.equal(4, last(Check.device(3).create(Link.class), 10_000_000));
    }

    public static void linkingAndReadingTablesMove() {
        Link link = Check.device(0).create(Link.class);
        append(link);
        Check.equal(1, appended);
        Check.equal(1L, Check.cost(() -> Check.equal(10_000L, weigh(link))).calls());
    }

    public static void aLambdaStaysIfADeviceCannotRunIt() {
        Check.asOnHost(place -> {
            List<Integer> numbers = place.put(0, new ArrayList<>(List.of(1, 2, 3)));
            ELSEWHERE.add(0, place.put(1, new Link()));
            numbers.forEach(number -> ELSEWHERE.get(0).value += number);
            numbers.removeIf(number -> number == Situ.devices().size() - 1);
            Map<Integer, List<Integer>> lists = place.put(0, new HashMap<>());
            lists.computeIfAbsent(1, key -> new ArrayList<>()).add(2);
            return List.of(ELSEWHERE.get(0).value, lists.toString(),
                    numbers.stream()
                            .map(number -> MessageFormat.format("{0,number,percent}", number))
                            .toList());
        });
    }
}
