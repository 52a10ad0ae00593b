package situ.agent;

import java.util.Map;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodInsnNode;

/** How far a loop has to go, cheaply, so that a long run is noticed among many short ones. */
final class LoopDistance {
    private LoopDistance() {}

    /**
     * Code that gives the difference of the two sides of the loop's test as a long; or 0, if that has
     * effects.
     */
    static InsnList of(MethodLoop loop) {
        InsnList code = new InsnList();
        for (AbstractInsnNode instruction : loop.instructions()) {
            int opcode = instruction.getOpcode();
            if (opcode >= Opcodes.IFLT && opcode <= Opcodes.IF_ICMPLE) {
                if (opcode >= Opcodes.IF_ICMPEQ) {
                    code.add(new InsnNode(Opcodes.ISUB));
                }
                code.add(new InsnNode(Opcodes.I2L));
                return MethodLoop.jumpsWithEmptyStack(instruction) ? code : zero();
            } else if (opcode == Opcodes.LCMP) {
                code.add(new InsnNode(Opcodes.LSUB));
                return MethodLoop.jumpsWithEmptyStack(instruction.getNext()) ? code : zero();
            } else if (opcode >= 0 && !onlyReads(instruction)) {
                break;
            } else if (instruction instanceof LineNumberNode && code.size() > 0) {
                break; // the copy would throw at the wrong line
            } else if (opcode >= 0) {
                code.add(instruction.clone(Map.of()));
            }
        }
        return zero();
    }

    private static InsnList zero() {
        InsnList code = new InsnList();
        code.add(new InsnNode(Opcodes.LCONST_0));
        return code;
    }

    /** Whether it may be run twice for once. */
    static boolean onlyComputes(AbstractInsnNode instruction) {
        int opcode = instruction.getOpcode();
        return onlyReads(instruction) || opcode >= Opcodes.IALOAD && opcode <= Opcodes.SALOAD
                || opcode >= Opcodes.I2L && opcode <= Opcodes.DCMPG;
    }

    /** If one of these throws, so would the loop's own test, at the same line. */
    private static boolean onlyReads(AbstractInsnNode instruction) {
        if (instruction instanceof MethodInsnNode call) {
            return call.owner.matches("situ/\\w+Array") && call.name.matches("length|dim");
        }
        int opcode = instruction.getOpcode();
        return opcode <= Opcodes.ALOAD || opcode >= Opcodes.IADD && opcode <= Opcodes.LXOR
                || opcode == Opcodes.I2L || opcode == Opcodes.L2I || opcode == Opcodes.GETFIELD
                || opcode == Opcodes.GETSTATIC || opcode == Opcodes.ARRAYLENGTH;
    }
}
