package example.context;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.resilience.Ballast;
import example.support.Examples;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class WorkersTest {

    @Test
    void aTaskHasItsCallersDeadlineUnlessItIsDetached() {
        try (var application = Examples.start(List.of(Workers.class))) {
            Workers workers = application.getBean(Workers.class);
            CompletableFuture<Optional<Duration>> ofDetached = new CompletableFuture<>();

            Optional<Duration> ofTask = application
                    .getBean(Ballast.class)
                    .<Optional<Duration>>guard("report")
                    .timeLimit(limit -> limit.total(Duration.ofMinutes(1)))
                    .build()
                    .call(() -> {
                        workers.submitDetached(() -> ofDetached.complete(Ballast.timeLeft()))
                                .join();
                        return workers.submit(Ballast::timeLeft).join();
                    });

            assertThat(ofTask.orElseThrow()).isPositive().isLessThanOrEqualTo(Duration.ofMinutes(1));
            assertThat(ofDetached.join()).isEmpty();
        }
    }
}
