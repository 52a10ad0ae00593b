package situ.internal;

import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * The JVM verifies a class as the agent rewrote it, with frame sizes computed anew. Devices get the original,
 * so its own sizes are checked here.
 */
final class FrameSizes {
    private FrameSizes() {}

    static void verify(byte[] original) {
        ClassNode declared = new ClassNode();
        ClassBytes.reader(original).accept(declared, ClassReader.SKIP_DEBUG);
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        declared.accept(writer);
        ClassNode needed = new ClassNode();
        new ClassReader(writer.toByteArray()).accept(needed, ClassReader.SKIP_FRAMES);
        for (int i = 0; i < declared.methods.size(); i++) {
            MethodNode method = declared.methods.get(i);
            if (method.maxStack < needed.methods.get(i).maxStack
                    || method.maxLocals < needed.methods.get(i).maxLocals) {
                throw new VerifyError(declared.name.replace('/', '.') + "." + method.name
                        + " declares too small a stack or too few local variables");
            }
        }
    }
}
