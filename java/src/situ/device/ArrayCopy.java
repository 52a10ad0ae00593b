package situ.device;

/** The cases of System.arraycopy that need a check of each element, or fail, with HotSpot's messages. */
final class ArrayCopy {
    private static final String OBJECTS = "object array";

    private ArrayCopy() {}

    static void copyChecked(Object source, int from, Object target, int to, int count) {
        String elements = elementName(source, "source");
        String targetElements = elementName(target, "destination");
        if (!elements.equals(targetElements)) {
            throw new ArrayStoreException("arraycopy: type mismatch: can not copy " + elements + "[] into "
                    + targetElements + "[]");
        }
        checkStart("source", from, elements, Vm.length(source));
        checkStart("destination", to, elements, Vm.length(target));
        if (count < 0) {
            throw new ArrayIndexOutOfBoundsException("arraycopy: length " + count + " is negative");
        }
        checkEnd("last source", (long) from + count, elements, Vm.length(source));
        checkEnd("last destination", (long) to + count, elements, Vm.length(target));
        copyObjects((Object[]) source, from, (Object[]) target, to, count);
    }

    private static String elementName(Object array, String role) {
        if (Vm.length(array) < 0) {
            throw new ArrayStoreException(
                    "arraycopy: " + role + " type " + array.getClass().getName() + " is not an array");
        }
        return array instanceof Object[] ? OBJECTS : array.getClass().getComponentType().getName();
    }

    private static void checkStart(String role, int index, String elements, int length) {
        if (index < 0) {
            throw outOfBounds(role, index, elements, length);
        }
    }

    private static void checkEnd(String role, long index, String elements, int length) {
        if (index > length) {
            throw outOfBounds(role, index, elements, length);
        }
    }

    private static RuntimeException outOfBounds(String role, long index, String elements, int length) {
        return new ArrayIndexOutOfBoundsException("arraycopy: " + role + " index " + index
                + " out of bounds for " + elements + "[" + length + "]");
    }

    private static void copyObjects(Object[] source, int from, Object[] target, int to, int count) {
        Class<?> wanted = target.getClass().getComponentType();
        for (int i = 0; i < count; i++) {
            Object element = source[from + i];
            if (element != null && !wanted.isInstance(element)) {
                throw mismatch(source.getClass().getComponentType(), wanted);
            }
            target[to + i] = element;
        }
    }

    private static RuntimeException mismatch(Class<?> given, Class<?> wanted) {
        if (!given.isAssignableFrom(wanted)) {
            return new ArrayStoreException("arraycopy: type mismatch: can not copy " + given.getName()
                    + "[] into " + wanted.getName() + "[]");
        }
        return new ArrayStoreException(
                "arraycopy: element type mismatch: can not cast one of the elements of " + given.getName()
                + "[] to the type of the destination array, " + wanted.getName());
    }
}
