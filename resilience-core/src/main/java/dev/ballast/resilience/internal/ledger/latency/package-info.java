/** How long the attempts of a dependency take, and the settings that this suggests. */
@NullMarked
package dev.ballast.resilience.internal.ledger.latency;

import org.jspecify.annotations.NullMarked;
