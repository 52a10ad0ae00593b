package situ.internal.proxy;

import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.Spliterator;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.BaseStream;

/**
 * What a device runs for {@link HostViews}: stand-ins for arguments that cannot cross. Devices refuse
 * nearly all of situ.internal, so it uses nothing else of Situ. The functions are records, and so cross.
 */
final class Errands {
    enum Mark { END }

    /** Keeps an object on its device, where it can be recognised whatever crossing makes of it. */
    static final class Held {
        private final Object object;

        Held(Object object) {
            this.object = object;
        }
    }

    /** Leaves the JDK's method where it needs the result of a function of the host. */
    static final class Question extends RuntimeException {
        private static final long serialVersionUID = 1;

        final transient Object first;
        final transient Object second;
        /** The {@link Held} one of the two that is the entry's value. */
        final transient Object value;

        Question(Object first, Object second, Held value) {
            super(null, null, false, false);
            this.first = first;
            this.second = second;
            this.value = value;
        }
    }

    /** Knows a function's result for the value of one question, if of any, and asks for any other. */
    record Answer(boolean isValueFirst, Object askedValue, Object result) {
        Object apply(Object first, Object second) {
            Object value = isValueFirst ? first : second;
            if (askedValue instanceof Held asked && asked.object == value) {
                return result;
            }
            throw new Question(first, second, new Held(value));
        }
    }

    record OfOne(Answer answer) implements Function<Object, Object> {
        @Override
        public Object apply(Object key) {
            return answer.apply(key, null);
        }
    }

    record OfTwo(Answer answer) implements BiFunction<Object, Object, Object> {
        @Override
        public Object apply(Object first, Object second) {
            return answer.apply(first, second);
        }
    }

    /** Changes nothing, and so shows whether a collection allows the method at all. */
    record Idle() implements Predicate<Object>, UnaryOperator<Object>, Comparator<Object>, Runnable {
        @Override
        public void run() {}

        @Override
        public boolean test(Object element) {
            return false;
        }

        @Override
        public Object apply(Object element) {
            return element;
        }

        @Override
        public int compare(Object left, Object right) {
            return 0;
        }
    }

    record KeepValue() implements BiFunction<Object, Object, Object> {
        @Override
        public Object apply(Object key, Object value) {
            return value;
        }
    }

    private Errands() {}

    static Object listOf(Object[] elements) {
        List<Object> list = new ArrayList<>(elements.length);
        Collections.addAll(list, elements);
        return list;
    }

    /** It has the entries in the given order, and compares no keys. */
    static Object mapOf(Object[] keysAndValues) {
        List<Map.Entry<Object, Object>> entries = new ArrayList<>();
        for (int i = 0; i < keysAndValues.length; i += 2) {
            entries.add(new AbstractMap.SimpleImmutableEntry<>(keysAndValues[i], keysAndValues[i + 1]));
        }
        return new AbstractMap<Object, Object>() {
            @Override
            public Set<Entry<Object, Object>> entrySet() {
                return new AbstractSet<>() {
                    @Override
                    public Iterator<Entry<Object, Object>> iterator() {
                        return entries.iterator();
                    }

                    @Override
                    public int size() {
                        return entries.size();
                    }
                };
            }
        };
    }

    /** The verdicts are in the order of iteration. */
    static Object removeMarked(Object collection, Object[] verdicts) {
        int[] next = {0};
        return ((Collection<?>) collection)
                .removeIf(element -> next[0] < verdicts.length && (Boolean) verdicts[next[0]++]);
    }

    @SuppressWarnings("unchecked")
    static Object setAll(Object list, Object[] elements) {
        int[] next = {0};
        ((List<Object>) list).replaceAll(old -> next[0] < elements.length ? elements[next[0]++] : old);
        return null;
    }

    static Object close(Object stream) {
        ((BaseStream<?, ?>) stream).close();
        return null;
    }

    static Object next(Object spliterator) {
        Object[] element = {Mark.END};
        ((Spliterator<?>) spliterator).tryAdvance(found -> element[0] = found);
        return element[0];
    }
}
