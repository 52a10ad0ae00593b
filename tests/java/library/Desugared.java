package library;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;

/** What javac leaves to invokedynamic, and enums. */
public class Desugared {
    interface Marker {}

    interface Shape {
        int sides();

        default Supplier<String> describer() {
            return () -> "sides " + sides();
        }
    }

    record Everything(boolean flag, byte tiny, char letter, short half, int word, long wide, float single,
            double precise, String text, List<Integer> list) {}

    record Empty() {}

    enum Planet {
        MERCURY,
        VENUS {
            @Override
            int moons() {
                return -1;
            }
        },
        EARTH;

        int moons() {
            return ordinal() / 2;
        }
    }

    public String lambdasCaptureEveryKind() {
        byte tiny = (byte) "\u00f0".charAt(0);
        long wide = Long.MIN_VALUE + tiny;
        double precise = tiny / 3.0;
        char letter = (char) tiny;
        int[] cell = {4};
        LongSupplier sum = () -> tiny + wide + (long) (precise * 1e6) + letter + cell[0]++;
        return sum.getAsLong() + " " + sum.getAsLong();
    }

    public String methodReferencesAdaptTheirTypes() {
        ToLongFunction<String> widened = String::length;
        BiFunction<Integer, Integer, Long> boxed = Long::sum;
        Supplier<List<String>> constructed = ArrayList::new;
        IntFunction<int[][]> array = int[][] ::new;
        Function<String, String> bound = "left" ::concat;
        Shape triangle = () -> 3;
        Runnable marked = (Runnable & Marker & Serializable) () -> {};
        return widened.applyAsLong("four") + " " + boxed.apply(-1, -2) + constructed.get()
                + array.apply(3).length + bound.andThen(String::length).apply("right")
                + triangle.describer().get() + (marked instanceof Marker) + (marked instanceof Serializable)
                + (triangle instanceof Marker)
                + Comparator.comparing(String::length).reversed().compare("a", "bb");
    }

    public String concatenationTakesEveryKind() {
        Everything all = sample(0.1);
        Object nothing = null;
        Object nameless = new Object() {
            @Override
            public String toString() {
                return null;
            }
        };
        return all.flag + "\1" + all.tiny + "\2" + all.letter + "\0" + all.half + all.word + "\ud83d\ude00"
                + all.wide + all.single + ' ' + all.precise + all.text + nothing + nameless;
    }

    private static Everything sample(double precise) {
        return new Everything(true, (byte) -3, '\u20ac', (short) -300, Integer.MIN_VALUE, Long.MIN_VALUE,
                1.5e-9f, precise, null, List.of(1, 2));
    }

    public String recordsPrintHashAndCompare() {
        record Local(int[] values) {}
        return sample(2.5) + " " + sample(-0.0).hashCode() + sample(Double.NaN).equals(sample(Double.NaN))
                + sample(0.0).equals(sample(-0.0)) + sample(1).equals(null) + sample(1).equals(new Empty())
                + new Empty() + new Empty().hashCode() + new Local(null)
                + new Local(new int[0]).equals(new Local(new int[0]));
    }

    public String enumsSwitchAndCollect() {
        EnumMap<Planet, String> notes = new EnumMap<>(Planet.class);
        for (Planet planet : Planet.values()) {
            notes.put(planet, switch (planet) {
                case MERCURY -> "first";
                default -> planet.name() + planet.moons();
            });
        }
        String refusal;
        try {
            refusal = Planet.valueOf("PLUTO").name();
        } catch (IllegalArgumentException failure) {
            refusal = failure.getMessage();
        }
        return notes + " " + EnumSet.complementOf(EnumSet.of(Planet.VENUS))
                + Planet.VENUS.compareTo(Planet.EARTH) + (Planet.valueOf("VENUS") == Planet.VENUS)
                + Planet.VENUS.getDeclaringClass() + refusal;
    }
}
