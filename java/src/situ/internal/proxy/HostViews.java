package situ.internal.proxy;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.AbstractCollection;
import java.util.AbstractMap;
import java.util.AbstractSequentialList;
import java.util.AbstractSet;
import java.util.Arrays;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.ListIterator;
import java.util.Map;
import java.util.Set;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.stream.BaseStream;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.objectweb.asm.Type;
import situ.SituException;
import situ.internal.DeviceResults;
import situ.internal.Session;
import situ.internal.Site;

/**
 * A bulk method of a remote collection or stream may be given what cannot cross: a collection of the host, a
 * collector, a lambda that uses host objects. The JDK's general code for that method then runs on the host,
 * over a view that reaches the elements one by one.
 */
@SuppressWarnings("unchecked")
final class HostViews {
    private static final Set<String> BULK = Set.of("addAll", "compute", "computeIfAbsent", "computeIfPresent",
            "containsAll", "equals", "forEach", "forEachRemaining", "merge", "putAll", "removeAll",
            "removeIf", "replaceAll", "retainAll", "sort");

    private HostViews() {}

    /** Gives Hooks.STAY if the call is one for the device. */
    static Object call(Site site, Object proxy, Object[] arguments) {
        boolean isBulk = proxy instanceof BaseStream || BULK.contains(site.name());
        if (!isBulk || canCross(proxy, arguments)) {
            return Hooks.STAY;
        }
        Class<?> type = interfaceOf(proxy);
        Method method = type == null ? null : find(type, site);
        if (method == null) {
            return Hooks.STAY;
        }
        String place = DeviceResults.caller(site.name());
        if (!place.startsWith("java.") && !place.startsWith("jdk.")) {
            Session.warnOnce(place + ": an argument of " + site
                    + " cannot cross, so it runs on the host and reaches the remote elements one by one");
        }
        return invoke(method, viewOf(type, proxy), arguments);
    }

    private static boolean canCross(Object proxy, Object[] arguments) {
        Object[] all = new Object[arguments.length + 1];
        all[0] = proxy;
        System.arraycopy(arguments, 0, all, 1, arguments.length);
        return Proxies.deviceFor(all) >= 0;
    }

    private static Class<?> interfaceOf(Object proxy) {
        return Stream
                .of(List.class, Set.class, Collection.class, Map.class, Map.Entry.class, Iterator.class,
                        Stream.class, IntStream.class, LongStream.class, DoubleStream.class)
                .filter(type -> type.isInstance(proxy))
                .findFirst()
                .orElse(null);
    }

    private static Method find(Class<?> type, Site site) {
        return Arrays.stream(type.getMethods())
                .filter(method
                        -> method.getName().equals(site.name())
                                && Type.getMethodDescriptor(method).equals(site.descriptor()))
                .findFirst()
                .orElse(null);
    }

    private static Object invoke(Method method, Object view, Object[] arguments) {
        try {
            return method.invoke(view, arguments);
        } catch (InvocationTargetException failure) {
            throw DeviceResults.rethrow(failure.getCause());
        } catch (IllegalAccessException failure) {
            throw new SituException("cannot call " + method, failure);
        }
    }

    private static Object viewOf(Class<?> type, Object proxy) {
        if (proxy instanceof BaseStream<?, ?> stream) {
            return ofStream(stream);
        }
        if (type == Map.Entry.class) {
            return new AbstractMap.SimpleImmutableEntry<>((Map.Entry<?, ?>) proxy);
        }
        if (type == Iterator.class) {
            return ofIterator((Iterator<Object>) proxy);
        }
        if (type == Map.class) {
            return new MapView((Map<Object, Object>) proxy);
        }
        if (type == List.class) {
            return new ListView((List<Object>) proxy);
        }
        return type == Set.class ? new SetView((Set<Object>) proxy)
                                 : new CollectionView((Collection<Object>) proxy);
    }

    private static BaseStream<?, ?> ofStream(BaseStream<?, ?> remote) {
        Iterator<Object> elements = ofIterator((Iterator<Object>) remote.iterator());
        Stream<Object> local = StreamSupport.stream(
                Spliterators.spliteratorUnknownSize(elements, Spliterator.ORDERED), false);
        if (remote instanceof IntStream) {
            return local.mapToInt(Integer.class ::cast);
        }
        if (remote instanceof LongStream) {
            return local.mapToLong(Long.class ::cast);
        }
        return remote instanceof DoubleStream ? local.mapToDouble(Double.class ::cast) : local;
    }

    private static Iterator<Object> ofIterator(Iterator<Object> remote) {
        return new Iterator<>() {
            @Override
            public boolean hasNext() {
                return remote.hasNext();
            }

            @Override
            public Object next() {
                return remote.next();
            }
        };
    }

    private static final class CollectionView extends AbstractCollection<Object> {
        private final Collection<Object> remote;

        CollectionView(Collection<Object> remote) {
            this.remote = remote;
        }

        @Override
        public Iterator<Object> iterator() {
            return remote.iterator();
        }

        @Override
        public int size() {
            return remote.size();
        }

        @Override
        public boolean add(Object element) {
            return remote.add(element);
        }
    }

    private static final class ListView extends AbstractSequentialList<Object> {
        private final List<Object> remote;

        ListView(List<Object> remote) {
            this.remote = remote;
        }

        @Override
        public ListIterator<Object> listIterator(int index) {
            return remote.listIterator(index);
        }

        @Override
        public int size() {
            return remote.size();
        }

        @Override
        public boolean add(Object element) {
            return remote.add(element);
        }
    }

    /** Only the set itself knows when two elements are the same. */
    private static final class SetView extends AbstractSet<Object> {
        private final Set<Object> remote;

        SetView(Set<Object> remote) {
            this.remote = remote;
        }

        @Override
        public Iterator<Object> iterator() {
            return remote.iterator();
        }

        @Override
        public int size() {
            return remote.size();
        }

        @Override
        public boolean add(Object element) {
            return remote.add(element);
        }

        @Override
        public boolean contains(Object element) {
            return remote.contains(element);
        }

        @Override
        public boolean remove(Object element) {
            return remote.remove(element);
        }
    }

    private static final class MapView extends AbstractMap<Object, Object> {
        private final Map<Object, Object> remote;

        MapView(Map<Object, Object> remote) {
            this.remote = remote;
        }

        @Override
        public Set<Entry<Object, Object>> entrySet() {
            return remote.entrySet();
        }

        @Override
        public boolean containsKey(Object key) {
            return remote.containsKey(key);
        }

        @Override
        public Object get(Object key) {
            return remote.get(key);
        }

        @Override
        public Object put(Object key, Object value) {
            return remote.put(key, value);
        }

        @Override
        public Object remove(Object key) {
            return remote.remove(key);
        }
    }
}
