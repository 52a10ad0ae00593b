package programs;

/** Switches on patterns, which javac has compiled since Java 21. */
public class Patterns {
    sealed interface Tree permits Leaf, Pair, Mark {}

    record Leaf(int value) implements Tree {}

    record Pair(Tree left, Tree right) implements Tree {}

    enum Mark implements Tree { OPEN, CLOSED }

    Object[] things = {null, 5, -5, "text", new int[3], Mark.OPEN, 2.5};

    private static int weigh(Tree tree) {
        return switch (tree) {
            case Leaf(int value) -> value;
            case Pair(Leaf(int value), Tree rest) -> value * 100 + weigh(rest);
            case Pair(Tree left, Tree right) -> weigh(left) - weigh(right);
            case Mark.OPEN -> 1;
            case Mark.CLOSED -> 2;
        };
    }

    public int recordPatterns() {
        return weigh(new Pair(new Pair(new Leaf(things.length), Mark.CLOSED), Mark.OPEN));
    }

    public int primitiveComponents() {
        int digits = 0;
        for (Tree tree : new Tree[] {new Leaf(things.length), new Leaf(-1), Mark.OPEN}) {
            digits = digits * 10 + switch (tree) {
                case Leaf(int value) when value > 0 -> 1;
                case Leaf(int value) -> 2;
                default -> 3;
            };
        }
        return digits;
    }

    public int constantsAmongPatterns() {
        int digits = 0;
        for (int i = 0; i < 2; i++) {
            digits = digits * 1000 + switch (Mark.values()[i]) {
                case OPEN -> 100;
                case Mark other -> 200;
            } + switch (Character.valueOf((char) ('a' + i))) {
                case 'b' -> 10;
                case Character other -> 20;
            } + switch ("text".substring(i)) {
                case "text" -> 1;
                case String other -> 2;
            };
        }
        return digits;
    }

    public Object typePatterns() {
        int[] results = new int[things.length];
        for (int i = 0; i < results.length; i++) {
            results[i] = switch (things[i]) {
                case null -> -1;
                case Integer number when number > 0 -> number;
                case Integer number -> number * 2;
                case String text -> text.length();
                case int[] array -> array.length;
                default -> 0;
            };
        }
        return results;
    }
}
