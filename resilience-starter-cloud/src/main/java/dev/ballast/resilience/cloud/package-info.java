/** Ballast's factories of Spring Cloud's circuit breakers, and their configuration in code. */
@NullMarked
package dev.ballast.resilience.cloud;

import org.jspecify.annotations.NullMarked;
