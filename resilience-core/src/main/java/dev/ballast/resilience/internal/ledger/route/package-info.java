/** Responses by route, and what each dependency did to them. */
@NullMarked
package dev.ballast.resilience.internal.ledger.route;

import org.jspecify.annotations.NullMarked;
