package situ.agent;

import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;
import situ.internal.proxy.Stubs;

/**
 * Tells a resident array that it is being closed because the body of a try with resources threw. For each
 * resource, javac gives that path a call of its own:
 *
 * <pre>try { resource.close(); } catch (Throwable later) { first.addSuppressed(later); } throw first;</pre>
 *
 * <p>Without the throw it is a program that gathers the failures of closes which it does mean.
 */
final class ResourceGuards {
    private static final String HOOKS = "situ/internal/array/ArrayHooks";
    private static final int STEPS_AFTER_CLOSE = 6;

    private ResourceGuards() {}

    static void guard(MethodNode method) {
        List<AbstractInsnNode> steps = method.tryCatchBlocks.isEmpty() ? List.of() : stepsOf(method);
        for (int i = 0; i + STEPS_AFTER_CLOSE < steps.size(); i++) {
            if (steps.get(i) instanceof MethodInsnNode call && mayCloseArray(call)
                    && suppressesAndThrows(steps.subList(i + 1, steps.size()))) {
                method.instructions.insertBefore(call, new InsnNode(Opcodes.DUP));
                method.instructions.insertBefore(call,
                        new MethodInsnNode(Opcodes.INVOKESTATIC, HOOKS, "beforeCloseByException",
                                "(" + Stubs.OBJECT + ")V"));
            }
        }
    }

    /** The instructions, less each goto and JaCoCo's probes. */
    private static List<AbstractInsnNode> stepsOf(MethodNode method) {
        List<AbstractInsnNode> steps = new ArrayList<>();
        int probes = Probes.localOf(method);
        int skipped = 0;
        for (AbstractInsnNode instruction : method.instructions) {
            if (probes != Probes.NO_LOCAL && local(instruction, Opcodes.ALOAD) == probes) {
                skipped = Probes.PROBE_LENGTH;
            }
            if (skipped > 0) {
                skipped--;
            } else if (instruction.getOpcode() >= 0 && instruction.getOpcode() != Opcodes.GOTO) {
                steps.add(instruction);
            }
        }
        return steps;
    }

    private static boolean mayCloseArray(MethodInsnNode call) {
        return call.name.equals("close") && call.desc.equals("()V")
                && call.getOpcode() != Opcodes.INVOKESTATIC
                && (call.owner.equals("java/lang/AutoCloseable") || call.owner.startsWith("situ/"));
    }

    private static boolean suppressesAndThrows(List<AbstractInsnNode> steps) {
        int later = local(steps.get(0), Opcodes.ASTORE);
        int first = local(steps.get(1), Opcodes.ALOAD);
        return later >= 0 && first >= 0 && local(steps.get(2), Opcodes.ALOAD) == later
                && steps.get(3) instanceof MethodInsnNode call && call.name.equals("addSuppressed")
                && local(steps.get(4), Opcodes.ALOAD) == first && steps.get(5).getOpcode() == Opcodes.ATHROW
                && !skipsThrow(steps.get(0), steps.get(3), steps.get(5));
    }

    /** Whether the goto after the close leads anywhere but to the throw. */
    private static boolean skipsThrow(
            AbstractInsnNode handler, AbstractInsnNode suppression, AbstractInsnNode end) {
        AbstractInsnNode before = handler.getPrevious();
        while (before.getOpcode() < 0) {
            before = before.getPrevious();
        }
        for (AbstractInsnNode next = suppression; next != end; next = next.getNext()) {
            if (before instanceof JumpInsnNode jump && jump.label == next) {
                return false;
            }
        }
        return true;
    }

    /** The local that the instruction uses, if it has that opcode; otherwise -1. */
    private static int local(AbstractInsnNode instruction, int opcode) {
        return instruction.getOpcode() == opcode ? ((VarInsnNode) instruction).var : -1;
    }
}
