package dev.ballast.integration.chain;

import com.jayway.jsonpath.JsonPath;
import dev.ballast.resilience.spring.servers.RedisServer;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.context.annotation.ImportCandidates;
import org.springframework.context.ConfigurableApplicationContext;

/** One application of a chain, on a loopback port. */
record Service(ConfigurableApplicationContext context) implements AutoCloseable {

    /** Keeps the chain's beans out of the application that the scenarios share. */
    static final String PROFILE = "chain";

    private static final Pattern UNUSED = Pattern.compile(
            "(?i)^(?!dev\\.ballast).*(jdbc|sql|jpa|hibernate|r2dbc|security|cloud|grpc|session|transaction|repositories|validation|websocket|jmx|ssl|cache).*");
    private static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    static Service start(WebApplicationType stack, List<Class<?>> beans, String... properties) {
        String unused = ImportCandidates.load(AutoConfiguration.class, null).getCandidates().stream()
                .filter(UNUSED.asMatchPredicate())
                .collect(Collectors.joining(","));
        return new Service(new SpringApplicationBuilder(Boot.class)
                .sources(beans.toArray(Class<?>[]::new))
                .web(stack)
                .profiles(PROFILE)
                .registerShutdownHook(false)
                .properties(
                        "spring.config.name=none",
                        "spring.main.banner-mode=off",
                        "spring.autoconfigure.exclude=" + unused,
                        "spring.cloud.compatibility-verifier.enabled=false",
                        "spring.cloud.client.hostname=localhost",
                        "spring.cloud.inetutils.ignored-interfaces=.*",
                        "spring.data.redis.host=127.0.0.1",
                        "spring.data.redis.port=" + RedisServer.shared().port(),
                        "server.port=0",
                        "server.address=127.0.0.1",
                        "server.shutdown=immediate",
                        "management.endpoints.web.exposure.include=ballast,completeness,degradations",
                        "resilience.idempotency.store=memory",
                        "resilience.degradation.header=true")
                .properties(properties)
                .run());
    }

    String url() {
        return "http://127.0.0.1:" + context.getEnvironment().getRequiredProperty("local.server.port");
    }

    <T> T bean(Class<T> type) {
        return context.getBean(type);
    }

    HttpResponse<String> get(String path) {
        return send(HttpRequest.newBuilder(URI.create(url() + path)));
    }

    HttpResponse<String> post(String path, String key) {
        return send(HttpRequest.newBuilder(URI.create(url() + path))
                .header("Idempotency-Key", key)
                .POST(HttpRequest.BodyPublishers.noBody()));
    }

    <T> T actuator(String endpoint, String jsonPath) {
        return JsonPath.read(get("/actuator/" + endpoint).body(), jsonPath);
    }

    private static HttpResponse<String> send(HttpRequest.Builder request) {
        return CLIENT.sendAsync(request.timeout(Duration.ofSeconds(30)).build(), HttpResponse.BodyHandlers.ofString())
                .join();
    }

    @Override
    public void close() {
        context.close();
    }

    @EnableAutoConfiguration
    static class Boot {}
}
