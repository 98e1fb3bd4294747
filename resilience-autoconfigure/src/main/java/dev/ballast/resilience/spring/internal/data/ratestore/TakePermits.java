package dev.ballast.resilience.spring.internal.data.ratestore;

import dev.ballast.resilience.internal.policy.ratelimit.Rate;
import dev.ballast.resilience.internal.policy.ratelimit.RateStore;
import io.github.bucket4j.Bandwidth;
import io.github.bucket4j.BucketConfiguration;
import io.github.bucket4j.BucketState;
import io.github.bucket4j.MathType;
import io.github.bucket4j.TokensInheritanceStrategy;
import io.github.bucket4j.distributed.remote.CommandResult;
import io.github.bucket4j.distributed.remote.MutableBucketEntry;
import io.github.bucket4j.distributed.remote.RemoteBucketState;
import io.github.bucket4j.distributed.remote.RemoteCommand;
import io.github.bucket4j.distributed.remote.RemoteStat;
import io.github.bucket4j.distributed.serialization.SerializationHandle;
import io.github.bucket4j.distributed.versioning.Version;
import io.github.bucket4j.distributed.versioning.Versions;
import java.time.Duration;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * One step on a bucket, which Bucket4j runs between reading it and swapping it, and again if another instance came
 * between. Bucket4j's own commands would need a round trip each for a change of rate, a ceiling and the permits.
 */
final class TakePermits implements RemoteCommand<RateStore.Answer> {

    /** Fixed, so that a newer Bucket4j writes what instances with this one can read. */
    static final Version FORMAT = Versions.v_8_10_0;

    /** The tokens in a permit. Bucket4j may drop a fraction of a token when the period changes. */
    private static final long PERMIT = 1000;

    private final Rate rate;
    private final BucketConfiguration own;
    private final Supplier<RateStore.Order> orders;

    TakePermits(Rate rate, Supplier<RateStore.Order> orders) {
        // Bucket4j refills at most a token in a nanosecond, which is more calls than a Redis can serve.
        long refill = Math.min(rate.permits() * PERMIT, rate.per());
        own = BucketConfiguration.builder()
                .addLimit(limit ->
                        limit.capacity(rate.burst() * PERMIT).refillGreedy(refill, Duration.ofNanos(rate.per())))
                .build();
        this.rate = rate;
        this.orders = orders;
    }

    /** Loads the classes that a step needs, without Redis. */
    static void rehearse() {
        MutableBucketEntry entry = new MutableBucketEntry((byte[]) null);
        new TakePermits(new Rate(1, PERMIT, 1, 0, 1), () -> new RateStore.Order(0, 1, 0, new long[1]))
                .execute(entry, 0);
        new MutableBucketEntry(entry.getStateBytes(FORMAT)).get();
    }

    @Override
    public CommandResult<RateStore.Answer> execute(MutableBucketEntry entry, long now) {
        RateStore.Order order = orders.get();
        boolean existed = entry.exists();
        RemoteBucketState bucket = existed
                ? entry.get()
                : new RemoteBucketState(
                        BucketState.createInitialState(own, MathType.INTEGER_64_BITS, now), new RemoteStat(0), null);
        long[] patience = order.patience();
        long[] waits = new long[patience.length];
        if (patience.length == 0 && !bucket.getConfiguration().equals(own)) {
            // Only calls put a rate in force, not an idle instance.
            return answer(order, waits, Double.POSITIVE_INFINITY);
        }
        long price = refillAtOwnRate(bucket, now);
        long excess = bucket.getAvailableTokens() - (long) (order.ceiling() * price);
        // Less than a permit is the difference between two clocks.
        if (excess >= (existed ? price : 1)) {
            bucket.consume(excess);
            entry.set(bucket);
        }
        long unpaid = (long) Math.min(order.unpaid() * price, bucket.getAvailableTokens() + rate.deepestDebt() * price);
        if (unpaid > 0) {
            bucket.consume(unpaid);
            entry.set(bucket);
        }
        // A call at a lower rate queues like any other and pays the rest afterwards, unless that would hold up all for
        // long.
        long awaited = rate.per() / rate.permits() <= rate.maxWait() ? PERMIT : price;
        for (int i = 0; i < patience.length; i++) {
            waits[i] = bucket.calculateDelayNanosAfterWillBePossibleToConsume(awaited, now, false);
            if (waits[i] <= patience[i]) {
                bucket.consume(price);
                entry.set(bucket);
            }
        }
        return answer(order, waits, (double) bucket.getAvailableTokens() / price);
    }

    /**
     * Puts the caller's rate in force, keeps the tokens, and returns the tokens that a call costs. Bucket4j's own way
     * needs a version that only grows, which instances that disagree, or an override that ends, do not have.
     */
    private long refillAtOwnRate(RemoteBucketState bucket, long now) {
        if (!bucket.getConfiguration().equals(own)) {
            double timesFaster = speed(bucket.getConfiguration()) / speed(own);
            if (timesFaster > 1) {
                bucket.refillAllBandwidth(now);
                if (bucket.getAvailableTokens() < 0) {
                    // Waiting calls keep their turns. At the lower rate, their debt could take hours to pay.
                    return (long) Math.ceil(PERMIT * timesFaster);
                }
            }
            bucket.replaceConfiguration(own, TokensInheritanceStrategy.AS_IS, now);
        }
        bucket.refillAllBandwidth(now);
        return PERMIT;
    }

    private static double speed(BucketConfiguration configuration) {
        Bandwidth limit = configuration.getBandwidths()[0];
        return (double) limit.getRefillTokens() / limit.getRefillPeriodNanos();
    }

    private static CommandResult<RateStore.Answer> answer(RateStore.Order order, long[] waits, double left) {
        // The result stays in this process, so it needs no serialized type.
        return CommandResult.success(new RateStore.Answer(order, waits, left), 0);
    }

    @Override
    public SerializationHandle<RemoteCommand<?>> getSerializationHandle() {
        throw new UnsupportedOperationException("With Redis, Bucket4j runs a command in the client");
    }

    @Override
    public boolean isImmediateSyncRequired(long unsynchronizedTokens, long nanosSinceLastSync) {
        return true;
    }

    @Override
    public long estimateTokensToConsume() {
        return PERMIT * orders.get().patience().length;
    }

    @Override
    public long getConsumedTokens(RateStore.Answer answer) {
        long[] patience = answer.order().patience();
        return PERMIT
                * IntStream.range(0, patience.length)
                        .filter(i -> answer.waits()[i] <= patience[i])
                        .count();
    }

    @Override
    public Version getRequiredVersion() {
        return FORMAT;
    }
}
