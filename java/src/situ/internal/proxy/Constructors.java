package situ.internal.proxy;

import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import situ.SituException;
import situ.internal.Jvm;

/** Overload resolution for constructors, by section 15.12.2 of the Java Language Specification. */
final class Constructors {
    /** The arguments are converted to exactly the types of the parameters. */
    record Choice(Constructor<?> constructor, Object[] arguments) {}

    private enum Phase { STRICT, BOXING, VARIABLE_ARITY }

    private static final List<Class<?>> WIDENING =
            List.of(byte.class, short.class, int.class, long.class, float.class, double.class);

    private Constructors() {}

    static Choice choose(Class<?> type, Object[] arguments) {
        if (Modifier.isAbstract(type.getModifiers()) || type.isEnum()) {
            throw new SituException("cannot create a " + type.getTypeName() + ": it is not a concrete class");
        }
        Constructor<?>[] all =
                Jvm.isApplication(type) ? type.getDeclaredConstructors() : type.getConstructors();
        for (Phase phase : Phase.values()) {
            List<Constructor<?>> applicable = new ArrayList<>();
            for (Constructor<?> candidate : all) {
                if (!candidate.isSynthetic() && isApplicable(candidate, arguments, phase)) {
                    applicable.add(candidate);
                }
            }
            if (!applicable.isEmpty()) {
                Constructor<?> chosen = mostSpecific(applicable, arguments, phase);
                return new Choice(chosen, convert(chosen, arguments, phase));
            }
        }
        throw new SituException(type.getName() + " has no constructor for " + describe(arguments)
                + "; it has " + Arrays.toString(all));
    }

    private static boolean isApplicable(Constructor<?> candidate, Object[] arguments, Phase phase) {
        int count = candidate.getParameterCount();
        if (phase == Phase.VARIABLE_ARITY ? !candidate.isVarArgs() || arguments.length < count - 1
                                          : arguments.length != count) {
            return false;
        }
        for (int i = 0; i < arguments.length; i++) {
            if (!accepts(parameter(candidate, i, phase), arguments[i], phase)) {
                return false;
            }
        }
        return true;
    }

    private static boolean accepts(Class<?> parameter, Object argument, Phase phase) {
        if (argument == null) {
            return !parameter.isPrimitive();
        }
        return isSubtype(typeOf(argument), parameter)
                || phase != Phase.STRICT && parameter.isInstance(argument);
    }

    private static Constructor<?> mostSpecific(
            List<Constructor<?>> applicable, Object[] arguments, Phase phase) {
        List<Constructor<?>> best = new ArrayList<>();
        for (Constructor<?> candidate : applicable) {
            boolean beatsAll = true;
            for (Constructor<?> other : applicable) {
                beatsAll &= isAsSpecific(candidate, other, phase);
            }
            if (beatsAll) {
                best.add(candidate);
            }
        }
        if (best.size() != 1) {
            throw new SituException(
                    "the constructor for " + describe(arguments) + " is ambiguous: " + applicable);
        }
        return best.get(0);
    }

    private static boolean isAsSpecific(Constructor<?> one, Constructor<?> other, Phase phase) {
        for (int i = 0; i < Math.max(one.getParameterCount(), other.getParameterCount()); i++) {
            if (!isSubtype(parameter(one, i, phase), parameter(other, i, phase))) {
                return false;
            }
        }
        return true;
    }

    private static Class<?> parameter(Constructor<?> constructor, int index, Phase phase) {
        Class<?>[] types = constructor.getParameterTypes();
        int last = types.length - 1;
        return phase == Phase.VARIABLE_ARITY && index >= last ? types[last].getComponentType() : types[index];
    }

    private static boolean isSubtype(Class<?> from, Class<?> to) {
        int rank = WIDENING.indexOf(from == char.class ? short.class : from);
        return to.isAssignableFrom(from) || rank >= 0 && rank < WIDENING.indexOf(to);
    }

    private static Class<?> typeOf(Object argument) {
        return MethodType.methodType(argument.getClass()).unwrap().returnType();
    }

    private static Object[] convert(Constructor<?> constructor, Object[] arguments, Phase phase) {
        Class<?>[] types = constructor.getParameterTypes();
        Object[] converted = new Object[types.length];
        for (int i = 0; i < types.length; i++) {
            converted[i] = phase == Phase.VARIABLE_ARITY && i == types.length - 1
                    ? pack(types[i].getComponentType(), arguments, i, arguments.length - i)
                    : Array.get(pack(types[i], arguments, i, 1), 0);
        }
        return converted;
    }

    /** Storing into an array does the widening. */
    private static Object pack(Class<?> type, Object[] arguments, int first, int count) {
        Object array = Array.newInstance(type, count);
        for (int i = 0; i < count; i++) {
            Array.set(array, i, arguments[first + i]);
        }
        return array;
    }

    private static String describe(Object[] arguments) {
        StringJoiner text = new StringJoiner(", ", "(", ")");
        for (Object argument : arguments) {
            text.add(argument == null ? "null" : typeOf(argument).getTypeName());
        }
        return text.toString();
    }
}
