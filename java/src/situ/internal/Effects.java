package situ.internal;

import java.util.Arrays;

/**
 * What a method and all that it reaches may do besides computing a result. The library finds that, and
 * src/bytecode/analysis/effects.h explains the parts. Each set of arrays has a bit for each kind of element.
 * The names of the static fields that it reads are null if they may be any.
 */
public record Effects(String firstEffect, boolean needsHost, int arraysUsed, int arraysWritten,
        int staticArraysRead, boolean mayWriteThroughOverride, String[] staticsRead, int generation) {
    /** For a method of the class, its overriding methods, and the lambdas that they may be given. */
    public static Effects of(Class<?> owner, String name, String descriptor) {
        return Program.effects(owner, name, descriptor, null);
    }

    /** The same, without tasks of Device.call and without methods of that name and descriptor. */
    public static Effects around(String remoteMethod, Class<?> owner, String name, String descriptor) {
        return Program.effects(owner, name, descriptor, remoteMethod);
    }

    /** False once the application has gained a class or a lambda. */
    public boolean isCurrent() {
        return generation == Jvm.generation();
    }

    public boolean mayReadStatic(String name) {
        return staticsRead == null || Arrays.asList(staticsRead).contains(name);
    }
}
