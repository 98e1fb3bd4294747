package dev.ballast.resilience.spring.internal.method.advice;

import dev.ballast.resilience.spring.internal.TypeHierarchy;
import java.lang.reflect.Proxy;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The protected methods of the application: one entry for each bean name and class. */
public final class ProtectedMethods {

    private static final String REPOSITORY = "org.springframework.data.repository.Repository";

    private final Map<Key, ProtectedBean> beans = new ConcurrentHashMap<>();
    private final Map<Class<?>, Set<String>> namesByType = new ConcurrentHashMap<>();
    private final PolicyAnnotationScanner scanner = new PolicyAnnotationScanner();
    private final ListedBeans listed;
    private final Supplier<PipelineCollaborators> source;
    private volatile @Nullable PipelineCollaborators collaborators;

    ProtectedMethods(ListedBeans listed, Supplier<PipelineCollaborators> source) {
        this.listed = listed;
        this.source = source;
    }

    /** Sorted by bean and method. Once the singletons exist, only lazy beans declared as an interface are missing. */
    public List<ProtectedMethod> all() {
        return beans().stream()
                .flatMap(bean -> bean.methodsWithPipelines().stream())
                .toList();
    }

    List<ProtectedBean> beans() {
        return beans.values().stream()
                .sorted(Comparator.comparing(ProtectedBean::name))
                .toList();
    }

    /** One for the application, since it remembers the classes that it has searched. */
    PolicyAnnotationScanner scanner() {
        return scanner;
    }

    ListedBeans listed() {
        return listed;
    }

    PipelineCollaborators collaborators() {
        // No lock: making the engine makes other beans, and a second lookup finds the same ones.
        PipelineCollaborators known = collaborators;
        if (known == null) {
            known = source.get();
            collaborators = known;
        }
        return known;
    }

    ProtectedBean register(String name, Class<?> type, Supplier<ProxyLimits> limits) {
        Key key = new Key(name, type);
        ProtectedBean known = beans.get(key);
        if (known != null) {
            return known;
        }
        namesByType
                .computeIfAbsent(type, unused -> ConcurrentHashMap.newKeySet())
                .add(name);
        ProtectedBean bean = new ProtectedBean(name, limits.get(), this);
        return Objects.requireNonNullElse(beans.putIfAbsent(key, bean), bean);
    }

    boolean hasSeveralBeansOf(Class<?> type) {
        return namesByType.getOrDefault(type, Set.of()).size() > 1;
    }

    /**
     * Whether a repository's method is implemented by a fragment bean that has the same policies. The repository's own
     * proxy then leaves it alone, or they would apply twice.
     */
    boolean isProtectedAsFragment(Class<?> type, AnnotatedMethod method) {
        Class<?> declaring = method.method().getDeclaringClass();
        if (!Proxy.isProxyClass(type) || !isRepository(type) || isRepository(declaring)) {
            return false;
        }
        return beans.values().stream()
                .filter(other -> !Proxy.isProxyClass(other.type()) && declaring.isAssignableFrom(other.type()))
                .map(other -> other.find(method.method()))
                .anyMatch(inner -> inner != null && inner.method().policies().containsAll(method.policies()));
    }

    private static boolean isRepository(Class<?> type) {
        return TypeHierarchy.hasName(type, REPOSITORY::equals);
    }

    private record Key(String name, Class<?> type) {}
}
