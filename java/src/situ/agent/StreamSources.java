package situ.agent;

import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import situ.internal.loop.StreamSite;

/** Gives the streams that start from a range a source that offers them to devices. */
final class StreamSources {
    private StreamSources() {}

    static void replace(ClassNode type, MethodNode method, ArrayUsers users) {
        int line = -1;
        for (AbstractInsnNode instruction : method.instructions.toArray()) {
            if (instruction instanceof LineNumberNode number) {
                line = number.line;
            } else if (instruction instanceof MethodInsnNode call && isRange(call)
                    && users.mayUseArrays(type)) {
                int site = StreamSite.register(new StackTraceElement(
                        type.name.replace('/', '.'), method.name, type.sourceFile, line));
                method.instructions.insertBefore(call, new LdcInsnNode(site));
                method.instructions.set(call,
                        new MethodInsnNode(Opcodes.INVOKESTATIC, "situ/internal/loop/Ranges", call.name,
                                call.desc.replace(")", "I)")));
                method.maxStack++;
            }
        }
    }

    private static boolean isRange(MethodInsnNode call) {
        return call.name.startsWith("range")
                && (call.owner.equals("java/util/stream/IntStream")
                        || call.owner.equals("java/util/stream/LongStream"));
    }
}
