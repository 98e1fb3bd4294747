package dev.ballast.resilience.spring.internal.server.routes;

import dev.ballast.resilience.Ballast;
import dev.ballast.resilience.Guard;
import dev.ballast.resilience.spring.internal.actuate.meter.MetersConfiguration;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.net.SocketTimeoutException;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.context.annotation.Import;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.bind.annotation.RestControllerAdvice;
import org.springframework.web.client.RestTemplate;
import reactor.core.publisher.Mono;

/** Handlers for both web stacks. The parameter {@code down} lists the dependencies that fail. */
@RestController
@Import({SkippingClock.class, MetersConfiguration.class})
class Storefront {

    final Semaphore waiting = new Semaphore(0);
    volatile CompletableFuture<String> gate = new CompletableFuture<>();

    @Autowired
    @Qualifier("ballastRouteMeters")
    MeterBinder routeMeters;

    private final SkippingClock clock;
    private final Guard<String> prices;
    private final Guard<String> stock;
    private final Guard<String> catalog;
    private final Guard<String> reviews;
    private final Guard<String> offers;

    Storefront(Ballast ballast, SkippingClock clock) {
        this.clock = clock;
        prices = ballast.<String>guard("prices").bulkhead().build();
        stock = ballast.<String>guard("stock").bulkhead().build();
        catalog = ballast.<String>guard("catalog").bulkhead().build();
        reviews = ballast.<String>guard("reviews").fallback(failure -> "none").build();
        offers = ballast.<String>guard("offers").fallback(failure -> null).build();
    }

    @GetMapping("/products/{sku}")
    String product(@RequestParam(defaultValue = "") Set<String> down) {
        return ask(reviews, down.contains("reviews")) + ask(prices, down.contains("prices"));
    }

    @RequestMapping("/any/{id}")
    String anyMethod() {
        return "any";
    }

    @GetMapping("/admin/{page}")
    String admin() {
        return "secret";
    }

    @GetMapping("/held/{id}")
    CompletableFuture<String> held() {
        CompletableFuture<String> answer = gate.copy();
        waiting.release();
        return answer;
    }

    @GetMapping("/nested")
    String nested() {
        return catalog.call(() -> {
            try {
                return ask(stock, true);
            } catch (UncheckedIOException e) {
                throw new IllegalStateException("No product without its stock", e);
            }
        });
    }

    /** The call that the page can do without fails last, so only the exception tells which one mattered. */
    @GetMapping("/parallel")
    CompletableFuture<String> parallel(@RequestParam(defaultValue = "false") boolean translated) {
        CompletableFuture<String> first = new CompletableFuture<>();
        CompletableFuture<String> second = new CompletableFuture<>();
        CompletableFuture<String> price = prices.callAsync(() -> first);
        CompletableFuture<String> left = stock.callAsync(() -> second).exceptionally(failure -> "unknown");
        price.whenComplete((value, failure) -> second.completeExceptionally(refused()));
        first.completeExceptionally(translated ? new SoldOut(refused()) : refused());
        return left.thenCompose(known -> price);
    }

    @GetMapping("/caught")
    String caught(@RequestParam(defaultValue = "false") boolean bug) {
        try {
            return ask(stock, true);
        } catch (UncheckedIOException e) {
            if (bug) {
                throw new IllegalStateException("A bug of the handler's own");
            }
            return "unknown";
        }
    }

    @GetMapping("/translated")
    String translated() {
        try {
            return ask(prices, true);
        } catch (UncheckedIOException e) {
            throw new SoldOut(e);
        }
    }

    @GetMapping("/offers")
    String offers(@RequestParam(defaultValue = "") Set<String> down) {
        return ask(reviews, down.contains("reviews"))
                + ask(offers, down.contains("offers")).trim();
    }

    @GetMapping("/slow-reviews")
    String slowReviews() {
        reviews.call(() -> {
            clock.skipPastTheDeadline();
            throw new UncheckedIOException(new SocketTimeoutException("Read timed out"));
        });
        return ask(prices, false);
    }

    /** Asks the address for a page that it does not have. */
    @GetMapping("/missing")
    Mono<String> missing(@RequestParam String at) {
        return Mono.fromFuture(() -> catalog.callAsync(
                () -> CompletableFuture.supplyAsync(() -> new RestTemplate().getForObject(at, String.class))));
    }

    private static String ask(Guard<String> dependency, boolean down) {
        return dependency.call(() -> {
            if (down) {
                throw refused();
            }
            return "answer";
        });
    }

    private static UncheckedIOException refused() {
        return new UncheckedIOException(new ConnectException("Connection refused"));
    }

    static final class SoldOut extends RuntimeException {

        private static final long serialVersionUID = 1;

        SoldOut(Throwable cause) {
            super(cause);
        }
    }

    @RestControllerAdvice
    static class Advice {

        @ExceptionHandler
        ResponseEntity<String> soldOut(SoldOut failure) {
            return ResponseEntity.status(503).body("Come back later");
        }
    }
}
