package example.retry;

import static org.assertj.core.api.Assertions.assertThat;

import example.support.Examples;
import example.support.Remote;
import example.support.Remote.Reply;
import java.util.List;
import org.junit.jupiter.api.Test;

class StockClientTest {

    @Test
    void theThirdAttemptAnswers() {
        try (var remote = new Remote();
                var application = Examples.start(List.of(StockClient.class), "stock.url=" + remote.url())) {
            remote.answer(request -> request.number() < 3 ? new Reply(503, "") : new Reply(200, "7"));

            assertThat(application.getBean(StockClient.class).stockOf("A-1")).isEqualTo(7);
            assertThat(remote.requests()).hasSize(3);
        }
    }
}
