package dev.ballast.migration.harness;

import java.io.IOException;
import java.net.ConnectException;
import java.time.Duration;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** What the dependency does in one attempt. */
@FunctionalInterface
public interface Answer {

    Answer OK = () -> "ok";
    Answer DOWN = () -> {
        throw new ConnectException();
    };
    Answer BUG = () -> {
        throw new IllegalStateException();
    };
    Answer BAD_INPUT = () -> {
        throw new IllegalArgumentException();
    };
    Answer BUG_CAUSED_BY_IO = () -> {
        throw new IllegalStateException(new IOException());
    };
    Answer BUSY = () -> {
        throw new IllegalStateException("busy");
    };
    Answer BREAKS_OFF = () -> Flux.just("first").concatWith(Mono.error(new ConnectException()));
    Answer ERROR = () -> {
        throw new LinkageError();
    };

    Object get() throws Exception;

    /** The same answer, from a method that blocks first. */
    default Answer after(long millis) {
        return () -> {
            Time.sleepUnlessInterrupted(millis);
            return get();
        };
    }

    /** A stream of 0, 1, 2 and so on, with this wait before each item. */
    static Answer items(long... waits) {
        return () -> Flux.range(0, waits.length)
                .concatMap(item -> Mono.delay(Duration.ofMillis(waits[item])).thenReturn(item.toString()));
    }
}
