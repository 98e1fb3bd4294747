package dev.ballast.resilience.spring.internal.transaction;

import dev.ballast.resilience.internal.failure.Rule;
import dev.ballast.resilience.internal.failure.Transactions;
import jakarta.persistence.EntityManagerFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Keeps retries and fallbacks honest around transactions. */
@AutoConfiguration
@ConditionalOnClass(name = "org.springframework.transaction.PlatformTransactionManager")
@ConditionalOnProperty(name = "resilience.enabled", matchIfMissing = true)
public class TransactionsAutoConfiguration {

    @Bean
    @ConditionalOnMissingBean
    Transactions ballastTransactions() {
        return new ThreadTransactions();
    }

    @Bean
    static Commits.Installer ballastCommitsInstaller() {
        return new Commits.Installer();
    }

    @Bean
    Rule ballastDataAccessRule() {
        return new DataAccessRule();
    }

    @Bean
    Rule ballastVendorLockConflictRule() {
        return new VendorLockConflicts();
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "org.hibernate.event.spi.PersistContext")
    static class HibernateConfiguration {

        @Bean
        SmartInitializingSingleton ballastHibernateListeners(ObjectProvider<EntityManagerFactory> factories) {
            return () -> factories.forEach(HibernateListeners::addTo);
        }
    }
}
