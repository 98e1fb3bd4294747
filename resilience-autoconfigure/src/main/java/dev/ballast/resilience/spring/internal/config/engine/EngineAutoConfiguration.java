package dev.ballast.resilience.spring.internal.config.engine;

import dev.ballast.resilience.Ballast;
import dev.ballast.resilience.internal.engine.Engine;
import dev.ballast.resilience.internal.failure.Classifier;
import dev.ballast.resilience.internal.failure.ClassifierRule;
import dev.ballast.resilience.internal.failure.TransactionState;
import dev.ballast.resilience.internal.ledger.LedgerSettings;
import dev.ballast.resilience.internal.ledger.observation.CallListener;
import dev.ballast.resilience.internal.policy.ratelimit.RateStore;
import dev.ballast.resilience.internal.policy.stale.StaleStore;
import dev.ballast.resilience.internal.scope.CallerIdentity;
import dev.ballast.resilience.internal.settings.DependencySettings;
import dev.ballast.resilience.internal.time.ContextCarrier;
import dev.ballast.resilience.internal.time.Platform;
import dev.ballast.resilience.internal.time.SystemThreads;
import dev.ballast.resilience.spring.internal.ConditionalOnBallastEnabled;
import dev.ballast.resilience.spring.internal.caller.context.CallerContext;
import dev.ballast.resilience.spring.internal.caller.context.DecoratorCarrier;
import dev.ballast.resilience.spring.internal.config.properties.ListedPolicies;
import dev.ballast.resilience.spring.internal.config.properties.PropertySettings;
import dev.ballast.resilience.spring.internal.config.properties.UnreadableValues;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.ConfigurationPropertiesBindHandlerAdvisor;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.ImportRuntimeHints;
import org.springframework.context.annotation.Role;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.Environment;
import org.springframework.core.task.TaskDecorator;

/** The engine exists even with {@code resilience.enabled=false}, so that code which injects {@link Ballast} still starts. */
@AutoConfiguration
@EnableConfigurationProperties({IsolationProperties.class, HookProperties.class, MemoryProperties.class})
@Import(RefreshConfiguration.class)
@ImportRuntimeHints(VirtualThreads.class)
public class EngineAutoConfiguration {

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static ConfigurationPropertiesBindHandlerAdvisor ballastUnreadableValues() {
        return UnreadableValues::new;
    }

    @Bean
    PropertySettings ballastPropertySettings(
            ConfigurableEnvironment environment, ConfigurableListableBeanFactory beans) {
        return new PropertySettings(environment, beans.getBeanClassLoader());
    }

    @Bean
    ListedPolicies ballastListedPolicies(PropertySettings settings) {
        return new ListedPolicies(settings);
    }

    @Bean
    RandomKeySeeder ballastKeySeeding() {
        return new RandomKeySeeder();
    }

    @Bean
    SystemThreads ballastThreads(IsolationProperties isolation, Environment environment) {
        return new SystemThreads(isolation.maxThreads(), VirtualThreads.ifEnabled(environment));
    }

    @Bean
    @ConditionalOnMissingBean
    Platform ballastPlatform(
            SystemThreads threads, ObjectProvider<ContextCarrier> carriers, ObjectProvider<TaskDecorator> decorators) {
        return threads.platform()
                .withCarrier(new CallerContext(
                        carriers.orderedStream().toList(), new DecoratorCarrier(decorators::getIfUnique)));
    }

    @Bean
    @ConditionalOnMissingBean
    Classifier ballastClassifier(
            ConfigurableListableBeanFactory beans,
            PropertySettings settings,
            ObjectProvider<ClassifierRule> rules,
            ObjectProvider<ClassifierRule.ForResults> resultRules) {
        UserClassifiers users = new UserClassifiers(beans);
        // Their dependencies may come only later, as that of a host or a guard does.
        settings.everyValueOf(DependencySettings.CLASSIFIER)
                .forEach(named -> users.reserve(named.get(DependencySettings.CLASSIFIER)));
        return new Classifier(
                users.names().isEmpty() ? null : users,
                users,
                rules.orderedStream().toList(),
                resultRules.orderedStream().toList());
    }

    @Bean
    @ConditionalOnMissingBean
    Engine ballastEngine(
            Platform platform,
            Environment environment,
            PropertySettings settings,
            Classifier classifier,
            ObjectProvider<TransactionState> transactions,
            ObjectProvider<CallerIdentity> identity,
            ObjectProvider<StaleStore> staleStore,
            ObjectProvider<RateStore> rateStore,
            MemoryProperties memory,
            ObjectProvider<LedgerSettings> ledger,
            ObjectProvider<EngineCustomizer> customizers) {
        Engine engine = Engine.builder(platform)
                .withStartUp()
                .timesAttempts(settings.enabled() && TimingSwitch.isOn(environment))
                .settings(settings)
                .classifier(classifier)
                .transactions(transactions.getIfAvailable(() -> TransactionState.NONE))
                .identity(identity.getIfAvailable(() -> CallerIdentity.NONE))
                .staleStore(staleStore::getIfAvailable)
                .staleBytes(memory.staleBytes())
                .ledger(ledger.getIfAvailable(() -> LedgerSettings.DEFAULTS))
                .build();
        engine.addIntegration(RateStore.class, rateStore::getIfAvailable);
        customizers.orderedStream().forEach(customizer -> customizer.customize(engine));
        return engine;
    }

    @Bean
    @ConditionalOnMissingBean
    Ballast ballast(Engine engine) {
        return engine.ballast();
    }

    /** A child context shares its parent's engine, and must not shut that down. */
    @Bean
    @ConditionalOnMissingBean
    EngineLifecycle ballastEngineLifecycle(Engine engine) {
        return new EngineLifecycle(engine);
    }

    /** Added late, so that a listener may depend on the engine. */
    @Bean
    SmartInitializingSingleton ballastListeners(Engine engine, ObjectProvider<CallListener> listeners) {
        return () -> listeners.orderedStream().forEach(engine.listeners()::add);
    }

    @Bean
    EngineCheck ballastEngineCheck(
            Engine engine,
            PropertySettings settings,
            ConfigurableListableBeanFactory beans,
            ConfigurableEnvironment environment) {
        return new EngineCheck(engine, settings, beans, environment);
    }

    @Bean
    @ConditionalOnBallastEnabled
    ExclusionCheck ballastExclusionCheck(Engine engine, ConfigurableListableBeanFactory beans) {
        return new ExclusionCheck(engine.findings(), beans);
    }
}
