package dev.ballast.resilience.internal.ledger.observation;

import org.jspecify.annotations.Nullable;

/**
 * One thing that looks wrong.
 *
 * @param code a fixed word for its kind, such as {@code overrun}
 * @param place the method, bean or property
 */
public record Finding(String code, @Nullable String dependency, String place, String problem, String fix) {

    /** The code for a cache of the application that may keep a reduced answer. */
    public static final String CACHES_FALLBACK = "caches-fallback";
}
