package dev.ballast.resilience.spring.internal.client.policy;

import static dev.ballast.resilience.spring.internal.client.policy.RequestDeclarations.OTHER_HOSTS;
import static dev.ballast.resilience.spring.internal.client.policy.RequestDeclarations.PROPERTY;

import dev.ballast.resilience.internal.engine.Engine;
import dev.ballast.resilience.internal.ledger.observation.Finding;
import dev.ballast.resilience.internal.pipeline.MethodDeclaration;
import dev.ballast.resilience.internal.scope.CallScope;
import dev.ballast.resilience.internal.scope.Scope;
import dev.ballast.resilience.internal.settings.InvalidSettingsException;
import dev.ballast.resilience.internal.settings.SettingsSource;
import dev.ballast.resilience.spring.internal.config.engine.LateDependencies;
import dev.ballast.resilience.spring.internal.config.properties.ListedPolicies;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Finds the pipeline for a request. A host that no dependency lists becomes a dependency with its first request, up to
 * {@value #MOST_HOSTS} of them. Further hosts share one.
 */
public final class HostPolicies implements LateDependencies {

    static final int MOST_HOSTS = 200;

    private static final String DEFAULT_LIMIT = "default-time-limit";

    private final Supplier<Engine> engine;
    private final ListedHosts listed;
    private final @Nullable RequestDeclarations declarations;
    private final boolean allHosts;
    private final boolean any;
    private final Map<String, Route> ofListed = new ConcurrentHashMap<>();
    private final Map<String, Route> ofHosts = new ConcurrentHashMap<>();
    private final Set<String> createdByRequests = ConcurrentHashMap.newKeySet();
    private final ReentrantLock registering = new ReentrantLock();
    private volatile @Nullable Route ofOthers;

    /** Without declarations it covers nothing. */
    HostPolicies(Supplier<Engine> engine, ListedHosts listed, @Nullable RequestDeclarations declarations) {
        this.engine = engine;
        this.listed = listed;
        this.declarations = declarations;
        allHosts = declarations != null && declarations.coverAllHosts();
        any = allHosts || !listed.dependencies().isEmpty();
    }

    /** False if the properties give no request any policy. Clients then stay as they are. */
    public boolean any() {
        return any;
    }

    /**
     * Whether a request made in this scope can have policies. One inside a protected call is left to that call, unless
     * the call has come to its fallback, which it does not protect.
     */
    public boolean applyIn(@Nullable Scope at) {
        return any && !isProtected(at);
    }

    /** See {@link #applyIn}. */
    public static boolean isProtected(@Nullable Scope at) {
        for (CallScope call = at == null ? null : at.call(); call != null; ) {
            if (!call.inFallback()) {
                return true;
            }
            Scope parent = call.parent();
            call = parent == null ? null : parent.call();
        }
        return false;
    }

    /** Whether {@link #of} is worth asking. This creates no dependency. */
    public boolean mayCover(URI uri) {
        return allHosts || (any && listed.dependencyOf(Address.of(uri)) != null);
    }

    /** Null if the request has no policies. Ask {@link #applyIn} first. */
    public @Nullable HostPipeline of(URI uri) {
        Address address = Address.of(uri);
        String dependency = listed.dependencyOf(address);
        Route found = dependency != null ? listed(dependency) : allHosts ? host(address.host()) : null;
        HostPipeline pipeline = found == null ? null : found.pipeline;
        return pipeline == null || pipeline.doesNothing() ? null : pipeline;
    }

    @Override
    public List<String> declare() {
        List<String> problems = new ArrayList<>(listed.problems());
        for (String dependency : listed.dependencies()) {
            try {
                listed(dependency);
            } catch (InvalidSettingsException invalid) {
                problems.addAll(invalid.problems());
            }
        }
        if (allHosts) {
            List<String> names = declarations().namesWithoutDependency(engine.get());
            problems.addAll(problemsWith(engine.get().settings(), names));
            names.forEach(this::reportIfNeverAHost);
            reviewDefaultLimit();
            engine.get().watch(any -> reviewDefaultLimit());
        }
        return problems;
    }

    private void reviewDefaultLimit() {
        if (declarations().useDefaultLimit(engine.get().settings())) {
            report(
                    DEFAULT_LIMIT,
                    PROPERTY,
                    "No time limit is set, so each attempt gets " + RequestDeclarations.DEFAULT_LIMIT.toSeconds()
                            + " s, for its body too.",
                    "Set resilience.defaults.time-limit.attempt to what suits your dependencies.");
        } else {
            engine.get().findings().withdraw(DEFAULT_LIMIT, null, PROPERTY);
        }
    }

    @Override
    public List<String> problemsWith(SettingsSource settings, List<String> names) {
        return allHosts ? declarations().problemsOfLaterHosts(engine.get(), settings, names) : List.of();
    }

    @Override
    public boolean mayCreateAny() {
        return allHosts;
    }

    @Override
    public boolean created(String dependency) {
        return createdByRequests.contains(dependency);
    }

    @Override
    public void expect(String host) {
        if (allHosts && Address.isName(host) && whyNeverAHost(host) == null) {
            host(host);
        }
    }

    private void reportIfNeverAHost(String name) {
        String cause = whyNeverAHost(name);
        if (cause != null) {
            report(
                    "setting-ignored",
                    "resilience.dependencies[" + name + "]",
                    "Its settings reach no request: " + cause + ".",
                    "Put them under the dependency whose hosts list it.");
        }
    }

    /** Null if requests may create a dependency of that name. */
    private @Nullable String whyNeverAHost(String name) {
        if (name.matches("[^:]+:\\d+")) {
            return "the dependency of a host that is not listed has no port in its name";
        }
        String owner = listed.dependencyOf(new Address(Address.normalised(name), 0));
        return owner == null ? null : "that host belongs to '" + owner + "'";
    }

    private Route listed(String dependency) {
        Route known = ofListed.get(dependency);
        return known != null
                ? known
                : locked(() -> ofListed.computeIfAbsent(
                        dependency, name -> register(ListedPolicies.spellingIn(engine.get(), name))));
    }

    private Route host(String host) {
        Route known = ofHosts.get(host);
        if (known != null) {
            return known;
        }
        return ofHosts.size() >= MOST_HOSTS || !Address.isName(host) ? others() : locked(() -> add(host));
    }

    private Route add(String host) {
        if (!ofHosts.containsKey(host) && ofHosts.size() < MOST_HOSTS) {
            Route created = create(host);
            ofHosts.put(host, created == null ? others() : created);
        }
        Route added = ofHosts.get(host);
        return added == null ? others() : added;
    }

    private Route others() {
        Route known = ofOthers;
        return known != null ? known : locked(this::addOthers);
    }

    private Route addOthers() {
        Route others = ofOthers;
        if (others == null) {
            others = Objects.requireNonNullElse(create(OTHER_HOSTS), Route.EXEMPT);
            ofOthers = others;
            report(
                    "hosts-shared",
                    PROPERTY,
                    "A host got no dependency of its own: there are " + MOST_HOSTS + " already, or its name or"
                            + " settings are unusable. Such hosts share '" + OTHER_HOSTS + "', which rejects nothing.",
                    "List the hosts that matter under resilience.dependencies.NAME.hosts.");
        }
        return others;
    }

    /** Null if the engine refuses it. That must not fail a request. */
    private @Nullable Route create(String host) {
        String alike = ListedPolicies.spellingIn(engine.get(), host);
        if (engine.get().dependency(host) == null) {
            createdByRequests.add(host);
        }
        try {
            Route created = register(settings -> declarations().ofHost(host, settings));
            if (!alike.equals(host)
                    && RequestDeclarations.hasOwnSettings(host, engine.get().settings())) {
                report(
                        "hosts-alike",
                        host,
                        "Its name differs from '" + alike + "' only in punctuation, so both get the same properties.",
                        "If that is not meant, list it under resilience.dependencies.NAME.hosts with another name.");
            }
            return created;
        } catch (InvalidSettingsException invalid) {
            report(
                    "hosts-shared",
                    host,
                    "It got no dependency of its own: " + String.join(" ", invalid.problems()),
                    "List it under resilience.dependencies.NAME.hosts with another name.");
            return null;
        }
    }

    private Route register(String listedDependency) {
        return register(unused -> declarations().ofListed(listedDependency));
    }

    private Route register(Function<SettingsSource, MethodDeclaration<PolicyRequest<?>>> declaring) {
        return new Route(new HostPipeline(engine.get().pipeline(declaring)));
    }

    private Route locked(Supplier<Route> work) {
        registering.lock();
        try {
            return work.get();
        } finally {
            registering.unlock();
        }
    }

    private RequestDeclarations declarations() {
        return Objects.requireNonNull(declarations);
    }

    private void report(String code, String place, String problem, String fix) {
        engine.get().findings().report(new Finding(code, null, place, problem, fix));
    }

    /** Where the requests to a host go. Those that have no pipeline stay as they are. */
    private record Route(@Nullable HostPipeline pipeline) {
        static final Route EXEMPT = new Route(null);
    }
}
