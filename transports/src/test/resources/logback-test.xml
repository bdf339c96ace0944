<configuration>
  <!-- No appender: the tests that care attach their own. -->
  <root level="WARN"/>
  <logger name="io.emberline" level="DEBUG"/>
  <logger name="io.openlineage" level="DEBUG"/>
  <logger name="org.apache.hc" level="DEBUG"/>
</configuration>
