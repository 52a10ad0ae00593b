package situ.internal.proxy;

import java.util.AbstractCollection;
import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.ListIterator;
import java.util.Map;
import java.util.RandomAccess;
import java.util.Set;
import java.util.Spliterator;
import java.util.concurrent.ConcurrentMap;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.function.LongConsumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import situ.SituException;
import situ.internal.DeviceResults;
import situ.internal.Site;

/**
 * A bulk method of a remote collection may be given what cannot cross: a collection of the host, or a lambda
 * that uses objects of the host. That argument then does its part on the host. Classes differ in the order of
 * their elements, in what they refuse and in what an exception leaves behind, so where possible the
 * collection's own method still makes the change, with one of {@link Errands} in the argument's place.
 */
@SuppressWarnings("unchecked")
final class HostViews {
    private static final Set<String> BULK = Set.of("addAll", "compute", "computeIfAbsent", "computeIfPresent",
            "containsAll", "equals", "forEach", "forEachRemaining", "merge", "putAll", "removeAll",
            "removeIf", "replaceAll", "retainAll", "sort", "tryAdvance");

    /** These only compare their first argument. */
    private static final Set<String> SEARCHES = Set.of("contains", "containsKey", "containsValue", "get",
            "getOrDefault", "indexOf", "lastIndexOf", "remove");

    private HostViews() {}

    static boolean mayServe(Site site, Object proxy, Object first) {
        return BULK.contains(site.name()) || PlainData.isOne(proxy) || isSearch(site, first);
    }

    static Object call(JdkCall call) {
        if (call.canMove()) {
            return call.onDevice();
        }
        if (call.site().name().equals("equals") && call.implementer() == Object.class) {
            return false; // The proxy itself would have crossed.
        }
        if (PlainData.isOne(call.proxy())) {
            return PlainData.call(call);
        }
        if (isSearch(call.site(), call.arguments()[0])) {
            return search(call);
        }
        if (call.proxy() instanceof Map<?, ?> map && call.methodOf(Map.class) != null) {
            return ofMap(call, (Map<Object, Object>) map);
        }
        if (call.proxy() instanceof Collection<?> collection && call.methodOf(List.class) != null) {
            return ofCollection(call, (Collection<Object>) collection);
        }
        if (call.proxy() instanceof Map.Entry<?, ?> entry && call.site().name().equals("equals")) {
            return new AbstractMap.SimpleImmutableEntry<>(entry).equals(call.last());
        }
        return ofCursor(call);
    }

    private static boolean isSearch(Site site, Object first) {
        return isPlainCollection(first) && SEARCHES.contains(site.name());
    }

    private static boolean isPlainCollection(Object any) {
        return !(any instanceof Number || any instanceof String) // Most keys are, and this test is quick.
                && (any instanceof List || any instanceof Set) && any.getClass().getClassLoader() == null;
    }

    /** A list or set of values, such as List.of(x, y), is equal to its copy. */
    private static Object search(JdkCall call) {
        boolean searches = call.proxy() instanceof Collection || call.proxy() instanceof Map;
        if (!searches || !isOfValues(call, call.arguments()[0])) {
            return call.onDevice();
        }
        Object[] given = call.arguments().clone();
        given[0] = call.canCross(given[0]) ? given[0] : call.copyOf(given[0]);
        return call.with(given);
    }

    private static boolean isOfValues(JdkCall call, Object any) {
        if (!isPlainCollection(any) || Proxies.handleOf(any) != null) {
            return any == null || !any.getClass().isArray() && call.canCross(any);
        }
        for (Object element : (Collection<?>) any) {
            if (element == any || !isOfValues(call, element)) {
                return false;
            }
        }
        return true;
    }

    private static Object ofCollection(JdkCall call, Collection<Object> remote) {
        return switch (call.site().name()) {
            case "addAll", "containsAll" -> withElements(call, ((Collection<?>) call.last()).toArray());
            case "equals" -> isEqual(call, remote);
            case "forEach" -> forEach(call, remote, (Consumer<Object>) call.last());
            case "removeIf" -> removeIf(call, remote);
            case "removeAll" -> removeAll(call, remote, (Collection<?>) call.last());
            case "retainAll" ->
                removeMarked(call, remote, Predicate.not(((Collection<?>) call.last())::contains));
            case "replaceAll" -> replaceAll(call, (List<Object>) remote, (UnaryOperator<Object>) call.last());
            case "sort" -> sort(call, remote);
            default -> call.onDevice();
        };
    }

