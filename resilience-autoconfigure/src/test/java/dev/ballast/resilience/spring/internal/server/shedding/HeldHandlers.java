package dev.ballast.resilience.spring.internal.server.shedding;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import dev.ballast.resilience.Ballast;
import dev.ballast.resilience.Guard;
import dev.ballast.resilience.Importance;
import dev.ballast.resilience.TimeLimitException;
import dev.ballast.resilience.annotation.ShedPriority;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.springframework.context.annotation.Import;
import org.springframework.http.MediaType;
import org.springframework.http.codec.ServerSentEvent;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Handlers whose requests last until the test ends them. They run on both web stacks. */
@RestController
@Import(HeldHandlers.Reports.class)
class HeldHandlers {

    final Queue<CompletableFuture<String>> held = new ConcurrentLinkedQueue<>();
    final Queue<String> started = new ConcurrentLinkedQueue<>();

    private final Guard<String> optional;

    HeldHandlers(Ballast ballast) {
        optional =
                ballast.<String>guard("reviews").fallback(failure -> "skipped").build();
    }

    @GetMapping("/hold")
    @ShedPriority(Importance.CRITICAL)
    CompletableFuture<String> hold() {
        CompletableFuture<String> answer = new CompletableFuture<>();
        held.add(answer);
        return answer;
    }

    @GetMapping("/page")
    String page() {
        started.add("page");
        return optional.call(() -> "reviews");
    }

    @GetMapping("/reports/daily")
    String daily() {
        return "daily";
    }

    @GetMapping("/bug")
    String bug() {
        throw new IllegalStateException("bug");
    }

    @GetMapping("/timeout")
    String timeout() {
        throw new TimeLimitException("reviews", ofSeconds(1), null);
    }

    @GetMapping(path = "/events", produces = MediaType.TEXT_EVENT_STREAM_VALUE)
    Flux<String> events() {
        return Flux.just("first").delayElements(ofMillis(20)).concatWith(Mono.fromFuture(hold()));
    }

    @GetMapping(path = "/silent/declared", produces = MediaType.TEXT_EVENT_STREAM_VALUE)
    Flux<String> declaredStream() {
        return silentItems();
    }

    @GetMapping("/silent/events")
    Flux<ServerSentEvent<String>> silentEvents() {
        return silentItems().map(item -> ServerSentEvent.builder(item).build());
    }

    @GetMapping("/silent/items")
    Flux<String> silentItems() {
        return Mono.fromFuture(hold()).flux();
    }

    @RestController
    @RequestMapping("/reports")
    @ShedPriority(Importance.BACKGROUND)
    static class Reports {

        @GetMapping("/{name}")
        String read(@PathVariable String name) {
            return "report";
        }

        @PostMapping("/{name}")
        @ShedPriority(Importance.CRITICAL)
        String file(@PathVariable String name) {
            return "filed";
        }
    }
}
