package situ;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Target;

/**
 * Asserts that no iteration of a loop touches an array element that another one writes, where Situ cannot
 * prove it. It goes on the loop's variable: {@code for (@Independent int i = 0; i < n; i++)}. If the
 * assertion is false, those elements may hold anything.
 */
@Documented
@Target(ElementType.TYPE_USE)
public @interface Independent {}
