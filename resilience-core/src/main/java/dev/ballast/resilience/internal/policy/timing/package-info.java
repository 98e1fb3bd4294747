/** Timing attempts. */
@NullMarked
package dev.ballast.resilience.internal.policy.timing;

import org.jspecify.annotations.NullMarked;
