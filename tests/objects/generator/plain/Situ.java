package situ;

import java.lang.reflect.Constructor;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;

/** Stands in for Situ on plain HotSpot: every object is on the host, and every call runs at once. */
public final class Situ {
    private record Host(int id) implements Device {
        @Override
        public <T> T create(Class<T> type, Object... args) {
            try {
                Constructor<T> constructor = type.getDeclaredConstructor();
                constructor.setAccessible(true);
                return constructor.newInstance(args);
            } catch (ReflectiveOperationException failure) {
                throw new AssertionError(failure);
            }
        }

        /** Generated programs keep no other reference into the graph. */
        @Override
        public <T> T copyOf(T graph) {
            return graph;
        }

        @Override
        public <T> T call(Task<T> task) {
            return task.get();
        }
    }

    private Situ() {}

    public static List<Device> devices() {
        return List.of(new Host(0), new Host(1));
    }

    public static int[] map(int[] inputs, IntUnaryOperator function) {
        int[] results = new int[inputs.length];
        for (int i = 0; i < inputs.length; i++) {
            results[i] = function.applyAsInt(inputs[i]);
        }
        return results;
    }

    public static <A, B> List<B> map(List<A> inputs, Function<A, B> function) {
        List<B> results = new ArrayList<>();
        inputs.forEach(input -> results.add(function.apply(input)));
        return results;
    }

    public static void batch(Runnable body) {
        body.run();
    }
}
