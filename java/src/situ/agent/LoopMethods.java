package situ.agent;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.IincInsnNode;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TryCatchBlockNode;
import org.objectweb.asm.tree.VarInsnNode;
import situ.internal.ClassBytes;

/**
 * Outlines each loop of a class into a static method that runs whole iterations, for workers
 * (vm/cpu/loop.c). The locals come and go in the arrays of a {@link situ.internal.loop.LoopFrame}:
 *
 * <pre>
 * static int situ$loop$3$0(long[] bits, Object[] references, long[] progress, long most) {
 *     int i = (int) bits[2]; ...
 *     for (long done = 0; ; done++) {
 *         progress[0] = done;
 *         if (done == most) { bits[2] = i; ...; return AT_LIMIT; }
 *         if (i &gt;= n) { bits[2] = i; ...; return FINISHED; }
 *         ... // any other way out of the loop is `return LEAVES`
 *     }
 * }</pre>
 *
 * <p>The numbers are those of the method in its class, and of the loop in its method. The JVM never sees the
 * result, so it has neither frames nor casts.
 */
final class LoopMethods implements UnaryOperator<byte[]> {
    private static final String DESCRIPTOR = "([J[Ljava/lang/Object;[JJ)I";

    /** Values of vm_loop_ending. */
    private static final int AT_LIMIT = Opcodes.ICONST_0;
    private static final int FINISHED = Opcodes.ICONST_1;
    private static final int LEAVES = Opcodes.ICONST_2;

    /** The method's own locals, which the loop's follow. */
    private static final int BITS = 0;
    private static final int REFERENCES = 1;
    private static final int PROGRESS = 2;
    private static final int MOST = 3;
    private static final int DONE = 5;
    private static final int FIRST_LOCAL = 7;
    private static final int OWN_STACK_WORDS = 4;

    @Override
    public byte[] apply(byte[] bytes) {
        ClassReader reader = ClassBytes.reader(bytes);
        ClassNode type = new ClassNode();
        reader.accept(type, 0);
        List<MethodNode> methods = List.copyOf(type.methods);
        for (int i = 0; i < methods.size(); i++) {
            List<MethodLoop> loops = MethodLoop.allOf(type.name, methods.get(i));
            for (int k = 0; k < loops.size(); k++) {
                if (loops.get(k).locals() != null) {
                    type.methods.add(
                            new Outline(methods.get(i), loops.get(k), "situ$loop$" + i + "$" + k).write());
                }
            }
        }
        ClassWriter writer = new ClassWriter(reader, 0);
        type.accept(writer);
        return ClassBytes.withVersionOf(bytes, writer.toByteArray());
    }

    /** One such method, as it is written. */
    private static final class Outline {
        private final MethodNode from;
        private final MethodLoop loop;
        private final MethodNode code;
        private final Map<LabelNode, LabelNode> labels = new IdentityHashMap<>();
        private final LabelNode leaves = new LabelNode();
        private final LabelNode finished = new LabelNode();
        private final LabelNode next = new LabelNode();

        Outline(MethodNode from, MethodLoop loop, String name) {
            this.from = from;
            this.loop = loop;
            code = new MethodNode(Opcodes.ACC_STATIC | Opcodes.ACC_SYNTHETIC, name, DESCRIPTOR, null, null);
            code.maxLocals = FIRST_LOCAL + from.maxLocals;
            code.maxStack = OWN_STACK_WORDS + from.maxStack;
            for (AbstractInsnNode instruction : from.instructions) {
                if (instruction instanceof LabelNode label) {
                    labels.put(label, leaves);
                }
            }
            for (AbstractInsnNode instruction : loop.instructions()) {
                if (instruction instanceof LabelNode label) {
                    labels.put(label, new LabelNode());
                }
            }
        }

