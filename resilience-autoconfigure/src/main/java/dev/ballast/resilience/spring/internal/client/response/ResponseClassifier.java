package dev.ballast.resilience.spring.internal.client.response;

import dev.ballast.resilience.internal.failure.Verdict;
import dev.ballast.resilience.internal.failure.Verdict.Trait;
import dev.ballast.resilience.internal.time.Clock;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Judges a response by its status and headers, whichever client received it. */
public record ResponseClassifier(Supplier<Clock> clock) {

    /** The one way to read headers that Spring 6, Spring 7 and plain maps have in common. */
    public interface Headers {

        void forEach(BiConsumer<String, Collection<String>> visitor);
    }

    /** Null for a status that is no error. */
    public @Nullable Verdict judge(int status, Headers headers) {
        if (status < 400) {
            return null;
        }
        Verdict verdict = Verdict.ofStatus(status);
        List<String> pauses = values(headers, "Retry-After");
        if (!pauses.isEmpty()) {
            String date = values(headers, "Date").stream().findFirst().orElse(null);
            verdict = verdict.withRetryAfter(
                    RetryAfter.longest(pauses, date, clock.get().now()));
        }
        return values(headers, "X-No-Retry").isEmpty() ? verdict : verdict.with(Trait.NO_RETRY);
    }

    /** The same, from a function that gives the first value of a header. */
    public @Nullable Verdict judgeByFirstValues(int status, Function<String, @Nullable String> header) {
        return judge(status, visitor -> {
            for (String name : List.of("Retry-After", "Date", "X-No-Retry")) {
                String value = header.apply(name);
                if (value != null) {
                    visitor.accept(name, List.of(value));
                }
            }
        });
    }

    private static List<String> values(Headers headers, String wanted) {
        List<String> found = new ArrayList<>(1);
        headers.forEach((name, values) -> {
            if (wanted.equalsIgnoreCase(name)) {
                values.forEach(value -> found.add(Objects.toString(value, "")));
            }
        });
        return found;
    }
}
