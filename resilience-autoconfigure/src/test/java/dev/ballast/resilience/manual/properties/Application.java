package dev.ballast.resilience.manual.properties;

import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.ballast.resilience.internal.engine.Engine;
import dev.ballast.resilience.internal.time.Platform;
import dev.ballast.resilience.internal.time.VirtualTime;
import dev.ballast.resilience.spring.servers.RedisServer;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.springframework.boot.Banner;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Import;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import org.springframework.web.context.support.StandardServletEnvironment;

/** A web application on a loopback port, with all of Ballast's auto-configuration. Boot reads its configuration. */
final class Application implements AutoCloseable {
    private static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private static final ObjectMapper JSON = new ObjectMapper();

    /**
     * What an application consists of, apart from the configuration under test.
     *
     * @param services beans by name, each of which is a dependency
     * @param time null for real time and real threads
     * @param redis null without that starter
     */
    record Parts(Set<Starter> starters, Map<String, Class<?>> services, VirtualTime time, RedisServer redis) {}

    @EnableAutoConfiguration
    @Import({Handlers.class, BreakerChecks.NullIsAFailure.class, OutlierChecks.Instances.class})
    static class Main {}

    private final Path directory;
    private final Parts parts;
    private final Configuration configuration;
    private final ConfigurableApplicationContext context;
    private Application neighbour;

    Application(Path directory, Parts parts, Configuration configuration, String... arguments) throws IOException {
        this.directory = directory;
        this.parts = parts;
        this.configuration = configuration;
        Path file = Files.createTempFile(directory, "application", "." + configuration.fileExtension());
        Files.writeString(file, configuration.fileText());
        StandardServletEnvironment environment = new StandardServletEnvironment();
        String variables = StandardEnvironment.SYSTEM_ENVIRONMENT_PROPERTY_SOURCE_NAME;
        environment
                .getPropertySources()
                .replace(variables, new SystemEnvironmentPropertySource(variables, configuration.variables()));
        context = new SpringApplicationBuilder(Main.class)
                .web(WebApplicationType.SERVLET)
                .environment(environment)
                .bannerMode(Banner.Mode.OFF)
                .logStartupInfo(false)
                .registerShutdownHook(false)
                .initializers((GenericApplicationContext starting) -> {
                    parts.services().forEach((name, type) -> starting.registerBean(name, type));
                    if (parts.time() != null) {
                        starting.registerBean(Platform.class, () -> parts.time().platform(1));
                    }
                })
                .properties(
                        "spring.config.location=" + file.toUri(),
                        "spring.application.name=shop",
                        "spring.autoconfigure.exclude=" + Starter.allBut(parts.starters()),
                        "server.address=127.0.0.1",
                        "server.port=0",
                        "spring.cloud.discovery.reactive.enabled=false",
                        "server.shutdown=immediate",
                        "management.endpoints.web.exposure.include=resilience,criticality,completeness,degradations,drills",
                        "management.endpoint.drills.access=unrestricted")
                .properties(
                        parts.redis() == null
                                ? Map.of()
                                : Map.of("spring.data.redis.port", parts.redis().port()))
                .run(arguments);
    }

    /** Starts one more with the same configuration and Redis, and with these arguments. */
    Application copy(String... arguments) throws IOException {
        return new Application(directory, parts, configuration, arguments);
    }

    /** A copy under another application name, which is closed with this one. */
    Application neighbour() throws IOException {
        if (neighbour == null) {
            neighbour = copy("--spring.application.name=neighbour");
        }
        return neighbour;
    }

    VirtualTime time() {
        return parts.time();
    }

    <T> T bean(Class<T> type) {
        return context.getBean(type);
    }

    Object bean(String name) {
        return context.getBean(name);
    }

    URI address(String path) {
        return URI.create("http://127.0.0.1:" + context.getEnvironment().getProperty("local.server.port") + path);
    }

    /** The headers are names and values in turn. */
    CompletableFuture<HttpResponse<String>> send(String method, String path, String body, String... headers) {
        HttpRequest.Builder request = HttpRequest.newBuilder(address(path))
                .timeout(ofMinutes(1))
                .method(method, HttpRequest.BodyPublishers.ofString(body));
        return CLIENT.sendAsync(
                (headers.length == 0 ? request : request.headers(headers)).build(),
                HttpResponse.BodyHandlers.ofString());
    }

    HttpResponse<String> get(String path, String... headers) {
        return send("GET", path, "", headers).join();
    }

    /** Requests a page whose handler does the work. */
    HttpResponse<String> page(Callable<String> work) {
        bean(Handlers.class).work(work);
        return get("/page");
    }

    /** Posts to an idempotent handler that does the work. */
    HttpResponse<String> post(String path, String key, String body, Callable<String> work) {
        bean(Handlers.class).work(work);
        return send("POST", path, body, "Idempotency-Key", key, "Content-Type", "text/plain")
                .join();
    }

    JsonNode actuator(String endpoint) throws IOException {
        HttpResponse<String> response = get("/actuator/" + endpoint);
        assertThat(response.statusCode()).as(endpoint).isEqualTo(200);
        return JSON.readTree(response.body());
    }

    List<String> unknownProperties() {
        return bean(Engine.class).findings().all().stream()
                .filter(finding -> finding.code().equals("unknown-property"))
                .map(finding -> finding.place())
                .toList();
    }

    @Override
    public void close() {
        if (neighbour != null) {
            neighbour.close();
        }
        context.close();
    }
}
