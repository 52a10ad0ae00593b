/**
 * Rewrites the application's classes as they load. The code that it adds calls the packages under
 * situ.internal, and none of those uses this one.
 *
 * <p>{@link Agent} is the way in, and has a {@link ClassRewriter} for each class. {@link MethodGuards} and
 * {@link FieldGuards} let any object be a proxy, {@link ReflectionGuards} and {@link SerializationGuards}
 * keep the JDK from seeing its empty fields, {@link LoopEntries} offers loops to devices, and
 * {@link ResourceGuards} tells a resident array that an exception closes it. Every program waits for this
 * code as it starts, so it has no lambdas, which would start java.lang.invoke.
 */
package situ.agent;
