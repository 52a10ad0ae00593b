package situ.device;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.List;

/** What a variable handle refers to. The host works it out, and the device gets a copy. */
final class Variable {
    enum Place { FIELD, ELEMENT, LITTLE_ENDIAN_BYTES, BIG_ENDIAN_BYTES }

    final Place place;

    /** The class of the object that holds the variable, and that of the variable. */
    final Class<?> holder;
    final Class<?> type;

    /** The first letter of the type's descriptor; L for any reference. */
    final char kind;

    final int bytes;
    final boolean isReadOnly;

    /** Only a field has these. The device sets the offset. */
    final String name;
    int offset;

    private Variable(VarHandle handle, Place place, String name) {
        this.place = place;
        this.name = name;
        holder = handle.coordinateTypes().get(0);
        type = handle.varType();
        kind = type.isPrimitive() ? type.descriptorString().charAt(0) : 'L';
        bytes = switch (kind) {
            case 'Z', 'B' -> Byte.BYTES;
            case 'C', 'S' -> Short.BYTES;
            case 'J', 'D' -> Long.BYTES;
            default -> Integer.BYTES;
        };
        isReadOnly = !handle.isAccessModeSupported(VarHandle.AccessMode.SET);
    }

    /** Null for a handle that a device cannot follow. */
    static Variable of(VarHandle handle) {
        List<Class<?>> coordinates = handle.coordinateTypes();
        if (coordinates.isEmpty() || handle.hasInvokeExactBehavior()) {
            return null;
        }
        if (coordinates.equals(List.of(byte[].class, int.class)) && handle.varType() != byte.class) {
            return ofBytes(handle);
        }
        Place place = coordinates.size() == 1 ? Place.FIELD : Place.ELEMENT;
        try {
            return handle.describeConstable()
                    .map(description -> new Variable(handle, place, description.constantName()))
                    .orElse(null);
        } catch (InternalError inheritedField) { // JDK 17 cannot describe such a handle.
            return null;
        }
    }

    /** A view does not tell its order of bytes, but a read shows it. */
    private static Variable ofBytes(VarHandle handle) {
        Class<?> type = handle.varType();
        if (!type.isPrimitive() || type == boolean.class) {
            return null;
        }
        VarHandle known = MethodHandles.byteArrayViewVarHandle(type.arrayType(), ByteOrder.BIG_ENDIAN);
        if (known.getClass() != handle.getClass()) {
            return null;
        }
        byte[] sample = {1, 2, 3, 4, 5, 6, 7, 8};
        boolean isBigEndian = known.get(sample, 0).equals(handle.get(sample, 0));
        return new Variable(handle, isBigEndian ? Place.BIG_ENDIAN_BYTES : Place.LITTLE_ENDIAN_BYTES, null);
    }

    boolean isView() {
        return place == Place.LITTLE_ENDIAN_BYTES || place == Place.BIG_ENDIAN_BYTES;
    }
}
