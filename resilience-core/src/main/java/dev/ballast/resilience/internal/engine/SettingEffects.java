package dev.ballast.resilience.internal.engine;

import static dev.ballast.resilience.internal.policy.breaker.BreakerPolicy.BREAKER;
import static dev.ballast.resilience.internal.policy.breaker.BreakerPolicy.WINDOW_CALLS;
import static dev.ballast.resilience.internal.policy.bulkhead.BulkheadPolicy.BULKHEAD_MAX_WAIT;
import static dev.ballast.resilience.internal.policy.bulkhead.BulkheadPolicy.MAX_CONCURRENT;
import static dev.ballast.resilience.internal.policy.bulkhead.BulkheadPolicy.MAX_QUEUE;
import static dev.ballast.resilience.internal.policy.hedge.HedgePolicy.HEDGE;
import static dev.ballast.resilience.internal.policy.ratelimit.RateLimitPolicy.RATE_LIMIT;
import static dev.ballast.resilience.internal.policy.retry.RetryPolicy.BASE_DELAY;
import static dev.ballast.resilience.internal.policy.retry.RetryPolicy.JITTER;
import static dev.ballast.resilience.internal.policy.retry.RetryPolicy.MAX_ATTEMPTS;
import static dev.ballast.resilience.internal.policy.retry.RetryPolicy.MAX_DELAY;
import static dev.ballast.resilience.internal.policy.retry.RetryPolicy.MULTIPLIER;
import static dev.ballast.resilience.internal.policy.retry.RetryPolicy.RETRY;
import static dev.ballast.resilience.internal.policy.retry.RetryPolicy.RETRY_EXCEPT;
import static dev.ballast.resilience.internal.policy.retry.RetryPolicy.RETRY_ON;
import static dev.ballast.resilience.internal.policy.retry.RetryPolicy.RETRY_ONLY;
import static dev.ballast.resilience.internal.policy.timelimit.TimeLimitPolicy.TIME_LIMIT;

import dev.ballast.resilience.CallRejectedException;
import dev.ballast.resilience.ResilienceException;
import dev.ballast.resilience.UnknownOutcomeException;
import dev.ballast.resilience.internal.pipeline.Pipeline;
import dev.ballast.resilience.internal.pipeline.Policy;
import dev.ballast.resilience.internal.pipeline.ResolvedMethod;
import dev.ballast.resilience.internal.policy.breaker.BreakerPolicy;
import dev.ballast.resilience.internal.policy.fallback.FallbackPolicy;
import dev.ballast.resilience.internal.policy.hedge.HedgePolicy;
import dev.ballast.resilience.internal.policy.ratelimit.RateLimitPolicy;
import dev.ballast.resilience.internal.policy.retry.RetryPolicy;
import dev.ballast.resilience.internal.policy.stale.StalePolicy;
import dev.ballast.resilience.internal.policy.timelimit.TimeLimitPolicy;
import dev.ballast.resilience.internal.settings.DependencySettings;
import dev.ballast.resilience.internal.settings.ListingSettings;
import dev.ballast.resilience.internal.settings.Setting;
import dev.ballast.resilience.internal.settings.Settings;
import dev.ballast.resilience.internal.settings.SettingsSource;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/** Knows which policies read each setting, and which other values keep it from having an effect. */
final class SettingEffects {

    /** Besides its own policy, and those that {@linkplain Policy#borrowedSettings borrow} it. */
    private static final Map<Setting<?>, List<Policy>> OTHER_READERS = Map.of(
            RetryPolicy.IDEMPOTENCY, List.of(HEDGE),
            FallbackPolicy.DEGRADE_EXCEPT, List.of(RETRY),
            TimeLimitPolicy.INTERRUPT, List.of(HEDGE, StalePolicy.STALE));

    private static final Set<Setting<?>> OF_LATER_ATTEMPTS = Set.of(
            BASE_DELAY,
            MAX_DELAY,
            MULTIPLIER,
            JITTER,
            RETRY_ON,
            RETRY_ONLY,
            RetryPolicy.STATUSES,
            RetryPolicy.MAX_RETRY_AFTER);

    /** These take the place of others, whatever the precedence of the two. */
    private static final Set<Setting<?>> REPLACING = Set.of(RETRY_ONLY, WINDOW_CALLS, RetryPolicy.BUDGET_ENABLED);

    private static final List<Class<?>> NEVER_RETRIED = List.of(
            CallRejectedException.class,
            UnknownOutcomeException.class,
            InterruptedException.class,
            CancellationException.class,
            Error.class);

    private final ResolvedMethod method;
    private final Settings settings;

