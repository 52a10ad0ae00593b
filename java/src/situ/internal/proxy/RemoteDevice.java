package situ.internal.proxy;

import java.lang.reflect.Constructor;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.objectweb.asm.Type;
import situ.Device;
import situ.SituException;
import situ.Task;
import situ.internal.DeviceResults;
import situ.internal.Native;
import situ.internal.Session;
import situ.internal.Site;
import situ.internal.batch.Batch;

/** One device of the session. */
public final class RemoteDevice implements Device {
    private static final Map<Constructor<?>, Site> CONSTRUCTORS = new ConcurrentHashMap<>();

    private static volatile List<Device> all;

    private final int id;

    private RemoteDevice(int id) {
        this.id = id;
    }

    /** The same objects for every caller. It opens the session. */
    public static List<Device> all() {
        List<Device> known = all;
        return known != null ? known : list(Native.deviceCount(Session.id()));
    }

    private static synchronized List<Device> list(int count) {
        if (all == null) {
            Device[] devices = new Device[count];
            for (int i = 0; i < count; i++) {
                devices[i] = new RemoteDevice(i);
            }
            all = List.of(devices);
        }
        return all;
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
        return type.cast(call(site, null, choice.arguments()));
    }

    @Override
    @SuppressWarnings("unchecked")
    public <T> T copyOf(T graph) {
        Batch.complete();
        try {
            return graph == null ? null : (T) Native.copyOf(Session.id(), id, graph);
        } catch (SituException refusal) {
            throw DeviceResults.withCaller(refusal);
        }
    }

    @Override
    @SuppressWarnings("unchecked")
    public <T> T call(Task<T> task) {
        return (T) call(Batch.TASK, Objects.requireNonNull(task, "task"), new Object[0]);
    }

    private Object call(Site site, Object receiver, Object[] arguments) {
        try {
            return Batch.current().call(site, id, receiver, arguments);
        } catch (SituException refusal) {
            throw DeviceResults.withCaller(refusal);
        }
    }

    @Override
    public String toString() {
        return "device " + id;
    }
}
