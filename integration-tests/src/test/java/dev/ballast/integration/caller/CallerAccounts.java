package dev.ballast.integration.caller;

import dev.ballast.resilience.annotation.Dependency;
import dev.ballast.resilience.annotation.ServeStale;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** A dependency whose answer is not in its key, and so is told apart by the caller alone. The answer "down" fails. */
@Component
@Dependency("caller-accounts")
public class CallerAccounts {
    static final String DOWN = "down";

    static String answerOrFail(String answer) {
        if (answer.equals(DOWN)) {
            throw new UncheckedIOException(new ConnectException("refused"));
        }
        return answer;
    }

    /** The age is a century, so that the recorded values of version 0.1.0 do not grow too old. */
    @ServeStale(ifError = "36500d", key = "#topic")
    public String of(String topic, String answer) {
        return answerOrFail(answer);
    }

    @ServeStale(ifError = "36500d", key = "#topic", shared = true)
    public String shared(String topic, String answer) {
        return answerOrFail(answer);
    }

    @ServeStale(ifError = "1h", key = "#topic")
    public Mono<String> later(String topic, String answer) {
        return Mono.fromSupplier(() -> answerOrFail(answer));
    }

    @ServeStale(ifError = "1h", freshFor = "1h", key = "#topic")
    public String cached(String topic, String answer) {
        return answerOrFail(answer);
    }
}
