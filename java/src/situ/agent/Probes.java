package situ.agent;

import java.nio.charset.StandardCharsets;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.ConstantDynamic;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;
import situ.internal.ClassBytes;

/**
 * Takes JaCoCo's probes out of the code that devices get. They write to an array of the host, which would
 * keep each loop there and each call out of a batch.
 *
 * <p>A method starts by storing that array in a local of its own, and a probe sets one element. A probe on a
 * conditional jump lies in a detour: the opposite jump over the probe and a goto. The locals keep their
 * numbers and the loops their order, so both still match the code that runs on the host.
 */
final class Probes {
    static final int NO_LOCAL = -1;
    static final int PROBE_LENGTH = 4;

    private static final String INITIALIZER = "$jacocoInit";
    private static final String CONSTANT = "$jacocoData";

    private Probes() {}

    static byte[] without(byte[] bytes) {
        if (!new String(bytes, StandardCharsets.ISO_8859_1).contains(INITIALIZER)) {
            return bytes;
        }
        ClassNode type = new ClassNode();
        ClassBytes.reader(bytes).accept(type, ClassReader.EXPAND_FRAMES);
        for (MethodNode method : type.methods) {
            VarInsnNode store = storeOfArray(method);
            if (store != null) {
                remove(method.instructions, store);
                mergeFrames(method.instructions);
            }
        }
        ClassWriter writer = new ClassWriter(0);
        type.accept(writer);
        return ClassBytes.withVersionOf(bytes, writer.toByteArray());
    }

    /** The local that holds the array. */
    static int localOf(MethodNode method) {
        VarInsnNode store = storeOfArray(method);
        return store == null ? NO_LOCAL : store.var;
    }

    /** Where the method's own instructions start. */
    static AbstractInsnNode bodyOf(MethodNode method) {
        VarInsnNode store = storeOfArray(method);
        return store == null ? method.instructions.getFirst() : store.getNext();
    }

    private static VarInsnNode storeOfArray(MethodNode method) {
        for (AbstractInsnNode instruction : method.instructions) {
            if (givesArray(instruction)) {
                AbstractInsnNode next = instruction.getNext();
                next = next.getOpcode() == Opcodes.CHECKCAST ? next.getNext() : next;
                return next.getOpcode() == Opcodes.ASTORE ? (VarInsnNode) next : null;
            }
        }
        return null;
    }

    private static boolean givesArray(AbstractInsnNode instruction) {
        if (instruction instanceof LdcInsnNode load && load.cst instanceof ConstantDynamic constant) {
            return constant.getName().equals(CONSTANT);
        }
        return instruction instanceof MethodInsnNode call && call.name.equals(INITIALIZER);
    }

    private static void remove(InsnList code, VarInsnNode store) {
        while (!givesArray(store.getPrevious())) {
            code.remove(store.getPrevious());
        }
        code.remove(store.getPrevious());
        code.remove(store);
        for (AbstractInsnNode instruction : code.toArray()) {
            if (instruction instanceof VarInsnNode load && load.var == store.var) {
                AbstractInsnNode after = load;
                for (int i = 0; i < PROBE_LENGTH; i++) {
                    after = after.getNext();
                    code.remove(after.getPrevious());
                }
                removeDetour(code, after);
            }
        }
    }

    private static void removeDetour(InsnList code, AbstractInsnNode afterProbe) {
        if (afterProbe.getOpcode() == Opcodes.GOTO && afterProbe.getPrevious() instanceof JumpInsnNode test
                && test.getOpcode() != Opcodes.GOTO && test.label == afterProbe.getNext()) {
            test.setOpcode(opposite(test.getOpcode()));
            test.label = ((JumpInsnNode) afterProbe).label;
            code.remove(afterProbe);
        }
    }

    /** Two labels that had a probe between them now mark one place, whose frame is the second's. */
    private static void mergeFrames(InsnList code) {
        AbstractInsnNode waiting = null;
        for (AbstractInsnNode instruction : code.toArray()) {
            if (instruction.getType() == AbstractInsnNode.FRAME) {
                if (waiting != null) {
                    code.remove(waiting);
                }
                waiting = instruction;
            } else if (instruction.getOpcode() >= 0) {
                waiting = null;
            }
        }
    }

    /** Opposite tests have neighbouring opcodes. */
    private static int opposite(int opcode) {
        int first = opcode >= Opcodes.IFNULL ? Opcodes.IFNULL : Opcodes.IFEQ;
        return first + (opcode - first ^ 1);
    }
}
