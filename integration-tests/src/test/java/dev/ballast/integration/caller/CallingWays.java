package dev.ballast.integration.caller;

import dev.ballast.resilience.annotation.ServeStale;
import dev.ballast.resilience.annotation.TimeLimit;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.springframework.scheduling.annotation.Async;
import reactor.core.publisher.Mono;

/** Ways to reach a protected method, for the applications without Spring Security. */
public class CallingWays {
    private final CallerAccounts accounts;
    private final Map<String, CompletableFuture<Void>> refreshes = new ConcurrentHashMap<>();

    CallingWays(CallerAccounts accounts) {
        this.accounts = accounts;
    }

    @Async
    public CompletableFuture<String> async(String topic, String answer) {
        return CompletableFuture.completedFuture(accounts.of(topic, answer));
    }

    @TimeLimit(attempt = "1m", isolate = true)
    @ServeStale(ifError = "1h", key = "#topic")
    public String isolated(String topic, String answer) {
        return CallerAccounts.answerOrFail(answer);
    }

    @ServeStale(ifError = "1h", key = "#topic")
    public Mono<String> reactive(String topic, String answer, Mono<?> first) {
        return first.then(Mono.fromSupplier(() -> CallerAccounts.answerOrFail(answer)));
    }

    @ServeStale(ifError = "1h", key = "#topic")
    public String after(String topic, String answer, Runnable first) {
        first.run();
        return CallerAccounts.answerOrFail(answer);
    }

    /** Any answer but "old" waits for {@link #release}, and so outlives its request. */
    @ServeStale(ifError = "1h", freshFor = "1ns", whileRevalidating = "1h", key = "#topic")
    public String refreshed(String topic, String answer) {
        if (!answer.equals("old")) {
            gate(topic).orTimeout(1, TimeUnit.MINUTES).join();
        }
        return accounts.of(topic, answer);
    }

    public String release(String topic) {
        gate(topic).complete(null);
        return "released";
    }

    private CompletableFuture<Void> gate(String topic) {
        return refreshes.computeIfAbsent(topic, unused -> new CompletableFuture<>());
    }
}
