<configuration>
  <!-- No appender: the tests that care attach their own. -->
  <root level="WARN"/>
  <logger name="io.emberline" level="DEBUG"/>
</configuration>
