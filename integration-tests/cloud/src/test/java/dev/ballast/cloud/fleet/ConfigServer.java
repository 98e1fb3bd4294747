package dev.ballast.cloud.fleet;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.cloud.config.server.EnableConfigServer;
import org.springframework.context.ConfigurableApplicationContext;

/** Spring Cloud's config server on loopback. It serves the properties of the shop from one file. */
final class ConfigServer implements AutoCloseable {

    private final Path file;
    private final ConfigurableApplicationContext context;

    ConfigServer(Path folder) {
        file = folder.resolve("shop.properties");
        publish();
        context = SpringApplication.run(
                Server.class,
                "--server.port=0",
                "--spring.profiles.active=native",
                "--spring.cloud.config.server.native.search-locations=" + folder.toUri(),
                "--spring.cloud.config.enabled=false",
                "--resilience.enabled=false");
    }

    String url() {
        return "http://127.0.0.1:" + context.getEnvironment().getRequiredProperty("local.server.port");
    }

    /** Replaces all properties. */
    void publish(String... properties) {
        try {
            // An empty file is no property source, and a refresh keeps a source that has gone.
            Files.writeString(file, "shop.open=true\n" + String.join("\n", properties));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        context.close();
    }

    @EnableAutoConfiguration
    @EnableConfigServer
    static class Server {}
}