    /** The settings are the method's effective ones. */
    SettingEffects(ResolvedMethod method, Settings settings) {
        this.method = method.withAllEnforced();
        this.settings = settings;
    }

    /** A sentence if, under those settings, none of a dependency's methods has a policy that reads this one. */
    static List<String> lackOfPolicy(List<Pipeline<?>> methods, SettingsSource source, Setting<?> setting) {
        Policy owner = ownerOf(setting);
        boolean reaches = owner == null
                || methods.stream()
                        .map(each -> each.resolve(source))
                        .map(each -> new SettingEffects(each, each.settings()))
                        .anyMatch(each -> each.declares(owner) || each.isReadElsewhere(setting));
        return reaches
                ? List.of()
                : List.of(setting + " would have no effect: no method of this dependency has the policy '" + owner
                        + "', and a setting never adds one.");
    }

    /** Null if the methods that one value of {@code observe} reaches have, among them, all the policies that it names. */
    static @Nullable Obstacle ofObserve(Settings settings, List<Pipeline<?>> reached) {
        List<String> named = DependencySettings.observed(settings);
        List<String> lacking = new ArrayList<>(named);
        reached.forEach(
                each -> each.resolved().declaration().policies().forEach(policy -> lacking.remove(policy.name())));
        boolean all = settings.get(DependencySettings.OBSERVE).stream().anyMatch("all"::equalsIgnoreCase);
        if (lacking.isEmpty() || (all && lacking.size() < named.size())) {
            return null;
        }
        return new Obstacle(
                "it reaches no method or guard with "
                        + (all
                                ? "a policy that can be observed"
                                : "the policy '" + String.join("' or '", lacking) + "'")
                        + ", and observing never adds one",
                "Add the policy, or take it out of " + DependencySettings.OBSERVE + ".",
                Reach.NO_POLICY);
    }

    private static @Nullable Policy ownerOf(Setting<?> setting) {
        return Policies.ALL.stream()
                .filter(policy -> policy.settings().contains(setting))
                .findFirst()
                .orElse(null);
    }

    /** Null if the setting has an effect on this method, or its policy was switched off on purpose. */
    @Nullable
    Obstacle obstacle(Setting<?> setting) {
        Policy owner = ownerOf(setting);
        if (owner == null) {
            return setting.equals(DependencySettings.IGNORE)
                            && !method.policies().isEmpty()
                    ? ofIgnore()
                    : null;
        }
        if (setting.equals(TimeLimitPolicy.MIN_REMAINING)) {
            return lacking(RETRY);
        }
        if (method.policies().contains(owner)) {
            return ofValue(setting);
        }
        boolean asksForLess = setting.equals(owner.enabled()) && !settings.get(owner.enabled());
        if (asksForLess) {
            return null;
        }
        return isReadElsewhere(setting) ? ofBudget(setting) : lacking(owner);
    }

    private @Nullable Obstacle lacking(Policy policy) {
        return declares(policy)
                ? null
                : new Obstacle(
                        "it reaches no method or guard with the policy '" + policy + "', and a setting never adds one",
                        howToAdd(policy),
                        Reach.NO_POLICY);
    }

    private String howToAdd(Policy policy) {
        String inCode = "Add that policy's annotation or builder call, or remove the setting.";
        return ListingSettings.isListable(policy.name())
                ? inCode + " For a host, a listed bean or a Spring Cloud breaker, list '" + policy.name()
                        + "' with its other policies in "
                        + ListingSettings.POLICIES.propertyOf(method.dependency()) + "."
                : inCode;
    }

    private boolean declares(Policy policy) {
        return method.declaration().policies().contains(policy);
    }

    private boolean isReadElsewhere(Setting<?> setting) {
        if (setting.equals(MAX_CONCURRENT)) {
            return settings.get(MAX_CONCURRENT) > Engine.LEAST_ISOLATED_THREADS
                    && (declares(HEDGE) || settings.get(TimeLimitPolicy.ISOLATE));
        }
        return OTHER_READERS.getOrDefault(setting, List.of()).stream().anyMatch(this::declares)
                || Policies.ALL.stream()
                        .anyMatch(policy ->
                                declares(policy) && policy.borrowedSettings().contains(setting));
    }

