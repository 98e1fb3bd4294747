package dev.ballast.resilience.internal.failure;

import dev.ballast.resilience.ResilienceException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.UndeclaredThrowableException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;

/** Cause chains, which may be cyclic or endless. */
public final class CauseChain {

    private static final int MAX_DEPTH = 32;

    private CauseChain() {}

    /** The exception and up to 31 causes, outermost first. */
    public static List<Throwable> chain(@Nullable Throwable failure) {
        List<Throwable> chain = new ArrayList<>(4);
        for (Throwable link = failure; link != null && chain.size() < MAX_DEPTH; link = link.getCause()) {
            chain.add(link);
        }
        return chain;
    }

    public static boolean contains(@Nullable Throwable failure, List<Class<?>> types) {
        return !types.isEmpty()
                && chain(failure).stream().anyMatch(link -> types.stream().anyMatch(type -> type.isInstance(link)));
    }

    /** Strips the wrappers that futures and reflection add. */
    public static Throwable unwrap(Throwable failure) {
        Throwable link = failure;
        for (int depth = 0; depth < MAX_DEPTH && isWrapper(link) && link.getCause() != null; depth++) {
            link = link.getCause();
        }
        return link;
    }

    /**
     * Whether the thread that threw this was itself interrupted, rather than one that it waited for. An interrupt behind
     * one of Ballast's exceptions does not count: that call has set the flag again, unless it was its own time limit's.
     */
    public static boolean interruptedHere(Throwable failure) {
        return chain(failure).stream()
                .takeWhile(link -> !(link instanceof CompletionException
                        || link instanceof ExecutionException
                        || link instanceof ResilienceException))
                .anyMatch(InterruptedException.class::isInstance);
    }

    /** The outermost link of that type. */
    public static <T extends Throwable> @Nullable T find(Throwable failure, Class<T> type) {
        return chain(failure).stream()
                .filter(type::isInstance)
                .map(type::cast)
                .findFirst()
                .orElse(null);
    }

    private static boolean isWrapper(Throwable link) {
        return link instanceof CompletionException
                || link instanceof ExecutionException
                || link instanceof InvocationTargetException
                || link instanceof UndeclaredThrowableException;
    }
}
