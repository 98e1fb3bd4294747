package dev.ballast.integration.database;

import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.data.jpa.repository.Query;

/** Its policies are in the application's properties. */
interface ListedOrders extends JpaRepository<PlacedOrder, String> {

    @Query(value = "select 1 from pg_sleep(30)", nativeQuery = true)
    int slowQuery();
}
