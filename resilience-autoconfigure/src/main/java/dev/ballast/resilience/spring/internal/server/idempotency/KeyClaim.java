package dev.ballast.resilience.spring.internal.server.idempotency;

import dev.ballast.resilience.spring.internal.server.idempotency.store.ClaimTerms;
import dev.ballast.resilience.spring.internal.server.idempotency.store.IdempotencyStore;
import dev.ballast.resilience.spring.internal.server.idempotency.store.StoredRecord;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The right to run a handler once, and the duty to tell the store how that went. Its writes may overlap, be repeated
 * and arrive in any order.
 */
public final class KeyClaim implements ClaimDecision {

    private final ClaimTerms terms;
    private final Duration provisionalLifetime;
    private final OpenClaims openClaims;
    private final AtomicReference<State> state = new AtomicReference<>(State.HELD);
    private volatile byte @Nullable [] response;
    private volatile byte @Nullable [] storedResponse;
    private volatile boolean releaseStored;
    private volatile UnaryOperator<StoredResponse> beforeStoring = UnaryOperator.identity();

    KeyClaim(ClaimTerms terms, Duration provisionalLifetime, OpenClaims openClaims) {
        this.terms = terms;
        this.provisionalLifetime = provisionalLifetime;
        this.openClaims = openClaims;
    }

    /** Notes that the handler's own code is about to run; false if the key has been given back. */
    public boolean begin() {
        // Guards the race between a handler that starts late on another thread and the end of its request.
        return state.compareAndSet(State.HELD, State.BEGUN) || state.get() != State.RELEASED;
    }

    /** Whether the handler's own code has begun, so that its response will be stored. */
    public boolean hasBegun() {
        return state.get() == State.BEGUN;
    }

    /**
     * Stores the response if the handler began, and frees the key if not. A later call replaces the response. The
     * future never fails: the client is owed its answer whether or not the store took it.
     */
    public CompletableFuture<Boolean> finish(StoredResponse outcome) {
        if (!state.compareAndSet(State.HELD, State.RELEASED) && state.get() != State.RELEASED) {
            response = StoredResponseCodec.encode(beforeStoring.apply(outcome));
        }
        return openClaims.writeNow(this);
    }

    void beforeStoring(UnaryOperator<StoredResponse> amendment) {
        beforeStoring = amendment;
    }

    /** Gives the key back, for a request whose handler will never run. */
    void markReleased() {
        state.set(State.RELEASED);
    }

    /** Replaces a response that the store refuses by the mark of a lost one. Returns false if there is none. */
    boolean dropResponse() {
        byte[] current = response;
        if (current == null) {
            return false;
        }
        StoredResponse outcome = StoredResponseCodec.decode(current);
        if (outcome.kind() == StoredResponse.Kind.LOST) {
            return false;
        }
        response = StoredResponseCodec.encode(StoredResponse.lost(outcome.status()));
        return true;
    }

    ClaimTerms terms() {
        return terms;
    }

    boolean isReleased() {
        return state.get() == State.RELEASED;
    }

    boolean isFinished() {
        return response != null || isReleased();
    }

    /** Whether there is nothing more to tell the store. */
    @SuppressWarnings("ArrayEquals") // Each response is a new array, so identity tells which one was stored.
    boolean isSettled() {
        return releaseStored || (response != null && response == storedResponse);
    }

    /** What the store would hold if it were up to date. */
    StoredRecord asRecord() {
        return new StoredRecord(StoredRecord.VERSION, terms.fingerprint(), terms.token(), true, response);
    }

    /** Creates a record that disappears unless it is renewed, and returns the one that is now there. */
    StoredRecord reserve(IdempotencyStore store) {
        return store.claim(terms.provisional(provisionalLifetime));
    }

    boolean owns(StoredRecord stored) {
        return stored.token().equals(terms.token());
    }

    /** Brings the store up to date. A record that it has lost, as in a restart or failover, is written again. */
    void writeTo(IdempotencyStore store) {
        byte[] current = response;
        if (current != null) {
            if (!store.complete(terms, current) && owns(reserve(store))) {
                store.complete(terms, current);
            }
            storedResponse = current;
        } else if (isReleased()) {
            store.release(terms);
            releaseStored = true;
        } else {
            renew(store);
        }
    }

    void renew(IdempotencyStore store) {
        // If the store has lost the record, reserve it again. The state is checked once more after that, so that a
        // claim that was released meanwhile does not become a lasting record.
        if (!store.renew(terms) && !isFinished() && owns(reserve(store)) && !isReleased()) {
            store.renew(terms);
        }
    }

    private enum State {
        HELD,
        BEGUN,
        RELEASED
    }
}