        MethodNode write() {
            LabelNode head = new LabelNode();
            LabelNode atLimit = new LabelNode();
            startLine();
            loadLocals();
            code.visitInsn(Opcodes.LCONST_0);
            code.visitVarInsn(Opcodes.LSTORE, DONE);
            code.instructions.add(head);
            count(atLimit);
            copyHandlers();
            copyBody();
            end(leaves, LEAVES);
            code.instructions.add(next);
            code.visitVarInsn(Opcodes.LLOAD, DONE);
            code.visitInsn(Opcodes.LCONST_1);
            code.visitInsn(Opcodes.LADD);
            code.visitVarInsn(Opcodes.LSTORE, DONE);
            code.instructions.add(new JumpInsnNode(Opcodes.GOTO, head));
            end(atLimit, AT_LIMIT);
            end(finished, FINISHED);
            for (TryCatchBlockNode block : code.tryCatchBlocks) {
                if (block.handler == leaves) {
                    block.handler = new LabelNode();
                    end(block.handler, LEAVES);
                }
            }
            return code;
        }

        /** The loop may start in the middle of a line. */
        private void startLine() {
            AbstractInsnNode before = loop.frame();
            while (before != null && !(before instanceof LineNumberNode)) {
                before = before.getPrevious();
            }
            if (before instanceof LineNumberNode line) {
                LabelNode start = new LabelNode();
                code.instructions.add(start);
                code.instructions.add(new LineNumberNode(line.line, start));
            }
        }

        private void count(LabelNode atLimit) {
            code.visitVarInsn(Opcodes.ALOAD, PROGRESS);
            code.visitInsn(Opcodes.ICONST_0);
            code.visitVarInsn(Opcodes.LLOAD, DONE);
            code.visitInsn(Opcodes.LASTORE);
            code.visitVarInsn(Opcodes.LLOAD, DONE);
            code.visitVarInsn(Opcodes.LLOAD, MOST);
            code.visitInsn(Opcodes.LCMP);
            code.instructions.add(new JumpInsnNode(Opcodes.IFGE, atLimit));
        }

        /** A handler around the whole loop is the host's to run. */
        private void copyHandlers() {
            for (TryCatchBlockNode block : from.tryCatchBlocks) {
                if (isInside(block)) {
                    code.tryCatchBlocks.add(new TryCatchBlockNode(labels.get(block.start),
                            labels.get(block.end), labels.get(block.handler), block.type));
                }
            }
        }

        private boolean isInside(TryCatchBlockNode block) {
            return labels.get(block.start) != leaves
                    && (labels.get(block.end) != leaves || labels.get(block.handler) != leaves);
        }

        /**
         * An exit before anything has happened in the iteration is the loop's test, which the host can
         * repeat.
         */
        private void copyBody() {
            BitSet members = members();
            code.instructions.add(labels.put(loop.start(), next));
            boolean isInTest = true;
            for (int i = 1; i < loop.instructions().size(); i++) {
                AbstractInsnNode instruction = loop.instructions().get(i);
                if (instruction.getOpcode() >= 0 && !members.get(i)) {
                    code.visitInsn(LEAVES);
                    code.visitInsn(Opcodes.IRETURN);
                } else if (isInTest && instruction instanceof JumpInsnNode jump
                        && labels.get(jump.label) == leaves && MethodLoop.jumpsWithEmptyStack(jump)) {
                    code.instructions.add(new JumpInsnNode(jump.getOpcode(), finished));
                } else {
                    isInTest &= !(instruction instanceof FrameNode && instruction != loop.frame())
                            && (instruction.getOpcode() < 0 || LoopDistance.onlyComputes(instruction));
                    copy(instruction);
                }
            }
        }

        private void copy(AbstractInsnNode instruction) {
            if (instruction instanceof VarInsnNode use) {
                code.visitVarInsn(use.getOpcode(), FIRST_LOCAL + use.var);
            } else if (instruction instanceof IincInsnNode increment) {
                code.visitIincInsn(FIRST_LOCAL + increment.var, increment.incr);
            } else if (instruction instanceof LineNumberNode line) {
                LabelNode start = new LabelNode();
                code.instructions.add(start);
                code.instructions.add(new LineNumberNode(line.line, start));
            } else if (instruction instanceof LabelNode label) {
                code.instructions.add(labels.get(label));
            } else if (!(instruction instanceof FrameNode)) {
                code.instructions.add(instruction.clone(labels));
            }
        }

