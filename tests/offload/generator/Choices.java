import java.util.List;
import java.util.Random;

/** The random choices for one nest, and its new names. */
final class Choices {
    /** Most nests are tame, so that they have few dependences and run in parallel. */
    boolean isWild;

    /** While it is set, nothing is chosen that could throw or leave the loop. */
    boolean isSafe;

    boolean hasInnerLoop;

    /** Whether it has an array that some devices cannot use, or two that overlap. */
    boolean hasAwkwardArray;

    private final Random random;
    private int names;

    Choices(long seed) {
        random = new Random(seed);
        isWild = percent(30);
    }

    int below(int bound) {
        return random.nextInt(bound);
    }

    boolean percent(int chance) {
        return below(100) < chance;
    }

    /** For what may stop the nest. */
    boolean risks(int chance) {
        return !isSafe && percent(chance);
    }

    String pick(String... choices) {
        return choices[below(choices.length)];
    }

    <T> T pick(List<T> choices) {
        return choices.get(below(choices.size()));
    }

    Primitive type() {
        return percent(45) ? wholeType() : pick(List.of(Primitive.values()));
    }

    Primitive wholeType() {
        return percent(50) ? Primitive.INT : Primitive.LONG;
    }

    Primitive integerType() {
        return percent(60) ? wholeType() : pick(List.of(Primitive.BYTE, Primitive.SHORT, Primitive.CHAR));
    }

    Primitive numberType() {
        return percent(25) ? pick(List.of(Primitive.FLOAT, Primitive.DOUBLE)) : integerType();
    }

    String literal(Primitive type, int edgeChance) {
        if (type == Primitive.BOOLEAN || percent(edgeChance)) {
            return pick(type.edges);
        }
        return type.cast(type.isFloating() ? pick("0.5", "-2.25", "0.1", "3")
                                           : pick("0", "1", "3", "-17", "100", "256"));
    }

    String name(String start) {
        return start + names++;
    }
}
