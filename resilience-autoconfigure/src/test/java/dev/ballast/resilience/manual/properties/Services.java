package dev.ballast.resilience.manual.properties;

import dev.ballast.resilience.annotation.Bulkhead;
import dev.ballast.resilience.annotation.CircuitBreaker;
import dev.ballast.resilience.annotation.Degradable;
import dev.ballast.resilience.annotation.Hedged;
import dev.ballast.resilience.annotation.RateLimit;
import dev.ballast.resilience.annotation.Retryable;
import dev.ballast.resilience.annotation.ServeStale;
import dev.ballast.resilience.annotation.Throttled;
import dev.ballast.resilience.annotation.TimeLimit;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Annotated beans that do the work that they are given. Each check has a bean, and so a dependency, of its own. */
final class Services {
    private Services() {}

    interface Blocking {
        String call(String key, Callable<String> work) throws Exception;
    }

    interface Asynchronous {
        CompletableFuture<String> call(Supplier<CompletableFuture<String>> work);
    }

    static class Retried implements Blocking {
        @Override
        @Retryable
        public String call(String key, Callable<String> work) throws Exception {
            return work.call();
        }
    }

    static class ThreeAttempts implements Blocking {
        @Override
        @Retryable(maxAttempts = 3)
        public String call(String key, Callable<String> work) throws Exception {
            return work.call();
        }
    }

    static class LimitedToTenSeconds implements Blocking {
        @Override
        @TimeLimit(total = "10s")
        public String call(String key, Callable<String> work) throws Exception {
            return work.call();
        }
    }

    static class RetriedForTenSeconds implements Blocking {
        @Override
        @Retryable
        @TimeLimit(total = "10s")
        public String call(String key, Callable<String> work) throws Exception {
            return work.call();
        }
    }

    static class WithBreaker implements Blocking {
        @Override
        @CircuitBreaker(key = "#key")
        public String call(String key, Callable<String> work) throws Exception {
            return work.call();
        }
    }

    static class WithThrottle implements Blocking {
        @Override
        @Throttled
        public String call(String key, Callable<String> work) throws Exception {
            return work.call();
        }
    }

    static class FivePermits implements Blocking {
        @Override
        @RateLimit(permits = 5, key = "#key")
        public String call(String key, Callable<String> work) throws Exception {
            return work.call();
        }
    }

    static class StaleForAMinute implements Blocking {
        @Override
        @ServeStale(ifError = "1m", key = "#key", shared = true)
        public String call(String key, Callable<String> work) throws Exception {
            return work.call();
        }
    }

    static class WithThrowingFallback implements Blocking {
        @Override
        @Degradable(fallback = "instead")
        public String call(String key, Callable<String> work) throws Exception {
            return work.call();
        }

        String instead() {
            throw new IllegalStateException("Try again later");
        }
    }

    static class WithFallback implements Blocking {
        @Override
        @Degradable(fallback = "instead")
        public String call(String key, Callable<String> work) throws Exception {
            return work.call();
        }

        String instead(String key, Callable<String> work) {
            return "fallback";
        }
    }

    static class WithBulkhead implements Asynchronous {
        @Override
        @Bulkhead
        @TimeLimit(attempt = "2s")
        public CompletableFuture<String> call(Supplier<CompletableFuture<String>> work) {
            return work.get();
        }
    }

    static class WithHedge implements Asynchronous {
        @Override
        @Hedged
        public CompletableFuture<String> call(Supplier<CompletableFuture<String>> work) {
            return work.get();
        }
    }
}
