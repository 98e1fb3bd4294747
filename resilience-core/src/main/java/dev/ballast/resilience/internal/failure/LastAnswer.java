package dev.ballast.resilience.internal.failure;

import dev.ballast.resilience.FailureKind;
import org.jspecify.annotations.Nullable;

/**
 * How the latest request of an attempt was answered. An interceptor or an error decoder may turn a response into an
 * exception of the application's, which no rule knows. The status behind it then says what it means.
 */
public final class LastAnswer {

    private final boolean onlySends;
    private volatile boolean requested;
    private volatile @Nullable Verdict error;

    /** @param onlySends whether the attempt is nothing but a request, so that what fails before it is the caller's */
    public LastAnswer(boolean onlySends) {
        this.onlySends = onlySends;
    }

    /** Null for the input of a call that keeps none. */
    public static @Nullable LastAnswer of(Object input) {
        return input instanceof Keeper keeper ? keeper.lastAnswer() : null;
    }

    public void attemptBegins() {
        requested = false;
        error = null;
    }

    public void requestBegins() {
        requested = true;
        error = null;
    }

    public void answeredWith(@Nullable Verdict errorStatus) {
        error = errorStatus;
    }

    /** Zero unless the answer was an error. */
    public int errorStatus() {
        Verdict known = error;
        return known == null ? 0 : known.status();
    }

    /** The verdict on an exception that no rule knew. */
    public Verdict explain(Verdict unrecognised) {
        Verdict known = error;
        if (known != null) {
            return known;
        }
        return onlySends && !requested ? Verdict.of(FailureKind.CALLER) : unrecognised;
    }

    /** The input of a call. */
    public interface Keeper {
        @Nullable
        LastAnswer lastAnswer();
    }
}
