/** Policies that properties give to outgoing requests, whichever client sends them. */
@NullMarked
package dev.ballast.resilience.spring.internal.client.policy;

import org.jspecify.annotations.NullMarked;
