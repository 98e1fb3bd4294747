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
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class SearchClientTest {
    @Test
    @Timeout(30)
    void theTwentyFirstCallIsRejected() throws InterruptedException {
        try (var remote = new Remote();
                var application = Examples.start(List.of(SearchClient.class), "search.url=" + remote.url())) {
            SearchClient client = application.getBean(SearchClient.class);
            CountDownLatch arrived = new CountDownLatch(20);
            CompletableFuture<Reply> reply = new CompletableFuture<>();
            remote.answer(request -> {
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
}
