package dev.ballast.conventions;

import static com.tngtech.archunit.base.DescribedPredicate.alwaysTrue;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.assignableTo;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.tngtech.archunit.ArchConfiguration;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.ballast.resilience.ResilienceException;
import dev.ballast.resilience.annotation.Retryable;
import dev.ballast.resilience.internal.engine.Policies;
import dev.ballast.resilience.internal.failure.Verdict;
import dev.ballast.resilience.internal.failure.proof.HttpAnswer;
import dev.ballast.resilience.internal.failure.proof.RpcAnswer;
import dev.ballast.resilience.internal.failure.proof.SqlAnswer;
import dev.ballast.resilience.internal.pipeline.Policy;
import dev.ballast.resilience.internal.pipeline.Stage;
import dev.ballast.resilience.internal.policy.retry.RetryBudget;
import java.io.IOException;
import java.net.URL;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.context.annotation.ImportCandidates;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ArchitectureTest {

    private static final String CORE = "dev.ballast.resilience.internal.";
    private static final String SPRING = "dev.ballast.resilience.spring.internal.";

    /** Each package of core, and those that it may use. */
    private static final Map<String, String> CORE_LAYOUT = Map.ofEntries(
            Map.entry("engine", "policy pipeline ledger effects scope failure settings time"),
            Map.entry("policy", "pipeline overload ledger effects memory scope failure settings time"),
            Map.entry("overload", "pipeline failure settings time"),
            Map.entry("pipeline", "ledger memory scope failure settings time"),
            Map.entry("ledger", "scope failure time"),
            Map.entry("effects", "scope failure"),
            Map.entry("scope", "time"),
            Map.entry("failure", "time"),
            Map.entry("settings", "time"),
            Map.entry("memory", ""),
            Map.entry("time", ""));

    private static final Map<String, String> SPRING_LAYOUT = Map.of(
            "actuate", "server config",
            "findings", "method config",
            "server", "method config data caller",
            "method", "config",
            "config", "caller",
            "caller", "data",
            "client", "config",
            "data", "");

    private static final List<String> POLICIES = List.of(
            "retry",
            "hedge",
            "timelimit",
            "fallback",
            "stale",
            "breaker",
            "bulkhead",
            "ratelimit",
            "throttle",
            "block",
            "timing",
            "drill");

    private JavaClasses core;
    private JavaClasses spring;

    @BeforeAll
    void importMainClasses() throws IOException {
        ArchConfiguration.get().setResolveMissingDependenciesFromClassPath(false);
        core = new ClassFileImporter().importUrl(moduleOf(ResilienceException.class));
        spring = new ClassFileImporter().importUrl(moduleOf(Retryable.class));
    }

    @Test
    void coreKnowsNoFramework() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "org.springframework..", "reactor..", "jakarta..", "dev.ballast.resilience.spring..")
                .check(core);
    }

    @Test
    void coreHasItsLayout() {
        checkLayout(core, CORE, CORE_LAYOUT);
    }

    @Test
    void theSpringHalfHasItsLayout() {
        checkLayout(spring, SPRING, SPRING_LAYOUT);
    }

    @Test
    void aLayoutFailsIfItNamesAnEmptyPackageOrLeavesOutAnArrow() {
        Map<String, String> withEmpty = new HashMap<>(CORE_LAYOUT);
        withEmpty.put("nothing", "");
        Map<String, String> withoutArrow = new HashMap<>(CORE_LAYOUT);
        withoutArrow.put("scope", "");

        assertThatThrownBy(() -> checkLayout(core, CORE, withEmpty)).hasMessageContaining("nothing");
        assertThatThrownBy(() -> checkLayout(core, CORE, withoutArrow)).hasMessageContaining("Deadline");
    }

    @Test
    void thePartsOfAPackageFormNoCycle() {
        slices().matching(CORE + "(*).(*)..").should().beFreeOfCycles().check(core);
        slices().matching(SPRING + "(*).(*)..").should().beFreeOfCycles().check(spring);
    }

    @Test
    void eachPolicyIsOnePackage() {
        assertThat(subpackagesOf(core, CORE + "policy.")).containsAll(POLICIES);
        assertThat(Policies.ALL)
                .map(policy -> policy.getClass().getPackageName())
                .doesNotHaveDuplicates()
                .allMatch(name -> name.startsWith(CORE + "policy."));
        classes()
                .that()
                .areAssignableTo(Stage.class)
                .should()
                .resideInAnyPackage(CORE + "policy.*", CORE + "pipeline..")
                .check(core);
    }

    /** Its {@code Policy} class has its settings. The retry budget is the only state that two policies share. */
    @Test
    void aPolicyKnowsOnlyTheSettingsOfAnother() {
        slices().matching(CORE + "policy.(*)..")
                .should()
                .notDependOnEachOther()
                .ignoreDependency(alwaysTrue(), assignableTo(Policy.class).or(belongToAnyOf(RetryBudget.class)))
                .check(core);
    }

    @Test
    void effectsKnowNoProtocol() {
        noClasses()
                .that()
                .resideInAPackage(CORE + "effects..")
                .should()
                .dependOnClassesThat(resideInAPackage("java.net..")
                        .or(belongToAnyOf(HttpAnswer.class, RpcAnswer.class, SqlAnswer.class, Verdict.class)))
                .check(core);
    }

    @Test
    void everyPackageIsNullMarked() {
        for (JavaClasses module : List.of(core, spring)) {
            assertThat(module.stream()
                            .map(JavaClass::getPackage)
                            .distinct()
                            .filter(each -> !each.isAnnotatedWith(NullMarked.class)))
                    .isEmpty();
        }
    }

    @Test
    void everyAutoConfigurationIsListedForBoot() {
        List<String> declared = spring.stream()
                .filter(type -> type.isAnnotatedWith(AutoConfiguration.class))
                .map(JavaClass::getName)
                .toList();
        List<String> listed = ImportCandidates.load(
                        AutoConfiguration.class, getClass().getClassLoader())
                .getCandidates();

        assertThat(listed)
                .filteredOn(name -> name.startsWith("dev.ballast."))
                .isNotEmpty()
                .containsExactlyInAnyOrderElementsOf(declared);
    }

    private static void checkLayout(JavaClasses module, String root, Map<String, String> layout) {
        assertThat(subpackagesOf(module, root)).containsExactlyInAnyOrderElementsOf(layout.keySet());
        layout.forEach((name, allowed) -> {
            List<String> mayUse = List.of((name + " " + allowed).split(" "));
            assertThat(layout.keySet()).containsAll(mayUse);
            noClasses()
                    .that()
                    .resideInAPackage(root + name + "..")
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(layout.keySet().stream()
                            .filter(other -> !mayUse.contains(other))
                            .map(other -> root + other + "..")
                            .toArray(String[]::new))
                    .check(module);
        });
        slices().matching(root + "(*)..").should().beFreeOfCycles().check(module);
    }

    /** Those that hold a class. */
    private static Set<String> subpackagesOf(JavaClasses module, String root) {
        return module.stream()
                .filter(type -> !type.getSimpleName().equals("package-info")
                        && type.getPackageName().startsWith(root))
                .map(type -> type.getPackageName().substring(root.length()).split("\\.")[0])
                .collect(Collectors.toSet());
    }

    private static URL moduleOf(Class<?> type) throws IOException {
        URL location = type.getProtectionDomain().getCodeSource().getLocation();
        return location.getPath().endsWith(".jar") ? new URL("jar:" + location + "!/") : location;
    }
}
