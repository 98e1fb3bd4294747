package dev.ballast.integration.caller;

import dev.ballast.integration.app.Servers;
import dev.ballast.resilience.annotation.Idempotent;
import java.io.UncheckedIOException;
import java.security.Principal;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.http.HttpStatus;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebFilter;
import org.springframework.web.server.WebSession;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

@Tag("once")
@ExtendWith(Servers.class)
class UnsecuredWebFluxTest implements UnsecuredCallersContract {
    private static ConfigurableApplicationContext application;

    @BeforeAll
    static void start() {
        application = UnsecuredCallersContract.start(WebApplicationType.REACTIVE, Unsecured.class);
    }

    @AfterAll
    static void stop() {
        if (application != null) {
            application.close();
        }
    }

    @Override
    public Browser browser() {
        return new Browser(UnsecuredCallersContract.portOf(application));
    }

    @Override
    public String sessionCookie() {
        return "SESSION";
    }

    @EnableAsync
    @EnableAutoConfiguration
    @Import({CallerAccounts.class, CallingWays.class, Handlers.class})
    static class Unsecured {
        @Bean
        WebFilter signIn() {
            return (exchange, chain) -> {
                String user = exchange.getRequest().getHeaders().getFirst("X-User");
                Principal principal = () -> user;
                return chain.filter(
                        user == null
                                ? exchange
                                : exchange.mutate()
                                        .principal(Mono.just(principal))
                                        .build());
            };
        }
    }

    @RestController
    public static class Handlers {
        private final CallerAccounts accounts;
        private final CallingWays ways;
        private final AtomicInteger orders = new AtomicInteger();

        Handlers(CallerAccounts accounts, CallingWays ways) {
            this.accounts = accounts;
            this.ways = ways;
        }

        @GetMapping("/{way}/{topic}/{answer}")
        public Mono<String> call(
                @PathVariable String way,
                @PathVariable String topic,
                @PathVariable String answer,
                ServerWebExchange exchange) {
            Mono<WebSession> started = exchange.getSession().doOnNext(WebSession::start);
            return switch (way) {
                case "direct" -> Mono.just(accounts.of(topic, answer));
                case "other-thread" -> Mono.fromFuture(ways.async(topic, answer));
                case "isolated" ->
                    Mono.fromSupplier(() -> ways.isolated(topic, answer)).subscribeOn(Schedulers.boundedElastic());
                case "reactive" -> ways.reactive(topic, answer, Mono.empty()).subscribeOn(Schedulers.parallel());
                case "refreshed" -> Mono.just(ways.refreshed(topic, answer));
                case "lost" -> Mono.fromFuture(CompletableFuture.supplyAsync(() -> accounts.of(topic, answer)));
                case "session-within" -> ways.reactive(topic, answer, started);
                case "session-first" -> started.then(ways.reactive(topic, answer, Mono.empty()));
                default -> throw new IllegalArgumentException(way);
            };
        }

        @GetMapping("/caller/visit")
        public String visit(WebSession session) {
            session.start();
            return "welcome";
        }

        @Idempotent
        @PostMapping("/caller/orders")
        public Mono<String> order(
                WebSession session, @RequestHeader(name = "X-Session", defaultValue = "") String action) {
            if (action.equals("start")) {
                session.start();
            }
            return (action.equals("rotate") ? session.changeSessionId() : Mono.empty())
                    .thenReturn("receipt " + orders.incrementAndGet());
        }

        @Idempotent
        @PostMapping("/caller/orders/later")
        public CompletableFuture<String> orderLater(WebSession session) {
            session.start();
            return CompletableFuture.supplyAsync(() -> "receipt " + orders.incrementAndGet());
        }

        @GetMapping("/release-refresh/{topic}")
        public String release(@PathVariable String topic) {
            return ways.release(topic);
        }

        @ExceptionHandler(UncheckedIOException.class)
        @ResponseStatus(HttpStatus.BAD_GATEWAY)
        public String down() {
            return "down";
        }
    }
}
