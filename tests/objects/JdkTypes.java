import harness.Check;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.IntBuffer;
import java.nio.channels.Channels;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.Date;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PropertyPermission;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TimeZone;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import situ.Situ;

/** A proxy has every public type of its object, even if that is a final or sealed class of the JDK. */
final class JdkTypes {
    static class Page {
        StringBuilder text = new StringBuilder("a");

        Matcher digits(String input) {
            return Pattern.compile("(\\d)(\\d*)").matcher(input);
        }
    }

    private JdkTypes() {}

    private static BitSet bits(long word) {
        return BitSet.valueOf(new long[] {word});
    }

    public static void builders() {
        Check.asOnHost(place -> {
            Page page = place.put(0, new Page());
            StringBuilder text = page.text.append(1).append(List.of(2)).append(new StringBuilder("\u20ac"));
            text.insert(0, new StringBuffer("b")).append(new StringBuffer("c")).setCharAt(1, 'A');
            return List.of(text == page.text, new String(text), new StringBuilder("x").append(text),
                    "" + text, "bA1[2]\u20acc".contentEquals(text), new StringBuilder("bA").compareTo(text),
                    text.compareTo(new StringBuilder("c")), text.equals(new StringBuilder()),
                    String.join("-", text, text), text.chars().sum(), new StringBuffer().append(text));
        });
        Check.asOnHost(place -> {
            StringBuffer text = place.put(0, new StringBuffer("abc"));
            return new String(text.reverse()) + new StringBuilder().append(text) + text.charAt(3);
        });
        Check.asOnHost(place -> {
            StringJoiner parts = place.put(0, new StringJoiner(",", "<", ">")).add("a");
            parts.add(new StringBuilder("b")).merge(new StringJoiner("+").add("c").add("d"));
            return new StringJoiner(";").add("z").merge(parts) + " " + parts;
        });
        Check.that(Situ.deviceOf(Check.device(1).create(StringBuilder.class, "a")).isPresent());
        Check.that(Situ.deviceOf(new StringBuilder()).isEmpty());
    }

    public static void matchers() {
        Check.asOnHost(place -> {
            Matcher matcher = place.put(0, new Page()).digits("a12 b345");
            StringBuilder found = new StringBuilder();
            while (matcher.find()) {
                found.append(matcher.group(2)).append(matcher.start());
            }
            return found + " " + matcher.pattern().matcher("7").matches() + matcher.replaceAll("$1");
        });
    }

    public static void buffers() {
        Check.asOnHost(place -> {
            ByteBuffer bytes = place.put(0, ByteBuffer.allocate(32));
            ByteBuffer source = ByteBuffer.wrap("text".getBytes(StandardCharsets.UTF_8));
            bytes.put(source)
                    .put(ByteBuffer.allocateDirect(2).put(1, (byte) 66))
                    .putLong(0x4142434445464748L);
            bytes.flip().order(ByteOrder.LITTLE_ENDIAN);
            ByteBuffer local = ByteBuffer.allocate(14).put(bytes.duplicate()).flip();
            ByteArrayOutputStream written = new ByteArrayOutputStream();
            Channels.newChannel(written).write(bytes.slice());
            return List.of(bytes, source, local.equals(bytes), bytes.equals(local), local.compareTo(bytes),
                    local.put(9, (byte) 0).mismatch(bytes), written, bytes.asIntBuffer().get(),
                    StandardCharsets.UTF_8.decode(bytes), bytes.remaining(),
                    bytes.order() == ByteOrder.LITTLE_ENDIAN);
        });
        Check.asOnHost(place -> {
            IntBuffer numbers = place.put(0, IntBuffer.wrap(new int[] {1, 2, 3}));
            CharBuffer text = place.put(0, CharBuffer.wrap("abc".toCharArray()));
            return List.of(IntBuffer.wrap(new int[] {1, 2, 3}).equals(numbers), numbers.get(),
                    CharBuffer.allocate(3).put(text).flip(), text.position());
        });
    }

    public static void setsOfEnumsAndBits() {
        Check.asOnHost(place -> {
            EnumSet<TimeUnit> units = place.put(0, EnumSet.of(TimeUnit.DAYS, TimeUnit.HOURS));
            EnumSet<TimeUnit> local = EnumSet.of(TimeUnit.DAYS);
            local.addAll(units);
            return List.of(local.equals(units), units.equals(local), local.containsAll(units),
                    EnumSet.complementOf(units), units.addAll(EnumSet.of(TimeUnit.SECONDS)),
                    units.removeAll(local), units);
        });
        Check.asOnHost(place -> {
            EnumMap<TimeUnit, Integer> local = new EnumMap<>(Map.of(TimeUnit.DAYS, 1));
            EnumMap<TimeUnit, Integer> remote = place.put(0, local.clone());
            return List.of(local.equals(remote), remote.equals(local));
        });
        Check.asOnHost(place -> {
            BitSet remote = place.put(0, bits(6));
            remote.or(bits(9));
            remote.andNot(place.put(1, bits(1)));
            return List.of(
                    remote, remote.equals(bits(14)), bits(14).equals(remote), remote.equals(List.of()));
        });
    }

    public static void equalsThatTestsForItsOwnClass() {
        for (Object local : List.of(TimeZone.getTimeZone("GMT+2"), new PropertyPermission("a", "read"))) {
            Check.that(local.equals(Check.device(0).copyOf(local)));
        }
    }

    public static void classesAndEquality() {
        List<Object> samples = List.of(new ArrayList<>(List.of(1)), List.of(1), Set.of(1),
                Arrays.asList(1, 2), Collections.unmodifiableMap(new HashMap<>(Map.of(1, 2))),
                Map.entry(1, 2), new StringBuilder(), ByteBuffer.allocate(1), EnumSet.of(TimeUnit.DAYS),
                new JdkObjects.Squares(), new Date(5));
        for (Object local : samples) {
            Object remote = Check.device(0).copyOf(local);
            Check.equal(local.getClass(), remote.getClass());
            Check.that(local.getClass().isInstance(remote));
            Function<Object, Class<?>> classOf = Object::getClass;
            Check.equal(local.getClass(), classOf.apply(remote));
            Check.equal(local.getClass(), Check.device(0).call(() -> classOf.apply(remote)));
            boolean isEqual = !(local instanceof StringBuilder);
            Check.equal(List.of(local, isEqual, isEqual),
                    List.of(local, local.equals(remote), remote.equals(local)));
        }
    }
}