    private @Nullable Obstacle ofValue(Setting<?> setting) {
        if (OF_LATER_ATTEMPTS.contains(setting) && settings.get(MAX_ATTEMPTS) == 1) {
            return switchedOff(setting, MAX_ATTEMPTS, "allows no retry");
        }
        return switch (setting.name()) {
            case "retry.on" -> RETRY.isReplaced(setting, settings) ? besideOnly(RETRY_ON) : ofRetried(RETRY_ON);
            case "retry.statuses" -> RETRY.isReplaced(setting, settings) ? besideOnly(RetryPolicy.STATUSES) : null;
            case "retry.only" -> ofRetried(RETRY_ONLY);
            case "retry.max-delay" -> ofMaxDelay();
            case "retry.multiplier" -> ofMultiplier();
            case "retry.jitter" -> settings.get(JITTER) > 0 ? withoutPauses(JITTER) : null;
            case "breaker.window" ->
                BREAKER.isReplaced(setting, settings) ? replaced(setting, WINDOW_CALLS, "takes its place") : null;
            case "breaker.minimum-calls" ->
                settings.get(BreakerPolicy.MINIMUM_CALLS)
                                > Objects.requireNonNullElse(settings.find(WINDOW_CALLS), Integer.MAX_VALUE)
                        ? switchedOff(setting, WINDOW_CALLS, "caps it")
                        : null;
            case "hedge.after" -> beyondTimeLimit(HedgePolicy.HEDGE_AFTER, "no hedge ever starts");
            case "breaker.slow-call" -> beyondTimeLimit(BreakerPolicy.SLOW_CALL, "a slower call is a failure anyway");
            case "breaker.max-keys" -> withoutKey(BREAKER);
            case "rate-limit.max-keys" -> withoutKey(RATE_LIMIT);
            case "rate-limit.store-timeout", "rate-limit.instances" ->
                RATE_LIMIT.isReplaced(setting, settings)
                        ? defeated(
                                setting,
                                RateLimitPolicy.RATE_STORE,
                                "shares nothing",
                                "Set " + RateLimitPolicy.RATE_STORE + " to redis, or remove " + setting + ".")
                        : null;
            case "bulkhead.max-queue" -> ofMaxQueue();
            case "bulkhead.max-wait" ->
                Objects.equals(settings.find(MAX_QUEUE), 0)
                                && !settings.get(BULKHEAD_MAX_WAIT).isZero()
                        ? switchedOff(setting, MAX_QUEUE, "lets no call wait")
                        : null;
            default -> ofBudget(setting);
        };
    }

    /** A property that switches off what the code tunes is an operator's choice, and no mistake. */
    private @Nullable Obstacle switchedOff(Setting<?> setting, Setting<?> by, String consequence) {
        return defeated(setting, by, consequence, "Raise " + by + ", or remove " + setting + ".");
    }

    private @Nullable Obstacle replaced(Setting<?> setting, Setting<?> by, String consequence) {
        return defeated(setting, by, consequence, "Remove " + by + " or " + setting + ".");
    }

    private @Nullable Obstacle defeated(Setting<?> setting, Setting<?> by, String consequence, String fix) {
        boolean byDefault = isProperty(by) && !method.ownSettings().chosen().contains(by);
        // But a default was not written with this method in mind.
        return !isProperty(by) || isProperty(setting) || (byDefault && REPLACING.contains(by))
                ? new Obstacle(settings.describe(by) + " " + consequence, fix, Reach.THIS_METHOD)
                : null;
    }

    private @Nullable Obstacle besideOnly(Setting<? extends List<?>> setting) {
        return settings.get(setting).isEmpty() ? null : replaced(setting, RETRY_ONLY, "retries nothing else");
    }

    private @Nullable Obstacle ofBudget(Setting<?> setting) {
        return RetryPolicy.BUDGET_SETTINGS.settings().contains(setting) && RETRY.isReplaced(setting, settings)
                ? replaced(setting, RetryPolicy.BUDGET_ENABLED, "switches the budget off")
                : null;
    }

    private @Nullable Obstacle withoutPauses(Setting<?> setting) {
        return settings.get(BASE_DELAY).isZero() ? switchedOff(setting, BASE_DELAY, "makes every pause zero") : null;
    }

    private @Nullable Obstacle ofMaxDelay() {
        if (settings.get(BASE_DELAY).isZero()) {
            return settings.get(MAX_DELAY).isZero() ? null : withoutPauses(MAX_DELAY);
        }
        // A fixed pause beyond the built-in bound needs this setting.
        long base = settings.nanos(BASE_DELAY);
        return settings.get(MULTIPLIER) == 1
                        && base < settings.nanos(MAX_DELAY)
                        && base <= Settings.NONE.nanos(MAX_DELAY)
                ? switchedOff(MAX_DELAY, MULTIPLIER, "lets no pause grow")
                : null;
    }

    private @Nullable Obstacle ofMultiplier() {
        if (settings.get(MULTIPLIER) == 1) {
            return null;
        }
        if (settings.get(MAX_ATTEMPTS) == 2) {
            return switchedOff(MULTIPLIER, MAX_ATTEMPTS, "allows only one pause");
        }
        // Under the built-in bound, the policy's own finding tells.
        return settings.chosen().contains(MAX_DELAY) && settings.nanos(BASE_DELAY) >= settings.nanos(MAX_DELAY)
                ? switchedOff(MULTIPLIER, MAX_DELAY, "lets no pause grow")
                : withoutPauses(MULTIPLIER);
    }

