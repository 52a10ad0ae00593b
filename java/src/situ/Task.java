package situ;

import java.io.Serializable;
import java.util.function.Supplier;

/** A lambda for {@link Device#call}. What it captures crosses to the device as arguments do. */
@FunctionalInterface
public interface Task<T> extends Supplier<T>, Serializable {}
