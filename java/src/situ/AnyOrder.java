package situ;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Target;

/**
 * Lets Situ add and multiply floating-point values in any order, so that a loop that sums them can be spread
 * over devices and vectorised. Rounding then differs from Java's. On a method it holds for all its loops; on
 * a local variable, for the loops in that variable's scope.
 */
@Documented
@Target({ElementType.METHOD, ElementType.TYPE_USE})
public @interface AnyOrder {}