    /** Whether the value in force comes from outside the code. */
    boolean isProperty(Setting<?> setting) {
        String source = settings.source(setting);
        // A shared value may be from the code of another method, which this one's resolution knows nothing of.
        return settings.chosen().contains(setting)
                && source.equals(method.settings().source(setting))
                && !source.equals(method.declaration().settings().source(setting));
    }

    private @Nullable Obstacle ofMaxQueue() {
        if (!settings.get(BULKHEAD_MAX_WAIT).isZero() || settings.get(MAX_QUEUE) == 0) {
            return null;
        }
        return settings.chosen().contains(BULKHEAD_MAX_WAIT)
                ? switchedOff(MAX_QUEUE, BULKHEAD_MAX_WAIT, "lets no call wait")
                : new Obstacle(
                        "without " + BULKHEAD_MAX_WAIT + " no call waits",
                        "Set " + BULKHEAD_MAX_WAIT + " too, or remove " + MAX_QUEUE + ".",
                        Reach.EVEN_AS_DEFAULT);
    }

    private @Nullable Obstacle beyondTimeLimit(Setting<Duration> setting, String consequence) {
        Setting<Duration> limit =
                settings.nanos(TimeLimitPolicy.ATTEMPT_LIMIT) <= settings.nanos(TimeLimitPolicy.TOTAL_LIMIT)
                        ? TimeLimitPolicy.ATTEMPT_LIMIT
                        : TimeLimitPolicy.TOTAL_LIMIT;
        return method.policies().contains(TIME_LIMIT) && settings.nanos(setting) >= settings.nanos(limit)
                ? new Obstacle(
                        "it is not below " + settings.describe(limit) + ", so " + consequence,
                        "Shorten " + setting + ", or lengthen the limit.",
                        Reach.THIS_METHOD)
                : null;
    }

    private @Nullable Obstacle withoutKey(Policy policy) {
        return method.declaration().target().hasKeyFor(policy)
                ? null
                : new Obstacle(
                        "the policy has no key",
                        "Give the annotation a key or the guard perKey(), or remove the setting.",
                        Reach.THIS_METHOD);
    }

    private @Nullable Obstacle ofRetried(Setting<List<Class<?>>> listed) {
        List<Class<?>> never = within(settings.get(listed), NEVER_RETRIED);
        if (settings.get(listed).contains(ResilienceException.class)) {
            never.add(ResilienceException.class);
        }
        if (!never.isEmpty()) {
            return new Obstacle(
                    "no rejection, unknown outcome, cancellation or Error is ever retried, so it does nothing for "
                            + Settings.format(never),
                    "Remove that class. To wait for a bulkhead or a rate limit, set its maxWait; to repeat a write, set idempotency.",
                    Reach.EVEN_AS_DEFAULT);
        }
        List<Class<?>> excepted = within(settings.get(listed), settings.get(RETRY_EXCEPT));
        return excepted.isEmpty() || (isProperty(RETRY_EXCEPT) && !isProperty(listed))
                ? null
                : new Obstacle(
                        settings.describe(RETRY_EXCEPT) + " wins for " + Settings.format(excepted),
                        "Narrow " + RETRY_EXCEPT + ", or remove that class.",
                        Reach.THIS_METHOD);
    }

    private @Nullable Obstacle ofIgnore() {
        List<Class<?>> own = within(settings.get(DependencySettings.IGNORE), List.of(ResilienceException.class));
        return own.isEmpty()
                ? null
                : new Obstacle(
                        "Ballast's own exceptions are never answers, so it does nothing for " + Settings.format(own),
                        "Remove that class. To let it pass a retry or a fallback, list it in their except.",
                        Reach.EVEN_AS_DEFAULT);
    }

    private static List<Class<?>> within(List<Class<?>> types, List<Class<?>> supertypes) {
        List<Class<?>> found = new ArrayList<>(types);
        found.removeIf(type -> supertypes.stream().noneMatch(each -> each.isAssignableFrom(type)));
        return found;
    }

    /** How far an obstacle shows a mistake. A default is meant for all methods, and need not suit each. */
    enum Reach {
        NO_POLICY,
        THIS_METHOD,
        EVEN_AS_DEFAULT
    }

    /** Why a setting does nothing for a method. The cause is a clause, and the fix a sentence. */
    record Obstacle(String cause, String fix, Reach reach) {}
}
