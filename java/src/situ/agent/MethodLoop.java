package situ.agent;

import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.IincInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LookupSwitchInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TableSwitchInsnNode;
import org.objectweb.asm.tree.TryCatchBlockNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * From the target of a backward jump to the last such jump, as in src/bytecode/analysis/loops.h. {@code
 * locals} has a descriptor's letter for each local at the start, or V; it is null if the operand stack is in
 * use there. {@code types} has the same as a frame spells them, with one item for each slot.
 */
record MethodLoop(LabelNode start, FrameNode frame, String locals, List<Object> types,
        List<AbstractInsnNode> instructions) {
    /** In the order of their starts. */
    static List<MethodLoop> allOf(String owner, MethodNode method) {
        Map<LabelNode, Integer> ends = findEnds(method);
        List<MethodLoop> loops = new ArrayList<>();
        List<AbstractInsnNode> all = ends.isEmpty() ? List.of() : List.of(method.instructions.toArray());
        List<Object> locals = parameters(owner, method);
        for (int i = 0; i < all.size(); i++) {
            if (all.get(i) instanceof LabelNode label) {
                FrameNode frame = frameAt(label);
                boolean hasLocals = frame != null && apply(frame, locals);
                if (ends.containsKey(label)) {
                    List<Object> types = slots(locals, method.maxLocals);
                    loops.add(new MethodLoop(label, frame, hasLocals ? kinds(types) : null, types,
                            all.subList(i, ends.get(label) + 1)));
                }
            }
        }
        return loops;
    }

    /** Makes each frame of the method list all of its locals, so that one can be changed by itself. */
    static void spellOutFrames(String owner, MethodNode method) {
        List<Object> locals = parameters(owner, method);
        for (AbstractInsnNode instruction : method.instructions) {
            if (instruction instanceof FrameNode frame) {
                apply(frame, locals);
                frame.type = Opcodes.F_FULL;
                frame.local = new ArrayList<>(locals);
                frame.stack = frame.stack == null ? new ArrayList<>() : frame.stack;
            }
        }
    }

    /** Adds an int in that slot, which is past all others, to a frame that lists all its locals. */
    static void addInt(FrameNode frame, int slot) {
        for (int used = slots(frame.local, 0).size(); used < slot; used++) {
            frame.local.add(Opcodes.TOP);
        }
        frame.local.add(Opcodes.INTEGER);
    }

    static Type typeOf(char kind) {
        return kind == 'L' ? Type.getType(Object.class) : Type.getType(String.valueOf(kind));
    }

    static int localOf(AbstractInsnNode instruction) {
        if (instruction instanceof IincInsnNode increment) {
            return increment.var;
        }
        return instruction instanceof VarInsnNode use ? use.var : -1;
    }

    boolean assigns(int local) {
        for (AbstractInsnNode instruction : instructions) {
            if (localOf(instruction) == local && instruction.getOpcode() >= Opcodes.ISTORE) {
                return true;
            }
        }
        return false;
    }

    /** False if code outside the loop leads into its middle, as it does from some compilers. */
    boolean isEnteredOnlyAtStart(MethodNode method) {
        int first = method.instructions.indexOf(start);
        int last = first + instructions.size() - 1;
        for (TryCatchBlockNode block : method.tryCatchBlocks) {
            int handler = method.instructions.indexOf(block.handler);
            if (handler > first && handler <= last
                    && (method.instructions.indexOf(block.start) <= first
                            || method.instructions.indexOf(block.end) > last)) {
                return false;
            }
        }
        int position = 0;
        for (AbstractInsnNode instruction : method.instructions) {
            for (LabelNode target : targets(instruction)) {
                int to = method.instructions.indexOf(target);
                if (to > first && to <= last && (position < first || position > last)) {
                    return false;
                }
            }
            position++;
        }
        return true;
    }

    static boolean fallsThrough(AbstractInsnNode instruction) {
        int opcode = instruction.getOpcode();
        return opcode != Opcodes.ATHROW && (opcode < Opcodes.GOTO || opcode > Opcodes.RETURN);
    }

    /** Makes the backward jumps go there. */
    void repeatFrom(LabelNode label) {
        for (AbstractInsnNode instruction : instructions) {
            if (instruction instanceof JumpInsnNode jump && jump.label == start) {
                jump.label = label;
            } else if (instruction instanceof TableSwitchInsnNode table) {
                Collections.replaceAll(table.labels, start, label);
                table.dflt = table.dflt == start ? label : table.dflt;
            } else if (instruction instanceof LookupSwitchInsnNode lookup) {
                Collections.replaceAll(lookup.labels, start, label);
                lookup.dflt = lookup.dflt == start ? label : lookup.dflt;
            }
        }
    }

    static boolean jumpsWithEmptyStack(AbstractInsnNode instruction) {
        FrameNode frame = instruction instanceof JumpInsnNode jump ? frameAt(jump.label) : null;
        return frame != null && (frame.stack == null || frame.stack.isEmpty());
    }

    private static Map<LabelNode, Integer> findEnds(MethodNode method) {
        Map<LabelNode, Integer> ends = new IdentityHashMap<>();
        int position = 0;
        for (AbstractInsnNode instruction : method.instructions) {
            for (LabelNode target : targets(instruction)) {
                if (method.instructions.indexOf(target) < position) {
                    ends.put(target, position);
                }
            }
            position++;
        }
        return ends;
    }

    static List<LabelNode> targets(AbstractInsnNode instruction) {
        if (instruction instanceof TableSwitchInsnNode table) {
            return with(table.labels, table.dflt);
        }
        if (instruction instanceof LookupSwitchInsnNode lookup) {
            return with(lookup.labels, lookup.dflt);
        }
        return instruction instanceof JumpInsnNode jump ? List.of(jump.label) : List.of();
    }

    private static List<LabelNode> with(List<LabelNode> labels, LabelNode last) {
        List<LabelNode> all = new ArrayList<>(labels);
        all.add(last);
        return all;
    }

    private static FrameNode frameAt(LabelNode label) {
        AbstractInsnNode next = label.getNext();
        while (next != null && next.getType() == AbstractInsnNode.LINE) {
            next = next.getNext();
        }
        return next instanceof FrameNode frame ? frame : null;
    }

    /** The locals of the implicit first frame. */
    private static List<Object> parameters(String owner, MethodNode method) {
        List<Object> locals = new ArrayList<>();
        if ((method.access & Opcodes.ACC_STATIC) == 0) {
            locals.add(method.name.equals("<init>") ? Opcodes.UNINITIALIZED_THIS : owner);
        }
        for (Type type : Type.getArgumentTypes(method.desc)) {
            locals.add(switch (type.getSort()) {
                case Type.OBJECT, Type.ARRAY -> type.getInternalName();
                case Type.LONG -> Opcodes.LONG;
                case Type.FLOAT -> Opcodes.FLOAT;
                case Type.DOUBLE -> Opcodes.DOUBLE;
                default -> Opcodes.INTEGER;
            });
        }
        return locals;
    }

    /** A frame is written as a change to the one before. True if its stack is empty. */
    private static boolean apply(FrameNode frame, List<Object> locals) {
        if (frame.type == Opcodes.F_FULL) {
            locals.clear();
        }
        if (frame.type == Opcodes.F_CHOP) {
            locals.subList(locals.size() - frame.local.size(), locals.size()).clear();
        } else if (frame.local != null) {
            locals.addAll(frame.local);
        }
        return frame.stack == null || frame.stack.isEmpty();
    }

    private static List<Object> slots(List<Object> locals, int leastCount) {
        List<Object> slots = new ArrayList<>();
        for (Object type : locals) {
            slots.add(type);
            if (Opcodes.LONG.equals(type) || Opcodes.DOUBLE.equals(type)) {
                slots.add(Opcodes.TOP);
            }
        }
        slots.addAll(Collections.nCopies(Math.max(0, leastCount - slots.size()), Opcodes.TOP));
        return slots;
    }

    private static String kinds(List<Object> slots) {
        StringBuilder kinds = new StringBuilder();
        for (Object type : slots) {
            if (type instanceof Integer item && item <= Opcodes.NULL) {
                kinds.append("VIFDJL".charAt(item));
            } else {
                kinds.append(type instanceof String ? 'L' : 'V');
            }
        }
        return kinds.toString();
    }
}
