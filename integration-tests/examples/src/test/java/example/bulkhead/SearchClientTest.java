package example.bulkhead;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ballast.resilience.CallRejectedException;
import example.support.Examples;
import example.support.Remote;
import example.support.Remote.Reply;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.springframework.context.ConfigurableApplicationContext;

class SearchClientTest {
    private static final Remote REMOTE = new Remote();
    private static final ConfigurableApplicationContext APPLICATION =
            Examples.start(List.of(SearchClient.class), "search.url=" + REMOTE.url());

    @AfterAll
    static void stop() {
        APPLICATION.close();
        REMOTE.close();
    }

    @Test
    @Timeout(30)
    void theTwentyFirstCallIsRejected() throws InterruptedException {
        SearchClient client = APPLICATION.getBean(SearchClient.class);
        CountDownLatch arrived = new CountDownLatch(20);
        CompletableFuture<Reply> reply = new CompletableFuture<>();
        REMOTE.answer(request -> {
            arrived.countDown();
            return reply.join();
        });
        ExecutorService threads = Executors.newCachedThreadPool();
        List<CompletableFuture<String>> calls = new ArrayList<>();
        try {
            for (int i = 0; i < 20; i++) {
                calls.add(CompletableFuture.supplyAsync(() -> client.search("rope"), threads));
            }
            arrived.await();

            assertThatThrownBy(() -> client.search("rope"))
                    .isInstanceOf(CallRejectedException.class)
                    .hasMessageEndingWith("bulkhead-full");
        } finally {
            reply.complete(new Reply(200, "found"));
            threads.shutdown();
        }
        assertThat(calls).extracting(CompletableFuture::join).containsOnly("found");
    }
}
