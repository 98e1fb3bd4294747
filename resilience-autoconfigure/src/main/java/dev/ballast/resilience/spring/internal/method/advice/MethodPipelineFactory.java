package dev.ballast.resilience.spring.internal.method.advice;

import dev.ballast.resilience.Dimension;
import dev.ballast.resilience.internal.ledger.observation.Finding;
import dev.ballast.resilience.internal.pipeline.CallTarget;
import dev.ballast.resilience.internal.pipeline.MethodDeclaration;
import dev.ballast.resilience.internal.pipeline.Pipeline;
import dev.ballast.resilience.internal.pipeline.Policy;
import dev.ballast.resilience.internal.policy.fallback.Fallback;
import dev.ballast.resilience.internal.policy.fallback.FallbackDeclaration;
import dev.ballast.resilience.internal.policy.fallback.FallbackPolicy;
import dev.ballast.resilience.internal.policy.stale.StaleDeclaration;
import dev.ballast.resilience.internal.policy.stale.StalePolicy;
import dev.ballast.resilience.internal.settings.InvalidSettingsException;
import dev.ballast.resilience.internal.settings.Settings;
import dev.ballast.resilience.spring.internal.config.properties.ListedPolicies;
import dev.ballast.resilience.spring.internal.method.adapter.MethodPlan;
import dev.ballast.resilience.spring.internal.method.adapter.MethodSignature;
import dev.ballast.resilience.spring.internal.method.adapter.ReturnAdapter;
import dev.ballast.resilience.spring.internal.method.exchange.RequestHandlers;
import dev.ballast.resilience.spring.internal.method.fallback.FallbackResolver;
import dev.ballast.resilience.spring.internal.method.key.KeyExpression;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;
import org.springframework.core.annotation.MergedAnnotation;

/** Turns one method into its pipeline, and gathers all that is wrong with it on the way. */
final class MethodPipelineFactory implements MethodPlan {

    private final AnnotatedMethod method;
    private final ProtectedBean owner;
    private final PipelineCollaborators collaborators;
    private final List<String> problems = new ArrayList<>();
    private final AnnotationSettings annotationSettings;
    private final String dependency;
    private final String place;
    private final CallTarget<MethodInvocation> target;
    private @Nullable Fallback<MethodInvocation> fallback;
    private ResolvableType valueType = ResolvableType.NONE;
    private @Nullable Pipeline<?> pipeline;

    MethodPipelineFactory(
            AnnotatedMethod method,
            ProtectedBean owner,
            AtomicBoolean adviceFollows,
            PipelineCollaborators collaborators) {

        this.owner = owner;
        this.method = method;
        this.collaborators = collaborators;
        annotationSettings = new AnnotationSettings(method, collaborators, this::problem);
        BeanListing listing = method.listing();
        dependency = listing == null
                ? annotationSettings.dependency(owner.name())
                : ListedPolicies.spellingIn(collaborators.engine(), listing.dependency());
        // Two beans of one class may name one dependency. Only the bean's name then tells their methods apart.
        boolean ambiguous = owner.sharesItsClass() && !dependency.equals(owner.name());
        place = method.signature().place() + (ambiguous ? " in bean '" + owner.name() + "'" : "");
        target = new InvocationTarget(method.signature(), keys(), adviceFollows, collaborators.application());
    }

    Result build() {
        MethodInterceptor driver = null;
        try {
            ReturnAdapter adapter = collaborators.adapters().of(signature(), policies());
            valueType = adapter.valueType(signature());
            checkStaleType();
            fallback = fallback(adapter);
            driver = adapter.drive(this);
        } catch (InvalidSettingsException invalid) {
            // An attribute that could not be read is reported already, and would be again as one that is missing.
            if (annotationSettings.complete()) {
                problems.addAll(invalid.problems());
            }
        } catch (IllegalArgumentException unfit) {
            if (method.listing() == null) {
                problem(String.valueOf(unfit.getMessage()));
            } else {
                driver = passOver();
            }
        }
        return new Result(pipeline, driver, List.copyOf(problems));
    }

    @Override
    public MethodSignature signature() {
        return method.signature();
    }

    @Override
    public Set<Policy> policies() {
        return method.policies();
    }

    @Override
    public CallTarget<MethodInvocation> target() {
        return target;
    }

