<project name="shop" default="test">
  <path id="tests">
    <pathelement location="target/classes"/>
    <fileset dir="/usr/share/java" includes="junit4.jar hamcrest.jar"/>
  </path>
  <target name="test">
    <mkdir dir="target/classes"/>
    <javac srcdir="src/main/java:src/test/java" destdir="target/classes" classpathref="tests" includeantruntime="false"/>
    <java classname="org.junit.runner.JUnitCore" classpathref="tests" fork="true" failonerror="true">
      <arg value="shop.BasketTest"/>
    </java>
    <jar destfile="target/shop-1.jar" basedir="target/classes"/>
  </target>
</project>
