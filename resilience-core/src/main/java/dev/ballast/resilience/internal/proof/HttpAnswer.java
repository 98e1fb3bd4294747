package dev.ballast.resilience.internal.proof;

import java.util.Set;

/**
 * The response to the very request that made a write.
 *
 * @param retryAfter whether it has a {@code Retry-After} header
 */
public record HttpAnswer(int status, boolean retryAfter) implements Answer {

    private static final Set<Integer> SILENT_ON_EARLIER_REQUESTS = Set.of(401, 403, 408, 425, 429);

    @Override
    public Meaning meaning(boolean keyed) {
        if (status >= 500) {
            return Meaning.UNCLEAR;
        }
        if (status < 400) {
            return Meaning.DONE;
        }
        if (status == 409 && keyed) {
            return retryAfter ? Meaning.IN_PROGRESS : Meaning.CONFLICT;
        }
        return SILENT_ON_EARLIER_REQUESTS.contains(status) ? Meaning.REFUSED : Meaning.DECLINED;
    }
}
