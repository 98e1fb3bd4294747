package dev.ballast.cloud.fleet;

import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Asks one instance for some pages without a pause, each on its own thread, and counts the answers. */
final class Load implements AutoCloseable {

    private final Map<String, Map<String, Integer>> answers = new ConcurrentHashMap<>();
    private final List<CompletableFuture<Void>> visitors;
    private volatile boolean stopped;

    Load(Instance instance, String... paths) {
        visitors = Stream.of(paths)
                .map(path -> {
                    answers.put(path, new ConcurrentHashMap<>());
                    return CompletableFuture.runAsync(() -> visit(instance, path), work -> new Thread(work).start());
                })
                .toList();
    }

    private void visit(Instance instance, String path) {
        while (!stopped) {
            answers.get(path).merge(instance.page(path), 1, Integer::sum);
        }
    }

    /** How often the page was each text. */
    Map<String, Integer> answers(String path) {
        return answers.get(path);
    }

    /** Returns when each page has been answered some more times. */
    void goOn() {
        for (String path : answers.keySet()) {
            int before = total(path);
            await().pollInterval(Duration.ofMillis(10))
                    .atMost(Duration.ofMinutes(1))
                    .until(() -> total(path) >= before + 20);
        }
    }

    int total(String path) {
        return answers.get(path).values().stream().mapToInt(Integer::intValue).sum();
    }

    /** Throws if a request got no answer. */
    @Override
    public void close() {
        stopped = true;
        visitors.forEach(CompletableFuture::join);
    }
}
