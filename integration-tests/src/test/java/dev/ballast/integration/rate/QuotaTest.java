package dev.ballast.integration.rate;

import static dev.ballast.integration.rate.Instance.RATE;
import static dev.ballast.integration.rate.Instance.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.resilience.spring.servers.RedisServer;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;

/** Three instances want many times the quota, while Redis is up, frozen and restarted. It runs once on each Boot. */
@DisabledIfSystemProperty(named = "spring.threads.virtual.enabled", matches = "true")
class QuotaTest {

    private static final int PER_SECOND = 60;
    private static final int BURST = 30;
    private static final int INSTANCES = 3;

    private final Queue<Call> admitted = new ConcurrentLinkedQueue<>();
    private volatile boolean over;

    @Test
    void threeInstancesStayWithinTheQuota() {
        ExecutorService callers = Executors.newCachedThreadPool();
        try (RedisServer redis = RedisServer.start();
                Instance a = start(redis);
                Instance b = start(redis);
                Instance c = start(redis)) {
            List<Instance> all = List.of(a, b, c);
            eventually(
                    () -> all.stream().allMatch(each -> each.state("instances").equals(INSTANCES)));
            List<CompletableFuture<Void>> load = Stream.of(a, a, b, b, c, c)
                    .map(each -> CompletableFuture.runAsync(() -> callWithoutEnd(each), callers))
                    .toList();
            try {
                eventually(() -> admitted.size() >= BURST);
                measure("up", all, "shared");
                redis.freeze();
                measure("frozen", all, "local");
                assertThat(all).allMatch(each -> each.findings().contains("rate-store-unavailable"));
                redis.thaw();
                measure("thawed", all, "shared");
                redis.restartAfter(() -> measure("down", all, "local"));
                measure("restarted", all, "shared");
                eventually(() -> all.stream().allMatch(each -> each.findings().isEmpty()));
            } finally {
                over = true;
                load.forEach(CompletableFuture::join);
            }
        } finally {
            callers.shutdown();
        }

        double excess = greatestExcess();
        System.out.printf(
                "%d calls; in the worst span %.1f more than the rate, with a burst of %d%n",
                admitted.size(), excess, BURST);
        assertThat(excess).isLessThanOrEqualTo(BURST + INSTANCES);
    }

    private static Instance start(RedisServer redis) {
        return Instance.start(redis.port(), RATE + "permits=" + PER_SECOND, RATE + "per=1s", RATE + "burst=" + BURST);
    }

    private void callWithoutEnd(Instance instance) {
        while (!over) {
            long began = System.nanoTime();
            if (instance.admits(null)) {
                admitted.add(new Call(began, System.nanoTime()));
            }
            LockSupport.parkNanos(2_000_000);
        }
    }

    /** Waits until all are in the mode, and until calls have gone on for half a second's worth in it. */
    private void measure(String phase, List<Instance> all, String mode) {
        eventually(() -> all.stream().allMatch(each -> each.state("mode").equals(mode)));
        int before = admitted.size();
        long began = System.nanoTime();
        eventually(() -> admitted.size() >= before + PER_SECOND / 2);
        System.out.printf(
                "%s: %.0f calls a second%n", phase, (admitted.size() - before) * 1e9 / (System.nanoTime() - began));
    }

    /** Over all spans of time, the most by which the calls that lie wholly within one exceed its share of the rate. */
    private double greatestExcess() {
        List<Call> byEnd = admitted.stream()
                .sorted((x, y) -> Long.signum(x.ended - y.ended))
                .toList();
        double greatest = 0;
        for (Call first : byEnd) {
            int within = 0;
            for (Call last : byEnd) {
                if (last.began - first.began >= 0) {
                    within++;
                    greatest = Math.max(greatest, within - (last.ended - first.began) * PER_SECOND / 1e9);
                }
            }
        }
        return greatest;
    }

    private record Call(long began, long ended) {}
}
