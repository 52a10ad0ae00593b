package programs;

import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.IntSupplier;
import java.util.function.Supplier;

/** What javac turns into switches, invokedynamic and static fields. */
public class Language {
    enum Suit {
        CLUBS,
        HEARTS {
            @Override
            int worth() {
                return 10;
            }
        },
        SPADES;

        int worth() {
            return ordinal();
        }
    }

    record Point(int x, long y, String label, double weight) {}

    static final class Late {
        static final int[] SQUARES = {0, 1, 4, 9};
        static long start = SQUARES[3] * 1000L;
    }

    int three = 3;
    int[] selectors = {Integer.MIN_VALUE, -1, 0, 1, 2, 3, 4, 5, 1000, 1 << 20, Integer.MAX_VALUE};
    String[] words = {"Aa", "BB", "other", ""};

    public Object integerSwitches() {
        int[] results = new int[selectors.length];
        for (int i = 0; i < results.length; i++) {
            results[i] = switch (selectors[i]) {
                case -1 -> 7;
                case 0, 2 -> three;
                case 1 -> i* i;
                case 4 -> 11;
                default -> 0;
            };
            results[i] += switch (selectors[i]) {
                case Integer.MIN_VALUE -> 100;
                case 1000 -> 200;
                case Integer.MAX_VALUE -> 300;
                default -> 400;
            };
        }
        return results;
    }

    public int stringSwitchWithEqualHashes() {
        int digits = 0;
        for (String word : words) {
            digits = digits * 10 + switch (word) {
                case "Aa" -> 1;
                case "BB" -> 2;
                case "" -> 3;
                default -> 4;
            };
        }
        return digits;
    }

    public Object enums() {
        int digits = 0;
        for (Suit suit : Suit.values()) {
            digits = digits * 100 + suit.worth() + switch (suit) {
                case CLUBS -> 20;
                case SPADES -> 40;
                default -> 60;
            };
        }
        return new Object[] {
                digits, Suit.values()[three - 2], Suit.valueOf("SPADES") == Suit.SPADES, Suit.CLUBS.name()};
    }

    public Object records() {
        Point point = new Point(three, -three, words[0], 0.5);
        Point same = new Point(3, -3, "Aa", 0.5);
        return new Object[] {
                point, point.toString(), point.equals(same), point.equals(words), point.hashCode()};
    }

    public Object lambdas() {
        long captured = three * 1000000000L;
        Function<Integer, Function<Integer, Long>> curried = a -> b -> a * b + captured;
        BiFunction<String, Integer, Character> unbound = String::charAt;
        IntSupplier bound = words[2] ::length;
        Supplier<Language> constructor = Language::new;
        Function<Integer, int[]> arrays = int[] ::new;
        return new Object[] {curried.apply(4).apply(5), unbound.apply(words[2], 1), bound.getAsInt(),
                constructor.get().three, arrays.andThen(array -> array.length).apply(three)};
    }

    public String concatenation() {
        Object nothing = null;
        return words[0] + three + 'c' + (three * -5000000000L) + (three > 2) + nothing + (byte) three
                + "\u0001\u20ac" + Suit.HEARTS;
    }

    public long staticFields() {
        return Late.start + Late.SQUARES[three];
    }

    public Object slotReusedForOtherTypes() {
        Object[] results = new Object[4];
        for (int i = 0; i < three; i++) {
            if (i == 0) {
                long wide = -three;
                results[0] = wide;
            } else if (i == 1) {
                String text = words[i];
                float single = text.length();
                results[1] = text;
                results[2] = single;
            } else {
                int narrow = i;
                double real = narrow / 8.0;
                results[3] = real;
            }
        }
        return results;
    }

    public Object stackShuffles() {
        long[] longs = {1, 2};
        int[] ints = {1, 2};
        long a = longs[three - 2]++ + (longs[0] <<= three);
        int b = ints[three - 3]-- + (ints[1] *= three++);
        b += 40000;
        return new Object[] {a, b, longs, ints, three};
    }

    public int labelledLoops() {
        int count = 0;
    rows:
        for (int i = 0; i < 10; i++) {
            int j = 0;
            do {
                if (i * j == three * 4) {
                    continue rows;
                }
                if (i + j > three * 5) {
                    break rows;
                }
                count += i ^ j;
            } while (++j < i);
        }
        return count;
    }

    public void printsInOrder() {
        for (int i = 0; i < three; i++) {
            System.out.print(i);
            System.out.println(words[i]);
        }
        System.out.println(three / 2.0);
        System.out.println(Suit.SPADES);
    }

    private static Runnable constantLambda() {
        return () -> {};
    }

    private static Runnable capturingLambda(int[] captured) {
        return () -> captured[0]++;
    }

    public boolean[] aLambdaThatCapturesNothingIsOneObject() {
        int[] cell = {0};
        return new boolean[] {
                constantLambda() == constantLambda(), capturingLambda(cell) == capturingLambda(cell)};
    }
}
