/**
 * Remote objects as the host sees them. A <i>proxy</i> is an object of the host that stands for one on a
 * device, and its {@link Handle} says which. A <i>guard</i> is a test for a proxy, put before a method's body
 * or a field's use.
 *
 * <p>{@link RemoteDevice} creates remote objects. {@link Proxies} makes and recognises their proxies, of a
 * class that
 * {@link ProxyClasses} chooses. Guards are written with {@link Stubs}, by the agent and by {@link JdkGuards}.
 * One that meets a proxy calls {@link Hooks}, which hands a call to the thread's batch and a field's use to
 * the library.
 *
 * <p>{@link HostViews}, {@link HostStreams} and {@link PlainData} serve the JDK's methods when an argument
 * cannot cross. {@link ReflectionHooks}, {@link FieldHandles} and {@link Serialization} serve the JDK's ways
 * to look into an object.
 */
package situ.internal.proxy;
