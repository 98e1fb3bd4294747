package dev.ballast.integration.caller;

import dev.ballast.integration.app.Servers;
import jakarta.servlet.Filter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import java.io.UncheckedIOException;
import java.security.Principal;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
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
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

@ExtendWith(Servers.class)
class UnsecuredServletTest implements UnsecuredCallersContract {
    private static ConfigurableApplicationContext application;

    @BeforeAll
    static void start() {
        application = UnsecuredCallersContract.start(WebApplicationType.SERVLET, Unsecured.class);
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
        return "JSESSIONID";
    }

    @EnableAsync
    @EnableAutoConfiguration
    @Import({CallerAccounts.class, CallerBasket.class, CallerController.class, CallingWays.class, Handlers.class})
    static class Unsecured {
        @Bean
        Filter signIn() {
            return (request, response, chain) -> {
                HttpServletRequest http = (HttpServletRequest) request;
                String user = http.getHeader("X-User");
                chain.doFilter(user == null ? request : withPrincipal(http, () -> user), response);
            };
        }

        private static HttpServletRequest withPrincipal(HttpServletRequest request, Principal principal) {
            return new HttpServletRequestWrapper(request) {
                @Override
                public Principal getUserPrincipal() {
                    return principal;
                }
            };
        }
    }

    @RestController
    static class Handlers {
        private final CallerAccounts accounts;
        private final CallingWays ways;

        Handlers(CallerAccounts accounts, CallingWays ways) {
            this.accounts = accounts;
            this.ways = ways;
        }

        @GetMapping("/{way}/{topic}/{answer}")
        String call(
                @PathVariable String way,
                @PathVariable String topic,
                @PathVariable String answer,
                HttpServletRequest request) {
            return switch (way) {
                case "direct" -> accounts.of(topic, answer);
                case "other-thread" -> ways.async(topic, answer).join();
                case "isolated" -> ways.isolated(topic, answer);
                case "reactive" ->
                    ways.reactive(topic, answer, Mono.empty())
                            .subscribeOn(Schedulers.parallel())
                            .block();
                case "refreshed" -> ways.refreshed(topic, answer);
                case "lost" ->
                    CompletableFuture.supplyAsync(() -> accounts.of(topic, answer))
                            .join();
                case "session-within" -> ways.after(topic, answer, request::getSession);
                case "session-first" -> {
                    request.getSession();
                    yield ways.async(topic, answer).join();
                }
                default -> throw new IllegalArgumentException(way);
            };
        }

        @GetMapping("/release-refresh/{topic}")
        String release(@PathVariable String topic) {
            return ways.release(topic);
        }

        @ExceptionHandler(UncheckedIOException.class)
        @ResponseStatus(HttpStatus.BAD_GATEWAY)
        String down() {
            return "down";
        }
    }
}
