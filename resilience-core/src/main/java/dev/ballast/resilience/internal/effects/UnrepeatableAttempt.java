package dev.ballast.resilience.internal.effects;

import dev.ballast.resilience.Idempotency;
import dev.ballast.resilience.internal.scope.CallScope;
import dev.ballast.resilience.internal.scope.RepeatableScope;
import dev.ballast.resilience.internal.scope.Scope;
import java.util.ArrayList;
import java.util.List;

/**
 * An attempt of a call that is {@link Idempotency#NONE}, as the calls around it see it. Like an {@link Effect} it stops
 * their retries, and races with them in the same way. But no write was seen, so it makes no outcome unknown.
 */
public final class UnrepeatableAttempt {

    private final List<CallEffects> around = new ArrayList<>(0);

    private UnrepeatableAttempt() {}

    /**
     * Call this just before the attempt.
     *
     * @throws CancellationException if it must not be made: a hedge or a retry has taken over a call around it
     */
    public static UnrepeatableAttempt begin(CallScope call) {
        UnrepeatableAttempt attempt = new UnrepeatableAttempt();
        for (Scope scope = call.parent();
                scope != null && !(scope instanceof RepeatableScope);
                scope = scope.parent()) {
            if (scope instanceof CallScope outer
                    && (outer.site().idempotency() != null || outer.site().retriesOff())) {
                attempt.around.add(CallEffects.open(outer));
            }
        }
        attempt.around.forEach(effects -> effects.countUnrepeatable(1));
        if (!Effect.mayWrite(call.parent())) {
            attempt.sentNothing();
            throw Effect.refusal();
        }
        return attempt;
    }

    /** Call this at most once. */
    public void sentNothing() {
        around.forEach(effects -> effects.countUnrepeatable(-1));
    }
}
