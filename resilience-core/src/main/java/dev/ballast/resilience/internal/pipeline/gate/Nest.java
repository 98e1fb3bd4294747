package dev.ballast.resilience.internal.pipeline.gate;

import dev.ballast.resilience.internal.failure.HealthEvidence;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * What an attempt that has passed a gate shares with the calls inside it that come to the same gate, as when a service
 * and its client name one dependency. They may use its permit, and what they have counted it does not count again.
 */
public final class Nest {

    private final @Nullable Permit permit;
    private volatile boolean sawEvidence;
    private volatile boolean sawFailure;
    private boolean closed;
    private @Nullable CompletableFuture<Boolean> loan;

    public Nest(@Nullable Permit permit) {
        this.permit = permit;
    }

    /** The attempt's permit, if it {@linkplain Permit#Permit(boolean) covers nested calls}. */
    public @Nullable Permit permit() {
        return permit;
    }

    /** Whether a nested call has failed. */
    public boolean sawFailure() {
        return sawFailure;
    }

    /**
     * What the attempt's own evidence adds to that of its nested calls. A failure is news unless one of them has failed.
     * A success is no news at all: it may be a fallback's.
     */
    public HealthEvidence news(HealthEvidence own) {
        return (own == HealthEvidence.FAILURE ? sawFailure : sawEvidence) ? HealthEvidence.NONE : own;
    }

    /** Takes the attempt's slot, unless another nested call has it or the attempt is over. */
    public synchronized boolean borrow() {
        if (closed || loan != null) {
            return false;
        }
        loan = new CompletableFuture<>();
        return true;
    }

    /** Undoes {@link #borrow()}. */
    public void giveBack() {
        CompletableFuture<Boolean> ended;
        synchronized (this) {
            ended = loan;
            loan = null;
        }
        if (ended != null) {
            ended.complete(true);
        }
    }

    /** Completes when the slot is given back. It is null if no nested call has it. */
    public synchronized @Nullable CompletionStage<?> loan() {
        return loan;
    }

    /** Notes what a nested call has counted. */
    public void saw(HealthEvidence evidence) {
        if (evidence == HealthEvidence.FAILURE) {
            sawFailure = true;
        }
        if (evidence != HealthEvidence.NONE) {
            sawEvidence = true;
        }
    }

    /** The attempt is over, and lends its slot no more. */
    public synchronized void close() {
        closed = true;
    }
}
