package situ.analysis;

import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Sets of the kinds of arrays. Bit n stands for the elements whose descriptor starts with 'A' + n. */
public final class ArrayKinds {
    static final int ALL = -1;
    static final int OF_REFERENCES = bit('L');

    /** In the order of the instructions that load and store elements. */
    private static final String ELEMENTS = "IJFDLBCS";

    private ArrayKinds() {}

    /** What the instruction loads from or stores to. */
    static int accessedBy(int opcode) {
        int index = opcode - (opcode >= Opcodes.IASTORE ? Opcodes.IASTORE : Opcodes.IALOAD);
        if (index < 0 || index >= ELEMENTS.length()) {
            return 0;
        }
        char element = ELEMENTS.charAt(index);
        return element == 'B' ? bit('B') | bit('Z') : bit(element);
    }

    /** The arrays that a value of this type may be or hold. */
    static int heldBy(Type type) {
        if (Program.isValue(type)) {
            return 0;
        }
        if (type.getSort() != Type.ARRAY) {
            return ALL;
        }
        Type element = Type.getType(type.getDescriptor().substring(1));
        return element.getSort() < Type.ARRAY ? bit(element.getDescriptor().charAt(0))
                                              : OF_REFERENCES | heldBy(element);
    }

    private static int bit(char descriptor) {
        return 1 << descriptor - 'A';
    }
}
