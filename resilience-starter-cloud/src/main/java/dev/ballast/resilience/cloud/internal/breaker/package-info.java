/** Turns the id of a Spring Cloud breaker into a pipeline, and its calls into that pipeline's. */
@NullMarked
package dev.ballast.resilience.cloud.internal.breaker;

import org.jspecify.annotations.NullMarked;
