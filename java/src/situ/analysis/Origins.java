package situ.analysis;

import java.util.List;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.analysis.Analyzer;
import org.objectweb.asm.tree.analysis.AnalyzerException;
import org.objectweb.asm.tree.analysis.BasicInterpreter;
import org.objectweb.asm.tree.analysis.BasicValue;
import org.objectweb.asm.tree.analysis.Frame;
import situ.SituException;

/** Tells where the object that an instruction works on comes from, within one method. */
public final class Origins {
    /** Where an object comes from. */
    public enum Kind {
        THIS,
        /** Made by this method. */
        NEW,
        /** An iterator or a stream that this method asked for: new too, but perhaps a proxy. */
        CURSOR,
        /** A lambda that this method made. */
        LAMBDA,
        /** Reached from a static field. */
        STATIC,
        OTHER,
        UNREACHED;

        private final BasicValue value = new BasicValue(Type.getObjectType("situ/" + name()));

        /** For an object whose fields or inner methods are used, which a cursor's are not. */
        public boolean mayBeProxy() {
            return this == STATIC || this == OTHER;
        }
    }

    private static final class Tracker extends BasicInterpreter {
        private final Kind receiver;

        Tracker(Kind receiver) {
            super(Opcodes.ASM9);
            this.receiver = receiver;
        }

        @Override
        public BasicValue newParameterValue(boolean isInstanceMethod, int local, Type type) {
            return isInstanceMethod && local == 0 ? receiver.value : newValue(type);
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
            if (instruction instanceof InvokeDynamicInsnNode dynamic && Program.isLambda(dynamic)) {
                return Kind.LAMBDA.value;
            }
            BasicValue result = super.naryOperation(instruction, values);
            if (!(instruction instanceof MethodInsnNode call)) {
                return result;
            }
            if (JdkCalls.makesCursor(call)) {
                return Kind.CURSOR.value;
            }
            if (call.getOpcode() == INVOKESTATIC) {
                return result;
            }
            if (JdkCalls.continuesReceiver(call)) {
                return values.get(0);
            }
            return JdkCalls.givesElement(call) ? reachedFrom(values.get(0), result) : result;
        }

        private static BasicValue reachedFrom(BasicValue source, BasicValue result) {
            return source == Kind.STATIC.value && result != null && result.isReference() ? source : result;
        }
    }

    private final Frame<BasicValue>[] frames;

    public Origins(String owner, MethodNode method) {
        this(owner, method, Kind.THIS);
    }

    /** For a method whose receiver is known to be of that kind. */
    Origins(String owner, MethodNode method, Kind receiver) {
        try {
            frames = new Analyzer<>(new Tracker(receiver)).analyze(owner, method);
        } catch (AnalyzerException failure) {
            throw new SituException(
                    owner + "." + method.name + " is not valid: " + failure.getMessage(), failure);
        }
    }

    /** For a field access, an array store or an instance call, and its index in the method. */
    public Kind of(int index, AbstractInsnNode instruction) {
        return ofOperand(index, operandsAbove(instruction));
    }

    /** For the operand that lies below so many others on the stack. */
    Kind ofOperand(int index, int above) {
        Frame<BasicValue> frame = frames[index];
        if (frame == null) {
            return Kind.UNREACHED;
        }
        BasicValue value = frame.getStack(frame.getStackSize() - 1 - above);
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
