import harness.Check;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.function.ToIntFunction;
import situ.Situ;
import situ.SituException;

/** Serialisation and reflection see the state of the remote object, or refuse. */
final class Reflecting {
    @SuppressWarnings("serial")
    static class Item implements Serializable, Cloneable {
        volatile int count = 7;
        private char letter = '\uffee';
        byte small = -2;
        float part = 0.5f;
        double whole = -1.5;
        boolean isSet = true;
        final String name = String.valueOf(42);
        Item next;
        List<Item> others = new ArrayList<>();

        void dropNext() {
            next = null;
            for (int i = 0; i < 100; i++) {
                next = new Item();
            }
        }

        static Item copyOf(Item item, List<Object> log) throws CloneNotSupportedException {
            log.add(item);
            return (Item) item.clone();
        }
    }

    record Replaced(Object replacement) implements Serializable {
        Object writeReplace() {
            return replacement;
        }
    }

    @SuppressWarnings("serial")
    static class Stamped implements Serializable {
        int stamps;
        boolean isStamping;

        private void writeObject(ObjectOutputStream stream) throws IOException {
            stamps += isStamping ? 1 : 0;
            stream.defaultWriteObject();
            stream.writeObject(List.of(stamps));
        }
    }

    static class Counter implements ToIntFunction<Item> {
        @Override
        public int applyAsInt(Item item) {
            return ++item.count;
        }
    }

    interface Writing {
        void to(ObjectOutputStream stream) throws IOException;
    }

    private Reflecting() {}

    private static String bytesOf(Writing writing) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream stream = new ObjectOutputStream(bytes) {}) {
            writing.to(stream);
        }
        return HexFormat.of().formatHex(bytes.toByteArray());
    }

    private static Item ring() {
        Item first = new Item();
        first.next = new Item();
        first.next.next = first;
        first.others = first.next.others;
        first.others.add(first.next);
        return first;
    }

    public static void serialisationKeepsSharingAndCycles() {
        Check.asOnHost(place -> {
            Item remote = place.put(0, ring());
            Item local = new Item();
            local.next = remote.next;
            local.others = remote.others;
            Object[] graph = {
                    local, remote, place.put(1, ring()), new Replaced(place.put(0, ring())), remote};
            return bytesOf(stream -> stream.writeObject(graph));
        });
        Check.asOnHost(place -> {
            Item item = place.put(0, new Item());
            return bytesOf(stream -> {
                for (int i = 0; i < 3; i++) {
                    item.dropNext();
                    item.count++;
                    stream.writeUnshared(item);
                    stream.writeObject(item);
                }
                stream.reset();
                stream.writeObject(item);
            });
        });
        for (Object graph : List.of(new HashMap<>(Map.of(1, "a")), new TreeMap<>(Map.of(1, List.of(2))),
                     Collections.unmodifiableList(Arrays.asList(1, 2)), new StringBuilder("b"),
                     new Account(1))) {
            Check.asOnHost(place -> bytesOf(stream -> stream.writeObject(place.put(0, graph))));
        }
    }

    public static void serialisationLosesNoWrite() {
        Check.asOnHost(place -> bytesOf(stream -> stream.writeObject(place.put(0, new Stamped()))));
        Stamped stamped = Check.device(0).create(Stamped.class);
        stamped.isStamping = true;
        Check.fails(SituException.class,
                ()
                        -> bytesOf(stream -> stream.writeObject(stamped)),
                "(Reflecting.java:", "stamps", "Situ.fetch");
    }

    public static void fieldsAreReadAndWritten() {
        Check.asOnHost(place -> {
            Item from = place.put(0, ring());
            Item to = place.put(0, new Item());
            Item.class.getDeclaredField("count").setShort(from, (short) -9);
            Item.class.getDeclaredField("whole").setInt(from, 3);
            List<Object> seen = new ArrayList<>();
            for (Field field : Item.class.getDeclaredFields()) {
                field.setAccessible(true);
                field.set(to, field.get(from));
                seen.add(field.getType().isPrimitive() ? field.get(to)
                                                       : field.get(to).equals(field.get(from)));
            }
            seen.add(Item.class.getDeclaredField("small").getDouble(to));
            return seen + " " + Situ.fetch(to).count + to.letter + (to.next == from.next);
        });
        Check.asOnHost(place -> Item.class.getDeclaredField("whole").getInt(place.put(0, new Item())));
        Check.equal(9, Item.class.getDeclaredFields().length);
        Check.equal(0, Item.class.getFields().length);
    }

    public static void gettersAndSettersReachTheObject() throws Throwable {
        MethodHandles.Lookup lookup = MethodHandles.lookup();
        MethodHandle getter = lookup.findGetter(Item.class, "count", int.class);
        MethodHandle setter = lookup.unreflectSetter(Item.class.getDeclaredField("count"));
        for (Item item : List.of(new Item(), Check.device(0).create(Item.class))) {
            setter.invokeExact(item, (int) getter.invokeExact(item) + 1);
            Check.equal(List.of(8, 8), List.of(Situ.fetch(item).count, getter.bindTo(item).invoke()));
        }
        Check.equal("count", lookup.revealDirect(getter).getName());
    }

    public static void atomicAccessIsRefused() throws Throwable {
        AtomicIntegerFieldUpdater<Item> updater = AtomicIntegerFieldUpdater.newUpdater(Item.class, "count");
        VarHandle count = MethodHandles.lookup().findVarHandle(Item.class, "count", int.class);
        MethodHandle mode = count.toMethodHandle(VarHandle.AccessMode.GET);
        Item local = new Item();
        List.of(local).forEach(updater::incrementAndGet);
        Check.that(count.compareAndSet(local, 8, 9) && (int) mode.invokeExact(local) == 9);
        Item item = Check.device(0).create(Item.class);
        String[] parts = {"(Reflecting.java:", "remote Reflecting$Item", "Situ.fetch"};
        Check.fails(SituException.class, () -> updater.addAndGet(item, 1), parts);
        Check.fails(SituException.class, () -> List.of(item).forEach(updater::incrementAndGet), parts);
        Check.fails(SituException.class, () -> count.getAndAdd(item, 1), parts);
        Check.fails(SituException.class, () -> invoke(mode, item), parts);
        MethodHandle invoker = MethodHandles.varHandleInvoker(VarHandle.AccessMode.GET, mode.type());
        Check.fails(SituException.class, () -> invoke(invoker, count, item), parts);
    }

    private static void invoke(MethodHandle handle, Object... arguments) {
        try {
            handle.invokeWithArguments(arguments);
        } catch (RuntimeException failure) {
            throw failure;
        } catch (Throwable failure) {
            throw new AssertionError(failure);
        }
    }

    public static void aCloneIsAnotherObject() {
        Check.asOnHost(place -> {
            Item item = place.put(0, ring());
            Item clone = Item.copyOf(item, new ArrayList<>());
            clone.count++;
            return List.of(item.count, clone.count, clone.next == item.next);
        });
    }

    @SuppressWarnings("unchecked")
    public static void aHiddenClassUsesRemoteFields() throws Exception {
        try (InputStream file = Reflecting.class.getResourceAsStream("Reflecting$Counter.class")) {
            Class<?> hidden =
                    MethodHandles.lookup().defineHiddenClass(file.readAllBytes(), true).lookupClass();
            Item item = Check.device(0).create(Item.class);
            Check.equal(8,
                    ((ToIntFunction<Item>) hidden.getDeclaredConstructor().newInstance()).applyAsInt(item));
            Check.equal(8, Situ.fetch(item).count);
        }
    }
}
