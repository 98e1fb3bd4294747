package dev.ballast.migration.harness;

import dev.ballast.migration.harness.Subject.Returns;
import java.util.List;
import java.util.Locale;

/** How a cell's code is meant, in each library. */
public enum Library {
    BALLAST(
            "dev.ballast.resilience.annotation.*",
            "dev.ballast.resilience.*",
            "dev.ballast.resilience.spring.GuardOperators") {
        @Override
        String inCode(String chain, String name, Returns returns) {
            return "var guard = ballast.<String>guard(\"" + name + "\")" + chain + ".build(); call = () -> "
                    + (returns == Returns.MONO
                            ? "remote.mono().transform(GuardOperators.mono(guard));"
                            : "guard.call(remote::call);");
        }

        @Override
        String key(Cell cell, String name, String key) {
            return "resilience.dependencies." + name + "." + key;
        }
    },
    RESILIENCE4J(
            "io.github.resilience4j.retry.annotation.*",
            "io.github.resilience4j.circuitbreaker.annotation.*",
            "io.github.resilience4j.circuitbreaker.CallNotPermittedException",
            "io.github.resilience4j.bulkhead.annotation.*",
            "static io.github.resilience4j.bulkhead.annotation.Bulkhead.Type.*",
            "io.github.resilience4j.ratelimiter.annotation.*",
            "io.github.resilience4j.timelimiter.annotation.*",
            "io.github.resilience4j.reactor.retry.*",
            "io.github.resilience4j.reactor.circuitbreaker.operator.*",
            "io.github.resilience4j.reactor.bulkhead.operator.*",
            "io.github.resilience4j.reactor.timelimiter.*") {
        @Override
        String inCode(String chain, String name, Returns returns) {
            return """
                    var retry = io.github.resilience4j.retry.Retry.ofDefaults("");
                    var breaker = io.github.resilience4j.circuitbreaker.CircuitBreaker.ofDefaults("");
                    var bulkhead = io.github.resilience4j.bulkhead.Bulkhead.ofDefaults("");
                    var limiter = io.github.resilience4j.timelimiter.TimeLimiter.ofDefaults();
                    call = () -> remote.mono()%s;
                    """.formatted(chain);
        }

        /** A property belongs to the annotation that the cell names last. */
        @Override
        String key(Cell cell, String name, String key) {
            String last = List.copyOf(cell.annotations().keySet())
                    .get(cell.annotations().size() - 1);
            String module = cell.annotations().get(last).contains("THREADPOOL")
                    ? "thread-pool-bulkhead"
                    : last.toLowerCase(Locale.ROOT);
            return "resilience4j." + module + ".instances." + name + "." + key;
        }

        /** The guide leaves out the name that each annotation needs. */
        @Override
        String complete(String annotation, String name) {
            if (annotation.contains("name =")) {
                return annotation;
            }
            String named = "(name = \"" + name + "\"";
            return annotation.contains("(") ? annotation.replace("(", named + ", ") : annotation + named + ")";
        }
    },
    SPRING_RETRY("org.springframework.retry.annotation.*", "org.springframework.retry.support.RetryTemplate") {
        @Override
        String inCode(String chain, String name, Returns returns) {
            return "var template = RetryTemplate.builder()" + chain
                    + ".build(); call = () -> template.execute(context -> remote.call());";
        }
    },
    SPRING_7(
            "org.springframework.resilience.annotation.*",
            "static org.springframework.resilience.annotation.ConcurrencyLimit.ThrottlePolicy.*",
            "static java.util.concurrent.TimeUnit.*",
            "org.springframework.core.retry.RetryPolicy",
            "org.springframework.core.retry.RetryTemplate") {
        @Override
        String inCode(String chain, String name, Returns returns) {
            return "var template = new RetryTemplate(RetryPolicy.builder()" + chain
                    + ".build()); call = () -> template.execute(remote::call);";
        }
    };

    final List<String> imports;

    Library(String... imports) {
        this.imports = List.of(imports);
    }

    /** Statements that build what the chain describes, and assign to {@code call} a call of {@code remote} through it. */
    abstract String inCode(String chain, String name, Returns returns);

    String key(Cell cell, String name, String key) {
        return key;
    }

    String complete(String annotation, String name) {
        return annotation;
    }
}
