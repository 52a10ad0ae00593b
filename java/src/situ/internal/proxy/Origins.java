package situ.internal.proxy;

import java.util.List;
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
 *
 * <p>It calls static each array that src/bytecode/analysis/origins.c does, which relies on that.
 */
public final class Origins {
    /** Where an object comes from. */
    public enum Kind {
        THIS,
        /** Made by this method. */
        NEW,
        /** Reached from a static field. */
        STATIC,
        OTHER,
        UNREACHED;

        private final BasicValue value = new BasicValue(Type.getObjectType("situ/" + name()));

        public boolean mayBeProxy() {
            return this == STATIC || this == OTHER;
        }
    }

    private static final class Tracker extends BasicInterpreter {
        private static final String UTIL = "java/util/";

        Tracker() {
            super(Opcodes.ASM9);
        }

        @Override
        public BasicValue newParameterValue(boolean isInstanceMethod, int local, Type type) {
            return isInstanceMethod && local == 0 ? Kind.THIS.value : newValue(type);
        }

        @Override
        public BasicValue newOperation(AbstractInsnNode instruction) throws AnalyzerException {
            BasicValue result = super.newOperation(instruction);
            if (instruction.getOpcode() == GETSTATIC) {
                return reachedFrom(Kind.STATIC.value, result);
            }
            return instruction.getOpcode() == NEW ? Kind.NEW.value : result;
        }

        @Override
        public BasicValue unaryOperation(AbstractInsnNode instruction, BasicValue value)
                throws AnalyzerException {
            int opcode = instruction.getOpcode();
            return opcode == NEWARRAY || opcode == ANEWARRAY
                    ? Kind.NEW.value
                    : reachedFrom(value, super.unaryOperation(instruction, value));
        }

        @Override
        public BasicValue binaryOperation(AbstractInsnNode instruction, BasicValue first, BasicValue second)
                throws AnalyzerException {
            return reachedFrom(first, super.binaryOperation(instruction, first, second));
        }

        @Override
        public BasicValue naryOperation(AbstractInsnNode instruction, List<? extends BasicValue> values)
                throws AnalyzerException {
            BasicValue result = super.naryOperation(instruction, values);
            return instruction instanceof MethodInsnNode call && givesElement(call)
                    ? reachedFrom(values.get(0), result)
                    : result;
        }

        /** At least the methods that are JDK_GIVES_ELEMENT in src/bytecode/classfile/jdk.c. */
        private static boolean givesElement(MethodInsnNode call) {
            return call.getOpcode() != INVOKESTATIC && call.owner.startsWith(UTIL)
                    && call.owner.indexOf('/', UTIL.length()) < 0
                    && (call.name.startsWith("get") || call.name.startsWith("peek")
                            || call.name.equals("computeIfAbsent"));
        }

        private static BasicValue reachedFrom(BasicValue source, BasicValue result) {
            return source == Kind.STATIC.value && result != null && result.isReference() ? source : result;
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

    /** For a field access, an array store or an instance call, and its index in the method. */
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
        return switch (instruction.getOpcode()) {
            case Opcodes.GETFIELD -> 0;
            case Opcodes.PUTFIELD -> 1;
            default -> 2;
        };
    }
}
