package dev.ballast.resilience.internal.failure;

import dev.ballast.resilience.FailureClassifier;
import org.jspecify.annotations.Nullable;

/** The application's classifiers, by the names under which a dependency may ask for one. */
public interface NamedClassifiers {

    /** Outside Spring, nothing has a name. */
    NamedClassifiers NONE = new NamedClassifiers() {
        @Override
        public String problemWith(String name) {
            return "names a bean, but there are none here. Give the guard the FailureClassifier itself.";
        }

        @Override
        public FailureClassifier reserve(String name) {
            throw new IllegalArgumentException("No classifier is named " + name);
        }
    };

    /** Null if the name is a classifier's. Otherwise the cause and the fix, in words that follow the setting. */
    @Nullable
    String problemWith(String name);

    /** The classifier of that name, which no longer serves all dependencies. It is created only when it is asked. */
    FailureClassifier reserve(String name);

    /** Whether some dependency has named it. */
    default boolean isReserved(String name) {
        return false;
    }
}
