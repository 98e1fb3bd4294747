package dev.ballast.resilience.spring.internal.client.policy;

import dev.ballast.resilience.spring.internal.client.response.ResponseClassifier;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The status and headers of a response, whichever client received it.
 *
 * @param first gives the first value of a header
 */
public record ResponseHead(int status, Function<String, @Nullable String> first, ResponseClassifier.Headers headers) {

    public boolean error() {
        return status >= 400;
    }

    /** Negative if it is not known. */
    long contentLength() {
        String length = first.apply("Content-Length");
        try {
            return length == null ? -1 : Long.parseLong(length.strip());
        } catch (NumberFormatException unreadable) {
            return -1;
        }
    }

    /** In lower case and without parameters; empty if there is none. */
    String mediaType() {
        String type = Objects.toString(first.apply("Content-Type"), "");
        int parameters = type.indexOf(';');
        return (parameters < 0 ? type : type.substring(0, parameters)).strip().toLowerCase(Locale.ROOT);
    }
}
