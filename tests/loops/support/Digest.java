import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Prints all that a case left: a line for each named value, with the objects that it is the first to reach.
 * Objects are numbered as they are met, so the lines also show which references are the same. Strings, boxes
 * and lambdas count as values, since Java does not fix their identity.
 */
final class Digest {
    private static final int LONGEST_LINE = 300;

    private final Map<String, Object> roots = new LinkedHashMap<>();
    private final Map<Object, Integer> numbers = new IdentityHashMap<>();
    private final Deque<Object> waiting = new ArrayDeque<>();

    /** Only remembers the value, so an object is printed as it is at the end. */
    void add(String name, Object value) {
        roots.put(name, value);
    }

    void addStatics(Class<?> type) throws ReflectiveOperationException {
        for (Field field : fields(type, true)) {
            add(type.getName() + "." + field.getName(), field.get(null));
        }
    }

    void print(String prefix) throws Exception {
        for (Map.Entry<String, Object> root : roots.entrySet()) {
            String text = describe(root.getValue());
            if (text.length() > LONGEST_LINE) {
                text = text.substring(0, LONGEST_LINE) + "... " + text.hashCode();
            }
            System.out.println(prefix + root.getKey() + " = " + text);
        }
        for (Object object : numbers.keySet()) {
            if (object instanceof AutoCloseable array) {
                array.close();
            }
        }
    }

    private String describe(Object value) throws ReflectiveOperationException {
        StringBuilder text = new StringBuilder(name(value));
        while (!waiting.isEmpty()) {
            Object object = waiting.poll();
            text.append("; ").append(name(object)).append(' ').append(object.getClass().getTypeName());
            text.append(parts(object).stream().map(this::name).toList());
        }
        return text.toString();
    }

    private String name(Object value) {
        if (value == null || value instanceof Number || value instanceof Boolean || value instanceof Enum) {
            return String.valueOf(value);
        }
        if (value instanceof String || value instanceof Character) {
            return value.toString()
                    .chars()
                    .mapToObj(c -> c >= ' ' && c <= '~' ? Character.toString(c) : "\\" + c)
                    .collect(Collectors.joining("", "'", "'"));
        }
        if (value instanceof IntUnaryOperator function) {
            return "3 -> " + function.applyAsInt(3);
        }
        if (numbers.putIfAbsent(value, numbers.size()) == null) {
            waiting.add(value);
        }
        return "#" + numbers.get(value);
    }

    private List<Object> parts(Object object) throws ReflectiveOperationException {
        List<Object> parts = new ArrayList<>();
        if (object instanceof AutoCloseable) {
            return parts(object.getClass().getMethod("toArray").invoke(object));
        } else if (object.getClass().isArray()) {
            IntStream.range(0, Array.getLength(object)).forEach(i -> parts.add(Array.get(object, i)));
        } else if (object instanceof IdentityHashMap<?, ?> map) {
            parts.addAll(unordered(map));
        } else if (object instanceof Map<?, ?> map) {
            map.forEach((key, value) -> Collections.addAll(parts, key, value));
        } else if (object instanceof Collection<?> collection) {
            parts.addAll(collection);
        } else if (object instanceof Throwable thrown) {
            Collections.addAll(
                    parts, thrown.getMessage(), thrown instanceof Stop stop ? stop.load : thrown.getCause());
        } else if (object instanceof Random random) {
            parts.add(random.nextLong());
        } else if (object.getClass().getPackageName().isEmpty()) {
            for (Field field : fields(object.getClass(), false)) {
                parts.add(field.get(object));
            }
        } else {
            parts.add(object.toString());
        }
        return parts;
    }

    /** The keys are links, and get no new numbers, which would depend on the map's order. */
    private List<String> unordered(IdentityHashMap<?, ?> map) {
        return map.keySet()
                .stream()
                .map(key -> numbers.get(key) + "/" + ((Link) key).sum(3) + "=" + map.get(key))
                .sorted()
                .toList();
    }

    private static List<Field> fields(Class<?> type, boolean areStatic) {
        List<Field> fields = new ArrayList<>();
        for (Class<?> owner = type; owner.getPackageName().isEmpty(); owner = owner.getSuperclass()) {
            Collections.addAll(fields, owner.getDeclaredFields());
        }
        fields.removeIf(field
                -> field.getName().contains("$") || Modifier.isStatic(field.getModifiers()) != areStatic);
        fields.sort(Comparator.comparing(Field::getName));
        fields.forEach(field -> field.setAccessible(true));
        return fields;
    }
}
