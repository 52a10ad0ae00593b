package situ.internal.proxy;

import java.lang.invoke.VarHandle;
import java.lang.ref.Reference;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.objectweb.asm.Type;
import situ.SituException;
import situ.internal.DeviceResults;
import situ.internal.ExposedFields;
import situ.internal.GeneratedNames;
import situ.internal.RawObjects;
import situ.internal.Site;
import situ.internal.batch.Batch;

/**
 * What rewritten code calls around the JDK's ways to look into an object. The program's own call stays, since
 * the JDK checks its caller's access. In place of a proxy it is given a stand-in, as in {@link JdkHooks}.
 */
public final class ReflectionHooks {
    /** Only what meets a proxy pays for these. */
    private static final class Sites {
        static final Site CLONE = Site.register(null, "java/lang/Object", "clone", "()" + Stubs.OBJECT);
        static final Map<Field, Site> FIELDS = new ConcurrentHashMap<>();
    }

    private ReflectionHooks() {}

    /** After clone. Object's own copies a proxy with its handle, and not the remote object. */
    public static Object realClone(Object original, Object clone) {
        Handle handle = Proxies.handleOf(original);
        return handle != null && clone != original && Proxies.handleOf(clone) == handle
                ? Hooks.call(original, handle, Sites.CLONE.id(), new Object[0])
                : clone;
    }

    /** After a class has listed its fields or methods: leaves out those that the agent added. */
    public static Member[] ownMembers(Member[] members) {
        int count = 0;
        for (Member member : members) {
            String name = member.getName();
            if (!member.isSynthetic()
                    || !name.startsWith(GeneratedNames.MEMBER_PREFIX) && !name.equals("serialVersionUID")) {
                members[count++] = member;
            }
        }
        return count == members.length ? members : Arrays.copyOf(members, count);
    }

    /** Gives the object for Field.get. */
    public static Object toRead(Field field, Object any) {
        ExposedFields.note(field);
        return isRemote(field, any) ? JdkHooks.standInWith(any, siteOf(field)) : any;
    }

    /** Gives the object for Field.set, which {@link #written} then follows. */
    public static Object toWrite(Field field, Object any) {
        ExposedFields.note(field);
        if (Batch.isAnyOpen() && field != null && Modifier.isStatic(field.getModifiers())) {
            Hooks.beforeStaticWrite(siteOf(field).id());
        }
        return isRemote(field, any) ? JdkHooks.standIn(any) : any;
    }

    public static void written(Field field, Object any, Object standIn) {
        if (standIn == any) {
            return;
        }
        Site site = siteOf(field);
        if (field.getType().isPrimitive()) {
            long bits = RawObjects.getBits(standIn, site.fieldOffset(), site.descriptor().charAt(0));
            Hooks.write(Proxies.handleOf(any), site.id(), bits);
        } else {
            Hooks.write(Proxies.handleOf(any), site.id(), RawObjects.get(standIn, site.fieldOffset()));
        }
        Reference.reachabilityFence(any);
    }

    /** Before an access that promises to be atomic, which one from the host cannot be, or that is raw. */
    public static void requireLocal(Object accessor, Object any) {
        if (Proxies.handleOf(any) == null || accessor == null
                || accessor instanceof VarHandle handle && handle.coordinateTypes().isEmpty()) {
            return;
        }
        throw new SituException(DeviceResults.caller()
                + ": a field updater, a VarHandle or Unsafe cannot reach the fields of a remote "
                + Proxies.remoteClass(any.getClass()).getName()
                + "; use the field in a method of that class, where each call is atomic, or Situ.fetch the object");
    }

    private static boolean isRemote(Field field, Object any) {
        return Proxies.handleOf(any) != null && field != null && !Modifier.isStatic(field.getModifiers())
                && field.getDeclaringClass().isAssignableFrom(Proxies.remoteClass(any.getClass()));
    }

    private static Site siteOf(Field field) {
        return Sites.FIELDS.computeIfAbsent(field, ReflectionHooks::register);
    }

    private static Site register(Field field) {
        Class<?> owner = field.getDeclaringClass();
        return Site.register(owner.getClassLoader(), Type.getInternalName(owner), field.getName(),
                Type.getDescriptor(field.getType()));
    }
}
