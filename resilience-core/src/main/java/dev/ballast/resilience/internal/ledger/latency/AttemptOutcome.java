package dev.ballast.resilience.internal.ledger.latency;

import dev.ballast.resilience.internal.failure.Failure;
import dev.ballast.resilience.internal.failure.Verdict;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** How an attempt ended. */
public enum AttemptOutcome {
    SUCCESS,
    FAILURE,
    /** Time ran out: at a limit or a deadline, in the client, or behind a 408 or 504. An overrun is one too. */
    TIMEOUT,
    /** With the caller's own mistake, or an exception that is an answer. */
    IGNORED,
    /** Cancelled, as the loser of a hedge is, or interrupted. */
    ABANDONED;

    public String tag() {
        return name().toLowerCase(Locale.ROOT);
    }

    static AttemptOutcome of(@Nullable Failure failure) {
        if (failure == null) {
            return SUCCESS;
        }
        return switch (failure.kind()) {
            case CALLER -> IGNORED;
            case ABANDONED -> ABANDONED;
            default -> failure.verdict().has(Verdict.Trait.TIMEOUT) ? TIMEOUT : FAILURE;
        };
    }
}