    private static Object ofMap(JdkCall call, Map<Object, Object> remote) {
        return switch (call.site().name()) {
            case "putAll" -> putAll(call, (Map<?, ?>) call.last());
            case "equals" -> isEqual(call, remote);
            case "forEach" -> {
                BiConsumer<Object, Object> action = (BiConsumer<Object, Object>) call.last();
                yield forEach(
                        call, remote.entrySet(), entry -> action.accept(entry.getKey(), entry.getValue()));
            }
            case "replaceAll" -> replaceAll(call, remote, (BiFunction<Object, Object, Object>) call.last());
            default -> compute(call);
        };
    }

    private static Object ofCursor(JdkCall call) {
        String name = call.site().name();
        if (call.proxy() instanceof Iterator<?> remote && name.equals("forEachRemaining")) {
            call.warnOfSlowWay();
            while (remote.hasNext()) {
                give(call, remote.next());
            }
            return null;
        }
        if (call.proxy() instanceof Spliterator && name.equals("tryAdvance")) {
            return advance(call);
        }
        if (call.proxy() instanceof Spliterator && name.equals("forEachRemaining")) {
            call.warnOfSlowWay();
            boolean hasMore = true;
            while (hasMore) {
                hasMore = advance(call);
            }
            return null;
        }
        return call.onDevice();
    }

    private static boolean advance(JdkCall call) {
        Object element = call.errand("next", call.proxy());
        if (element != Errands.Mark.END) {
            give(call, element);
        }
        return element != Errands.Mark.END;
    }

    /** A stream's sink is a consumer of several kinds, and takes only that of its stream. */
    private static void give(JdkCall call, Object element) {
        boolean isBoxed = call.site().descriptor().contains("/Consumer;");
        if (!isBoxed && element instanceof Integer number) {
            ((IntConsumer) call.last()).accept(number);
        } else if (!isBoxed && element instanceof Long number) {
            ((LongConsumer) call.last()).accept(number);
        } else if (!isBoxed && element instanceof Double number) {
            ((DoubleConsumer) call.last()).accept(number);
        } else {
            ((Consumer<Object>) call.last()).accept(element);
        }
    }

    private static Object withElements(JdkCall call, Object[] elements) {
        return call.withLast(
                call.errand("listOf", (Object) Arrays.copyOf(elements, elements.length, Object[].class)));
    }

    private static Object putAll(JdkCall call, Map<?, ?> local) {
        List<Object> keysAndValues = new ArrayList<>();
        for (Map.Entry<?, ?> entry : local.entrySet()) {
            keysAndValues.add(entry.getKey());
            keysAndValues.add(entry.getValue());
        }
        return call.withLast(call.errand("mapOf", (Object) keysAndValues.toArray()));
    }

    private static <T> Object forEach(JdkCall call, Iterable<T> remote, Consumer<T> action) {
        call.warnOfSlowWay();
        long changes = call.changeCount();
        for (T element : remote) {
            action.accept(element);
        }
        call.requireUnchanged(changes);
        return null;
    }

    private static boolean isEqual(JdkCall call, Collection<Object> remote) {
        if (remote instanceof List && call.last() instanceof List<?> local) {
            return Arrays.asList(remote.toArray()).equals(local);
        }
        return remote instanceof Set && call.last() instanceof Set<?> local && local.size() == remote.size()
                && holdsAll(call, remote, local);
    }

    /** Only the set itself knows when two elements are the same, but the entries of a map cannot cross. */
    private static boolean holdsAll(JdkCall call, Collection<Object> remote, Set<?> local) {
        try {
            return call.canCross(local.toArray()) ? remote.containsAll(local)
                                                  : local.containsAll(Arrays.asList(remote.toArray()));
        } catch (ClassCastException | NullPointerException foreign) {
            return false;
        }
    }

    private static boolean isEqual(JdkCall call, Map<Object, Object> remote) {
        call.warnOfSlowWay();
        Map<Object, Object> view = new AbstractMap<>() {
            @Override
            public Set<Entry<Object, Object>> entrySet() {
                return remote.entrySet();
            }
        };
        return view.equals(call.last());
    }

    /** A class with a removeIf of its own first tests all elements, and removes none if a test throws. */
    private static Object removeIf(JdkCall call, Collection<Object> remote) {
        call.withLast(new Errands.Idle());
        Predicate<Object> filter = (Predicate<Object>) call.last();
        if (call.implementer().isInterface()) {
            call.warnOfSlowWay();
            boolean hasRemoved = false;
            for (Iterator<Object> cursor = remote.iterator(); cursor.hasNext();) {
                if (filter.test(cursor.next())) {
                    cursor.remove();
                    hasRemoved = true;
                }
            }
            return hasRemoved;
        }
        return removeMarked(call, remote, filter);
    }

