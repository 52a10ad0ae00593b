package situ.internal;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/** Numbers objects from 0 for the library, which can neither hash nor cheaply hold millions of them. */
final class Numbering {
    private final Map<Object, Integer> numbers = new IdentityHashMap<>();
    private final List<Object> objects = new ArrayList<>();

    /** The object's number, which is the next one if the object is new. */
    int add(Object object) {
        Integer known = numbers.putIfAbsent(object, objects.size());
        return known != null ? known : append(object);
    }

    /** Gives the next number to an object that will not be searched for. */
    int append(Object object) {
        objects.add(object);
        return objects.size() - 1;
    }

    /** The number that {@link #add} gave the object, or -1. */
    int find(Object object) {
        return numbers.getOrDefault(object, -1);
    }

    Object get(int number) {
        return objects.get(number);
    }

    List<Object> all() {
        return objects;
    }
}
