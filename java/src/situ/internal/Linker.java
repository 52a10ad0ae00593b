package situ.internal;

import java.lang.invoke.CallSite;
import java.lang.invoke.LambdaMetafactory;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleInfo;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import situ.SituException;

/**
 * What src/bytecode/hotspot asks the JVM about classes, through JNI. The JVM does all loading and verifying,
 * so a name means on a device what it means on the host. A name is resolved by the loader of the class that
 * uses it.
 */
class Linker {
    Linker() {}

    private static ClassLoader loaderOf(Class<?> type) {
        return (type == null ? Linker.class : type).getClassLoader();
    }

    static Class<?> find(Class<?> from, String name) throws ClassNotFoundException {
        return Class.forName(name.replace('/', '.'), false, loaderOf(from));
    }

    static Class<?> typeOf(Class<?> from, String descriptor) {
        return MethodType.fromMethodDescriptorString("()".concat(descriptor), loaderOf(from)).returnType();
    }

    static Class<?> arrayOf(Class<?> component) {
        return component.arrayType();
    }

    static Class<?> componentOf(Class<?> type) {
        return type.getComponentType();
    }

    static boolean isPlatform(Class<?> type) {
        ClassLoader loader = type.getClassLoader();
        return loader == null || loader == ClassLoader.getPlatformClassLoader();
    }

    static boolean isLambda(Class<?> type) {
        return type.isHidden() && type.isSynthetic() && type.getName().contains("$$Lambda");
    }

    static byte[] verifiedBytes(Class<?> type) {
        byte[] bytes = verified(type);
        if (Jvm.isApplication(type)) {
            DeviceClasses.note(type);
        }
        return bytes;
    }

    static byte[] verified(Class<?> type) {
        if (!isPlatform(type)) {
            type.getFields(); // Links the class, which verifies it, and does not initialise it.
        }
        byte[] bytes = ClassBytes.forDevices(type);
        if (bytes == null) {
            throw new SituException("there is no class file for " + type.getName());
        }
        if (Jvm.isApplication(type)) {
            FrameSizes.verify(bytes);
        }
        return bytes;
    }

    /** The members of a java_argument in bytecode/classfile/host.h. */
    static Object constant(Lookup lookup, int value, Class<?> type, String name, String descriptor)
            throws ReflectiveOperationException {
        if (descriptor == null) {
            return type == null ? Integer.valueOf(value) : type;
        }
        MethodType signature =
                MethodType.fromMethodDescriptorString(descriptor, loaderOf(lookup.lookupClass()));
        if (name == null) {
            return signature;
        }
        return switch (value) {
            case MethodHandleInfo.REF_invokeStatic -> lookup.findStatic(type, name, signature);
            case MethodHandleInfo.REF_invokeSpecial ->
                lookup.findSpecial(type, name, signature, lookup.lookupClass());
            case MethodHandleInfo.REF_newInvokeSpecial -> lookup.findConstructor(type, signature);
            default -> lookup.findVirtual(type, name, signature);
        };
    }

    static Class<?> lambdaClass(Lookup lookup, String bootstrap, String name, String descriptor,
            Object[] arguments) throws Throwable {
        MethodType factory =
                MethodType.fromMethodDescriptorString(descriptor, loaderOf(lookup.lookupClass()));
        CallSite site = bootstrap.equals("altMetafactory")
                ? LambdaMetafactory.altMetafactory(lookup, name, factory, arguments)
                : LambdaMetafactory.metafactory(lookup, name, factory, (MethodType) arguments[0],
                          (MethodHandle) arguments[1], (MethodType) arguments[2]);
        // Only an instance reveals the class, so one is made that captures zeros and nulls.
        Object[] captured = new Object[factory.parameterCount()];
        for (int i = 0; i < captured.length; i++) {
            captured[i] = Array.get(Array.newInstance(factory.parameterType(i), 1), 0);
        }
        return site.getTarget().invokeWithArguments(captured).getClass();
    }
}
