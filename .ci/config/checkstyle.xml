<?xml version="1.0"?>
<!DOCTYPE module PUBLIC "-//Checkstyle//DTD Checkstyle Configuration 1.3//EN"
    "https://checkstyle.org/dtds/configuration_1_3.dtd">
<!-- Layout is the formatter's job. These rules hold names, size and common slips. -->
<module name="Checker">
  <module name="FileLength">
    <property name="max" value="500"/>
  </module>
  <module name="TreeWalker">
    <module name="AvoidStarImport"/>
    <module name="UnusedImports"/>
    <module name="RedundantImport"/>
    <module name="IllegalImport"/>
    <module name="PackageName"/>
    <module name="TypeName">
      <property name="format" value="^(?!.*(Utils?|Helpers?)$)[A-Z][a-zA-Z0-9]*$"/>
    </module>
    <module name="MethodName">
      <!-- A test that implements a Scala trait must use the names that Scala gives its setters. -->
      <property name="format" value="^[a-z][a-zA-Z0-9]*(\$.*_\$eq)?$"/>
    </module>
    <module name="MemberName"/>
    <module name="ParameterName"/>
    <module name="LocalVariableName"/>
    <module name="ConstantName"/>
    <module name="OneTopLevelClass"/>
    <module name="OuterTypeFilename"/>
    <module name="NeedBraces"/>
    <module name="ModifierOrder"/>
    <module name="EqualsHashCode"/>
    <module name="FallThrough"/>
    <module name="StringLiteralEquality"/>
    <module name="SimplifyBooleanExpression"/>
    <module name="SimplifyBooleanReturn"/>
    <module name="EmptyStatement"/>
    <module name="EmptyCatchBlock"/>
    <module name="UnusedLocalVariable"/>
    <module name="UpperEll"/>
    <module name="MethodLength">
      <property name="max" value="80"/>
    </module>
    <module name="TodoComment">
      <property name="format" value="TODO|FIXME"/>
    </module>
  </module>
</module>
