package dev.ballast.resilience.internal.scope;

import dev.ballast.resilience.Idempotency;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The protected method that a call runs.
 *
 * @param idempotency absent if the method neither retries nor hedges
 * @param retriesOff whether it would, were that not switched off or only observed
 * @param owner what the pipeline keeps for the method, by which a nested call learns which gates are around it
 * @param identity equal for the sites that one method has before and after a change of its settings
 */
public record CallSite(
        String dependency,
        String method,
        @Nullable Idempotency idempotency,
        boolean retriesOff,
        @Nullable Object owner,
        Object identity) {

    public CallSite(String dependency, String method, @Nullable Idempotency idempotency) {
        this(dependency, method, idempotency, false, null, List.of(dependency, method));
    }
}
