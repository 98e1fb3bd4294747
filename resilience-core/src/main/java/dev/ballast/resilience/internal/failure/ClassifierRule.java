package dev.ballast.resilience.internal.failure;

import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Knows the exceptions or results of one library. The classifier offers it each link of a cause chain. */
@FunctionalInterface
public interface ClassifierRule {

    /** Each phase sees the whole chain, outermost link first, before the next phase sees any. */
    enum Phase {
        /** Security, validation and status codes. */
        STATUS,
        /** After SQL states: exceptions of data access layers. */
        DATA,
        /** Before the JDK's I/O exceptions: those of clients. */
        IO,
        /** Only if nothing else matched: wrappers that say little. */
        LAST
    }

    @Nullable
    Verdict judge(Throwable link);

    /** Adds what one link shows, such as earlier attempts, to the verdict on its chain, whoever gave that. */
    default Verdict amend(Throwable link, Verdict verdict) {
        return verdict;
    }

    default Phase phase() {
        return Phase.STATUS;
    }

    /** Knows results that stand for a failure. It runs on every call that returns a value which concerns any rule. */
    @FunctionalInterface
    interface ForResults {
        @Nullable
        Verdict judge(Object result);

        /** False if it passes every result of that class, which then saves the call. */
        default boolean concerns(Class<?> type) {
            return true;
        }

        /** A rule that is asked only about results of one type. */
        static <T> ForResults of(Class<T> known, Function<T, @Nullable Verdict> rule) {
            return new ForResults() {
                @Override
                public @Nullable Verdict judge(Object result) {
                    return known.isInstance(result) ? rule.apply(known.cast(result)) : null;
                }

                @Override
                public boolean concerns(Class<?> type) {
                    return known.isAssignableFrom(type);
                }
            };
        }
    }
}
