package dev.ballast.resilience.spring.internal.actuate.drill;

import org.jspecify.annotations.Nullable;

/** The fields of a request to start a drill, as they were written. They are text, so that a bad one is refused with its cause. */
record DrillRequest(
        @Nullable String fault,
        @Nullable String share,
        @Nullable String delay,
        @Nullable String duration,
        @Nullable String marked,
        @Nullable String stopAfter) {}
