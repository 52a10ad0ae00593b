package situ.device;

import java.lang.invoke.VarHandle;
import java.util.Objects;

/**
 * What src/bytecode/classfile/handle_calls.c turns a call of a variable handle into. A call that writes has
 * its device to itself, so all orderings of memory are alike and every access is plain.
 */
final class VariableHandles {
    /** The operations, as handle_calls.c numbers them. */
    private static final int GET = 0;
    private static final int SET = 1;
    private static final int COMPARE_AND_SET = 2;
    private static final int COMPARE_AND_EXCHANGE = 3;
    private static final int GET_AND_SET = 4;
    private static final int ADD = 5;
    private static final int OR = 6;
    private static final int AND = 7;
    private static final int XOR = 8;

    private VariableHandles() {}

    /** A device has only a stand-in for a handle, one of whose empty fields keeps the variable. */
    static final class OfVarHandle {
        static native Object vform(VarHandle self);

        static native void vform(VarHandle self, Object variable);
    }

    private static Variable variableOf(VarHandle handle) {
        Object known = OfVarHandle.vform(Objects.requireNonNull(handle));
        return known != null ? (Variable) known : learn(handle);
    }

    private static Variable learn(VarHandle handle) {
        Variable variable = Host.variableOf(handle);
        if (variable == null) {
            throw Refused.variableHandle();
        }
        if (variable.place == Variable.Place.FIELD) {
            variable.offset = Host.fieldOffset(variable.holder, variable.name);
        }
        OfVarHandle.vform(handle, variable);
        return variable;
    }

    /** Checks the access, and gives the offset in the holder. */
    private static int locate(Variable variable, int operation, Object holder, boolean hasIndex, int index) {
        if (hasIndex == (variable.place == Variable.Place.FIELD) || variable.isView() && operation > SET
                || variable.isReadOnly && operation != GET) {
            throw Refused.variableHandle();
        }
        variable.holder.cast(Objects.requireNonNull(holder));
        if (!hasIndex) {
            return variable.offset;
        }
        int length = Vm.length(holder) - (variable.isView() ? variable.bytes - 1 : 0);
        if (index < 0 || index >= length) {
            throw Host.outOfBounds(variable.isView(), index, length);
        }
        return Vm.ELEMENTS + (variable.isView() ? index : index * variable.bytes);
    }

    /** For a call whose values and result are all ints or all longs, which then need no boxes. */
    static long accessBits(VarHandle handle, int operation, Object holder, boolean hasIndex, int index,
            long first, long second, char kind) {
        Variable variable = variableOf(handle);
        if (variable.kind == kind) {
            int offset = locate(variable, operation, holder, hasIndex, index);
            return update(variable, operation, holder, offset, first, second);
        }
        Object result =
                access(handle, operation, holder, hasIndex, index, box(first, kind), box(second, kind));
        return operation == SET ? 0 : bitsOf(result, operation == COMPARE_AND_SET ? 'Z' : kind);
    }

    static Object access(VarHandle handle, int operation, Object holder, boolean hasIndex, int index,
            Object first, Object second) {
        Variable variable = variableOf(handle);
        int offset = locate(variable, operation, holder, hasIndex, index);
        char kind = variable.kind;
        if (kind == 'L') {
            return updateReference(
                    operation, holder, offset, variable.type.cast(first), variable.type.cast(second));
        }
        long result = update(variable, operation, holder, offset, operation == GET ? 0 : bitsOf(first, kind),
                compares(operation) ? bitsOf(second, kind) : 0);
        return box(result, operation == COMPARE_AND_SET ? 'Z' : kind);
    }

    private static boolean compares(int operation) {
        return operation == COMPARE_AND_SET || operation == COMPARE_AND_EXCHANGE;
    }

    private static Object updateReference(
            int operation, Object holder, int offset, Object first, Object second) {
        if (operation >= ADD) {
            throw Refused.variableHandle();
        }
        Object value = compares(operation) ? second : first;
        if (value != null && holder instanceof Object[]
                && !holder.getClass().getComponentType().isInstance(value)) {
            throw new ArrayStoreException();
        }
        Object found = Vm.loadReference(holder, offset);
        if (compares(operation) ? found == first : operation != GET) {
            Vm.storeReference(holder, offset, value);
        }
        return operation == COMPARE_AND_SET ? (Object) (found == first) : found;
    }

    private static long update(
            Variable variable, int operation, Object holder, int offset, long first, long second) {
        long found = reorder(variable, Vm.load(holder, offset, variable.bytes));
        boolean matches = (found ^ first) << Long.SIZE - Byte.SIZE * variable.bytes == 0;
        if (compares(operation) ? matches : operation != GET) {
            long value = compares(operation) ? second : combine(operation, variable.kind, found, first);
            Vm.store(holder, offset, variable.bytes, reorder(variable, value));
        }
        return operation != COMPARE_AND_SET ? found : matches ? 1 : 0;
    }

    private static long reorder(Variable variable, long bits) {
        return variable.place == Variable.Place.BIG_ENDIAN_BYTES
                ? Long.reverseBytes(bits) >>> Long.SIZE - Byte.SIZE * variable.bytes
                : bits;
    }

    private static long combine(int operation, char kind, long found, long given) {
        if (operation == ADD ? kind == 'Z' : operation > ADD && (kind == 'F' || kind == 'D')) {
            throw Refused.variableHandle();
        }
        return switch (operation) {
            case ADD -> kind == 'F' || kind == 'D' ? addFloating(kind, found, given) : found + given;
            case OR -> found | given;
            case AND -> found & given;
            case XOR -> found ^ given;
            default -> given;
        };
    }

    private static long addFloating(char kind, long first, long second) {
        return kind == 'F' ? Float.floatToRawIntBits(
                                     Float.intBitsToFloat((int) first) + Float.intBitsToFloat((int) second))
                           : Double.doubleToRawLongBits(
                                     Double.longBitsToDouble(first) + Double.longBitsToDouble(second));
    }

    private static Object box(long bits, char kind) {
        return switch (kind) {
            case 'Z' -> bits != 0;
            case 'B' -> (byte) bits;
            case 'C' -> (char) bits;
            case 'S' -> (short) bits;
            case 'I' -> (int) bits;
            case 'F' -> Float.intBitsToFloat((int) bits);
            case 'D' -> Double.longBitsToDouble(bits);
            default -> bits;
        };
    }

    private static char kindOf(Object box) {
        Class<?>[] boxes = {Boolean.class, Character.class, Byte.class, Short.class, Integer.class,
                Long.class, Float.class, Double.class};
        for (int i = 0; i < boxes.length; i++) {
            if (box.getClass() == boxes[i]) {
                return "ZCBSIJFD".charAt(i);
            }
        }
        return 'L';
    }

    private static boolean widens(char from, char to) {
        String order = "BSIJFD";
        int rank = order.indexOf(from == 'C' ? 'S' : from);
        return from == to || rank >= 0 && rank < order.indexOf(to);
    }

    /** Unboxes and widens, as a handle does with its arguments and its result. */
    static long bitsOf(Object box, char kind) {
        if (box == null || !widens(kindOf(box), kind)) {
            throw Refused.variableHandle();
        }
        if (box instanceof Boolean truth) {
            return truth ? 1 : 0;
        }
        Number number = box instanceof Character letter ? (Number) (int) letter : (Number) box;
        return switch (kind) {
            case 'F' -> Float.floatToRawIntBits(number.floatValue());
            case 'D' -> Double.doubleToRawLongBits(number.doubleValue());
            default -> number.longValue();
        };
    }
}
