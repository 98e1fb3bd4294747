package dev.ballast.resilience.spring.internal.config.engine;

import dev.ballast.resilience.FailureClassifier;
import dev.ballast.resilience.FailureKind;
import dev.ballast.resilience.internal.failure.NamedClassifiers;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;

/**
 * The application's classifier beans. Those that no dependency names act as one: the first with an opinion wins. All are
 * looked up late, so they may use Ballast.
 */
final class UserClassifiers implements FailureClassifier, NamedClassifiers {

    private final ConfigurableListableBeanFactory beans;
    // One entry for each name in the code or the properties. None is ever removed.
    private final Map<String, Named> reserved = new ConcurrentHashMap<>();
    private volatile @Nullable ForAll forAll;

    UserClassifiers(ConfigurableListableBeanFactory beans) {
        this.beans = beans;
    }

    List<String> names() {
        return List.of(
                BeanFactoryUtils.beanNamesForTypeIncludingAncestors(beans, FailureClassifier.class, true, false));
    }

    @Override
    public @Nullable String problemWith(String name) {
        boolean exists = beans.containsBean(name);
        Class<?> type = exists ? beans.getType(name) : null;
        if (type != null && FailureClassifier.class.isAssignableFrom(type)) {
            return null;
        }
        String cause = exists
                ? "names a bean" + (type == null ? "" : " of type " + type.getName())
                        + ", which is no FailureClassifier. "
                : "names no bean. ";
        List<String> others = names();
        return cause + "Define a FailureClassifier bean of that name"
                + (others.isEmpty() ? "." : ", or use one of: " + String.join(", ", others) + ".");
    }

    @Override
    public FailureClassifier reserve(String name) {
        return reserved.computeIfAbsent(name, Named::new);
    }

    @Override
    public boolean isReserved(String name) {
        return reserved.containsKey(name) || Stream.of(beans.getAliases(name)).anyMatch(reserved::containsKey);
    }

    @Override
    public @Nullable FailureKind classify(Throwable failure) {
        for (FailureClassifier classifier : inOrder()) {
            FailureKind kind = classifier.classify(failure);
            if (kind != null) {
                return kind;
            }
        }
        return null;
    }

    @Override
    public @Nullable FailureKind classifyResult(Object result) {
        for (FailureClassifier classifier : inOrder()) {
            FailureKind kind = classifier.classifyResult(result);
            if (kind != null) {
                return kind;
            }
        }
        return null;
    }

    private List<FailureClassifier> inOrder() {
        ForAll known = forAll;
        int reservations = reserved.size();
        if (known == null || known.reservations() != reservations) {
            known = new ForAll(reservations, unreserved());
            forAll = known;
        }
        return known.inOrder();
    }

    private List<FailureClassifier> unreserved() {
        List<FailureClassifier> found = names().stream()
                .filter(name -> !isReserved(name))
                .map(name -> beans.getBean(name, FailureClassifier.class))
                .toList();
        if (found.size() < 2 && !reserved.isEmpty()) {
            return found;
        }
        // Only the provider knows the order of @Bean methods, but it gives no names, and makes each prototype anew.
        return beans.getBeanProvider(FailureClassifier.class)
                .orderedStream()
                .filter(each -> reserved.values().stream().noneMatch(named -> named.is(each)))
                .toList();
    }

    private record ForAll(int reservations, List<FailureClassifier> inOrder) {}

    /** Stands for a bean. It has no opinion on the calls that the bean makes while it is being created. */
    private final class Named implements FailureClassifier {
        private final String name;
        private volatile @Nullable FailureClassifier bean;

        Named(String name) {
            this.name = name;
        }

        @Override
        public @Nullable FailureKind classify(Throwable failure) {
            FailureClassifier own = bean();
            return own == null ? null : own.classify(failure);
        }

        @Override
        public @Nullable FailureKind classifyResult(Object result) {
            FailureClassifier own = bean();
            return own == null ? null : own.classifyResult(result);
        }

        boolean is(FailureClassifier other) {
            FailureClassifier own = problemWith(name) == null ? bean() : null;
            return own != null && (own == other || (beans.isPrototype(name) && own.getClass() == other.getClass()));
        }

        private @Nullable FailureClassifier bean() {
            FailureClassifier known = bean;
            if (known == null && !isBeingCreated()) {
                known = beans.getBean(name, FailureClassifier.class);
                bean = known;
            }
            return known;
        }

        private boolean isBeingCreated() {
            return Stream.concat(Stream.of(name), Stream.of(beans.getAliases(name)))
                    .anyMatch(beans::isCurrentlyInCreation);
        }
    }
}
