/** Cutting a dependency off. */
@NullMarked
package dev.ballast.resilience.internal.policy.block;

import org.jspecify.annotations.NullMarked;
