package dev.ballast.resilience.spring.internal.method.advice;

import dev.ballast.resilience.internal.pipeline.Pipeline;
import dev.ballast.resilience.internal.policy.fallback.FallbackPolicy;
import dev.ballast.resilience.internal.policy.stale.StalePolicy;
import java.lang.ref.WeakReference;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The protected methods of one bean. All instances of a prototype or scoped bean share them, but not their stale values. */
final class ProtectedBean {

    private static final int MAX_CALLED = 256;

    private final String name;
    private final AnnotatedType type;
    private final ProxyLimits limits;
    private final ProtectedMethods registry;
    private final Map<Method, MethodProtection> declared = new LinkedHashMap<>();
    private final Map<Method, MethodProtection> invoked = new ConcurrentHashMap<>();
    private volatile Map<Method, MethodProtection> called = new IdentityHashMap<>();
    private final List<String> unreachable = new ArrayList<>();

    private final List<Method> passedOver = new ArrayList<>();
    private volatile boolean manyInstances;
    private volatile WeakReference<@Nullable Object> proxy = new WeakReference<>(null);

    ProtectedBean(String name, ProxyLimits limits, ProtectedMethods registry) {
        this.registry = registry;
        this.name = name;
        type = limits.bean();
        this.limits = limits;
        unreachable.addAll(type.conflicts());
        String noProxy = limits.obstacle();
        if (noProxy != null) {
            unreachable.add(noProxy);
            return;
        }
        for (AnnotatedMethod method : type.methods()) {
            String obstacle = limits.obstacle(method);
            if (obstacle == null && !registry.isProtectedAsFragment(type.type(), method)) {
                declared.put(method.method(), new MethodProtection(method, this));
            } else if (obstacle != null && method.direct()) {
                unreachable.add(method.signature().place() + ": " + obstacle);
            } else if (obstacle != null && !limits.byInterface()) {
                passedOver.add(method.method());
            }
        }
    }

    String name() {
        return name;
    }

    Class<?> type() {
        return type.type();
    }

    /** Whether several objects may answer for this bean at one time, each with state of its own. */
    boolean hasManyInstances() {
        return manyInstances;
    }

    void noteManyInstances() {
        manyInstances = true;
    }

    /** The methods that a policy on the type would cover, if a subclass could intercept them. */
    List<Method> passedOver() {
        return passedOver;
    }

    /** The methods that other beans can call on it. */
    List<Method> exposedMethods() {
        return limits.byInterface()
                ? Stream.of(AnnotatedType.userInterfaces(type()))
                        .flatMap(each -> AnnotatedType.exposedMethods(each).stream())
                        .toList()
                : AnnotatedType.exposedMethods(type());
    }

    List<Pipeline<?>> pipelinesFrom(BeanListing listing) {
        return declared.values().stream()
                .filter(protection -> listing.equals(protection.method().listing()))
                .<Pipeline<?>>map(protection -> protection.build().pipeline())
                .filter(Objects::nonNull)
                .toList();
    }

    boolean needsProxy() {
        return !declared.isEmpty();
    }

    boolean sharesItsClass() {
        return registry.hasSeveralBeansOf(type());
    }

    PipelineCollaborators collaborators() {
        return registry.collaborators();
    }

    /** Those name their dependencies exactly, so they come before any that a property spells. */
    void buildAnnotatedMethods() {
        declared.values().stream()
                .filter(protection -> protection.method().listing() == null)
                .forEach(MethodProtection::build);
    }

    /** Builds any pipeline that is not built yet. A method whose mistakes left it without one is left out. */
    List<ProtectedMethod> methodsWithPipelines() {
        List<ProtectedMethod> methods = new ArrayList<>();
        for (MethodProtection protection : declared.values()) {
            AnnotatedMethod method = protection.method();
            Pipeline<?> pipeline = protection.build().pipeline();
            if (pipeline != null) {
                String staleKey = method.text(StalePolicy.STALE, "key");
                methods.add(new ProtectedMethod(
                        name,
                        method.signature().owner(),
                        method.method(),
                        pipeline,
                        staleKey,
                        method.text(FallbackPolicy.DEGRADABLE, "fallback"),
                        method.direct(),
                        method.listing() != null));
            }
        }
        return methods;
    }

    /**
     * As {@link #find}, for each call. A proxy always passes the same {@code Method} object, so this looks it up by
     * identity, which is much faster than {@code equals}.
     */
    @Nullable
    MethodProtection forCall(Method method) {
        Map<Method, MethodProtection> seen = called;
        MethodProtection known = seen.get(method);
        if (known == null) {
            known = find(method);
            if (known != null && seen.size() < MAX_CALLED) {
                // A copy, since readers take no lock. An entry that a race loses is added by the next call.
                Map<Method, MethodProtection> more = new IdentityHashMap<>(seen);
                more.put(method, known);
                called = more;
            }
        }
        return known;
    }

    /** Takes the method as the proxy passes it, which may be that of an interface. Null if it has no policy. */
    @Nullable
    MethodProtection find(Method method) {
        MethodProtection known = invoked.get(method);
        if (known == null) {
            known = declared.get(type.implementationOf(method));
            if (known != null) {
                invoked.put(method, known);
            }
        }
        return known;
    }

    /** Builds every pipeline, and returns all that is wrong with the bean. */
    List<String> problems() {
        List<String> problems = new ArrayList<>(unreachable);
        declared.values()
                .forEach(protection -> problems.addAll(protection.build().problems()));
        return problems;
    }

    /** The proxy of the bean's latest instance, unless it has been garbage collected. */
    @Nullable
    Object proxy() {
        return proxy.get();
    }

    void proxy(Object latest) {
        proxy = new WeakReference<>(latest);
    }
}
