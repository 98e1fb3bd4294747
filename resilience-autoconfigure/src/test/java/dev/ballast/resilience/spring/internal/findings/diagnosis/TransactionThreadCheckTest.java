package dev.ballast.resilience.spring.internal.findings.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.resilience.annotation.Hedged;
import dev.ballast.resilience.annotation.TimeLimit;
import dev.ballast.resilience.internal.ledger.observation.Finding;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.transaction.annotation.EnableTransactionManagement;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class TransactionThreadCheckTest {

    private final Map<String, Finding> found = Diagnosed.byMethod(
            "leaves-transaction", Diagnosed.application(Transactions.class, Stock.class, Orders.class));

    @Test
    void findsOnlyWorkThatLeavesATransaction() {
        assertThat(found).containsOnlyKeys("joins", "hedgedAndJoins", "calledInside");
    }

    @Test
    void namesTheCauseAndTheTransaction() {
        assertThat(found.get("joins").problem()).contains("isolate = true", "REQUIRED");
        assertThat(found.get("hedgedAndJoins").fix()).contains("@Hedged");
        assertThat(found.get("calledInside").problem()).contains("Orders.place()");
    }

    @EnableTransactionManagement
    static class Transactions {}

    static class Stock {
        @Transactional
        @TimeLimit(attempt = "1s", isolate = true)
        public void joins() {}

        @Transactional
        @Hedged
        public CompletableFuture<String> hedgedAndJoins() {
            return CompletableFuture.completedFuture("stock");
        }

        @Transactional
        @Hedged
        public void hedgedButBlocking() {}

        @Transactional(propagation = Propagation.REQUIRES_NEW)
        @TimeLimit(attempt = "1s", isolate = true)
        public void hasItsOwn() {}

        @TimeLimit(attempt = "1s", isolate = true)
        public void calledInside() {}

        @TimeLimit(attempt = "1s", isolate = true)
        public void calledOutside() {}

        @TimeLimit(attempt = "1s")
        public void inline() {}
    }

    static class Orders {
        @Autowired
        Stock stock;

        @Transactional
        public void place() {
            reserve();
            stock.hasItsOwn();
            stock.inline();
        }

        public void browse() {
            stock.calledOutside();
        }

        private void reserve() {
            stock.calledInside();
        }
    }
}
