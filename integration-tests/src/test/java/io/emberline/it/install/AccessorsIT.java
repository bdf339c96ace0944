package io.emberline.it.install;

import static org.assertj.core.api.Assertions.assertThat;

import io.emberline.it.harness.AgentMembers;
import org.junit.jupiter.api.Test;

/** Every member that the agent reads by name exists in the Spark, Iceberg and Delta under test. */
class AccessorsIT {
  @Test
  void everyRequiredMemberResolves() throws Exception {
    // The cluster scenarios have these libraries, and YARN.
    AgentMembers members =
        new AgentMembers("(?!.*\\.(hudi|mongodb|bigquery|snowflake|selfnamed|YarnApp)).*");

    assertThat(members.missing).isEmpty();
    assertThat(members.absentClasses).as("classes that only other versions have").isEmpty();
    assertThat(members.found).hasSizeGreaterThan(100);
  }
}