    /** A set that is the larger of the two does the comparing itself. */
    private static Object removeAll(JdkCall call, Collection<Object> remote, Collection<?> local) {
        Object[] elements = local.toArray();
        boolean comparesItself = remote instanceof Set && remote.size() > elements.length;
        return comparesItself && call.canCross(elements) ? withElements(call, elements)
                                                         : removeMarked(call, remote, local::contains);
    }

    private static Object removeMarked(JdkCall call, Collection<Object> remote, Predicate<Object> filter) {
        long changes = call.changeCount();
        Object[] elements = remote.toArray();
        Object[] verdicts = new Object[elements.length];
        for (int i = 0; i < elements.length; i++) {
            verdicts[i] = filter.test(elements[i]);
        }
        call.requireUnchanged(changes);
        // A singleton refuses every removeIf, but the general code that it inherits only a removal.
        if ((call.implementer() == AbstractCollection.class || call.implementer() == AbstractSet.class)
                && !Arrays.asList(verdicts).contains(true)) {
            return false;
        }
        return call.errand("removeMarked", remote, verdicts);
    }

    private static Object replaceAll(JdkCall call, List<Object> remote, UnaryOperator<Object> operator) {
        call.withLast(new Errands.Idle());
        call.warnOfSlowWay();
        long changes = call.changeCount();
        if (remote instanceof RandomAccess) {
            for (int i = 0, size = remote.size(); i < size; i++) {
                Object element = operator.apply(remote.get(i));
                call.requireUnchanged(changes);
                remote.set(i, element);
            }
        } else {
            for (ListIterator<Object> cursor = remote.listIterator(); cursor.hasNext();) {
                cursor.set(operator.apply(cursor.next()));
            }
        }
        return null;
    }

    private static Object replaceAll(
            JdkCall call, Map<Object, Object> remote, BiFunction<Object, Object, Object> function) {
        call.withLast(new Errands.KeepValue());
        return forEach(call, remote.entrySet(), entry -> {
            Object value = function.apply(entry.getKey(), entry.getValue());
            if (remote instanceof ConcurrentMap) {
                remote.replace(entry.getKey(), value); // Its entries may be snapshots.
            } else {
                entry.setValue(value);
            }
        });
    }

    /** A class with a sort of its own works in place, so a comparator that throws leaves it half done. */
    private static Object sort(JdkCall call, Collection<Object> remote) {
        call.withLast(new Errands.Idle());
        long changes = call.changeCount();
        Object[] before = remote.toArray();
        Object[] elements = Arrays.copyOf(before, before.length, Object[].class);
        boolean isKept = !call.implementer().isInterface();
        try {
            Arrays.sort(elements, (Comparator<Object>) call.last());
            isKept = false;
            call.requireUnchanged(changes);
            isKept = true;
        } finally {
            if (isKept && elements.length > 1) {
                call.errand("setAll", remote, elements);
            }
        }
        return null;
    }

    /**
     * The map's method runs until it needs the function, and then again with its result. The lock keeps such
     * calls of other threads out, and if any other call has changed the entry, the device asks anew.
     */
    private static Object compute(JdkCall call) {
        boolean takesOne = call.site().name().equals("computeIfAbsent");
        if (call.last() == null) {
            return call.onDevice();
        }
        synchronized (call.handle()) {
            Errands.Answer answer = new Errands.Answer(isMerge(call), null, null);
            while (true) {
                try {
                    return call.withLast(takesOne ? new Errands.OfOne(answer) : new Errands.OfTwo(answer));
                } catch (Errands.Question question) {
                    answer = answer(call, takesOne, question);
                }
            }
        }
    }

    private static Errands.Answer answer(JdkCall call, boolean takesOne, Errands.Question question) {
        long changes = call.changeCount();
        Object result = takesOne
                ? ((Function<Object, ?>) call.last()).apply(question.first)
                : ((BiFunction<Object, Object, ?>) call.last()).apply(question.first, question.second);
        call.requireUnchanged(changes);
        if (!call.canCross(result)) {
            throw new SituException(DeviceResults.caller() + ": the function of " + call.site() + " gave a "
                    + result.getClass().getName() + ", which cannot cross to device " + call.handle().device()
                    + "; make it with Device.create or Device.copyOf");
        }
        return new Errands.Answer(isMerge(call), question.value, result);
    }

    private static boolean isMerge(JdkCall call) {
        return call.site().name().equals("merge");
    }
}
