package dev.ballast.resilience.spring.internal.idempotency;

import dev.ballast.resilience.spring.internal.idempotency.store.IdempotencyStore;
import dev.ballast.resilience.spring.internal.idempotency.store.StoreSetupException;
import dev.ballast.resilience.spring.internal.idempotency.store.StoredRecord;
import dev.ballast.resilience.spring.internal.idempotency.store.Ticket;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides, with the store, what becomes of each keyed request. */
public final class Claims implements AutoCloseable {

    private static final Logger log = LoggerFactory.getLogger(Claims.class);

    private final IdempotencyStore store;
    private final String namespace;
    private final Duration lease;
    private final StoreCalls calls;
    private final Upkeep upkeep;
    private final UUID origin = UUID.randomUUID();
    private final AtomicLong bids = new AtomicLong();
    private final AtomicBoolean failing = new AtomicBoolean();
    private final AtomicBoolean purging = new AtomicBoolean();

    Claims(IdempotencyStore store, String namespace, Duration lease, Duration timeout) {
        this.store = store;
        this.namespace = namespace;
        this.lease = lease;
        this.calls = new StoreCalls("claim", store.blocks(), timeout);
        this.upkeep = new Upkeep(store, timeout);
    }

    /** The future never fails, and completes within the store's timeout. Do not cancel it: a claim must be finished. */
    public CompletableFuture<Verdict> claim(KeyedRequest request, Duration retention) {
        return calls.<Verdict>submit(result -> decide(request, retention, result))
                .exceptionally(this::unavailable);
    }

    /** A random UUID reads a file, which an event loop must not. The time sets apart copies of one checkpointed JVM. */
    private String nextToken() {
        String unique = new UUID(
                        origin.getMostSignificantBits() ^ System.nanoTime(),
                        origin.getLeastSignificantBits() + bids.incrementAndGet())
                .toString();
        return KeyedRequest.TOKEN_PREFIX + unique.substring(KeyedRequest.TOKEN_PREFIX.length());
    }

    /** Follows the steps that {@link KeyedRequest} sets out. */
    private void decide(KeyedRequest request, Duration retention, CompletableFuture<Verdict> result) {
        String id = request.id(namespace);
        String releasedId = request.releasedId(namespace);
        StoredRecord existing = releasedId == null ? null : store.find(id);
        if (existing == null) {
            existing = bid(releasedId == null ? id : releasedId, request, retention, result);
            if (existing != null && releasedId != null && request.isNamesakes(existing)) {
                existing = bid(id, request, retention, result);
            }
        }
        if (existing != null) {
            result.complete(answer(request, existing));
        }
        if (failing.compareAndSet(true, false)) {
            log.info("The idempotency store works again");
        }
    }

    /** Completes the result with a claim and returns null, or returns the record that is in the way. */
    private @Nullable StoredRecord bid(
            String id, KeyedRequest request, Duration retention, CompletableFuture<Verdict> result) {
        Ticket ticket = new Ticket(id, request.fingerprint(), nextToken(), lease, retention);
        Claim claim = new Claim(ticket, upkeep);
        StoredRecord stored;
        try {
            stored = store.claim(ticket);
        } catch (RuntimeException e) {
            // Only the answer may have been lost. Left there, the claim would block a key whose handler never ran.
            if (store.blocks() && upkeep.hasRoom()) {
                claim.abandon();
            }
            throw e;
        }
        if (!stored.token().equals(ticket.token())) {
            return stored;
        }
        upkeep.keep(claim);
        if (!result.complete(claim)) {
            claim.abandon();
        }
        return null;
    }

    private static Reply answer(KeyedRequest request, StoredRecord stored) {
        if (stored.version() != StoredRecord.VERSION) {
            throw new IllegalStateException("A record has format " + stored.version() + ", from another release");
        }
        if (!request.matches(stored)) {
            return Refusal.KEY_REUSED.reply();
        }
        byte[] response = stored.response();
        if (response != null) {
            return ReplyCodec.decode(response).replayed();
        }
        return (stored.leased() ? Refusal.IN_PROGRESS : Refusal.OUTCOME_UNKNOWN).reply();
    }

    private Reply unavailable(Throwable failure) {
        if (failing.compareAndSet(false, true)) {
            log.warn("The idempotency store cannot be used, so keyed requests get 503: {}", failure.toString());
        }
        return Refusal.STORE_UNAVAILABLE.reply();
    }

    /** A store that is set up wrongly stops the start; one that is down does not. */
    void prepare() {
        try {
            calls.<Boolean>submit(result -> {
                        store.prepare();
                        result.complete(true);
                    })
                    .join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof StoreSetupException setup) {
                throw setup;
            }
            log.warn("The idempotency store did not pass its start-up check: {}", e.getMessage());
        }
    }

    void tick() {
        upkeep.tick();
    }

    @SuppressWarnings("FutureReturnValueIgnored") // What one purge leaves, the next one deletes.
    void purge() {
        calls.<Boolean>submit(result -> {
            if (purging.compareAndSet(false, true)) {
                try {
                    store.purge();
                } finally {
                    purging.set(false);
                }
            }
            result.complete(true);
        });
    }

    @Override
    public void close() {
        calls.close();
        upkeep.close();
    }
}
