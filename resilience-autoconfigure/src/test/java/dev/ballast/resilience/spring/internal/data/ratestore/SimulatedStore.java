package dev.ballast.resilience.spring.internal.data.ratestore;

import dev.ballast.resilience.internal.policy.ratelimit.Rate;
import dev.ballast.resilience.internal.policy.ratelimit.RateStore;
import dev.ballast.resilience.internal.time.VirtualTime;
import io.github.bucket4j.distributed.remote.MutableBucketEntry;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.springframework.core.annotation.Order;

/** Bucket4j's real buckets in a map, a round trip away in virtual time. The integration tests use a real Redis. */
final class SimulatedStore implements RateStore {

    long roundTripNanos = 1_000_000;
    boolean frozen;
    int exchanges;

    private final VirtualTime time;
    private final Map<String, byte[]> buckets = new HashMap<>();
    private final Map<String, Set<Buckets>> alive = new HashMap<>();

    SimulatedStore(VirtualTime time) {
        this.time = time;
    }

    void loseAll() {
        buckets.clear();
        alive.clear();
    }

    @Override
    public void prepare() {}

    @Override
    public void startAfresh() {
        loseAll();
    }

    @Override
    public Buckets open(String dependency, boolean observed) {
        String group = dependency + observed;
        return new Buckets() {
            @Override
            public String nameOf(Object key) {
                return key.toString();
            }

            @Override
            public CompletableFuture<Census> checkIn() {
                return later(() -> {
                    Set<Buckets> instances = alive.computeIfAbsent(group, any -> new HashSet<>());
                    boolean unknown = instances.add(this);
                    return new Census(instances.size(), unknown);
                });
            }

            @Override
            public CompletableFuture<Answer> take(String name, Rate rate, Supplier<Order> orders) {
                exchanges++;
                return later(() -> {
                    MutableBucketEntry entry = new MutableBucketEntry(buckets.get(group + name));
                    Answer answer = new TakePermits(rate, orders)
                            .execute(entry, time.elapsed().toNanos())
                            .getData();
                    if (entry.isStateModified()) {
                        buckets.put(group + name, entry.getStateBytes(TakePermits.FORMAT));
                    }
                    return answer;
                });
            }

            @Override
            public void disconnect() {}
        };
    }

    private <T> CompletableFuture<T> later(Supplier<T> reply) {
        return new CompletableFuture<T>()
                .completeAsync(
                        reply,
                        task -> time.schedule(roundTripNanos, () -> {
                            if (!frozen) {
                                task.run();
                            }
                        }));
    }
}