    @Override
    public <I> Pipeline<I> pipeline(CallTarget<I> attempts, Function<Fallback<MethodInvocation>, Fallback<I>> adapt) {
        MethodDeclaration<I> declaration = new MethodDeclaration<>(
                        dependency, method.method().getName(), place, attempts)
                .use(policies().toArray(Policy[]::new))
                .declare(annotationSettings.settings());
        MergedAnnotation<?> degradable = method.annotations().get(FallbackPolicy.DEGRADABLE);
        if (degradable != null && fallback != null) {
            String reason = annotationSettings.text(degradable, "reason");
            declaration = declaration
                    .listedAs(reason.isEmpty() ? dependency : reason)
                    .with(new FallbackDeclaration<>(
                            adapt.apply(fallback), degradable.getEnum("dimension", Dimension.class)));
        }
        MergedAnnotation<?> stale = method.annotations().get(StalePolicy.STALE);
        if (stale != null) {
            declaration = declaration.with(new StaleDeclaration<>(
                    MethodSignature.concrete(valueType), stale.getBoolean("shared"), owner::hasManyInstances));
        }
        Finding unservable = stale == null ? null : unservableStaleValue();
        if (unservable != null) {
            declaration = declaration.declare(Settings.NONE.with(StalePolicy.STALE.enabled(), false, "its signature"));
        }
        Pipeline<I> built = collaborators.engine().pipeline(declaration);
        if (unservable != null && !built.policies().contains(StalePolicy.STALE)) {
            collaborators.engine().findings().report(unservable);
        }
        pipeline = built;
        return built;
    }

    /** For a method of a listed bean whose result no driver supports. Its owner cannot change that. */
    private MethodInterceptor passOver() {
        collaborators
                .engine()
                .findings()
                .report(new Finding(
                        "not-proxied",
                        dependency,
                        place,
                        "Ballast cannot follow what it returns, a "
                                + signature().result() + ", so it is not protected.",
                        "Protect the code that uses its result, or list only the bean's other methods."));
        return MethodInvocation::proceed;
    }

    private @Nullable Fallback<MethodInvocation> fallback(ReturnAdapter adapter) {
        if (!policies().contains(FallbackPolicy.DEGRADABLE)) {
            return null;
        }
        MergedAnnotation<?> degradable = method.annotations().get(FallbackPolicy.DEGRADABLE);
        if (degradable != null
                && degradable.getBoolean("translates")
                && degradable.getString("fallback").isEmpty()) {
            problem("@Degradable(translates = true) has no fallback that could throw. Name one, or remove translates.");
        }
        try {
            return FallbackResolver.of(signature(), method.text(FallbackPolicy.DEGRADABLE, "fallback"), adapter);
        } catch (IllegalArgumentException unfit) {
            problem(String.valueOf(unfit.getMessage()));
            // It never runs, but lets the method's settings be checked too.
            return (invocation, failure) -> {
                throw failure;
            };
        }
    }

    private Map<Policy, KeyExpression> keys() {
        Map<Policy, KeyExpression> keys = new HashMap<>();
        method.keyed().forEach((policy, annotation) -> {
            try {
                keys.put(policy, new KeyExpression(annotation.getString("key"), signature(), collaborators.beans()));
            } catch (IllegalArgumentException unfit) {
                problem(AnnotationSettings.quote(annotation, "key") + " is not valid. " + unfit.getMessage());
            }
        });
        return keys;
    }

    /** Null unless what the method returns is too little to answer another request with. */
    private @Nullable Finding unservableStaleValue() {
        boolean emits = RequestHandlers.holdsEmitter(valueType);
        if (!emits && !RequestHandlers.fillsModel(signature(), valueType)) {
            return null;
        }
        return new Finding(
                "stale-not-servable",
                dependency,
                place,
                (emits ? "An emitter serves only one request" : "A stale value would leave its model empty")
                        + ", so @ServeStale is switched off.",
                "Put @ServeStale on the method that fetches the data.");
    }

    private void checkStaleType() {
        Class<?> type = valueType.toClass();
        if (!policies().contains(StalePolicy.STALE)) {
            return;
        }
        Class<?> singleUse = SingleUseValues.within(valueType);
        if (type == void.class || type == Void.class || type.getName().equals("kotlin.Unit")) {
            problem("@ServeStale has nothing to keep, since it returns no value. Remove it, or use @Degradable.");
        } else if (singleUse != null) {
            problem("@ServeStale cannot serve a " + singleUse.getName()
                    + " twice. Return its content, such as a List or a byte[].");
        }
    }

    private void problem(String causeAndFix) {
        problems.add(method.signature().place() + ": " + causeAndFix);
    }

    /** The pipeline and the driver may be absent if there are problems. */
    record Result(@Nullable Pipeline<?> pipeline, @Nullable MethodInterceptor driver, List<String> problems) {}
}
