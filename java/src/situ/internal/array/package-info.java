/**
 * The host's side of resident arrays, whose elements lie on devices or in files.
 *
 * <p>{@link ResidentArray} is the base of the six public array classes. It checks subscripts and serves a
 * cache hit from a {@link Page} on the Java heap. All else goes to its {@link ArrayHandle}, which calls the
 * library through
 * {@link NativeArrays} and collects writes in {@link HeldWrites}. {@link OpenArrays} opens and closes arrays,
 * and has
 * {@link Overlaps} put those that share bytes of a file into one {@link ArrayGroup}, under one lock. A loop
 * on devices holds its arrays by an {@link ArrayLease}.
 */
package situ.internal.array;
