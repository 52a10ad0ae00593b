import java.util.List;
import java.util.Random;

/** The random choices for one program. Random's sequence is the same on every JDK. */
final class Choices {
    private final Random random;

    Choices(int number) {
        random = new Random(number * 0x9e3779b97f4a7c15L);
    }

    int below(int bound) {
        return random.nextInt(bound);
    }

    boolean percent(int chance) {
        return below(100) < chance;
    }

    <T> T pick(List<T> options) {
        return options.get(below(options.size()));
    }

    String pick(String... options) {
        return pick(List.of(options));
    }
}