        /** The instructions from which the loop's start can be reached. The others only lead out. */
        private BitSet members() {
            List<List<Integer>> predecessors = predecessors();
            BitSet members = new BitSet();
            Deque<Integer> pending = new ArrayDeque<>(predecessors.get(0));
            while (!pending.isEmpty()) {
                int position = pending.pop();
                if (!members.get(position)) {
                    members.set(position);
                    pending.addAll(predecessors.get(position));
                }
            }
            return members;
        }

        private List<List<Integer>> predecessors() {
            List<List<Integer>> predecessors = new ArrayList<>();
            while (predecessors.size() <= loop.instructions().size()) {
                predecessors.add(new ArrayList<>());
            }
            for (int i = 0; i < loop.instructions().size(); i++) {
                AbstractInsnNode instruction = loop.instructions().get(i);
                for (LabelNode target : MethodLoop.targets(instruction)) {
                    predecessors.get(positionOf(target)).add(i);
                }
                if (MethodLoop.fallsThrough(instruction)) {
                    predecessors.get(i + 1).add(i);
                }
            }
            for (TryCatchBlockNode block : from.tryCatchBlocks) {
                for (int i = positionOf(block.start); isInside(block) && i < positionOf(block.end); i++) {
                    predecessors.get(positionOf(block.handler)).add(i);
                }
            }
            return predecessors;
        }

        /** All labels outside the loop count as its end. */
        private int positionOf(LabelNode label) {
            return labels.get(label) == leaves
                    ? loop.instructions().size()
                    : from.instructions.indexOf(label) - from.instructions.indexOf(loop.start());
        }

        private void end(LabelNode label, int ending) {
            code.instructions.add(label);
            for (int local = 0; ending != LEAVES && local < loop.locals().length(); local++) {
                if (loop.locals().charAt(local) != 'V' && loop.assigns(local)) {
                    storeLocal(local, loop.locals().charAt(local));
                }
            }
            code.instructions.add(new InsnNode(ending));
            code.visitInsn(Opcodes.IRETURN);
        }

        private void loadLocals() {
            for (int local = 0; local < loop.locals().length(); local++) {
                char kind = loop.locals().charAt(local);
                if (kind == 'V') {
                    continue;
                }
                code.visitVarInsn(Opcodes.ALOAD, kind == 'L' ? REFERENCES : BITS);
                code.visitLdcInsn(local);
                code.visitInsn(kind == 'L' ? Opcodes.AALOAD : Opcodes.LALOAD);
                if (kind == 'I' || kind == 'F') {
                    code.visitInsn(Opcodes.L2I);
                }
                convert(kind, "intBitsToFloat", "(I)F", "longBitsToDouble", "(J)D");
                code.visitVarInsn(MethodLoop.typeOf(kind).getOpcode(Opcodes.ISTORE), FIRST_LOCAL + local);
            }
        }

        private void storeLocal(int local, char kind) {
            Type type = MethodLoop.typeOf(kind);
            code.visitVarInsn(Opcodes.ALOAD, kind == 'L' ? REFERENCES : BITS);
            code.visitLdcInsn(local);
            code.visitVarInsn(type.getOpcode(Opcodes.ILOAD), FIRST_LOCAL + local);
            convert(kind, "floatToRawIntBits", "(F)I", "doubleToRawLongBits", "(D)J");
            if (kind == 'F') {
                code.visitMethodInsn(
                        Opcodes.INVOKESTATIC, "java/lang/Integer", "toUnsignedLong", "(I)J", false);
            } else if (kind == 'I') {
                code.visitInsn(Opcodes.I2L);
            }
            code.visitInsn(kind == 'L' ? Opcodes.AASTORE : Opcodes.LASTORE);
        }

        private void convert(
                char kind, String ofFloat, String floatType, String ofDouble, String doubleType) {
            if (kind == 'F') {
                code.visitMethodInsn(Opcodes.INVOKESTATIC, "java/lang/Float", ofFloat, floatType, false);
            } else if (kind == 'D') {
                code.visitMethodInsn(Opcodes.INVOKESTATIC, "java/lang/Double", ofDouble, doubleType, false);
            }
        }
    }
}
