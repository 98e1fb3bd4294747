package dev.ballast.resilience.internal.scope;

import org.jspecify.annotations.Nullable;

/**
 * What is left of an attempt that was given up, for work that outlives it. The attempt's deadline no longer holds, but
 * its caller was told that it failed and may have repeated it, so the work may never write.
 */
final class GivenUpScope extends Frame {

    /** The call that the attempt belonged to. It may have ended. */
    final @Nullable Call call;

    GivenUpScope(@Nullable Frame stillInForce, @Nullable Call call) {
        super(stillInForce, stillInForce == null ? null : stillInForce.deadline());
        this.call = call;
    }

    @Override
    boolean givenUp() {
        return true;
    }

    @Override
    boolean ended() {
        return parent != null && parent.ended();
    }
}
