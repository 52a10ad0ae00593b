package situ.analysis;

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

/** Tells where the object that an instruction works on comes from, within one method. */
public final class Origins {
    /** NEW is made by this method; ITERATOR is new too, but may be a proxy. */
    public enum Kind { THIS, NEW, ITERATOR, OTHER, UNREACHED }

    private static final BasicValue THIS = new BasicValue(Type.getObjectType("this"));
    private static final BasicValue NEW = new BasicValue(Type.getObjectType("new"));
    private static final BasicValue ITERATOR = new BasicValue(Type.getObjectType("iterator"));

    private static final class Tracker extends BasicInterpreter {
        Tracker() {
            super(Opcodes.ASM9);
        }

        @Override
        public BasicValue newParameterValue(boolean isInstanceMethod, int local, Type type) {
            return isInstanceMethod && local == 0 ? THIS : newValue(type);
        }

        @Override
        public BasicValue newOperation(AbstractInsnNode instruction) throws AnalyzerException {
            return instruction.getOpcode() == NEW ? Origins.NEW : super.newOperation(instruction);
        }

        @Override
        public BasicValue unaryOperation(AbstractInsnNode instruction, BasicValue value)
                throws AnalyzerException {
            int opcode = instruction.getOpcode();
            return opcode == NEWARRAY || opcode == ANEWARRAY ? Origins.NEW
                                                             : super.unaryOperation(instruction, value);
        }

        @Override
        public BasicValue naryOperation(AbstractInsnNode instruction, List<? extends BasicValue> values)
                throws AnalyzerException {
            if (instruction instanceof MethodInsnNode call && call.getOpcode() != INVOKESTATIC) {
                if (call.owner.equals("java/lang/StringBuilder") && call.name.equals("append")) {
                    return values.get(0);
                }
                if (call.owner.startsWith("java/util/") && call.name.equals("iterator")) {
                    return ITERATOR;
                }
            }
            return super.naryOperation(instruction, values);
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
        if (value == THIS) {
            return Kind.THIS;
        }
        return value == NEW ? Kind.NEW : value == ITERATOR ? Kind.ITERATOR : Kind.OTHER;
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
