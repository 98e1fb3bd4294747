package example.failures;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.ballast.resilience.Ballast;
import dev.ballast.resilience.Guard;
import example.support.Examples;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class ClassifiersTest {

    @Test
    void oneServesEveryDependencyAndTheOtherOnlyItsOwn() {
        try (var application = Examples.start(
                List.of(WarehouseFailures.class, NotReady.class),
                "resilience.dependencies.jobs.classifier=notReady",
                "resilience.defaults.retry.base-delay=0")) {
            Ballast ballast = application.getBean(Ballast.class);
            Guard<Object> warehouse = ballast.guard("warehouse").retry().build();
            Guard<Object> jobs = ballast.guard("jobs").retry().build();

            assertThat(attempts(warehouse, () -> {
                        throw new WarehouseBusyException();
                    }))
                    .isEqualTo(3);
            assertThat(attempts(warehouse, () -> null)).isEqualTo(1);
            assertThat(attempts(jobs, () -> null)).isEqualTo(3);
        }
    }

    private static int attempts(Guard<Object> guard, Guard.Work<Object, RuntimeException> work) {
        AtomicInteger attempts = new AtomicInteger();
        catchThrowable(() -> guard.call(() -> {
            attempts.incrementAndGet();
            return work.call();
        }));
        return attempts.get();
    }
}
