package situ.internal.proxy;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;
import situ.internal.ExposedFields;

/**
 * Guards the method handles that reach a field, as the program makes them. Where one is called, it may have
 * been adapted beyond recognition.
 */
public final class FieldHandles {
    private static final MethodHandle IS_PROXY = find(JdkHooks.class, "isProxy", boolean.class, Object.class);
    private static final MethodHandle GET =
            find(FieldHandles.class, "get", Object.class, Field.class, MethodHandle.class, Object.class);
    private static final MethodHandle SET = find(FieldHandles.class, "set", void.class, Field.class,
            MethodHandle.class, Object.class, Object.class);
    private static final MethodHandle REQUIRE_LOCAL =
            find(ReflectionHooks.class, "requireLocal", void.class, Object.class, Object.class);

    /** By guarded handle. */
    private static final Map<MethodHandle, MethodHandle> DIRECT =
            Collections.synchronizedMap(new WeakHashMap<>());

    private FieldHandles() {}

    /** For a getter or a setter. */
    public static MethodHandle guardAccessor(MethodHandle direct) {
        Field field = MethodHandles.reflectAs(Field.class, direct);
        ExposedFields.note(field);
        if (Modifier.isStatic(field.getModifiers())) {
            return direct;
        }
        MethodType type = direct.type();
        MethodHandle remote =
                MethodHandles.insertArguments(type.parameterCount() == 1 ? GET : SET, 0, field, direct);
        MethodHandle test = IS_PROXY.asType(MethodType.methodType(boolean.class, type.parameterType(0)));
        MethodHandle guarded = MethodHandles.guardWithTest(test, remote.asType(type), direct);
        DIRECT.put(guarded, direct);
        return guarded;
    }

    /** For what a VarHandle gives for one of its modes. */
    public static MethodHandle guardMode(VarHandle source, MethodHandle mode) {
        return source.coordinateTypes().isEmpty() ? mode : startWith(REQUIRE_LOCAL.bindTo(source), mode);
    }

    /** For a handle that takes a VarHandle and its arguments. */
    public static MethodHandle guardInvoker(MethodHandle invoker) {
        return invoker.type().parameterCount() < 2 ? invoker : startWith(REQUIRE_LOCAL, invoker);
    }

    /** Before the JDK is asked which member a handle stands for. */
    public static MethodHandle direct(MethodHandle any) {
        return DIRECT.getOrDefault(any, any);
    }

    private static MethodHandle startWith(MethodHandle check, MethodHandle target) {
        Class<?>[] checked = new Class<?>[check.type().parameterCount()];
        System.arraycopy(target.type().parameterArray(), 0, checked, 0, checked.length);
        return MethodHandles.foldArguments(target, check.asType(MethodType.methodType(void.class, checked)));
    }

    private static Object get(Field field, MethodHandle getter, Object proxy) throws Throwable {
        return getter.invoke(ReflectionHooks.toRead(field, proxy));
    }

    private static void set(Field field, MethodHandle setter, Object proxy, Object value) throws Throwable {
        Object standIn = ReflectionHooks.toWrite(field, proxy);
        setter.invoke(standIn, value);
        ReflectionHooks.written(field, proxy, standIn);
    }

    private static MethodHandle find(Class<?> owner, String name, Class<?> result, Class<?>... parameters) {
        try {
            return MethodHandles.lookup().findStatic(owner, name, MethodType.methodType(result, parameters));
        } catch (ReflectiveOperationException missing) {
            throw new LinkageError(name, missing);
        }
    }
}
