package situ.internal;

import java.lang.reflect.Field;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.MalformedParameterizedTypeException;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.WildcardType;
import java.nio.Buffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Finds the types of the objects that static fields may lead to. A device may first reach a static field in
 * the middle of a queue, so these count as shared before they are. It goes by declared types, since the
 * fields may change, and trusts type arguments:
 *
 * <pre>
 * static Map&lt;String, int[]&gt; index;    // leads to a Map and to arrays of int, but to no Node
 * static Object anything;             // may lead to any object</pre>
 */
final class StaticReach {
    private final Set<Class<?>> types = new HashSet<>();
    private final Set<Type> seen = new HashSet<>();
    private final Deque<Type> pending = new ArrayDeque<>();
    private boolean isUnbounded;

    private StaticReach() {}

    static SharedState of(Set<Place> places) {
        return search(reach -> {
            for (Place place : places) {
                if (place.isStatic() && !place.holdsValue()) {
                    reach.addStatic(place.field());
                }
            }
        });
    }

    /** What variables of these types may lead to. */
    static SharedState ofTypes(List<Class<?>> types) {
        return search(reach -> types.forEach(reach::add));
    }

    private static SharedState search(Consumer<StaticReach> start) {
        StaticReach reach = new StaticReach();
        try {
            start.accept(reach);
            while (!reach.pending.isEmpty() && !reach.isUnbounded) {
                reach.follow(reach.pending.remove());
            }
        } catch (LinkageError | TypeNotPresentException | MalformedParameterizedTypeException missing) {
            reach.isUnbounded = true;
        }
        return new SharedState(reach.types, reach.isUnbounded);
    }

    /** A final field's value tells more than its type. */
    private void addStatic(Field field) {
        Object value = Modifier.isFinal(field.getModifiers()) ? RawObjects.staticValue(field) : null;
        Class<?> exact = value == null ? null : value.getClass();
        if (exact != null && Jvm.isApplication(exact) && exact.getTypeParameters().length == 0) {
            addInstance(exact);
        } else {
            add(field.getGenericType());
        }
    }

    private static List<Field> stateOf(Class<?> owner) {
        List<Field> state = new ArrayList<>();
        for (Field field : owner.getDeclaredFields()) {
            if (!Modifier.isStatic(field.getModifiers())
                    && !field.getName().startsWith(GeneratedNames.MEMBER_PREFIX)) {
                state.add(field);
            }
        }
        return state;
    }

    private void add(Type type) {
        if (type != null && seen.add(type)) {
            pending.add(type);
        }
    }

    /** A type variable adds nothing: its arguments were added where its class was named. */
    private void follow(Type type) {
        if (type instanceof Class<?> plain) {
            addSubtypes(plain, 0);
        } else if (type instanceof ParameterizedType generic) {
            addSubtypes((Class<?>) generic.getRawType(), generic.getActualTypeArguments().length);
            addArguments(generic);
        } else if (type instanceof GenericArrayType array) {
            types.add(Object[].class);
            add(array.getGenericComponentType());
        } else if (type instanceof WildcardType wildcard) {
            add(wildcard.getUpperBounds()[0]);
        }
    }

    private void addArguments(Type type) {
        if (type instanceof ParameterizedType generic && !holdsNothing((Class<?>) generic.getRawType())) {
            for (Type argument : generic.getActualTypeArguments()) {
                add(argument);
            }
            addArguments(generic.getOwnerType());
        }
    }

    private static boolean holdsNothing(Class<?> type) {
        return type == Class.class
                || type.isAnnotationPresent(FunctionalInterface.class) && type != Iterable.class;
    }

    private void addSubtypes(Class<?> type, int knownArguments) {
        if (type.isArray()) {
            types.add(type);
            add(type.getComponentType());
            return;
        }
        if (!Jvm.mayBeProxy(org.objectweb.asm.Type.getType(type))) {
            return;
        }
        isUnbounded |= type.isAssignableFrom(Object[].class)
                || type.getTypeParameters().length > knownArguments && !holdsNothing(type);
        if (!Jvm.isApplication(type)) {
            addOfJdk(type);
        }
        for (Class<?> subtype : isUnbounded ? new Class<?>[0] : LoadedClasses.subtypes(type, 0)) {
            isUnbounded |= subtype.getTypeParameters().length > knownArguments;
            addInstance(subtype);
        }
    }

    private void addOfJdk(Class<?> type) {
        types.add(type);
        if (Iterable.class.isAssignableFrom(type) || Map.class.isAssignableFrom(type)) {
            types.add(Object[].class);
        } else if (Buffer.class.isAssignableFrom(type)) {
            Collections.addAll(types, byte[].class, char[].class, short[].class, int[].class, long[].class,
                    float[].class, double[].class);
        }
    }

    private void addInstance(Class<?> exact) {
        if (!types.add(exact)) {
            return;
        }
        for (Class<?> owner = exact; owner != null && Jvm.isApplication(owner);
                owner = owner.getSuperclass()) {
            addArguments(owner.getGenericSuperclass());
            for (Field field : stateOf(owner)) {
                add(field.getGenericType());
            }
        }
    }
}
