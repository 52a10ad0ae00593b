package situ.device;

import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/** Substitutes for the core of java.lang. */
final class JavaLang {
    private JavaLang() {}

    static final class OfObject {
        static Class<?> getClass(Object self) {
            return Vm.classOf(self);
        }

        static int hashCode(Object self) {
            return Vm.identityHash(self);
        }

        static Object clone(Object self) throws CloneNotSupportedException {
            if (self instanceof Cloneable) {
                return Vm.copy(self);
            }
            throw new CloneNotSupportedException(self.getClass().getName());
        }
    }

    static final class OfClass {
        static native Object[] getEnumConstantsShared(Class<?> self);

        static boolean isInstance(Class<?> self, Object object) {
            return object != null && Vm.isSubtype(Vm.classOf(object), self);
        }

        static boolean isAssignableFrom(Class<?> self, Class<?> other) {
            return Vm.isSubtype(Objects.requireNonNull(other), self);
        }

        static Class<?> getComponentType(Class<?> self) {
            Class<?> component = Vm.componentOf(self);
            return component != null ? component : Host.componentOf(self);
        }

        /** The JDK asks this only to learn whether it may trust the class with its arrays. */
        static ClassLoader getClassLoader0(Class<?> self) {
            return null;
        }

        static Class<?> componentType(Class<?> self) {
            return getComponentType(self);
        }
    }

    static final class OfSystem {
        static void arraycopy(Object source, int from, Object target, int to, int count) {
            if (source == null || target == null) {
                throw new NullPointerException();
            }
            if (!Vm.copyElements(source, from, target, to, count)) {
                ArrayCopy.copyChecked(source, from, target, to, count);
            }
        }

        static int identityHashCode(Object object) {
            return Vm.identityHash(object);
        }
    }

    static final class OfRuntime {
        static void gc(Runtime self) {
            Vm.collect();
        }
    }

    static final class OfEnum {
        static Enum<?> valueOf(Class<?> type, String name) {
            Object[] constants = OfClass.getEnumConstantsShared(type);
            if (constants == null) {
                throw new IllegalArgumentException(type.getName() + " is not an enum class");
            }
            Objects.requireNonNull(name, "Name is null");
            for (Object constant : constants) {
                if (SwitchLabels.isNamed(constant, name)) {
                    return (Enum<?>) constant;
                }
            }
            throw new IllegalArgumentException("No enum constant " + type.getCanonicalName() + "." + name);
        }
    }

    static final class OfThrowable {
        private static native Object backtrace(Throwable self);

        private static native void backtrace(Throwable self, Object words);

        private static native StackTraceElement[] stackTrace(Throwable self);

        private static native void stackTrace(Throwable self, StackTraceElement[] frames);

        private static native List<Throwable> suppressedExceptions(Throwable self);

        private static native void suppressedExceptions(Throwable self, List<Throwable> list);

        static Throwable fillInStackTrace(Throwable self, int unused) {
            backtrace(self, Vm.backtrace());
            return self;
        }

        static StackTraceElement[] getOurStackTrace(Throwable self) {
            StackTraceElement[] frames = stackTrace(self);
            if (backtrace(self) != null && (frames == null || frames.length == 0)) {
                frames = Host.stackTraceOf(self);
                stackTrace(self, frames);
                backtrace(self, null);
            }
            return frames == null ? new StackTraceElement[0] : frames;
        }

        /** The JDK knows its shared empty list by identity, which a copy from the host lacks. */
        static void addSuppressed(Throwable self, Throwable suppressed) {
            if (suppressed == self) {
                throw new IllegalArgumentException("Self-suppression not permitted", suppressed);
            }
            Objects.requireNonNull(suppressed, "Cannot suppress a null exception.");
            if (suppressedExceptions(self) != null) {
                if (suppressedExceptions(self).isEmpty()) {
                    suppressedExceptions(self, new ArrayList<>(1));
                }
                suppressedExceptions(self).add(suppressed);
            }
        }
    }

    static final class OfNullPointerException {
        /** The host has already put the message into one that the JVM threw. */
        static String getExtendedNPEMessage(NullPointerException self) {
            return null;
        }
    }

    /** A device's collector never clears references. */
    static final class OfReference {
        private static native Object referent(Reference<?> self);

        private static native void referent(Reference<?> self, Object value);

        static boolean refersTo0(Reference<?> self, Object object) {
            return referent(self) == object;
        }

        static void clear0(Reference<?> self) {
            referent(self, null);
        }
    }

    static final class OfArray {
        static Object newArray(Class<?> component, int length) {
            Objects.requireNonNull(component);
            if (component == void.class&& length >= 0) {
                throw new IllegalArgumentException();
            }
            return Vm.newArray(component, length);
        }

        static Object multiNewArray(Class<?> element, int[] lengths) {
            if (lengths.length == 0) {
                throw new IllegalArgumentException("Wrong number of dimensions");
            }
            Class<?> component = element;
            for (int i = 1; i < lengths.length; i++) {
                component = newArray(component, Math.min(lengths[i], 0)).getClass();
            }
            Object array = newArray(component, lengths[0]);
            for (int i = 0; lengths.length > 1 && i < lengths[0]; i++) {
                ((Object[]) array)[i] =
                        multiNewArray(element, Arrays.copyOfRange(lengths, 1, lengths.length));
            }
            return array;
        }

        static int getLength(Object array) {
            int length = Vm.length(Objects.requireNonNull(array));
            if (length < 0) {
                throw new IllegalArgumentException("Argument is not an array");
            }
            return length;
        }
    }
}
