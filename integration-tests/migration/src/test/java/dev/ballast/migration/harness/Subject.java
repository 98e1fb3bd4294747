package dev.ballast.migration.harness;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * The bean that a cell describes: one protected method, and its fallbacks.
 *
 * @param className also the name of its dependency, unless the cell gives one
 */
record Subject(String className, Library library, Cell cell, Returns returns) {

    static final String PACKAGE = "dev.ballast.migration.rows";

    /** The method returns a plain value, unless the row's first cell names another type. */
    enum Returns {
        STRING("String", "call()"),
        ENTITY("ResponseEntity<String>", "call()"),
        FUTURE("CompletableFuture<String>", "future()"),
        MONO("Mono<String>", "mono()"),
        FLUX("Flux<String>", "flux()");

        private final String type;
        private final String call;

        Returns(String type, String call) {
            this.type = type;
            this.call = call;
        }

        static Returns namedIn(Cell cell) {
            for (Returns returns : values()) {
                if (cell.names().contains(returns.type.replace("<String>", ""))) {
                    return returns;
                }
            }
            return STRING;
        }
    }

    String name() {
        return className.toLowerCase(Locale.ROOT);
    }

    Map<String, Object> properties() {
        Map<String, Object> properties = new LinkedHashMap<>();
        cell.properties().forEach((key, value) -> properties.put(library.key(cell, name(), key), value));
        return properties;
    }

    String source() {
        return """
                package %s;
                %s
                import com.acme.*;
                import dev.ballast.migration.harness.Remote;
                import java.io.*;
                import java.util.concurrent.*;
                import static java.time.Duration.*;
                import org.springframework.http.ResponseEntity;
                import reactor.core.publisher.*;

                public class %s {
                    private final Remote remote;
                    private final Callable<Object> call;

                    public %3$s(Remote remote, dev.ballast.resilience.Ballast ballast) {
                        this.remote = remote;
                        %s
                    }

                    %s
                    public %s find(String sku) throws Exception { return (%6$s) call.call(); }

                    %s
                }
                """.formatted(
                PACKAGE,
                library.imports.stream().map(name -> "import " + name + ";").collect(Collectors.joining()),
                className,
                cell.chain().isEmpty()
                        ? "call = () -> remote." + returns.call + ";"
                        : library.inCode(String.join("", cell.chain()), name(), returns),
                cell.annotations().values().stream()
                        .map(annotation -> library.complete(annotation, name()))
                        .collect(Collectors.joining(" ")),
                returns.type,
                fallbacks().stream().map(Subject::withBody).collect(Collectors.joining("\n")));
    }

    /** A cell that names the fallback "spare" and does not declare it gets the usual one. */
    private List<String> fallbacks() {
        return cell.methods().isEmpty() && cell.annotations().toString().contains("\"spare\"")
                ? List.of(returns.type + " spare(String sku, Throwable e)")
                : cell.methods();
    }

    private static String withBody(String signature) {
        String parameters = signature.substring(signature.indexOf('(') + 1, signature.length() - 1);
        return "public " + signature + " throws Exception { return remote.fallBack("
                + parameters.replaceAll("\\w+ (\\w+)", "$1") + "); }";
    }
}
