/** Names the breakers of OpenFeign's clients. */
@NullMarked
package dev.ballast.resilience.cloud.internal.feign;

import org.jspecify.annotations.NullMarked;
