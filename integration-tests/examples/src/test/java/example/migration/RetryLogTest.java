package example.migration;

import static org.awaitility.Awaitility.await;

import example.retry.StockClient;
import example.support.Examples;
import example.support.Remote;
import example.support.Remote.Reply;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

@ExtendWith(OutputCaptureExtension.class)
class RetryLogTest {

    @Test
    void theFirstRetryIsAttemptTwo(CapturedOutput log) {
        try (var remote = new Remote();
                var application = Examples.start(
                        List.of(StockClient.class, RetryLog.class),
                        "stock.url=" + remote.url(),
                        "logging.level.example.migration=info")) {
            remote.answer(request -> request.number() == 1 ? new Reply(503, "") : new Reply(200, "7"));

            application.getBean(StockClient.class).stockOf("A-1");

            await().pollInterval(Duration.ofMillis(10))
                    .until(() -> log.getAll().contains("Attempt 2 of a call to stock follows"));
        }
    }
}
