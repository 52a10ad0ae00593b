package situ.internal.proxy;

import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.analysis.Analyzer;
import org.objectweb.asm.tree.analysis.AnalyzerException;
import org.objectweb.asm.tree.analysis.BasicInterpreter;
import org.objectweb.asm.tree.analysis.BasicValue;
import org.objectweb.asm.tree.analysis.Frame;
import situ.SituException;

/**
 * Tells where the object that an instruction works on comes from, within one method, so that accesses to
 * objects that cannot be proxies get no guard. It runs while a class loads, when the library may not be
 * there.
 */
public final class Origins {
    /** Where an object comes from. */
    public enum Kind {
        THIS,
        /** Made by this method. */
        NEW,
        OTHER,
        UNREACHED;

        private final BasicValue value = new BasicValue(Type.getObjectType("situ/" + name()));

        public boolean mayBeProxy() {
            return this == OTHER;
        }
    }

    private static final class Tracker extends BasicInterpreter {
        Tracker() {
            super(Opcodes.ASM9);
        }

        @Override
        public BasicValue newParameterValue(boolean isInstanceMethod, int local, Type type) {
            return isInstanceMethod && local == 0 ? Kind.THIS.value : newValue(type);
        }

        @Override
        public BasicValue newOperation(AbstractInsnNode instruction) throws AnalyzerException {
            return instruction.getOpcode() == NEW ? Kind.NEW.value : super.newOperation(instruction);
        }
    }

    private final Frame<BasicValue>[] frames;

    public Origins(String owner, MethodNode method) {
        try {
            frames = new Analyzer<>(new Tracker()).analyze(owner, method);
        } catch (AnalyzerException failure) {
            throw new SituException(
                    owner + "." + method.name + " is not valid: " + failure.getMessage(), failure);
        }
    }

    /** For a field access or an instance call, and its index in the method. */
    public Kind of(int index, AbstractInsnNode instruction) {
        Frame<BasicValue> frame = frames[index];
        if (frame == null) {
            return Kind.UNREACHED;
        }
        BasicValue value = frame.getStack(frame.getStackSize() - 1 - operandsAbove(instruction));
        for (Kind kind : Kind.values()) {
            if (kind.value == value) {
                return kind;
            }
        }
        return Kind.OTHER;
    }

    private static int operandsAbove(AbstractInsnNode instruction) {
        if (instruction instanceof MethodInsnNode call) {
            return Type.getArgumentTypes(call.desc).length;
        }
        return instruction.getOpcode() == Opcodes.GETFIELD ? 0 : 1;
    }
}
