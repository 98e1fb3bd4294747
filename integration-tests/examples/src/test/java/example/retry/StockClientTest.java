package example.retry;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import example.support.Examples;
import example.support.Remote;
import example.support.Remote.Reply;
import java.util.List;
import org.junit.jupiter.api.Test;

class StockClientTest {

    @Test
    void onlyTemporaryFailuresGetThreeAttempts() {
        try (var remote = new Remote();
                var application = Examples.start(List.of(StockClient.class), "stock.url=" + remote.url())) {
            StockClient stock = application.getBean(StockClient.class);
            remote.answer(request -> request.number() < 3 ? new Reply(503, "") : new Reply(200, "7"));

            assertThat(stock.stockOf("A-1")).isEqualTo(7);
            assertThat(remote.requests()).hasSize(3);

            remote.answer(503, "");
            assertThat(catchThrowable(() -> stock.stockOf("A-1")).getSuppressed())
                    .extracting(Throwable::getMessage)
                    .contains("Retrying 'stock' stopped after 3 attempts: max-attempts");

            for (int status : List.of(404, 500)) {
                remote.answer(status, "");
                assertThat(catchThrowable(() -> stock.stockOf("A-1")).getSuppressed())
                        .extracting(Throwable::getMessage)
                        .contains("Retrying 'stock' stopped after 1 attempt: not-transient");
            }
        }
    }
}
