package dev.ballast.resilience.spring.internal.actuate.dashboard;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.RuntimeHintsRegistrar;
import org.springframework.boot.actuate.endpoint.web.WebEndpointResponse;
import org.springframework.core.io.ClassPathResource;
import org.springframework.util.MimeType;

/** The files of the page. Only those listed here are served. */
final class DashboardAssets {
    private static final String FOLDER = "dev/ballast/resilience/spring/internal/dashboard/";
    private static final List<String> FILES = List.of(
            "cards.js",
            "controls.js",
            "dashboard.css",
            "dashboard.js",
            "details.js",
            "dom.js",
            "drills.js",
            "headline.js",
            "icon.svg",
            "map.css",
            "map.js",
            "pointer.js",
            "routes.js",
            "selection.js",
            "shorten.js",
            "views.js",
            "words.js",
            "writes.js");
    private static final Map<String, String> TYPES =
            Map.of("css", "text/css", "js", "text/javascript", "svg", "image/svg+xml");

    private DashboardAssets() {}

    /** The base is this endpoint's address, relative to the page. */
    static WebEndpointResponse<Object> page(String base) {
        return response(read("index.html").replace("{{base}}", base), "text/html");
    }

    static WebEndpointResponse<Object> file(String name) {
        String type = FILES.contains(name) ? TYPES.get(name.substring(name.indexOf('.') + 1)) : null;
        return type == null
                ? new WebEndpointResponse<>(WebEndpointResponse.STATUS_NOT_FOUND)
                : response(read(name), type);
    }

    /** As bytes, which no message converter of the application's turns into JSON. */
    private static WebEndpointResponse<Object> response(String text, String type) {
        return new WebEndpointResponse<>(
                text.getBytes(StandardCharsets.UTF_8), MimeType.valueOf(type + ";charset=UTF-8"));
    }

    private static String read(String name) {
        try {
            return new ClassPathResource(FOLDER + name, DashboardAssets.class.getClassLoader())
                    .getContentAsString(StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static final class Hints implements RuntimeHintsRegistrar {
        @Override
        public void registerHints(RuntimeHints hints, @Nullable ClassLoader loader) {
            Stream.concat(Stream.of("index.html"), FILES.stream())
                    .forEach(name -> hints.resources().registerPattern(FOLDER + name));
        }
    }
}
