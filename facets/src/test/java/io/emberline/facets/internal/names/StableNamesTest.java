package io.emberline.facets.internal.names;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class StableNamesTest {
  @ParameterizedTest
  @CsvSource({
    "/lake/2031-03-31/orders, /lake/{date}/orders",
    "/lake/dt=2031-03-31/orders, /lake/dt={date}/orders",
    "/lake/orders/2031/03/31/02, /lake/orders",
    "/lake/orders/dt=2031-03-31/hour=2, /lake/orders",
    "/lake/year=2031/month=3/day=9/orders, /lake/{date}/orders",
    "/lake/ts=2031-03-31 02%3A00%3A00/orders, /lake/ts={date}/orders",
    "/lake/orders_20310331.parquet, /lake/orders_{date}.parquet",
    "/lake/stores_203103, /lake/stores_{date}",
    "/lake/restore_1932681600, /lake/restore_{date}",
    "/lake/store_20310331, /lake/store_{date}",
    "/lake/orders_203103, /lake/orders_{date}",
    "/lake/orders_2031-03-31_v2, /lake/orders_{date}_v2",
    "/lake/2031-03-31/1041/orders, /lake/{date}/1041/orders",
    "shop.orders_2031_03_31, shop.orders_{date}",
    "/2031-03-31, /{date}",
    "/runs/scheduled__2031-03-31T02:00:00+00:00/out, /runs/scheduled__{date}/out",
    "/lake/export-1932681600123.csv, /lake/export-{date}.csv",
    "/lake/stage_ffa5f858371e4d96a200672e821724e4, /lake/stage_{id}",
    "/lake/stage_ffa5f858, /lake/stage_{id}",
    "/lake/01ARZ3NDEKTSV4RRFFQ69G5FAV/out, /lake/{id}/out",
    "/staging/application_1700000000000_0042/out, /staging/{id}/out",
    "/tmp/tmpk3_x9qab/out, /tmp/{id}/out"
  })
  void foldsWhatPasses(String name, String folded) {
    assertThat(StableNames.fold(name)).isEqualTo(folded);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "/lake/v2/orders",
        "/lake/sales_q4",
        "/lake/store_1041",
        "/lake/store_2031",
        "/lake/store_203103",
        "/lake/customer_id=1932681600/events",
        "shop.Tenant-1932681600",
        "/lake/shard-00017/part-00003",
        "db.example.com:5432/shop",
        "10.20.30.40:9092",
        "/lake/customer_c0001041",
        "/lake/facade01",
        "/lake/account=123456789012/events",
        "/lake/zip_94103",
        "/lake/sku_20319999",
        "/models/1.12.3/scores",
        "/lake/h=2/cells",
        "/tmp/tmp_staging",
        ""
      })
  void keepsOtherNumbers(String name) {
    assertThat(StableNames.fold(name)).isEqualTo(name);
  }

  @Property(seed = "1", tries = 300)
  void foldsEveryMomentAlike(
      @ForAll @LongRange(min = 1_500_000_000L, max = 2_100_000_000L) long second,
      @ForAll("layouts") String layout) {
    String moment =
        DateTimeFormatter.ofPattern(layout, Locale.ENGLISH)
            .format(LocalDateTime.ofEpochSecond(second, 123_000_000, ZoneOffset.UTC));
    assertThat(StableNames.fold("/a/b_" + moment + "/c")).isEqualTo("/a/b_{date}/c");
  }

  @Provide
  Arbitrary<String> layouts() {
    return Arbitraries.of(
        "yyyy-MM-dd",
        "yyyy/M/d",
        "yyyy/MM/dd/HH/mm",
        "yyyyMMddHH",
        "yyyyMMdd_HHmmss",
        "yyyyMMddHHmmssSSS",
        "yyyy-MM-dd'T'HH:mm:ss.SSS'Z'",
        "yyyy_MM_dd_'t'HH_mm_ss_00_00",
        "dd.MM.yyyy",
        "MM-dd-yyyy",
        "ddMMMyyyy",
        "yyyy-MM");
  }

  @Property(seed = "1", tries = 300)
  void foldsEveryUuidAlike(@ForAll long high, @ForAll long low) {
    String id = new UUID(high, low).toString();
    assertThat(List.of(id, id.replace("-", ""), id.replace('-', '_')))
        .allSatisfy(form -> assertThat(StableNames.fold("/a/b_" + form)).isEqualTo("/a/b_{id}"));
  }

  @Property(seed = "1")
  void foldsOnlyOnce(@ForAll("names") String name) {
    String folded = StableNames.fold(name);
    assertThat(StableNames.fold(folded)).isEqualTo(folded);
  }

  @Provide
  Arbitrary<String> names() {
    return Arbitraries.of(
            "/", "_", "-", "2031", "03", "31", "T", "dt=", "hour=", "ffa5f858", "x", "{date}")
        .list()
        .ofMaxSize(14)
        .map(parts -> String.join("", parts));
  }

  @Test
  void namesAJobAfterWhatItWritesElseReads() {
    List<String> read = List.of("/lake/raw/b", "/lake/raw/a/2031-03-31", "/lake/raw/a/2031-04-01");
    assertThat(StableNames.job("load_2031_03_31", List.of("/lake/2031-03-31/Orders"), read))
        .isEqualTo("load_date.write.lake_orders");
    assertThat(StableNames.job("load", List.of(), read)).isEqualTo("load.read.raw_a.raw_b");
    assertThat(StableNames.job("load", List.of(), List.of())).isEqualTo("load");
  }

  @Test
  void namesAJobAlikeByATablesPathAndName() {
    assertThat(StableNames.job("load", List.of("/warehouse/shop.db/orders"), List.of()))
        .isEqualTo(StableNames.job("load", List.of("shop.orders"), List.of()));
  }
}
