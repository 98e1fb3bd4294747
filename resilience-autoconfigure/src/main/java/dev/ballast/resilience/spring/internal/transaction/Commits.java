package dev.ballast.resilience.spring.internal.transaction;

import dev.ballast.resilience.internal.failure.Causes;
import dev.ballast.resilience.internal.proof.SqlAnswer;
import dev.ballast.resilience.internal.scope.Effect;
import dev.ballast.resilience.internal.scope.Frame;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.transaction.ConfigurableTransactionManager;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.TransactionExecutionListener;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Tells the calls around a commit that they may have taken effect, until the database says otherwise. */
final class Commits implements TransactionExecutionListener {

    /** If another attempt has taken over the call, this throws, and the transaction manager rolls back. */
    @Override
    public void beforeCommit(TransactionExecution transaction) {
        Frame frame = transaction.isNewTransaction() && !transaction.isReadOnly() ? Frame.current() : null;
        if (frame != null && frame.call() != null) {
            TransactionSynchronizationManager.bindResource(transaction, Effect.begin(frame, null));
        }
    }

    @Override
    public void afterCommit(TransactionExecution transaction, @Nullable Throwable failure) {
        end(transaction, failure != null && Causes.chain(failure).stream().anyMatch(Commits::saysRolledBack));
    }

    /** A connection that can still roll back has delivered the commit's refusal. */
    @Override
    public void afterRollback(TransactionExecution transaction, @Nullable Throwable failure) {
        end(transaction, failure == null);
    }

    private static void end(TransactionExecution transaction, boolean refused) {
        if (TransactionSynchronizationManager.unbindResourceIfPossible(transaction) instanceof Effect effect
                && refused) {
            effect.answered(SqlAnswer.ROLLED_BACK);
        }
    }

    private static boolean saysRolledBack(Throwable link) {
        String state = link instanceof SQLException failure ? failure.getSQLState() : null;
        return state != null && (state.startsWith("23") || (state.startsWith("40") && !state.equals("40003")));
    }

    /** Boot adds listener beans only to the transaction managers that it makes itself. */
    static final class Installer implements BeanPostProcessor {

        @Override
        public Object postProcessBeforeInitialization(Object bean, String name) {
            if (bean instanceof PlatformTransactionManager
                    && bean instanceof ConfigurableTransactionManager manager
                    && manager.getTransactionExecutionListeners().stream().noneMatch(Commits.class::isInstance)) {
                List<TransactionExecutionListener> listeners =
                        new ArrayList<>(manager.getTransactionExecutionListeners());
                listeners.add(new Commits());
                manager.setTransactionExecutionListeners(listeners);
            }
            return bean;
        }
    }
}
