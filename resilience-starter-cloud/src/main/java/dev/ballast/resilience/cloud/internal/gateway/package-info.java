/** What a breaker must know of a route, in each of the two gateways. */
@NullMarked
package dev.ballast.resilience.cloud.internal.gateway;

import org.jspecify.annotations.NullMarked;
