package dev.ballast.benchmarks.jmh;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.ballast.resilience.Guard;
import dev.ballast.resilience.internal.engine.Engine;
import dev.ballast.resilience.internal.ledger.observation.CallOutcome;
import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.springframework.boot.Banner;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.http.client.ClientHttpRequestFactoryBuilder;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.http.MediaType;
import org.springframework.http.client.ClientHttpRequestFactory;
import org.springframework.http.client.reactive.ClientHttpConnector;
import org.springframework.http.client.reactive.ReactorClientHttpConnector;
import org.springframework.web.client.RestClient;
import org.springframework.web.reactive.function.client.WebClient;
import org.springframework.web.servlet.function.RouterFunction;
import org.springframework.web.servlet.function.RouterFunctions;
import org.springframework.web.servlet.function.ServerResponse;

/**
 * What {@code resilience.client.policies} adds to a healthy request on loopback. The arguments name the clients to
 * measure; without any, all are.
 *
 * <p>As in {@link QueryCost}, the variants take turns on one connection, and each turn is compared with the plain
 * client's turn beside it. Each has an application of its own.
 */
public final class RequestCost {

    private static final int REQUESTS_PER_TURN = 10;
    private static final Duration WARM_UP_STEP = Duration.ofSeconds(3);
    private static final long SETTLED_MILLIS = 60;
    private static final int MOST_WARM_UP_STEPS = 40;
    private static final Duration MEASURED = Duration.ofSeconds(8);
    private static final List<String> BODIES = List.of("sized", "chunked");
    private static final Product PRODUCT = new Product(
            "sku-1",
            1999,
            IntStream.range(0, 10).mapToObj(i -> "Review number " + i).toList());

    private RequestCost() {}

    public static void main(String[] arguments) {
        try (ConfigurableApplicationContext tomcat = startServer();
                ConfigurableApplicationContext plain = Applications.start(Empty.class, "resilience.enabled=false");
                ConfigurableApplicationContext idle = Applications.start(Empty.class);
                ConfigurableApplicationContext protecting =
                        Applications.start(Empty.class, "resilience.client.policies=time-limit,retry,breaker")) {
            String server = "http://127.0.0.1:" + tomcat.getEnvironment().getProperty("local.server.port");
            System.out.printf(
                    "| Client | Body | Plain | With policies | With Ballast, but no policies |%n|---|---|--:|--:|--:|%n");
            for (String name :
                    arguments.length == 0 ? List.of("jdk", "apache", "reactor", "web") : List.of(arguments)) {
                Function<ApplicationContext, Function<URI, Product>> builder = client(name);
                List<Function<URI, Product>> variants =
                        List.of(builder.apply(plain), builder.apply(protecting), builder.apply(idle));
                warmUp(variants, server);
                for (String body : BODIES) {
                    long before = protectedCalls(protecting);
                    Turns turns = measure(variants, URI.create(server + "/" + body), MEASURED);
                    Applications.expect(
                            (long) turns.rounds().size() * REQUESTS_PER_TURN, protectedCalls(protecting) - before);
                    System.out.printf(
                            Locale.ROOT,
                            "| %s | %s | %.0f µs | %s | %s |%n",
                            name,
                            body,
                            turns.nanos(0) / 1e3,
                            excess(turns, 1),
                            excess(turns, 2));
                }
            }
        }
    }

    private static ConfigurableApplicationContext startServer() {
        return new SpringApplicationBuilder(Applications.class, Server.class)
                .web(WebApplicationType.SERVLET)
                .bannerMode(Banner.Mode.OFF)
                .properties(
                        "logging.level.root=error",
                        "resilience.enabled=false",
                        "server.address=127.0.0.1",
                        "server.port=0",
                        "server.tomcat.max-keep-alive-requests=-1")
                .run();
    }

    /** Builds a client with an application's builder. All that it builds share their connections. */
    private static Function<ApplicationContext, Function<URI, Product>> client(String name) {
        return switch (name) {
            case "jdk" -> rest(ClientHttpRequestFactoryBuilder.jdk().build());
            case "apache" ->
                rest(ClientHttpRequestFactoryBuilder.httpComponents().build());
            case "reactor" -> rest(ClientHttpRequestFactoryBuilder.reactor().build());
            case "web" -> web(new ReactorClientHttpConnector());
            default -> throw new IllegalArgumentException("Name any of jdk, apache, reactor and web");
        };
    }

    private static Function<ApplicationContext, Function<URI, Product>> rest(ClientHttpRequestFactory factory) {
        return context -> {
            RestClient client = context.getBean(RestClient.Builder.class)
                    .requestFactory(factory)
                    .build();
            return uri ->
                    Objects.requireNonNull(client.get().uri(uri).retrieve().body(Product.class));
        };
    }

    private static Function<ApplicationContext, Function<URI, Product>> web(ClientHttpConnector connector) {
        return context -> {
            WebClient client = context.getBean(WebClient.Builder.class)
                    .clientConnector(connector)
                    .build();
            return uri -> Objects.requireNonNull(
                    client.get().uri(uri).retrieve().bodyToMono(Product.class).block());
        };
    }

    private static long protectedCalls(ApplicationContext context) {
        return context.getBean(Engine.class).dependencies().stream()
                .mapToLong(host -> host.counters().calls(CallOutcome.SUCCESS).sum())
                .sum();
    }

    /** Until the JIT compiler is nearly idle. It comes to Ballast's code last, since only one variant runs that. */
    private static void warmUp(List<Function<URI, Product>> variants, String server) {
        CompilationMXBean compiler = ManagementFactory.getCompilationMXBean();
        for (int step = 0; step < MOST_WARM_UP_STEPS; step++) {
            long before = compiler.getTotalCompilationTime();
            BODIES.forEach(body -> measure(variants, URI.create(server + "/" + body), WARM_UP_STEP));
            if (compiler.getTotalCompilationTime() - before < SETTLED_MILLIS) {
                return;
            }
        }
        System.out.println("The JIT compiler has not settled, so the next figures are too high.");
    }

    private static Turns measure(List<Function<URI, Product>> variants, URI uri, Duration duration) {
        return Turns.measure(
                variants.stream()
                        .<Guard.Work<?, RuntimeException>>map(client -> () -> client.apply(uri))
                        .toList(),
                PRODUCT,
                REQUESTS_PER_TURN,
                duration);
    }

    private static String excess(Turns turns, int variant) {
        return String.format(
                Locale.ROOT, "%+.1f µs, %+.1f%%", turns.extraNanos(variant) / 1e3, turns.extraPercent(variant));
    }

    record Product(String sku, int cents, List<String> reviews) {}

    static class Empty {}

    static class Server {

        @Bean
        RouterFunction<ServerResponse> product(ObjectMapper json) {
            return RouterFunctions.route()
                    .GET("/chunked", request -> ServerResponse.ok().body(PRODUCT))
                    .GET(
                            "/sized",
                            request -> ServerResponse.ok()
                                    .contentType(MediaType.APPLICATION_JSON)
                                    .body(json.writeValueAsBytes(PRODUCT)))
                    .build();
        }
    }
}
