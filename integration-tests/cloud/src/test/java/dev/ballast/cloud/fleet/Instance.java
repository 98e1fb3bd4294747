package dev.ballast.cloud.fleet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.cloud.Browser;
import java.net.http.HttpResponse;
import java.util.List;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;

/** One running {@link Shop}, which takes its properties from the config server. */
record Instance(ConfigurableApplicationContext context, Browser browser) implements AutoCloseable {

    static Instance start(ConfigServer config) {
        ConfigurableApplicationContext context = SpringApplication.run(
                Shop.class,
                "--server.port=0",
                "--spring.application.name=shop",
                "--spring.config.import=configserver:" + config.url(),
                // The server's jar is on the class path too, and switches the client off.
                "--spring.cloud.config.enabled=true",
                "--spring.cloud.config.uri=" + config.url(),
                "--management.endpoints.web.exposure.include=refresh,resilience",
                "--management.endpoint.refresh.access=unrestricted",
                "--management.endpoint.resilience.access=unrestricted");
        int port = context.getEnvironment().getRequiredProperty("local.server.port", Integer.class);
        return new Instance(context, new Browser(port));
    }

    void refresh() {
        assertThat(browser.send("POST", "/actuator/refresh", "{}").statusCode()).isEqualTo(200);
    }

    /** Without a value it removes the override. */
    void override(String dependency, String setting, String value) {
        String body = "{\"setting\":\"" + setting + (value == null ? "" : "\",\"value\":\"" + value) + "\"}";
        HttpResponse<String> reply = browser.send("POST", "/actuator/resilience/" + dependency, body);
        assertThat(reply.statusCode()).as(reply.body()).isEqualTo(200);
    }

    /** The body of a page, or the status if that is not 200. */
    String page(String path) {
        HttpResponse<String> response = browser.get(path);
        return response.statusCode() == 200 ? response.body() : "status " + response.statusCode();
    }

    /** Reads what the endpoint tells of a dependency with a JSON path. */
    <T> T told(String dependency, String path) {
        return browser.actuator("resilience/" + dependency, path);
    }

    List<String> refusals() {
        return browser.actuator("resilience", "$.findings[?(@.code == 'change-refused')].problem");
    }

    <T> T bean(Class<T> type) {
        return context.getBean(type);
    }

    @Override
    public void close() {
        context.close();
    }
}
