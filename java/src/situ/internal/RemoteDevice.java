package situ.internal;

import java.lang.reflect.Constructor;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.objectweb.asm.Type;
import situ.Device;
import situ.Task;

/** One device of the session. */
final class RemoteDevice implements Device {
    static final Site TASK =
            Site.register(null, "java/util/function/Supplier", "get", "()Ljava/lang/Object;");

    private static final Map<Constructor<?>, Site> CONSTRUCTORS = new ConcurrentHashMap<>();

    private final int id;

    RemoteDevice(int id) {
        this.id = id;
    }

    @Override
    public int id() {
        return id;
    }

    @Override
    public <T> T create(Class<T> type, Object... args) {
        // javac passes a lone null as the array itself.
        Constructors.Choice choice = Constructors.choose(type, args == null ? new Object[1] : args);
        Site site = CONSTRUCTORS.get(choice.constructor());
        if (site == null) {
            Proxies.requireInstances(type);
            String descriptor = Type.getConstructorDescriptor(choice.constructor());
            site = Site.register(type.getClassLoader(), Type.getInternalName(type), "<init>", descriptor);
            CONSTRUCTORS.put(choice.constructor(), site);
        }
        return type.cast(Batch.current().call(site, id, null, choice.arguments()));
    }

    @Override
    @SuppressWarnings("unchecked")
    public <T> T copyOf(T graph) {
        Batch.complete();
        return graph == null ? null : (T) Native.copyOf(Session.id(), id, graph);
    }

    @Override
    @SuppressWarnings("unchecked")
    public <T> T call(Task<T> task) {
        return (T) Batch.current().call(TASK, id, Objects.requireNonNull(task, "task"), new Object[0]);
    }

    @Override
    public String toString() {
        return "device " + id;
    }
}
